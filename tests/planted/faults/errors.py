from mcp_conformance.jsondata import dig
from tests.planted.harness import DROP, Response, error, fault, result

HANDSHAKE = "2025-11-25"


def recoded(check, name, old, new, **where):
    @fault(check, name=name, **where)
    def plant(server):
        @server.on_reply()
        def _(reply):
            if dig(reply, "error", "code") == old:
                reply["error"]["code"] = new


def tool_fails(check, name, *answer, **where):
    @fault(check, name=name, **where)
    def plant(server):
        server.add_tool("planted")
        server.on_request("tools/call")(lambda request: error(*answer) if request.name == "planted" else None)


recoded(
    "errors/unknown-method",
    "unknown_method_gets_invalid_params",
    -32601,
    -32602,
    outcome="failed",
    names=("-32601", "no/such-method"),
)
recoded(
    "errors/parse-error-code",
    "garbage_is_an_internal_error",
    -32700,
    -32603,
    outcome="warned",
    names=('"this is not JSON"', "-32700"),
)
recoded(
    "errors/parse-error-code",
    "garbage_is_an_invalid_request",
    -32700,
    -32600,
    transport="stdio",
    outcome="warned",
    names=('"this is not JSON"', "-32700"),
)
recoded(
    "errors/invalid-request-code",
    "bad_envelope_is_a_parse_error",
    -32600,
    -32700,
    revision=HANDSHAKE,
    outcome="warned",
    names="-32600",
)
recoded(
    "errors/invalid-params-code",
    "bad_params_are_an_internal_error",
    -32602,
    -32603,
    revision=HANDSHAKE,
    outcome="warned",
    names=("-32602", "tools/call"),
)

tool_fails("errors/reserved-range", "code_in_reserved_range", -32050, outcome="failed", names=("-32050", "tools/call"))
tool_fails("errors/retired-codes", "retired_code", -32042, outcome="failed", names=("-32042", "tools/call"))
tool_fails("errors/legacy-range", "code_in_legacy_range", -32000, outcome="warned", names=("-32000", "tools/call"))
tool_fails(
    "errors/application-range", "code_in_json_rpc_range", -32500, outcome="warned", names=("-32500", "tools/call")
)
tool_fails(
    "errors/defined-meaning", "header_mismatch_for_a_failure", -32020, outcome="failed", names=("-32020", "tools/call")
)
tool_fails(
    "errors/defined-meaning",
    "declared_capability_missing",
    -32021,
    "No",
    {"requiredCapabilities": {"roots": {}}},
    outcome="failed",
    names=("-32021", "tools/call"),
)
tool_fails(
    "errors/concise-message",
    "stack_trace",
    -32603,
    "Error: no\n    at run (a.js:1:2)\n    at main (a.js:9:2)",
    outcome="warned",
    names=("stack trace", "tools/call"),
)


@fault("errors/unknown-method", transport="stdio", outcome="failed", names=("none came", "no/such-method"))
def unknown_method_is_ignored(server):
    server.on_reply()(lambda reply: DROP if dig(reply, "error", "code") == -32601 else None)


@fault("errors/unknown-method", outcome="failed", names="Tools/List")
def methods_match_in_any_case(server):
    server.on_request("Tools/List")(lambda request: request | {"method": "tools/list"})


@fault("errors/parse-error", transport="stdio", revision=HANDSHAKE, outcome="warned", names="cut short")
def broken_json_is_mended(server):
    server.on_line()(lambda line: line.rstrip() + b"}" if line.rstrip().endswith(b'"') else line)


@fault("errors/invalid-request", outcome="warned", names="id is an object")
@fault("errors/invalid-request", transport="stdio", outcome="warned", names="id is an object")
def any_type_of_id_is_served(server):
    server.on_request()(lambda request: result({}) if isinstance(request.get("id"), dict) else None)


@fault("errors/strict-envelope", outcome="warned", names='jsonrpc is "1.0"')
@fault(
    "errors/strict-envelope",
    transport="stdio",
    revision=HANDSHAKE,
    outcome="warned",
    names=('jsonrpc is "1.0"', "ping"),
)
def any_json_rpc_version_is_served(server):
    server.on_request()(lambda request: request | {"jsonrpc": "2.0"})


@fault("errors/blank-line", transport="stdio", revision=HANDSHAKE, outcome="warned", names="blank line")
def blank_line_is_taken_for_a_ping(server):
    server.on_line()(lambda line: None if line.strip() else b'{"jsonrpc":"2.0","id":"blank","method":"ping"}\n')


@fault("errors/incomplete-initialize", revision=HANDSHAKE, outcome="warned", names=("no clientInfo", "initialize"))
def initialize_without_client_raises_an_exception(server):
    @server.on_http_request()
    def _(http):
        incomplete = dig(http.message, "method") == "initialize" and not dig(http.message, "params", "clientInfo")
        return Response(500) if incomplete else None


@fault("errors/error-object", revision=HANDSHAKE, outcome="failed", names=("error/message", "initialize"))
def refusal_of_initialize_has_no_message(server):
    @server.on_reply("initialize")
    def _(reply):
        reply.get("error", {}).pop("message", None)


@fault("errors/null-id", outcome="warned", names="id is null")
def null_id_is_served(server):
    server.on_request()(lambda request: result({}) if request.get("id", 0) is None else None)


@fault("errors/invalid-params", revision=HANDSHAKE, outcome="warned", names=("resources/read without uri", "-32602"))
def read_without_uri_is_served(server):
    server.on_request("resources/read")(lambda request: None if request.name else result({"contents": []}))


@fault("errors/unreadable-id", outcome="failed", names="the id 0")
def parse_error_has_a_made_up_id(server):
    server.on_reply()(lambda reply: reply | {"id": 0} if dig(reply, "error", "code") == -32700 else None)


@fault("errors/requests-answered", transport="stdio", outcome="failed", names=("none came", "prompts/get"))
def one_prompt_is_never_answered(server):
    server.add_prompt("planted")
    server.on_request("prompts/get")(lambda request: DROP if request.name == "planted" else None)


@fault("errors/survives-bad-input", transport="stdio", outcome="warned", names='"this is not JSON"')
def dies_of_garbage(server):
    server.on_line()(lambda line: None if line.startswith(b"{") else server.crash())


@fault("errors/survives-bad-input", transport="stdio", revision=HANDSHAKE, outcome="warned", names="empty input")
def dies_of_a_blank_line(server):
    server.on_line()(lambda line: None if line.strip() else server.crash(0))


@fault(
    "errors/survives-bad-input",
    transport="stdio",
    outcome="warned",
    names=("exited with status", "notifications/no-such-thing"),
)
def dies_of_an_unknown_notification(server):
    server.on_request("notifications/no-such-thing")(lambda request: server.crash())


@fault("errors/survives-bad-input", outcome="warned", names='"this is not JSON"')
def garbage_raises_an_exception(server):
    server.on_http_request()(lambda http: Response(500) if http.body.startswith(b"this") else None)


@fault("errors/survives-bad-input", transport="stdio", revision=HANDSHAKE, outcome="warned", names='"null"')
def dies_of_null(server):
    server.on_line()(lambda line: server.crash() if line.strip() == b"null" else None)


@fault("errors/parse-error", revision=HANDSHAKE, outcome="warned", names="it is not JSON")
def garbage_is_accepted(server):
    server.on_http_request()(lambda http: Response(202) if http.body.startswith(b"this") else None)


@fault("errors/parse-error-code", transport="stdio", outcome="warned", names=('"this is not JSON"', "-32700"))
def parse_error_is_bare_text(server):
    server.on_reply()(lambda reply: reply | {"error": "Bad JSON"} if dig(reply, "error", "code") == -32700 else None)


@fault("errors/unknown-method", revision=HANDSHAKE, outcome="failed", names="roots/list")
def a_clients_method_is_served(server):
    server.on_request("roots/list")(lambda request: result({"roots": []}))


recoded(
    "errors/unknown-method",
    "unknown_method_gets_invalid_params",
    -32601,
    -32602,
    revision=HANDSHAKE,
    outcome="warned",
    names=("-32601", "no/such-method"),
)


def breaks_after_an_unknown_method(name, afterwards, names, transport="stdio", **where):
    names = (*names, "no/such-method")

    @fault("errors/served-after-unknown-method", name=name, transport=transport, outcome="failed", names=names, **where)
    def _(server):
        @server.on_reply()
        def _(reply, request):
            state = request.session_state if request.http else request.connection_state
            if state.get("broken"):
                return afterwards
            if request.method == "no/such-method":
                state["broken"] = True
            return None


breaks_after_an_unknown_method("fails_after_an_unknown_method", error(-32603), ("ping", "-32603"), revision=HANDSHAKE)
breaks_after_an_unknown_method("finds_nothing_after_an_unknown_method", error(-32601), ("server/discover", "-32601"))
breaks_after_an_unknown_method(
    "session_fails_after_an_unknown_method", error(-32603), ("ping",), "http", revision=HANDSHAKE
)
breaks_after_an_unknown_method("silent_after_an_unknown_method", DROP, ("none came",))
