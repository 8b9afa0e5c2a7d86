"""The summary in the terminal: what to fix, what ran, and the verdict. It aims at one screen; -v shows all."""

from collections import defaultdict
from collections.abc import Iterator
from textwrap import indent

import pytest

from mcp_conformance.plugin.finding_text import describe, describe_explained
from mcp_conformance.plugin.usage_table import StyledLine, usage_lines
from mcp_conformance.reports import usage, verdict
from mcp_conformance.reports.findings import Finding, leading_lines, merge, tags, untested_by_reason
from mcp_conformance.reports.hosts import by_rule, host_name, host_verdict
from mcp_conformance.reports.logs import log_summary
from mcp_conformance.reports.model import PROBLEMS, Outcome, Report, Result, Server
from mcp_conformance.reports.text import one_line, plural, some

_COLOURS = {Outcome.PASSED: "green", Outcome.WARNED: "yellow", Outcome.FAILED: "red", Outcome.ERROR: "red"}
_NOT_A_FULL_PASS = (verdict.Status.UNPROVEN, verdict.Status.RECORDED)
# Without -v, at most this many of each.
_FINDINGS, _REASONS, _NOTES, _NAMES = 6, 2, 2, 6


def write_summary(
    terminal: "pytest.TerminalReporter",
    report: Report,
    *,
    notes: list[str],
    complaints: list[str],
    strict: bool,
    passes: bool,
) -> None:
    lines: list[StyledLine] = []
    for server in report.servers:
        lines += [*ServerSummary(report, server, strict=strict, verbose=terminal.verbosity > 0).lines(), StyledLine("")]
    for name, tier in ({} if report.partial else verdict.tier_verdicts(report)).items():
        lines.append(StyledLine((f"{name}: " if name and len(report.servers) > 1 else "") + tier.sentence))
    lines += [StyledLine(complaint, "red") for complaint in complaints]
    lines += [*map(StyledLine, notes), _verdict_line(report, passes=passes)]
    terminal.section("MCP conformance")
    for text, style in lines:
        terminal.write_line(text, **({style: True} if style else {}))


def _verdict_line(report: Report, *, passes: bool) -> StyledLine:
    whole = verdict.verdict(report)
    excused = sum(result.outcome is Outcome.FAILED and result.known is not None for result in report.results)
    if report.conclusion:
        text = verdict.with_tools_called(report.conclusion, report)
    elif excused:
        text = f"{whole.headline}; {plural(excused, 'failure')} excused"
    else:
        text = whole.headline
    if not passes:
        return StyledLine(text, "red")
    return StyledLine(text, "yellow" if whole.status in _NOT_A_FULL_PASS else "green")


class ServerSummary:
    def __init__(self, report: Report, server: Server, *, strict: bool, verbose: bool) -> None:
        self._report, self._server, self._strict, self._verbose = report, server, strict, verbose
        self._results = report.only(server.name).results
        self._shows_usage = bool(server.usage) and (verbose or not report.tier)

    def lines(self) -> Iterator[StyledLine]:
        report, server = self._report, self._server
        identity = one_line(" ".join(server.identity.values()))
        yield StyledLine(f"{server.name} over {server.transport}" + (f" ({identity})" if identity else ""), "bold")
        if not server.revisions:
            causes = (result.first_line for result in self._results if result.outcome is Outcome.ERROR)
            yield from (StyledLine(f"  {one_line(cause, 300)}", "red") for cause in dict.fromkeys(causes))
            return
        yield from self._counts()
        yield from (findings := list(self._findings()))
        if self._shows_usage:
            quoted = "\n".join(line.text for line in findings)
            yield from usage_lines(server, quoted, verbose=self._verbose, partial=bool(report.partial))
        yield from self._untested()
        yield from self._notes()
        if server.tools.count and not (report.partial or report.tier):
            yield from self._tools()
            yield from self._hosts()

    def _counts(self) -> Iterator[StyledLine]:
        areas = verdict.by_area(self._results) if self._verbose else {}
        for column, total in verdict.by_revision(self._results).items():
            yield StyledLine(f"  {column.revision or 'set-up'}: {total.summary}", _COLOURS.get(total.worst, ""))
            for area, counts in areas.items():
                if column in counts:
                    yield StyledLine(f"    {area:<18}{counts[column].summary}", _COLOURS.get(counts[column].worst, ""))

    def _findings(self) -> Iterator[StyledLine]:
        findings = merge((each for each in self._results if each.outcome in PROBLEMS), briefly=not self._verbose)
        folded: dict[str, list[str]] = defaultdict(list)
        shown: list[Finding] = []
        for finding in findings:
            if label := self._folded_under(finding.result, is_past_limit=len(shown) == _FINDINGS):
                folded[label] += [finding.result.id, *(result.id for result in finding.explained)]
            else:
                shown.append(finding)
        for finding in shown:
            yield StyledLine(f"  {_heading(finding)}", _COLOURS[finding.result.outcome])
            yield StyledLine(indent("\n".join(filter(None, self._details(finding))), " " * 4))
        for label, names in folded.items():
            yield StyledLine(f"  {label} (-v shows them): {self._some(names)}")
        for command in {each.result.sdk.baseline_command for each in findings if each.result.sdk} - {""}:
            yield StyledLine(f"  To baseline the SDK's faults (then keep --mcp-baseline in later runs): {command}")

    def _folded_under(self, result: Result, *, is_past_limit: bool) -> str:
        if self._verbose:
            return ""
        if result.known is not None:
            return "Excused"
        if result.outcome is Outcome.WARNED and not self._strict:
            if result.common:
                return "Warnings that nearly every server gets"
            if result.sdk:
                return f"Warnings that probably come from {one_line(result.sdk.name)}"
        return "More" if is_past_limit else ""

    def _details(self, finding: Finding) -> list[str]:
        result = finding.result
        log = log_summary(result.stderr or "", about=result.first_line)
        in_table = self._shows_usage and any(log == usage.log_of(row) for row in self._server.usage if row.stderr)
        log = f"stderr: {log}" if log and not in_table else ""
        if result.known is None and (self._strict or result.outcome is not Outcome.WARNED):
            return [one_line(result.first_line, 300), "" if result.level else log]  # pytest has shown it in full
        if self._verbose:
            explained = describe_explained(finding.explained) if finding.explained else ""
            return [describe(result), indent(result.stderr or "", "stderr: "), explained]
        explained = self._some([each.id for each in finding.explained])
        return [
            *(leading_lines(result.message, 1) if self._table_has_offenders(result) else leading_lines(result.message)),
            log,
            result.advice and f"To fix: {result.advice}",
            explained and f"Probably the same cause: {explained}",
        ]

    def _table_has_offenders(self, result: Result) -> bool:
        """Whether each has a row with errors in the table of what ran. Its lines in the message would repeat that."""
        failing = {row.name for row in self._server.usage if row.errors}
        names = {offender.partition(" ")[2] for offender in result.offenders}  # as in `tools/call search`
        return self._shows_usage and bool(names) and names <= failing

    def _untested(self) -> Iterator[StyledLine]:
        texts = [
            f"Untested: {self._some([each.id for each in results], 1)}: {one_line(reason)}"
            for reason, results in untested_by_reason(self._results).items()
        ]
        return self._first_of(texts, 1 if self._server.recorded else _REASONS, "more reason")

    def _notes(self) -> Iterator[StyledLine]:
        return self._first_of([f"Note: {one_line(note, 400)}" for note in self._server.notes], _NOTES, "more note")

    def _tools(self) -> Iterator[StyledLine]:
        tools = self._server.tools
        if self._verbose:
            largest = ", ".join(f"{one_line(name, 60)} {size:,}" for name, size in list(tools.largest.items())[:3])
            yield StyledLine(f"  {plural(tools.count, 'tool')} in {tools.bytes:,} bytes; the largest: {largest}")
        if tools.undescribed:
            yield StyledLine(f"  Without a description: {self._some(tools.undescribed, 2)}")

    def _hosts(self) -> Iterator[StyledLine]:
        """Without -v, only what a host refuses or drops has lines of its own."""
        hosts = {host: found for host, found in self._server.hosts.items() if found}
        shown = {host: [each for each in found if each.binding or self._verbose] for host, found in hosts.items()}
        if noted := ", ".join(host_name(host) for host in hosts if not shown[host]):
            yield StyledLine(f"  Host limits (advice; -v shows all): notes on {noted}")
        elif hosts:
            yield StyledLine("  Host limits (advice; -v shows all):")
        elif self._verbose:
            yield StyledLine("  Host limits: nothing found")
        for host, found in shown.items():
            for group in by_rule(found)[: None if self._verbose else 1]:
                named = self._some([each.tool for each in group if each.tool], 2) or "the server"
                effect = host_verdict(group)[1]
                text = f"{host_name(host)} {effect[0].lower()}{effect[1:]}: {named}: {one_line(group[0].message)}."
                yield StyledLine(f"    {text} {group[0].fix}" if self._verbose else f"    {text}")

    def _first_of(self, texts: list[str], most: int, noun: str) -> Iterator[StyledLine]:
        shown = texts[:] if self._verbose else texts[:most]
        if len(shown) < len(texts):
            shown[-1] += f" (-v shows {plural(len(texts) - len(shown), noun)})"
        return (StyledLine(f"  {text}") for text in shown)

    def _some(self, names: list[str], most: int = _NAMES) -> str:
        return some(names, None if self._verbose else most)


def _heading(finding: Finding) -> str:
    result = finding.result
    excuse = [f"excused: {one_line(result.known)}"] if result.known is not None else []
    revisions, remark = ", ".join(finding.revisions), "; ".join(excuse + tags(result))
    parts = [result.outcome.upper(), result.id, revisions and f"[{revisions}]", remark and f"({remark})"]
    return " ".join(filter(None, parts))
