"""Judges one party of a recording with the rules. It starts nothing and sends nothing."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from pathlib import Path

from mcp_conformance.checks.check import Check, CheckKind, CheckResult, Job
from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.clients import catalog as client_catalog
from mcp_conformance.errors import InputError
from mcp_conformance.jsondata import Object
from mcp_conformance.reports.model import Outcome, Server
from mcp_conformance.reports.publishing import masked_hosts
from mcp_conformance.rules.rule import Rule
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.run.base import PlannedRun, Run
from mcp_conformance.run.causes import Causes
from mcp_conformance.run.excerpt import Disclosure
from mcp_conformance.run.recorded_parties import Side, sides_of
from mcp_conformance.run.results import Clean
from mcp_conformance.run.server_entry import describe
from mcp_conformance.servers import catalog
from mcp_conformance.servers.hosts import HostCheck, findings_in, host_check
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
        yield PlannedRun(target, TrafficRun(target, side, settings, clean).open, SETUP, checks)


def _sides_in(path: Path, settings: Settings) -> list[Side]:
    if sides := [side for each in recorded.read(path, settings.reply_timeout) for side in sides_of(each)]:
        return sides
    raise InputError(f"{path}: the recording holds no messages")


class TrafficRun(Run):
    def __init__(self, target: Target, side: Side, settings: Settings, clean: Clean) -> None:
        super().__init__(target, side.recording, settings, clean)
        self._side = side
        self.revisions = [name for name in side.recording.revisions if name in (settings.revisions or [name])]
        self.failure = side.failure
        if not self.revisions and not self.failure and side.party == "server":
            self.failure = f"the recording shows it only in {', '.join(side.recording.revisions)}"
        if side.relayed:
            self._disclosure = Disclosure.PRIVATE_REQUESTS
        self._traffic: dict[tuple[str, bool], Traffic] = {}

    def open(self) -> AbstractAsyncContextManager["TrafficRun"]:
        return nullcontext(self)

    @property
    def transport(self) -> str:
        return self._side.transport

    async def verdict(self, job: Job) -> CheckResult:
        if job not in self.verdicts:
            await self._judge(job, self._evaluate(*job))
            verdict = self.verdicts[job]
            if verdict.outcome is Outcome.SKIPPED and self._side.relayed:  # the host may just not have asked
                self.verdicts[job] = CheckResult(Outcome.UNTESTED, f"in this recording, {verdict.message}")
        return self.verdicts[job]

    async def server(self) -> Server:
        side, clean = self._side, self.clean
        if side.party == "client":
            entry = Server(self.target.name, side.transport, self.revisions, role="client")
        else:
            profiles = [self._traffic_in(revision, whole=True).profile for revision in self.revisions]
            entry = describe(self.target.name, side.transport, side.recording, profiles, clean)
            for row in entry.usage if side.relayed and not self.settings.show_bodies else ():
                row.error = row.error and "(may be private; --mcp-show-bodies shows it)"
            entry.hosts = masked_hosts(findings_in(profiles[0]), clean) if profiles else {}
        entry.identity, entry.notes, entry.recorded = self.identity, list(map(clean, side.notes)), True
        return entry

    def _begin(self, reported: list[Job], unreported: list[Job]) -> Causes:
        return Causes(reported, self.verdict, self.transport)

    def _verdict_without_running(self, check: Check, revision: str) -> CheckResult | None:
        if verdict := super()._verdict_without_running(check, revision):
            return verdict
        return CheckResult(Outcome.UNTESTED, NEEDS_A_LIVE_RUN) if self._needs_a_live_run(check) else None

    def _unspoken(self, revision: str) -> str:
        return f"the recording does not show it in {revision}"

    def _needs_a_live_run(self, check: Check) -> bool:
        if isinstance(check, Rule):
            return check.live_only and self._side.relayed
        return not isinstance(check, HostCheck)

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

    def _self_description(self) -> Object:
        for revision in self.revisions:
            if self._side.party == "server":
                given = self._traffic_in(revision, whole=True).profile.identity
            else:
                given = next(filter(None, (each.client_info for each in self.recording.judged_in(revision))), {})
            if given:
                return given
        return {}
