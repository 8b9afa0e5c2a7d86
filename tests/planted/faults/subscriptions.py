from mcp_conformance.reference.protocol import SUBSCRIPTION_ID
from tests.planted.harness import DROP, HANG, error, fault, notification, result

LISTEN = "subscriptions/listen"
ACKNOWLEDGED = "notifications/subscriptions/acknowledged"
CANCELLED = "notifications/cancelled"
TOOLS = "notifications/tools/list_changed"
PROMPTS = "notifications/prompts/list_changed"
UPDATED = "notifications/resources/updated"
SESSION = "2025-11-25"


@fault("subscriptions/listen", outcome="failed", names=("not acknowledged", "-32601"))
def listen_is_missing(server):
    del server.methods[LISTEN]


@fault(
    "subscriptions/concurrent", transport="stdio", outcome="warned", names=("not acknowledged", "subscriptions/listen")
)
def only_one_subscription_at_a_time(server):
    @server.on_request(LISTEN)
    def _(request):
        return error(-32603) if any(not call.finished.is_set() for call in server.listeners) else None


@fault("subscriptions/nothing-to-deliver", outcome="warned", names=("held the stream open", "subscriptions/listen"))
def empty_subscription_is_held_open(server):
    for kind in ("tools", "prompts", "resources"):
        server.capabilities[kind] = {}

    @server.on_request(LISTEN)
    def _(request):
        request.emit(notification(ACKNOWLEDGED, {"notifications": {}, "_meta": {SUBSCRIPTION_ID: request.id}}))
        return HANG


@fault("subscriptions/list-changed", outcome="warned", names="prompts/list_changed")
@fault("subscriptions/session-list-changed", revision=SESSION, outcome="warned", names="prompts/list_changed")
def prompt_changes_go_unannounced(server):
    server.on_send(PROMPTS)(lambda message: DROP)


@fault("subscriptions/list-changed", transport="stdio", outcome="warned", names="tools/list_changed")
def new_subscription_replaces_the_last(server):
    server.on_request(LISTEN)(lambda request: server.listeners.clear())


@fault("subscriptions/updated", outcome="warned", names="test://watched-resource")
@fault(
    "subscriptions/session-updated",
    transport="stdio",
    revision=SESSION,
    outcome="warned",
    names="test://watched-resource",
)
def updates_go_unannounced(server):
    server.on_send(UPDATED)(lambda message: DROP)


@fault("subscriptions/subscribe", revision=SESSION, outcome="failed", names=("test://watched-resource", "-32601"))
def unsubscribe_is_missing(server):
    del server.methods["resources/unsubscribe"]


@fault(
    "subscriptions/updated-only-subscribed",
    transport="stdio",
    revision=SESSION,
    outcome="warned",
    names=("test://watched-resource", "notifications/resources/updated"),
)
def unsubscribe_does_nothing(server):
    server.on_request("resources/unsubscribe")(lambda request: result({}))


@fault(
    "subscriptions/updated-only-subscribed",
    outcome="warned",
    names=("test://watched-resource", "notifications/resources/updated"),
)
def updates_ignore_the_uri(server):
    @server.on_request("tools/call")
    def _(request):
        for listener in list(server.listeners):
            if uris := listener.params["notifications"].get("resourceSubscriptions"):
                uris.append("test://watched-resource")


@fault("subscriptions/list-changed-declared", outcome="warned", names="prompts/list_changed")
@fault(
    "subscriptions/list-changed-declared",
    transport="stdio",
    revision=SESSION,
    outcome="failed",
    names="prompts/list_changed",
)
def changes_without_the_capability(server):
    server.capabilities["prompts"] = {}


@fault(
    "subscriptions/subscription-id",
    outcome="failed",
    names=("subscriptionId", "notifications/subscriptions/acknowledged"),
)
@fault(
    "subscriptions/subscription-id",
    transport="stdio",
    outcome="failed",
    names=("subscriptions/listen request", "notifications/subscriptions/acknowledged"),
)
def id_becomes_a_string(server):
    @server.on_send(ACKNOWLEDGED, TOOLS)
    def _(message, request):
        if request.stateless and "_meta" in message["params"]:
            message["params"]["_meta"] = {SUBSCRIPTION_ID: str(request.id)}


@fault("subscriptions/subscription-id", outcome="failed", names="prompts/list_changed")
@fault("subscriptions/only-when-listening", transport="stdio", outcome="failed", names="prompts/list_changed")
def changes_have_no_id(server):
    @server.on_send(PROMPTS)
    def _(message):
        message["params"] = {}


@fault("subscriptions/only-when-listening", outcome="failed", names="tools/list_changed")
def change_comes_with_the_call(server):
    @server.on_result("tools/call")
    def _(result, request):
        if request.name == "test_trigger_tool_change":
            request.emit(notification(TOOLS, {}))


@fault("subscriptions/acknowledged-first", outcome="failed", names=("tools/list_changed", "subscriptions/listen"))
@fault(
    "subscriptions/acknowledged-first",
    transport="stdio",
    outcome="failed",
    names=("tools/list_changed", "subscriptions/listen"),
)
def change_precedes_the_acknowledgment(server):
    @server.on_send(ACKNOWLEDGED)
    def _(message, request):
        if message["params"]["notifications"].get("toolsListChanged"):
            request.emit(notification(TOOLS, {"_meta": message["params"]["_meta"]}))


@fault("subscriptions/acknowledged-subset", outcome="warned", names=("promptsListChanged", "subscriptions/listen"))
def acknowledges_more_than_was_asked(server):
    @server.on_send(ACKNOWLEDGED)
    def _(message):
        message["params"]["notifications"]["promptsListChanged"] = True


@fault(
    "subscriptions/filter-respected", outcome="failed", names=("on a subscription", "notifications/tools/list_changed")
)
@fault(
    "subscriptions/filter-respected",
    transport="stdio",
    outcome="failed",
    names=("on a subscription", "notifications/tools/list_changed"),
)
def false_is_taken_for_true(server):
    @server.on_request("tools/call")
    def _(request):
        for listener in list(server.listeners):
            wanted = listener.params["notifications"]
            wanted |= {name: True for name, value in wanted.items() if value is False}


@fault("subscriptions/cancelled", transport="stdio", outcome="failed", names=("had cancelled", "subscriptions/listen"))
def subscription_outlasts_its_cancellation(server):
    @server.on_request(CANCELLED)
    def _(cancellation):
        return DROP if any(call.id == cancellation.params.get("requestId") for call in server.listeners) else None


@fault("subscriptions/cancelled", transport="stdio", outcome="failed", names=("had cancelled", "subscriptions/listen"))
def cancelled_subscription_gets_a_result(server):
    @server.on_request(CANCELLED)
    def _(cancellation):
        for call in [call for call in server.listeners if call.id == cancellation.params.get("requestId")]:
            server.succeed(call, {"_meta": {SUBSCRIPTION_ID: call.id}})


@fault("subscriptions/graceful-close", outcome="warned", names=("without a response", "subscriptions/listen"))
@fault(
    "subscriptions/graceful-close",
    transport="stdio",
    outcome="warned",
    names=("without a response", "subscriptions/listen"),
)
def subscription_ends_without_a_result(server):
    server.on_reply(LISTEN)(lambda reply: DROP if "result" in reply else None)


@fault(
    "subscriptions/teardown-notice",
    transport="stdio",
    outcome="failed",
    names=("without notifications/cancelled", "subscriptions/listen"),
)
def subscription_is_torn_down_in_silence(server):
    @server.on_request(LISTEN)
    def _(request):
        if request.id == 0:
            meta = {"_meta": {SUBSCRIPTION_ID: request.id}}
            request.emit(notification(ACKNOWLEDGED, {"notifications": {"toolsListChanged": True}} | meta))
            return result(meta)
        return None


@fault("subscriptions/metadata-checked", outcome="failed", names=("2099-01-01", "subscriptions/listen"))
@fault(
    "subscriptions/metadata-checked", transport="stdio", outcome="failed", names=("2099-01-01", "subscriptions/listen")
)
def listen_takes_any_version(server):
    @server.on_request("subscriptions/listen")
    def _(request):
        request.meta["io.modelcontextprotocol/protocolVersion"] = "2026-07-28"


@fault("subscriptions/version-header-checked", outcome="failed", names=("MCP-Protocol-Version", "subscriptions/listen"))
def listen_needs_no_version_header(server):
    @server.on_http_request()
    def _(http):
        if http.headers.get("mcp-method") == "subscriptions/listen":
            http.headers.setdefault("mcp-protocol-version", "2026-07-28")


@fault("subscriptions/second-change", outcome="warned", names=("tools", "first of two changes"))
def only_the_first_change_is_announced(server):
    told = []

    @server.on_send("notifications/tools/list_changed")
    def _(message):
        if message in told:
            return DROP
        told.append(message)
        return None
