"""Judges one party of a recording with the rules. It starts nothing and sends nothing."""

import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import replace
from pathlib import Path

from mcp_conformance.checks.check import Check, CheckKind, CheckResult
from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.clients import catalog as client_catalog
from mcp_conformance.errors import InputError
from mcp_conformance.jsondata import Object
from mcp_conformance.reports.model import Outcome, Result, Server
from mcp_conformance.rules.rule import Rule
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.run.excerpt import Bodies
from mcp_conformance.run.learned_secrets import also_hiding_learned
from mcp_conformance.run.protocol import Job, PlannedRun
from mcp_conformance.run.recorded_parties import Side, sides_of
from mcp_conformance.run.results import Clean, result_of
from mcp_conformance.run.server_entry import describe, identity_of, masked_hosts
from mcp_conformance.servers import catalog
from mcp_conformance.servers.hosts import HostCheck, findings_in, host_check
from mcp_conformance.servers.scheduler import guarded
from mcp_conformance.settings import Settings
from mcp_conformance.targets.resolve import with_safe_names
from mcp_conformance.targets.target import Target
from mcp_conformance.wire import recorded

SETUP = Check(id="setup/recording", title="The recording holds a conversation to judge", kind=CheckKind.SETUP)
NEEDS_A_LIVE_RUN = "a recording cannot show this; it takes a live run"


def planned(
    files: dict[Path, str], settings: Settings, clean: Clean, beside: Sequence[Target] = ()
) -> Iterator[PlannedRun]:
    """`files` has each path as it was typed. The runs get other names than the targets `beside` them."""
    sides = [(side, typed) for path, typed in files.items() for side in _sides_in(path, settings)]
    wanted = [Target(side.name[:100], selector=(f"--mcp-traffic={typed}",), role=side.party) for side, typed in sides]
    for (side, _), target in zip(sides, with_safe_names([*beside, *wanted])[len(beside) :], strict=True):
        bundled = client_catalog.bundled() if side.party == "client" else catalog.bundled()
        checks = [check for check in bundled if check.kind is CheckKind.BUNDLED]
        checks += map(host_check, settings.hosts if side.party == "server" else ())
        run = TrafficRun(replace(side, name=target.name), settings, clean)
        yield PlannedRun(target, run.open, SETUP, checks)


def _sides_in(path: Path, settings: Settings) -> list[Side]:
    if sides := [side for each in recorded.read(path, settings.reply_timeout) for side in sides_of(each)]:
        return sides
    raise InputError(f"{path}: the recording holds no messages")


class TrafficRun:
    def __init__(self, side: Side, settings: Settings, clean: Clean) -> None:
        self._side, self._settings = side, settings
        self.recording, self._clean = side.recording, also_hiding_learned(clean, side.recording)
        self.revisions = [name for name in side.recording.revisions if name in (settings.revisions or [name])]
        self.failure = side.failure
        if not self.revisions and not self.failure and side.party == "server":
            self.failure = f"the recording shows it only in {', '.join(side.recording.revisions)}"
        self._traffic: dict[tuple[str, bool], Traffic] = {}
        self._results: dict[Job, Result] = {}
        self._reported: dict[tuple[str, str], Job] = {}

    def open(self) -> AbstractAsyncContextManager["TrafficRun"]:
        return nullcontext(self)

    @property
    def own_name(self) -> str:
        return str(self._identity().get("name", ""))

    def tool_names(self, revision: str = "") -> None:
        return None

    async def start(self, reported: list[Job], drivers: list[Check]) -> None:
        self._reported = {(check.id, revision): (check, revision) for check, revision in reported}

    def known_result(self, check: Check, revision: str) -> Result | None:
        if revision not in self.revisions:
            reason = self.failure or f"the recording does not show it in {revision}"
            verdict = CheckResult(Outcome.ERROR if self.failure else Outcome.UNTESTED, reason)
        elif reason := check.inapplicable(revision, self._side.transport):
            verdict = CheckResult(Outcome.SKIPPED, reason)
        elif self._needs_a_live_run(check):
            verdict = CheckResult(Outcome.UNTESTED, NEEDS_A_LIVE_RUN)
        else:
            return None
        return self._result(check, revision, verdict)

    async def result(self, check: Check, revision: str) -> tuple[Result, str]:
        result = await self._unexplained(check, revision)
        for name in check.implied_by if result.outcome in (Outcome.FAILED, Outcome.WARNED) else ():
            job = self._reported.get((name, revision))
            if job and (await self._unexplained(*job)).outcome in (Outcome.FAILED, result.outcome):
                return replace(result, explained_by=name), ""
        return result, ""

    async def server(self) -> Server:
        side, clean = self._side, self._clean
        if side.party == "client":
            entry = Server(side.name, side.transport, self.revisions, role="client")
        else:
            profiles = [self._traffic_in(revision, whole=True).profile for revision in self.revisions]
            entry = describe(side.name, side.transport, side.recording, profiles, clean)
            for row in entry.usage if side.relayed and not self._settings.show_bodies else ():
                row.error = row.error and "(may be private; --mcp-show-bodies shows it)"
            entry.hosts = masked_hosts(findings_in(profiles[0]), clean) if profiles else {}
        entry.identity = identity_of(self._identity(), clean)
        entry.notes, entry.recorded = list(map(clean, side.notes)), True
        return entry

    def _needs_a_live_run(self, check: Check) -> bool:
        if isinstance(check, Rule):
            return check.live_only and self._side.relayed
        return not isinstance(check, HostCheck)

    async def _unexplained(self, check: Check, revision: str) -> Result:
        if (check, revision) not in self._results:
            started = time.monotonic()
            result = self.known_result(check, revision)
            if not result:
                verdict = await guarded(self._evaluate(check, revision))
                if verdict.outcome is Outcome.SKIPPED and self._side.relayed:  # the host may just not have asked
                    verdict = CheckResult(Outcome.UNTESTED, f"in this recording, {verdict.message}")
                result = self._result(check, revision, verdict)
            self._results[check, revision] = replace(result, duration=round(time.monotonic() - started, 4))
        return self._results[check, revision]

    async def _evaluate(self, check: Check, revision: str) -> CheckResult:
        if isinstance(check, HostCheck):
            profile = self._traffic_in(revision, whole=True).profile
            return check.evaluate(profile, findings_in(profile))
        assert isinstance(check, Rule)
        return check.evaluate(self._traffic_in(revision, whole=check.single_message))

    def _traffic_in(self, revision: str, *, whole: bool) -> Traffic:
        """Unless `whole`, without the connections whose handshake is missing."""
        side, connections = self._side, self.recording.judged_in(revision)
        if not whole and all(map(side.lacks_context, connections)):
            raise NotTestableError("the handshake was not recorded")
        whole = whole or not any(map(side.lacks_context, connections))
        if (revision, whole) not in self._traffic:
            view = side.recording if whole else side.recording.narrowed(lambda each: not side.lacks_context(each))
            self._traffic[revision, whole] = Traffic(view, revision, side.party)
        return self._traffic[revision, whole]

    def _identity(self) -> Object:
        for revision in self.revisions:
            if self._side.party == "server":
                given = self._traffic_in(revision, whole=True).profile.identity
            else:
                given = next(filter(None, (each.client_info for each in self.recording.judged_in(revision))), {})
            if given:
                return given
        return {}

    def _result(self, check: Check, revision: str, verdict: CheckResult) -> Result:
        side = self._side
        private = Bodies.PRIVATE_REQUESTS if side.relayed else Bodies.PRIVATE_RESULTS
        return result_of(
            check,
            verdict,
            server=side.name,
            revision=revision,
            transport=side.transport,
            clean=self._clean,
            bodies=Bodies.ALL if self._settings.show_bodies else private,
            recording=side.recording if side.party == "server" else None,
        )
