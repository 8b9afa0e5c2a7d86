"""Shortens pytest's own sections: one failure for each cause, and no line for each check that does not apply."""

from collections.abc import Iterator
from contextlib import contextmanager

import pytest

from mcp_conformance.plugin.items import result_in
from mcp_conformance.plugin.terminal import describe_explained
from mcp_conformance.reports.findings import fold


@contextmanager
def shortened_sections(terminal: "pytest.TerminalReporter") -> Iterator[None]:
    """The reports are put back afterwards, so pytest's last line still counts them all."""
    stats, whole = terminal.stats, dict(terminal.stats)
    if "failed" in stats:
        stats["failed"] = _without_explained(stats["failed"])
    if "skipped" in stats and terminal.verbosity <= 0 and "s" not in terminal.config.option.reportchars:
        stats["skipped"] = [report for report in stats["skipped"] if not hasattr(report, "mcp_result")]
    try:
        yield
    finally:
        stats.update(whole)


def _without_explained(reports: list[pytest.TestReport]) -> list[pytest.TestReport]:
    results = [result_in(report) for report in reports]
    explained = {id(first): others for first, others in fold(filter(None, results))}
    shown = []
    for report, result in zip(reports, results, strict=True):
        if others := explained.get(id(result)):
            report.longrepr = f"{report.longrepr}\n\n{describe_explained(others)}"
        if not result or id(result) in explained:
            shown.append(report)
    return shown
