import os
import socket
import threading
import time

from mcp_conformance.reference.asking import ask
from tests.planted.harness import HANG, Response, fault

SESSIONS = "2025-11-25"
HEADER = "mcp-session-id"
SOAK = {"soak": 1.0}


def only_tool(server, run):
    server.tools.clear()
    server.prompts.clear()
    server.resources.clear()
    server.add_tool("query", run)


def add_slower_tool(server):
    server.add_tool("aggregate", lambda call: time.sleep(0.3) or text("Done."))


def text(value, **members):
    return {"content": [{"type": "text", "text": value}], **members}


@fault("soak/idle-client", outcome="warned", names=("tools/call query", "connection is closed"), settings=SOAK)
def backend_connection_goes_stale(server):
    uses = []

    def run(call):
        uses.append(time.monotonic())
        return text("The connection is closed", isError=True) if uses[-1] - uses[-2:][0] > 0.9 else text("Done.")

    only_tool(server, run)
    add_slower_tool(server)


@fault(
    "soak/idle-client",
    outcome="warned",
    names="exited with status 3",
    transport="stdio",
    revision=SESSIONS,
    settings={"soak": 4},
)
def process_exits_when_idle(server):
    lines = []

    @server.on_line()
    def _(line):
        lines.append(line)
        count = len(lines)
        server.later(3.5, lambda: len(lines) > count or server.crash(3))


@fault("soak/idle-stream", outcome="warned", names="broke off the idle stream", revision=SESSIONS, settings=SOAK)
def http_server_times_streams_out(server):
    def timed(events):
        deadline = time.monotonic() + 0.7
        for event in events:
            if time.monotonic() > deadline:
                raise ConnectionAbortedError
            yield event

    @server.on_http_response()
    def _(response, http):
        if response.events and http.method == "GET":
            response.events = timed(response.events)


@fault("soak/idle-stream", outcome="warned", names=("subscriptions/listen", "no byte for"), settings=SOAK)
def stream_has_no_keep_alive(server):
    server.keep_alive_seconds = 3600


@fault("soak/stream-reopens", outcome="warned", names="HTTP 409", revision=SESSIONS, settings=SOAK)
def dropped_stream_is_never_released(server):
    listening = set()

    @server.on_http_response()
    def _(response, http):
        if response.events and http.method == "GET" and "last-event-id" not in http.headers:
            if http.headers[HEADER] in listening:
                return Response(409)
            listening.add(http.headers[HEADER])
        return None


@fault(
    "soak/abandoned-calls", outcome="warned", names=("tools/call query", "abandoned"), revision=SESSIONS, settings=SOAK
)
def cancelled_calls_keep_their_pool_connection(server):
    lost = []
    only_tool(server, lambda call: time.sleep(0.2) or text("Done."))
    server.on_request("notifications/cancelled")(lambda request: lost.append(None))
    server.on_request("tools/call")(lambda request: HANG if len(lost) > 40 else None)


@fault(
    "soak/call-memory",
    outcome="warned",
    names="finished tools/call query",
    transport="stdio",
    revision=SESSIONS,
    settings=SOAK,
)
def every_result_is_kept(server):
    kept = []
    only_tool(server, lambda call: kept.append(b"x" * 800_000) or text("Done."))


@fault(
    "soak/session-memory",
    outcome="warned",
    names="each abandoned session holds",
    revision=SESSIONS,
    launched=True,
    settings=SOAK,
)
def abandoned_sessions_never_expire(server):
    engines = {}
    server.on_http_request()(
        lambda http: engines.pop(http.headers.get(HEADER), None) and None if http.method == "DELETE" else None
    )

    @server.on_http_response()
    def _(response):
        if HEADER in response.headers:
            engines[response.headers[HEADER]] = b"x" * 4_000_000


@fault(
    "soak/session-memory", outcome="warned", names="each ended session", revision=SESSIONS, launched=True, settings=SOAK
)
def ended_sessions_are_kept(server):
    engines = []
    server.on_request("initialize")(lambda request: engines.append(b"x" * 4_000_000))


@fault("soak/abandoned-streams", outcome="warned", names="closed their GET streams", revision=SESSIONS, settings=SOAK)
def each_stream_keeps_its_worker(server):
    streams = []

    @server.on_http_request()
    def _(http):
        streams.extend([None] * (http.method == "GET"))
        return HANG if len(streams) >= 200 and http.method == "POST" else None


@fault("soak/unanswered-roots", outcome="warned", names=("query", "roots/list"), revision=SESSIONS, settings=SOAK)
def tool_waits_for_roots_that_it_does_not_need(server):
    def run(call):
        if "roots" in call.capabilities:
            ask(call, {"roots": {"method": "roots/list", "params": {}}})
        return text("Done.")

    only_tool(server, run)


@fault(
    "soak/second-process",
    outcome="warned",
    names=("query", "a second", "backend is taken"),
    transport="stdio",
    revision=SESSIONS,
    speaks=[SESSIONS],
    settings=SOAK,
)
def backend_serves_one_process(server):
    def run(call):
        owner = server.mistakes.with_name("owner")
        if not owner.exists():
            owner.write_text(str(os.getpid()))
        return text("Done.") if owner.read_text() == str(os.getpid()) else text("The backend is taken", isError=True)

    only_tool(server, run)
    add_slower_tool(server)


@fault("soak/slow-call", outcome="warned", names=("waited", "tools/call query"), settings=SOAK | {"reply_timeout": 10})
def handlers_run_in_the_read_loop(server):
    only_tool(server, lambda call: text("Done."))
    loop = threading.Lock()

    @server.on_request()
    def _(request):
        with loop:
            time.sleep(1.5 if request.name == "query" else 0)


@fault(
    "soak/session-descriptors",
    outcome="warned",
    names="files or sockets",
    revision=SESSIONS,
    launched=True,
    settings=SOAK,
)
def backend_connections_are_never_closed(server):
    connections = []
    server.on_request("initialize")(lambda request: connections.append(socket.socket()))


@fault("soak/idle-stream", outcome="warned", names="no HTTP response", revision=SESSIONS, settings=SOAK)
def get_is_never_answered(server):
    server.on_http_request()(lambda http: HANG if http.method == "GET" else None)


@fault(
    "soak/session-memory", outcome="warned", names="each ended session", revision=SESSIONS, launched=True, settings=SOAK
)
def ended_sessions_leave_a_little(server):
    buffers = []
    server.on_request("initialize")(lambda request: buffers.append(b"x" * 200_000))


@fault("soak/idle-cpu", outcome="warned", names="of a core", transport="stdio", revision=SESSIONS, settings={"soak": 6})
def idle_process_polls_without_a_pause(server):
    times = [time.monotonic()]
    server.on_line()(lambda line: times.append(time.monotonic()))

    def poll():
        while True:
            if time.monotonic() - times[-1] < 3:  # spares the CPU while it is not measured
                time.sleep(0.05)

    server.on_start()(lambda: threading.Thread(target=poll, daemon=True).start())
