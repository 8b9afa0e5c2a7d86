"""One page that compares saved reports."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

from mcp_conformance.reports import pages
from mcp_conformance.reports.check_list import anchor_of
from mcp_conformance.reports.model import PROBLEMS, Report, Result
from mcp_conformance.reports.text import plural
from mcp_conformance.reports.verdict import Counts, TierVerdict, Verdict, count, tier_verdicts, verdict


@dataclass
class MatrixColumn:
    """A column of the matrix: one server, or a run that pooled its servers for a tier."""

    whole: Report
    page: str  # the link to its report.html; empty where there is none
    only_server: str = ""

    @cached_property
    def report(self) -> Report:
        return self.whole.only(self.only_server)

    @property
    def name(self) -> str:
        return ", ".join(server.name for server in self.report.servers)

    @property
    def verdict(self) -> Verdict:
        return verdict(self.report)

    @property
    def score(self) -> TierVerdict | None:
        return next(iter(tier_verdicts(self.report).values()), None)

    def link_to(self, result: Result) -> str:
        return f"{self.page}#{anchor_of(self.whole, result)}"


def matrix(reports: Sequence[Report], links: Sequence[str] = ()) -> str:
    """One page with a column for each server or pooled run. `links` lead to the report.html of each report."""
    columns = [
        MatrixColumn(report, link, name)
        for report, link in zip(reports, links or [""] * len(reports), strict=True)
        for name in ([each.name for each in report.servers] if report.tier is None and report.servers[1:] else [""])
    ]
    titles = {each.id: each.title for report in reports for each in report.results if each.outcome in PROBLEMS}
    areas: dict[str, list[Counts]] = defaultdict(lambda: [Counts() for _ in columns])
    checks: dict[str, list[list[Result]]] = {check: [[] for _ in columns] for check in sorted(titles)}
    for index, column in enumerate(columns):
        for result in column.report.results:
            areas[result.area][index][result.outcome] += 1
            if result.id in checks:
                checks[result.id][index].append(result)
    roles = Counter(next((server.role for server in column.report.servers), "server") for column in columns)
    return pages.render(
        "matrix.html",
        title=" and ".join(plural(number, role) for role, number in roles.items()) + " compared",
        columns=columns,
        areas=sorted(areas.items()),
        checks=[(check, titles[check], list(map(_cell, cells))) for check, cells in checks.items()],
    )


def link_to_page(report: Path, matrix_page: Path) -> str:
    """From the matrix to the report.html beside a report.json, or in a report folder; empty if there is none."""
    page = (report if report.is_dir() else report.parent) / "report.html"
    if not (report.is_dir() or report.name == "report.json") or not page.is_file():
        return ""
    return quote(os.fsencode(Path(os.path.relpath(page, matrix_page.parent)).as_posix()))


def _cell(results: list[Result]) -> tuple[str, list[Result]]:
    """The worst outcome of one check, and its problems."""
    return count(results).worst if results else "", [result for result in results if result.outcome in PROBLEMS]
