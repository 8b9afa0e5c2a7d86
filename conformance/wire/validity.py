"""Whether a message is well formed, since a party may answer a malformed one as it likes."""

from mcp_conformance.jsondata import Json, dig, pointer
from mcp_conformance.spec import shapes
from mcp_conformance.spec.revisions import HANDSHAKE
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.records import Party


def is_well_formed(call: Call) -> bool:
    """Also whether it may be sent at this point of the conversation."""
    connection = call.connection
    if message_flaw(call):
        return False
    if call.method == "initialize":
        return not connection.handshake
    names_its_revision = call.meta("protocolVersion") == connection.revision
    return bool(not call.is_request or connection.handshake or connection.joined or names_its_revision)


def message_flaw(call: Call) -> str:
    """Where the message breaks JSON-RPC or the revision's schema; empty where it does not."""
    if not call.sent and call.http:
        return ""
    revision = call.connection.revision or HANDSHAKE[-1]
    batch = isinstance(call.data, list) and call.data and revision == "2025-03-26"
    flaws = (
        envelope_flaw(part) or payload_flaw(part, revision, call.sender)
        for part in (call.data if batch else [call.data])
    )
    return next(filter(None, flaws), "")


def envelope_flaw(data: Json) -> str:
    """The first way in which it is no JSON-RPC 2.0 request, notification or response; empty where it is one."""
    if not isinstance(data, dict):
        return "it is not a JSON-RPC object"
    if "jsonrpc" not in data:
        return "jsonrpc is missing"
    if data["jsonrpc"] != "2.0":
        return 'jsonrpc must be "2.0"'
    if "result" in data and "error" in data:
        return "it has both result and error"
    if not data.keys() & {"method", "result", "error"}:
        return "it has no result, error or method"
    if not isinstance(data.get("method", ""), str):
        return "method must be a string"
    if not isinstance(data.get("params", {}), dict):
        return "params must be an object"
    if ("id" in data or "method" not in data) and type(dig(data, "id")) not in (str, int):
        return "id must be a string or an integer"
    return ""


def payload_flaw(data: Json, revision: str, sender: Party) -> str:
    problems = shapes.problems(data, revision, sender=sender)
    return f"{pointer(problems[0].path)} {problems[0].text}" if problems else ""
