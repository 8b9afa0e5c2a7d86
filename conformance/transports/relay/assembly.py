"""Cuts the bytes of one relayed connection into records: lines on stdio, and responses over HTTP."""

import itertools
import zlib
from collections import deque
from collections.abc import Iterator
from dataclasses import replace

import h11

from mcp_conformance.wire.decoding import MAX_MESSAGE_BYTES, LimitError, check_size
from mcp_conformance.wire.headers import joined
from mcp_conformance.wire.lines import holds_message
from mcp_conformance.wire.records import Closed, End, Ended, Logged, Note, Received, Record, Responded, Sent

_LOG_LINE_BYTES = 1_000_000
_MAX_HEAD_BYTES = 1_000_000
_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32


class _WholeLines:
    """Holds back an unfinished line, so that no secret is cut in two."""

    def __init__(self) -> None:
        self.pending = bytearray()

    def add(self, chunk: bytes, line_ends: bytes = b"\n") -> bytes:
        cut = max(map(chunk.rfind, line_ends)) + 1
        lines = self.take() + chunk[:cut] if cut else b""
        self.pending += chunk[cut:]
        check_size(len(self.pending))
        return lines

    def take(self) -> bytes:
        rest, self.pending = bytes(self.pending), bytearray()
        return rest


class StdioAssembly:
    finished = False

    def __init__(self) -> None:
        self._stdin, self._stdout, self._stderr = _WholeLines(), _WholeLines(), _WholeLines()
        self._next_call = itertools.count(1).__next__

    def add(self, raw: Record) -> Iterator[Record]:
        try:
            yield from self._add(raw)
        except LimitError as error:
            self.finished = True
            yield Closed(connection=raw.connection, time=raw.time, end=End.LIMIT, detail=str(error))

    def _add(self, raw: Record) -> Iterator[Record]:
        match raw:
            case Sent():
                for line in self._stdin.add(raw.body).split(b"\n")[:-1]:
                    yield replace(raw, call=self._next_call(), body=line)
            case Received(parts=(b"",)):  # the end of stdout. A signal may have cut its last line short.
                if holds_message(rest := self._stdout.take()):
                    yield replace(raw, parts=(rest,))
            case Received():
                for line in self._stdout.add(raw.parts[0]).split(b"\n")[:-1]:
                    yield replace(raw, parts=(line + b"\n",))
            case Logged():
                lines = self._stderr.add(raw.body)
                if not raw.body or len(self._stderr.pending) > _LOG_LINE_BYTES:
                    lines += self._stderr.take()
                if lines:
                    yield replace(raw, body=lines)
            case Closed() if holds_message(bytes(self._stdin.pending)):
                yield Sent(connection=raw.connection, time=raw.time, call=self._next_call(), body=self._stdin.take())
                yield raw
            case _:
                yield raw


class HttpAssembly:
    """Gets whole requests, the bytes of responses as they came, and `Ended` when the client stops sending."""

    finished = False

    def __init__(self) -> None:
        self._waiting = deque[Sent]()
        self._next_call = itertools.count(1).__next__
        self._response: _Response | None = None
        self._reused = self._client_left = False

    def add(self, raw: Record) -> Iterator[Record]:
        match raw:
            case Sent():
                self._waiting.append(request := replace(raw, call=self._next_call()))
                yield request
            case Received():
                for record in self._read(raw.parts[0], raw.time):
                    if isinstance(record, Ended) and self._client_left:
                        record = replace(record, end=End.ABANDONED)
                    yield record
            case Ended():
                self._client_left = True
            case Closed():
                yield from self._closed(raw)
            case _:
                yield raw

    def _read(self, data: bytes, time: float) -> Iterator[Record]:
        while data and self._waiting:
            response = self._response = self._response or _Response(self._waiting[0])
            yield from response.read(data, time)
            if not response.complete:
                self.finished = response.unreadable  # where the next response begins is then unknown
                return
            data, self._response, self._reused = response.rest, None, True
            self._waiting.popleft()

    def _closed(self, closed: Closed) -> Iterator[Record]:
        self.finished = True
        if self._response:
            yield from self._response.close(closed)
            self._waiting.popleft()
        for request in self._waiting:
            connection, time, call = closed.connection, closed.time, request.call
            if closed.end is End.DIED and self._reused:
                reason = "the server closed an idle socket as it was sent"
                yield Note(connection=connection, time=time, call=call, disregarded=reason)
            yield Ended(connection=connection, time=time, call=call, end=closed.end, detail=closed.detail)


class _Response:
    def __init__(self, request: Sent) -> None:
        self._request, self._time = request, request.time
        self._parser = h11.Connection(h11.CLIENT, max_incomplete_event_size=_MAX_HEAD_BYTES)
        self._parser.send(h11.Request(method=request.verb, target="/", headers=[("Host", "server")]))
        self._lines = _WholeLines()
        self._inflater: zlib._Decompress | None = None
        self._skips_body = self.unreadable = self.complete = False
        self.rest = b""  # what came after its end

    def read(self, data: bytes, time: float) -> Iterator[Record]:
        self._time = time
        self._parser.receive_data(data)
        try:
            yield from self._events()
        except LimitError as error:
            self.unreadable = True
            yield self._ended(End.LIMIT, str(error))
        except (h11.RemoteProtocolError, zlib.error):
            self.unreadable = True
            yield self._ended(End.DIED, "the response is not valid HTTP" if data else "the connection broke")

    def close(self, closed: Closed) -> Iterator[Record]:
        if closed.end is End.DIED:  # which may be how the body ends
            yield from self.read(b"", closed.time)
        else:
            self._time = closed.time
            yield self._ended(closed.end)

    def _events(self) -> Iterator[Record]:
        connection, call, time = self._request.connection, self._request.call, self._time
        while (event := self._parser.next_event()) not in (h11.NEED_DATA, h11.PAUSED):
            if isinstance(event, h11.Response):
                headers = joined(event.headers)
                yield Responded(connection=connection, time=time, call=call, status=event.status_code, headers=headers)
                coding = headers.get("content-encoding", "identity").lower()
                self._inflater = zlib.decompressobj(_GZIP_OR_ZLIB) if coding in ("gzip", "deflate") else None
                self._skips_body = coding != "identity" and not self._inflater
                if self._skips_body:
                    reason = f"the recorder cannot read the coding '{coding[:40]}'"
                    yield Note(connection=connection, time=time, call=call, disregarded=reason)
            elif isinstance(event, h11.Data) and not self._skips_body:
                if lines := self._lines.add(self._inflated(bytes(event.data)), b"\r\n"):
                    yield Received(connection=connection, time=time, call=call, parts=(lines,))
            elif isinstance(event, h11.EndOfMessage):
                self.complete, self.rest = True, self._parser.trailing_data[0]
                yield Received(connection=connection, time=time, call=call, parts=(self._lines.take(),), last=True)
                yield self._ended(End.COMPLETE)
                return

    def _inflated(self, data: bytes) -> bytes:
        data = self._inflater.decompress(data, MAX_MESSAGE_BYTES + 1) if self._inflater else data
        check_size(len(data))
        return data

    def _ended(self, end: End, detail: str = "") -> Ended:
        request = self._request
        return Ended(connection=request.connection, time=self._time, call=request.call, end=end, detail=detail)
