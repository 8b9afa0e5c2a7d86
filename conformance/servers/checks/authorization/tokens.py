"""Requests without a valid token are not served. The checks in authorization.py judge how they are refused.

These are for a server that refuses a client's first request: one that lets anyone in may leave any method open.
"""

from contextlib import suppress
from functools import partial

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Object
from mcp_conformance.servers.checks import define
from mcp_conformance.servers.checks.authorization import discovery as protection
from mcp_conformance.servers.checks.authorization.discovery import (
    INVALID_TOKENS,
    MADE_UP,
    NO_OAUTH,
    bearing,
    without_credentials,
)
from mcp_conformance.servers.checks.http.headers import REFUSED
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.finders.working import named_requests
from mcp_conformance.servers.scenario.cases import Cases
from mcp_conformance.servers.scenario.steps import Case
from mcp_conformance.spec.revisions import LISTEN

_NEEDS_TOKEN = "it takes a token that the server accepts; pass one with --mcp-header"
_SERVED = "it was served without a valid token"
_FROM_THE_END = 3  # the last characters of base64 have spare bits
_ANY_TOKEN = ("authorization/invalid-token",)
_TRUSTS_CONNECTION = (*_ANY_TOKEN, "authorization/after-good-request")

check = partial(define.check, checks="authorization.token-validated", without_credentials=True)


@check("authorization/invalid-token", "A client with an invalid token is not let in", connection="fresh")
async def invalid_token(context: ServerContext, cases: Cases) -> None:
    await _require_oauth(context)
    step = {"send": protection.opening_method(context)} | REFUSED
    await cases.each(
        [(label, step | {"headers": bearing(context, text)}) for label, text in INVALID_TOKENS.items()], Case.run
    )


@check("authorization/altered-token", "A valid token with one character changed is refused", implied_by=_ANY_TOKEN)
async def altered_token(context: ServerContext, cases: Cases) -> None:
    await _unauthorized_clients(context)
    token = protection.bearer_token(context)
    if (place := len(token.rstrip("=")) - _FROM_THE_END) < _FROM_THE_END:
        raise NotTestableError("the token is so short that a changed one may be valid too" if token else _NEEDS_TOKEN)
    altered = token[:place] + ("1" if token[place] == "0" else "0") + token[place + 1 :]
    # Findings show nothing of this call: the mask does not know the altered token, and the server may quote it.
    call = await protection.send_opening_request(context, bearing(context, altered))
    if not call.status or call.disregarded:
        raise NotTestableError(f"{call.label} with an altered token got no response")
    async with cases.case() as case:
        case.require(call.result is None, f"{call.label}: it was served with a character near the token's end changed")


@check("authorization/every-method", "No method is served without a valid token", implied_by=_TRUSTS_CONNECTION)
async def every_method(context: ServerContext, cases: Cases) -> None:
    await _try_every_method(context, cases, await _unauthorized_clients(context), REFUSED)


@check(
    "authorization/after-good-request",
    "A good request does not vouch for the next one on its socket or session",
    connection="own",
    implied_by=_ANY_TOKEN,
)
async def after_good_request(context: ServerContext, cases: Cases) -> None:
    clients = await _unauthorized_clients(context)
    name, step = list((await _guarded_steps(context)).items())[-1]

    async def attempt(case: Case, headers: Object) -> None:
        await case.step(**step, assume={"result": {}})
        await case.step(**step, **REFUSED, headers=headers)

    await cases.each(((f"{label}, {name}", headers) for label, headers in clients.items()), attempt)


@check(
    "authorization/every-verb",
    "A session's notifications, GET and DELETE need a valid token too",
    revisions="handshake",
    connection="fresh",
    implied_by=(*_TRUSTS_CONNECTION, "authorization/status"),
)
async def every_verb(context: ServerContext, cases: Cases) -> None:
    async def attempt(case: Case, headers: Object) -> None:
        await case.step(send="initialize", assume={"result": {}})
        await case.step(notify="notifications/initialized")
        for action in ({"notify": "notifications/roots/list_changed"}, {"http": "GET"}, {"http": "DELETE"}):
            await case.step(**action, headers=headers, expect={"status": {"$$min": 300}}, otherwise=_SERVED)

    await cases.each((await _unauthorized_clients(context)).items(), attempt)


@check(
    "authorization/listen",
    "No subscription is opened without a valid token",
    revisions="stateless",
    implied_by=_TRUSTS_CONNECTION,
)
async def listen(context: ServerContext, cases: Cases) -> None:
    params = {"notifications": {f"{kind}ListChanged": True for kind in ("tools", "prompts", "resources")}}
    has_begun = {"$$anyOf": [{"ended": True}, {"messages": {"$$size": {"$$min": 1}}}]}

    async def attempt(case: Case, headers: Object) -> None:
        reply = await case.step(send=LISTEN, params=params, headers=headers, start="listen", assume=has_begun)
        case.require(not reply["notifications"], f"{LISTEN}: {_SERVED}")

    await cases.each((await _unauthorized_clients(context)).items(), attempt)


@check(
    "authorization/own-scheme",
    "A server with a scheme of its own serves nothing without a valid key",
    checks="authorization.own-scheme",
)
async def own_scheme(context: ServerContext, cases: Cases) -> None:
    found = await protection.from_opening_request(context)
    if found.uses_oauth:
        raise NotApplicableError("the server uses OAuth")
    if found.refusal.status not in (401, 403):
        raise NotApplicableError("the server needs the given headers, but nothing shows that they hold a key")
    if context.endpoint.needs_credentials:
        raise NotTestableError(_NEEDS_TOKEN)
    key = f"Bearer {MADE_UP}" if protection.bearer_token(context) else MADE_UP
    omitted = without_credentials(context)
    clients = {"no key": omitted, "a made-up key": dict.fromkeys(omitted, key)}
    refused = {"$$anyOf": [REFUSED["expect"], {"result": {"isError": True}}]}
    await _try_every_method(context, cases, clients, {"expect": refused, "otherwise": "it had no valid key"})


async def _try_every_method(context: ServerContext, cases: Cases, clients: Object, outcome: Object) -> None:
    steps = await _guarded_steps(context)
    await cases.each(
        [
            (f"{label}, {name}", step | outcome | {"headers": headers})
            for label, headers in clients.items()
            for name, step in steps.items()
        ],
        Case.run,
    )


async def _guarded_steps(context: ServerContext) -> dict[str, Object]:
    """By label, one working request for each method that gives something away, which ping does not."""
    served = [method for method, listing in context.profile.listings.items() if listing.pages[0].result is not None]
    steps: dict[str, Object] = {method: {"send": method, "params": {}} for method in served}
    with suppress(NotTestableError):
        for each in await context.once(named_requests):
            steps[each["label"]] = {"send": each["method"], "params": each["params"]}
    if not steps:
        raise NotTestableError("no list, tool, prompt or resource was served, even with the token")
    return steps


async def _unauthorized_clients(context: ServerContext) -> dict[str, Object]:
    """The headers of each, by its label."""
    await _require_oauth(context)
    if context.endpoint.needs_credentials:
        raise NotTestableError(_NEEDS_TOKEN)
    return {"no token": without_credentials(context), "a made-up token": bearing(context, MADE_UP)}


async def _require_oauth(context: ServerContext) -> None:
    if not (await protection.from_opening_request(context)).uses_oauth:
        raise NotApplicableError(NO_OAUTH)
