import json

from mcp_conformance.jsondata import dig
from tests.planted.harness import DROP, Response, fault


def ignores_origin(check, verb):
    @fault(check, transport="sse", name=f"any_origin_on_{verb}", outcome="failed", names="Origin is foreign")
    def _(server):
        @server.on_http_request()
        def _(http):
            if http.method == verb:
                http.headers.pop("origin", None)


ignores_origin("sse/origin", "POST")
ignores_origin("sse/origin-on-stream", "GET")


@fault("sse/stream", transport="sse", outcome="failed", names="text/plain")
def stream_as_text(server):
    @server.on_http_response()
    def _(response):
        if response.events:
            response.headers["content-type"] = "text/plain"


def rewrites(check, name, old, new, **keywords):
    @fault(check, transport="sse", name=name, **keywords)
    def _(server):
        @server.on_bytes()
        def _(data):
            return data.replace(old, new)


GREETING = b'{"jsonrpc":"2.0","id":"hello","method":"ping"}'
rewrites(
    "sse/message-events", "events_have_their_own_type", b"event: message", b"event: rpc", outcome="failed", names="rpc"
)
rewrites(
    "sse/event-format",
    "json_outside_a_field",
    b"event: message\n",
    b"event: message\n" + GREETING + b"\n",
    outcome="failed",
    names="data:",
)
rewrites(
    "sse/event-format",
    "keep_alive_as_data",
    b"event: message\n",
    b"data: ping\n\nevent: message\n",
    outcome="warned",
    names="ping",
)
rewrites(
    "sse/endpoint-event",
    "message_before_endpoint",
    b"event: endpoint",
    b'data: {"jsonrpc":"2.0","method":"notifications/ready"}\n\nevent: endpoint',
    outcome="failed",
    names="before the endpoint event",
)


@fault("sse/message-events", transport="sse", outcome="failed", names="in reply to the POST")
def result_in_the_body(server):
    replies = {}

    @server.on_reply("initialize", "ping")
    def _(reply, request):
        replies[request.http.connection] = reply
        return DROP

    @server.on_http_response()
    def _(response, http):
        reply = replies.pop(http.connection, None)
        return reply and Response(200, {"content-type": "application/json"}, json.dumps(reply).encode())


@fault("sse/post-accepted", transport="sse", outcome="failed", names="notifications/initialized")
def notification_gets_400(server):
    @server.on_http_response()
    def _(response, http):
        if dig(http.message, "method") == "notifications/initialized":
            response.status = 400
