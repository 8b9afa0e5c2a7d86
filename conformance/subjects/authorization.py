"""Clients that a protected server must turn away, and the requests that they try."""

import base64
from contextlib import suppress

from mcp_conformance.client.lane import Lane
from mcp_conformance.client.obstacles import NotApplicableError, NotTestableError
from mcp_conformance.client.requests import encode
from mcp_conformance.jsondata import Json, Object
from mcp_conformance.subjects import subject
from mcp_conformance.subjects.offered import named_requests
from mcp_conformance.subjects.protection import (
    at_the_door,
    bearer_token,
    credentials,
    opening_method,
    without_credentials,
)

NO_OAUTH = "the server shows no sign of OAuth, and may have a scheme of its own"
NEEDS_TOKEN = "it takes a token that the server accepts; pass one with --mcp-header"
_MADE_UP = "made-up-by-the-conformance-suite"
_YEAR_2100 = 4_102_444_800


@subject
async def invalid_tokens(lane: Lane) -> list[Json]:
    """Each with the `method` of a client's first request."""
    await _require_oauth(lane)
    claims = {"sub": _MADE_UP, "iss": "https://issuer.invalid", "exp": _YEAR_2100}
    parts = [base64.urlsafe_b64encode(encode(part)).decode().rstrip("=") for part in ({"alg": "none"}, claims)]
    tokens = {"a made-up token": _MADE_UP, "an unsigned JWT": ".".join([*parts, ""]), "an empty token": ""}
    return [_bearing(lane, label, token) | {"method": opening_method(lane)} for label, token in tokens.items()]


@subject
async def strangers(lane: Lane) -> list[Json]:
    """The headers of a client with no token, and of one with a made-up token."""
    await _require_oauth(lane)
    if lane.endpoint.locked:
        raise NotTestableError(NEEDS_TOKEN)
    return [{"label": "no token", "headers": without_credentials(lane)}, _bearing(lane, "a made-up token", _MADE_UP)]


@subject
async def keyless_strangers(lane: Lane) -> list[Json]:
    """Likewise, for a server with a scheme of its own."""
    found = await at_the_door(lane)
    if found.uses_oauth:
        raise NotApplicableError("the server uses OAuth")
    if found.refusal.http and found.refusal.http.status not in (401, 403):
        raise NotApplicableError("the server needs the given headers, but nothing shows that they hold a key")
    if lane.endpoint.locked:
        raise NotTestableError(NEEDS_TOKEN)
    made_up = dict.fromkeys(credentials(lane), f"Bearer {_MADE_UP}" if bearer_token(lane) else _MADE_UP)
    return [{"label": "no key", "headers": without_credentials(lane)}, {"label": "a made-up key", "headers": made_up}]


@subject
async def guarded_requests(lane: Lane) -> list[Json]:
    """One working request for each method that gives something away, which ping does not."""
    served = [method for method, listing in lane.listings.items() if listing.pages[0].result is not None]
    found: list[Json] = [{"label": method, "method": method, "params": {}} for method in served]
    with suppress(NotTestableError):
        found += await lane.once(named_requests)
    if not found:
        raise NotTestableError("no list, tool, prompt or resource was served, even with the token")
    return found


@subject
async def guarded_request(lane: Lane) -> list[Json]:
    return (await lane.once(guarded_requests))[-1:]


async def _require_oauth(lane: Lane) -> None:
    if not (await at_the_door(lane)).uses_oauth:
        raise NotApplicableError(NO_OAUTH)


def _bearing(lane: Lane, label: str, token: str) -> Object:
    return {"label": label, "headers": without_credentials(lane) | {"Authorization": f"Bearer {token}".strip()}}
