"""The HTTP+SSE transport of 2024-11-05: one long GET carries all that the server says."""

import secrets

from mcp_conformance.jsondata import Json
from mcp_conformance.reference.calls import Call, Outlet, Session
from mcp_conformance.reference.protocol import INVALID_REQUEST, UNREADABLE, RpcError, decode
from mcp_conformance.reference.server import Server
from mcp_conformance.reference.streams import Stream
from mcp_conformance.reference.web import Events, Request, Response, event_response, not_allowed, refusal

MESSAGES_PATH = "/messages"


class SsePost(Outlet):
    def __init__(self, request: Request, session: Session) -> None:
        self.request = request
        self.session = session

    def send(self, message: Json) -> None:
        self.session.push(message)

    def suggests_stateless(self, call: Call) -> bool:
        return False

    def admit(self, call: Call) -> None:
        if call.stateless and call.id is not None:
            raise RpcError(INVALID_REQUEST, "This transport needs the initialize handshake")


class Sse:
    def __init__(self, server: Server) -> None:
        self.server = server
        self.sessions: dict[str, Session] = {}

    def connect(self, request: Request) -> Response:
        return event_response(self._events()) if request.method == "GET" else not_allowed("GET")

    def post(self, request: Request) -> Response:
        if request.method != "POST":
            return not_allowed("POST")
        session = self.sessions.get(request.query)
        if session is None:
            return refusal(404, "Unknown session")
        message = decode(request.body)
        self.server.receive(Call(self.server, session, SsePost(request, session), message))
        return Response(400 if message is UNREADABLE else 202)

    def _events(self) -> Events:
        stream = Stream()
        query = f"session={secrets.token_hex(16)}"
        self.sessions[query] = Session(stream.send)
        try:
            yield f"event: endpoint\ndata: {MESSAGES_PATH}?{query}\n\n".encode()
            yield from stream.events()
        finally:
            self.server.end(self.sessions.pop(query))
