import itertools

from tests.planted.harness import error, fault, notification

PROGRESS = "notifications/progress"


def with_token(server, change):
    @server.on_send(PROGRESS)
    def _(message):
        message["params"]["progressToken"] = change(message["params"]["progressToken"])


@fault("progress/known-token")
@fault("progress/known-token", transport="stdio", revision="2025-11-25")
def token_becomes_a_string(server):
    with_token(server, str)


@fault("progress/known-token")
def digits_become_a_number(server):
    with_token(server, lambda token: int(token) if str(token).isdigit() else token)


@fault("progress/known-token", transport="stdio")
def request_id_stands_in_for_a_missing_token(server):
    @server.on_request("tools/call")
    def _(request):
        if request.name == "test_tool_with_progress":
            request.meta.setdefault("progressToken", request.id)


@fault("progress/increases")
@fault("progress/increases", transport="sse")
def last_value_repeats(server):
    @server.on_send(PROGRESS)
    def _(message):
        message["params"]["progress"] = min(message["params"]["progress"], 50)


@fault("progress/increases", revision="2025-06-18")
def counts_down(server):
    left = itertools.count(1000, -1)

    @server.on_send(PROGRESS)
    def _(message):
        message["params"] |= {"progress": next(left), "total": 1000}


@fault("progress/stops")
@fault("progress/stops", transport="stdio", revision="2025-11-25")
def progress_follows_the_response(server):
    @server.on_result("tools/call")
    def _(result, request):
        if request.name == "test_tool_with_progress" and "progressToken" in request.meta:
            request.emit_after(
                notification(PROGRESS, {"progressToken": request.meta["progressToken"], "progress": 101})
            )


@fault("progress/token-accepted", revision="2025-11-25")
def lists_refuse_a_token(server):
    @server.on_request("prompts/list")
    def _(request):
        return error(-32602) if "progressToken" in request.meta else None


@fault("progress/token-values")
def token_must_be_positive(server):
    @server.on_request("tools/call")
    def _(request):
        return error(-32602) if request.meta.get("progressToken") == 0 else None


@fault("progress/own-tokens", transport="stdio", revision="2025-11-25")
def open_requests_share_a_token(server):
    numbers = itertools.count()
    ping = b'{"jsonrpc":"2.0","id":"p%d","method":"ping","params":{"_meta":{"progressToken":1}}}\n'
    server.on_request("prompts/list")(lambda request: server.write(ping % next(numbers) + ping % next(numbers)))
