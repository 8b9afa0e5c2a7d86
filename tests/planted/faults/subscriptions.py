from mcp_conformance.reference.protocol import SUBSCRIPTION_ID
from tests.planted.harness import DROP, HANG, error, fault, notification, result

LISTEN = "subscriptions/listen"
ACKNOWLEDGED = "notifications/subscriptions/acknowledged"
CANCELLED = "notifications/cancelled"
TOOLS = "notifications/tools/list_changed"
PROMPTS = "notifications/prompts/list_changed"
UPDATED = "notifications/resources/updated"
SESSION = "2025-11-25"


@fault("subscriptions/listen")
def listen_is_missing(server):
    del server.methods[LISTEN]


@fault("subscriptions/concurrent", transport="stdio")
def only_one_subscription_at_a_time(server):
    @server.on_request(LISTEN)
    def _(request):
        return error(-32603) if any(not call.finished.is_set() for call in server.listeners) else None


@fault("subscriptions/nothing-to-deliver")
def empty_subscription_is_held_open(server):
    for kind in ("tools", "prompts", "resources"):
        server.capabilities[kind] = {}

    @server.on_request(LISTEN)
    def _(request):
        request.emit(notification(ACKNOWLEDGED, {"notifications": {}, "_meta": {SUBSCRIPTION_ID: request.id}}))
        return HANG


@fault("subscriptions/list-changed")
@fault("subscriptions/session-list-changed", revision=SESSION)
def prompt_changes_go_unannounced(server):
    server.on_send(PROMPTS)(lambda message: DROP)


@fault("subscriptions/list-changed", transport="stdio")
def new_subscription_replaces_the_last(server):
    server.on_request(LISTEN)(lambda request: server.listeners.clear())


@fault("subscriptions/updated")
@fault("subscriptions/session-updated", transport="stdio", revision=SESSION)
def updates_go_unannounced(server):
    server.on_send(UPDATED)(lambda message: DROP)


@fault("subscriptions/subscribe", revision=SESSION)
def unsubscribe_is_missing(server):
    del server.methods["resources/unsubscribe"]


@fault("subscriptions/updated-only-subscribed", transport="stdio", revision=SESSION)
def unsubscribe_does_nothing(server):
    server.on_request("resources/unsubscribe")(lambda request: result({}))


@fault("subscriptions/updated-only-subscribed")
def updates_ignore_the_uri(server):
    @server.on_request("tools/call")
    def _(request):
        for listener in list(server.listeners):
            if uris := listener.params["notifications"].get("resourceSubscriptions"):
                uris.append("test://watched-resource")


@fault("subscriptions/list-changed-declared")
@fault("subscriptions/list-changed-declared", transport="stdio", revision=SESSION)
def changes_without_the_capability(server):
    server.capabilities["prompts"] = {}


@fault("subscriptions/subscription-id")
@fault("subscriptions/subscription-id", transport="stdio")
def id_becomes_a_string(server):
    @server.on_send(ACKNOWLEDGED, TOOLS)
    def _(message, request):
        if request.stateless and "_meta" in message["params"]:
            message["params"]["_meta"] = {SUBSCRIPTION_ID: str(request.id)}


@fault("subscriptions/subscription-id")
@fault("subscriptions/only-when-listening", transport="stdio")
def changes_bear_no_id(server):
    @server.on_send(PROMPTS)
    def _(message):
        message["params"] = {}


@fault("subscriptions/only-when-listening")
def change_comes_with_the_call(server):
    @server.on_result("tools/call")
    def _(result, request):
        if request.name == "test_trigger_tool_change":
            request.emit(notification(TOOLS, {}))


@fault("subscriptions/acknowledged-first")
@fault("subscriptions/acknowledged-first", transport="stdio")
def change_precedes_the_acknowledgment(server):
    @server.on_send(ACKNOWLEDGED)
    def _(message, request):
        if message["params"]["notifications"].get("toolsListChanged"):
            request.emit(notification(TOOLS, {"_meta": message["params"]["_meta"]}))


@fault("subscriptions/acknowledged-subset")
def acknowledges_more_than_was_asked(server):
    @server.on_send(ACKNOWLEDGED)
    def _(message):
        message["params"]["notifications"]["promptsListChanged"] = True


@fault("subscriptions/filter-respected")
@fault("subscriptions/filter-respected", transport="stdio")
def false_is_taken_for_true(server):
    @server.on_request("tools/call")
    def _(request):
        for listener in list(server.listeners):
            wanted = listener.params["notifications"]
            wanted |= {name: True for name, value in wanted.items() if value is False}


@fault("subscriptions/cancelled", transport="stdio")
def subscription_outlasts_its_cancellation(server):
    @server.on_request(CANCELLED)
    def _(notice):
        return DROP if any(call.id == notice.params.get("requestId") for call in server.listeners) else None


@fault("subscriptions/cancelled", transport="stdio")
def cancelled_subscription_gets_a_result(server):
    @server.on_request(CANCELLED)
    def _(notice):
        for call in [call for call in server.listeners if call.id == notice.params.get("requestId")]:
            server.succeed(call, {"_meta": {SUBSCRIPTION_ID: call.id}})


@fault("subscriptions/graceful-close")
@fault("subscriptions/graceful-close", transport="stdio")
def subscription_ends_without_a_result(server):
    server.on_reply(LISTEN)(lambda reply: DROP if "result" in reply else None)


@fault("subscriptions/teardown-notice", transport="stdio")
def subscription_is_torn_down_in_silence(server):
    @server.on_request(LISTEN)
    def _(request):
        if request.id == 0:
            meta = {"_meta": {SUBSCRIPTION_ID: request.id}}
            request.emit(notification(ACKNOWLEDGED, {"notifications": {"toolsListChanged": True}} | meta))
            return result(meta)
        return None


@fault("subscriptions/metadata-checked")
@fault("subscriptions/metadata-checked", transport="stdio")
def listen_takes_any_version(server):
    @server.on_request("subscriptions/listen")
    def _(request):
        request.meta["io.modelcontextprotocol/protocolVersion"] = "2026-07-28"


@fault("subscriptions/version-header-checked")
def listen_needs_no_version_header(server):
    @server.on_http_request()
    def _(http):
        if http.headers.get("mcp-method") == "subscriptions/listen":
            http.headers.setdefault("mcp-protocol-version", "2026-07-28")


@fault("subscriptions/second-change")
def only_the_first_change_is_announced(server):
    told = []

    @server.on_send("notifications/tools/list_changed")
    def _(message):
        if message in told:
            return DROP
        told.append(message)
        return None
