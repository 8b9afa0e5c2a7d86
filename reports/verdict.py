"""What a report adds up to: counts, the verdict and the tier. A baseline changes none of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from mcp_conformance.reports import usage
from mcp_conformance.reports.model import Hurts, Outcome, Report, Result, Server
from mcp_conformance.reports.text import plural

# The official suite's scored scenarios for servers and for clients, by revision. A tier needs both revisions.
TIER_SCENARIOS = {"2026-07-28": 37, "2025-11-25": 30}
CLIENT_SCENARIOS = {"2026-07-28": 32, "2025-11-25": 18}
TIER_PERCENT = {1: 100, 2: 80}
EARNS_A_POINT = (Outcome.PASSED, Outcome.WARNED)
WORST_FIRST = (Outcome.ERROR, Outcome.FAILED, Outcome.WARNED, Outcome.PASSED, Outcome.UNTESTED, Outcome.SKIPPED)


class Counts(Counter[Outcome]):
    """How many results had each outcome."""

    @property
    def worst(self) -> Outcome:
        return next((outcome for outcome in WORST_FIRST if self[outcome]), Outcome.SKIPPED)

    @property
    def judged(self) -> int:
        return self.total() - self[Outcome.SKIPPED] - self[Outcome.UNTESTED]

    @property
    def summary(self) -> str:
        """Such as `2 failed, 110 passed, 4 untested`."""
        parts = [
            plural(self[outcome], "error") if outcome is Outcome.ERROR else f"{self[outcome]:,} {outcome}"
            for outcome in WORST_FIRST
            if self[outcome]
        ]
        return ", ".join(parts) or "no results"


class Column(NamedTuple):
    server: str
    revision: str
    transport: str

    @classmethod
    def of(cls, result: Result) -> "Column":
        return cls(result.server, result.revision, result.transport)


def count(results: Iterable[Result]) -> Counts:
    return Counts(result.outcome for result in results)


def by_revision(results: Iterable[Result]) -> dict[Column, Counts]:
    """Counts for each server, revision and transport: servers by name, then the newest revision first."""
    counts: dict[Column, Counts] = defaultdict(Counts)
    for result in results:
        counts[Column.of(result)][result.outcome] += 1
    newest_first = sorted(counts, reverse=True)
    return {column: counts[column] for column in sorted(newest_first, key=lambda column: column.server)}


def by_area(results: Iterable[Result]) -> dict[str, dict[Column, Counts]]:
    areas = defaultdict(list)
    for result in results:
        areas[result.area].append(result)
    return {area: by_revision(areas[area]) for area in sorted(areas)}


class Status(StrEnum):
    PASSED = "passed"  # the only one that is shown green
    FAILED = "failed"
    ERROR = "error"
    INCOMPLETE = "incomplete"
    UNPROVEN = "unproven"  # no check failed, but no tool call succeeded
    RECORDED = "recorded"  # no check failed, but most need a live run


@dataclass(frozen=True)
class Verdict:
    status: Status
    headline: str
    counts: Counts


def verdict(report: Report) -> Verdict:
    judged = _of_results(report)
    return replace(judged, headline=with_tools_called(judged.headline, report))


def with_tools_called(text: str, report: Report) -> str:
    """A verdict also says how much of the server was exercised."""
    called = usage.tools_called(report.servers)
    return f"{text}; {called}" if called else text


def _of_results(report: Report) -> Verdict:
    counts = count(report.results)
    servers_that_passed = {result.server for result in report.results if result.outcome is Outcome.PASSED}
    if counts[Outcome.FAILED]:
        return Verdict(Status.FAILED, _failures(report.results, counts), counts)
    if counts[Outcome.ERROR]:
        return Verdict(Status.ERROR, f"No verdict: {plural(counts[Outcome.ERROR], 'error')}", counts)
    if report.partial:
        return Verdict(Status.INCOMPLETE, "No verdict: the run was partial", counts)
    if not servers_that_passed:
        return Verdict(Status.INCOMPLETE, "No verdict: nothing passed", counts)
    if any(server.name not in servers_that_passed for server in report.servers):
        return Verdict(Status.INCOMPLETE, "No verdict: one of the servers passed nothing", counts)
    warnings = f", with {plural(counts[Outcome.WARNED], 'warning')}" if counts[Outcome.WARNED] else ""
    if report.is_of_recording:
        untested = plural(counts[Outcome.UNTESTED], "check")
        return Verdict(Status.RECORDED, f"Nothing fails in the recording{warnings}; {untested} untested", counts)
    if any(map(usage.no_tool_succeeded, report.servers)):
        return Verdict(Status.UNPROVEN, "No verdict: no check failed, but no tool call succeeded", counts)
    return Verdict(Status.PASSED, f"Passed{warnings}", counts)


def _failures(results: list[Result], counts: Counts) -> str:
    explained = sum(result.outcome is Outcome.FAILED and bool(result.explained_by) for result in results)
    headline = f"{plural(counts[Outcome.FAILED], 'check')} failed"
    headline += f", {explained:,} of them probably for the same cause as another" if explained else ""
    return headline + (f"; {plural(counts[Outcome.ERROR], 'error')}" if counts[Outcome.ERROR] else "")


def remarks(report: Report) -> list[str]:
    """Explains the figures that could seem to disagree."""
    failed = [result for result in report.results if result.outcome is Outcome.FAILED]
    checks, said = len({result.id for result in failed}), []
    if report.is_of_recording:
        said.append("This judges a recording. Checks that must send requests of their own are untested.")
    if len({result.revision for result in report.results}) > 1:
        example = ""
        if checks < len(failed):
            example = f": {plural(len(failed), 'failed result')} of {plural(checks, 'check')}"
        said.append(f"A check counts once for each revision that it ran in{example}.")
    if failed and tier_verdicts(report):
        said.append(
            "The official scenarios cover only part of the specification and are scored apart, "
            "so other checks can fail while all of them pass."
        )
    return said


def hurts_only_invalid_peers(report: Report) -> bool:
    serious = [result for result in report.results if result.outcome in (Outcome.FAILED, Outcome.ERROR)]
    return all(result.hurts in (Hurts.INVALID_CLIENTS, Hurts.INVALID_SERVERS) for result in serious)


@dataclass(frozen=True)
class TierVerdict:
    passed: int
    total: int
    tier: int | None  # the best that the score reaches
    sentence: str
    only_revision: str = ""  # where the run was asked to score just one; that earns no tier
    judged: str = "server"  # or client, or SDK for both

    @property
    def percent(self) -> int:
        return 100 * self.passed // self.total


def tier_verdicts(report: Report) -> dict[str, TierVerdict]:
    """Every score of a run: the pooled one under the name "", or else each scored server's under its name."""
    if report.tier is not None:
        return {"": _pool(report.servers, report.named_revisions)}
    return {server.name: _pool([server], report.named_revisions) for server in report.servers if server.official}


def scored_revisions(named: Iterable[str], role: str = "server") -> dict[str, int]:
    """The number of scenarios in each revision that a run is scored in."""
    counts = CLIENT_SCENARIOS if role == "client" else TIER_SCENARIOS
    return {name: counts[name] for name in counts if name in named} or counts


def _pool(servers: list[Server], named: list[str]) -> TierVerdict:
    """Each half has to reach a tier's rate by itself."""
    roles = [role for role in ("server", "client") if any(each.role == role for each in servers)] or ["server"]
    halves = {role: _half([each for each in servers if each.role == role], named, role) for role in roles}
    passed, total = sum(half.passed for half in halves.values()), sum(half.total for half in halves.values())
    lowest = min(100 * half.passed // half.total for half in halves.values())
    tier = next((tier for tier, needed in TIER_PERCENT.items() if lowest >= needed), None)
    tier_words = f"tier {tier}" if tier else "no tier"
    if len(roles) == 1:
        reached, details = f"Meets the {roles[0]} half of {tier_words}", halves[roles[0]].details
    else:
        reached = f"Meets the conformance rates of {tier_words}"
        details = ", ".join(f"{role} {half.passed}/{half.total} [{half.details}]" for role, half in halves.items())
    revisions = list(scored_revisions(named))
    if only_revision := revisions[0] if len(revisions) == 1 else "":
        reached = f"In {only_revision} alone, meets the pass rate of {tier_words}"
    sentence = f"{reached}: {passed} of {total} official scenarios pass, {100 * passed // total}% ({details})."
    if passed < total and {each.transport for each in servers if each.role == "server"} == {"stdio"}:
        sentence += " Some of the scenarios need HTTP."
    if len(roles) > 1:
        sentence += " A tier also depends on repository health, which is judged elsewhere, by the official tier-check."
    return TierVerdict(passed, total, tier, sentence, only_revision, roles[0] if len(roles) == 1 else "SDK")


class _Half(NamedTuple):
    passed: int
    total: int
    details: str


def _half(targets: list[Server], named: list[str], role: str) -> _Half:
    """In each revision, the best score counts."""
    revisions, passed, parts = scored_revisions(named, role), 0, []
    for revision, required in revisions.items():
        scores = [each.official[revision].passed for each in targets if each.official and revision in each.official]
        passed += max(scores, default=0)
        parts.append(f"{revision}: {max(scores)}/{required}" if scores else f"{revision}: not run, so 0/{required}")
    return _Half(passed, sum(revisions.values()), "; ".join(parts))
