"""The cursors that a client sends."""

from math import inf

from mcp_conformance.jsondata import brief, dig
from mcp_conformance.rules.client.selection import requests
from mcp_conformance.rules.rule import Findings, rule
from mcp_conformance.rules.traffic import Traffic, cached
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.listings import LISTS


@cached
def _issued(traffic: Traffic) -> dict[tuple[object, str, str], float]:
    """When each cursor was first given: in its session, or to a stateless client on any connection."""
    pages = [call for call in requests(traffic) if isinstance(dig(call.result, "nextCursor"), str)]
    latest_first = sorted(pages, key=lambda page: page.started, reverse=True)
    return {_key(page, dig(page.result, "nextCursor")): page.started for page in latest_first}


def _key(request: Call, cursor: str) -> tuple[object, str, str]:
    return None if request.connection.stateless else request.connection, request.method, cursor


@rule(
    "client/pagination/opaque",
    over=lambda traffic: [
        call for call in requests(traffic) if call.method in LISTS and call.params.get("cursor") is not None
    ],
    absent="no cursor was sent",
)
def opaque(request: Call, traffic: Traffic) -> Findings:
    """Cursors are sent back unchanged."""
    cursor = request.params["cursor"]
    if not isinstance(cursor, str) or _issued(traffic).get(_key(request, cursor), inf) >= request.started:
        yield f"its cursor {brief(cursor)} is no nextCursor that the server had given"
