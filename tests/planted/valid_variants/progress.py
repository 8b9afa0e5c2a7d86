from tests.planted.harness import DROP, error, valid_variant


@valid_variant(transport="stdio")
def sparse_progress_and_late_cancellations(server):
    """Progress is fractional, or not sent. A cancellation is read only once its call has been answered."""

    @server.on_request("notifications/cancelled")
    def _(cancellation):
        for call in list(cancellation.session.calls):
            if call.params.get("name") == "test_slow":
                call.finished.wait(1)

    @server.on_send("notifications/progress")
    def _(message):
        params = message["params"]
        params["progress"] = params["progress"] / 3 - 1
        del params["total"]
        return DROP if params["progressToken"] == 0 else None


@valid_variant(revision="2025-11-25")
def reports_progress_on_lists_with_a_growing_total(server):
    @server.on_request("tools/list", "prompts/list")
    def _(request):
        request.progress(0, 1)
        request.progress(0.5, 10)


@valid_variant(revision="2026-07-28", transport="stdio")
def refuses_calls_that_overlap(server):
    @server.on_request("tools/call")
    def _(request):
        is_busy = any(call.params.get("name") == request.name for call in list(request.session.calls))
        return error(-32603, "Busy") if is_busy and request.name == "test_tool_with_progress" else None
