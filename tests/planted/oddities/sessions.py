import re

from mcp_conformance.jsondata import dig
from tests.planted.harness import Response, oddity

HEADER = "mcp-session-id"


@oddity(revision="2025-11-25")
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
