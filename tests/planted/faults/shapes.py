"""Messages that break their schema: at least one for each row of conformance/rules/server/shapes.yaml."""

from mcp_conformance.jsondata import dig
from tests.planted.harness import error, fault, notification, result

HANDSHAKE = "2025-11-25"
MISSING = object()
PNG = {"type": "image", "data": "aGVsbG8=", "mimeType": "image/png"}


def member(check, name, method, path, value, **where):
    """Sets or removes one member of a method's results."""

    @fault(check, name=name, **where)
    def plant(server):
        @server.on_result(method)
        def _(found):
            parent = dig(found, *path[:-1])
            if parent is not None and value is MISSING:
                parent.pop(path[-1], None)
            elif parent is not None:
                parent[path[-1]] = value


def tool(check, name, returns=None, revision=None, outcome="", names=(), **definition):
    @fault(check, name=name, revision=revision, outcome=outcome, names=names)
    def plant(server):
        server.add_tool("planted")
        server.on_request("tools/call")(
            lambda request: result(returns) if returns and request.name == "planted" else None
        )
        server.on_listed("planted")(lambda entry: entry | definition)


def block(check, name, content, revision=None, **expected):
    tool(check, name, {"content": [content]}, revision, **expected)


def asks(check, name, outcome="", names=(), **members):
    @fault(check, name=name, outcome=outcome, names=names)
    def plant(server):
        server.add_tool("planted")

        @server.on_request("tools/call")
        def _(request):
            if request.name == "planted" and not request.params.keys() & {"inputResponses", "requestState"}:
                return result({"resultType": "input_required"} | members)
            return None


def sends(check, name, method, change, **where):
    @fault(check, name=name, **where)
    def plant(server):
        server.on_send(method)(lambda message: message | {"params": message["params"] | change})


member(
    "messages/result-type",
    "no_result_type_on_one_method",
    "prompts/list",
    ["resultType"],
    MISSING,
    outcome="failed",
    names=("result/resultType", "prompts/list"),
)
member(
    "messages/result-type",
    "unknown_result_type",
    "resources/read",
    ["resultType"],
    "done",
    outcome="failed",
    names=("resultType", "done"),
)
member(
    "caching/hints",
    "no_ttl",
    "resources/templates/list",
    ["ttlMs"],
    MISSING,
    outcome="failed",
    names=("result/ttlMs", "resources/templates/list"),
)
member(
    "caching/hints",
    "no_scope",
    "resources/read",
    ["cacheScope"],
    MISSING,
    outcome="failed",
    names=("result/cacheScope", "resources/read"),
)
member(
    "caching/ttl",
    "negative_ttl",
    "prompts/list",
    ["ttlMs"],
    -1,
    outcome="failed",
    names=("result/ttlMs", "prompts/list"),
)
member(
    "caching/scope",
    "unknown_scope",
    "server/discover",
    ["cacheScope"],
    "shared",
    outcome="failed",
    names="result/cacheScope",
)
member(
    "resources/uri-template",
    "open_brace",
    "resources/templates/list",
    ["resourceTemplates", 0, "uriTemplate"],
    "a:{",
    outcome="failed",
    names=("uriTemplate", "template a:{"),
)
member(
    "resources/uri",
    "space_in_uri",
    "resources/read",
    ["contents", 0, "uri"],
    "test://a b",
    outcome="failed",
    names="/uri is not a valid URI",
)
member(
    "resources/result-shape",
    "nameless_resource",
    "resources/list",
    ["resources", 0, "name"],
    MISSING,
    outcome="failed",
    names=("/name is missing", "test://static-text"),
)
member(
    "prompts/result-shape",
    "system_role",
    "prompts/get",
    ["messages", 0, "role"],
    "system",
    outcome="failed",
    names=("role", "prompts/get"),
)
member(
    "completion/max-values",
    "too_many_values",
    "completion/complete",
    ["completion", "values"],
    ["a"] * 101,
    outcome="failed",
    names=("completion/values", "completion/complete"),
)
member(
    "completion/result-shape",
    "numbers_for_values",
    "completion/complete",
    ["completion", "values"],
    [1],
    outcome="failed",
    names=("values/0", "completion/complete"),
)
member(
    "handshake/result-shape",
    "no_version",
    "initialize",
    ["serverInfo", "version"],
    MISSING,
    revision=HANDSHAKE,
    outcome="failed",
    names=("serverInfo/version", "initialize"),
)
member(
    "handshake/result-shape",
    "boolean_capability",
    "server/discover",
    ["capabilities", "logging"],
    True,
    outcome="failed",
    names="capabilities/logging",
)
member(
    "messages/schema",
    "meta_is_a_list",
    "prompts/list",
    ["_meta"],
    [],
    revision=HANDSHAKE,
    outcome="failed",
    names=("result/_meta", "prompts/list"),
)

tool(
    "tool-schemas/input-object",
    "array_input",
    inputSchema={"type": "array"},
    outcome="failed",
    names=("inputSchema/type", "tool planted"),
)
tool(
    "tool-schemas/output-object",
    "typeless_output",
    {"content": [], "structuredContent": {}},
    HANDSHAKE,
    outputSchema={},
    outcome="failed",
    names=("outputSchema/type", "tool planted"),
)
tool(
    "tool-schemas/property-objects",
    "boolean_property",
    revision=HANDSHAKE,
    inputSchema={"type": "object", "properties": {"anything": True}},
    outcome="failed",
    names=("properties/anything", "tool planted"),
)
tool("tools/list-shape", "null_description", description=None, outcome="failed", names=("description", "tool planted"))
tool(
    "tools/result-shape",
    "content_is_text",
    {"content": "Planted."},
    outcome="failed",
    names=("result/content", "tools/call"),
)
tool(
    "messages/icon-source",
    "relative_icon",
    icons=[{"src": "icon.png"}],
    outcome="failed",
    names=("src", "tool planted"),
)
tool(
    "messages/icon-source",
    "icon_is_not_base64",
    icons=[{"src": "data:image/png;base64,b'aGk='"}],
    outcome="failed",
    names=("src", "tool planted"),
)

block(
    "messages/annotations",
    "priority_past_one",
    {"type": "text", "text": "a", "annotations": {"priority": 5}},
    outcome="failed",
    names=("annotations/priority", "tools/call"),
)
block(
    "messages/base64",
    "data_uri_for_data",
    PNG | {"data": "data:image/png;base64,aGk="},
    outcome="failed",
    names=("/data", "base64"),
)
block(
    "messages/mime-type",
    "extension_for_media_type",
    PNG | {"mimeType": "png"},
    outcome="failed",
    names=("mimeType", "tools/call"),
)
block(
    "messages/mime-type",
    "image_with_an_audio_type",
    PNG | {"mimeType": "audio/wav"},
    outcome="failed",
    names=("mimeType", "tools/call"),
)
block("messages/content-type", "unknown_block", {"type": "json", "json": {}}, outcome="failed", names='not "json"')
block(
    "messages/content-type",
    "link_too_early",
    {"type": "resource_link", "uri": "a:b", "name": "b"},
    "2025-03-26",
    outcome="failed",
    names='not "resource_link"',
)
block(
    "messages/embedded-resource",
    "resource_without_body",
    {"type": "resource", "resource": {"uri": "a:b"}},
    outcome="failed",
    names="text or blob",
)
block(
    "messages/uri",
    "link_is_a_path",
    {"type": "resource_link", "uri": "notes/a.txt", "name": "a"},
    outcome="failed",
    names="/uri is not a valid URI",
)

asks("input-required/not-empty", "asks_for_nothing", outcome="failed", names="inputRequests or requestState")
asks(
    "input-required/state-string",
    "state_is_an_object",
    requestState={"step": 1},
    outcome="failed",
    names=("result/requestState", "tools/call"),
)
asks(
    "input-required/request-kinds",
    "asks_for_a_ping",
    inputRequests={"a": {"method": "ping"}},
    outcome="failed",
    names='not "ping"',
)
asks(
    "client-features/sampling-request",
    "sampling_without_limit",
    inputRequests={"a": {"method": "sampling/createMessage", "params": {"messages": []}}},
    outcome="failed",
    names=("params/maxTokens", "tools/call"),
)
asks(
    "client-features/elicitation-request",
    "form_without_schema",
    inputRequests={"a": {"method": "elicitation/create", "params": {"message": "Name?"}}},
    outcome="failed",
    names=("params/requestedSchema", "tools/call"),
)

sends(
    "client-features/elicitation-request",
    "null_message",
    "elicitation/create",
    {"message": None},
    revision=HANDSHAKE,
    outcome="failed",
    names=("params/message", "elicitation"),
)
sends(
    "progress/notification-shape",
    "total_is_text",
    "notifications/progress",
    {"total": "100"},
    outcome="failed",
    names=("params/total", "notifications/progress"),
)


@fault("logging/message", revision=HANDSHAKE, outcome="failed", names=("/level", "warn"))
def unknown_log_level(server):
    @server.on_request("tools/call")
    def _(request):
        request.emit(notification("notifications/message", {"level": "warn", "data": "Planted."}))


@fault("resources/blob", outcome="failed", names=("blob", "resources/read"))
def blob_is_not_base64(server):
    server.add_resource("test://planted", {"contents": [{"uri": "test://planted", "blob": "not base64!"}]})


@fault("errors/error-object", outcome="failed", names=("error/message", "no/such-method"))
def error_without_message(server):
    @server.on_reply()
    def _(reply):
        reply.get("error", {}).pop("message", None)


@fault("errors/error-data", outcome="failed", names=("error/data", "tools/call"))
def missing_capability_is_not_named(server):
    server.add_tool("planted")
    server.on_request("tools/call")(lambda request: error(-32021) if request.name == "planted" else None)


def version_error(check, name, change, **where):
    @fault(check, name=name, **where)
    def plant(server):
        @server.on_reply()
        def _(reply):
            if dig(reply, "error", "code") == -32022:
                change(reply["error"])


version_error(
    "errors/error-object",
    "version_error_without_message",
    lambda found: found.pop("message"),
    outcome="failed",
    names="error/message",
)
version_error(
    "errors/error-data",
    "version_error_without_data",
    lambda found: found.pop("data"),
    outcome="failed",
    names="error/data",
)
version_error(
    "errors/error-data",
    "requested_is_missing",
    lambda found: found["data"].pop("requested"),
    outcome="failed",
    names="data/requested",
)
version_error(
    "errors/error-data",
    "supported_is_a_string",
    lambda found: found["data"].update(supported="2026-07-28"),
    transport="stdio",
    outcome="failed",
    names="data/supported",
)
