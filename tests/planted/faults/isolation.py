import threading
import time

from mcp_conformance.jsondata import dig
from tests.planted.harness import DROP, HANG, Response, error, fault

SESSIONS = "2025-11-25"
HEADER = "mcp-session-id"
QUERY = {"type": "object", "properties": {"query": {"type": "string"}}, "required": ["query"]}


def text(value):
    return {"content": [{"type": "text", "text": value}]}


def search(call):
    time.sleep(0.1)
    return text(f"Nothing matches {call.arguments['query']}")


def only_search(server, run=search):
    server.tools.clear()
    server.add_tool("search", run, inputSchema=QUERY)


def is_small_id(request):
    """Only real clients count from 1, so only they would meet the fault."""
    return request.get("id") in range(1, 50)


@fault("isolation/own-answers", outcome="failed", names="same id")
@fault("isolation/own-answers", outcome="failed", names="same id", revision=SESSIONS)
def responses_are_routed_by_id_alone(server):
    only_search(server)
    routes = {}
    server.on_request()(lambda request: routes.update({request["id"]: request}) if is_small_id(request) else None)

    @server.on_reply()
    def _(reply, request):
        if not is_small_id(request) or (latest := routes.get(request["id"])) is request:
            return None
        latest.call.finish(reply)
        return HANG


@fault("isolation/own-answers", outcome="failed", names=("tools/call search", "had a request open"))
def arguments_are_kept_in_a_global(server):
    current = {}

    def run(call):
        current.update(call.arguments)
        time.sleep(0.1)
        return text(f"Nothing matches {current['query']}")

    only_search(server, run)


@fault("isolation/own-answers", outcome="warned", names=("-32600", "same id"))
def an_id_that_is_in_use_is_refused(server):
    only_search(server)
    running = {}

    @server.on_request("tools/call")
    def _(request):
        return (
            error(-32600, "Duplicate id")
            if running.setdefault(str(request.get("id")), request) is not request
            else None
        )

    @server.on_result("tools/call")
    def _(result, request):
        running.pop(str(request.get("id")), None)


@fault("isolation/own-answers", outcome="failed", names="cancelled a request with the same id", revision=SESSIONS)
def cancellation_reaches_every_session(server):
    only_search(server, lambda call: time.sleep(0.4) or text("Nothing."))
    cancelled = []
    server.on_request("notifications/cancelled")(lambda request: cancelled.append(request.params.get("requestId")))
    server.on_reply("tools/call")(
        lambda _, request: HANG if is_small_id(request) and request["id"] in cancelled else None
    )


def goes_to_other_sessions(method, outcome):
    @fault(
        "isolation/own-messages",
        name=f"{method}_to_others".replace("/", "_"),
        revision=SESSIONS,
        outcome=outcome,
        names=method,
    )
    def _(server):
        sessions = []
        server.on_request("notifications/initialized")(lambda request: sessions.append(request.session))

        @server.on_send(method)
        def _(message, request):
            for session in [each for each in sessions if each in server.sessions]:
                if session is not request.session:
                    session.push(message)


goes_to_other_sessions("notifications/progress", "failed")
goes_to_other_sessions("sampling/createMessage", "warned")


@fault("isolation/own-state", outcome="warned", names="notifications/message", revision=SESSIONS)
def log_level_is_global(server):
    levels = []
    server.on_request("logging/setLevel")(lambda request: levels.append(request.params.get("level")))
    server.on_send("notifications/message")(lambda message: DROP if levels[-1:] == ["emergency"] else None)


@fault("isolation/next-client", outcome="failed", names=("only the first client", "already"), revision=SESSIONS)
def one_transport_serves_the_whole_process(server):
    openings = []

    @server.on_request("initialize")
    def _(request):
        openings.append(request)
        return error(-32600, "Server already initialized") if len(openings) > 1 else None


@fault("isolation/several-clients", outcome="warned", names="no longer served", revision=SESSIONS)
def a_new_session_ends_the_last(server):
    newest = []

    @server.on_http_request()
    def _(http):
        return Response(404) if HEADER in http.headers and [http.headers[HEADER]] != newest else None

    @server.on_http_response()
    def _(response, http):
        if dig(http.message, "method") == "initialize" and HEADER in response.headers:
            newest[:] = [response.headers[HEADER]]


@fault("isolation/several-clients", outcome="warned", names="HTTP 409", revision=SESSIONS)
def a_second_session_is_refused(server):
    held = set()

    @server.on_http_request()
    def _(http):
        if held and HEADER not in http.headers and dig(http.message, "method") == "initialize":
            return Response(409)
        return None

    @server.on_http_response()
    def _(response, http):
        if http.method == "DELETE" and response.status < 300:
            held.clear()
        elif dig(http.message, "method") == "initialize" and HEADER in response.headers:
            held.add(response.headers[HEADER])


@fault("isolation/several-clients", outcome="warned", names="no longer served", transport="sse")
def every_post_goes_to_the_latest_stream(server):
    latest = []
    server.on_bytes()(
        lambda data: latest.append(data.partition(b"?")[2].strip().decode()) if b"event: endpoint" in data else None
    )

    @server.on_http_request()
    def _(http):
        if http.method == "POST" and latest:
            http.query = latest[-1]


@fault("isolation/leaving", outcome="warned", names=("ends its session", "HTTP 404"), revision=SESSIONS)
def delete_ends_every_session(server):
    issued, ended = set(), set()
    server.on_http_request()(lambda http: Response(404) if http.headers.get(HEADER) in ended else None)

    @server.on_http_response()
    def _(response, http):
        issued.update(filter(None, [response.headers.get(HEADER)]))
        if (http.method, response.status) == ("DELETE", 200):
            ended.update(issued)


@fault("isolation/leaving", outcome="warned", names=("disconnects while its request runs", "tools/call search"))
def a_disconnect_aborts_every_running_call(server):
    running = []

    def run(call):
        running.append(aborted := threading.Event())
        for _ in range(20):
            time.sleep(0.02)
            if call.finished.is_set():
                for each in running:
                    each.set()
                break  # or it would go on to abort the calls of the next experiment
        call.request.was_aborted = aborted.is_set()
        return text("Nothing.")

    only_search(server, run)

    @server.on_reply("tools/call")
    def _(reply, request):
        return error(-32603, "Aborted") if vars(request).get("was_aborted") else None


@fault(
    "isolation/overlapping-calls",
    outcome="warned",
    names=("search", "two at once", "not a function"),
    revision=SESSIONS,
)
def pending_calls_are_kept_by_session(server):
    pending = {}

    def run(call):
        pending[id(call.session)] = call
        time.sleep(0.1)
        crash = text("TypeError: resolve is not a function") | {"isError": True}
        return text("Found.") if pending[id(call.session)] is call else crash

    only_search(server, run)


ON_STDIO = {"outcome": "warned", "transport": "stdio", "revision": SESSIONS, "speaks": [SESSIONS]}


@fault("isolation/several-clients", names=("a second", "exited with status"), **ON_STDIO)
def second_process_finds_its_port_taken(server):
    import fcntl

    server.lock = server.mistakes.with_name("lock").open("w")
    try:
        fcntl.flock(server.lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        server.crash()


@fault("isolation/several-clients", names="ended the first", **ON_STDIO)
def second_process_replaces_the_first(server):
    import fcntl

    request = server.mistakes.with_name("make-way")
    request.touch()
    server.lock = server.mistakes.with_name("lock").open("w")
    fcntl.flock(server.lock, fcntl.LOCK_EX)
    request.unlink(missing_ok=True)

    def exit_when_asked():
        while not request.exists():
            time.sleep(0.01)
        server.crash()

    threading.Thread(target=exit_when_asked, daemon=True).start()
