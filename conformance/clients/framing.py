"""Turns the mock's messages into bytes, in each of the ways that a server may."""

import json
import re
from collections.abc import Awaitable, Callable

import anyio

from mcp_conformance.jsondata import Json, Object

_PAUSE_SECONDS = 0.01
_MAX_CUTS = 4  # of each kind
# Between CR and LF, inside a character, between the line ends that close an event, and inside a field's name.
_CUTS = (rb"\r(?=\n)", rb"[\xc2-\xf4]", rb"\n(?=\r?\n)", rb"da(?=ta:)", rb'"json(?=rpc")')


def encode(message: Json, reply: Object) -> bytes:
    """A lone surrogate, which a client's own text may hold, is written as its JSON escape."""
    text = json.dumps(message, ensure_ascii=bool(reply.get("escaped")), indent=1 if reply.get("indent") else None)
    return text.encode(errors="backslashreplace")


class EventWriter:
    """The events of one SSE stream, framed as the reply's `stream` says."""

    def __init__(self, reply: Object, name: str) -> None:
        self._reply, self._style, self._name = reply, reply["stream"], name
        self._count = 0
        self.interruptions = 0

    @property
    def last_id(self) -> str:
        return f"{self._name}_{self._count}"

    def opening(self) -> bytes:
        style = self._style
        retry = [self._field("retry", str(style["retry"]).encode())] if "retry" in style else []
        lines = [*self._next_id(), *retry, self._field("data", b"")] if style.get("prime") else retry
        extra = [line.encode() for line in style.get("lines", [])]
        return b"\xef\xbb\xbf" * bool(style.get("bom")) + self._block(lines) + self._block(extra)

    def event(self, message: Json) -> bytes:
        name = [self._field("event", b"message")] if self._style.get("named", True) else []
        data = [self._field("data", line) for line in encode(message, self._reply).split(b"\n")]
        inside = [line.encode() for line in self._style.get("inside", [])]
        fields = [*name, *self._next_id()]
        lines = [data[0], *inside, *data[1:]]
        return self._block([*lines, *fields] if self._style.get("data-first") else [*fields, *lines])

    def closing(self) -> bytes:
        """A parser cannot act on a final CR before it has seen that no LF follows."""
        return b":\r" if self._style.get("newline") == "\r" else b""

    def _next_id(self) -> list[bytes]:
        if not (self._style.get("ids") or self._style.get("prime")):
            return []
        self._count += 1
        return [self._field("id", self.last_id.encode())]

    def _field(self, name: str, value: bytes) -> bytes:
        return name.encode() + (b": " if self._style.get("space", True) else b":") + value

    def _block(self, lines: list[bytes]) -> bytes:
        newline: bytes = self._style.get("newline", "\n").encode()
        return b"".join(line + newline for line in lines) + newline if lines else b""


async def send(write: Callable[[bytes], Awaitable[None]], data: bytes, reply: Object) -> None:
    """With `split`, in pieces that end where a network may cut them and a careless reader would not expect it."""
    patterns = _CUTS if reply.get("split") else ()
    cuts = {found.end() for cut in patterns for found in list(re.finditer(cut, data))[:_MAX_CUTS]}
    start = 0
    for end in sorted(cuts):
        await write(data[start:end])
        await anyio.sleep(_PAUSE_SECONDS)
        start = end
    await write(data[start:])
