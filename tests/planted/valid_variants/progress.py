from tests.planted.harness import DROP, valid_variant


@valid_variant(transport="stdio")
def sparse_progress_and_late_cancellations(server):
    """Progress is fractional, or not sent. A cancellation is read only once its call has been answered."""

    @server.on_request("notifications/cancelled")
    def _(notice):
        for call in list(notice.session.calls):
            if call.params.get("name") == "test_slow":
                call.finished.wait(1)

    @server.on_send("notifications/progress")
    def _(message):
        params = message["params"]
        params["progress"] = params["progress"] / 3 - 1
        del params["total"]
        return DROP if params["progressToken"] == 0 else None
