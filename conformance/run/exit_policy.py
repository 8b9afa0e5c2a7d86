"""Whether a run passes: what is excused, what happens to the baseline, and the exit code.

Every failure that the policy accepts is excused as its result arrives. So the test runner's own failures, its JUnit
file and the exit code agree, and `decide` only adds reasons to fail.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from mcp_conformance.checks.check import Check, CheckKind
from mcp_conformance.reports import verdict
from mcp_conformance.reports.baseline import Baseline, Scope
from mcp_conformance.reports.model import PROBLEMS, VIOLATIONS, Outcome, Report, Result
from mcp_conformance.reports.text import plural


class ExitCode(IntEnum):
    PASSED = 0
    FAILED = 1
    NOTHING_JUDGED = 5


class Decision(NamedTuple):
    code: ExitCode
    conclusion: str  # why, where the verdict alone would mislead


@dataclass
class Circumstances:
    """What the report does not say about a run."""

    runner_failed: bool = False  # a test failed, or the run was interrupted
    own_tests: Counter[str] = field(default_factory=Counter)  # the outcomes of the user's Python tests
    complaints: list[str] = field(default_factory=list)  # about the baseline, or a file that could not be written


@dataclass(kw_only=True)
class ExitPolicy:
    checks: dict[str, Check]  # all that a baseline may name, whether or not this run has them
    strict: bool = False
    tier: int | None = None
    roles: tuple[str, ...] = ("server",)  # the halves of the tier that the run has
    named_revisions: tuple[str, ...] = ()
    some_servers_only: bool = False  # of a config file
    baseline: Baseline | None = None
    updates_baseline: bool = False

    def excuse(self, result: Result, official: Callable[[], list[Result]], *, whole_run: bool = True) -> str | None:
        """Why a failure or warning does not fail the run. `official` gives the official results of all servers."""
        if result.outcome not in VIOLATIONS:
            return None
        if self.baseline and (reason := self.baseline.excuse(result)) is not None:
            return reason
        if not self._binds(result):
            return "not part of the tier"
        if result.outcome is Outcome.WARNED and not self.strict:
            return None
        if self.tier and self._is_official(result):
            counted = _counted(official())
            if (best := _counted_target(result, counted)) != result.server:
                return f"the tier counts {best} for {result.revision}"
            if whole_run and not self.baseline and self._reaches_tier(counted):
                return f"tier {self.tier} allows this miss"
        return "added to the baseline" if self.updates_baseline else None

    def settle_baseline(self, report: Report) -> list[str]:
        """Updates the baseline if that was asked for. Otherwise returns a complaint for each stale or unknown entry."""
        if not self.baseline:
            return []
        results = [result for result in report.results if self._binds(result)]
        for server in report.servers:
            self.baseline.introduce(server.name, server.identity.get("name", ""))
        scope = Scope(
            revisions={server.name: server.revisions for server in report.servers},
            narrowed=bool(report.partial),
            other_servers=self.some_servers_only,
            other_revisions=bool(self.named_revisions) and self.updates_baseline,
            # In a partial run, a rule may miss an offender only because that traffic was never sent.
            unreliable={name for name, check in self.checks.items() if check.reads_traffic and report.partial},
        )
        if not self.updates_baseline:
            return self.baseline.complaints(results, self.checks, strict=self.strict, scope=scope)
        counted = _counted(filter(self._is_official, results))
        results = [each for each in results if not self._is_official(each) or each in counted]
        self.baseline.update(results, strict=self.strict, scope=scope)
        return []

    def decide(self, report: Report, circumstances: Circumstances) -> Decision:
        unexcused = verdict.count(result for result in report.results if result.known is None)
        if self.tier and not report.partial and not self._reaches_tier(self._counted_in(report)):
            return Decision(ExitCode.FAILED, f"The run fails: tier {self.tier} is not met")
        if circumstances.runner_failed and unexcused[Outcome.FAILED] + unexcused[Outcome.ERROR]:
            return Decision(ExitCode.FAILED, "")
        if cause := self._other_cause_of_failure(report, circumstances, unexcused[Outcome.WARNED]):
            return Decision(ExitCode.FAILED, f"The run fails: {cause}")
        if circumstances.runner_failed:
            return Decision(ExitCode.FAILED, "")
        if self._judged_nothing(report, circumstances):
            return Decision(ExitCode.NOTHING_JUDGED, "The run fails: nothing was judged")
        return Decision(ExitCode.PASSED, self._why_it_passes(report))

    def _other_cause_of_failure(self, report: Report, circumstances: Circumstances, warnings: int) -> str:
        """Where no check has failed."""
        if self.strict and warnings and circumstances.runner_failed:
            return f"{plural(warnings, 'warning')} under --mcp-strict"
        if circumstances.complaints:
            return "an option, the baseline or an output file needs attention, as the log says"
        if failures := circumstances.own_tests["failed"]:
            return f"{failures} of your own tests failed"
        if circumstances.runner_failed and not report.partial:  # or the verdict would say that it passed
            return "a marker, a hook or another plugin failed it, as the log says"
        return ""

    def _judged_nothing(self, report: Report, circumstances: Circumstances) -> bool:
        """That a server could be tested is no result."""
        results = (result for result in report.results if self._kind(result) is not CheckKind.SETUP)
        judged = {result.server for result in results if result.outcome in (*PROBLEMS, Outcome.PASSED)}
        if report.partial:
            return not judged and not circumstances.own_tests["passed"]
        return len(judged) < len(report.servers)

    def _why_it_passes(self, report: Report) -> str:
        counts = verdict.count(report.results)
        if not (number := counts[Outcome.FAILED] + counts[Outcome.ERROR]):
            return "The selected checks pass; a verdict takes a whole run" if report.partial else ""
        failed = plural(number, "failed check")
        if self.baseline or not self.tier:
            return f"The run passes: nothing new fails, beside {failed} already known"
        if report.partial:
            return f"The run passes: the tier does not count its {failed}"
        return f"The run passes: the pass rate of tier {self.tier} is met, in spite of {failed}"

    def _is_official(self, result: Result) -> bool:
        return self._kind(result) is CheckKind.OFFICIAL

    def _binds(self, result: Result) -> bool:
        """Whether it can fail the run. In a tier run, our own rules only inform."""
        return not self.tier or self._kind(result) is not CheckKind.BUNDLED

    def _kind(self, result: Result) -> CheckKind:
        return self.checks[result.id].kind if result.id in self.checks else CheckKind.SETUP

    def _counted_in(self, report: Report) -> list[Result]:
        return _counted(filter(self._is_official, report.results))

    def _reaches_tier(self, counted: list[Result]) -> bool:
        """A miss that the baseline lists counts as a pass here, though never in the score."""
        assert self.tier
        points = [each for each in counted if each.outcome in verdict.EARNS_A_POINT or (self.baseline and each.known)]
        passed = Counter(_part_of(result)[0] for result in points)
        totals = {role: sum(verdict.scored_revisions(self.named_revisions, role).values()) for role in self.roles}
        return all(100 * passed[role] >= verdict.TIER_PERCENT[self.tier] * total for role, total in totals.items())


def _part_of(result: Result) -> tuple[str, str]:
    """The half and the revision."""
    return result.role, result.revision


def _counted(official: Iterable[Result]) -> list[Result]:
    """The results that a tier counts: in each half and revision, those of the first target with the best score."""
    official = list(official)
    points: dict[tuple[str, str], Counter[str]] = {_part_of(result): Counter() for result in official}
    for result in official:
        points[_part_of(result)][result.server] += result.outcome in verdict.EARNS_A_POINT
    best = {part: scores.most_common(1)[0][0] for part, scores in points.items()}
    return [result for result in official if result.server == best[_part_of(result)]]


def _counted_target(result: Result, counted: list[Result]) -> str:
    return next(each.server for each in counted if _part_of(each) == _part_of(result))
