"""Results as a reader wants them: one item for one cause, the worst first."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from mcp_conformance.reports.model import PROBLEMS, Hurts, Outcome, Result
from mcp_conformance.reports.text import one_line
from mcp_conformance.reports.verdict import WORST_FIRST

_SDK_CAUSE = (
    "probably {name}, not your code. This server's error messages match that SDK's, and a stock server on {versions} "
    "has the same finding"
)


@dataclass
class Finding:
    """What one check said of one server, alike in each of these revisions."""

    result: Result  # of the newest
    revisions: list[str]
    explained: list[Result]  # of other checks, probably with the same cause


def fold(results: Iterable[Result]) -> list[tuple[Result, list[Result]]]:
    """Each result that stands alone, with those that it explains. An excused finding never takes in a new one."""
    results = list(results)
    by_check = {(result.server, result.revision, result.id): result for result in results}

    def explanation(result: Result) -> Result | None:
        other = by_check.get((result.server, result.revision, result.explained_by))
        return (
            other if other and other.outcome in PROBLEMS and (other.known is None or result.known is not None) else None
        )

    def root(result: Result) -> Result:
        seen, current = set(), result
        while other := explanation(current):
            if other.id in seen:  # a saved report can hold a cycle
                return result
            seen.add(other.id)
            current = other
        return current

    explained: dict[int, list[Result]] = defaultdict(list)
    standing: list[Result] = []
    for result in results:
        (standing if (first := root(result)) is result else explained[id(first)]).append(result)
    return [(result, explained[id(result)]) for result in standing]


def urgency(result: Result) -> tuple[int, bool, int, bool]:
    """A sort key: by outcome, new before known, by whom it hurts, and the author's own before the SDK's."""
    hurts = list(Hurts).index(result.hurts or Hurts.VALID_CLIENTS)
    return WORST_FIRST.index(result.outcome), result.known is not None, hurts, bool(result.sdk or result.common)


def merge(results: Iterable[Result], *, briefly: bool = False) -> list[Finding]:
    """`briefly` also merges results whose messages differ only after the first line."""
    findings: dict[tuple[object, ...], Finding] = {}
    for result, explained in fold(sorted(results, key=lambda result: result.revision, reverse=True)):
        said = result.first_line if briefly else result.message
        key = urgency(result), result.id, result.server, said, tuple(result.offenders)
        finding = findings.setdefault(key, Finding(result, [], []))
        finding.revisions += filter(None, [result.revision])
        finding.explained += explained
    return [findings[key] for key in sorted(findings)]


def split_message(message: str) -> tuple[str, str]:
    """What happened, and the scenario that repeats it, if the message ends in one."""
    happened, start, scenario = message.partition("\nscenarios:\n")
    return happened, start.lstrip() + scenario


def leading_lines(message: str, most: int = 3) -> list[str]:
    """What happened, for an overview. The last line says so where more is left out."""
    happened, scenario = split_message(message)
    first, *others = happened.split("\n")
    # Without the count, as in "(3 findings in 10 judged)", and the line that introduces the scenario.
    others = [line for line in others if not line.startswith("(") and not (scenario and line.endswith(":"))]
    lines = [one_line(line, 300) for line in [first, *others[: most - 1]]]
    if len(lines) <= len(others):
        lines[-1] += f" (and {len(others) + 1 - len(lines):,} more)"
    return lines


def tags(result: Result) -> list[str]:
    """Beside a finding's name: whom it hurts, and whose code it is."""
    found = []
    if result.hurts and result.outcome is Outcome.FAILED:
        found.append(f"hurts {result.hurts}")
    if result.sdk:
        found.append(f"probably from {one_line(result.sdk.name)}")
    return found


def facts(result: Result) -> list[tuple[str, str]]:
    """Whose fault it is and what to do, each with its label."""
    sdk = result.sdk
    labelled = {
        "Hurts": result.hurts,
        "Probably caused by": result.explained_by,
        "Comes from": sdk and _SDK_CAUSE.format(name=sdk.name, versions=sdk.versions),
        "Workaround": sdk and sdk.workaround,
        "To fix": result.advice if result.outcome in PROBLEMS else "",
    }
    return [(label, text) for label, text in labelled.items() if text]


def commands(result: Result) -> list[tuple[str, str]]:
    labelled = {"To reproduce": result.reproduce, "To baseline it": result.sdk and result.sdk.baseline_command}
    return [(label, text) for label, text in labelled.items() if text]


def explained_lines(explained: Iterable[Result]) -> list[str]:
    """One line for each check."""
    lines: dict[str, str] = {}
    for result in explained:
        lines.setdefault(result.id, f"{result.id} {result.outcome}: {one_line(result.first_line, 160)}")
    return list(lines.values())


def untested_by_reason(results: Iterable[Result]) -> dict[str, list[Result]]:
    """The most frequent reason first. All that one finding blocks have one reason."""
    groups = defaultdict(list)
    for result in results:
        if result.outcome is Outcome.UNTESTED:
            groups[f"blocked by {result.blocked_by}" if result.blocked_by else result.message].append(result)
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))
