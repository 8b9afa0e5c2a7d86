"""What a server process wrote to its log."""

import math

from mcp_conformance.wire.conversation import Call, Connection
from mcp_conformance.wire.recording import Recording

_LINES_SHOWN = 15
_LINES_OF_A_CALL = 200
_LOG_DELAY_SECONDS = 0.005
_LINE_LENGTH = 300


def end_of_log(connection: Connection) -> str:
    """To append to a message. A launched HTTP server's log, whose transport is `process`, holds its stdout too."""
    lines = _last_lines(connection.stderr, _LINES_SHOWN)
    name = "output" if connection.transport == "process" else "stderr"
    return f"\nThe end of its {name}:\n" + "\n".join(f"  {line}" for line in lines) if lines else ""


def log_during(call: Call, recording: Recording) -> str:
    """The end of what the server logged for a call. Over HTTP, that includes its log for calls that overlapped it."""
    connection = call.connection
    if connection.transport == "stdio":
        # The two pipes are read in any order, so its log may come just after its reply.
        done = call.reply.time if call.reply else call.started
        later = (other.started for other in connection.calls if other.started > done and other.response_required)
        logs, end = [connection], next(later, math.inf)
    else:
        logs = [each for each in recording.connections if each.transport == "process"]
        end = call.reply.time + _LOG_DELAY_SECONDS if call.reply else math.inf
    written = b"".join(record.body for each in logs for record in each.log if call.started <= record.time < end)
    return "\n".join(_last_lines(written, _LINES_OF_A_CALL))


def _last_lines(log: bytes, count: int) -> list[str]:
    lines = log.decode(errors="replace").strip().splitlines()[-count:]
    return [line.rstrip() if len(line) <= _LINE_LENGTH else line[:_LINE_LENGTH] + "…" for line in lines]
