from mcp_conformance.jsondata import dig
from tests.planted.harness import Response, error, valid_variant

CANCELLED = "notifications/cancelled"
SESSION, STATELESS = "2025-11-25", "2026-07-28"


@valid_variant(revision=SESSION)
def refuses_an_unknown_cancellation_over_http(server):
    body = b'{"jsonrpc":"2.0","error":{"code":-32602,"message":"No such request"}}'
    refusal = Response(400, {"Content-Type": "application/json"}, body)
    server.on_http_request()(lambda http: refusal if dig(http.message, "params", "requestId") == "never-sent" else None)


@valid_variant(revision=STATELESS, transport="stdio")
def reports_progress_once_more_as_it_stops(server):
    @server.on_request(CANCELLED)
    def _(cancellation):
        for call in list(cancellation.session.calls):
            if call.id == cancellation.params.get("requestId"):
                call.progress(1000, 1000)


@valid_variant(revision=SESSION, transport="stdio")
def runs_a_slow_tool_for_one_caller_at_a_time(server):
    del server.tools["test_slow"]

    @server.on_request("tools/call")
    def _(request):
        is_busy = any(call.meta.get("progressToken") == "to-be-cancelled" for call in list(request.session.calls))
        return error(-32603, "The earlier call was not cancelled") if is_busy else None
