"""Rearranges pytest's own sections: one failure for each finding, the most harmful first, and no line for each skip."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

import pytest

from mcp_conformance.plugin.finding_text import describe, describe_explained
from mcp_conformance.reports.findings import merge
from mcp_conformance.reports.model import Result

Publish = Callable[[Result], Result]


class _Headline(str):
    @property
    def message(self) -> str:
        return self


class _FailureText:
    """pytest's short summary shows `reprcrash`. In CI it would repeat the whole of a plain string."""

    def __init__(self, text: str) -> None:
        self._text, self.reprcrash = text, _Headline(text.partition("\n")[0])

    def __str__(self) -> str:
        return self._text


@contextmanager
def rearranged(
    terminal: "pytest.TerminalReporter", results: Mapping[str, Result], published: Publish
) -> Iterator[None]:
    """The reports are put back afterwards, so pytest's last line still counts them all."""
    stats, whole = terminal.stats, dict(terminal.stats)
    for category in whole.keys() & {"failed", "error"}:
        stats[category] = _findings(stats[category], results, published, briefly=terminal.verbosity <= 0)
    if "skipped" in stats and terminal.verbosity <= 0 and "s" not in terminal.config.option.reportchars:
        stats["skipped"] = [report for report in stats["skipped"] if not hasattr(report, "mcp_result")]
    try:
        yield
    finally:
        stats.update(whole)


def _findings(
    reports: list[pytest.TestReport], by_item: Mapping[str, Result], published: Publish, *, briefly: bool
) -> list[pytest.TestReport]:
    results = [by_item.get(report.nodeid) if hasattr(report, "mcp_result") else None for report in reports]
    report_of = {id(result): report for result, report in zip(results, reports, strict=True)}
    shown = [report for result, report in zip(results, reports, strict=True) if not result]
    for finding in merge(filter(None, results), briefly=briefly):
        result, other_revisions = finding.result, ", ".join(finding.revisions[1:])
        shown.append(report := report_of[id(result)])
        if isinstance(report.longrepr, str):
            # JUnit has taken the text without the server's arguments, and before its SDK was known.
            early = describe(published(replace(result, sdk=None)))
            text = report.longrepr.replace(early, describe(result))
            text += f"\nThe same in: {other_revisions}" if other_revisions else ""
            text += f"\n\n{describe_explained(finding.explained)}" if finding.explained else ""
            report.longrepr = _FailureText(text)  # type: ignore[assignment]
    return shown
