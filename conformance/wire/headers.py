"""Reads HTTP headers."""

import re
from collections.abc import Iterable, Mapping

from mcp_conformance.wire.events import EVENT_STREAM

JSON = "application/json"
_MUST_ACCEPT = {"POST": (JSON, EVENT_STREAM), "GET": (EVENT_STREAM,)}
_REFUSED_TYPE = re.compile(r";\s*q=0(\.0*)?\s*(;|$)")


def joined(raw_headers: Iterable[tuple[bytes, bytes]]) -> dict[str, str]:
    """With commas between the values of a repeated name."""
    headers: dict[str, str] = {}
    for raw_name, raw_value in raw_headers:
        name, value = raw_name.decode(), raw_value.decode("latin-1")
        headers[name] = f"{headers[name]}, {value}" if name in headers else value
    return headers


def value_of(headers: Mapping[str, str], name: str) -> str | None:
    """`name` is in lower case; the keys may be in any."""
    for key, value in headers.items():
        if key.lower() == name:
            return value
    return None


def media_type_of(header: str | None) -> str:
    """In lower case, and without parameters."""
    return (header or "").partition(";")[0].strip().lower()


def not_accepted(verb: str, accept: str | None) -> list[str]:
    """The media types that a request of Streamable HTTP must list in its Accept header, and does not."""
    ranges = (accept or "").lower().split(",")
    listed = {media_type_of(each) for each in ranges if not _REFUSED_TYPE.search(each)}
    return [name for name in _MUST_ACCEPT.get(verb, ()) if name not in listed]
