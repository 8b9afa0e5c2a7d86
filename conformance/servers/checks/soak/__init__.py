"""Checks that need time, and run only with --mcp-soak."""

from mcp_conformance.checks.exceptions import NotApplicableError
from mcp_conformance.servers.context import ServerContext


def require_soak(context: ServerContext) -> None:
    if not context.settings.soak:
        raise NotApplicableError("it needs time; pass --mcp-soak=SECONDS")
