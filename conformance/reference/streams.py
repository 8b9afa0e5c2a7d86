"""Messages on their way to an HTTP client, kept so that a broken stream can be resumed."""

import threading

from mcp_conformance.jsondata import Json
from mcp_conformance.reference.calls import Outlet
from mcp_conformance.reference.protocol import encode
from mcp_conformance.reference.web import Events

POLL_SECONDS = 0.05
RETRY = b"retry: 20\n"


class Stream(Outlet):
    def __init__(self) -> None:
        self.name: str | None = None  # starts each event id, on a stream that can be resumed
        self.messages: list[Json] = []
        self.streaming = False  # more than a reply has to be carried
        self.closed = False
        self.interrupted = False
        self.reader: object = None
        self._changed = threading.Condition()

    def send(self, message: Json) -> None:
        with self._changed:
            self.messages.append(message)
            self.streaming = True
            self._changed.notify_all()

    def finish(self, *messages: Json) -> None:
        with self._changed:
            self.messages += messages
            self.closed = True
            self._changed.notify_all()

    def has_begun(self) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: self.streaming or self.closed, POLL_SECONDS)

    def events(self, position: int = 0, *, prime: bool = False) -> Events:
        """The events after a position. An earlier reader stops, so that no message goes out twice."""
        self.reader = reader = object()
        return self._read(reader, position, prime)

    def _read(self, reader: object, position: int, prime: bool) -> Events:
        try:
            if prime:
                yield self._id_line(0) + RETRY + b"data: \n\n"
                if self.interrupted:
                    return
            while self.reader is reader:
                if position < len(self.messages):
                    position += 1
                    data = encode(self.messages[position - 1])
                    yield self._id_line(position) + b"event: message\ndata: " + data + b"\n\n"
                elif self.closed and position >= len(self.messages):
                    return
                elif not self._has_news(position):
                    yield b""
        finally:
            if self.reader is reader:
                self.reader = None

    def _has_news(self, position: int) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: self.closed or position < len(self.messages), POLL_SECONDS)

    def _id_line(self, position: int) -> bytes:
        return f"id: {self.name}-{position}\n".encode() if self.name else b""
