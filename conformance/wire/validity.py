"""Judges the suite's own messages, so that a server is never blamed for its answer to a flawed one."""

from mcp_conformance.jsondata import Json, pointer
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.spec import shapes
from mcp_conformance.wire.record import Call


def is_valid(call: Call, request: Request) -> bool:
    """False where the server may refuse it out of hand."""
    headers_overridden = call.http and (request.headers or request.url)
    if headers_overridden or message_flaw(call):
        return False
    handshake = call.connection.handshake
    if call.method == "initialize":
        return not handshake
    names_its_revision = call.meta("protocolVersion") == call.connection.revision
    return bool(not call.is_request or handshake or names_its_revision)


def message_flaw(call: Call) -> str:
    """Where the message breaks JSON-RPC or the revision's schema."""
    if not call.sent and call.http:
        return ""
    revision, message = call.connection.revision, call.data
    batch = isinstance(message, list) and message and revision == "2025-03-26"
    return next(filter(None, (_flaw(part, revision) for part in (message if batch else [message]))), "")


def _flaw(message: Json, revision: str) -> str:
    if not isinstance(message, dict) or message.get("jsonrpc") != "2.0":
        return "it is not a JSON-RPC 2.0 object"
    if "id" in message and type(message["id"]) not in (str, int):
        return "its id is neither a string nor an integer"
    if "method" not in message:
        return "" if "id" in message and ("result" in message) != ("error" in message) else "it has no method"
    if not isinstance(message["method"], str) or not isinstance(message.get("params", {}), dict):
        return "its method is not a string, or its params are not an object"
    problems = shapes.problems(message, revision, sender="client")
    return f"{pointer(problems[0].path)} {problems[0].text}" if problems else ""
