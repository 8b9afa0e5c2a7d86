"""The little of a message that says which conversation it belongs to."""

import json
from typing import NamedTuple

from mcp_conformance.jsondata import dig, parse
from mcp_conformance.spec.revisions import HANDSHAKE, META_PREFIX, STATELESS


class Outline(NamedTuple):
    is_message: bool
    method: str
    id: str  # as JSON; empty without one
    stateless_revision: str  # the one that it is judged in, if it is of that era
    handshake_revision: str  # likewise, for `initialize`


def outline(raw: bytes) -> Outline:
    data = parse(raw)
    data = dig(data, 0) or data
    method, meta = dig(data, "method"), dig(data, "params", "_meta")
    named, asked = dig(meta, META_PREFIX + "protocolVersion"), dig(data, "params", "protocolVersion")
    identifier = dig(data, "id") if dig(data, "id") is not None else dig(meta, META_PREFIX + "subscriptionId")
    stateless = handshake = ""
    if method == "initialize":
        handshake = asked if asked in HANDSHAKE else HANDSHAKE[-1]
    elif method == "server/discover" or (named is not None and named not in HANDSHAKE):
        stateless = named if named in STATELESS else STATELESS[-1]
    return Outline(
        is_message=isinstance(method, str) or dig(data, "jsonrpc") is not None,
        method=method if isinstance(method, str) else "",
        id="" if identifier is None else json.dumps(identifier),
        stateless_revision=stateless,
        handshake_revision=handshake,
    )
