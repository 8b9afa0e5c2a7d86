"""What ran: how the summary and the reports word the use of a server's tools, prompts, resources and templates."""

from collections import defaultdict
from collections.abc import Iterable

from mcp_conformance.reports.logs import log_summary
from mcp_conformance.reports.model import Server, Usage
from mcp_conformance.reports.text import plural

TOOL = "tool"
COLUMNS = ("Calls", "Succeeded", "Errors", "Bad input")
_VERBS = {TOOL: "called", "prompt": "fetched", "resource": "read", "template": "read"}


def tools_called(servers: Iterable[Server]) -> str:
    """Such as `0 of 10 tools called`; empty where there are none."""
    return _share(TOOL, [row for server in servers for row in server.usage if row.kind == TOOL])


def shares(usage: list[Usage]) -> str:
    """Such as `3 of 10 tools called, 2 of 2 prompts fetched`."""
    return ", ".join(filter(None, (_share(kind, [row for row in usage if row.kind == kind]) for kind in _VERBS)))


def counts(row: Usage) -> tuple[int, ...]:
    """In the order of COLUMNS."""
    return row.calls, row.succeeded, row.errors, row.rejected


def log_of(row: Usage) -> str:
    """What the server logged for the first error, in one line."""
    return log_summary(row.stderr or "", about=row.name)


def no_tool_succeeded(server: Server) -> bool:
    called = [row for row in server.usage if row.kind == TOOL and row.calls]
    return bool(called) and not any(row.succeeded for row in called)


def worst_first(usage: list[Usage]) -> list[Usage]:
    """Those that never succeeded, those that were not called, those with errors, and the rest."""
    return sorted(usage, key=lambda row: (row.succeeded > 0, not row.calls, not row.errors))


def not_called(usage: list[Usage]) -> dict[str, list[str]]:
    """The names, by reason."""
    names = defaultdict(list)
    for row in usage:
        if not row.calls:
            general = row.not_called.removesuffix(f",{row.name}")  # the option that allows it ends in its name
            names[general if general == row.not_called else f"{general},NAME"].append(row.name)
    return names


def _share(kind: str, rows: list[Usage]) -> str:
    return f"{sum(row.calls > 0 for row in rows):,} of {plural(len(rows), kind)} {_VERBS[kind]}" if rows else ""
