"""Saves and loads records as JSON Lines: a header, and then one record to a line.

Several writers may append to one file, also at once. Each starts with the header, and has its own connection numbers.
"""

import json
import os
import re
import stat
import sys
from collections.abc import Callable, Iterator
from dataclasses import fields
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import IO, Any

from mcp_conformance.errors import InputError
from mcp_conformance.jsondata import parse
from mcp_conformance.wire import records
from mcp_conformance.wire.records import End, Record

FORMAT = 1
HEADER = json.dumps({"recording": "mcp-conformance", "format": FORMAT}) + "\n"
SCHEMA = Path(__file__).with_name("recording.schema.json")
MAX_FILE_BYTES = 1_000_000_000
KINDS = {kind.__name__.lower(): kind for kind in vars(records).values() if Record in getattr(kind, "__bases__", ())}
_OWNER_ONLY = 0o600
_HEADER_BYTES = 1_000
_SURROGATE = re.compile("[\ud800-\udfff]")
_FIELDS = {kind: fields(kind) for kind in KINDS.values()}


class OtherContentError(OSError):
    """A file that is not a recording is never written to."""


def to_line(record: Record) -> str:
    """Bytes are written as text. Those that are not UTF-8 become lone surrogates (`surrogateescape`)."""
    members: dict[str, Any] = {"kind": type(record).__name__.lower()}
    for each in _FIELDS[type(record)]:
        value = getattr(record, each.name)
        if each.name in ("body", "parts"):
            members["body"] = (value if each.name == "body" else b"".join(value)).decode(errors="surrogateescape")
        elif value != ({} if each.default_factory is dict else each.default):
            members[each.name] = value.name.lower() if isinstance(value, End) else value
    return json.dumps(members, separators=(",", ":")) + "\n"


def first_number() -> int:
    """Where a writer starts to number its connections, so that they differ from those of the file's other writers."""
    return int.from_bytes(os.urandom(4)) * 1_000_000


def open_to_append(path: Path) -> IO[bytes]:
    """Makes the file private and writes the header."""
    path.parent.mkdir(parents=True, exist_ok=True)
    file = open(path, "a+b", buffering=0, opener=partial(os.open, mode=_OWNER_ONLY))  # noqa: SIM115
    try:
        start, status = b"", os.fstat(file.fileno())
        if stat.S_ISREG(status.st_mode):
            if status.st_size:
                file.seek(0)
                if _format_of(file.readline(_HEADER_BYTES)) != FORMAT:
                    raise OtherContentError(0, "it exists, and is not a recording")
                file.seek(-1, os.SEEK_END)
                start = b"" if file.read(1) == b"\n" else b"\n"
            path.chmod(_OWNER_ONLY)
        append(file, start + HEADER.encode())
    except OSError:
        file.close()
        raise
    return file


def append(file: IO[bytes], lines: bytes) -> None:
    """In one write, so that no other writer's line gets into them."""
    while lines:
        lines = lines[file.write(lines) :]


def load(path: Path) -> Iterator[Record]:
    """Passes over a line that was cut off: the last of the file, or the last before another header."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path}: the file is larger than the limit of {MAX_FILE_BYTES:,} bytes")
        with path.open("rb") as file:
            yield from _records(file, path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def _records(file: IO[bytes], path: Path) -> Iterator[Record]:
    first = file.readline(_HEADER_BYTES)
    if first.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise InputError(f"{path}: the file is not UTF-8; save it in that encoding")
    if _format_of(first) is None:
        raise InputError(f"{path}: this is not a recording; make one with `mcp-conformance record`")
    cut_off, shared_headers = 0, dict[object, dict[str, str]]()
    for number, line in enumerate(chain([first], file), 1):
        if not line.strip():
            continue
        members = parse(line)
        is_header = isinstance(members, dict) and "recording" in members
        if cut_off and not is_header:
            raise InputError(f"{path}:{cut_off}: this line is not JSON")
        cut_off = number if members is None else 0
        if is_header and members.get("format") != FORMAT:
            raise InputError(f"{path}:{number}: this release reads only recordings of format {FORMAT}; upgrade it")
        if not (is_header or cut_off):
            try:
                yield _record(members, shared_headers)
            except ValueError as error:
                raise InputError(f"{path}:{number}: this line is not a record: {error}") from None


def _format_of(line: bytes) -> object:
    header = parse(line)
    return header.get("format") if isinstance(header, dict) and header.get("recording") == "mcp-conformance" else None


def _record(members: Any, shared_headers: dict[object, dict[str, str]]) -> Record:
    if not isinstance(members, dict) or str(members.get("kind")) not in KINDS:
        raise ValueError(f"its kind must be one of {', '.join(KINDS)}")
    kind = KINDS[name := members.pop("kind")]
    if flaw := next(_validator(name)(_without_surrogates(members)), None):
        place = "/".join(map(str, flaw.instance_path))
        raise ValueError(f"'{place}' has the wrong type or value" if place else flaw.message)
    members = {each.name: members[key] for each in _FIELDS[kind] if (key := _key(each.name)) in members}
    members |= {name: sys.intern(members[name]) for name in ("verb", "url") if name in members}
    if "end" in members:
        members["end"] = End[members["end"].upper()]
    if "body" in members:
        members["body"] = members["body"].encode(errors="surrogateescape")
    if "parts" in members:
        members["parts"] = (members["parts"].encode(errors="surrogateescape"),)
    if headers := members.get("headers"):  # most repeat
        headers = {sys.intern(key): sys.intern(value) for key, value in headers.items()}
        members["headers"] = shared_headers.setdefault(tuple(headers.items()), headers)
    record: Record = kind(**members)
    return record


def _key(field: str) -> str:
    return "body" if field == "parts" else field


def _without_surrogates(members: dict[str, Any]) -> dict[str, Any]:
    """The validator cannot take them."""
    return {
        key: "" if isinstance(value, str) and not value.isascii() and _SURROGATE.search(value) else value
        for key, value in members.items()
    }


@cache
def _validator(kind: str) -> Callable[[Any], Iterator[Any]]:
    import jsonschema_rs  # the recorder, which only writes, starts without it

    definitions = json.loads(SCHEMA.read_bytes())["$defs"]
    return jsonschema_rs.validator_for({"$ref": f"#/$defs/{kind}", "$defs": definitions}).iter_errors
