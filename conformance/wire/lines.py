"""Reads the lines of a stdio stream, and recovers the messages that are not framed one to a line."""

import json
from collections.abc import Callable
from dataclasses import replace

from mcp_conformance.wire.decoding import Content, Defect, check_size, decode, is_message

_MAX_RECOVERY_BYTES = 1_000_000
_MAX_RECOVERY_TRIES = 20


class Lines:
    def __init__(self, decode_line: Callable[[bytes], list[Content]] = decode) -> None:
        self.withdrawn: set[tuple[Content, Defect]] = set()  # defects that later bytes have disproved
        self._decode_line = decode_line
        self._pieces: list[Content] = []  # text that may be the start of a message spread over several lines
        self._pieces_size = 0
        self._failed_joins = 0  # each reads all of the pieces again
        self._unterminated: Content | None = None

    def read(self, line: bytes) -> list[Content]:
        """`line` ends in its newline, unless the reader gave up waiting for one."""
        unterminated, self._unterminated = self._unterminated, None
        if line.endswith(b"\n"):
            if unterminated and not line.strip():
                self.withdrawn.add((unterminated, Defect.FRAMING))
                return []
            return self._contents(line[:-1])
        if not line.strip():
            return []
        *others, last = decode(line.rstrip(b"\0"))
        if not last.data:
            return self._contents(line)
        self._unterminated = _misframed(last, "no newline ends it")
        return [*others, self._unterminated]

    def _contents(self, line: bytes) -> list[Content]:
        check_size(len(line))
        contents = self._decode_line(line)
        if contents[0].data:
            self._forget_pieces()
            return contents
        if recovered := _recover(line):
            return recovered
        too_costly = self._pieces_size > _MAX_RECOVERY_BYTES or self._failed_joins == _MAX_RECOVERY_TRIES
        if line.startswith(b"{") or too_costly:
            self._forget_pieces()
        if self._pieces or line.startswith(b"{"):
            self._pieces += contents
            self._pieces_size += len(line) + 1
            if line.rstrip().endswith(b"}") and not line.startswith((b" ", b"\t")):
                return self._join() or contents
        return contents

    def _join(self) -> list[Content]:
        first, *others = decode(b"".join(piece.raw + b"\n" for piece in self._pieces))
        if not first.data:
            self._failed_joins += 1
            return []
        self.withdrawn |= {(piece, Defect.JUNK) for piece in self._pieces}
        joined = _misframed(first, f"it is spread over {len(self._pieces)} lines")
        self._forget_pieces()
        return [joined, *others]

    def _forget_pieces(self) -> None:
        self._pieces, self._pieces_size, self._failed_joins = [], 0, 0


def holds_message(text: bytes) -> bool:
    """Whether a line that still lacks its newline can already be read."""
    return bool(decode(text.rstrip(b"\0"))[0].data or _recover(text))


def _misframed(content: Content, how: str) -> Content:
    return replace(content, defects={**content.defects, Defect.FRAMING: how})


def _recover(line: bytes) -> list[Content]:
    """The messages in a line that holds something else too."""
    if b'"jsonrpc"' not in line or len(line) > _MAX_RECOVERY_BYTES:
        return []
    text, contents, other, position = line.decode(errors="replace"), [], "", 0
    for _ in range(_MAX_RECOVERY_TRIES):
        if (start := text.find("{", position)) < 0:
            break
        try:
            value, end = json.JSONDecoder().raw_decode(text, start)
        except (ValueError, RecursionError):  # a stray quote hides nesting from the check of depth
            value, end = None, start + 1
        if is_message(value):
            contents += decode(text[start:end].encode())
        other += text[position : start if is_message(value) else end]
        position = end
    other += text[position:]
    if not contents:
        return []
    if other.strip():
        return [Content((other.encode(),), defects={Defect.JUNK: "it shares a line with a message"}), *contents]
    return [_misframed(contents[0], "its line holds another message too"), *contents[1:]]
