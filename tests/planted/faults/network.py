import time

from tests.planted.harness import Response, fault


def late_bodies(server, misread):
    """Passes each body that the server had to wait for through `misread(body, first_piece)`."""
    from mcp_conformance.reference.web import Connection

    class Watching(Connection):
        def _read(self, size, room):
            started, first = time.monotonic(), self.rfile.peek(1)[:size] if size else b""
            body = super()._read(size, room)
            return misread(body, first) if time.monotonic() - started > 0.03 else body

    server.connection_class = Watching


@fault("network/split-body", outcome="failed", names=("inside a character", "came back as"))
def each_piece_is_decoded_alone(server):
    def misread(body, first):
        return (first.decode(errors="replace") + body[len(first) :].decode(errors="replace")).encode()

    late_bodies(server, misread)


@fault("network/split-body", outcome="failed", names=("two pieces", "-32700"), revision="2025-11-25")
def only_the_first_piece_is_read(server):
    late_bodies(server, lambda body, first: first)


@fault("network/chunked-body", outcome="warned", names=("chunked", "-32700"))
def body_is_read_by_content_length_alone(server):
    @server.on_http_request()
    def _(http):
        if "transfer-encoding" in http.headers:
            http.body = b""


@fault("network/large-body", outcome="warned", names=("250 kB", "HTTP 413"))
@fault("network/large-body", outcome="warned", names="HTTP 413", transport="sse")
def body_parser_has_a_limit_of_100_kb(server):
    server.on_http_request()(lambda http: Response(413) if len(http.body) > 102_400 else None)
