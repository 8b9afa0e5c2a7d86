from tests.planted.harness import DROP, oddity


@oddity(transport="stdio")
def sparse_progress_and_blocking_calls(server):
    """Calls hold up all input, so a cancellation always comes too late. Progress is fractional, or not sent."""
    server.methods["tools/call"] = server.methods["tools/call"]._replace(waits=False)
    for name in [name for name in server.tools if "sampling" in name or "elicitation" in name or "input" in name]:
        del server.tools[name]  # they would wait for an answer that is never read

    @server.on_send("notifications/progress")
    def _(message):
        params = message["params"]
        params["progress"] = params["progress"] / 3 - 1
        del params["total"]
        return DROP if params["progressToken"] == 0 else None
