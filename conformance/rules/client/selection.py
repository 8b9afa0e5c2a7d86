"""The parts of a recording that the rules for clients go over."""

from mcp_conformance.jsondata import dig
from mcp_conformance.rules.traffic import Traffic, cached
from mcp_conformance.spec.revisions import HANDSHAKE
from mcp_conformance.wire.conversation import Call, Connection, Message

_CHALLENGES = (401, 403)


def is_stateless_request(call: Call) -> bool:
    """Whether its sender means it for a server of the stateless era."""
    marked = call.meta("protocolVersion") is not None or call.method == "server/discover"
    return marked and call.method != "initialize"


def _tries_handshake(call: Call) -> bool:
    """A client that falls back may open its GET stream before it sends `initialize`."""
    http = call.http
    is_older_get = http and http.verb == "GET" and http.sent_header("mcp-protocol-version") in HANDSHAKE
    return call.method == "initialize" or bool(is_older_get)


def in_era(connection: Connection) -> list[Call]:
    """Its calls, without those by which the client only tried whether the server speaks the other era."""
    calls = [call for call in connection.calls if not call.disregarded]
    if connection.stateless:
        tried = next(filter(_tries_handshake, calls), None)
        return [call for call in calls if not tried or call.order < tried.order or is_stateless_request(call)]
    start = connection.handshake.order if connection.handshake else float("inf")
    probed = next((call.order for call in calls if is_stateless_request(call)), start)
    return [call for call in calls if not probed <= call.order < start or call.method == "initialize"]


def delivered(connection: Connection) -> list[Call]:
    """Also without those that were turned away for lack of authorization, and so are sent again."""
    return [call for call in in_era(connection) if call.status not in _CHALLENGES]


@cached
def calls(traffic: Traffic) -> list[Call]:
    return [call for connection in traffic.connections for call in in_era(connection)]


@cached
def messages(traffic: Traffic) -> list[Message]:
    kept = set(calls(traffic))
    return [message for message in traffic.messages if message.call in kept]


def requests(traffic: Traffic) -> list[Call]:
    return [call for call in calls(traffic) if call.is_request and not call.method.startswith("notifications/")]


def http_calls(traffic: Traffic) -> list[Call]:
    return [call for call in calls(traffic) if call.http and call.http.verb != "OPTIONS"]


def sessions(traffic: Traffic) -> list[Connection]:
    """Without those for which the server chose an unknown revision, and which the client can only leave."""
    handshakes = filter(None, (connection.handshake for connection in traffic.connections))
    return [call.connection for call in handshakes if dig(call.result, "protocolVersion") in HANDSHAKE]


def after_handshake(connection: Connection) -> list[Call]:
    """What the client sent once it could know the result of `initialize`."""
    reply = connection.handshake.reply if connection.handshake else None
    later = (call for call in connection.calls if reply and call.order > reply.order and not call.disregarded)
    return [call for call in later if call.method != "initialize" and not is_stateless_request(call)]
