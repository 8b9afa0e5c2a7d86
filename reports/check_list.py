"""The checks as report.html lists them: one entry for each check and outcome, with an anchor that stays the same."""

from collections import defaultdict
from dataclasses import dataclass, field
from urllib.parse import quote

from mcp_conformance.reports.findings import fold, urgency
from mcp_conformance.reports.model import PROBLEMS, Outcome, Report, Result


@dataclass(eq=False)
class ListedCheck:
    results: list[Result]  # the newest revision first
    anchor: str = ""
    cause: "ListedCheck | None" = None  # whose finding probably explains this one's
    effects: list["ListedCheck"] = field(default_factory=list)

    @property
    def result(self) -> Result:
        return self.results[0]


def anchor_of(report: Report, result: Result) -> str:
    """The anchor of the check's worst entry. It omits a sole server's name, which may hold a port that changes."""
    return quote(f"{result.server}::{result.id}" if len(report.servers) > 1 else result.id, "/:", errors="replace")


def entries(report: Report) -> list[ListedCheck]:
    """The worst first, and each after its cause."""
    grouped: dict[tuple[object, ...], list[Result]] = defaultdict(list)
    for result in sorted(report.results, key=lambda result: result.revision, reverse=True):
        grouped[urgency(result), result.id, result.server].append(result)
    listed, taken = [ListedCheck(grouped[key]) for key in sorted(grouped)], set()
    for entry in listed:
        anchor = anchor_of(report, entry.result)
        entry.anchor = f"{anchor}@{quote(entry.result.revision, errors='replace')}" if anchor in taken else anchor
        taken.add(anchor)
    _link_causes([entry for entry in listed if entry.result.outcome in PROBLEMS])
    return [each for entry in listed if not entry.cause for each in (entry, *entry.effects)]


def to_fix(listed: list[ListedCheck]) -> list[ListedCheck]:
    """The worst problem of each check that no other explains, since one fix serves every revision."""
    first: dict[tuple[str, str], ListedCheck] = {}
    for entry in listed:
        if entry.result.outcome in PROBLEMS and not entry.cause:
            first.setdefault((entry.result.server, entry.result.id), entry)
    return list(first.values())


def section_of(entry: ListedCheck) -> str:
    return "findings" if entry.result.outcome in PROBLEMS else Outcome(entry.result.outcome).value


def _link_causes(problems: list[ListedCheck]) -> None:
    """An entry has a cause only if that explains it in every revision, and itself stands alone in one."""
    entry_of = {id(result): entry for entry in problems for result in entry.results}
    folded = fold(result for entry in problems for result in entry.results)
    standing = {entry_of[id(result)] for result, _ in folded}
    for result, explained in folded:
        for effect in (entry_of[id(each)] for each in explained):
            if effect not in standing and not effect.cause:
                effect.cause = entry_of[id(result)]
                effect.cause.effects.append(effect)
