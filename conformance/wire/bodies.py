"""Stores and parses a large message once, however often it is repeated with another id, as a long list is."""

import hashlib
import json
import re
from dataclasses import replace

from mcp_conformance.jsondata import Json, as_object
from mcp_conformance.wire.decoding import Content, decode

Parts = tuple[bytes, ...]

LARGE_BYTES = 2_000
_EDGE_BYTES = 200
# A message's own id, where it stands before or after all else.
_ID_FIRST = re.compile(rb'\{(?:"jsonrpc": ?"2.0", ?)?"id": ?([1-9][0-9]{0,14}),')
_ID_LAST = re.compile(rb', ?"id": ?([1-9][0-9]{0,14})(?:, ?"jsonrpc": ?"2.0")?\}\s*\Z')


class Bodies:
    def __init__(self) -> None:
        self.size = 0  # of the large parts that are stored
        self._stored: dict[bytes, bytes] = {}
        self._decoded: dict[Parts, Content] = {}
        self._arrays: dict[bytes, list[Json]] = {}  # by their digests

    def store(self, raw: bytes) -> Parts:
        """The bytes, split around an id so that the rest can be shared."""
        if len(raw) < LARGE_BYTES:
            return (raw,)
        if raw.endswith(b"}\n"):  # a line, which is decoded without its newline
            return *self.store(raw[:-1]), b"\n"
        found = find_id(raw)
        return self._split(raw, found) if found else (self._shared(raw),)

    def decode(self, raw: bytes) -> list[Content]:
        if len(raw) < LARGE_BYTES:
            return decode(raw)
        if not (found := _ID_FIRST.match(raw) or _last_id(raw)):
            return self._decode_sharing_arrays(raw)
        parts = self._split(raw, found)
        if known := self._decoded.get(parts[::2]):
            return [replace(known, parts=parts, data=known.data | {"id": int(found[1])})]
        contents = [replace(content, parts=parts) for content in self._decode_sharing_arrays(raw)]
        if not contents[0].defects and not contents[0].repeated_keys:
            self._decoded[parts[::2]] = contents[0]
        return contents

    def _decode_sharing_arrays(self, raw: bytes) -> list[Content]:
        """The same items may come in results that differ otherwise, as those of the two eras do."""
        contents = decode(raw)
        result = as_object(contents[0].data.get("result"))
        for name, value in result.items():
            if isinstance(value, list):
                result[name] = self._arrays.setdefault(hashlib.sha256(json.dumps(value).encode()).digest(), value)
        return contents

    def _split(self, raw: bytes, identifier: re.Match[bytes]) -> Parts:
        return self._shared(raw[: identifier.start(1)]), identifier[1], self._shared(raw[identifier.end(1) :])

    def _shared(self, part: bytes) -> bytes:
        if part not in self._stored:
            self.size += len(part)
        return self._stored.setdefault(part, part)


def find_id(raw: bytes) -> re.Match[bytes] | None:
    """In a large message, which may be inside an SSE event. Group 1 is the digits."""
    return _ID_FIRST.search(raw, 0, _EDGE_BYTES) or _last_id(raw)


def _last_id(raw: bytes) -> re.Match[bytes] | None:
    return _ID_LAST.search(raw, len(raw) - _EDGE_BYTES)
