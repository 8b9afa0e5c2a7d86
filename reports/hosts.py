"""What a host will do with a server, in words."""

from collections import defaultdict

from mcp_conformance.reports.model import HostFinding, Outcome
from mcp_conformance.reports.text import plural

_NAMES = {
    "vscode": "VS Code",
    "visual-studio": "Visual Studio",
    "claude": "Claude",
    "cursor": "Cursor",
    "openai": "OpenAI",
    "gemini": "Gemini",
}


def host_name(host: str) -> str:
    return _NAMES.get(host, host)


def host_verdict(findings: list[HostFinding]) -> tuple[Outcome, str]:
    """The colour and the words for one host: the worst that it does."""
    binding = [each for each in findings if each.binding]
    if refused := [each for each in binding if each.effect == "refuses"]:
        return Outcome.FAILED, f"Refuses {_affected(refused)}"
    if binding:
        verb = "Accepts the server, but drops all or part of" if binding[0].effect else "Refuses or drops"
        return Outcome.FAILED, f"{verb} {_affected(binding, server='its instructions')}"
    if reported := [each for each in findings if each.effect in ("refuses", "drops")]:
        return Outcome.WARNED, f"Is reported to refuse or drop {_affected(reported)}"
    if findings:
        return Outcome.WARNED, f"Accepts the server, with {plural(len(findings), 'note')}"
    return Outcome.PASSED, "Nothing found"


def by_rule(findings: list[HostFinding]) -> list[list[HostFinding]]:
    """The findings of each limit, binding ones first."""
    groups = defaultdict(list)
    for finding in findings:
        groups[not finding.binding, finding.rule].append(finding)
    return [group for _, group in sorted(groups.items())]


def _affected(findings: list[HostFinding], server: str = "the server") -> str:
    tools = {finding.tool for finding in findings}
    return server if "" in tools else plural(len(tools), "tool")
