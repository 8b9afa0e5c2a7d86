import itertools

from tests.planted.harness import error, fault, notification

PROGRESS = "notifications/progress"


def with_token(server, change):
    @server.on_send(PROGRESS)
    def _(message):
        message["params"]["progressToken"] = change(message["params"]["progressToken"])


@fault("progress/known-token", outcome="failed", names=("gave the token", "notifications/progress"))
@fault(
    "progress/known-token",
    transport="stdio",
    revision="2025-11-25",
    outcome="failed",
    names=("gave the token", "notifications/progress"),
)
def token_becomes_a_string(server):
    with_token(server, str)


@fault("progress/known-token", outcome="failed", names=("gave the token", "notifications/progress"))
def digits_become_a_number(server):
    with_token(server, lambda token: int(token) if str(token).isdigit() else token)


@fault("progress/known-token", transport="stdio", outcome="failed", names=("gave the token", "notifications/progress"))
def request_id_stands_in_for_a_missing_token(server):
    @server.on_request("tools/call")
    def _(request):
        if request.name == "test_tool_with_progress":
            request.meta.setdefault("progressToken", request.id)


@fault("progress/increases", outcome="failed", names=("progress went from", "notifications/progress"))
@fault("progress/increases", transport="sse", outcome="failed", names=("progress went from", "notifications/progress"))
def last_value_repeats(server):
    @server.on_send(PROGRESS)
    def _(message):
        message["params"]["progress"] = min(message["params"]["progress"], 50)


@fault(
    "progress/increases",
    revision="2025-06-18",
    outcome="failed",
    names=("progress went from", "notifications/progress"),
)
def counts_down(server):
    left = itertools.count(1000, -1)

    @server.on_send(PROGRESS)
    def _(message):
        message["params"] |= {"progress": next(left), "total": 1000}


@fault("progress/stops", outcome="failed", names=("after the response", "notifications/progress"))
@fault(
    "progress/stops",
    transport="stdio",
    revision="2025-11-25",
    outcome="failed",
    names=("after the response", "notifications/progress"),
)
def progress_follows_the_response(server):
    @server.on_result("tools/call")
    def _(result, request):
        if request.name == "test_tool_with_progress" and "progressToken" in request.meta:
            request.emit_after(
                notification(PROGRESS, {"progressToken": request.meta["progressToken"], "progress": 101})
            )


@fault("progress/token-accepted", revision="2025-11-25", outcome="failed", names=("progressToken", "prompts/list"))
def lists_refuse_a_token(server):
    @server.on_request("prompts/list")
    def _(request):
        return error(-32602) if "progressToken" in request.meta else None


@fault("progress/token-values", outcome="failed", names=("token was 0", "tools/call"))
def token_must_be_positive(server):
    @server.on_request("tools/call")
    def _(request):
        return error(-32602) if request.meta.get("progressToken") == 0 else None


@fault("progress/own-tokens", revision="2025-11-25", outcome="failed", names=("progressToken", "ping"))
def open_requests_share_a_token(server):
    """Both come in one write, since the suite answers a request as soon as it has read it."""
    server.always_stream, numbers = True, itertools.count()
    ping = b'data: {"jsonrpc":"2.0","id":"p%d","method":"ping","params":{"_meta":{"progressToken":1}}}\n\n'
    server.on_bytes()(
        lambda data: ping % next(numbers) + ping % next(numbers) + data if b'"prompts":[' in data else data
    )
