"""Parses server-sent events from bytes, as the HTML standard does, and keeps what a browser would drop."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

EVENT_STREAM = "text/event-stream"
_LINE_END = re.compile(rb"\r\n|\r|\n")
_BOM = b"\xef\xbb\xbf"


@dataclass(frozen=True, slots=True)
class Event:
    """One block of an SSE stream. A field that the block lacks is None."""

    name: str | None = None
    parts: tuple[bytes, ...] | None = None  # of its data
    id: str | None = None
    retry: str | None = None
    strays: tuple[bytes, ...] = ()  # lines that are neither a known field nor a comment
    finished: bool = True  # false where the stream ended before the blank line

    @property
    def data(self) -> bytes | None:
        return None if self.parts is None else b"".join(self.parts)


def last_event_id(events: Iterable[Event]) -> str:
    """Where a client would resume the stream."""
    ids = [event.id for event in events if event.id is not None and event.finished]
    return ids[-1] if ids else ""


def has_default_type(event: Event) -> bool:
    """Clients look for messages in these alone."""
    return event.name in (None, "", "message")


def retry_seconds(event: Event) -> float | None:
    return float(event.retry) / 1000 if event.retry and re.fullmatch("[0-9]+", event.retry) else None


class Events:
    def __init__(self, store: Callable[[bytes], tuple[bytes, ...]] = lambda data: (data,)) -> None:
        self._store = store
        self._line = bytearray()
        self._first_line = True
        self._after_carriage_return = False
        self._fields: dict[bytes, str] = {}
        self._data: list[bytes] = []
        self._strays: list[bytes] = []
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
            elif event := self._take_event(finished=True):
                yield event
        self._line += rest
        self.unfinished_size += len(rest)

    def finish(self) -> Iterator[Event]:
        """What the end of the stream cut off."""
        if line := self._take_line(b""):
            self._read(line)
        if event := self._take_event(finished=False):
            yield event

    def _take_line(self, end: bytes) -> bytes:
        line, self._line = bytes(self._line + end), bytearray()
        first, self._first_line = self._first_line, False
        return line.removeprefix(_BOM) if first else line

    def _read(self, line: bytes) -> None:
        name, _, value = line.partition(b":")
        value = value.removeprefix(b" ")
        if not name:
            self.unfinished_size -= len(line)  # a comment, which is not kept
        elif name == b"data":
            self._data.append(value)
        elif name in (b"event", b"retry") or (name == b"id" and b"\0" not in value):
            self._fields[name] = value.decode(errors="replace")
        else:
            self._strays.append(line)

    def _take_event(self, *, finished: bool) -> Event | None:
        fields, data, strays = self._fields, self._data, self._strays
        self._fields, self._data, self._strays, self.unfinished_size = {}, [], [], 0
        if not (fields or data or strays):
            return None
        parts = self._store(b"\n".join(data)) if data else None
        return Event(fields.get(b"event"), parts, fields.get(b"id"), fields.get(b"retry"), tuple(strays), finished)
