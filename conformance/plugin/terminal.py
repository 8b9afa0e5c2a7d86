"""What the terminal shows: each finding, and the summary of a run."""

from collections import defaultdict
from textwrap import fill, indent

import pytest

from mcp_conformance.reports import verdict
from mcp_conformance.reports.findings import explained_lines, host_verdict, merge
from mcp_conformance.reports.model import Outcome, Report, Result, Server
from mcp_conformance.reports.text import one_line, plural

_ARROWS = {"sent": "> ", "received": "< ", "note": "# "}
_COLUMNS = (Outcome.PASSED, Outcome.FAILED, Outcome.WARNED, Outcome.UNTESTED, Outcome.SKIPPED, Outcome.ERROR)
_COLOURS = {Outcome.PASSED: "green", Outcome.WARNED: "yellow", Outcome.FAILED: "red", Outcome.ERROR: "red"}
_NAMES_SHOWN = 8
_WIDTH = 76


def describe(result: Result) -> str:
    parts = [result.message]
    if result.requirement:
        parts.append(f"{result.level} ({', '.join(result.requirements)}): {result.requirement}\n{result.clause}")
    if result.step:
        parts.append(f"{result.step.file}:{result.step.line}\n{indent(result.step.text, '  ')}")
    if result.exchange:
        parts.append("\n".join(indent(line.text, _ARROWS.get(line.direction, "")) for line in result.exchange))
    closing = [
        ("Probably caused by", result.explained_by),
        ("To fix", result.advice),
        ("To reproduce", result.reproduce),
    ]
    parts.append("\n".join(f"{label}: {text}" for label, text in closing if text))
    return "\n\n".join(filter(None, parts))


def describe_explained(explained: list[Result]) -> str:
    return "Probably the same cause:\n" + indent("\n".join(explained_lines(explained)), "  ")


class Summary:
    def __init__(self, terminal: "pytest.TerminalReporter", report: Report, *, strict: bool) -> None:
        self._terminal, self._report, self._strict = terminal, report, strict
        self._verbose = terminal.verbosity > 0

    def write(self, notes: list[str], complaints: list[str], *, passes: bool) -> None:
        report = self._report
        self._terminal.section("MCP conformance")
        for server in report.servers:
            results = [result for result in report.results if result.server == server.name]
            identity = " ".join(server.identity.values())
            self._line(
                f"{server.name} over {server.transport}" + (f" ({one_line(identity)})" if identity else ""), "bold"
            )
            if server.revisions:
                self._counts(results)
                self._findings(results)
                self._untested(results)
                for note in server.notes:
                    self._line(f"  Note: {one_line(note, 400)}", "yellow")
                if self._verbose or not (report.partial or report.tier):
                    self._tools(server)
                    self._hosts(server)
            self._line()
        for name, tier in ({} if report.partial else verdict.tier_verdicts(report)).items():
            self._line((f"{name}: " if name and len(report.servers) > 1 else "") + tier.sentence)
        for complaint in complaints:
            self._line(complaint, "red")
        for note in notes:
            self._line(note)
        self._line(report.conclusion or verdict.verdict(report).headline, "green" if passes else "red")

    def _counts(self, results: list[Result]) -> None:
        areas = verdict.by_area(results)
        for column, total in verdict.by_revision(results).items():
            shown = [outcome for outcome in _COLUMNS if outcome is not Outcome.ERROR or total[outcome]]
            self._line(
                f"\n  {column.revision or 'set-up':<18}" + "".join(f"{outcome:>10}" for outcome in shown), "bold"
            )
            rows = {area: counts[column] for area, counts in areas.items() if column in counts}
            passing = []
            for area, counts in [*rows.items(), ("all", total)]:
                troubled = counts.total() > counts[Outcome.PASSED] + counts[Outcome.SKIPPED]
                if troubled or self._verbose or area == "all":
                    cells = "".join(f"{counts[outcome] or '.':>10}" for outcome in shown)
                    self._line(f"  {area:<18}{cells}", _COLOURS.get(counts.worst, ""))
                elif counts[Outcome.PASSED]:
                    passing.append(f"{area}:{counts[Outcome.PASSED]}")
            if passing:
                text = f"Areas that passed: {' '.join(passing)}"
                self._line(indent(fill(text, _WIDTH, break_on_hyphens=False), "  "))

    def _findings(self, results: list[Result]) -> None:
        """Those that pytest has not shown as failures."""
        quiet = [
            result
            for result in results
            if result.known is not None or (result.outcome is Outcome.WARNED and not self._strict)
        ]
        for finding in merge(quiet):
            result = finding.result
            known = "" if result.known is None else f" (excused: {one_line(result.known) or 'in the baseline'})"
            heading = f"{result.outcome.upper()} {result.id} [{', '.join(finding.revisions)}]{known}"
            self._line(f"\n  {heading}", "yellow")
            short = [one_line(result.message.partition("\n")[0]), f"{result.level}: {result.advice}", result.clause]
            self._line(
                indent(describe(result) if self._verbose else "\n".join(short[: 3 if result.level else 1]), "    ")
            )
            if finding.explained:
                self._line(indent(describe_explained(finding.explained), "    "))

    def _untested(self, results: list[Result]) -> None:
        by_reason = defaultdict(list)
        for result in results:
            if result.outcome is Outcome.UNTESTED:
                reason = f"blocked by {result.blocked_by}" if result.blocked_by else one_line(result.message)
                by_reason[reason].append(result.id)
        if by_reason:
            self._line("\n  Untested:", "bold")
        for reason, names in by_reason.items():
            self._line(f"    {self._some(list(dict.fromkeys(names)), 3)}: {reason}")

    def _tools(self, server: Server) -> None:
        tools = server.tools
        if not tools.count:
            return
        largest = ", ".join(f"{one_line(name, 60)} {size:,}" for name, size in list(tools.largest.items())[:3])
        self._line(f"\n  {plural(tools.count, 'tool')} in {tools.bytes:,} bytes; the largest: {largest}")
        if tools.not_called:
            self._line(f"  Not called: {self._some(tools.not_called)}. Allow them with --mcp-call=safe,NAME")
        if tools.undescribed:
            self._line(f"  Without a description: {self._some(tools.undescribed)}")

    def _hosts(self, server: Server) -> None:
        if not server.tools.count:
            return
        self._line("\n  Hosts (advice, unless --mcp-host names one):", "bold")
        if content := [host for host, findings in server.hosts.items() if not findings]:
            self._line(f"    Nothing found for {', '.join(content)}", "green")
        for host, findings in server.hosts.items():
            if not findings:
                continue
            outcome, words = host_verdict(findings)
            self._line(f"    {host:<16}{words}", _COLOURS.get(outcome, ""))
            by_rule = defaultdict(list)
            for finding in findings:
                by_rule[finding.rule].append(finding)
            for first, *others in by_rule.values():
                tools_named = self._some([finding.tool for finding in (first, *others) if finding.tool], 3)
                self._line(f"      {tools_named or 'the server'}: {one_line(first.message)}. {first.fix}")

    def _some(self, names: list[str], most: int = _NAMES_SHOWN) -> str:
        shown = names if self._verbose else names[:most]
        more = f" and {len(names) - len(shown):,} more" if len(shown) < len(names) else ""
        return ", ".join(one_line(name, 80) for name in shown) + more

    def _line(self, text: str = "", style: str = "") -> None:
        self._terminal.write_line(text, **({style: True} if style else {}))
