import os

from tests.planted.harness import Response, error, fault


@fault("setup/testable", outcome="error", names=("tools/list", "database is down"))
def a_declared_list_cannot_be_read(server):
    @server.on_request("tools/list")
    def _():
        return error(-32603, "The database is down")


@fault("setup/testable", outcome="error", names="HTTP 503", revision="2025-11-25")
def everything_is_refused_after_the_handshake(server):
    @server.on_http_request()
    def _(http):
        if "mcp-session-id" in http.headers:
            return Response(503, {}, b"Service unavailable")


@fault("setup/testable", outcome="error", names=("prompts/list", "after page 1"))
def the_second_page_of_a_list_fails(server):
    @server.on_result("prompts/list")
    def _(result, request):
        result["nextCursor"] = "second"

    @server.on_request("prompts/list")
    def _(request):
        if request.params.get("cursor") == "second":
            return error(-32603)


@fault("setup/testable", outcome="error", names=("status 139", "dropped: ping"), revision="2025-11-25", launched=True)
def the_first_ping_ends_the_process(server):
    server.on_request("ping")(lambda: os._exit(139))
