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


def named_by(cancellation):
    return [call for call in list(cancellation.session.calls) if call.id == cancellation.params.get("requestId")]


@fault("cancellation/no-response", transport="stdio", outcome="failed", names=("Request cancelled", "tools/call"))
@fault("cancellation/no-response", transport="sse", outcome="warned", names=("Request cancelled", "tools/call"))
def cancelled_request_gets_an_error(server):
    slow_down(server)

    @server.on_request(CANCELLED)
    def _(cancellation):
        for call in named_by(cancellation):
            if call.method == "tools/call":
                server.fail(call, {"code": 0, "message": "Request cancelled"})


@fault("cancellation/stopped", transport="stdio", outcome="warned", names=("two later requests", "tools/call"))
@fault(
    "cancellation/stopped",
    transport="stdio",
    revision=SESSION,
    outcome="warned",
    names=("two later requests", "tools/call"),
)
def cancellations_are_ignored(server):
    slow_down(server)
    server.notifications[CANCELLED] = lambda call: None


@fault(
    "cancellation/no-progress",
    transport="stdio",
    outcome="failed",
    names=("two later requests", "notifications/progress"),
)
def only_the_response_is_dropped(server):
    slow_down(server)
    dropped = []

    @server.on_request(CANCELLED)
    def _(cancellation):
        calls = [call for call in named_by(cancellation) if call.method == "tools/call"]
        dropped.extend(calls)
        return DROP if calls else None

    @server.on_reply("tools/call")
    def _(reply, request):
        return DROP if request.call in dropped else None


@fault("cancellation/running-request", transport="stdio", outcome="failed", names="cancellation of a call")
def cancelling_a_call_kills_the_server(server):
    slow_down(server)

    @server.on_request(CANCELLED)
    def _(cancellation):
        if any(call.method == "tools/call" for call in named_by(cancellation)):
            server.crash()


@fault("cancellation/running-request", revision=SESSION, outcome="failed", names="beside a cancelled call")
def cancellation_aborts_other_calls(server):
    slow_down(server)

    @server.on_request("tools/call")
    def _(request):
        if request.meta.get("progressToken") == "to-be-cancelled":
            request.session_state["aborted"] = threading.Event()

    @server.on_request(CANCELLED)
    def _(cancellation):
        if aborted := cancellation.session_state.get("aborted"):
            aborted.set()

    # Both calls last until the cancellation comes, however late a busy machine sends it.
    @server.on_reply("tools/call")
    def _(reply, request):
        aborted = request.session_state.get("aborted")
        is_lost = request.name == "test_tool_with_progress" and aborted and aborted.wait(10)
        return error(-32800, "Request cancelled") if is_lost else None


@fault(
    "cancellation/survived",
    transport="stdio",
    revision=SESSION,
    outcome="failed",
    names=("exited with status", "notifications/cancelled"),
)
def late_cancellation_kills_the_server(server):
    @server.on_request(CANCELLED)
    def _(cancellation):
        if isinstance(cancellation.params.get("requestId"), int) and not named_by(cancellation):
            server.crash()


@fault("cancellation/finished-request", transport="stdio", outcome="warned", names=("finished request", "-32602"))
def late_cancellation_gets_an_error(server):
    @server.on_request(CANCELLED)
    def _(cancellation):
        return None if named_by(cancellation) else error(-32602, "No such request")


@fault(
    "cancellation/malformed",
    transport="stdio",
    revision=SESSION,
    outcome="warned",
    names=("it is malformed", "notifications/cancelled"),
)
def malformed_cancellation_gets_an_error(server):
    @server.on_request(CANCELLED)
    def _(cancellation):
        return None if "requestId" in cancellation.params else error(-32602)


@fault(
    "cancellation/own-requests",
    revision=SESSION,
    outcome="failed",
    names=("sent no request", "notifications/cancelled"),
)
@fault(
    "cancellation/only-subscriptions",
    outcome="failed",
    names=("subscriptions/listen request", "notifications/cancelled"),
)
def server_cancels_a_request_of_the_client(server):
    @server.on_result("tools/call")
    def _(result, request):
        if request.name == "test_error_handling":
            request.emit(notification(CANCELLED, {"requestId": request.id}))
