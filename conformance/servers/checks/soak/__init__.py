"""Checks that need time, and run only with --mcp-soak."""

from mcp_conformance.checks.exceptions import NotApplicableError
from mcp_conformance.rules.server.usage import error_of
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.logs import end_of_log
from mcp_conformance.wire.records import End


def require_soak(context: ServerContext) -> None:
    if not context.settings.soak:
        raise NotApplicableError("it needs time; pass --mcp-soak=SECONDS")


def error_with_log(call: Call) -> str:
    """How a call failed, with the end of the log if the server died."""
    return error_of(call) + (end_of_log(call.connection) if call.end is End.DIED else "")
