"""Clients that a protected server must turn away, and the requests that they try."""

import base64
from contextlib import suppress

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Json, Object
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.requests import encode
from mcp_conformance.servers.finders import subject
from mcp_conformance.servers.finders.offered import named_requests
from mcp_conformance.servers.finders.protection import (
    bearer_token,
    credentials,
    from_opening_request,
    opening_method,
    without_credentials,
)

NO_OAUTH = "the server shows no sign of OAuth, and may have a scheme of its own"
NEEDS_TOKEN = "it takes a token that the server accepts; pass one with --mcp-header"
_MADE_UP = "made-up-by-the-conformance-suite"
_YEAR_2100 = 4_102_444_800


@subject
async def invalid_tokens(context: ServerContext) -> list[Json]:
    """Each with the `method` of a client's first request."""
    await _require_oauth(context)
    claims = {"sub": _MADE_UP, "iss": "https://issuer.invalid", "exp": _YEAR_2100}
    parts = [base64.urlsafe_b64encode(encode(part)).decode().rstrip("=") for part in ({"alg": "none"}, claims)]
    tokens = {"a made-up token": _MADE_UP, "an unsigned JWT": ".".join([*parts, ""]), "an empty token": ""}
    return [_bearing(context, label, token) | {"method": opening_method(context)} for label, token in tokens.items()]


@subject
async def strangers(context: ServerContext) -> list[Json]:
    """The headers of a client with no token, and of one with a made-up token."""
    await _require_oauth(context)
    if context.endpoint.needs_credentials:
        raise NotTestableError(NEEDS_TOKEN)
    return [
        {"label": "no token", "headers": without_credentials(context)},
        _bearing(context, "a made-up token", _MADE_UP),
    ]


@subject
async def keyless_strangers(context: ServerContext) -> list[Json]:
    """Likewise, for a server with a scheme of its own."""
    found = await from_opening_request(context)
    if found.uses_oauth:
        raise NotApplicableError("the server uses OAuth")
    if found.refusal.http and found.refusal.http.status not in (401, 403):
        raise NotApplicableError("the server needs the given headers, but nothing shows that they hold a key")
    if context.endpoint.needs_credentials:
        raise NotTestableError(NEEDS_TOKEN)
    made_up = dict.fromkeys(credentials(context), f"Bearer {_MADE_UP}" if bearer_token(context) else _MADE_UP)
    return [
        {"label": "no key", "headers": without_credentials(context)},
        {"label": "a made-up key", "headers": made_up},
    ]


@subject
async def guarded_requests(context: ServerContext) -> list[Json]:
    """One working request for each method that gives something away, which ping does not."""
    served = [method for method, listing in context.profile.listings.items() if listing.pages[0].result is not None]
    found: list[Json] = [{"label": method, "method": method, "params": {}} for method in served]
    with suppress(NotTestableError):
        found += await context.once(named_requests)
    if not found:
        raise NotTestableError("no list, tool, prompt or resource was served, even with the token")
    return found


@subject
async def guarded_request(context: ServerContext) -> list[Json]:
    return (await context.once(guarded_requests))[-1:]


async def _require_oauth(context: ServerContext) -> None:
    if not (await from_opening_request(context)).uses_oauth:
        raise NotApplicableError(NO_OAUTH)


def _bearing(context: ServerContext, label: str, token: str) -> Object:
    return {"label": label, "headers": without_credentials(context) | {"Authorization": f"Bearer {token}".strip()}}
