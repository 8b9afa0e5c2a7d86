"""The HTML pages: each is one file that loads nothing, and runs only its own style sheet and script."""

import os
import sys
from base64 import b64encode
from functools import cache
from hashlib import sha256
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from mcp_conformance import __version__
from mcp_conformance.reports import check_list, hosts, usage
from mcp_conformance.reports.coverage import coverage
from mcp_conformance.reports.exchange import lay_out
from mcp_conformance.reports.findings import commands, facts, leading_lines, split_message, tags
from mcp_conformance.reports.model import PROBLEMS, Outcome, Report, Result, Server
from mcp_conformance.reports.text import SIGNATURE, one_line, plural, printable, web_link
from mcp_conformance.reports.verdict import WORST_FIRST, Counts, by_area, by_revision, remarks, tier_verdicts, verdict
from mcp_conformance.spec.requirements import ledger

if TYPE_CHECKING:
    import jinja2

_TEMPLATES = Path(__file__).parent / "templates"
_BYTECODE = Path(__file__).parent / "__pycache__"  # compiling the templates takes as long as rendering them
_SECTIONS = {
    "findings": ("Findings", "A failure breaks a MUST. A warning breaks a SHOULD, or is known to cause trouble."),
    "untested": ("Not tested", "These apply, but could not be exercised. None counts as a pass."),
    "passed": ("Passed", "Exercised, and right."),
    "skipped": ("Skipped", "These do not apply to what was tested, or to its revision or transport."),
}


def report_page(report: Report) -> str:
    entries = check_list.entries(report)
    sections = {name: [entry for entry in entries if check_list.section_of(entry) == name] for name in _SECTIONS}
    covered = coverage(report.results)
    columns, areas = by_revision(report.results), by_area(report.results)
    return render(
        "report.html",
        title=", ".join(server.name for server in report.servers) or "No server",
        report=report,
        several=len(report.servers) > 1,
        verdict=verdict(report),
        remarks=remarks(report),
        tiers=tier_verdicts(report),
        columns=columns,
        areas=areas,
        to_fix=check_list.to_fix(entries),
        sections=[(name, *_SECTIONS[name], listed) for name, listed in sections.items() if listed],
        filters={
            "outcome": WORST_FIRST,
            "area": list(areas),
            "revision": sorted({column.revision for column in columns if column.revision}, reverse=True),
            "server": sorted({column.server for column in columns}),
        },
        covered=covered,
        exercised=sum(row.exercised for row in covered),
        by_state={state: list(rows) for state, rows in groupby(covered, lambda row: row.state)},
    )


@cache
def _environment() -> "jinja2.Environment":
    import jinja2  # slow to import, and most runs write no page

    is_cached = not sys.dont_write_bytecode and os.access(_BYTECODE, os.W_OK)
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,
        bytecode_cache=jinja2.FileSystemBytecodeCache(str(_BYTECODE), f"%s.{__version__}.jinja") if is_cached else None,
    )
    environment.filters.update(one_line=one_line, plural=plural, web_link=web_link, cell=_cell, as_query=_as_query)
    environment.globals.update(hosts=hosts, usage=usage, lay_out=lay_out, commands=commands, outcomes=WORST_FIRST)
    environment.globals.update(leading_lines=leading_lines, split_message=split_message, tags_of=tags)
    environment.globals.update(facts=_facts, clause_text=_clause_text, server_facts=_server_facts)
    return environment


def render(template: str, **context: object) -> str:
    style, script = ((_TEMPLATES / name).read_text(encoding="utf-8") for name in ("page.css", "page.js"))
    policy = (
        f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; "
        "base-uri 'none'; form-action 'none'"
    )
    page = _environment().get_template(template)
    pieces = page.stream(context, signature=SIGNATURE, policy=policy, style=style, script=script)
    pieces.enable_buffering(500)  # it comes in tens of thousands of pieces
    return "".join(map(printable, pieces))


def _cell(counts: Counts) -> str:
    """The text of a cell in a table of areas."""
    if not counts.judged:
        return counts.worst
    others = Counts({outcome: counts[outcome] for outcome in (*PROBLEMS, Outcome.UNTESTED)})
    share = f"{counts[Outcome.PASSED]}/{counts.judged}"
    return f"{share}\n{others.summary}" if others.total() else share


def _as_query(filters: dict[str, str]) -> str:
    return urlencode({name: value for name, value in filters.items() if value}, errors="replace")


def _clause_text(result: Result) -> str:
    """Only a finding holds its clause's text. For other results it comes from the ledger."""
    return result.requirement or " ".join(ledger()[name].says for name in result.requirements if name in ledger())


def _facts(result: Result) -> list[tuple[str, str]]:
    labelled = [
        ("What happened" if result.outcome in PROBLEMS else "Why", split_message(result.message)[0]),
        *facts(result),
        ("Known", result.known or ""),
        ("Offenders", ", ".join(result.offenders)),
    ]
    return [(label, text) for label, text in labelled if text]


def _server_facts(server: Server) -> list[tuple[str, str]]:
    tools = server.tools
    labelled = {
        "Calls itself": " ".join(server.identity.values()),
        "Recording" if server.recorded else "Target": server.target,
        "Transport": server.transport,
        "Revisions": ", ".join(server.revisions),
        "Seems built on": server.sdk,
        "Tools": f"{tools.count:,}, listed in {tools.bytes:,} bytes" if tools.count else "",
        "Largest tools": ", ".join(f"{name} ({size:,} bytes)" for name, size in tools.largest.items()),
        f"No description ({len(tools.undescribed):,})": ", ".join(tools.undescribed),
    }
    for revision, score in (server.official or {}).items():
        missed = [f"{name}: {reason}" for name, reason in score.missed.items()]
        labelled[f"Official {revision}"] = "\n".join([f"{score.passed} of {score.total} scenarios pass", *missed])
    return [(label, text) for label, text in labelled.items() if text]


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
