"""report.md, for a pull request or a job summary.

Whatever a server may have written goes in a code span or block: escaping alone leaves links and @mentions live.
"""

import re

from mcp_conformance.reports import usage
from mcp_conformance.reports.findings import Finding, commands, explained_lines, facts, merge, untested_by_reason
from mcp_conformance.reports.hosts import host_name, host_verdict
from mcp_conformance.reports.logs import without_log
from mcp_conformance.reports.model import PROBLEMS, Report, Server, Usage
from mcp_conformance.reports.text import SIGNATURE, cut, one_line, plural, printable, web_link
from mcp_conformance.reports.verdict import WORST_FIRST, Status, by_revision, remarks, tier_verdicts, verdict

# A GitHub comment holds 65,536 characters.
_FINDINGS_BUDGET = 40_000
_MAX_REASONS = 15
_MAX_ROWS = 40  # of what ran, for all servers together
_ICONS = {
    Status.PASSED: "✅",
    Status.FAILED: "❌",
    Status.ERROR: "❌",
    Status.INCOMPLETE: "⚪",
    Status.RECORDED: "⚪",
    Status.UNPROVEN: "⚠️",
}


def render(report: Report) -> str:
    judged = verdict(report)
    blocks = [f"<!-- {SIGNATURE} -->", f"## {_ICONS[judged.status]} MCP conformance: {judged.headline}"]
    if report.conclusion:
        blocks.append(f"**{_prose(report.conclusion)}**")
    if report.partial:
        blocks.append(f"**Partial run:** {_code(report.partial)}")
    for name, score in tier_verdicts(report).items():
        blocks.append(f"{_code(name)}: {score.sentence}" if name else score.sentence)
    blocks += [
        _counts(report),
        *remarks(report),
        *_notes(report.servers),
        *_findings(report),
        *_usage(report.servers),
        *_untested(report),
        *_hosts(report.servers),
    ]
    command = f": {_code(report.command, 1000)}" if report.command else ""
    blocks.append(f"pytest-mcp-conformance {_prose(report.version)}, {report.duration:.1f} s{command}")
    return "\n\n".join(blocks) + "\n"


def _counts(report: Report) -> str:
    rows = [
        [_code(column.server), _prose(column.revision), _prose(column.transport)]
        + [str(counts[outcome]) for outcome in WORST_FIRST]
        for column, counts in by_revision(report.results).items()
    ]
    judged = " or ".join(dict.fromkeys(entry.role for entry in report.servers)).capitalize() or "Server"
    return _table([judged, "Revision", "Transport", *(outcome.title() for outcome in WORST_FIRST)], rows)


def _notes(servers: list[Server]) -> list[str]:
    lines = [f"- {_code(server.name)}: {_code(without_log(note), 600)}" for server in servers for note in server.notes]
    return ["### Notes", "\n".join(lines)] if lines else []


def _findings(report: Report) -> list[str]:
    findings = merge(result for result in report.results if result.outcome in PROBLEMS)
    blocks, room = ["### What to fix"] if findings else [], _FINDINGS_BUDGET
    for shown, finding in enumerate(findings):
        block = _finding(finding, name_server=len(report.servers) > 1)
        room -= len(block)
        if room < 0:
            return [*blocks, f"{len(findings) - shown:,} more are in report.html."]
        blocks.append(block)
    return blocks


def _finding(finding: Finding, *, name_server: bool) -> str:
    result = finding.result
    heading = [_code(result.id), _code(result.server) if name_server else "", _prose(", ".join(finding.revisions))]
    if web_link(result.clause):
        heading.append(f"[{_prose(result.level) or 'Clause'}]({result.clause})")
    blocks = [f"#### {result.outcome.title()}: {_prose(result.title or result.id)}", " · ".join(filter(None, heading))]
    if result.message:
        blocks.append(_fenced(without_log(result.message)))
    if finding.explained:
        blocks += ["**Probably the same cause:**", _fenced("\n".join(explained_lines(finding.explained)))]
    if result.known is not None:
        blocks.append(f"**Known:** {_prose(result.known)}")
    blocks += [f"**{label}:** {_prose(text)}" for label, text in facts(result)]
    blocks += [f"**{label}:** {_code(text, 2000)}" for label, text in commands(result)]
    return "\n\n".join(blocks)


def _usage(servers: list[Server]) -> list[str]:
    blocks, used = [], [server for server in servers if server.usage]
    for server in used:
        shown = usage.worst_first(server.usage)[: _MAX_ROWS // len(used)]
        rows = list(map(_usage_row, shown))
        blocks += [f"{_code(server.name)}: {usage.shares(server.usage)}."]
        blocks += [_table(["Kind", "Name", *usage.COLUMNS, "First error, or why not called"], rows)]
        if len(shown) < len(server.usage):
            blocks.append(f"{len(server.usage) - len(shown):,} more are in report.html.")
    return ["### What ran", *blocks] if blocks else []


def _usage_row(row: Usage) -> list[str]:
    remark = without_log(row.error) or row.not_called
    counts = map(str, usage.counts(row))
    return [_prose(row.kind), _code(row.name, 80), *counts, remark and _code(remark, 160)]


def _untested(report: Report) -> list[str]:
    reasons = untested_by_reason(report.results)
    if not reasons:
        return []
    shown = list(reasons)[:_MAX_REASONS]
    lines = [f"- {plural(len(reasons[reason]), 'check')}: {_code(without_log(reason), 300)}" for reason in shown]
    if len(reasons) > _MAX_REASONS:
        lines.append("- The other reasons are in report.html.")
    return ["### Not tested", "\n".join(lines)]


def _hosts(servers: list[Server]) -> list[str]:
    rows = [
        [_code(server.name), _prose(host_name(host)), host_verdict(findings)[1]]
        for server in servers
        for host, findings in server.hosts.items()
        if findings
    ]
    return ["### Hosts (advice, apart from conformance)", _table(["Server", "Host", "Verdict"], rows)] if rows else []


def _table(header: list[str], rows: list[list[str]]) -> str:
    # A bar ends a cell even inside a code span, and parsers disagree on a backslash before an escaped one.
    lines = [" | ".join(cell.replace("|", "¦") for cell in row) for row in [header, ["---"] * len(header), *rows]]
    return "\n".join(f"| {line} |" for line in lines)


def _prose(text: str) -> str:
    """Text of ours or the user's. Its own code spans are kept; no other markup is."""
    pieces = re.split(r"`([^`]+)`", one_line(text, 600))
    return "".join(
        _code(piece, 600) if index % 2 else re.sub(r"[\\`*_\[\]<>&~$@#:]", r"\\\g<0>", piece)
        for index, piece in enumerate(pieces)
    )


def _code(text: str, limit: int = 200) -> str:
    line = one_line(text, limit) or "-"
    ticks = "`" * (_longest_ticks(line) + 1)
    return f"{ticks} {line} {ticks}" if "`" in line else f"`{line}`"


def _fenced(text: str, limit: int = 1500) -> str:
    body = printable(cut(text, limit))
    fence = "`" * max(3, _longest_ticks(body) + 1)
    return f"{fence}text\n{body}\n{fence}"


def _longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
