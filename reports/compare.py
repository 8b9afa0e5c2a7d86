"""What changed from one saved report to another."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from mcp_conformance.reports.listing_changes import listing_changes
from mcp_conformance.reports.model import (
    PROBLEMS,
    SEVERITY,
    TESTED,
    Outcome,
    Report,
    Result,
    offenders_outside,
    still_offending,
)
from mcp_conformance.reports.schema_changes import Effect
from mcp_conformance.reports.text import one_line, some
from mcp_conformance.reports.verdict import count, tier_verdicts

# A loss of tested checks is a regression when it reaches both of these.
_LOST_CHECKS, _LOST_SHARE = 10, 0.1


class Section(StrEnum):
    BREAKING = "Breaking changes"
    REGRESSIONS = "Regressions"
    UNKNOWN = "Changes of unknown effect"
    FIXED = "Fixed"
    OTHER = "Other changes"


_SECTIONS = {Effect.BREAKING: Section.BREAKING, Effect.UNKNOWN: Section.UNKNOWN, Effect.COMPATIBLE: Section.OTHER}


class Diff(NamedTuple):
    lines: list[str]
    regressed: bool


def diff(old: Report, new: Report) -> Diff:
    """What changed, the worst first. Two reports of one server each are compared whatever its name."""
    by_name = len(old.servers) > 1 or len(new.servers) > 1
    changes = [*_result_changes(old, new, by_name), *_score_changes(old, new, by_name)]
    changes += _interface_changes(old, new, by_name)
    lines = []
    for heading in Section:
        if listed := [f"  {one_line(text, 400)}" for kind, text in changes if kind == heading]:
            lines += [f"{heading} ({len(listed)}):", *listed]
    lines = lines or ["No changes."]
    for age, report in (("old", old), ("new", new)):
        if any(server.listings is None and server.role == "server" for server in report.servers):
            lines.append(f"The {age} report lacks listings, so tools, prompts and resources were not compared.")
    if old.version != new.version:
        versions = f"{one_line(old.version)} and {one_line(new.version)}"
        lines.append(
            f"The reports are from versions {versions} of the suite, so some changes may be those of its checks."
        )
    if new.partial:
        lines.append(f"The new run was partial: {one_line(new.partial)}")
    return Diff(lines, any(kind in (Section.BREAKING, Section.REGRESSIONS) for kind, _ in changes))


def _result_changes(old: Report, new: Report, by_name: bool) -> Iterator[tuple[Section, str]]:
    before, after = _by_run(old, by_name), _by_run(new, by_name)
    for run in sorted(before.keys() | after.keys()):
        were, are = before.get(run, {}), after.get(run, {})
        for check, result in sorted(are.items()):
            if change := _change(were.get(check), result):
                yield change[0], f"{check} [{run}]: {change[1]}"
        if are and (loss := _loss(were, are, partial=bool(new.partial))):
            yield Section.REGRESSIONS, f"[{run}]: {loss}"
        gone = [result for check, result in were.items() if check not in are]
        if gone:
            lost = not are and not new.partial and count(gone)[Outcome.PASSED]
            yield Section.REGRESSIONS if lost else Section.OTHER, f"[{run}]: no longer run: {_some(r.id for r in gone)}"
        if added := [check for check, result in are.items() if check not in were and result.outcome not in PROBLEMS]:
            yield Section.OTHER, f"[{run}]: newly run: {_some(added)}"


def _loss(old: dict[str, Result], new: dict[str, Result], *, partial: bool) -> str:
    tested = [check for check, result in old.items() if result.outcome in TESTED and (check in new or not partial)]
    lost = [check for check in tested if check not in new or new[check].outcome not in TESTED]
    is_large = len(lost) >= max(_LOST_CHECKS, _LOST_SHARE * len(tested))
    return f"{len(lost):,} of {len(tested):,} checks are no longer tested: {_some(lost)}" if is_large else ""


def _change(old: Result | None, new: Result) -> tuple[Section, str] | None:
    was, now = SEVERITY.get(old.outcome, 0) if old else 0, SEVERITY.get(new.outcome, 0)
    text = f"{old.outcome if old else 'absent'} -> {new.outcome}"
    if now > was or new.outcome is Outcome.ERROR:  # after an error, nobody knows what else regressed
        return Section.REGRESSIONS, f"{text}: {new.message}" if new.message else text
    if old is None:
        return None
    if old.outcome != new.outcome:
        return Section.FIXED if was and new.outcome is Outcome.PASSED else Section.OTHER, text
    if now and (added := offenders_outside(new.offenders, old.offenders)):
        return Section.REGRESSIONS, f"now also {new.outcome} for {_some(added)}"
    if now and (removed := set(old.offenders).difference(still_offending(old.offenders, new.offenders))):
        return Section.FIXED, f"no longer {new.outcome} for {_some(removed)}"
    return None


def _score_changes(old: Report, new: Report, by_name: bool) -> Iterator[tuple[Section, str]]:
    before, after = (
        {name if by_name else "": score for name, score in tier_verdicts(report).items()} for report in (old, new)
    )
    for name in sorted(before.keys() & after.keys()):
        was, now = before[name].passed, after[name].passed
        if was != now:
            kind = Section.FIXED if now > was else Section.OTHER if new.partial else Section.REGRESSIONS
            yield kind, f"{name} official score: {was} -> {now} of {after[name].total}"


def _interface_changes(old: Report, new: Report, by_name: bool) -> Iterator[tuple[Section, str]]:
    before = {server.name if by_name else "": server.listings for server in old.servers}
    for server in new.servers:
        listings = before.get(server.name if by_name else "")
        if listings is not None and server.listings is not None:
            for effect, text in listing_changes(listings, server.listings):
                yield _SECTIONS[effect], f"[{server.name}] {text}" if by_name else text


def _by_run(report: Report, by_name: bool) -> dict[str, dict[str, Result]]:
    """Results by the words that name their server and revision, then by check."""
    runs: dict[str, dict[str, Result]] = defaultdict(dict)
    for result in report.results:
        revision = result.revision or "set-up"
        runs[f"{result.server} {revision}" if by_name else revision][result.id] = result
    return runs


def _some(names: Iterable[str]) -> str:
    return some(sorted(names), 5)
