"""Saves and loads records as JSON Lines: a header, and then one record to a line."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import MISSING, fields
from typing import IO, Any

from mcp_conformance.errors import InputError
from mcp_conformance.wire import records
from mcp_conformance.wire.records import End, Record

FORMAT = 1
HEADER = json.dumps({"recording": "mcp-conformance", "format": FORMAT}) + "\n"
_KINDS = {kind.__name__.lower(): kind for kind in vars(records).values() if Record in getattr(kind, "__bases__", ())}


def to_line(record: Record) -> str:
    """Bytes are written as text. Those that are not UTF-8 become lone surrogates (`surrogateescape`)."""
    members: dict[str, Any] = {"kind": type(record).__name__.lower()}
    for each in fields(record):
        value = getattr(record, each.name)
        if each.name in ("body", "parts"):
            members["body"] = (value if each.name == "body" else b"".join(value)).decode(errors="surrogateescape")
        elif each.default is MISSING or value != each.default:
            members[each.name] = value.name.lower() if isinstance(value, End) else value
    return json.dumps(members, separators=(",", ":")) + "\n"


def from_line(line: str) -> Record:
    members = json.loads(line)
    kind = _KINDS[members.pop("kind")]
    if "end" in members:
        members["end"] = End[members["end"].upper()]
    if "body" in members:
        body = members.pop("body").encode(errors="surrogateescape")
        members |= {"parts": (body,)} if kind is records.Received else {"body": body}
    record: Record = kind(**members)
    return record


def save(saved: Iterable[Record], file: IO[str]) -> None:
    file.write(HEADER)
    file.writelines(map(to_line, saved))


def load(file: IO[str], name: str) -> Iterator[Record]:
    if file.readline() != HEADER:
        raise InputError(f"{name}: this is not a recording of format {FORMAT}")
    for number, line in enumerate(file, 2):
        try:
            yield from_line(line)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(f"{name}:{number}: this line is not a record ({error!r})") from None
