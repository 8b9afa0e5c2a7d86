"""HTTP plumbing: sockets in, `Request` and `Response` out."""

import socket
import socketserver
import sys
import time
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from typing import Any

from mcp_conformance.jsondata import Json
from mcp_conformance.reference.protocol import INVALID_REQUEST, encode

MAX_BODY_BYTES = 32 * 2**20
Events = Generator[bytes, None, None]  # yields b"" while idle, so that a client that has left is noticed


@dataclass
class Request:
    method: str
    path: str
    query: str
    headers: dict[str, str]  # names in lower case
    body: bytes
    connection: "Connection"


@dataclass
class Response:
    status: int
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes = b""
    events: Events | None = None


def json_response(status: int, message: Json) -> Response:
    return Response(status, {"content-type": "application/json"}, encode(message))


def refusal(status: int, reason: str) -> Response:
    return json_response(status, {"jsonrpc": "2.0", "error": {"code": INVALID_REQUEST, "message": reason}})


def not_allowed(allowed: str) -> Response:
    return Response(405, {"allow": allowed})


def event_response(events: Events) -> Response:
    headers = {"content-type": "text/event-stream", "cache-control": "no-cache", "x-accel-buffering": "no"}
    return Response(200, headers, events=events)


class Listener(socketserver.ThreadingTCPServer):
    daemon_threads = True
    allow_reuse_address = sys.platform != "win32"  # where it would let two servers share a port
    request_queue_size = 1024
    keep_alive_seconds = 15.0

    def __init__(self, port: int, answer: Callable[[Request], Response]) -> None:
        super().__init__(("127.0.0.1", port), Connection)
        self.answer = answer
        self.origin = f"http://127.0.0.1:{self.server_address[1]}"


class Connection(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Listener

    def handle(self) -> None:
        with suppress(OSError):
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        """Nobody may be reading stderr, and a full pipe would stop the server."""

    def exchange(self) -> None:
        try:
            body = self._read_body()
        except ValueError as error:
            self.close_connection = True
            self._write(refusal(400, f"Unreadable body: {error}"))
            return
        headers = {
            name.lower(): ", ".join(value.strip(" \t") for value in self.headers.get_all(name, []))
            for name in self.headers
        }
        path, _, query = self.path.partition("?")
        self._write(self.server.answer(Request(self.command, path, query, headers, body, self)))

    do_GET = do_POST = do_DELETE = do_PUT = do_PATCH = do_OPTIONS = do_HEAD = exchange

    def check_open(self) -> None:
        """Raises OSError if the client has left."""
        self.connection.setblocking(False)
        try:
            with suppress(BlockingIOError):
                if not self.connection.recv(1, socket.MSG_PEEK):
                    raise ConnectionAbortedError
        finally:
            self.connection.setblocking(True)

    def _read_body(self) -> bytes:
        if self.headers.get("transfer-encoding", "").lower() != "chunked":
            return self._read(int(self.headers.get("content-length", 0)), MAX_BODY_BYTES)
        body = bytearray()
        while size := int(self.rfile.readline(100).partition(b";")[0], 16):
            body += self._read(size, MAX_BODY_BYTES - len(body))
            self.rfile.readline(2)
        self.rfile.readline(2)
        return bytes(body)

    def _read(self, size: int, room: int) -> bytes:
        if not 0 <= size <= room:
            raise ValueError(f"its length must be from 0 to {MAX_BODY_BYTES} bytes")
        return self.rfile.read(size)

    def _write(self, response: Response) -> None:
        self.send_response_only(response.status)
        framing = {"transfer-encoding": "chunked"} if response.events else {"content-length": str(len(response.body))}
        for name, value in (framing | response.headers).items():
            self.send_header(name, value)
        self.end_headers()
        if response.events is None:
            self.wfile.write(b"" if self.command == "HEAD" else response.body)
            return
        with closing(response.events) as events:
            written = time.monotonic()
            for event in events:
                if data := event or (b":\n\n" if time.monotonic() > written + self.server.keep_alive_seconds else b""):
                    written = time.monotonic()
                    self.wfile.write(b"%x\r\n%b\r\n" % (len(data), data))
                else:
                    self.check_open()
        self.wfile.write(b"0\r\n\r\n")
