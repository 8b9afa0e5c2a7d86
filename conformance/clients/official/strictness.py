"""What the official mocks refuse. Ours serve any request, so without this a faulty client would score higher here."""

import json

from mcp_conformance.jsondata import Object, dig
from mcp_conformance.spec import shapes
from mcp_conformance.spec.revisions import HANDSHAKE, META_PREFIX, is_stateless
from mcp_conformance.transports.listener import Exchange
from mcp_conformance.wire.events import EVENT_STREAM
from mcp_conformance.wire.oauth import OAuthRequest
from mcp_conformance.wire.validity import envelope_flaw

_MEMBERS = {"jsonrpc", "id", "method", "params", "result", "error"}


def script(revision: str) -> list[Object]:
    """In the handshake era, most official mocks answer on streams and have no sessions."""
    no_session = {"on": "initialize", "headers": {"Mcp-Session-Id": "$$omit"}}
    return [] if is_stateless(revision) else [{"stream": {}}, no_session]


async def refuse_unreadable(exchange: Exchange, *, by_media_type: bool) -> None:
    """For the mocks that are not built on an SDK. They take one JSON object, without a byte-order mark or else with
    the media type of JSON."""
    request = OAuthRequest(exchange.verb, "", exchange.headers, exchange.body)
    is_readable = bool(request.document) if by_media_type else exchange.body.lstrip().startswith(b"{")
    if exchange.verb == "POST" and not is_readable:
        await exchange.respond(400)


async def refuse_flawed(exchange: Exchange, revision: str, session: str = "", *, both_eras: bool = False) -> None:
    """For the mocks that are built on an SDK."""
    if exchange.verb == "GET" and session and EVENT_STREAM not in exchange.headers.get("accept", ""):
        await exchange.respond(406)
    if exchange.verb != "POST":
        return
    message = OAuthRequest(exchange.verb, "", exchange.headers, exchange.body).document
    is_modern = is_stateless(revision) and not both_eras
    if message.get("method") == ("initialize" if is_modern else "server/discover"):
        return  # the mock itself answers the first request of the other era
    if is_modern:
        refusal = _stateless_refusal(exchange.headers, message, revision)
    else:
        refusal = _handshake_refusal(exchange.headers, message, session, (*HANDSHAKE, revision))
    if refusal:
        status, error = refusal
        body = json.dumps({"jsonrpc": "2.0", "id": message.get("id"), "error": error})
        await exchange.respond(status, {"Content-Type": "application/json"}, body.encode())


def _stateless_refusal(headers: dict[str, str], message: Object, revision: str) -> tuple[int, Object] | None:
    header = headers.get("mcp-protocol-version")
    version, capabilities = (
        dig(message, "params", "_meta", META_PREFIX + name) for name in ("protocolVersion", "clientCapabilities")
    )
    if header and (version is None or capabilities is None):
        return 400, {"code": -32602, "message": "_meta lacks the protocol version or the capabilities"}
    if not header or header != version:
        return 400, {"code": -32020, "message": "MCP-Protocol-Version is missing, or differs from _meta"}
    if version != revision:
        data = {"supported": [revision], "requested": header}
        return 400, {"code": -32022, "message": "Unsupported protocol version", "data": data}
    return None


def _handshake_refusal(
    headers: dict[str, str], message: Object, session: str, versions: tuple[str, ...]
) -> tuple[int, Object] | None:
    opens, accepted = message.get("method") == "initialize", headers.get("accept", "")
    is_validated = opens or message.get("method") == "tools/call"
    problems = shapes.problems(message, HANDSHAKE[-1], sender="client") if is_validated else []
    refusals = [
        (session and not opens and headers.get("mcp-session-id") != session, 400, "The session id is missing or wrong"),
        (EVENT_STREAM not in accepted or "application/json" not in accepted, 406, "Accept must name both types"),
        ("application/json" not in headers.get("content-type", ""), 415, "Content-Type must be application/json"),
        (envelope_flaw(message) or message.keys() - _MEMBERS, 400, "This is not a JSON-RPC message"),
        (not opens and headers.get("mcp-protocol-version", versions[0]) not in versions, 400, "Unsupported version"),
        (not all(problem.prose for problem in problems), 400, "The params are not valid"),
    ]
    return next(((status, {"code": -32000, "message": text}) for holds, status, text in refusals if holds), None)
