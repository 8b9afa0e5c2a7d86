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


def tool(check, name, outcome=None, revision=None, **definition):
    @fault(check, name=name, revision=revision)
    def plant(server):
        server.add_tool("planted")
        server.on_request("tools/call")(
            lambda request: result(outcome) if outcome and request.name == "planted" else None
        )
        server.on_listed("planted")(lambda entry: entry | definition)


def block(check, name, content, revision=None):
    tool(check, name, {"content": [content]}, revision)


def asks(check, name, **members):
    @fault(check, name=name)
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


member("messages/result-type", "no_result_type_on_one_method", "prompts/list", ["resultType"], MISSING)
member("messages/result-type", "unknown_result_type", "resources/read", ["resultType"], "done")
member("caching/hints", "no_ttl", "resources/templates/list", ["ttlMs"], MISSING)
member("caching/hints", "no_scope", "resources/read", ["cacheScope"], MISSING)
member("caching/ttl", "negative_ttl", "prompts/list", ["ttlMs"], -1)
member("caching/scope", "unknown_scope", "server/discover", ["cacheScope"], "shared")
member(
    "resources/uri-template", "open_brace", "resources/templates/list", ["resourceTemplates", 0, "uriTemplate"], "a:{"
)
member("resources/uri", "space_in_uri", "resources/read", ["contents", 0, "uri"], "test://a b")
member("resources/result-shape", "nameless_resource", "resources/list", ["resources", 0, "name"], MISSING)
member("prompts/result-shape", "system_role", "prompts/get", ["messages", 0, "role"], "system")
member("completion/max-values", "too_many_values", "completion/complete", ["completion", "values"], ["a"] * 101)
member("completion/result-shape", "numbers_for_values", "completion/complete", ["completion", "values"], [1])
member("handshake/result-shape", "no_version", "initialize", ["serverInfo", "version"], MISSING, revision=HANDSHAKE)
member("handshake/result-shape", "boolean_capability", "server/discover", ["capabilities", "logging"], True)
member("messages/schema", "meta_is_a_list", "prompts/list", ["_meta"], [], revision=HANDSHAKE)

tool("tool-schemas/input-object", "array_input", inputSchema={"type": "array"})
tool(
    "tool-schemas/output-object",
    "typeless_output",
    {"content": [], "structuredContent": {}},
    HANDSHAKE,
    outputSchema={},
)
tool(
    "tool-schemas/property-objects",
    "boolean_property",
    revision=HANDSHAKE,
    inputSchema={"type": "object", "properties": {"anything": True}},
)
tool("tools/list-shape", "null_description", description=None)
tool("tools/result-shape", "content_is_text", {"content": "Planted."})
tool("messages/icon-source", "relative_icon", icons=[{"src": "icon.png"}])
tool("messages/icon-source", "icon_is_not_base64", icons=[{"src": "data:image/png;base64,b'aGk='"}])

block("messages/annotations", "priority_past_one", {"type": "text", "text": "a", "annotations": {"priority": 5}})
block("messages/base64", "data_uri_for_data", PNG | {"data": "data:image/png;base64,aGk="})
block("messages/mime-type", "extension_for_media_type", PNG | {"mimeType": "png"})
block("messages/mime-type", "image_with_an_audio_type", PNG | {"mimeType": "audio/wav"})
block("messages/content-type", "unknown_block", {"type": "json", "json": {}})
block("messages/content-type", "link_too_early", {"type": "resource_link", "uri": "a:b", "name": "b"}, "2025-03-26")
block("messages/embedded-resource", "resource_without_body", {"type": "resource", "resource": {"uri": "a:b"}})
block("messages/uri", "link_is_a_path", {"type": "resource_link", "uri": "notes/a.txt", "name": "a"})

asks("input-required/not-empty", "asks_for_nothing")
asks("input-required/state-string", "state_is_an_object", requestState={"step": 1})
asks("input-required/request-kinds", "asks_for_a_ping", inputRequests={"a": {"method": "ping"}})
asks(
    "client-features/sampling-request",
    "sampling_without_limit",
    inputRequests={"a": {"method": "sampling/createMessage", "params": {"messages": []}}},
)
asks(
    "client-features/elicitation-request",
    "form_without_schema",
    inputRequests={"a": {"method": "elicitation/create", "params": {"message": "Name?"}}},
)

sends(
    "client-features/elicitation-request", "null_message", "elicitation/create", {"message": None}, revision=HANDSHAKE
)
sends("progress/notification-shape", "total_is_text", "notifications/progress", {"total": "100"})


@fault("logging/message", revision=HANDSHAKE)
def unknown_log_level(server):
    @server.on_request("tools/call")
    def _(request):
        request.emit(notification("notifications/message", {"level": "warn", "data": "Planted."}))


@fault("resources/blob")
def blob_is_not_base64(server):
    server.add_resource("test://planted", {"contents": [{"uri": "test://planted", "blob": "not base64!"}]})


@fault("errors/error-object")
def error_without_message(server):
    @server.on_reply()
    def _(reply):
        reply.get("error", {}).pop("message", None)


@fault("errors/error-data")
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


version_error("errors/error-object", "version_error_without_message", lambda found: found.pop("message"))
version_error("errors/error-data", "version_error_without_data", lambda found: found.pop("data"))
version_error("errors/error-data", "requested_is_missing", lambda found: found["data"].pop("requested"))
version_error(
    "errors/error-data",
    "supported_is_a_string",
    lambda found: found["data"].update(supported="2026-07-28"),
    transport="stdio",
)
