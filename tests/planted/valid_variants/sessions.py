import itertools
import re

from mcp_conformance.jsondata import dig
from tests.planted.harness import Response, valid_variant

SESSIONS = "2025-11-25"
HEADER = "mcp-session-id"
DELETED = ("DELETE", 200)


@valid_variant(revision=SESSIONS)
def no_session_ids(server):
    """Nor a GET stream, nor event ids: all clients share what the first one agreed."""
    sessions = []
    del server.tools["test_reconnection"], server.capabilities["tasks"]  # both need to tell clients apart

    @server.on_request("initialize")
    def _(request):
        request.params["capabilities"] = {}  # it cannot tell which client declared what, so it asks none

    @server.on_http_request()
    def _(http):
        if http.method != "POST":
            return Response(405)
        http.headers.pop(HEADER, None)
        if dig(http.message, "method") != "initialize" and sessions:
            http.headers[HEADER] = sessions[0]
        return None

    @server.on_http_response()
    def _(response):
        if session := response.headers.pop(HEADER, None):
            sessions.append(session)

    @server.on_bytes()
    def _(data):
        return re.sub(rb"^id: .*\n", b"", data)


@valid_variant(revision=SESSIONS)
def balancer_needs_its_affinity_cookie(server):
    @server.on_http_request()
    def _(http):
        return Response(404) if HEADER in http.headers and "node=a" not in http.headers.get("cookie", "") else None

    @server.on_http_response()
    def _(response):
        if HEADER in response.headers:
            response.headers["set-cookie"] = "node=a; Path=/; HttpOnly"


@valid_variant(revision=SESSIONS)
def long_id_with_punctuation_is_repeated_in_every_response(server):
    prefix = "v1.~!$&'()*+=:@/" + "A" * 900 + "."

    @server.on_http_request()
    def _(http):
        if HEADER in http.headers:
            http.headers[HEADER] = http.headers[HEADER].removeprefix(prefix)

    @server.on_http_response()
    def _(response, http):
        if session := response.headers.get(HEADER, http.headers.get(HEADER)):
            response.headers[HEADER] = prefix + session


@valid_variant(revision=SESSIONS)
def delete_gets_204(server):
    server.on_http_response()(
        lambda response, http: Response(204) if (http.method, response.status) == DELETED else None
    )


@valid_variant(revision=SESSIONS)
def delete_is_only_accepted_for_later(server):
    @server.on_http_request()
    def _(http):
        is_plain = "origin" not in http.headers and http.headers.get("mcp-protocol-version") == SESSIONS
        return Response(202) if http.method == "DELETE" and is_plain else None


@valid_variant(revision=SESSIONS)
def second_get_stream_is_refused(server):
    listening, sessions = set(), {}
    server.on_request()(lambda request: sessions.update({request.http.headers.get(HEADER): request.session}))

    @server.on_http_response()
    def _(response, http):
        if http.method == "GET" and response.events and "last-event-id" not in http.headers:
            if http.headers[HEADER] in listening:
                sessions[http.headers[HEADER]].standalone.pop()
                return Response(409)
            listening.add(http.headers[HEADER])
        return None


@valid_variant(revision=SESSIONS)
def get_stream_is_closed_after_a_retry_field(server):
    @server.on_http_response()
    def _(response, http):
        if response.events and http.method == "GET" and "last-event-id" not in http.headers:
            response.events = (event for event in [next(response.events)])


@valid_variant(revision=SESSIONS)
def each_get_stream_gets_the_same_greeting(server):
    greeting = b'data: {"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":"Hello"}}\n\n'

    def greeted(events):
        yield next(events) + greeting
        yield from events

    @server.on_http_response()
    def _(response, http):
        if response.events and http.method == "GET" and "last-event-id" not in http.headers:
            response.events = greeted(response.events)


@valid_variant(revision=SESSIONS)
def some_sessions_expire_before_they_are_deleted(server):
    deletions = itertools.count()

    @server.on_http_response()
    def _(response, http):
        return Response(404) if (http.method, response.status) == DELETED and next(deletions) == 0 else None
