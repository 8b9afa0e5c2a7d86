"""What ran, as the terminal shows it: a row for each tool, prompt, resource and template that was called."""

from collections.abc import Iterator
from typing import NamedTuple

from mcp_conformance.reports import usage
from mcp_conformance.reports.model import Server, Usage
from mcp_conformance.reports.text import one_line, some

_ROWS, _NAMES = 6, 8  # at most, without -v
_TO_TEST_TOOLS = (
    "None of your tools ran. `mcp-conformance init` writes scenarios for them; on disposable data, use --mcp-call=all."
)


class StyledLine(NamedTuple):
    text: str
    style: str = ""


def usage_lines(server: Server, findings: str, *, verbose: bool, partial: bool) -> Iterator[StyledLine]:
    """`findings` is the text above the table. An error that it quotes is not repeated where the log says more."""
    yield StyledLine(f"  What ran: {usage.shares(server.usage)}", "bold")
    called = [row for row in usage.worst_first(server.usage) if row.calls]
    failing = [row for row in called if row.errors or not row.succeeded]
    shown = called if verbose or len(called) <= _ROWS else failing[:_ROWS]
    yield from _table(shown, "" if verbose else findings)
    if len(shown) < len(failing):
        yield StyledLine(f"    More with errors (-v shows them): {some((row.name for row in failing[_ROWS:]), _NAMES)}")
    if len(shown) < len(called) and (working := [row.name for row in called if row.succeeded and not row.errors]):
        yield StyledLine(f"    Without errors: {some(working, _NAMES)}")
    if partial and not verbose:
        return
    for reason, names in usage.not_called(server.usage).items():
        yield StyledLine(f"    Not called: {some(names, None if verbose else 4)} ({one_line(reason)})")
    if server.tools.not_called and not any(row.kind == usage.TOOL for row in called):
        yield StyledLine(f"    {_TO_TEST_TOOLS}", "yellow")


def _table(rows: list[Usage], findings: str) -> Iterator[StyledLine]:
    if not rows:
        return
    names = [f"{row.kind} {one_line(row.name, 50)}" for row in rows]
    width, remark = max(map(len, names)), "  first error" if any(row.error for row in rows) else ""
    yield StyledLine(f"    {'':<{width}}  {'  '.join(usage.COLUMNS).lower()}{remark}")
    for name, row in zip(names, rows, strict=True):
        counts = (f"{count:>{len(column)}}" for count, column in zip(usage.counts(row), usage.COLUMNS, strict=True))
        text = f"    {name:<{width}}  {'  '.join(counts)}  {_first_error(row, findings)}"
        yield StyledLine(text.rstrip(), "" if row.succeeded else "yellow")


def _first_error(row: Usage, findings: str) -> str:
    error, log = one_line(row.error, 300), usage.log_of(row)
    if not log:
        return error
    return f"stderr: {log}" if error in findings else f"{error}; stderr: {log}"
