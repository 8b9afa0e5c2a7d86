"""What a server process wrote to its log."""

from mcp_conformance.wire.conversation import Connection

_LINES_SHOWN = 15
_LINE_LENGTH = 300


def end_of_log(connection: Connection) -> str:
    """To append to a message. A launched HTTP server's log, whose transport is `process`, holds its stdout too."""
    lines = connection.stderr.decode(errors="replace").strip().splitlines()[-_LINES_SHOWN:]
    shown = (line if len(line) <= _LINE_LENGTH else line[:_LINE_LENGTH] + "…" for line in lines)
    name = "output" if connection.transport == "process" else "stderr"
    return f"\nThe end of its {name}:\n" + "\n".join(f"  {line}" for line in shown) if lines else ""
