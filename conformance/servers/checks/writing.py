"""Tool calls that may write: a tool may refuse one that is repeated, and none is repeated just to confirm a miss."""

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.jsondata import Object
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.scenario.patterns import RESULT, SUCCESS
from mcp_conformance.wire.conversation import Call

UNCONFIRMED = "this is unconfirmed, since a call that may write is not sent again"


def require_repeatable(call: Call, miss: str) -> None:
    """For a miss that only sending the call again could confirm."""
    if call.note.may_write:
        raise NotTestableError(f"{miss}; {UNCONFIRMED}")


def served_again(context: ServerContext, request: Object) -> Object:
    """The pattern for a working request that is sent again. A tool that may write may refuse it as a duplicate."""
    may_write = request["method"] == "tools/call" and context.profile.may_write(request["name"])
    return RESULT if may_write else SUCCESS
