"""Runs checks against one server: together where they cannot disturb each other, and otherwise in turn.

There are four stages: shared checks; the user's own; those that run alone; and rules, once every connection has ended.
Only the first runs ahead. Each later one starts when one of its verdicts is asked for.
"""

import time
import traceback
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager, nullcontext
from enum import IntEnum
from typing import TypeVar

import anyio

from mcp_conformance.checks.check import Check, CheckResult
from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.errors import SetupError
from mcp_conformance.jsondata import brief
from mcp_conformance.reports.model import Outcome
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.endpoint import Endpoint
from mcp_conformance.servers.outages import Outages
from mcp_conformance.wire.record import End

Value = TypeVar("Value")
Job = tuple[Check, str]  # and its revision
NEEDS_CREDENTIALS = (
    "the server wants authorization; pass a token with --mcp-header='Authorization: Bearer ${env:TOKEN}'"
)


class Stage(IntEnum):
    SHARED = 0
    USER = 1
    ALONE = 2
    RULES = 3


def stage_of(check: Check) -> Stage:
    if check.reads_traffic:
        return Stage.RULES
    return Stage.USER if check.from_user else Stage.ALONE if check.alone else Stage.SHARED


class Scheduler:
    def __init__(self, endpoint: Endpoint, contexts: dict[str, ServerContext], jobs: list[Job]) -> None:
        self.endpoint, self.contexts = endpoint, contexts
        self.verdicts: dict[Job, CheckResult] = {}
        self.durations: dict[Job, float] = {}
        self._done = {job: anyio.Event() for job in jobs}
        self._stages: dict[Stage, anyio.Event] = {}
        self._user_turn = anyio.Lock()
        self._exclusive = anyio.Lock()
        self._at_once = anyio.Semaphore(endpoint.at_once)
        self._unsurveyed: dict[str, CheckResult] = {}
        self._outages = Outages(list(contexts.values()))
        self._begin(Stage.SHARED)

    async def verdict(self, job: Job) -> CheckResult:
        stage = stage_of(job[0])
        if stage is Stage.USER:
            # One at a time and only when asked for, so that -x stops before the next one changes anything.
            async with self.user_turn():
                await self._run(job)
        else:
            self._begin(stage)
        await self._done[job].wait()
        return self.verdicts[job]

    @asynccontextmanager
    async def user_turn(self) -> AsyncIterator[None]:
        """The user's traffic waits for its like, and for every stage that has begun: with --ff, that may be any."""
        await self.finish(max(self._stages))
        async with self._user_turn:
            yield

    async def finish(self, stage: Stage) -> None:
        await self._begin(stage).wait()

    def _begin(self, stage: Stage) -> anyio.Event:
        if stage not in self._stages:
            self._stages[stage] = anyio.Event()
            self.endpoint.tasks.start_soon(self._run_stage, stage)
        return self._stages[stage]

    async def _run_stage(self, stage: Stage) -> None:
        if stage > Stage.SHARED:
            await self.finish(Stage(stage - 1))
        jobs = [job for job in self._done if stage_of(job[0]) is stage]
        if stage is Stage.RULES:
            await self._for_contexts(ServerContext.close, together=True)
        if stage in (Stage.USER, Stage.RULES):
            for job in jobs:
                async with self._user_turn:
                    await self._run(job)
        else:
            await self._run_contexts(stage, jobs)
        self._stages[stage].set()

    async def _run_contexts(self, stage: Stage, jobs: list[Job]) -> None:
        # A launched server is one for all revisions, and its restart would cut off the others.
        apart = self.endpoint.single or (stage is Stage.ALONE and self.endpoint.launches)
        self._outages.concurrent = not apart and (stage is Stage.SHARED or len(self.contexts) > 1)
        await self._for_contexts(lambda context: self._run_context(context, stage, jobs), together=not apart)
        self._outages.concurrent = False
        if self._outages.begun:
            await self._outages.end()
            for job in jobs:
                await self._run(job)

    async def _for_contexts(
        self, work: Callable[[ServerContext], Coroutine[None, None, None]], *, together: bool
    ) -> None:
        async with anyio.create_task_group() as tasks:
            for context in self.contexts.values():
                if together:
                    tasks.start_soon(work, context)
                else:
                    await work(context)

    async def _run_context(self, context: ServerContext, stage: Stage, jobs: list[Job]) -> None:
        jobs = [job for job in jobs if job[1] == context.revision]
        if stage is Stage.ALONE:
            for job in jobs:
                async with self._exclusive if job[0].exclusive else nullcontext():
                    await self._run(job)
            return
        if not self.endpoint.needs_credentials and (failure := await _guarded(self._prepare(context))):
            self._unsurveyed[context.revision] = failure

        async def run_when_there_is_room(job: Job) -> None:
            async with self._at_once:
                await self._run(job)

        # Those that need another process go last, which gives it time to start.
        if context.transport == "stdio":
            jobs.sort(key=lambda job: bool(job[0].processes(context)))
        context.concurrent = self._outages.concurrent
        await context.each(jobs, run_when_there_is_room)
        context.concurrent = False

    async def _prepare(self, context: ServerContext) -> None:
        await context.survey()
        checks = [check for check, revision in self._done if revision == context.revision]
        await context.start_ahead(len(set[str]().union(*(check.processes(context) for check in checks))))

    async def _run(self, job: Job) -> None:
        if job in self.verdicts or self._outages.begun:
            return
        started = time.monotonic()
        if verdict := await self._attempt(job[0], self.contexts[job[1]]):
            self.durations[job], self.verdicts[job] = time.monotonic() - started, verdict
            self._done[job].set()

    async def _attempt(self, check: Check, context: ServerContext) -> CheckResult | None:
        """None where an outage has put it off."""
        if self.endpoint.needs_credentials and not check.id.startswith("authorization/"):
            return CheckResult(Outcome.UNTESTED, NEEDS_CREDENTIALS)
        if check.reads_traffic:
            return await _guarded(check.run(context))
        if obstacle := self._unsurveyed.get(context.revision) or self._outages.final:
            return obstacle
        verdict = await _guarded(check.run(context))
        reviewed = await _guarded(self._outages.review(context, verdict))
        await _guarded(context.close_broken_connections())
        return reviewed


async def _guarded(work: Awaitable[Value]) -> Value | CheckResult:
    try:
        return await work
    except NotApplicableError as reason:
        return CheckResult(Outcome.SKIPPED, str(reason))
    except NotTestableError as obstacle:
        call = obstacle.call
        if call and call.end is End.UNREACHABLE:
            return CheckResult(Outcome.ERROR, f"the server went away: {call.end_detail}", unanswered=call)
        return CheckResult(Outcome.UNTESTED, str(obstacle), unanswered=call)
    except SetupError as error:
        return CheckResult(Outcome.ERROR, str(error))
    except Exception as error:  # a fault of ours must not pass for one of the server's, nor end the run
        place, cause = traceback.extract_tb(error.__traceback__)[-1], brief(repr(error), 300)
        return CheckResult(Outcome.ERROR, f"the suite itself failed in {place.name}, line {place.lineno}: {cause}")
