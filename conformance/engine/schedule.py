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

from mcp_conformance.checks import Check, Verdict
from mcp_conformance.client.endpoint import Endpoint
from mcp_conformance.client.lane import Lane
from mcp_conformance.client.obstacles import NotApplicableError, NotTestableError
from mcp_conformance.engine.outages import Outages
from mcp_conformance.errors import SetupError
from mcp_conformance.jsondata import brief
from mcp_conformance.reports.model import Outcome
from mcp_conformance.transports.record import End

Value = TypeVar("Value")
Job = tuple[Check, str]  # and its revision
LOCKED = "the server wants authorization; pass a token with --mcp-header='Authorization: Bearer ${env:TOKEN}'"


class Stage(IntEnum):
    SHARED = 0
    OWN = 1
    ALONE = 2
    RULES = 3


def stage_of(check: Check) -> Stage:
    if check.reads_traffic:
        return Stage.RULES
    return Stage.OWN if check.own else Stage.ALONE if check.alone else Stage.SHARED


class Schedule:
    def __init__(self, endpoint: Endpoint, lanes: dict[str, Lane], jobs: list[Job]) -> None:
        self.endpoint, self.lanes = endpoint, lanes
        self.verdicts: dict[Job, Verdict] = {}
        self.durations: dict[Job, float] = {}
        self._done = {job: anyio.Event() for job in jobs}
        self._stages: dict[Stage, anyio.Event] = {}
        self._own_turn = anyio.Lock()
        self._exclusive = anyio.Lock()
        self._at_once = anyio.Semaphore(endpoint.at_once)
        self._unsurveyed: dict[str, Verdict] = {}
        self._outages = Outages(list(lanes.values()))
        self._begin(Stage.SHARED)

    async def verdict(self, job: Job) -> Verdict:
        stage = stage_of(job[0])
        if stage is Stage.OWN:
            # One at a time and only when asked for, so that -x stops before the next one changes anything.
            async with self.own_turn():
                await self._run(job)
        else:
            self._begin(stage)
        await self._done[job].wait()
        return self.verdicts[job]

    @asynccontextmanager
    async def own_turn(self) -> AsyncIterator[None]:
        """The user's traffic waits for its like, and for every stage that has begun: with --ff, that may be any."""
        await self.finish(max(self._stages))
        async with self._own_turn:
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
            await self._for_lanes(Lane.close, together=True)
        if stage in (Stage.OWN, Stage.RULES):
            for job in jobs:
                async with self._own_turn:
                    await self._run(job)
        else:
            await self._run_lanes(stage, jobs)
        self._stages[stage].set()

    async def _run_lanes(self, stage: Stage, jobs: list[Job]) -> None:
        # A launched server is one for all revisions, and its restart would cut off the others.
        apart = self.endpoint.single or (stage is Stage.ALONE and self.endpoint.launches)
        self._outages.crowded = not apart and (stage is Stage.SHARED or len(self.lanes) > 1)
        await self._for_lanes(lambda lane: self._run_lane(lane, stage, jobs), together=not apart)
        self._outages.crowded = False
        if self._outages.begun:
            await self._outages.end()
            for job in jobs:
                await self._run(job)

    async def _for_lanes(self, work: Callable[[Lane], Coroutine[None, None, None]], *, together: bool) -> None:
        async with anyio.create_task_group() as tasks:
            for lane in self.lanes.values():
                if together:
                    tasks.start_soon(work, lane)
                else:
                    await work(lane)

    async def _run_lane(self, lane: Lane, stage: Stage, jobs: list[Job]) -> None:
        jobs = [job for job in jobs if job[1] == lane.revision]
        if stage is Stage.ALONE:
            for job in jobs:
                async with self._exclusive if job[0].exclusive else nullcontext():
                    await self._run(job)
            return
        if not self.endpoint.locked and (failure := await _guarded(self._prepare(lane))):
            self._unsurveyed[lane.revision] = failure

        async def run_when_there_is_room(job: Job) -> None:
            async with self._at_once:
                await self._run(job)

        # Those that need another process go last, which gives it time to start.
        if lane.transport == "stdio":
            jobs.sort(key=lambda job: bool(job[0].processes(lane)))
        lane.crowded = self._outages.crowded
        await lane.each(jobs, run_when_there_is_room)
        lane.crowded = False

    async def _prepare(self, lane: Lane) -> None:
        await lane.survey()
        checks = [check for check, revision in self._done if revision == lane.revision]
        await lane.start_ahead(len(set[str]().union(*(check.processes(lane) for check in checks))))

    async def _run(self, job: Job) -> None:
        if job in self.verdicts or self._outages.begun:
            return
        started = time.monotonic()
        if verdict := await self._attempt(job[0], self.lanes[job[1]]):
            self.durations[job], self.verdicts[job] = time.monotonic() - started, verdict
            self._done[job].set()

    async def _attempt(self, check: Check, lane: Lane) -> Verdict | None:
        """None where an outage has put it off."""
        if self.endpoint.locked and not check.id.startswith("authorization/"):
            return Verdict(Outcome.UNTESTED, LOCKED)
        if check.reads_traffic:
            return await _guarded(check.run(lane))
        if obstacle := self._unsurveyed.get(lane.revision) or self._outages.final:
            return obstacle
        verdict = await _guarded(check.run(lane))
        reviewed = await _guarded(self._outages.review(lane, verdict))
        await _guarded(lane.drop_spoilt())
        return reviewed


async def _guarded(work: Awaitable[Value]) -> Value | Verdict:
    try:
        return await work
    except NotApplicableError as reason:
        return Verdict(Outcome.SKIPPED, str(reason))
    except NotTestableError as obstacle:
        exchange = obstacle.exchange
        if exchange and exchange.end is End.UNREACHABLE:
            return Verdict(Outcome.ERROR, f"the server went away: {exchange.end_detail}", unanswered=exchange)
        return Verdict(Outcome.UNTESTED, str(obstacle), unanswered=exchange)
    except SetupError as error:
        return Verdict(Outcome.ERROR, str(error))
    except Exception as error:  # a fault of ours must not pass for one of the server's, nor end the run
        place, cause = traceback.extract_tb(error.__traceback__)[-1], brief(repr(error), 300)
        return Verdict(Outcome.ERROR, f"the suite itself failed in {place.name}, line {place.lineno}: {cause}")
