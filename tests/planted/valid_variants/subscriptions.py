from mcp_conformance.reference.protocol import SUBSCRIPTION_ID
from tests.planted.harness import error, notification, valid_variant


@valid_variant()
@valid_variant(transport="stdio")
def unprompted_changes_and_logs(server):
    """Changes that nothing caused, updates of a part of a resource, and logs during the handshake."""

    @server.on_send("notifications/subscriptions/acknowledged")
    def _(message, request):
        agreed, meta = message["params"]["notifications"], {"_meta": {SUBSCRIPTION_ID: request.id}}
        agreed.setdefault("promptsListChanged", False)
        for uri in agreed.get("resourceSubscriptions", []):
            update = notification("notifications/resources/updated", {"uri": f"{uri}/part"} | meta)
            server.later(0.001, lambda update=update: tell(request, update))

    def tell(listen, message):
        with server.listeners_lock:  # held until the acknowledgment is out
            listen.send(message)

    @server.on_result("initialize")
    def _(result, request):
        request.emit(notification("notifications/message", {"level": "debug", "data": None}))

    @server.on_request("notifications/initialized")
    def _(request):
        if request.session.revision:
            request.push(notification("notifications/tools/list_changed", {}))


@valid_variant(revision="2026-07-28")
def acknowledges_only_part_of_a_filter(server):
    @server.on_send("notifications/subscriptions/acknowledged")
    def _(message):
        if len(agreed := message["params"]["notifications"]) > 1:
            agreed.pop("resourceSubscriptions", None)


@valid_variant(revision="2025-11-25")
def announces_each_change_twice(server):
    server.on_send("notifications/tools/list_changed")(lambda message, request: request.push(message))


@valid_variant(revision="2025-11-25")
def cannot_watch_the_resource_that_is_tried(server):
    server.on_request("resources/subscribe")(lambda request: error(-32603) if isinstance(request.name, str) else None)
