"""Turns bytes into messages, strictly, and recovers what it can from flawed ones."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator

from mcp_conformance.jsondata import Json, Object, dig
from mcp_conformance.wire.record import Defect, Message

MAX_MESSAGE_BYTES = 32_000_000
MAX_CONTAINERS = 1_000_000
MAX_DEPTH = 200
_MAX_SALVAGE_BYTES = 1_000_000
_MAX_SALVAGE_TRIES = 20
_BOM = "\ufeff"
_STRING = re.compile(rb'"[^"\\]*+(?:\\.[^"\\]*+)*+"?', re.DOTALL)
_NOT_BRACKET = bytes(set(range(256)) - set(b"[]{}"))


class LimitError(Exception):
    """The server sent more than the suite will hold."""


def check_size(size: int) -> None:
    if size > MAX_MESSAGE_BYTES:
        raise LimitError(f"a message or response is larger than {MAX_MESSAGE_BYTES:,} bytes")


def decode(raw: bytes) -> list[Message]:
    """The messages in one line, event or body: several for a batch, and one without a message for anything else."""
    _check_nesting(raw)
    flaws: dict[Defect, str] = {}
    try:
        text = raw.decode()
    except UnicodeDecodeError as error:
        text = raw.decode(errors="replace")
        flaws[Defect.ENCODING] = f"the byte 0x{raw[error.start]:02X} at offset {error.start} is not UTF-8"
    if text.startswith(_BOM):
        flaws[Defect.JSON] = "it starts with a byte-order mark"
    repeated: list[str] = []
    value = _parse(text.removeprefix(_BOM), flaws, repeated)
    if is_message(value):
        return [Message(raw, value, flaws, repeated_keys=repeated)]
    if isinstance(value, list) and value and all(map(is_message, value)):
        return [Message(raw, item, flaws, batched=True) for item in value]
    return [Message(raw, flaws={Defect.JUNK: flaws.get(Defect.JSON, "it is not a JSON-RPC message")})]


def is_message(value: Json) -> bool:
    """Whether it is meant as JSON-RPC, however wrongly. A line of a JSON log is not, nor a gateway's error."""
    if not isinstance(value, dict):
        return False
    if "jsonrpc" in value or str(value.get("method")).startswith("notifications/"):
        return True
    is_response = "result" in value or isinstance(dig(value, "error", "code"), int)
    return "id" in value and (is_response or value.keys() <= {"id", "method", "params"})


def _parse(text: str, flaws: dict[Defect, str], repeated: list[str]) -> Json:
    def constant(word: str) -> int:
        flaws[Defect.JSON] = f"it holds {word}, which JSON does not have"
        return 0

    def mapping(pairs: list[tuple[str, Json]]) -> Object:
        built = dict(pairs)
        if len(built) < len(pairs):
            repeated.extend(key for key, count in Counter(key for key, _ in pairs).items() if count > 1)
        return built

    for strict in (True, False):
        try:
            return json.loads(text, parse_constant=constant, object_pairs_hook=mapping, strict=strict)
        except json.JSONDecodeError as error:
            flaws.setdefault(Defect.JSON, f"it is not JSON ({error.msg.removesuffix(' at')} at offset {error.pos})")
        except ValueError:
            raise LimitError("a number has more digits than Python reads") from None
    return None


def _check_nesting(raw: bytes) -> None:
    if raw.count(b"[") + raw.count(b"{") <= MAX_DEPTH:
        return
    brackets = _STRING.sub(b"", raw).translate(None, _NOT_BRACKET)
    if len(brackets) > 2 * MAX_CONTAINERS:
        raise LimitError(f"a message has more than {MAX_CONTAINERS:,} objects and arrays")
    depth = 0
    for bracket in brackets:
        depth += 1 if bracket in b"[{" else -1
        if depth > MAX_DEPTH:
            raise LimitError(f"a message is nested more than {MAX_DEPTH} levels deep")


class Lines:
    """Splits stdout into messages."""

    def __init__(self, decode_line: Callable[[bytes], list[Message]] = decode) -> None:
        self._decode_line = decode_line
        self._line = bytearray()
        self._unfinished = bytearray()  # junk that may be the start of a message spread over lines
        self._pieces: list[Message] = []
        self._failed_joins = 0  # each reads all of the junk again
        self._early: list[Message] = []

    @property
    def waiting(self) -> bool:
        """Whether what lacks its newline could be a whole message."""
        return self._line.endswith((b"}", b"\0", b"\r"))

    def feed(self, chunk: bytes) -> Iterator[Message]:
        *ends, rest = chunk.split(b"\n")
        for end in ends:
            line, self._line = bytes(self._line + end), bytearray()
            early, self._early = self._early, []
            if early and not line.strip():
                early[-1].flaws.pop(Defect.FRAMING)
            else:
                yield from self._frames(line)
        self._line += rest
        check_size(len(self._line))

    def flush(self, *, final: bool) -> list[Message]:
        """Gives up waiting for a newline. If it comes after all, the flaw is taken back."""
        line = bytes(self._line)
        messages = decode(line.rstrip(b"\0")) if line.strip() else []
        if messages and messages[-1].data:
            messages[-1].flaws[Defect.FRAMING] = "no newline ends it"
            self._early = messages
        elif not final and not any(message.data for message in _salvage(line)):
            return []
        elif messages:
            messages = self._frames(line)
        self._line = bytearray()
        return messages

    def _frames(self, line: bytes) -> list[Message]:
        check_size(len(line))
        messages = self._decode_line(line)
        if messages[0].data:
            self._forget_junk()
            return messages
        if recovered := _salvage(line):
            return recovered
        hopeless = len(self._unfinished) > _MAX_SALVAGE_BYTES or self._failed_joins == _MAX_SALVAGE_TRIES
        if line.startswith(b"{") or hopeless:
            self._forget_junk()
        if self._unfinished or line.startswith(b"{"):
            self._unfinished += line + b"\n"
            self._pieces += messages
            if line.rstrip().endswith(b"}") and not line.startswith((b" ", b"\t")):
                return self._join() or messages
        return messages

    def _join(self) -> list[Message]:
        joined = decode(bytes(self._unfinished))
        if not joined[0].data:
            self._failed_joins += 1
            return []
        for piece in self._pieces:
            piece.flaws.clear()
        joined[0].flaws[Defect.FRAMING] = f"it is spread over {len(self._pieces)} lines"
        self._forget_junk()
        return joined

    def _forget_junk(self) -> None:
        self._unfinished, self._pieces, self._failed_joins = bytearray(), [], 0


def _salvage(line: bytes) -> list[Message]:
    """The messages in a line that holds something else too."""
    if b'"jsonrpc"' not in line or len(line) > _MAX_SALVAGE_BYTES:
        return []
    text, messages, other, position = line.decode(errors="replace"), [], "", 0
    for _ in range(_MAX_SALVAGE_TRIES):
        if (start := text.find("{", position)) < 0:
            break
        try:
            value, end = json.JSONDecoder().raw_decode(text, start)
        except (ValueError, RecursionError):  # a stray quote hides nesting from `_check_nesting`
            value, end = None, start + 1
        if is_message(value):
            messages += decode(text[start:end].encode())
        other += text[position : start if is_message(value) else end]
        position = end
    other += text[position:]
    if messages and other.strip():
        return [Message(other.encode(), flaws={Defect.JUNK: "it shares a line with a message"}), *messages]
    if messages:
        messages[0].flaws[Defect.FRAMING] = "its line holds another message too"
    return messages
