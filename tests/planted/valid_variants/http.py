import gzip
import itertools
import json
import zlib
from contextlib import closing

from mcp_conformance.jsondata import dig
from tests.planted.harness import Response, valid_variant

SESSIONS, NEWEST = "2025-11-25", "2026-07-28"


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
    """It compresses, closes each connection, and at times asks for a pause."""
    requests = itertools.count(1)

    @server.on_http_request()
    def _(http):
        return Response(429, {"retry-after": "0"}) if next(requests) in (3, 40) else None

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


@valid_variant(revision=SESSIONS)
def post_only(server):
    """No GET stream and no DELETE; an Origin is refused in plain text, even its own."""

    @server.on_http_request()
    def _(http):
        if "origin" in http.headers:
            return Response(403, {"content-type": "text/plain"}, b"Forbidden")
        return Response(405) if http.method != "POST" and "last-event-id" not in http.headers else None


@valid_variant(revision=NEWEST)
def proxy_removes_the_buffering_header(server):
    @server.on_http_response()
    def _(response):
        response.headers.pop("x-accel-buffering", None)
        response.headers["server"] = "nginx/1.22.1"


@valid_variant(revision=SESSIONS)
def each_request_is_redirected_to_a_url_for_one_use(server):
    unused, numbers = set(), itertools.count()

    @server.on_http_request()
    def _(http):
        if http.path == "/mcp":
            unused.add(path := f"/run/{next(numbers)}")
            return Response(307, {"location": path})
        if http.path not in unused:
            return Response(410)
        unused.remove(http.path)
        http.path = "/mcp"
        return None


@valid_variant(revision=NEWEST)
def foreign_host_is_refused_before_its_origin(server):
    server.on_http_request()(lambda http: Response(421) if ".invalid" in http.headers["host"] else None)


@valid_variant(revision=NEWEST)
def notifications_are_refused_before_their_origin_is_read(server):
    """This revision defines none over HTTP."""
    server.on_http_request()(lambda http: Response(400) if http.body and dig(http.message, "id") is None else None)


@valid_variant(revision=SESSIONS)
def unsupported_version_is_refused_in_plain_text(server):
    @server.on_http_response()
    def _(response):
        if b"Unsupported MCP-Protocol-Version" in response.body:
            return Response(400, {"content-type": "text/plain"}, b"Bad Request")
        return None


@valid_variant(revision=NEWEST)
def whole_stream_comes_at_once_with_a_length(server):
    server.always_stream = True

    @server.on_http_response()
    def _(response, http):
        if response.events and dig(http.message, "method") != "subscriptions/listen":
            response.body, response.events = b"".join(response.events), None


@valid_variant(revision=NEWEST)
def comments_follow_the_response(server):
    server.always_stream = True
    server.on_bytes()(lambda data: data + b": done\n\n" if data.startswith(b"event:") else data)


@valid_variant(revision=NEWEST)
def json_is_chunked_and_surrounded_by_white_space(server):
    @server.on_http_response()
    def _(response):
        if response.status == 200 and response.body:
            parts, response.body = [b" \n", response.body[:9], response.body[9:], b"\r\n"], b""
            response.events = (part for part in parts)
