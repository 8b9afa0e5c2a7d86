import threading

from mcp_conformance.reference.subjects import text_result
from tests.planted.harness import DROP, error, fault, notification

CANCELLED = "notifications/cancelled"
SESSION = "2025-11-25"


def slow_down(server):
    """Leaves only the official fixture to cancel, at a pace that a loaded machine can follow."""

    def run(call):
        for step in range(3):
            call.progress(step, 2)
            call.pause(0.15)
        return text_result("Done.")

    del server.tools["test_slow"]
    server.tools["test_tool_with_progress"].run = run


def named_by(notice):
    return [call for call in list(notice.session.calls) if call.id == notice.params.get("requestId")]


@fault("cancellation/no-response", transport="stdio")
@fault("cancellation/no-response", transport="sse")
def cancelled_request_gets_an_error(server):
    slow_down(server)

    @server.on_request(CANCELLED)
    def _(notice):
        for call in named_by(notice):
            if call.method == "tools/call":
                server.fail(call, {"code": 0, "message": "Request cancelled"})


@fault("cancellation/stopped", transport="stdio")
@fault("cancellation/stopped", transport="stdio", revision=SESSION)
def cancellations_are_ignored(server):
    slow_down(server)
    server.notifications[CANCELLED] = lambda call: None


@fault("cancellation/no-progress", transport="stdio")
def only_the_response_is_dropped(server):
    slow_down(server)
    dropped = []

    @server.on_request(CANCELLED)
    def _(notice):
        calls = [call for call in named_by(notice) if call.method == "tools/call"]
        dropped.extend(calls)
        return DROP if calls else None

    @server.on_reply("tools/call")
    def _(reply, request):
        return DROP if request.call in dropped else None


@fault("cancellation/running-request", transport="stdio")
def cancelling_a_call_kills_the_server(server):
    slow_down(server)

    @server.on_request(CANCELLED)
    def _(notice):
        if any(call.method == "tools/call" for call in named_by(notice)):
            server.crash()


@fault("cancellation/running-request", revision=SESSION)
def cancellation_aborts_other_calls(server):
    slow_down(server)

    @server.on_request("tools/call")
    def _(request):
        if request.meta.get("progressToken") == "to-be-cancelled":
            request.session_state["aborted"] = threading.Event()

    @server.on_request(CANCELLED)
    def _(notice):
        if aborted := notice.session_state.get("aborted"):
            aborted.set()

    # Both calls last until the cancellation comes, however late a busy machine sends it.
    @server.on_reply("tools/call")
    def _(reply, request):
        aborted = request.session_state.get("aborted")
        is_lost = request.name == "test_tool_with_progress" and aborted and aborted.wait(10)
        return error(-32800, "Request cancelled") if is_lost else None


@fault("cancellation/survived", transport="stdio", revision=SESSION)
def late_cancellation_kills_the_server(server):
    @server.on_request(CANCELLED)
    def _(notice):
        if isinstance(notice.params.get("requestId"), int) and not named_by(notice):
            server.crash()


@fault("cancellation/finished-request", transport="stdio")
def late_cancellation_draws_an_error(server):
    @server.on_request(CANCELLED)
    def _(notice):
        return None if named_by(notice) else error(-32602, "No such request")


@fault("cancellation/malformed", transport="stdio", revision=SESSION)
def malformed_cancellation_draws_an_error(server):
    @server.on_request(CANCELLED)
    def _(notice):
        return None if "requestId" in notice.params else error(-32602)


@fault("cancellation/own-requests", revision=SESSION)
@fault("cancellation/only-subscriptions")
def server_cancels_a_request_of_the_client(server):
    @server.on_result("tools/call")
    def _(result, request):
        if request.name == "test_error_handling":
            request.emit(notification(CANCELLED, {"requestId": request.id}))
