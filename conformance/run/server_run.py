"""The run against one server, from the first probe to the last result."""

import shlex
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress

import anyio

from mcp_conformance.checks.check import Check, CheckKind, CheckResult, Job
from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.errors import SetupError
from mcp_conformance.jsondata import Object
from mcp_conformance.reports.model import Score, Server
from mcp_conformance.reports.publishing import masked_hosts
from mcp_conformance.rules.server.migration import migration_note
from mcp_conformance.run import sdks
from mcp_conformance.run.base import Run
from mcp_conformance.run.causes import Causes
from mcp_conformance.run.official import score
from mcp_conformance.run.results import Clean
from mcp_conformance.run.server_causes import ServerCauses
from mcp_conformance.run.server_entry import describe
from mcp_conformance.servers import official
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.endpoint import Endpoint
from mcp_conformance.servers.driver.pool import ConnectionPool
from mcp_conformance.servers.health import HealthMonitor
from mcp_conformance.servers.hosts import findings_for
from mcp_conformance.servers.probe import Probe
from mcp_conformance.servers.scheduler import Scheduler
from mcp_conformance.settings import Settings
from mcp_conformance.targets.target import Target

SETUP = Check(
    id="setup/start", title="The server starts and speaks a revision that the suite knows", kind=CheckKind.SETUP
)


class ServerRun(Run):
    def __init__(self, endpoint: Endpoint, clean: Clean) -> None:
        super().__init__(endpoint.target, endpoint.recording, endpoint.settings, clean)
        self.endpoint = endpoint
        self.contexts: dict[str, ServerContext] = {}
        self._health = HealthMonitor(endpoint, [])

    @classmethod
    @asynccontextmanager
    async def open(cls, target: Target, settings: Settings, clean: Clean) -> AsyncIterator["ServerRun"]:
        """Probes the server. Leaving the block ends every process and connection."""
        async with anyio.create_task_group() as tasks:
            run = cls(Endpoint(target, settings, tasks), clean)
            try:
                await run._prepare()
                run.failure = run.endpoint.traits.credentials_problem
            except SetupError as error:
                run.failure = run.clean(str(error))
            yield run
            tasks.cancel_scope.cancel()

    async def _prepare(self) -> None:
        endpoint = self.endpoint
        found = await Probe(endpoint).run()
        endpoint.traits = found.traits
        pools = [ConnectionPool(found.clients[name]) for name in sorted(found.clients, reverse=True)]
        self._health = HealthMonitor(endpoint, pools)
        self.contexts = {pool.revision: ServerContext(pool, self._health) for pool in pools}
        self.revisions = list(self.contexts)

        async def read_lists(context: ServerContext) -> None:
            with suppress(NotTestableError):  # the check that the server is testable reports it
                await context.read_lists()

        async with anyio.create_task_group() as reading:
            for context in [] if endpoint.needs_credentials else self.contexts.values():
                if endpoint.concurrency == 1 or endpoint.traits.single_instance:
                    await read_lists(context)
                else:
                    reading.start_soon(read_lists, context)

    @property
    def transport(self) -> str:
        return self.endpoint.transport

    def tool_names(self, revision: str = "") -> set[str] | None:
        """Those of one revision, or of all. None where the server kept the suite from learning any."""
        profiles = [context.profile for name, context in self.contexts.items() if revision in ("", name)]
        is_known = profiles and not self.failure and not any("tools/list" in each.unread_lists for each in profiles)
        return {name for profile in profiles for name in profile.tools} or (set() if is_known else None)

    async def verdict(self, job: Job) -> CheckResult:
        return await self._schedule.verdict(job)

    async def withdraw(self, job: Job) -> bool:
        await super().withdraw(job)
        return self._schedule.withdraw(job)

    def user_turn(self) -> AbstractAsyncContextManager[None]:
        return self._schedule.user_turn()

    async def server(self) -> Server:
        target, clean = self.target, self.clean
        named = target.url or (shlex.join(target.command.argv) if target.command else "")
        profiles = [context.profile for context in self.contexts.values()]
        server = describe(target.name, self.transport, self.recording, profiles, clean, self._refusal)
        server.target, server.identity, server.notes = clean(named), self.identity, self._notes()
        if self.revisions:
            newest = self.contexts[self.revisions[0]]
            server.tools.not_called = list(map(clean, newest.call_policy.refused))
            server.hosts = masked_hosts(await newest.once(findings_for), clean)
        server.official = {
            name: score for name, context in self.contexts.items() if (score := self._score(context))
        } or None
        return server

    def _self_description(self) -> Object:
        return next((context.profile.identity for context in self.contexts.values()), {})

    def _unreported_jobs(self, reported: list[Job], traffic_sources: list[Check]) -> list[Job]:
        """Also those whose errors show which SDK the server is built on."""
        needed = sdks.checks_to_recognize({check.id for check, _ in reported})
        revisions = dict.fromkeys(revision for _, revision in reported)
        for_sdk = [(check, revision) for check in traffic_sources if check.id in needed for revision in revisions]
        return super()._unreported_jobs(reported, traffic_sources) + for_sdk

    def _begin(self, reported: list[Job], unreported: list[Job]) -> Causes:
        jobs = list(dict.fromkeys(reported + unreported))
        self._schedule = Scheduler(self.endpoint, self._health, self.contexts, jobs)
        self.verdicts, self._durations = self._schedule.verdicts, self._schedule.durations
        return ServerCauses(reported, self._schedule)

    def _refusal(self, tool: str) -> str:
        """Why the tool may not be called; empty if some revision may call it."""
        policies = [context.call_policy for context in self.contexts.values() if tool in context.profile.tools]
        return min((policy.refusal(tool) for policy in policies), key=len, default="")

    def _notes(self) -> list[str]:
        """Each once, with its revisions unless it holds in all. The latest are about the whole run, and lead."""
        revisions: dict[str, list[str]] = {}
        for context in self.contexts.values():
            for note in dict.fromkeys(reversed(context.notes)):
                revisions.setdefault(self.clean(note), []).append(context.revision)
        notes = [note if its == self.revisions else f"In {', '.join(its)}: {note}" for note, its in revisions.items()]
        return list(filter(None, [migration_note(self.recording), *notes]))

    def _score(self, context: ServerContext) -> Score | None:
        found, ran = score(official.checks(), context.revision, self.verdicts, self.clean)
        is_scored = self.settings.tier or (context.profile.carries_fixtures and ran)
        return found if found.total and is_scored else None
