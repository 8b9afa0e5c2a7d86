"""The end of a run in the terminal: what to fix, what ran, and the verdict. It aims at one screen; -v shows all."""

from collections import defaultdict
from itertools import takewhile
from textwrap import indent

import pytest

from mcp_conformance.plugin.terminal import describe, describe_explained
from mcp_conformance.reports import usage, verdict
from mcp_conformance.reports.findings import Finding, merge
from mcp_conformance.reports.hosts import by_rule, host_name, host_verdict
from mcp_conformance.reports.logs import gist
from mcp_conformance.reports.model import PROBLEMS, Outcome, Report, Result, Server, Usage
from mcp_conformance.reports.text import one_line, plural

_COLOURS = {Outcome.PASSED: "green", Outcome.WARNED: "yellow", Outcome.FAILED: "red", Outcome.ERROR: "red"}
_NOT_A_FULL_PASS = (verdict.Status.UNPROVEN, verdict.Status.RECORDED)
# Without -v, at most this many of each.
_FINDINGS, _MESSAGE_LINES, _REASONS, _ROWS, _NAMES = 8, 4, 3, 12, 8
_TO_TEST_TOOLS = (
    "None of your tools ran. `mcp-conformance init` writes scenarios for them; "
    "on data that you can lose, --mcp-call=all tries them all."
)


class Summary:
    def __init__(self, terminal: "pytest.TerminalReporter", report: Report, *, strict: bool) -> None:
        self._terminal, self._report, self._strict = terminal, report, strict
        self._verbose = terminal.verbosity > 0
        self._in_table: list[str] = []  # stderr that the table of what ran shows, so that no finding repeats it

    def write(self, notes: list[str], complaints: list[str], *, passes: bool) -> None:
        report = self._report
        self._terminal.section("MCP conformance")
        for server in report.servers:
            self._server(server, [result for result in report.results if result.server == server.name])
            self._line()
        for name, tier in ({} if report.partial else verdict.tier_verdicts(report)).items():
            self._line((f"{name}: " if name and len(report.servers) > 1 else "") + tier.sentence)
        for complaint in complaints:
            self._line(complaint, "red")
        for note in notes:
            self._line(note)
        whole = verdict.verdict(report)
        conclusion = "; ".join(filter(None, [report.conclusion, usage.tools_called(report.servers)]))
        colour = "red" if not passes else "yellow" if whole.status in _NOT_A_FULL_PASS else "green"
        self._line(conclusion if report.conclusion else whole.headline, colour)

    def _server(self, server: Server, results: list[Result]) -> None:
        identity = one_line(" ".join(server.identity.values()))
        self._line(f"{server.name} over {server.transport}" + (f" ({identity})" if identity else ""), "bold")
        if not server.revisions:
            return
        shows_usage = bool(server.usage) and (self._verbose or not self._report.tier)
        self._in_table = [_stderr(row.stderr, row.name) for row in self._rows(server)] if shows_usage else []
        self._counts(results)
        self._findings(merge((each for each in results if each.outcome in PROBLEMS), briefly=not self._verbose))
        self._untested(results)
        if shows_usage:
            self._usage(server)
        for note in server.notes:
            self._line(f"  Note: {one_line(note, 400)}", "yellow")
        if server.tools.count and not (self._report.partial or self._report.tier):
            self._tools(server)
            self._hosts(server)

    def _counts(self, results: list[Result]) -> None:
        areas = verdict.by_area(results) if self._verbose else {}
        for column, total in verdict.by_revision(results).items():
            self._line(f"  {column.revision or 'set-up'}: {total.summary}", _COLOURS.get(total.worst, ""))
            for area, counts in areas.items():
                if column in counts:
                    self._line(f"    {area:<18}{counts[column].summary}", _COLOURS.get(counts[column].worst, ""))

    def _findings(self, findings: list[Finding]) -> None:
        folded: dict[str, list[str]] = defaultdict(list)
        shown = []
        for finding in findings:
            if label := "" if self._verbose else self._folded_under(finding.result):
                folded[label] += [finding.result.id, *(result.id for result in finding.explained)]
            else:
                shown.append(finding)
        if findings:
            self._line("\n  To fix:" if shown else "", "bold")
        limit = None if self._verbose else _FINDINGS
        for finding in shown[:limit]:
            self._finding(finding)
        folded["More"] = [finding.result.id for finding in shown[len(shown[:limit]) :]]
        for label, names in folded.items():
            if names:
                self._line(f"  {label} (-v shows them): {self._some(names)}")
        for command in {each.result.sdk.baseline_command for each in findings if each.result.sdk} - {""}:
            self._line(f"  To baseline the SDK's faults (then keep --mcp-baseline in later runs): {command}")

    def _folded_under(self, result: Result) -> str:
        if result.known is not None:
            return "Excused"
        if result.outcome is not Outcome.WARNED or self._strict:
            return ""
        if result.common:
            return "Warnings that nearly every server gets"
        return f"Warnings that probably come from {one_line(result.sdk.name)}" if result.sdk else ""

    def _finding(self, finding: Finding) -> None:
        result = finding.result
        remarks = [
            f"excused: {one_line(result.known)}" if result.known is not None else "",
            f"hurts {result.hurts}" if result.hurts and result.outcome is Outcome.FAILED else "",
            f"probably from {one_line(result.sdk.name)}" if result.sdk else "",
        ]
        remark = "; ".join(filter(None, remarks))
        heading = f"{result.outcome.upper()} {result.id}" + (
            f" [{', '.join(finding.revisions)}]" * bool(finding.revisions)
        )
        self._line(f"    {heading}" + (f" ({remark})" if remark else ""), _COLOURS[result.outcome])
        self._line(indent("\n".join(filter(None, self._details(finding))), " " * 6))

    def _details(self, finding: Finding) -> list[str]:
        result, lines = finding.result, finding.result.message.split("\n")
        log = _stderr(result.stderr, lines[0])
        log = "" if log in self._in_table else log
        if result.known is None and (self._strict or result.outcome is not Outcome.WARNED):
            return [one_line(lines[0], 300), "" if result.level else log]  # pytest has shown it in full
        if self._verbose:
            explained = describe_explained(finding.explained) if finding.explained else ""
            return [describe(result), indent(result.stderr or "", "stderr: "), explained]
        # After the first line, one that ends in a colon introduces a block, such as a scenario to paste.
        shown = [lines[0], *takewhile(lambda line: not line.endswith(":"), lines[1:_MESSAGE_LINES])]
        explained = self._some([each.id for each in finding.explained])
        return [
            *(one_line(line, 300) for line in shown[:-1]),
            one_line(shown[-1], 300) + " (-v shows more)" * (len(shown) < len(lines)),
            log,
            result.advice and f"To fix: {result.advice}",
            explained and f"Probably the same cause: {explained}",
        ]

    def _untested(self, results: list[Result]) -> None:
        by_reason = defaultdict(list)
        for result in results:
            if result.outcome is Outcome.UNTESTED:
                reason = f"blocked by {result.blocked_by}" if result.blocked_by else one_line(result.message)
                by_reason[reason].append(result.id)
        if by_reason:
            self._line("\n  Untested:", "bold")
        reasons = sorted(by_reason, key=lambda reason: -len(by_reason[reason]))
        shown = reasons if self._verbose else reasons[:_REASONS]
        for reason in shown:
            self._line(f"    {self._some(by_reason[reason], 2)}: {reason}")
        if len(shown) < len(reasons):
            self._line(f"    and {plural(len(reasons) - len(shown), 'more reason')} (-v shows them)")

    def _rows(self, server: Server) -> list[Usage]:
        """Of a long table, only the first that need attention."""
        rows = [row for row in usage.worst_first(server.usage) if row.calls]
        if len(rows) <= _ROWS or self._verbose:
            return rows
        return [row for row in rows if row.errors or not row.succeeded][: _ROWS // 2]

    def _usage(self, server: Server) -> None:
        self._line(f"\n  What ran: {usage.shares(server.usage)}", "bold")
        self._usage_table(rows := self._rows(server))
        if rows and (left_out := sum(row.calls > 0 for row in server.usage) - len(rows)):
            self._line(f"    and {left_out:,} more (-v shows them)")
        if self._report.partial and not self._verbose:
            return
        for reason, uncalled in usage.not_called(server.usage).items():
            self._line(f"    Not called: {self._some(uncalled, 4)} ({one_line(reason)})")
        if server.tools.not_called and not any(row.calls for row in server.usage if row.kind == usage.TOOL):
            self._line(f"    {_TO_TEST_TOOLS}", "yellow")

    def _usage_table(self, rows: list[Usage]) -> None:
        names = [f"{row.kind} {one_line(row.name, 50)}" for row in rows]
        width = max(map(len, names), default=0)
        if rows:
            self._line(f"    {'':<{width}}  {'  '.join(usage.COLUMNS).lower()}")
        for name, row in zip(names, rows, strict=True):
            counts = (f"{count:>{len(column)}}" for count, column in zip(usage.counts(row), usage.COLUMNS, strict=True))
            self._line(f"    {name:<{width}}  {'  '.join(counts)}", "" if row.succeeded else "yellow")
            if row.error:
                said = f"first error: {one_line(row.error, 300)}\n{_stderr(row.stderr, row.name)}"
                self._line(indent(said.rstrip(), " " * 6))

    def _tools(self, server: Server) -> None:
        tools = server.tools
        self._line()
        if self._verbose:
            largest = ", ".join(f"{one_line(name, 60)} {size:,}" for name, size in list(tools.largest.items())[:3])
            self._line(f"  {plural(tools.count, 'tool')} in {tools.bytes:,} bytes; the largest: {largest}")
        if tools.undescribed:
            self._line(f"  Without a description: {self._some(tools.undescribed, 3)}")

    def _hosts(self, server: Server) -> None:
        troubled = {host: findings for host, findings in server.hosts.items() if findings}
        shown = {host: each for host, each in troubled.items() if self._verbose or any(one.binding for one in each)}
        noted = ", ".join(host_name(host) for host in troubled if host not in shown)
        heading = f"Host limits (advice; -v shows all): {noted and f'notes on {noted}'}".rstrip()
        self._line(f"  {heading}" if troubled else "  Host limits: nothing found")
        for host, findings in shown.items():
            self._line(f"    {host_name(host)}: {host_verdict(findings)[1]}")
            for first, *others in by_rule([each for each in findings if each.binding or self._verbose]):
                named = self._some([finding.tool for finding in (first, *others) if finding.tool], 3) or "the server"
                self._line(f"      {named}: {one_line(first.message)}. {first.fix * self._verbose}".rstrip())

    def _some(self, names: list[str], most: int = _NAMES) -> str:
        names = list(dict.fromkeys(names))
        shown = names if self._verbose else names[:most]
        more = f" and {len(names) - len(shown):,} more" if len(shown) < len(names) else ""
        return ", ".join(one_line(name, 80) for name in shown) + more

    def _line(self, text: str = "", style: str = "") -> None:
        self._terminal.write_line(text, **({style: True} if style else {}))


def _stderr(log: str | None, about: str) -> str:
    return "\n".join(f"stderr: {line}" for line in gist(log or "", about))
