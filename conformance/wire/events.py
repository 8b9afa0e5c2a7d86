"""Parses server-sent events from bytes, as the HTML standard does, and keeps what a browser would drop."""

import re
from collections.abc import Iterator

from mcp_conformance.wire.record import Event

EVENT_STREAM = "text/event-stream"
_LINE_END = re.compile(rb"\r\n|\r|\n")
_BOM = b"\xef\xbb\xbf"


def has_default_type(event: Event) -> bool:
    """Clients look for messages in these alone."""
    return event.name in (None, "", "message")


def retry_seconds(event: Event) -> float | None:
    return float(event.retry) / 1000 if event.retry and re.fullmatch("[0-9]+", event.retry) else None


class Events:
    def __init__(self) -> None:
        self._line = bytearray()
        self._first_line = True
        self._after_carriage_return = False
        self._event = Event()
        self._data: list[bytes] = []
        self.unfinished_size = 0  # the bytes since the last blank line

    def feed(self, chunk: bytes) -> Iterator[Event]:
        if not chunk:
            return
        # A CRLF may be cut in two by the network.
        body = chunk.removeprefix(b"\n") if self._after_carriage_return else chunk
        self._after_carriage_return = chunk.endswith(b"\r")
        *ends, rest = _LINE_END.split(body)
        for end in ends:
            if line := self._take_line(end):
                self.unfinished_size += len(end)
                self._read(line)
            elif event := self._take_event():
                yield event
        self._line += rest
        self.unfinished_size += len(rest)

    def finish(self) -> Iterator[Event]:
        """What the end of the stream cut off."""
        if line := self._take_line(b""):
            self._read(line)
        if event := self._take_event():
            event.finished = False
            yield event

    def _take_line(self, end: bytes) -> bytes:
        line, self._line = bytes(self._line + end), bytearray()
        first, self._first_line = self._first_line, False
        return line.removeprefix(_BOM) if first else line

    def _read(self, line: bytes) -> None:
        name, _, value = line.partition(b":")
        value = value.removeprefix(b" ")
        match name:
            case b"":
                self.unfinished_size -= len(line)  # a comment, which is not kept
            case b"data":
                self._data.append(value)
            case b"event":
                self._event.name = value.decode(errors="replace")
            case b"id" if b"\0" not in value:
                self._event.id = value.decode(errors="replace")
            case b"retry":
                self._event.retry = value.decode(errors="replace")
            case _:
                self._event.strays.append(line)

    def _take_event(self) -> Event | None:
        event, self._event, self.unfinished_size = self._event, Event(), 0
        if self._data:
            event.data, self._data = b"\n".join(self._data), []
        return None if event == Event() else event
