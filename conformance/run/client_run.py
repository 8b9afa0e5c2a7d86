"""The run against one client, from the first probe to the last result."""

import shlex
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from functools import partial

import anyio
from anyio.abc import TaskGroup

from mcp_conformance.checks.check import Check, CheckKind, CheckResult
from mcp_conformance.checks.exceptions import NotTestableError, result_after
from mcp_conformance.clients import catalog
from mcp_conformance.clients.command import follows_contract
from mcp_conformance.clients.context import ClientContext, ClientUnderTest, current_check
from mcp_conformance.clients.define import ClientCheck
from mcp_conformance.clients.launcher import Launcher
from mcp_conformance.clients.probe import probe
from mcp_conformance.errors import InputError, SetupError
from mcp_conformance.jsondata import Object, as_object
from mcp_conformance.reports.model import PROBLEMS, Outcome, Result, Server
from mcp_conformance.reports.verdict import TIER_SCENARIOS
from mcp_conformance.rules.rule import Rule
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.run.excerpt import Bodies
from mcp_conformance.run.learned_secrets import also_hiding_learned
from mcp_conformance.run.official import Requested, score
from mcp_conformance.run.protocol import Job, PlannedRun
from mcp_conformance.run.results import Clean, origin_of, result_of
from mcp_conformance.settings import Settings
from mcp_conformance.targets.target import Target
from mcp_conformance.wire.conversation import Connection

SETUP = Check(
    id="client/setup/start",
    title="The client starts and speaks a revision that the suite knows",
    kind=CheckKind.SETUP,
    party="client",
)


def planned(
    target: Target, settings: Settings, clean: Clean, users: Sequence[Check] = (), requested: Requested | None = None
) -> PlannedRun:
    assert target.command
    if settings.tier and not follows_contract(target.command):
        raise InputError("--mcp-tier needs a client that follows the official contract: one without {url} or {command}")
    ours = [*catalog.official(), *catalog.rules()] if settings.tier else catalog.bundled()
    named = requested.among([*catalog.official(), *catalog.unscored()]) if requested else []
    drivers = [*catalog.official(), *ours, *([] if settings.tier else catalog.drivers())]
    opener = partial(ClientRun.open, target, settings, clean)
    return PlannedRun(target, opener, SETUP, list(dict.fromkeys([*ours, *named, *users])), drivers)


class ClientRun:
    def __init__(self, target: Target, client: ClientUnderTest, clean: Clean, tasks: TaskGroup) -> None:
        self.target, self.client, self._tasks = target, client, tasks
        self.clean = also_hiding_learned(clean, client.recording)
        self.recording = client.recording
        self.contexts: dict[str, ClientContext] = {}
        self.failure = ""
        self.verdicts: dict[Job, CheckResult] = {}
        self._scored_only: list[str] = []  # revisions that the client does not speak, but is scored in
        self._reported: dict[tuple[str, str], Job] = {}
        self._done: dict[Job, anyio.Event] = {}
        self._durations: dict[Job, float] = {}
        self._traffic: dict[str, Traffic] = {}

    @classmethod
    @asynccontextmanager
    async def open(
        cls, target: Target, settings: Settings, clean: Clean, launcher: Callable[[], Launcher] = Launcher
    ) -> AsyncIterator["ClientRun"]:
        """Probes the client. Leaving the block ends every process."""
        assert target.command
        async with anyio.create_task_group() as tasks:
            run = cls(target, ClientUnderTest(target.command, settings, launcher()), clean, tasks)
            try:
                await run._prepare()
            except SetupError as error:
                run.failure = str(error)
            yield run
            tasks.cancel_scope.cancel()

    async def _prepare(self) -> None:
        client, asked = self.client, self.client.settings.revisions
        scored = [name for name in TIER_SCENARIOS if client.contract and (name in asked or not asked)]
        contexts = {name: ClientContext(client, name) for name in scored}
        if not (client.settings.tier and scored):  # each start costs time, and the score needs no probe
            spoken = await probe(client)
            self._scored_only = [name for name in scored if name not in spoken]
            contexts |= spoken
        self.contexts = dict(sorted(contexts.items(), reverse=True))
        if not self.contexts:
            raise SetupError(f"the client speaks none of the revisions {', '.join(asked or TIER_SCENARIOS)}")

    @property
    def revisions(self) -> list[str]:
        return list(self.contexts)

    @property
    def own_name(self) -> str:
        return str(self._identity().get("name", ""))

    def tool_names(self, revision: str = "") -> None:
        return None

    async def start(self, reported: list[Job], drivers: list[Check]) -> None:
        """Where a rule is among the reported jobs, `drivers` run too, to give it traffic to judge."""
        jobs = [job for job in reported if job[1] in self.contexts and not self._inapplicable(*job)]
        self._reported = {(check.id, revision): (check, revision) for check, revision in jobs}
        with_rules = dict.fromkeys(revision for check, revision in jobs if check.reads_traffic)
        jobs += [(check, name) for name in with_rules for check in drivers if not self._inapplicable(check, name)]
        launching = [(check, revision) for check, revision in dict.fromkeys(jobs) if isinstance(check, ClientCheck)]
        # The slow ones first, so that the others run meanwhile.
        for check, revision in sorted(launching, key=lambda job: not job[0].slow):
            self._done[check, revision] = anyio.Event()
            self.contexts[revision].selected.append(check)
            self._tasks.start_soon(self._run, check, revision)

    def known_result(self, check: Check, revision: str) -> Result | None:
        if revision not in self.contexts:
            outcome = Outcome.ERROR if self.failure else Outcome.UNTESTED
            return self._result(check, revision, CheckResult(outcome, self.failure or _unspoken(revision)))
        if reason := self._inapplicable(check, revision):
            return self._result(check, revision, CheckResult(Outcome.SKIPPED, reason))
        return None

    async def result(self, check: Check, revision: str) -> tuple[Result, str]:
        if result := self.known_result(check, revision):
            return result, ""
        verdict = await self.verdict((check, revision))
        result = self._result(check, revision, verdict)
        if result.outcome in (Outcome.FAILED, Outcome.WARNED):
            result.explained_by = await self._explanation(check, result)
        return result, origin_of(verdict)

    async def verdict(self, job: Job) -> CheckResult:
        """Waits for a job that was started. A rule waits for all of them, and then judges their traffic."""
        check, revision = job
        for done in self._done.values() if isinstance(check, Rule) else [self._done[job]]:
            if not done.is_set():  # waiting would still cost a turn of the event loop
                await done.wait()
        if isinstance(check, Rule) and job not in self.verdicts:
            with self._judging(job):
                self.verdicts[job] = check.evaluate(self._traffic_in(revision))
        return self.verdicts[job]

    async def server(self) -> Server:
        spoken = [name for name in self.contexts if name not in self._scored_only]
        command = self.clean(shlex.join(self.client.command.argv))
        entry = Server(self.target.name, self.client.transport, self.revisions, command, role="client")
        identity = self._identity()
        entry.identity = {key: self.clean(str(identity[key]))[:200] for key in ("name", "version") if key in identity}
        entry.notes = [f"{_unspoken(name)}; it speaks {', '.join(spoken) or 'no other'}" for name in self._scored_only]
        scores = {name: score(catalog.official(), name, self.verdicts, self.clean) for name in self.contexts}
        entry.official = {name: found for name, (found, ran) in scores.items() if ran} or None
        return entry

    async def _run(self, check: ClientCheck, revision: str) -> None:
        current_check.set(check.id)
        with self._judging((check, revision)):
            self.verdicts[check, revision] = await check.run(self.contexts[revision])
        self._done[check, revision].set()

    @contextmanager
    def _judging(self, job: Job) -> Iterator[None]:
        """Times a job, and turns an exception into its verdict."""
        started = time.monotonic()
        try:
            yield
        except Exception as error:
            self.verdicts[job] = result_after(error)
        self._durations[job] = time.monotonic() - started

    def _traffic_in(self, revision: str) -> Traffic:
        if not self.client.recording.judged_in(revision):
            raise NotTestableError(f"the client sent nothing in {revision}")
        if revision not in self._traffic:
            self._traffic[revision] = Traffic(self.client.recording, revision, "client")
        return self._traffic[revision]

    def _inapplicable(self, check: Check, revision: str) -> str:
        if not self.client.contract and isinstance(check, ClientCheck) and check.contract_only:
            return "it needs a client that follows the official contract"
        if revision in self._scored_only and not check.is_official:
            return _unspoken(revision)
        return check.inapplicable(revision, self.client.transport)

    async def _explanation(self, check: Check, result: Result) -> str:
        """The first check in its `implied_by` that has a finding at least as severe."""
        for job in filter(None, (self._reported.get((name, result.revision)) for name in check.implied_by)):
            outcome = self._result(*job, await self.verdict(job)).outcome
            if outcome in (Outcome.FAILED, result.outcome):
                return job[0].id
        return ""

    def _identity(self) -> Object:
        calls = (call for connection in self.client.recording.connections for call in connection.calls)
        return as_object(next(filter(None, (c.params.get("clientInfo") or c.meta("clientInfo") for c in calls)), {}))

    def _result(self, check: Check, revision: str, verdict: CheckResult) -> Result:
        name, transport = self.target.name, self.client.transport
        bodies = Bodies.ALL if self.client.settings.show_bodies else Bodies.PRIVATE_RESULTS
        result = result_of(
            check, verdict, server=name, revision=revision, transport=transport, clean=self.clean, bodies=bodies
        )
        if result.outcome in PROBLEMS and verdict.evidence and not check.reads_traffic:
            result.stderr = self.clean(self._output_with(verdict.evidence[0].connection)) or None
        result.duration = round(self._durations.get((check, revision), 0.0), 4)
        return result

    def _output_with(self, connection: Connection) -> str:
        """The end of what the client printed in the launch that had this connection."""
        launches = (each for each in self.client.launches if connection in each.traffic.all_connections)
        return next((launch.exit.last_lines for launch in launches), "")


def _unspoken(revision: str) -> str:
    return f"the client does not speak {revision}"
