from mcp_conformance.reference.protocol import HANDSHAKE, STATELESS
from tests.planted.harness import error, notification, valid_variant


@valid_variant(transport="stdio")
def talkative_opening(server):
    """Pings and logs before it is told to go on, refuses unknown versions, and advertises both eras."""
    server.on_result("server/discover")(lambda found: found | {"supportedVersions": [*HANDSHAKE, STATELESS]})
    server.on_result("ping")(lambda found: {"_meta": {"com.example/load": 0}})

    @server.on_request("initialize")
    def _(request):
        if isinstance(asked := request.params.get("protocolVersion"), str) and asked not in HANDSHAKE:
            return error(-32602, "Unsupported protocol version", {"supported": HANDSHAKE, "requested": asked})

    @server.on_result("initialize")
    def _(found, request):
        request.emit_after({"jsonrpc": "2.0", "id": "hello", "method": "ping"})
        request.emit_after(notification("notifications/message", {"level": "info", "data": "Ready"}))


@valid_variant(speaks=("2025-06-18", STATELESS))
def empty_list_for_a_feature_that_it_lacks(server):
    del server.capabilities["prompts"]
    server.prompts.clear()
    del server.tools["test_trigger_prompt_change"]

    @server.on_send("notifications/subscriptions/acknowledged")
    def _(message):
        message["params"]["notifications"].pop("promptsListChanged", None)
