"""A small HTTP/1.1 server that listens on loopback only, and hands each request to a handler."""

import re
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from functools import partial
from http.client import responses

import anyio
import h11
from anyio.abc import SocketAttribute, SocketStream

from mcp_conformance.wire.decoding import MAX_MESSAGE_BYTES, LimitError
from mcp_conformance.wire.recording import Recording
from mcp_conformance.wire.records import End, Ended, Received, Record, Responded, Sent

HOST = "127.0.0.1"
MAX_CONNECTIONS = 64  # open at once; more are closed, so that one client cannot use up our file descriptors
_ORIGIN = re.compile(rb"^https?://[^/?]*/?", re.IGNORECASE)
CLOSED = (anyio.EndOfStream, anyio.BrokenResourceError, anyio.ClosedResourceError, OSError)


class Exchange:
    """One request and its response. What is written after the client has gone is dropped."""

    def __init__(self, socket: SocketStream, parser: h11.Connection, head: h11.Request, body: bytes) -> None:
        self._socket, self._parser = socket, parser
        self.verb, self.body = head.method.decode(), body
        self.target = _ORIGIN.sub(b"/", head.target).decode("latin-1")  # a request may name the whole URL
        if not self.target.startswith("/"):
            raise h11.RemoteProtocolError("the request's target does not start with /")
        self.path, _, self.query = self.target.partition("?")
        self.headers: dict[str, str] = {}  # by their names in lower case; repeated ones are joined
        for raw_name, raw_value in head.headers:
            name, value = raw_name.decode(), raw_value.decode("latin-1")
            self.headers[name] = f"{self.headers[name]}, {value}" if name in self.headers else value
        self.started = self.ended = False
        self._gone = anyio.Event()
        self._recording: Recording | None = None
        self._connection = self._call = 0

    def record(self, recording: Recording, connection: int, origin: str) -> None:
        """Adds the request to a recording, and from now on all that happens to it. `origin` starts its URL."""
        self._recording, self._connection, self._call = recording, connection, recording.next_number()
        self._add(Sent, body=self.body, verb=self.verb, url=origin + self.target, headers=self.headers)

    async def respond(self, status: int, headers: Mapping[str, str] | None = None, body: bytes = b"") -> None:
        head = self._head(status, {**(headers or {}), "Content-Length": str(len(body))})
        await self._send(head + self._body(body) + self._tail())

    async def start(self, status: int, headers: Mapping[str, str]) -> None:
        await self._send(self._head(status, headers))

    async def write(self, data: bytes, *, compressed: bytes = b"") -> None:
        """`compressed` is sent in its place, for a response with a Content-Encoding."""
        await self._send(self._body(data, compressed))

    async def finish(self) -> None:
        await self._send(self._tail())

    async def abort(self) -> None:
        """Drops the connection without ending the response."""
        self._end(End.DIED)
        self._gone.set()
        await self._socket.aclose()

    async def wait_gone(self) -> None:
        await self._gone.wait()

    async def watch(self) -> None:
        """Returns when the client sends its next request, or closes the connection."""
        try:
            if not self._parser.trailing_data[0]:
                self._parser.receive_data(await self._socket.receive())
        except CLOSED:
            self._end(End.ABANDONED)
            self._gone.set()

    def _head(self, status: int, headers: Mapping[str, str]) -> bytes:
        self.started = True
        self._add(Responded, status=status, headers={name.lower(): value for name, value in headers.items()})
        encoded = [(name.encode(), value.encode("latin-1")) for name, value in headers.items()]
        return self._encoded(h11.Response(status_code=status, headers=encoded, reason=responses.get(status, "")))

    def _body(self, data: bytes, compressed: bytes = b"") -> bytes:
        if not data or self.verb == "HEAD":
            return b""
        self._add(Received, parts=(data,))
        return self._encoded(h11.Data(data=compressed or data))

    def _tail(self) -> bytes:
        self._add(Received, parts=(), last=True)
        self._end(End.COMPLETE)
        return self._encoded(h11.EndOfMessage())

    def _encoded(self, event: h11.Response | h11.Data | h11.EndOfMessage) -> bytes:
        return b"" if self._gone.is_set() else self._parser.send(event) or b""

    async def _send(self, data: bytes) -> None:
        if data:
            with suppress(*CLOSED):
                await self._socket.send(data)

    def _end(self, end: End) -> None:
        self._add(Ended, end=end)
        self.ended = True

    def _add(self, kind: Callable[..., Record], **members: object) -> None:
        if self._recording and not self.ended:
            self._recording.add(kind(connection=self._connection, call=self._call, **members))


Handler = Callable[[Exchange], Awaitable[None]]


@asynccontextmanager
async def accept(serve: Callable[[SocketStream], Awaitable[None]], port: int = 0) -> AsyncIterator[int]:
    """Serves each TCP connection, and yields the port. Leaving the block closes them all."""

    serving = anyio.CapacityLimiter(MAX_CONNECTIONS)

    async def serve_and_close(socket: SocketStream) -> None:
        async with socket:
            with suppress(anyio.WouldBlock, *CLOSED):
                serving.acquire_nowait()
                try:
                    await serve(socket)
                finally:
                    serving.release()

    listener = await anyio.create_tcp_listener(local_host=HOST, local_port=port)
    failure: Exception | None = None
    async with listener, anyio.create_task_group() as tasks:
        tasks.start_soon(listener.serve, serve_and_close, tasks)
        try:
            yield listener.extra(SocketAttribute.local_port)
        except Exception as error:  # raised below, or the task group would wrap it
            failure = error
        tasks.cancel_scope.cancel()
    if failure:
        raise failure


@asynccontextmanager
async def listen(
    handler: Handler, port: int = 0, malformed: Callable[[str], object] = lambda cause: None
) -> AsyncIterator[int]:
    """Yields the port. `malformed` is told of each request that is not HTTP or is too large, which gets a 400."""
    async with accept(partial(_serve, handler, malformed), port) as bound:
        yield bound


async def _serve(handler: Handler, malformed: Callable[[str], object], socket: SocketStream) -> None:
    """Keeps reading while a handler runs, so that the handler learns when the client has gone."""
    parser = h11.Connection(h11.SERVER)

    def is_reusable() -> bool:
        return parser.states == {h11.CLIENT: h11.DONE, h11.SERVER: h11.DONE}

    async def handle(exchange: Exchange, handled: anyio.Event) -> None:
        await handler(exchange)
        if not is_reusable():
            await socket.aclose()
        handled.set()

    async with anyio.create_task_group() as tasks:
        while exchange := await _next_exchange(socket, parser, malformed):
            tasks.start_soon(handle, exchange, handled := anyio.Event())
            await exchange.watch()
            await handled.wait()
            if not is_reusable():
                return
            parser.start_next_cycle()


async def _next_exchange(
    socket: SocketStream, parser: h11.Connection, malformed: Callable[[str], object]
) -> Exchange | None:
    with suppress(*CLOSED):
        try:
            return await _read_request(socket, parser)
        except (h11.RemoteProtocolError, LimitError) as error:
            malformed(str(error))
            await socket.send(b"HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
    return None


async def _read_request(socket: SocketStream, parser: h11.Connection) -> Exchange:
    head, body = None, bytearray()
    while True:
        event = parser.next_event()
        if isinstance(event, h11.Request):
            head = event
        elif isinstance(event, h11.Data):
            body += event.data
            if len(body) > MAX_MESSAGE_BYTES:
                raise LimitError(f"a request is larger than {MAX_MESSAGE_BYTES:,} bytes")
        elif isinstance(event, h11.EndOfMessage) and head:
            return Exchange(socket, parser, head, bytes(body))
        else:
            if parser.they_are_waiting_for_100_continue:
                await socket.send(parser.send(h11.InformationalResponse(status_code=100, headers=[])))
            parser.receive_data(await socket.receive())
