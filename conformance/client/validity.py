"""Judges the suite's own messages, so that a server is never blamed for its answer to a flawed one."""

from mcp_conformance.client.requests import Request
from mcp_conformance.jsondata import Json, pointer
from mcp_conformance.spec import shapes
from mcp_conformance.transports.record import Exchange


def is_lawful(exchange: Exchange, request: Request) -> bool:
    """False where the server may refuse it out of hand."""
    headers_overridden = exchange.http and (request.headers or request.url)
    if headers_overridden or message_flaw(exchange):
        return False
    handshake = exchange.transcript.handshake
    if exchange.method == "initialize":
        return not handshake
    names_its_revision = exchange.meta("protocolVersion") == exchange.transcript.revision
    return bool(not exchange.is_request or handshake or names_its_revision)


def message_flaw(exchange: Exchange) -> str:
    """Where the message breaks JSON-RPC or the revision's schema."""
    if not exchange.sent and exchange.http:
        return ""
    revision, message = exchange.transcript.revision, exchange.message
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
