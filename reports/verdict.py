"""What a report adds up to: counts, the verdict and the tier. A baseline changes none of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from mcp_conformance.reports import usage
from mcp_conformance.reports.model import Hurts, Outcome, Report, Result, Server
from mcp_conformance.reports.text import plural

# The official suite's scored scenarios, by revision. A tier needs both revisions.
TIER_SCENARIOS = {"2026-07-28": 37, "2025-11-25": 30}
TIER_PERCENT = {1: 100, 2: 80}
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
    return replace(judged, headline="; ".join(filter(None, [judged.headline, usage.tools_called(report.servers)])))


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
    if any(server.recorded for server in report.servers):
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


def hurts_only_invalid_clients(report: Report) -> bool:
    serious = [result for result in report.results if result.outcome in (Outcome.FAILED, Outcome.ERROR)]
    return all(result.hurts is Hurts.INVALID_CLIENTS for result in serious)


@dataclass(frozen=True)
class TierVerdict:
    passed: int
    total: int
    tier: int | None  # the best that the score reaches
    sentence: str
    only_revision: str = ""  # where the run was asked to score just one; that earns no tier

    @property
    def percent(self) -> int:
        return 100 * self.passed // self.total

    def reaches(self, tier: int) -> bool:
        return self.tier is not None and self.tier <= tier


def tier_verdict(report: Report) -> TierVerdict | None:
    """One verdict for all the servers of a run that asked for a tier; None for any other run."""
    return None if report.tier is None else _pool(report.servers, report.named_revisions)


def tier_verdicts(report: Report) -> dict[str, TierVerdict]:
    """Every score of a run: the pooled one under the name "", or else each scored server's under its name."""
    if pooled := tier_verdict(report):
        return {"": pooled}
    return {server.name: _pool([server], report.named_revisions) for server in report.servers if server.official}


def scored_revisions(named: Iterable[str]) -> dict[str, int]:
    """The number of scenarios in each revision that a run is scored in."""
    return {name: TIER_SCENARIOS[name] for name in TIER_SCENARIOS if name in named} or TIER_SCENARIOS


def _pool(servers: list[Server], named: list[str]) -> TierVerdict:
    scored = [server.official for server in servers if server.official]
    revisions = scored_revisions(named)
    passed, parts = 0, []
    for revision, required in revisions.items():
        scores = [official[revision].passed for official in scored if revision in official]
        passed += max(scores, default=0)
        parts.append(f"{revision}: {max(scores)}/{required}" if scores else f"{revision}: not run, so 0/{required}")
    total = sum(revisions.values())
    percent = 100 * passed // total
    tier = next((tier for tier, needed in TIER_PERCENT.items() if percent >= needed), None)
    reached = f"Meets the server half of tier {tier}" if tier else "Meets the server half of no tier"
    only_revision = "" if revisions == TIER_SCENARIOS else next(iter(revisions))
    if only_revision:
        reached = f"In {only_revision} alone, meets the pass rate of {f'tier {tier}' if tier else 'no tier'}"
    sentence = f"{reached}: {passed} of {total} official scenarios pass, {percent}% ({'; '.join(parts)})."
    if passed < total and all(server.transport == "stdio" for server in servers):
        sentence += " Some of the scenarios need HTTP."
    return TierVerdict(passed, total, tier, sentence, only_revision)
