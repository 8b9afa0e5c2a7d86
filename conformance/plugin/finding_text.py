"""One finding, as the terminal and JUnit show it."""

from textwrap import indent

from mcp_conformance.reports.findings import commands, explained_lines, facts
from mcp_conformance.reports.model import Result

_ARROWS = {"sent": "> ", "received": "< ", "note": "# "}


def describe(result: Result) -> str:
    parts = [result.message]
    if result.requirement:
        parts.append(f"{result.level} ({', '.join(result.requirements)}): {result.requirement}\n{result.clause}")
    if result.step:
        parts.append(f"{result.step.file}:{result.step.line}\n{indent(result.step.text, '  ')}")
    if result.exchange:
        parts.append("\n".join(indent(line.text, _ARROWS.get(line.direction, "")) for line in result.exchange))
    parts.append("\n".join(f"{label}: {text}" for label, text in facts(result) + commands(result)))
    return "\n\n".join(filter(None, parts))


def describe_explained(explained: list[Result]) -> str:
    return "Probably the same cause:\n" + indent("\n".join(explained_lines(explained)), "  ")
