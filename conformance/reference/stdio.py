"""The stdio transport."""

import sys
import threading
import time
from contextlib import suppress

from mcp_conformance.jsondata import Json
from mcp_conformance.reference import subscriptions
from mcp_conformance.reference.calls import Call, Outlet, Session
from mcp_conformance.reference.protocol import decode, encode
from mcp_conformance.reference.server import Server

GRACE_SECONDS = 1  # for requests that are still running when the input ends


class Stdio(Outlet):
    def __init__(self, server: Server) -> None:
        self.server = server
        self.session = Session(self.send)
        self._lock = threading.Lock()

    def serve(self) -> None:
        for line in sys.stdin.buffer:
            self.read(line)
        self.end()

    def read(self, line: bytes) -> None:
        if line.strip():
            self.server.receive(Call(self.server, self.session, self, decode(line)))

    def send(self, message: Json) -> None:
        self.write(encode(message) + b"\n")

    def write(self, data: bytes) -> None:
        with self._lock, suppress(OSError):  # a client that has left also closes our input
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()

    def end(self) -> None:
        self.session.ended = True
        deadline = time.monotonic() + GRACE_SECONDS
        for call in list(self.session.calls):
            if call not in self.server.listeners:
                call.finished.wait(deadline - time.monotonic())
        subscriptions.close_all(self.server, self.session)
        self.server.end(self.session)
