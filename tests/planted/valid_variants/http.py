import gzip
import itertools
import json
import zlib
from contextlib import closing

from mcp_conformance.jsondata import dig
from tests.planted.harness import Response, valid_variant


def rewritten(events, rewrite, first=b""):
    with closing(events):
        yield first
        for event in events:
            yield from rewrite(event) if event else [b""]


def spread_over_lines(event):
    """The same event with its JSON on many data lines, among comments, an unknown field and another type of event."""
    head, _, data = event.partition(b"data: ")
    if not data.startswith(b"{"):
        return event
    lines = json.dumps(json.loads(data), indent=0).encode().split(b"\n")
    body = b"".join(b"data:" + line + b"\n" for line in lines)
    return (
        b"event: ping\ndata: still here\n\n: note\n" + head.replace(b"event: message\n", b"mood: calm\n") + body + b"\n"
    )


@valid_variant()
@valid_variant(transport="sse")
def every_freedom_of_event_streams(server):
    server.always_stream = True
    line_ends = itertools.cycle([b"\r\n", b"\r"])

    @server.on_http_response()
    def _(response):
        line_end = next(line_ends)

        def rewrite(event):
            text = spread_over_lines(event).replace(b"\n", line_end)
            return [text[:3], text[3:4], text[4:-1], text[-1:]]

        if response.events:
            response.headers["content-type"] = "Text/Event-Stream ; charset=UTF-8"
            response.events = rewritten(response.events, rewrite, first=b"\xef\xbb\xbf:hello\n\n")


@valid_variant()
def behind_a_proxy(server):
    """It compresses, redirects, closes each connection, and at times asks for a pause."""
    requests = itertools.count(1)

    @server.on_http_request()
    def _(http):
        if http.path == "/mcp":
            return Response(307, {"location": "/v1/mcp"})
        if next(requests) in (3, 40):
            return Response(429, {"retry-after": "0"})
        http.path = http.path.removeprefix("/v1")
        return None

    @server.on_http_response()
    def _(response):
        response.headers["connection"] = "close"
        if response.body:
            response.headers |= {"content-encoding": "gzip", "content-type": "Application/JSON; charset=utf-8"}
            response.body = gzip.compress(response.body)
        elif response.events:
            packer = zlib.compressobj(wbits=31)
            response.headers["content-encoding"] = "gzip"
            response.events = rewritten(
                response.events, lambda event: [packer.compress(event) + packer.flush(zlib.Z_SYNC_FLUSH)]
            )


@valid_variant(revision="2025-11-25")
def post_only(server):
    """No GET stream and no DELETE; an Origin is refused in plain text, even its own."""

    @server.on_http_request()
    def _(http):
        if "origin" in http.headers:
            return Response(403, {"content-type": "text/plain"}, b"Forbidden")
        return Response(405) if http.method != "POST" and "last-event-id" not in http.headers else None


@valid_variant(transport="sse")
def response_copied_into_the_body(server):
    replies = {}

    @server.on_reply()
    def _(reply, request):
        replies[dig(reply, "id")] = json.dumps(reply).encode()

    @server.on_http_response()
    def _(response, http):
        if response.status == 202:
            identifier = dig(http.message, "id")
            response.body = replies.pop(identifier, b"Accepted") if isinstance(identifier, int) else b"Accepted"
