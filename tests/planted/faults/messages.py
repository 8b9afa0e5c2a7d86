from mcp_conformance.jsondata import dig
from tests.planted.harness import DROP, Response, error, fault, result

HANDSHAKE = "2025-11-25"
BATCHING = "2025-03-26"
UNKNOWN = {"jsonrpc": "2.0", "id": None, "error": {"code": -32601, "message": "Method not found"}}


def rewritten(check, name, old, new, **where):
    """Changes the bytes of one tool's result."""

    @fault(check, name=name, **where)
    def plant(server):
        server.add_tool("planted")
        server.on_bytes()(lambda data: data.replace(old, new))


def listed(check, name, outcome="", names=(), **members):
    fault(check, name=name, outcome=outcome, names=names)(lambda server: server.add_tool("planted", **members))


def ids_changed(name, change, **where):
    @fault("messages/id-echo", name=name, **where)
    def plant(server):
        server.on_reply()(lambda reply: reply | {"id": change(reply["id"], reply)} if "id" in reply else None)


rewritten("messages/utf-8", "latin_1", b'"Planted."', b'"Plant\xe9d."', outcome="failed", names=("0xE9", "tools/call"))
rewritten(
    "messages/utf-8",
    "latin_1",
    b'"Planted."',
    b'"Plant\xe9d."',
    transport="stdio",
    outcome="failed",
    names=("0xE9", "tools/call"),
)
rewritten(
    "messages/strict-json",
    "not_a_number",
    b'"Planted."',
    b'"Planted.","score":NaN',
    outcome="failed",
    names=("NaN", "tools/call"),
)
rewritten(
    "messages/strict-json",
    "raw_tab",
    b'"Planted."',
    b'"Plan\tted."',
    transport="stdio",
    outcome="failed",
    names="control character",
)
rewritten(
    "messages/unique-keys",
    "repeated_key",
    b'"Planted."',
    b'"Planted.","text":"Again."',
    outcome="warned",
    names=("text", "tools/call"),
)
rewritten(
    "messages/within-limits",
    "endless_nesting",
    b'"Planted."',
    b"[" * 500 + b"]" * 500,
    outcome="error",
    names="200 levels",
)

listed(
    "messages/meta-keys",
    "key_starts_with_underscore",
    _meta={"_private": 1},
    outcome="failed",
    names=("_meta", "_private"),
)
listed(
    "messages/meta-keys",
    "label_starts_with_digit",
    _meta={"com.1example/key": 1},
    outcome="failed",
    names=("_meta", "com.1example/key"),
)
listed(
    "messages/meta-reserved",
    "invents_a_protocol_key",
    _meta={"io.modelcontextprotocol/colour": "red"},
    outcome="warned",
    names=("_meta", "io.modelcontextprotocol/colour"),
)
listed(
    "messages/meta-reverse-dns",
    "forward_domain",
    _meta={"example.com/key": 1},
    outcome="warned",
    names=("_meta", "example.com/key"),
)
listed(
    "messages/trace-context",
    "bare_trace_id",
    _meta={"traceparent": "5f1c2a7be3d94c60"},
    outcome="failed",
    names=("_meta/traceparent", "tool planted"),
)
listed(
    "messages/icon-scheme",
    "icon_is_a_file",
    icons=[{"src": "file:///icon.png"}],
    outcome="warned",
    names=("src", "tool planted"),
)
listed(
    "messages/icon-sizes",
    "size_is_one_number",
    icons=[{"src": "https://a.invalid/i.png", "sizes": ["48"]}],
    outcome="warned",
    names=("sizes", "tool planted"),
)

ids_changed(
    "digits_become_numbers",
    lambda id, reply: int(id) if str(id).isdigit() else id,
    outcome="failed",
    names="type string",
)
ids_changed("zero_becomes_null", lambda id, reply: id or None, transport="stdio", outcome="failed", names="null id")
ids_changed(
    "ids_are_32_bits",
    lambda id, reply: id % 2**32 if isinstance(id, int) and id > 0 else id,
    outcome="failed",
    names="4294967295",
)
ids_changed(
    "errors_lose_the_id",
    lambda id, reply: None if "error" in reply else id,
    outcome="failed",
    names="null id",
)
ids_changed(
    "input_is_read_as_latin_1",
    lambda id, reply: id.encode().decode("latin-1") if isinstance(id, str) else id,
    outcome="failed",
    names="é ü",
)


@fault("messages/meta-keys", revision=HANDSHAKE, outcome="failed", names=("_meta", "a b"))
def bad_key_on_a_content_block(server):
    server.add_tool("planted", {"content": [{"type": "text", "text": "Planted.", "_meta": {"a b": 1}}]})


@fault("messages/last-modified", outcome="warned", names=("annotations/lastModified", "resource test://planted"))
def http_date(server):
    server.add_resource("test://planted", annotations={"lastModified": "Sat, 01 Mar 2025 09:30:00 GMT"})


@fault("messages/extension-keys", outcome="failed", names='"widgets"')
def extension_without_prefix(server):
    server.capabilities.setdefault("extensions", {})["widgets"] = {}


@fault("messages/extension-fallback", outcome="failed", names=('"task"', "tools/call"))
def task_for_a_client_without_tasks(server):
    server.add_tool("planted")
    times = {"createdAt": "2026-01-01T00:00:00Z", "lastUpdatedAt": "2026-01-01T00:00:00Z", "ttlMs": None}
    task = {"resultType": "task", "taskId": "a", "status": "working"} | times
    server.on_request("tools/call")(lambda request: result(task) if request.name == "planted" else None)


@fault("messages/envelope", outcome="failed", names="both result and error")
def null_error_beside_result(server):
    server.on_reply()(lambda reply: {"error": None} | reply)


@fault("messages/envelope", transport="stdio", outcome="failed", names=("jsonrpc is missing", "notifications/progress"))
def notifications_lack_jsonrpc(server):
    server.on_send()(lambda message: {key: value for key, value in message.items() if key != "jsonrpc"})


@fault("messages/no-batch-sent", transport="stdio", outcome="failed", names=("inside an array", "tools/call"))
def reply_inside_an_array(server):
    server.add_tool("planted")
    server.on_bytes()(lambda data: b"[%s]\n" % data.strip() if b'"Planted."' in data else data)


@fault("messages/one-response", transport="stdio", outcome="failed", names=("more than once", "prompts/get"))
@fault("messages/one-response", outcome="failed", names=("more than once", "prompts/get"))
def answers_twice(server):
    server.always_stream = True
    server.on_reply("prompts/get")(lambda reply, request: request.emit_after(reply))


@fault("messages/one-response", transport="stdio", outcome="failed", names='"nobody"')
def answers_what_nobody_asked(server):
    server.on_reply("prompts/list")(lambda reply, request: request.emit_after(reply | {"id": "nobody"}))


def notification_answered(name, method, **where):
    @fault("messages/notifications-unanswered", name=name, **where)
    def plant(server):
        server.on_request(method)(lambda request: None if "id" in request else request.emit(UNKNOWN))


notification_answered(
    "initialized_is_answered",
    "notifications/initialized",
    transport="stdio",
    revision=HANDSHAKE,
    outcome="failed",
    names=("got a response", "notifications/initialized"),
)
notification_answered(
    "roots_is_answered",
    "notifications/roots/list_changed",
    transport="stdio",
    revision=HANDSHAKE,
    outcome="failed",
    names=("got a response", "notifications/roots/list_changed"),
)
notification_answered(
    "unknown_one_is_answered",
    "notifications/no-such-thing",
    transport="stdio",
    outcome="failed",
    names=("got a response", "notifications/no-such-thing"),
)
notification_answered(
    "unknown_one_is_answered",
    "notifications/no-such-thing",
    transport="sse",
    outcome="failed",
    names=("got a response", "notifications/no-such-thing"),
)
notification_answered(
    "progress_is_answered",
    "notifications/progress",
    transport="stdio",
    revision=HANDSHAKE,
    outcome="failed",
    names=("got a response", "notifications/progress"),
)
notification_answered(
    "list_without_id_is_answered",
    "prompts/list",
    transport="stdio",
    revision=HANDSHAKE,
    outcome="failed",
    names=("got a response", "prompts/list"),
)


@fault("messages/notification-no-id", outcome="failed", names=("has an id", "notifications/progress"))
def progress_has_a_null_id(server):
    server.on_send("notifications/progress")(lambda message: message | {"id": None})


@fault("messages/request-ids", revision=HANDSHAKE, transport="stdio", outcome="failed", names=("used before", "ping"))
def pings_with_one_id(server):
    server.on_request("prompts/get")(lambda request: request.emit({"jsonrpc": "2.0", "id": "same", "method": "ping"}))


@fault("messages/request-ids", revision=HANDSHAKE, outcome="failed", names=("id is missing", "ping"))
def pings_without_an_id(server):
    server.on_request("prompts/get")(lambda request: request.emit({"jsonrpc": "2.0", "method": "ping"}))


@fault("messages/any-id", transport="stdio", outcome="failed", names="the id 0")
@fault("messages/any-id", revision=HANDSHAKE, outcome="failed", names=("the id 0", "ping"))
def id_zero_is_a_notification(server):
    server.on_request()(lambda request: DROP if request.get("id") == 0 else None)


@fault("messages/any-id", outcome="failed", names=("the id -1", "tools/list"))
def one_method_needs_a_positive_number(server):
    server.on_request("tools/list")(lambda request: None if str(request.get("id")).isdigit() else error(-32600))


@fault("messages/extra-members", outcome="warned", names=("_meta has", "resources/read"))
def unknown_meta_is_refused(server):
    server.on_request("resources/read")(
        lambda request: error(-32602) if "com.example/unknown" in request.meta else None
    )


@fault("messages/unknown-capabilities", outcome="warned", names="unknown capabilities")
def unknown_extension_is_refused(server):
    @server.on_request()
    def _(request):
        offered = dig(request.meta, "io.modelcontextprotocol/clientCapabilities", "extensions", "com.example/unknown")
        return None if offered is None else error(-32602)


@fault("messages/optional-arguments", outcome="warned", names=("no arguments member", "tools/call"))
def arguments_are_demanded(server):
    server.on_request("tools/call")(lambda request: None if "arguments" in request.params else error(-32602))


def wedged_by(check, method, **where):
    """After one notification, the next request fails."""

    @fault(check, name=f"wedged_by_{method.rpartition('/')[2]}", **where)
    def plant(server):
        @server.on_request()
        def _(request):
            wedged = request.session_state.pop("wedged", False) if "id" in request else None
            if request.method == method:
                request.session_state["wedged"] = True
            return error(-32603) if wedged else None


wedged_by(
    "messages/unknown-notifications",
    "no/such-method",
    revision=HANDSHAKE,
    outcome="warned",
    names=("unknown notifications", "ping"),
)
wedged_by(
    "messages/roots-changed",
    "notifications/roots/list_changed",
    revision=HANDSHAKE,
    outcome="warned",
    names=("roots/list_changed", "ping"),
)


@fault("messages/batch", revision=BATCHING, outcome="failed", names=("accept batches", "-32600"))
@fault("messages/batch", revision=BATCHING, transport="stdio", outcome="failed", names="batch-1")
def batches_are_refused(server):
    server.batch_revisions = []


@fault("messages/batch-without-requests", revision=BATCHING, outcome="failed", names="empty batch")
def empty_batch_gets_an_empty_array(server):
    json = {"Content-Type": "application/json"}
    server.on_http_request()(lambda http: Response(200, json, b"[]") if http.body == b"[]" else None)


@fault("messages/requests-without-ids", revision=HANDSHAKE, outcome="warned", names=("without an id", "ping"))
def read_without_id_wedges_the_session(server):
    @server.on_request()
    def _(request):
        if "id" not in request and request.method == "resources/read":
            request.session_state["wedged"] = True
        elif "id" in request and request.session_state.pop("wedged", False):
            return error(-32603)


@fault(
    "errors/unknown-method",
    transport="stdio",
    revision=HANDSHAKE,
    outcome="failed",
    names=("none came", "notifications/no-such-method"),
)
def notifications_are_told_by_their_name(server):
    server.on_request()(lambda request: DROP if request.method == "notifications/no-such-method" else None)


@fault(
    "errors/invalid-params", revision=HANDSHAKE, outcome="warned", names=("resources/subscribe without uri", "-32602")
)
def subscription_to_nothing_is_accepted(server):
    server.on_request("resources/subscribe")(lambda request: None if "uri" in request.params else result({}))


@fault("messages/extra-members", revision=HANDSHAKE, outcome="warned", names=("_meta has", "resources/read"))
def reads_refuse_any_meta(server):
    server.on_request("resources/read")(lambda request: error(-32602) if "_meta" in request.params else None)


@fault("messages/any-id", revision=HANDSHAKE, outcome="failed", names=('the id "null"', "prompts/get"))
def chatty_server_refuses_odd_ids_on_prompts(server):
    @server.on_request("tools/call", "prompts/get", "resources/read")
    def _(request):
        request.emit({"jsonrpc": "2.0", "method": "notifications/message", "params": {"level": "alert", "data": "Hi"}})
        if request.method == "prompts/get" and not (isinstance(request.get("id"), int) and request["id"] > 0):
            return error(-32600)


@fault("messages/batch", revision=BATCHING, outcome="failed", names="batch-2")
def errors_are_left_out_of_a_batch(server):
    server.on_reply()(lambda reply: DROP if reply.get("id") == "batch-2" else None)


@fault("messages/stray-response", revision=HANDSHAKE, outcome="warned", names=("unknown request", "ping"))
def stray_response_fails_the_next_ping(server):
    @server.on_request()
    def _(request):
        if request.get("id") == "long-finished":
            request.session_state["wedged"] = True
        elif request.method == "ping" and request.session_state.pop("wedged", False):
            return error(-32603)


ids_changed(
    "ids_are_cut_short", lambda id, reply: id[:64] if isinstance(id, str) else id, outcome="failed", names="Long-Mixed"
)
