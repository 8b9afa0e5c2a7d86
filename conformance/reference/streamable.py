"""The Streamable HTTP endpoint, in both eras."""

import itertools
import re
import secrets

from mcp_conformance.jsondata import Json, dig
from mcp_conformance.reference import headers, protocol
from mcp_conformance.reference.calls import Call, Session
from mcp_conformance.reference.headers import VERSION_HEADER
from mcp_conformance.reference.protocol import HANDSHAKE, INVALID_REQUEST, STATELESS, RpcError
from mcp_conformance.reference.server import Server
from mcp_conformance.reference.streams import Stream
from mcp_conformance.reference.web import Events, Request, Response, event_response, json_response, not_allowed, refusal

SESSION_HEADER = "mcp-session-id"
STATUSES = {protocol.PARSE_ERROR: 400, INVALID_REQUEST: 400}
STATELESS_STATUSES = STATUSES | {
    protocol.METHOD_NOT_FOUND: 404,
    protocol.INVALID_PARAMS: 400,
    protocol.HEADER_MISMATCH: 400,
    protocol.MISSING_CAPABILITY: 400,
    protocol.UNSUPPORTED_VERSION: 400,
}


class HttpSession(Session):
    def __init__(self) -> None:
        super().__init__(self._push)
        self.streams: dict[str, Stream] = {}
        self.standalone: list[Stream] = []
        self._numbers = itertools.count(1)

    def open(self, stream: Stream) -> Events:
        stream.name = str(next(self._numbers))
        self.streams[stream.name] = stream
        return stream.events(prime=self.revision == "2025-11-25")

    def _push(self, message: Json) -> None:
        # One stream only: the newest that is being read, or else one that may yet be resumed.
        if streams := [stream for stream in self.standalone if stream.reader] or self.standalone:
            streams[-1].send(message)


class Post(Stream):
    """The response to one POST."""

    def __init__(self, request: Request, session: HttpSession) -> None:
        super().__init__()
        self.request = request
        self.session = session
        self.unknown_session = SESSION_HEADER in request.headers and session.revision is None

    def suggests_stateless(self, call: Call) -> bool:
        version = self.request.headers.get(VERSION_HEADER)
        if SESSION_HEADER in self.request.headers:
            return version == STATELESS
        return version is not None and version not in HANDSHAKE

    def admit(self, call: Call) -> None:
        if not call.stateless:
            opens_session = call.method == "initialize" and SESSION_HEADER not in self.request.headers
            if not opens_session and (problem := _session_problem(call.server, self.request, self.session)):
                raise RpcError(INVALID_REQUEST, problem)
        elif not call.method:
            raise RpcError(INVALID_REQUEST, "The body must be one request or notification")
        elif call.id is not None:
            headers.check(call, self.request.headers)

    def interrupt(self) -> None:
        if self.session.revision == "2025-11-25":
            with self._changed:
                self.interrupted = self.streaming = True
                self._changed.notify_all()


class Streamable:
    def __init__(self, server: Server) -> None:
        self.server = server
        self.sessions: dict[str, HttpSession] = {}

    def answer(self, request: Request) -> Response:
        session = self.sessions.get(request.headers.get(SESSION_HEADER, "")) or HttpSession()
        if request.method == "POST":
            return self._post(request, session)
        stateless = STATELESS in self.server.revisions and request.headers.get(VERSION_HEADER) == STATELESS
        if stateless or not self.server.handshake_revisions:
            return not_allowed("POST")
        if request.method not in ("GET", "DELETE"):
            return not_allowed("GET, POST, DELETE")
        if problem := _session_problem(self.server, request, session):
            return refusal(404 if SESSION_HEADER in request.headers and not session.revision else 400, problem)
        return self._get(request, session) if request.method == "GET" else self._delete(request, session)

    def needs_stream(self, post: Post) -> bool:
        return post.streaming or len(post.messages) != 1

    def _post(self, request: Request, session: HttpSession) -> Response:
        if _media_type(request.headers.get("content-type", "")) != "application/json":
            return refusal(415, "The body must be application/json")
        if not (_accepts(request, "application/json") and _accepts(request, "text/event-stream")):
            return refusal(406, "Accept must allow application/json and text/event-stream")
        is_new = session.revision is None
        post = Post(request, session)
        call = Call(self.server, session, post, protocol.decode(request.body))
        self.server.receive(call)
        try:
            while not post.has_begun():
                request.connection.check_open()
        except OSError:
            if call.stateless:
                call.finish()
            raise
        response = self._respond(call, post)
        if is_new and session.revision:
            response.headers[SESSION_HEADER] = session_id = secrets.token_hex(16)
            self.sessions[session_id] = session
        return response

    def _respond(self, call: Call, post: Post) -> Response:
        if not (post.messages or post.streaming or _holds_request(call.message)):
            return Response(202)
        status = 200 if post.streaming else _status(call, post)
        if status != 200 or not self.needs_stream(post):
            return json_response(status, post.messages[0])
        return event_response(_until_closed(call, post) if call.stateless else post.session.open(post))

    def _get(self, request: Request, session: HttpSession) -> Response:
        if not _accepts(request, "text/event-stream"):
            return refusal(406, "Accept must allow text/event-stream")
        last = re.fullmatch(r"([0-9]+)-([0-9]{1,9})", request.headers.get("last-event-id", ""))
        if last and last[1] in session.streams:
            return event_response(session.streams[last[1]].events(int(last[2])))
        stream = Stream()
        session.standalone.append(stream)
        return event_response(session.open(stream))

    def _delete(self, request: Request, session: HttpSession) -> Response:
        self.sessions.pop(request.headers[SESSION_HEADER], None)
        self.server.end(session)
        for stream in session.standalone:
            stream.finish()
        return Response(200)


def _until_closed(call: Call, post: Post) -> Events:
    """Closing the stream is how a stateless request is cancelled."""
    try:
        yield from post.events()
    finally:
        call.finish()


def _session_problem(server: Server, request: Request, session: Session) -> str | None:
    if session.revision is None:
        return "Unknown session" if SESSION_HEADER in request.headers else "The Mcp-Session-Id header is missing"
    if request.headers.get(VERSION_HEADER, session.revision) not in server.handshake_revisions:
        return f"Unsupported MCP-Protocol-Version; this session speaks {session.revision}"
    return None


def _status(call: Call, post: Post) -> int:
    code = dig(post.messages, 0, "error", "code")
    if code == INVALID_REQUEST and post.unknown_session and not call.stateless:
        return 404
    statuses = STATELESS_STATUSES if call.stateless else STATUSES
    return statuses.get(code, 200) if isinstance(code, int) else 200


def _holds_request(body: Json) -> bool:
    messages = body if isinstance(body, list) else [body]
    return any(dig(message, "method") and dig(message, "id") is not None for message in messages)


def _media_type(value: str) -> str:
    return value.partition(";")[0].strip().lower()


def _accepts(request: Request, media_type: str) -> bool:
    accepted = {_media_type(value) for value in request.headers.get("accept", "*/*").split(",")}
    return bool(accepted & {media_type, media_type.partition("/")[0] + "/*", "*/*"})
