"""The run against one client, from the first probe to the last result."""

import shlex
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from functools import partial

import anyio
from anyio.abc import TaskGroup

from mcp_conformance.checks.check import Check, CheckKind, CheckResult, Job
from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.clients import catalog
from mcp_conformance.clients.command import follows_contract
from mcp_conformance.clients.context import ClientContext, ClientUnderTest, current_check
from mcp_conformance.clients.define import ClientCheck
from mcp_conformance.clients.launcher import Launcher
from mcp_conformance.clients.probe import probe
from mcp_conformance.errors import InputError, SetupError
from mcp_conformance.jsondata import Object
from mcp_conformance.reports.model import PROBLEMS, Result, Server
from mcp_conformance.reports.verdict import TIER_SCENARIOS
from mcp_conformance.rules.rule import Rule
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.run.base import PlannedRun, Run
from mcp_conformance.run.causes import Causes
from mcp_conformance.run.official import Requested, score
from mcp_conformance.run.results import Clean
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
    traffic_sources = [*catalog.official(), *ours, *([] if settings.tier else catalog.traffic_only())]
    opener = partial(ClientRun.open, target, settings, clean)
    return PlannedRun(target, opener, SETUP, list(dict.fromkeys([*ours, *named, *users])), traffic_sources)


class ClientRun(Run):
    def __init__(self, target: Target, client: ClientUnderTest, clean: Clean, tasks: TaskGroup) -> None:
        super().__init__(target, client.recording, client.settings, clean)
        self.client, self._tasks = client, tasks
        self.contexts: dict[str, ClientContext] = {}
        self._scored_only: list[str] = []  # revisions that the client does not speak, but is scored in
        self._running_ahead: dict[Job, anyio.Event] = {}  # each is set when its job is done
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
        self.revisions = list(self.contexts)
        if not self.contexts:
            raise SetupError(f"the client speaks none of the revisions {', '.join(asked or TIER_SCENARIOS)}")

    @property
    def transport(self) -> str:
        return self.client.transport

    async def verdict(self, job: Job) -> CheckResult:
        if job in self._running_ahead:
            await self._running_ahead[job].wait()
        elif job not in self.verdicts:
            if job[0].reads_traffic:
                await self._wait_for_all()
            await self._judge(job, self._evaluate(*job))
        return self.verdicts[job]

    async def withdraw(self, job: Job) -> bool:
        await super().withdraw(job)
        return job in self._running_ahead

    async def server(self) -> Server:
        spoken = ", ".join(name for name in self.revisions if name not in self._scored_only) or "no other"
        command = self.clean(shlex.join(self.client.command.argv))
        entry = Server(self.target.name, self.transport, self.revisions, command, self.identity, role="client")
        entry.notes = [f"{self._unspoken(name)}; it speaks {spoken}" for name in self._scored_only]
        scores = {name: score(catalog.official(), name, self.verdicts, self.clean) for name in self.revisions}
        entry.official = {name: found for name, (found, ran) in scores.items() if ran} or None
        return entry

    def _self_description(self) -> Object:
        return next(filter(None, (connection.client_info for connection in self.recording.connections)), {})

    def _begin(self, reported: list[Job], unreported: list[Job]) -> Causes:
        for check, revision in sorted(dict.fromkeys(reported + unreported), key=_slow_first):
            # A user's scenario waits to be asked for, so that -x or a skipping hook keeps it from starting the client.
            if isinstance(check, ClientCheck) and not check.from_user:
                self._running_ahead[check, revision] = anyio.Event()
                self.contexts[revision].selected.append(check)
                self._tasks.start_soon(self._run_ahead, (check, revision))
        return Causes(reported, self.verdict, self.transport)

    async def _run_ahead(self, job: Job) -> None:
        await self._judge(job, self._evaluate(*job))
        self._running_ahead[job].set()

    async def _wait_for_all(self) -> None:
        for done in self._running_ahead.values():
            if not done.is_set():  # waiting would still cost a turn of the event loop
                await done.wait()

    async def _evaluate(self, check: Check, revision: str) -> CheckResult:
        if isinstance(check, Rule):
            return check.evaluate(self._traffic_in(revision))
        assert isinstance(check, ClientCheck)
        current_check.set(check.id)
        return await check.run(self.contexts[revision])

    def _traffic_in(self, revision: str) -> Traffic:
        if not self.recording.judged_in(revision):
            raise NotTestableError(f"the client sent nothing in {revision}")
        if revision not in self._traffic:
            self._traffic[revision] = Traffic(self.recording, revision, "client")
        return self._traffic[revision]

    def _inapplicable(self, check: Check, revision: str) -> str:
        if not self.client.contract and isinstance(check, ClientCheck) and check.contract_only:
            return "it needs a client that follows the official contract"
        if revision in self._scored_only and not check.is_official:
            return self._unspoken(revision)
        return super()._inapplicable(check, revision)

    def _result(self, check: Check, revision: str, verdict: CheckResult) -> Result:
        result = super()._result(check, revision, verdict)
        if result.outcome in PROBLEMS and verdict.evidence and not check.reads_traffic:
            result.stderr = self.clean(self._output_with(verdict.evidence[0].connection)) or None
        return result

    def _output_with(self, connection: Connection) -> str:
        """The end of what the client printed in the launch that had this connection."""
        launches = (each for each in self.client.launches if connection in each.traffic.all_connections)
        return next((launch.exit.last_lines for launch in launches), "")


def _slow_first(job: Job) -> bool:
    """A sort key. The others run while the slow ones wait."""
    return not (isinstance(job[0], ClientCheck) and job[0].slow)
