import itertools
import json
import re
import time

from mcp_conformance.jsondata import dig
from tests.planted.harness import DROP, Response, fault, notification

SESSIONS = "2025-11-25"
HEADER = "mcp-session-id"


def renames_sessions(check, name, rename, **keywords):
    """The server issues `rename(id, number)` in place of each id."""

    @fault(check, name=name, revision=SESSIONS, **keywords)
    def _(server):
        real_ids, numbers = {}, itertools.count(1)

        @server.on_http_request()
        def _(http):
            if http.headers.get(HEADER) in real_ids:
                http.headers[HEADER] = real_ids[http.headers[HEADER]]

        @server.on_http_response()
        def _(response):
            if real := response.headers.get(HEADER):
                response.headers[HEADER] = issued = rename(real, next(numbers))
                real_ids[issued] = real


renames_sessions(
    "sessions/id-characters", "id_with_a_space", lambda real, number: f"session {real}", outcome="failed", names="0x20"
)
renames_sessions(
    "sessions/id-characters", "id_outside_ascii", lambda real, number: f"é{real}", outcome="failed", names="0xE9"
)
renames_sessions(
    "sessions/id-secure",
    "ids_count_up",
    lambda real, number: f"{number:08}-0000-4000-8000-000000000000",
    outcome="warned",
    names="differ in only",
)
renames_sessions(
    "sessions/id-secure",
    "ids_tell_the_time",
    lambda real, number: f"session-{time.time_ns()}",
    outcome="warned",
    names="differ in only",
)


@fault("sessions/id-accepted", revision=SESSIONS, outcome="failed", names="mcp-session-id")
def one_spelling_of_the_header(server):
    @server.on_http_request()
    def _(http):
        if "Mcp-Session-Id" not in list(http.connection.headers):
            http.headers.pop(HEADER, None)


def wrong_status(check, name, old, new, when=lambda http: True, **keywords):
    @fault(check, name=name, revision=SESSIONS, **keywords)
    def _(server):
        @server.on_http_response()
        def _(response, http):
            return Response(new, body=b"No") if response.status == old and when(http) else None


wrong_status(
    "sessions/id-required",
    "missing_id_gets_404",
    400,
    404,
    lambda http: http.body and HEADER not in http.headers and dig(http.message, "method") == "ping",
    outcome="warned",
    names="lacks a session id",
)
wrong_status("sessions/ended", "ended_gets_400", 404, 400, outcome="failed", names="session was deleted")
wrong_status(
    "sessions/ended",
    "ended_gets_400_on_get",
    404,
    400,
    lambda http: http.method == "GET",
    outcome="failed",
    names="GET got HTTP 400",
)
wrong_status(
    "sessions/ended",
    "ended_takes_responses",
    404,
    202,
    lambda http: b'"result"' in http.body,
    outcome="failed",
    names="a response got HTTP 202",
)
wrong_status(
    "sessions/id-required",
    "missing_id_gets_404_on_get",
    400,
    404,
    lambda http: http.method == "GET",
    outcome="warned",
    names="GET got HTTP 404",
)
wrong_status(
    "sessions/unknown",
    "unknown_gets_400",
    404,
    400,
    lambda http: "-" in http.headers.get(HEADER, ""),
    outcome="warned",
    names="session id is unknown",
)
wrong_status(
    "sessions/delete",
    "delete_gets_500",
    200,
    500,
    lambda http: http.method == "DELETE",
    outcome="warned",
    names="HTTP 500",
)


def answers(check, name, verb, *response, **keywords):
    @fault(check, name=name, revision=SESSIONS, **keywords)
    def _(server):
        @server.on_http_request()
        def _(http):
            plain = not {"origin", "last-event-id"} & http.headers.keys()
            supported = http.headers.get("mcp-protocol-version") == SESSIONS
            return Response(*response) if http.method == verb and plain and supported else None


answers("sessions/ended", "delete_does_nothing", "DELETE", 200, outcome="failed", names="session was deleted")
answers("sessions/get", "get_not_found", "GET", 404, outcome="failed", names="HTTP 404")
answers(
    "sessions/get",
    "get_gives_a_page",
    "GET",
    200,
    {"content-type": "text/html"},
    b"<p>It works.</p>",
    outcome="failed",
    names="no event stream",
)


@fault("sessions/get-no-responses", revision=SESSIONS, outcome="failed", names="prompts/get")
def response_copied_to_get(server):
    @server.on_reply("prompts/get")
    def _(reply, request):
        request.push(reply)


@fault("sessions/get-no-responses", revision=SESSIONS, outcome="failed", names="prompts/get")
def response_only_on_get(server):
    diverted = []

    @server.on_reply("prompts/get")
    def _(reply, request):
        if request.session.standalone and request.name == "test_simple_prompt":
            request.push(reply)
            diverted.append(request.http)

    @server.on_http_response()
    def _(response, http):
        return Response(202) if http in diverted else None


@fault("sessions/get-unrelated", revision=SESSIONS, outcome="warned", names="test_tool_with_progress")
def progress_on_get(server):
    @server.on_send("notifications/progress")
    def _(message, request):
        request.push(message)
        return DROP


@fault("sessions/get-unrelated", revision=SESSIONS, outcome="warned", names="sampling/createMessage")
def sampling_on_get(server):
    @server.on_send("sampling/createMessage")
    def _(message, request):
        if not request.session.standalone:
            return None
        request.push(message)
        return DROP


@fault("sessions/no-broadcast", revision=SESSIONS, outcome="failed", names="notifications/progress")
def progress_on_both_streams(server):
    @server.on_send("notifications/progress")
    def _(message, request):
        request.push(message)


@fault("sessions/one-get-stream", revision=SESSIONS, outcome="failed", names="both GET streams")
def change_on_every_get_stream(server):
    @server.on_request("tools/call")
    def _(request):
        session = request.session
        session.push = lambda message: [stream.send(message) for stream in session.standalone]


def rewrites(check, name, pattern, replacement, revision=SESSIONS, **keywords):
    @fault(check, name=name, revision=revision, **keywords)
    def _(server):
        @server.on_bytes()
        def _(data):
            return re.sub(pattern, replacement, data) or DROP


rewrites(
    "sessions/event-id-unique",
    "ids_restart_on_each_stream",
    rb"^id: \d+-(?=[1-9])",
    b"id: ",
    outcome="failed",
    names="same id",
)
rewrites("sessions/retry-before-close", "no_retry", rb"retry: \d+\n", b"", outcome="warned", names="retry field")
rewrites(
    "sessions/retry-before-close",
    "retry_with_a_unit",
    rb"retry: \d+\n",
    b"retry: 20ms\n",
    outcome="warned",
    names="whole milliseconds",
)
rewrites(
    "sessions/no-early-priming",
    "early_priming",
    rb"^(id: \d+)-1\n",
    rb"\1-0\ndata: \n\n\g<0>",
    "2025-06-18",
    outcome="warned",
    names="empty data",
)


@fault("sessions/priming-event", revision=SESSIONS, outcome="warned", names="test_tool_with_progress")
def no_priming(server):
    @server.on_http_response()
    def _(response, http):
        if response.events and dig(http.message, "params", "name") == "test_tool_with_progress":
            next(response.events)


@fault("sessions/resume-after-close", revision=SESSIONS, outcome="warned", names="could not be resumed")
def no_resumption(server):
    @server.on_http_request()
    def _(http):
        return Response(405) if "last-event-id" in http.headers else None


@fault("sessions/replay-same-stream", revision=SESSIONS, outcome="failed", names="another request")
def replay_of_later_streams(server):
    sessions = {}

    @server.on_request()
    def _(request):
        sessions[request.http.headers.get(HEADER)] = request.session

    @server.on_http_response()
    def _(response, http):
        if not (response.events and (last := http.headers.get("last-event-id"))):
            return
        streams = sessions[http.headers[HEADER]].streams
        later = [stream for name, stream in streams.items() if int(name) > int(last.partition("-")[0])]
        replies = [message for stream in later for message in stream.messages if "result" in message]

        def replay(own):
            yield from own
            yield from (f"data: {json.dumps(reply)}\n\n".encode() for reply in replies)

        response.events = replay(response.events)


@fault("sessions/no-broadcast", revision=SESSIONS, outcome="failed", names="notifications/message")
def logs_are_copied_to_the_get_stream(server):
    server.on_send("notifications/message")(lambda message, request: request.push(message))


@fault("sessions/ended", revision=SESSIONS, outcome="failed", names="DELETE got HTTP 400")
def second_delete_is_a_bad_request(server):
    @server.on_http_response()
    def _(response, http):
        if http.method == "DELETE" and response.status == 404:
            response.status = 400


@fault("sessions/get-unrelated", revision=SESSIONS, outcome="warned", names="elicitation/create")
def ordinary_tool_asks_on_the_get_stream(server):
    server.always_stream = True
    ask = server.tools["test_elicitation_sep1034_defaults"].run
    server.tools.clear()
    for name in ("survey", "poll", "quiz"):
        server.add_tool(name, ask)

    @server.on_send("elicitation/create")
    def _(message, request):
        request.push(message)
        return DROP


@fault("sessions/resumed-event-ids", revision=SESSIONS, outcome="failed", names="of another event")
def resumed_stream_repeats_the_last_id(server):
    @server.on_http_response()
    def _(response, http):
        if response.events and (last := http.headers.get("last-event-id")):
            response.events = (re.sub(rb"(?m)^id: .*", f"id: {last}".encode(), event) for event in response.events)


@fault(
    "sessions/one-get-stream-for-calls",
    revision=SESSIONS,
    outcome="failed",
    names="notifications/resources/list_changed",
)
def ordinary_tool_notifies_every_get_stream(server):
    def announce(call):
        for stream in call.session.standalone:
            stream.send(notification("notifications/resources/list_changed", {}))
        time.sleep(0.05)
        return {"content": []}

    server.tools.clear()
    server.add_tool("refresh", announce)


@fault("sessions/replay-after-cursor", revision=SESSIONS, outcome="warned", names="Last-Event-ID")
def replay_starts_at_the_beginning(server):
    @server.on_http_request()
    def _(http):
        if last := http.headers.get("last-event-id"):
            http.headers["last-event-id"] = last.partition("-")[0] + "-0"


@fault("sessions/retry-before-close", revision=SESSIONS, outcome="warned", names="GET: the connection")
def get_stream_is_closed_without_retry(server):
    @server.on_http_response()
    def _(response, http):
        if response.events and http.method == "GET" and "last-event-id" not in http.headers:
            response.events = (event for event in [next(response.events).replace(b"retry: 20\n", b"")])
