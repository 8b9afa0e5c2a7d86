from mcp_conformance.jsondata import dig
from mcp_conformance.spec.revisions import STATELESS
from tests.planted.harness import DROP, HANG, Response, fault, keep_open, notification

SESSIONS = "2025-11-25"
VERSION = "mcp-protocol-version"


def method_of(http):
    return dig(http.message, "method")


def ignores(check, name, header, when, **keywords):
    """The server does not look at a header where `when(value, http)` holds."""

    @fault(check, name=name, **keywords)
    def _(server):
        @server.on_http_request()
        def _(http):
            if header in http.headers and when(http.headers[header], http):
                del http.headers[header]


ignores("http/origin", "any_origin", "origin", lambda value, http: True, outcome="failed", names="Origin is foreign")
ignores(
    "http/origin",
    "any_origin",
    "origin",
    lambda value, http: True,
    revision="2025-03-26",
    outcome="failed",
    names="Origin is foreign",
)
ignores(
    "http/origin",
    "any_origin_on_calls",
    "origin",
    lambda value, http: method_of(http) == "tools/call",
    outcome="failed",
    names="tools/call",
)
ignores(
    "http/origin-lookalikes",
    "origin_by_prefix",
    "origin",
    lambda value, _: value.startswith("http://localhost"),
    outcome="failed",
    names="localhost.elsewhere",
)
ignores(
    "http/origin-lookalikes",
    "origin_by_suffix",
    "origin",
    lambda value, _: "-localhost:" in value,
    outcome="failed",
    names="invalid-localhost",
)
ignores(
    "http/origin-on-notification",
    "any_origin_without_id",
    "origin",
    lambda _, http: b'"id"' not in http.body,
    outcome="failed",
    names="Origin is foreign",
)
ignores(
    "http/origin-null",
    "origin_null",
    "origin",
    lambda value, http: value == "null",
    outcome="warned",
    names="Origin is null",
)
ignores(
    "http/origin-on-listen",
    "any_origin_on_listen",
    "origin",
    lambda _, http: "listen" in str(method_of(http)),
    outcome="failed",
    names="subscriptions/listen",
)
for step in ("initialize", "notifications/initialized", "GET", "DELETE"):
    ignores(
        "http/origin-in-session",
        f"any_origin_on_{step.rpartition('/')[2]}",
        "origin",
        lambda value, http, step=step: step in (http.method, method_of(http)),
        revision=SESSIONS,
        outcome="failed",
        names=(step, "Origin is foreign"),
    )
ignores(
    "http/version-header",
    "any_version",
    VERSION,
    lambda value, http: True,
    revision=SESSIONS,
    outcome="failed",
    names="2099-01-01",
)
ignores(
    "http/version-header",
    "any_later_version",
    VERSION,
    lambda value, _: value > "2030",
    revision="2025-06-18",
    outcome="failed",
    names="2099-01-01",
)
ignores(
    "http/version-header-on-calls",
    "any_version_on_calls",
    VERSION,
    lambda value, http: method_of(http) == "tools/call",
    revision=SESSIONS,
    outcome="failed",
    names="tools/call",
)
ignores(
    "http/version-header-everywhere",
    "any_version_on_get",
    VERSION,
    lambda _, http: not http.body,
    revision=SESSIONS,
    outcome="failed",
    names="GET got HTTP 200",
)


@fault("http/origin-lookalikes", outcome="failed", names="DNS rebinding")
def origin_compared_with_host(server):
    @server.on_http_request()
    def _(http):
        if http.headers.get("origin") == f"http://{http.headers['host']}":
            http.headers |= {"origin": "http://localhost", "host": "localhost"}


def refuses(check, name, status, when, **keywords):
    @fault(check, name=name, **keywords)
    def _(server):
        @server.on_http_request()
        def _(http):
            return Response(status) if when(http) else None


refuses(
    "http/content-type-forms",
    "charset_refused",
    415,
    lambda http: ";" in http.headers.get("content-type", ""),
    outcome="warned",
    names="charset=utf-8",
)
refuses(
    "http/content-type-forms",
    "capitals_refused",
    415,
    lambda http: "JSON" in str(http.headers.values()),
    outcome="warned",
    names="Application/JSON",
)
refuses(
    "http/accept-forms",
    "weights_refused",
    406,
    lambda http: "q=" in http.headers.get("accept", ""),
    outcome="warned",
    names="q=0.9",
)
refuses(
    "http/last-event-id-ignored",
    "last_event_id_refused",
    400,
    lambda http: "last-event-id" in http.headers,
    speaks=STATELESS,
    outcome="warned",
    names="Last-Event-ID",
)
refuses(
    "http/get-delete-refused",
    "get_not_found",
    404,
    lambda http: http.method == "GET",
    speaks=STATELESS,
    outcome="warned",
    names="405",
)
refuses(
    "http/session-id-ignored",
    "session_refused",
    404,
    lambda http: "mcp-session-id" in http.headers,
    speaks=STATELESS,
    outcome="warned",
    names="Mcp-Session-Id",
)
refuses(
    "http/version-header-absent",
    "version_demanded",
    400,
    lambda http: method_of(http) == "ping" and VERSION not in http.headers,
    revision=SESSIONS,
    outcome="warned",
    names="no MCP-Protocol-Version",
)


@fault("http/version-header-assumed", revision=SESSIONS, outcome="warned", names="no MCP-Protocol-Version")
def version_demanded_without_sessions(server):
    sessions = []

    @server.on_http_request()
    def _(http):
        if method_of(http) == "ping" and VERSION not in http.headers:
            return Response(400)
        if method_of(http) != "initialize" and sessions:
            http.headers["mcp-session-id"] = sessions[0]
        return None

    @server.on_http_response()
    def _(response):
        if session := response.headers.pop("mcp-session-id", None):
            sessions.append(session)


def wrong_status(check, name, status, when, **keywords):
    @fault(check, name=name, **keywords)
    def _(server):
        @server.on_http_response()
        def _(response, http):
            if when(response, http):
                response.status = status


def has_code(code):
    return lambda response, http: b'"code":%d' % code in response.body.replace(b" ", b"")


wrong_status(
    "http/origin-status",
    "origin_gets_400",
    400,
    lambda response, http: response.status == 403,
    outcome="failed",
    names="Origin got HTTP 400",
)
wrong_status(
    "http/origin-status",
    "origin_on_delete_gets_400",
    400,
    lambda response, http: (response.status, http.method) == (403, "DELETE"),
    revision=SESSIONS,
    outcome="failed",
    names="DELETE",
)
wrong_status(
    "http/unknown-method-status",
    "unknown_method_gets_200",
    200,
    has_code(-32601),
    outcome="failed",
    names="-32601 with HTTP 200",
)
wrong_status(
    "http/missing-meta-status",
    "invalid_params_get_200",
    200,
    has_code(-32602),
    outcome="failed",
    names="-32602 with HTTP 200",
)
wrong_status(
    "http/missing-capability-status",
    "missing_capability_gets_200",
    200,
    has_code(-32021),
    outcome="failed",
    names="-32021 with HTTP 200",
)
wrong_status(
    "http/unsupported-version-status",
    "unsupported_version_gets_200",
    200,
    has_code(-32022),
    outcome="failed",
    names="-32022 with HTTP 200",
)
wrong_status(
    "http/result-status",
    "result_gets_202",
    202,
    lambda response, http: method_of(http) == "prompts/get" and response.status == 200,
    outcome="failed",
    names="HTTP 202",
)
wrong_status(
    "http/accepted-status",
    "accepted_gets_204",
    204,
    lambda response, _: response.status == 202,
    outcome="failed",
    names="HTTP 204",
)
wrong_status(
    "http/accepted-status",
    "response_gets_200",
    200,
    lambda response, http: response.status == 202 and not method_of(http),
    revision=SESSIONS,
    outcome="failed",
    names="a response: got HTTP 200",
)


@fault("http/accepted-status", revision=SESSIONS, outcome="failed", names="HTTP 200 and a body")
def notification_gets_null(server):
    @server.on_http_response()
    def _(response):
        return Response(200, {"content-type": "application/json"}, b"null") if response.status == 202 else None


@fault("http/accepted-status", revision="2025-03-26", outcome="failed", names="HTTP 202 and a body")
def accepted_has_a_body(server):
    @server.on_http_response()
    def _(response):
        if response.status == 202:
            response.body = b"Accepted"


@fault("http/accepted-status", revision=SESSIONS, outcome="failed", names="notifications/initialized")
def notification_is_left_hanging(server):
    @server.on_http_response()
    def _(response, http):
        is_first = method_of(http) == "notifications/initialized" and len(server.sessions) == 1
        return HANG if is_first else None


def wrong_header(check, name, header, value, when, **keywords):
    @fault(check, name=name, **keywords)
    def _(server):
        @server.on_http_response()
        def _(response):
            if response.status == 200 and when(response):
                response.headers[header] = value


wrong_header(
    "http/content-type",
    "json_as_text",
    "content-type",
    "text/plain",
    lambda response: response.body,
    outcome="failed",
    names="text/plain",
)
wrong_header(
    "http/content-type",
    "json_as_stream",
    "content-type",
    "text/event-stream",
    lambda response: response.body,
    outcome="failed",
    names="the body is application/json",
)
wrong_header(
    "http/content-type",
    "stream_as_json",
    "content-type",
    "application/json",
    lambda response: response.events,
    outcome="failed",
    names="the body is text/event-stream",
)
wrong_header(
    "http/no-buffering",
    "buffering_on",
    "x-accel-buffering",
    "yes",
    lambda response: response.events,
    outcome="warned",
    names="X-Accel-Buffering",
)
wrong_header(
    "http/no-session-id",
    "session_minted",
    "mcp-session-id",
    "abc",
    lambda response: True,
    speaks=STATELESS,
    outcome="warned",
    names="Mcp-Session-Id",
)


@fault("http/event-format", outcome="failed", names="blank line")
def last_event_is_not_ended(server):
    @server.on_bytes()
    def _(data):
        return data[:-1] if data.startswith(b"event:") and b'"result"' in data else data


@fault("http/event-format", outcome="failed", names="data:")
def notification_lacks_its_field_name(server):
    @server.on_bytes()
    def _(data):
        return data.replace(b"data: ", b"", 1) if b"notifications/progress" in data else data


@fault("http/event-format", outcome="warned", names="[DONE]")
def stream_ends_with_a_word(server):
    @server.on_bytes()
    def _(data):
        return data + b"data: [DONE]\n\n" if data.startswith(b"event:") and b'"result"' in data else data


@fault("http/event-type", outcome="warned", names="rpc")
def events_have_their_own_type(server):
    @server.on_bytes()
    def _(data):
        return data.replace(b"event: message", b"event: rpc")


@fault("http/stream-ends", outcome="warned", names="stayed open")
def stream_stays_open(server):
    @server.on_http_response()
    def _(response, http):
        if dig(http.message, "params", "name") == "test_tool_with_progress":
            keep_open(response)


@fault("http/stream-related", outcome="failed", names="progress of another request")
def progress_goes_to_a_later_stream(server):
    held = []

    @server.on_send("notifications/progress")
    def _(message):
        if not held:
            held.append(message["params"])
            return DROP
        return None

    @server.on_request("prompts/get")
    def _(request):
        if len(held) == 1:
            held.append(None)
            request.emit(notification("notifications/progress", held[0]))


@fault("http/stream-ends", revision=SESSIONS, outcome="warned", names="notifications/prompts/list_changed")
def notification_follows_the_response(server):
    server.always_stream = True
    server.on_reply("prompts/get")(
        lambda _, request: request.emit_after(notification("notifications/prompts/list_changed", {}))
    )


@fault("http/stream-has-response", outcome="failed", names="prompts/get planted")
@fault("http/stream-has-response", revision=SESSIONS, outcome="warned", names="prompts/get planted")
def stream_of_one_prompt_is_closed_early(server):
    server.add_prompt("planted")

    @server.on_http_response()
    def _(response, http):
        if response.status == 200 and dig(http.message, "params", "name") == "planted":
            return Response(200, {"content-type": "text/event-stream", "x-accel-buffering": "no"}, b": working\n\n")


@fault("http/localhost-binding", launched=True, outcome="warned", names="0.0.0.0")
def listens_on_every_interface(server):
    server.host = "0.0.0.0"


@fault("http/event-format", outcome="failed", names="broken message")
def message_is_cut_short(server):
    @server.on_bytes()
    def _(data):
        return data.replace(b"}\n\n", b"\n\n") if b"notifications/progress" in data else data


@fault("http/valid-notifications", outcome="warned", names=("initialized", "HTTP 500"), revision="2025-11-25")
def empty_responses_break_the_framework(server):
    server.on_http_response()(lambda response: Response(500) if response.status == 202 else None)
