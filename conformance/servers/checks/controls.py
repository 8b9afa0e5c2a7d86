"""A control is a request that is sent only to confirm a miss. A call that may write is never sent again as one."""

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.wire.conversation import Call

UNCONFIRMED = "this is unconfirmed, since a call that may write is not sent again"


def require_repeatable(call: Call, miss: str) -> None:
    """Without a control the case is untested, since a tool that writes may refuse any repeated call."""
    if call.note.may_write:
        raise NotTestableError(f"{miss}; {UNCONFIRMED}")
