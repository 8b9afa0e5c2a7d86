from mcp_conformance.reference.protocol import SUBSCRIPTION_ID
from tests.planted.harness import notification, valid_variant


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
