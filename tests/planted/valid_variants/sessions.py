import re

from mcp_conformance.jsondata import dig
from tests.planted.harness import Response, valid_variant

HEADER = "mcp-session-id"


@valid_variant(revision="2025-11-25")
def no_session_ids(server):
    """Nor a GET stream, nor event ids: all clients share what the first one agreed."""
    sessions = []
    del server.tools["test_reconnection"], server.capabilities["tasks"]  # both need to tell clients apart

    @server.on_request("initialize")
    def _(request):
        request.params["capabilities"] = {}  # it cannot tell which client declared what, so it asks none

    @server.on_http_request()
    def _(http):
        if http.method != "POST":
            return Response(405)
        http.headers.pop(HEADER, None)
        if dig(http.message, "method") != "initialize" and sessions:
            http.headers[HEADER] = sessions[0]
        return None

    @server.on_http_response()
    def _(response):
        if session := response.headers.pop(HEADER, None):
            sessions.append(session)

    @server.on_bytes()
    def _(data):
        return re.sub(rb"^id: .*\n", b"", data)


@valid_variant(revision="2025-11-25")
def a_new_session_ends_the_last(server):
    newest = []

    @server.on_http_request()
    def _(http):
        return Response(404) if HEADER in http.headers and [http.headers[HEADER]] != newest else None

    @server.on_http_response()
    def _(response, http):
        if dig(http.message, "method") == "initialize" and HEADER in response.headers:
            newest[:] = [response.headers[HEADER]]


@valid_variant(revision="2025-11-25")
def a_second_session_is_refused(server):
    held = set()

    @server.on_http_request()
    def _(http):
        if held and HEADER not in http.headers and dig(http.message, "method") == "initialize":
            return Response(503)

    @server.on_http_response()
    def _(response, http):
        if http.method == "DELETE" and response.status < 300:
            held.clear()
        elif dig(http.message, "method") == "initialize" and HEADER in response.headers:
            held.add(response.headers[HEADER])
