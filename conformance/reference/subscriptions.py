"""Change notifications: subscriptions/listen, and resources/subscribe before it."""

from mcp_conformance.jsondata import Object
from mcp_conformance.reference.calls import Call, Session
from mcp_conformance.reference.protocol import HANDSHAKE, STATELESS, SUBSCRIPTION_ID, notification
from mcp_conformance.reference.server import Method, Server
from mcp_conformance.reference.subjects import find_resource
from mcp_conformance.reference.validation import BOOLEAN, STRING, shape

LISTS = ("tools", "prompts", "resources")
FILTERS = {f"{kind}ListChanged": BOOLEAN for kind in LISTS} | {
    "resourceSubscriptions": {"type": "array", "items": STRING}
}


def install(server: Server) -> None:
    for kind in LISTS:
        server.capabilities[kind]["listChanged"] = True
    server.capabilities["resources"]["subscribe"] = True
    server.methods |= {
        "subscriptions/listen": Method(listen, shape({"notifications": shape(optional=FILTERS)}), (STATELESS,)),
        "resources/subscribe": Method(subscribe, shape({"uri": STRING}), HANDSHAKE),
        "resources/unsubscribe": Method(unsubscribe, shape({"uri": STRING}), HANDSHAKE),
    }


def subscribe(call: Call) -> Object:
    find_resource(call)
    call.session.subscribed.add(call.params["uri"])
    return {}


def unsubscribe(call: Call) -> Object:
    call.session.subscribed.discard(call.params["uri"])
    return {}


def listen(call: Call, extra: Object | None = None) -> None:
    """`extra` is what an extension has agreed to send."""
    agreed = {name: value for name, value in call.params["notifications"].items() if name in FILTERS and value}
    agreed |= extra or {}
    # No change may come before the acknowledgement, or be missed after it.
    with call.server.listeners_lock:
        tell(call, "notifications/subscriptions/acknowledged", {"notifications": agreed})
        call.server.listeners.append(call)
    if not agreed:
        _close(call)


def announce_list(cause: Call, kind: str) -> None:
    method = f"notifications/{kind}/list_changed"
    for listener in _listeners(cause.server):
        if listener.params["notifications"].get(f"{kind}ListChanged"):
            tell(listener, method, {})
    for session in list(cause.server.sessions):
        if session.ready:
            cause.server.send(cause, notification(method, {}), session.push)


def announce_update(cause: Call, uri: str) -> None:
    method = "notifications/resources/updated"
    for listener in _listeners(cause.server):
        if uri in listener.params["notifications"].get("resourceSubscriptions", []):
            tell(listener, method, {"uri": uri})
    for session in list(cause.server.sessions):
        if uri in session.subscribed:
            cause.server.send(cause, notification(method, {"uri": uri}), session.push)


def close_all(server: Server, session: Session) -> None:
    for listener in _listeners(server):
        if listener.session is session:
            _close(listener)


def _listeners(server: Server) -> list[Call]:
    with server.listeners_lock:
        server.listeners = [listener for listener in server.listeners if not listener.finished.is_set()]
        return list(server.listeners)


def tell(listener: Call, method: str, params: Object) -> None:
    listener.notify(method, params | {"_meta": {SUBSCRIPTION_ID: listener.id}})


def _close(listener: Call) -> None:
    tell(listener, "notifications/cancelled", {"requestId": listener.id})
    listener.server.succeed(listener, {"_meta": {SUBSCRIPTION_ID: listener.id}})
