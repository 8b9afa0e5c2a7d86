"""The paths served over HTTP, behind the guard against DNS rebinding."""

import re
from collections.abc import Callable

from mcp_conformance.reference.authorization import Guard
from mcp_conformance.reference.server import Server
from mcp_conformance.reference.sse import MESSAGES_PATH, Sse
from mcp_conformance.reference.streamable import Streamable
from mcp_conformance.reference.web import Request, Response, refusal

LOOPBACK = r"(localhost|127\.0\.0\.1|\[::1\])(:[0-9]+)?"


class Site:
    def __init__(self, server: Server, streamable: type[Streamable] = Streamable, token: str | None = None) -> None:
        self.guard = Guard(token) if token else None
        self.routes: dict[str, Callable[[Request], Response]] = {"/mcp": streamable(server).answer}
        if server.handshake_revisions:
            sse = Sse(server)
            self.routes |= {"/sse": sse.connect, MESSAGES_PATH: sse.post}

    def answer(self, request: Request) -> Response:
        origin = request.headers.get("origin")
        if origin is not None and not re.fullmatch(f"https?://{LOOPBACK}", origin, re.IGNORECASE):
            return refusal(403, "This Origin is not allowed")
        if not re.fullmatch(LOOPBACK, request.headers.get("host", ""), re.IGNORECASE):
            return refusal(403, "This Host is not allowed")
        if self.guard and (response := self.guard.intercept(request)):
            return response
        route = self.routes.get(request.path)
        return route(request) if route else Response(404)
