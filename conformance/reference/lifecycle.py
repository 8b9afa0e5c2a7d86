"""The handshake, discovery, ping, log levels and cancellation."""

from mcp_conformance.jsondata import Object, equal
from mcp_conformance.reference.calls import Call
from mcp_conformance.reference.protocol import HANDSHAKE, INVALID_REQUEST, LOG_LEVELS, STATELESS, RpcError
from mcp_conformance.reference.server import IMPLEMENTATION, Method, Server
from mcp_conformance.reference.validation import OBJECT, STRING, shape

INSTRUCTIONS = "A server for testing MCP clients and test suites. It holds no real data."
ONLY_IN = {"tasks": "2025-11-25", "extensions": STATELESS}


def install(server: Server) -> None:
    opening = shape({"protocolVersion": STRING, "capabilities": OBJECT, "clientInfo": IMPLEMENTATION})
    server.capabilities["logging"] = {}
    server.methods |= {
        "initialize": Method(initialize, opening, HANDSHAKE),
        "ping": Method(lambda call: {}, revisions=HANDSHAKE),
        "logging/setLevel": Method(set_level, shape({"level": {"enum": LOG_LEVELS}}), HANDSHAKE),
        "server/discover": Method(discover, revisions=(STATELESS,), cacheable=True),
    }
    server.notifications |= {"notifications/initialized": initialized, "notifications/cancelled": cancel}


def initialize(call: Call) -> Object:
    server, session = call.server, call.session
    if session.revision:
        raise RpcError(INVALID_REQUEST, "The session is already initialized")
    requested = call.params["protocolVersion"]
    session.revision = requested if requested in server.handshake_revisions else server.handshake_revisions[-1]
    session.capabilities = call.params["capabilities"]
    server.sessions.add(session)
    return {
        "protocolVersion": session.revision,
        "capabilities": _capabilities(call),
        "serverInfo": server.info,
        "instructions": INSTRUCTIONS,
    }


def initialized(call: Call) -> None:
    call.session.ready = call.session.revision is not None


def discover(call: Call) -> Object:
    return {"supportedVersions": [STATELESS], "capabilities": _capabilities(call), "instructions": INSTRUCTIONS}


def set_level(call: Call) -> Object:
    call.session.log_level = call.params["level"]
    return {}


def cancel(call: Call) -> None:
    for running in list(call.session.calls):
        if equal(running.id, call.params.get("requestId")):
            running.finish()


def _capabilities(call: Call) -> Object:
    declared = call.server.capabilities.items()
    return {name: value for name, value in declared if ONLY_IN.get(name, call.revision) == call.revision}
