"""The HTML pages: each is one file that loads nothing, and runs only its own style sheet and script."""

from base64 import b64encode
from collections import defaultdict
from functools import cache
from hashlib import sha256
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from mcp_conformance.reports import usage
from mcp_conformance.reports.coverage import coverage
from mcp_conformance.reports.findings import Finding, commands, explained_lines, facts, host_verdict, merge
from mcp_conformance.reports.model import PROBLEMS, HostFinding, Outcome, Report, Result, Server
from mcp_conformance.reports.text import SIGNATURE, one_line, printable, web_link
from mcp_conformance.reports.verdict import WORST_FIRST, Counts, by_area, by_revision, tier_verdicts, verdict

if TYPE_CHECKING:
    import jinja2

_TEMPLATES = Path(__file__).parent / "templates"
_AREA_SECTIONS = ("extensions", "authorization")
_OUTCOME_SECTIONS = {Outcome.UNTESTED: "untested", Outcome.PASSED: "passed", Outcome.SKIPPED: "skipped"}
_SECTIONS = {
    "findings": ("Findings", "A failure breaks a MUST. A warning breaks a SHOULD, or is known to break clients."),
    "untested": ("Not tested", "These apply, but could not be exercised. None counts as a pass."),
    "extensions": ("Extensions", "Optional parts of the protocol. They never affect a tier."),
    "authorization": ("Authorization", "What can be seen from outside of how the server guards itself."),
    "passed": ("Passed", "Exercised, and right."),
    "skipped": ("Skipped", "These do not apply to this server, revision or transport."),
}


def report_page(report: Report) -> str:
    numbered = list(enumerate(merge(report.results)))
    sections: dict[str, list[tuple[int, Finding]]] = {name: [] for name in _SECTIONS}
    for number, finding in numbered:
        sections[_section(finding.result)].append((number, finding))
    covered = coverage(report.results)
    columns, areas = by_revision(report.results), by_area(report.results)
    return render(
        "report.html",
        title=", ".join(server.name for server in report.servers) or "No server",
        report=report,
        verdict=verdict(report),
        tiers=tier_verdicts(report),
        columns=columns,
        areas=areas,
        to_fix=_to_fix(numbered),
        sections=[(name, *_SECTIONS[name], items) for name, items in sections.items() if items],
        unfolded={_section(result) for result in report.results if result.outcome in (*PROBLEMS, Outcome.UNTESTED)},
        filters={
            "outcome": WORST_FIRST,
            "area": list(areas),
            "revision": sorted({column.revision for column in columns if column.revision}, reverse=True),
            "server": sorted({column.server for column in columns}),
        },
        covered=covered,
        exercised=sum(row.exercised for row in covered),
        by_state={state: list(rows) for state, rows in groupby(covered, lambda row: row.state)},
        facts=_facts,
        commands=commands,
        usage=usage,
        server_facts=_server_facts,
        host_verdict=host_verdict,
        by_rule=_by_rule,
    )


def compile_report_page() -> None:
    """For a caller that has to wait for its results anyway."""
    for name in ("page.html", "report.html"):
        _environment().get_template(name)


@cache
def _environment() -> "jinja2.Environment":
    import jinja2  # slow to import, and most runs write no page

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,
    )
    environment.filters.update(one_line=one_line, web_link=web_link, cell=_cell)
    return environment


def render(template: str, **context: object) -> str:
    style, script = ((_TEMPLATES / name).read_text(encoding="utf-8") for name in ("page.css", "page.js"))
    policy = (
        f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; "
        "base-uri 'none'; form-action 'none'"
    )
    page = (
        _environment()
        .get_template(template)
        .stream(context, signature=SIGNATURE, policy=policy, style=style, script=script, outcomes=WORST_FIRST)
    )
    page.enable_buffering(500)  # it comes in tens of thousands of pieces
    return "".join(map(printable, page))


def _to_fix(numbered: list[tuple[int, Finding]]) -> list[tuple[int, Finding]]:
    """The first problem of each check, since one fix serves every revision."""
    first: dict[tuple[str, str], tuple[int, Finding]] = {}
    for number, finding in numbered:
        if finding.result.outcome in PROBLEMS:
            first.setdefault((finding.result.server, finding.result.id), (number, finding))
    return list(first.values())


def _section(result: Result) -> str:
    return result.area if result.area in _AREA_SECTIONS else _OUTCOME_SECTIONS.get(result.outcome, "findings")


def _cell(counts: Counts) -> str:
    """The text of a cell in a table of areas."""
    if not counts.judged:
        return counts.worst
    remarks = Counts({outcome: counts[outcome] for outcome in (*PROBLEMS, Outcome.UNTESTED)})
    share = f"{counts[Outcome.PASSED]}/{counts.judged}"
    return f"{share}\n{remarks.summary}" if remarks.total() else share


def _facts(finding: Finding) -> list[tuple[str, str]]:
    result = finding.result
    labelled = [
        ("What happened" if result.outcome in PROBLEMS else "Why", result.message),
        *facts(result),
        ("Known", result.known or ""),
        ("Offenders", ", ".join(result.offenders)),
        ("Blocked by", result.blocked_by),
        ("Probably the same cause", "\n".join(explained_lines(finding.explained))),
    ]
    return [(label, text) for label, text in labelled if text]


def _server_facts(server: Server) -> list[tuple[str, str]]:
    tools = server.tools
    labelled = {
        "Calls itself": " ".join(server.identity.values()),
        "Target": server.target,
        "Transport": server.transport,
        "Revisions": ", ".join(server.revisions),
        "Notes": "\n".join(server.notes),
        "Tools": f"{tools.count:,}, listed in {tools.bytes:,} bytes" if tools.count else "",
        "Largest tools": ", ".join(f"{name} ({size:,} bytes)" for name, size in tools.largest.items()),
        f"No description ({len(tools.undescribed):,})": ", ".join(tools.undescribed),
        f"Not called ({len(tools.not_called):,})": ", ".join(tools.not_called),
    }
    for revision, score in (server.official or {}).items():
        missed = [f"{name}: {reason}" for name, reason in score.missed.items()]
        labelled[f"Official {revision}"] = "\n".join([f"{score.passed} of {score.total} scenarios pass", *missed])
    return [(label, text) for label, text in labelled.items() if text]


def _by_rule(findings: list[HostFinding]) -> list[tuple[HostFinding, list[str]]]:
    """The first finding of each limit, binding ones first, with a line for each tool that breaks it."""
    groups = defaultdict(list)
    for finding in findings:
        groups[not finding.binding, finding.rule].append(finding)
    return [
        (group[0], [f"{finding.tool or 'The server'}: {finding.message}" for finding in group])
        for _, group in sorted(groups.items())
    ]


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
