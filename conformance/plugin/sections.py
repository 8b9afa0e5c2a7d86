"""Rearranges pytest's own sections: one failure for each cause, the most harmful first, and no line for each skip."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import pytest

from mcp_conformance.plugin.items import result_in
from mcp_conformance.plugin.terminal import describe, describe_explained
from mcp_conformance.reports.findings import fold, urgency
from mcp_conformance.reports.model import Result


@contextmanager
def rearranged(terminal: "pytest.TerminalReporter", published: Callable[[Result], Result]) -> Iterator[None]:
    """The reports are put back afterwards, so pytest's last line still counts them all."""
    stats, whole = terminal.stats, dict(terminal.stats)
    for category in whole.keys() & {"failed", "error"}:
        stats[category] = _findings(stats[category], published)
    if "skipped" in stats and terminal.verbosity <= 0 and "s" not in terminal.config.option.reportchars:
        stats["skipped"] = [report for report in stats["skipped"] if not hasattr(report, "mcp_result")]
    try:
        yield
    finally:
        stats.update(whole)


def _findings(reports: list[pytest.TestReport], published: Callable[[Result], Result]) -> list[pytest.TestReport]:
    results = [result_in(report) for report in reports]
    report_of = {id(result): report for result, report in zip(results, reports, strict=True)}
    shown = [report for result, report in zip(results, reports, strict=True) if not result]
    for result, explained in fold(sorted(filter(None, results), key=urgency)):
        shown.append(report := report_of[id(result)])
        if isinstance(report.longrepr, str):
            # JUnit has taken the text without the server's arguments. The terminal may show them.
            report.longrepr = report.longrepr.replace(describe(published(result)), describe(result))
            report.longrepr += f"\n\n{describe_explained(explained)}" if explained else ""
    return shown
