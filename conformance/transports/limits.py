"""Bounds the memory and time that one server's traffic takes."""

import re
from collections import defaultdict
from hashlib import sha256

from mcp_conformance.jsondata import Json, Object
from mcp_conformance.wire.decoding import LimitError, decode
from mcp_conformance.wire.record import Call, Message

MAX_FRAMES = 100_000
MAX_BYTES = 200_000_000
_LARGE_BYTES = 2_000
_START_BYTES = 60
# A message's own id, where it stands before or after all else.
_ID_FIRST = re.compile(rb'\{(?:"jsonrpc": ?"2.0", ?)?"id": ?([1-9][0-9]{0,14}),')
_ID_LAST = re.compile(rb', ?"id": ?([1-9][0-9]{0,14})(?:, ?"jsonrpc": ?"2.0")?\}\r?\Z')


class TrafficLimits:
    """What one server may send in a run, over all its connections."""

    def __init__(self) -> None:
        self._frames = MAX_FRAMES
        self._bytes = MAX_BYTES
        self._large_results = defaultdict[tuple[str, str, int], list[Json]](list)
        self._decoded: dict[tuple[int, bytes], Object] = {}

    def spend(self, *, messages: int = 0, size: int = 0) -> None:
        self._frames -= messages
        self._bytes -= size
        if self.exhausted:
            raise LimitError(f"it sent more than {MAX_FRAMES:,} messages or {MAX_BYTES:,} bytes in one run")

    @property
    def exhausted(self) -> bool:
        return self._frames < 0 or self._bytes < 0

    def decode(self, raw: bytes) -> list[Message]:
        """Does not parse a large message again if it differs from an earlier one only in its id."""
        found = len(raw) >= _LARGE_BYTES and (_ID_FIRST.match(raw) or _ID_LAST.search(raw, len(raw) - _START_BYTES))
        if not found:
            return decode(raw)
        key = found.start(1), sha256(raw[: found.start(1)] + raw[found.end(1) :]).digest()
        if key in self._decoded:
            return [Message(raw, self._decoded[key] | {"id": int(found[1])})]
        messages = decode(raw)
        if not messages[0].flaws and not messages[0].repeated_keys:
            self._decoded[key] = messages[0].data
        return messages

    def fold(self, response: Message, request: Call) -> None:
        """Keeps one copy of a large result that comes again and again, as a long list does. Of a repeat's bytes, only
        the start is kept."""
        result, on_shared_stream = response.data.get("result"), request.connection.transport == "sse"
        if len(response.raw) < _LARGE_BYTES or response.flaws or result is None or on_shared_stream:
            return
        booleans = response.raw.count(b"true") + response.raw.count(b"false")  # Python's == takes true for 1
        earlier = self._large_results[request.connection.revision, request.method, booleans]
        if (same := next((other for other in earlier[-3:] if other == result), None)) is None:
            earlier.append(result)
            return
        self._bytes += len(response.raw)
        start = response.raw[:_START_BYTES]
        if request.http:
            del request.http.body[_START_BYTES:]
            for event in request.http.events:
                event.data = start if event.data is response.raw else event.data
        response.data["result"], response.raw = same, start
