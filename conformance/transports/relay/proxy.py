"""A reverse proxy on loopback. Each client socket gets one socket to the server, and bytes pass between them.

Only what names the server changes: `Host` on the way in, and a redirect's `Location` on the way out. `Origin` stays, so
the server decides on web pages as it would without the proxy. It can no longer see a foreign `Host`, so that is
refused here. The proxy adds no credentials.
"""

import itertools
import re
import selectors
import socket
import socketserver
import ssl
import sys
from contextlib import suppress
from functools import cached_property
from urllib.parse import SplitResult

import h11

from mcp_conformance.transports.relay.sink import CHUNK_BYTES, Sink
from mcp_conformance.wire.headers import joined
from mcp_conformance.wire.records import Closed, End, Ended, Opened, Received, Sent

_CONNECT_SECONDS = 30
_MAX_HEAD_BYTES = 1_000_000
_LOOPBACK_HOST = re.compile(rb"(?i)(localhost|127\.0\.0\.1|\[::1\])(:\d+)?")
_HOST = re.compile(rb"(?im)^(host:[ \t]*)[^\r\n]*")
_ACCEPT_ENCODING = re.compile(rb"(?im)^(accept-encoding:[ \t]*)([^\r\n]*)")
_END_OF_HEAD = re.compile(rb"\n\r?\n")
_REDIRECT = re.compile(rb"HTTP/1\.[01] 3")


class Proxy(socketserver.ThreadingTCPServer):
    daemon_threads = True
    allow_reuse_address = sys.platform != "win32"  # there it would let two processes share the port
    request_queue_size = socket.SOMAXCONN
    sink: Sink

    def __init__(self, port: int, upstream: SplitResult) -> None:
        super().__init__(("127.0.0.1", port), _Tunnel)
        self.upstream, self.secure = upstream, upstream.scheme == "https"
        self.authority = upstream.netloc.rpartition("@")[2]
        self.origin = f"{upstream.scheme}://{self.authority}"
        self.next_number = itertools.count(1).__next__

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        context = ssl.create_default_context()
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT  # it refuses the CA that a plain `openssl req -x509` makes
        return context

    def connect(self) -> socket.socket:
        host, port = self.upstream.hostname, self.upstream.port or (443 if self.secure else 80)
        connection = socket.create_connection((host, port), _CONNECT_SECONDS)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return self._tls.wrap_socket(connection, server_hostname=host) if self.secure else connection


class _RefusalError(Exception):
    def __init__(self, status: str, reason: str) -> None:
        head = f"HTTP/1.1 {status}\r\nContent-Type: text/plain\r\nConnection: close\r\n\r\n"
        self.response = f"{head}mcp-conformance record: {reason}\n".encode()


class _Tunnel(socketserver.BaseRequestHandler):
    server: Proxy
    request: socket.socket

    def setup(self) -> None:
        self.request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._number, self._sink = self.server.next_number(), self.server.sink
        self._selector = selectors.DefaultSelector()
        self._upstream: socket.socket | None = None
        self._host = b""  # as the client names the proxy
        self._client_left = False
        self._begin_request()

    def handle(self) -> None:
        self._selector.register(self.request, selectors.EVENT_READ, self._from_client)
        try:
            while all(key.data() for key, _ in self._selector.select()):
                pass
        except _RefusalError as refusal:
            with suppress(OSError):
                self.request.sendall(refusal.response)
        except OSError:
            self._client_left = True

    def finish(self) -> None:
        self._selector.close()
        if self._upstream:
            self._sink.put(Closed(connection=self._number, end=End.ABANDONED if self._client_left else End.DIED))
            self._upstream.close()

    def _begin_request(self) -> None:
        # The parser only finds where each request ends. What is passed on is `_raw`.
        self._parser = h11.Connection(h11.SERVER, max_incomplete_event_size=_MAX_HEAD_BYTES)
        self._raw, self._body = bytearray(), bytearray()

    def _from_client(self) -> bool:
        """Like `_from_server`, returns whether the tunnel stays open."""
        if not (data := self.request.recv(CHUNK_BYTES)):
            self._client_left = True
            if not self._upstream or self.server.secure:
                return False
            # It may have closed only its own half, and still be reading.
            self._sink.put(Ended(connection=self._number, call=0, end=End.ABANDONED))
            self._selector.unregister(self.request)
            self._upstream.shutdown(socket.SHUT_WR)
        while data:
            try:
                data = self._read_request(data)
            except h11.RemoteProtocolError:
                raise _RefusalError("400 Bad Request", "this is not a valid HTTP/1.1 request") from None
        return True

    def _read_request(self, data: bytes) -> bytes:
        """Returns the bytes that belong to the next request."""
        self._raw += data
        self._parser.receive_data(data)
        while (event := self._parser.next_event()) is not h11.NEED_DATA:
            if isinstance(event, h11.Request):
                self._admit(event)
            elif isinstance(event, h11.Data):
                self._body += event.data
            else:
                rest = self._parser.trailing_data[0]
                self._forward(bytes(self._raw[: len(self._raw) - len(rest)]))
                self._begin_request()
                return rest
        return b""

    def _admit(self, head: h11.Request) -> None:
        self._head, self._host = head, dict(head.headers).get(b"host", b"")
        if not _LOOPBACK_HOST.fullmatch(self._host) or not head.target.startswith(b"/"):
            raise _RefusalError("403 Forbidden", "only requests for localhost or 127.0.0.1 are passed on")
        if self._parser.they_are_waiting_for_100_continue:
            self.request.sendall(b"HTTP/1.1 100 Continue\r\n\r\n")

    def _forward(self, raw: bytes) -> None:
        if not self._upstream:
            self._sink.put(Opened(connection=self._number, transport="http"))
        self._sink.put(self._as_record(), len(raw))
        upstream = self._upstream or self._connect()
        head, body = _split_head(raw)
        head = _HOST.sub(lambda found: found[1] + self.server.authority.encode("idna"), head)
        if self.server.secure:  # where a CDN would choose a coding that the writer cannot read
            head = _ACCEPT_ENCODING.sub(lambda found: found[1] + _readable_codings(found[2]), head)
        upstream.setblocking(True)
        with suppress(OSError):  # a server may answer and close without reading all of it
            upstream.sendall(head + body)
        upstream.setblocking(False)  # or it would wait where TLS has sent bytes that hold no data

    def _as_record(self) -> Sent:
        headers = joined((name, value) for name, value in self._head.headers.raw_items() if name.lower() != b"host")
        verb, url = self._head.method.decode(), self.server.origin + self._head.target.decode()
        return Sent(connection=self._number, call=0, body=bytes(self._body), verb=verb, url=url, headers=headers)

    def _connect(self) -> socket.socket:
        try:
            self._upstream = self.server.connect()
        except OSError as error:
            cause = f"{self.server.authority} cannot be reached: {error.strerror or error}"
            self._sink.put(Closed(connection=self._number, end=End.UNREACHABLE, detail=cause))
            raise _RefusalError("502 Bad Gateway", cause) from None
        self._selector.register(self._upstream, selectors.EVENT_READ, self._from_server)
        return self._upstream

    def _from_server(self) -> bool:
        assert self._upstream
        try:
            data = self._upstream.recv(CHUNK_BYTES)
        except (BlockingIOError, ssl.SSLWantReadError):
            return True
        except OSError:
            data = b""
        if not data:
            return False
        self._sink.put(Received(connection=self._number, parts=(data,)), len(data))
        self.request.sendall(self._redirected_here(data) if _REDIRECT.match(data) else data)
        return True

    def _redirected_here(self, response: bytes) -> bytes:
        head, body = _split_head(response)
        location = rb"(?im)^(location:[ \t]*)%s(?=[/?#\r\n])" % re.escape(self.server.origin.encode())
        return re.sub(location, rb"\1http://" + self._host, head) + body


def _split_head(message: bytes) -> tuple[bytes, bytes]:
    cut = found.end() if (found := _END_OF_HEAD.search(message)) else len(message)
    return message[:cut], message[cut:]


def _readable_codings(accepted: bytes) -> bytes:
    readable = [each for each in accepted.split(b",") if re.match(rb"(?i)\s*(gzip|deflate|identity)", each)]
    return b",".join(readable).strip() or b"identity"
