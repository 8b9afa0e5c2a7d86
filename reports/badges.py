"""Badges, as SVG and as shields.io endpoints."""

import json
from dataclasses import dataclass, replace
from html import escape

from mcp_conformance.reports.model import Outcome, Report
from mcp_conformance.reports.text import SIGNATURE, one_line
from mcp_conformance.reports.usage import tools_called
from mcp_conformance.reports.verdict import Status, hurts_only_invalid_peers, tier_verdicts, verdict

LABEL_COLOR = "#3b4453"
GREEN, AMBER, RED, GREY = "green", "orange", "red", "lightgrey"  # as shields.io names them
_FILLS = {GREEN: "#1a7f37", AMBER: "#9a6700", RED: "#cf222e", GREY: "#6e7781"}

_SVG = """\
<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="20" role="img">
<!-- {signature} -->
<title>{label}: {message}</title>
<clipPath id="round"><rect width="{width}" height="20" rx="3"/></clipPath>
<g clip-path="url(#round)">
<rect width="{width}" height="20" fill="{color}"/><rect width="{left}" height="20" fill="{label_color}"/>
</g>
<g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">
<text x="6" y="14" textLength="{label_width}">{label}</text>
<text x="{message_x}" y="14" textLength="{message_width}">{message}</text>
</g>
</svg>
"""


@dataclass(frozen=True)
class Badge:
    label: str
    message: str
    color: str

    def endpoint(self) -> str:
        return json.dumps({"schemaVersion": 1, "labelColor": LABEL_COLOR} | vars(self), indent=2) + "\n"

    def svg(self) -> str:
        label_width, message_width = _width(self.label), _width(self.message)
        return _SVG.format(
            signature=SIGNATURE,
            label=escape(self.label),
            message=escape(self.message),
            color=_FILLS[self.color],
            label_color=LABEL_COLOR,
            label_width=label_width,
            message_width=message_width,
            left=label_width + 12,
            message_x=label_width + 18,
            width=label_width + message_width + 24,
        )


# Stands in for each badge from the start of a run until its end.
UNFINISHED = Badge("MCP conformance", "run did not finish", GREY)


def conformance(report: Report) -> Badge:
    badge = _of_results(report)
    called = "" if report.partial else tools_called(report.servers)
    return replace(badge, message=", ".join(filter(None, [badge.message, called])))


def _of_results(report: Report) -> Badge:
    revisions = sorted({result.revision for result in report.results if result.revision}, reverse=True)
    label = one_line(f"MCP {', '.join(revisions) or 'conformance'}")
    judged = verdict(report)
    counts = judged.counts
    match judged.status:
        case Status.PASSED:
            warned = f", {counts[Outcome.WARNED]} warned" if counts[Outcome.WARNED] else ""
            return Badge(label, f"{counts[Outcome.PASSED]} passed{warned}", GREEN)
        case Status.FAILED:
            if report.is_of_recording:
                share = "recording only"
            elif report.partial:
                share = "partial run"
            else:
                share = f"{100 * counts[Outcome.PASSED] // counts.judged}% passed"
            color = AMBER if hurts_only_invalid_peers(report) and not report.partial else RED
            return Badge(label, f"{counts[Outcome.FAILED]} failed, {share}", color)
        case Status.ERROR:
            return Badge(label, "error", RED)
        case Status.RECORDED:
            return Badge(label, f"recording only, {counts[Outcome.UNTESTED]} untested", GREY)
        case Status.UNPROVEN:
            return Badge(label, "no tool call succeeded", AMBER)
    return Badge(label, "partial run" if report.partial else "nothing passed", GREY)


def tiers(report: Report) -> dict[str, Badge]:
    """A badge for each of `tier_verdicts`, under the same name."""
    by_name = {}
    for name, score in tier_verdicts(report).items():
        own = report.only(name)
        core = [result for result in own.results if not result.extension]
        passes_core = verdict(replace(own, results=core)).status is Status.PASSED
        if report.partial:
            reached, color = "partial run", GREY
        elif score.tier is None:
            reached, color = "no tier", RED
        elif score.only_revision:
            reached, color = f"{score.only_revision} only", AMBER
        else:
            reached, color = f"tier {score.tier}", GREEN if passes_core and score.tier == 1 else AMBER
        message = f"{reached}, {score.passed}/{score.total} ({score.percent}%)"
        by_name[name] = Badge(f"MCP {score.judged} scenarios", message, color)
    return by_name


def _width(text: str) -> int:
    """Roughly, in 11-pixel Verdana. `textLength` fits the text to it in any font."""
    return sum(4 if letter in " ,.()/-fijlrt" else 11 if letter in "%Mmw" else 7 for letter in text)
