"""The run against one target, from the first probe to the last result."""

import shlex
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress

import anyio

from mcp_conformance.checks.check import Check, CheckKind, CheckResult
from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.errors import SetupError
from mcp_conformance.reports.model import Outcome, Result, Score, Server
from mcp_conformance.rules.server.migration import migration_note
from mcp_conformance.run import sdks
from mcp_conformance.run.causes import Causes, attribute
from mcp_conformance.run.excerpt import Bodies
from mcp_conformance.run.learned_secrets import also_hiding_learned
from mcp_conformance.run.official import score
from mcp_conformance.run.results import Clean, origin_of, result_of
from mcp_conformance.run.server_entry import describe, masked_hosts
from mcp_conformance.servers import official
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.endpoint import Endpoint
from mcp_conformance.servers.driver.pool import ConnectionPool
from mcp_conformance.servers.health import HealthMonitor
from mcp_conformance.servers.hosts import findings_for
from mcp_conformance.servers.probe import Probe
from mcp_conformance.servers.scheduler import Job, Scheduler
from mcp_conformance.settings import Settings
from mcp_conformance.targets.target import Target

SETUP = Check(
    id="setup/start", title="The server starts and speaks a revision that the suite knows", kind=CheckKind.SETUP
)


class ServerRun:
    def __init__(self, endpoint: Endpoint, clean: Clean) -> None:
        self.endpoint, self.clean = endpoint, also_hiding_learned(clean, endpoint.recording)
        self.recording = endpoint.recording
        self.contexts: dict[str, ServerContext] = {}
        self.failure = ""  # of the set-up
        self._health = HealthMonitor(endpoint, [])
        self._schedule: Scheduler | None = None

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
    def revisions(self) -> list[str]:
        return list(self.contexts)

    @property
    def own_name(self) -> str:
        return next((str(context.profile.identity.get("name", "")) for context in self.contexts.values()), "")

    def tool_names(self, revision: str = "") -> set[str] | None:
        """Those of one revision, or of all. None where the server kept the suite from learning any."""
        profiles = [context.profile for name, context in self.contexts.items() if revision in ("", name)]
        is_known = profiles and not self.failure and not any("tools/list" in each.unread_lists for each in profiles)
        return {name for profile in profiles for name in profile.tools} or (set() if is_known else None)

    async def start(self, reported: list[Job], drivers: list[Check]) -> None:
        """Starts on the checks that will be asked for. Where a rule is among them, `drivers` run too, unreported, to
        give it traffic to judge."""

        def applicable(jobs: list[Job]) -> list[Job]:
            jobs = [(check, revision) for check, revision in jobs if revision in self.contexts and check is not SETUP]
            return [job for job in jobs if not job[0].inapplicable(job[1], self.endpoint.transport)]

        jobs = applicable(reported)
        rules = [job for job in jobs if job[0].reads_traffic and job[0].kind is not CheckKind.SETUP]
        ruled = dict.fromkeys(revision for _, revision in rules)
        unreported = applicable([(check, name) for name in ruled for check in drivers if not check.reads_traffic])
        needed = sdks.checks_to_recognize({check.id for check, _ in jobs})
        spoken = dict.fromkeys(revision for _, revision in jobs)
        unreported += applicable([(check, name) for check in drivers if check.id in needed for name in spoken])
        self._schedule = Scheduler(self.endpoint, self._health, self.contexts, list(dict.fromkeys(jobs + unreported)))
        self._causes = Causes(self._schedule, jobs)

    def user_turn(self) -> AbstractAsyncContextManager[None]:
        assert self._schedule
        return self._schedule.user_turn()

    def known_result(self, check: Check, revision: str) -> Result | None:
        if self.failure and (check is SETUP or revision not in self.contexts):
            return self._result(check, revision, CheckResult(Outcome.ERROR, self.failure))
        if revision not in self.contexts:
            return self._result(check, revision, CheckResult(Outcome.UNTESTED, f"the server does not speak {revision}"))
        if reason := check.inapplicable(revision, self.endpoint.transport):
            return self._result(check, revision, CheckResult(Outcome.SKIPPED, reason))
        verdict = self._schedule.verdicts.get((check, revision)) if self._schedule else None
        if verdict and verdict.outcome in (Outcome.PASSED, Outcome.SKIPPED):  # no other check could explain it
            return self._result(check, revision, verdict)
        return None

    async def result(self, check: Check, revision: str) -> tuple[Result, str]:
        if result := self.known_result(check, revision):
            return result, ""
        assert self._schedule
        verdict = await self._schedule.verdict((check, revision))
        explanation = await self._causes.explanation((check, revision), verdict)
        result = attribute(self._result(check, revision, verdict), explanation)
        return result, origin_of(verdict)

    async def server(self) -> Server:
        """What is known about the server by now."""
        target, clean = self.endpoint.target, self.clean
        named = target.url or (shlex.join(target.command.argv) if target.command else "")
        profiles = [context.profile for context in self.contexts.values()]
        server = describe(target.name, self.endpoint.transport, self.endpoint.recording, profiles, clean, self._refusal)
        server.target, server.notes = clean(named), self._notes()
        for context in list(self.contexts.values())[:1]:
            server.tools.not_called = list(map(clean, context.call_policy.refused))
            server.hosts = masked_hosts(await context.once(findings_for), clean)
        server.official = {
            name: score for name, context in self.contexts.items() if (score := self._score(context))
        } or None
        return server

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
        return list(filter(None, [migration_note(self.endpoint.recording), *notes]))

    def _score(self, context: ServerContext) -> Score | None:
        verdicts = self._schedule.verdicts if self._schedule else {}
        found, ran = score(official.checks(), context.revision, verdicts, self.clean)
        is_scored = self.endpoint.settings.tier or (context.profile.carries_fixtures and ran)
        return found if found.total and is_scored else None

    def _result(self, check: Check, revision: str, verdict: CheckResult) -> Result:
        endpoint = self.endpoint
        result = result_of(
            check,
            verdict,
            server=endpoint.target.name,
            revision=revision,
            transport=endpoint.transport,
            clean=self.clean,
            bodies=Bodies.ALL if endpoint.settings.show_bodies else Bodies.PRIVATE_RESULTS,
            recording=endpoint.recording,
        )
        result.duration = round(self._schedule.durations.get((check, revision), 0.0), 4) if self._schedule else 0.0
        return result
