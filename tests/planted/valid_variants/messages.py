"""What JSON, JSON-RPC and stdio allow, and a naive client trips on."""

import json
import sys

from mcp_conformance.jsondata import dig
from tests.planted.harness import DROP, Response, valid_variant

UNREAD = (-32700, -32600)


@valid_variant(transport="stdio")
def terse_on_stdio(server):
    """Silent after malformed lines, refusing long ones, with CRLF, spaces, escapes and reversed keys, and noisy."""
    server.on_start()(lambda: print("ERROR: only a log line", file=sys.stderr))
    server.on_reply()(lambda reply, request: DROP if _is_unread(reply) and not _has_valid_envelope(request) else None)

    @server.on_line()
    def _(line):
        if len(line) > 100_000:
            server.write(b'{"jsonrpc":"2.0","id":null,"error":{"code":-32600,"message":"Too long"}}\n')
            return DROP

    @server.on_bytes()
    def _(data):
        text = json.dumps(dict(reversed(json.loads(data).items()))).replace("/", "\\/")
        return f" {text} \r\n".encode()


@valid_variant()
def refusals_are_not_json_rpc(server):
    @server.on_http_request()
    def _(http):
        if b"\xff" in http.body:
            failure = b'{"jsonrpc":"2.0","id":null,"error":{"code":-32603,"message":"Not text"}}'
            return Response(400, {"Content-Type": "application/json"}, failure)
        if http.method == "POST" and not http.body.startswith((b'{"jsonrpc":"2.0"', b"[")):
            return Response(400, {"Content-Type": "application/json"}, b'{"id":"req_1","error":"bad request"}')
        return None

    server.on_reply()(lambda reply: reply | {"id": None} if _is_unread(reply) and "id" not in reply else None)


@valid_variant()
def rich_metadata(server):
    """Every valid form of key, and data that only looks like metadata."""
    meta = {
        "": 1,
        "com.example/": 2,
        "a-1.b/c_d.e-f": 3,
        "com.example.mcp/key": 4,
        "openai/widget": {"_meta": {"_": 1}},
    }
    trace = {"traceparent": f"00-{'a1' * 16}-{'b2' * 8}-01", "tracestate": "a=1, b@c=x:y", "baggage": "k=v;p, l=%20"}
    icons = [{"src": "data:image/svg+xml,%3Csvg%2F%3E", "sizes": ["any"]}, {"src": "HTTPS://a.invalid/i.png"}]
    data = {"_meta": {"not a key": 1}, "icons": [{"src": "file:///a"}], "text": "a\u2028b \ud83d", "big": 10**30}
    text = {"type": "text", "text": json.dumps(data), "annotations": {"priority": 0, "lastModified": "2025-03-01"}}
    outcome = {"content": [text], "structuredContent": data, "_meta": meta | trace, "unknown": None}
    server.add_tool("rich", outcome, icons=icons, _meta=meta)


@valid_variant(revision="2026-07-28")
def a_request_without_the_version_header_is_served_as_2025_03_26(server):
    @server.on_http_request()
    def _(http):
        if "mcp-protocol-version" not in http.headers and dig(http.message, "params", "_meta") and "id" in http.message:
            reply = {"jsonrpc": "2.0", "id": http.message["id"], "result": {"tools": []}}
            return Response(200, {"Content-Type": "application/json"}, json.dumps(reply).encode())


@valid_variant(revision="2025-11-25", transport="stdio")
def pings_with_the_ids_of_the_clients_requests(server):
    """Each direction has ids of its own."""
    ping = {"jsonrpc": "2.0", "method": "ping"}
    server.on_result("prompts/list")(lambda page, request: request.emit(ping | {"id": request["id"]}))


@valid_variant(revision="2025-11-25")
def sends_notifications_of_its_own_and_extra_members(server):
    server.on_result("tools/call")(
        lambda found, request: request.emit({"jsonrpc": "2.0", "method": "com.example/tick"})
    )
    server.on_reply()(lambda reply: reply | {"servedBy": "node-1"})


@valid_variant(revision="2025-03-26")
def answers_a_batch_in_another_order(server):
    server.on_bytes()(lambda data: json.dumps(json.loads(data)[::-1]).encode() if data.startswith(b"[") else data)


def _is_unread(reply):
    return dig(reply, "error", "code") in UNREAD


def _has_valid_envelope(request):
    return request.get("jsonrpc") == "2.0" and request.method and isinstance(request.get("id"), str | int)
