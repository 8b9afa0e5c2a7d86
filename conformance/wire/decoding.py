"""Decodes bytes as JSON-RPC, strictly, and recovers what it can from malformed ones."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from sys import intern

from mcp_conformance.jsondata import Json, Object, dig

MAX_MESSAGE_BYTES = 32_000_000
MAX_CONTAINERS = 1_000_000
MAX_DEPTH = 200
_BOM = "\ufeff"
_NEITHER_BRACKET_NOR_QUOTE = bytes(set(range(256)) - set(b'[]{}"'))


class Defect(StrEnum):
    """Why bytes are not a well-formed message."""

    ENCODING = "encoding"
    JSON = "json"
    FRAMING = "framing"
    JUNK = "junk"


@dataclass(frozen=True, slots=True, eq=False)
class Content:
    """A message is recovered from malformed bytes where it can be, so that one defect does not fail every check."""

    parts: tuple[bytes, ...]
    data: Object = field(default_factory=dict)  # empty where the bytes are no message
    defects: Mapping[Defect, str] = field(default_factory=dict)
    batched: bool = False
    repeated_keys: tuple[str, ...] = ()

    @property
    def raw(self) -> bytes:
        return b"".join(self.parts)


class LimitError(Exception):
    """A party sent more than the suite will hold."""


def check_size(size: int) -> None:
    if size > MAX_MESSAGE_BYTES:
        raise LimitError(f"a message or response is larger than {MAX_MESSAGE_BYTES:,} bytes")


def decode(raw: bytes) -> list[Content]:
    """The contents of one line, event or body: several for a batch, and one without data for anything but JSON-RPC."""
    _check_nesting(raw)
    defects: dict[Defect, str] = {}
    try:
        text = raw.decode()
    except UnicodeDecodeError as error:
        text = raw.decode(errors="replace")
        defects[Defect.ENCODING] = f"the byte 0x{raw[error.start]:02X} at offset {error.start} is not UTF-8"
    if text.startswith(_BOM):
        defects[Defect.JSON] = "it starts with a byte-order mark"
    repeated: list[str] = []
    value = _parse(text.removeprefix(_BOM), defects, repeated)
    if is_message(value):
        return [Content((raw,), value, defects, repeated_keys=tuple(repeated))]
    if isinstance(value, list) and value and all(map(is_message, value)):
        first, *others = (Content((raw,), item, defects, batched=True) for item in value)
        return [replace(first, repeated_keys=tuple(repeated)), *others]
    return [Content((raw,), defects={Defect.JUNK: defects.get(Defect.JSON, "it is not a JSON-RPC message")})]


def is_message(value: Json) -> bool:
    """Whether it is meant as JSON-RPC, however wrongly. A line of a JSON log is not, nor a gateway's error."""
    if not isinstance(value, dict):
        return False
    if "jsonrpc" in value or str(value.get("method")).startswith("notifications/"):
        return True
    is_response = "result" in value or isinstance(dig(value, "error", "code"), int)
    return "id" in value and (is_response or value.keys() <= {"id", "method", "params"})


def _parse(text: str, defects: dict[Defect, str], repeated: list[str]) -> Json:
    def constant(word: str) -> int:
        defects[Defect.JSON] = f"it holds {word}, which JSON does not have"
        return 0

    def mapping(pairs: list[tuple[str, Json]]) -> Object:
        # A long recording repeats all its keys and most of its strings.
        built = {intern(key): intern(value) if type(value) is str else value for key, value in pairs}
        if len(built) < len(pairs):
            repeated.extend(key for key, count in Counter(key for key, _ in pairs).items() if count > 1)
        return built

    for strict in (True, False):
        try:
            return json.loads(text, parse_constant=constant, object_pairs_hook=mapping, strict=strict)
        except json.JSONDecodeError as error:
            defects.setdefault(Defect.JSON, f"it is not JSON ({error.msg.removesuffix(' at')} at offset {error.pos})")
        except ValueError:
            raise LimitError("a number has more digits than Python reads") from None
    return None


def _check_nesting(raw: bytes) -> None:
    if raw.count(b"[") + raw.count(b"{") <= MAX_DEPTH:
        return
    marks = raw.replace(b"\\\\", b"").replace(b'\\"', b"").translate(None, _NEITHER_BRACKET_NOR_QUOTE)
    # Every other piece between quotes is in a string. Most strings are empty by now, and go first to save memory.
    brackets = b"".join(marks.replace(b'""', b"").split(b'"')[::2])
    if len(brackets) > 2 * MAX_CONTAINERS:
        raise LimitError(f"a message has more than {MAX_CONTAINERS:,} objects and arrays")
    depth = 0
    for bracket in brackets:
        depth += 1 if bracket in b"[{" else -1
        if depth > MAX_DEPTH:
            raise LimitError(f"a message is nested more than {MAX_DEPTH} levels deep")
