"""Runs checks against one server: together where they cannot disturb each other, and otherwise in turn.

There are four stages: shared checks; the user's own; those that run alone; and, once every connection has ended, those
that judge the traffic. Only the first runs ahead. Each later one starts when one of its results is asked for.
"""

import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager, nullcontext
from typing import TypeVar

import anyio

from mcp_conformance.checks.check import Check, CheckResult, Job
from mcp_conformance.checks.exceptions import NotTestableError, PostponedError, result_after
from mcp_conformance.checks.stages import Stage, stage_of
from mcp_conformance.reports.model import Outcome
from mcp_conformance.rules.rule import Rule
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.servers.active import ActiveCheck
from mcp_conformance.servers.confirmation import CheckAttempt, needs_rerun, settle
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.attempt import Attempt, current_attempt
from mcp_conformance.servers.driver.endpoint import Endpoint
from mcp_conformance.servers.health import Health, HealthMonitor
from mcp_conformance.targets.target import environment_with

Value = TypeVar("Value")
_MAX_RERUNS = 3  # for a check that a rate limit or the end of a session keeps interrupting


class Scheduler:
    def __init__(
        self, endpoint: Endpoint, health: HealthMonitor, contexts: dict[str, ServerContext], jobs: list[Job]
    ) -> None:
        self.endpoint, self.contexts, self._health = endpoint, contexts, health
        self.verdicts: dict[Job, CheckResult] = {}
        self.durations: dict[Job, float] = {}
        self._done = {job: anyio.Event() for job in jobs}
        self._unconfirmed: dict[Job, CheckAttempt] = {}
        self._stages: dict[Stage, anyio.Event] = {}
        self._user_turn = anyio.Lock()
        self._exclusive = defaultdict[str, anyio.Lock](anyio.Lock)
        self._slots = anyio.Semaphore(endpoint.concurrency)
        self._begin(Stage.SHARED)

    async def verdict(self, job: Job) -> CheckResult:
        stage = stage_of(job[0])
        if stage is Stage.USER:
            # One at a time and only when asked for, so that -x or a skipping hook keeps it from changing anything.
            async with self.user_turn():
                await self._run_and_confirm(job)
        else:
            self._begin(stage)
        await self._done[job].wait()
        return self.verdicts[job]

    def withdraw(self, job: Job) -> bool:
        """Keeps a job from starting. Returns whether it may have started already."""
        if job not in self._done or stage_of(job[0]) not in (Stage.SHARED, Stage.ALONE):
            return False
        if job not in self.verdicts:
            self._publish(job, CheckResult(Outcome.SKIPPED, "it was withdrawn"))
        return stage_of(job[0]) in self._stages

    @asynccontextmanager
    async def user_turn(self) -> AsyncIterator[None]:
        """Runs the user's scenarios and tests one at a time, after every stage that has begun: with --ff, any."""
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
        jobs = [job for job in self._done if stage_of(job[0]) is stage and not job[0].from_user]
        if stage is Stage.RULES:
            await self._for_contexts(lambda context: context.pool.close(), together=True)
            self.endpoint.refusals.review(call for each in self.endpoint.recording.connections for call in each.calls)
            jobs.sort(key=lambda job: isinstance(job[0], Rule))  # the others may still add to the recording
        if stage in (Stage.SHARED, Stage.ALONE):
            await self._run_together(stage, jobs)
        for job in jobs:
            async with self._user_turn:
                await self._run_and_confirm(job)
        self._stages[stage].set()

    @property
    def _overlaps_all(self) -> bool:
        """Whether even the checks that may harm the server are first tried together, each in a session of its own."""
        endpoint = self.endpoint
        is_possible = endpoint.transport == "http" and endpoint.concurrency > 1 and not self._health.serial
        return is_possible and endpoint.timeouts.has_high_latency

    async def _run_together(self, stage: Stage, jobs: list[Job]) -> None:
        traits, health = self.endpoint.traits, self._health
        checks_overlap = stage is Stage.SHARED or self._overlaps_all
        # A launched server is one for all revisions, and its restart would cut off the others.
        may_restart = self.endpoint.launches and not checks_overlap
        together = not (traits.single_instance or traits.single_socket or may_restart)
        run_revision = self._run_shared if stage is Stage.SHARED else self._run_harmful
        with health.overlapping_checks() if together and (checks_overlap or len(self.contexts) > 1) else nullcontext():
            await self._for_contexts(
                lambda context: run_revision(context, [job for job in jobs if job[1] == context.revision]),
                together=together,
            )
        if health.state is Health.INTERRUPTED:
            await health.end_interruption()
            for context in self.contexts.values():
                context.clear_cache()  # what was found out while it was going down cannot be trusted

    async def _for_contexts(
        self, work: Callable[[ServerContext], Coroutine[None, None, None]], *, together: bool
    ) -> None:
        async with anyio.create_task_group() as tasks:
            for context in self.contexts.values():
                if together:
                    tasks.start_soon(work, context)
                else:
                    await work(context)

    async def _run_shared(self, context: ServerContext, jobs: list[Job]) -> None:
        needs = defaultdict[Check, set[str]](set)
        for check, revision in self._done:
            if context.transport == "stdio" and revision == context.revision and isinstance(check, ActiveCheck):
                needs[check] = check.processes(context)
        jobs.sort(key=lambda job: bool(needs[job[0]]))  # which gives those processes time to start
        pending = set[str]().union(*needs.values())

        async def run_when_there_is_room(job: Job) -> None:
            # Counted before each check, since some take a process that they could not foresee, or leave one unused.
            await guarded(context.pool.spares.expect(len(pending)))
            async with self._slots:
                await self._run(job)
            pending.difference_update(needs[job[0]])

        await context.each(jobs, run_when_there_is_room)

    async def _run_harmful(self, context: ServerContext, jobs: list[Job]) -> None:
        await context.pool.reopen_stream()
        async with anyio.create_task_group() as tasks:
            for job in jobs:
                if not self._overlaps_all:
                    await self._run_on_main(job)
                elif job[0].exclusive:
                    tasks.start_soon(self._run_on_main, job)
                else:
                    tasks.start_soon(self._run_tentatively, job)

    async def _run_on_main(self, job: Job) -> None:
        """Checks that are exclusive about the same thing take turns, also across revisions."""
        async with self._exclusive[job[0].exclusive] if job[0].exclusive else nullcontext():
            await self._run(job)

    async def _run_tentatively(self, job: Job) -> None:
        async with self.contexts[job[1]].pool.side_session() as session:
            await self._run(job, Attempt(session, tentative=True))

    async def _run(self, job: Job, attempt: Attempt | None = None) -> None:
        """Leaves the job without a result if that needs confirmation, or if the server has gone down."""
        if job in self.verdicts or job in self._unconfirmed or self._health.state is Health.INTERRUPTED:
            return
        if first := await self._attempt(job, attempt or Attempt()):
            if needs_rerun(job[0], first, self.endpoint.refusals):
                self._unconfirmed[job] = first
            else:
                self._publish(job, settle(first, None, self.endpoint.refusals))

    async def _run_and_confirm(self, job: Job) -> None:
        """For when nothing else is running."""
        await self._run(job)
        if not (first := self._unconfirmed.pop(job, None)):
            return
        refusals, again = self.endpoint.refusals, None
        with self._health.confirming_check():
            for _ in range(_MAX_RERUNS):
                await guarded(self.contexts[job[1]].pool.reopen_stream())
                again = await self._attempt(job, Attempt(stops_at_miss=not first.interruption(refusals)))
                if not again or again.attempt.may_have_written or not again.interruption(refusals):
                    break
        self._publish(job, settle(first, again, refusals))

    def _publish(self, job: Job, result: CheckResult) -> None:
        self.verdicts[job] = result
        self._done[job].set()

    async def _attempt(self, job: Job, attempt: Attempt) -> CheckAttempt | None:
        """None where it has to wait until the server is up again, or until nothing else runs."""
        check, context, health = job[0], self.contexts[job[1]], self._health
        started, overlapped = time.monotonic(), health.concurrent and not context.pool.one_stream
        own_second = f"second of {check.id}"
        if not check.from_user:  # what another check left there could hide state that is kept with a connection
            attempt.second = own_second
        token = current_attempt.set(attempt)
        try:
            result = await guarded(self._evaluate(check, context))
        except PostponedError:
            return None
        finally:
            current_attempt.reset(token)
            context.pool.release(own_second)
        self.endpoint.refusals.review(attempt.calls)
        reviewed: CheckResult | None = result
        if not check.reads_traffic and not self.endpoint.needs_credentials and health.state is not Health.DOWN:
            reviewed = await guarded(health.review(context.pool, result))
            await guarded(health.close_broken_connections(context.pool))
        self.durations[job] = self.durations.get(job, 0.0) + time.monotonic() - started
        if not reviewed and attempt.may_have_written:
            reviewed = CheckResult(Outcome.UNTESTED, "the server went down, and a call that may write is not repeated")
        return CheckAttempt(reviewed, attempt, overlapped) if reviewed else None

    async def _evaluate(self, check: Check, context: ServerContext) -> CheckResult:
        if self.endpoint.needs_credentials and not check.without_credentials:
            raise NotTestableError(self.endpoint.traits.credentials_problem)
        if isinstance(check, Rule):
            return check.evaluate(await context.once(_traffic))
        if self._health.state is Health.DOWN and not check.reads_traffic:
            raise NotTestableError(self._health.failure)
        assert isinstance(check, ActiveCheck)
        return await check.run(context)


async def _traffic(context: ServerContext) -> Traffic:
    command = context.endpoint.target.command
    environment = environment_with(command.env) if command else {}
    return Traffic(context.endpoint.recording, context.revision, configuration=environment)


async def guarded(work: Awaitable[Value]) -> Value | CheckResult:
    try:
        return await work
    except PostponedError:
        raise
    except Exception as error:
        return result_after(error)
