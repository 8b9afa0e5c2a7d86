"""Requests without a valid token are not served. The checks in challenges.py judge how they are refused.

These are for a server that refuses a client's first request: one that lets anyone in may leave any method open.
"""

from functools import partial

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.checks.values import changed_at
from mcp_conformance.jsondata import Object
from mcp_conformance.servers.checks import Case, Cases, ServerContext, check
from mcp_conformance.servers.checks.authorization import discovery
from mcp_conformance.servers.checks.authorization.discovery import MADE_UP, with_token, without_credentials
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders.selection import if_any
from mcp_conformance.servers.finders.working import named_requests, step_for
from mcp_conformance.servers.scenario.patterns import NO_RESULT, RESULT
from mcp_conformance.spec.revisions import LISTEN

_NEEDS_TOKEN = "it takes a token that the server accepts; pass one with --mcp-header"
_SERVED = "it was served without a valid token"
_FROM_THE_END = 3  # the last characters of base64 have spare bits
_ANY_TOKEN = "authorization/invalid-token"
_TRUSTS_CONNECTION = (_ANY_TOKEN, "authorization/after-good-request")
token_check = partial(check, checks="authorization.token-validated", without_credentials=True)


@token_check(_ANY_TOKEN, connection="fresh")
async def invalid_token(context: ServerContext, cases: Cases) -> None:
    """A client with an invalid token is not let in."""
    await _require_oauth(context)
    steps = [{"label": label, "headers": with_token(context, text)} for label, text in discovery.INVALID_TOKENS.items()]
    await cases.run(steps, send=discovery.opening_method(context), expect=NO_RESULT)


@token_check("authorization/altered-token", implied_by=_ANY_TOKEN)
async def altered_token(context: ServerContext, cases: Cases) -> None:
    """A valid token with one character changed is refused."""
    await _unauthorized_clients(context)
    token = discovery.bearer_token(context)
    if (place := len(token.rstrip("=")) - _FROM_THE_END) < _FROM_THE_END:
        raise NotTestableError("the token is so short that a changed one may be valid too" if token else _NEEDS_TOKEN)
    # Findings show nothing of this call: the mask does not know the altered token, and the server may quote it.
    headers = with_token(context, changed_at(token, place))
    call = await discovery.send_on_new_connection(context, Request(discovery.opening_method(context), headers=headers))
    if not call.status or call.disregarded:
        raise NotTestableError(f"{call.label} with an altered token got no response")
    async with cases.case() as case:
        case.require(call.result is None, f"{call.label}: it was served with a character near the token's end changed")


@token_check("authorization/every-method", implied_by=_TRUSTS_CONNECTION)
async def every_method(context: ServerContext, cases: Cases) -> None:
    """No method is served without a valid token."""
    clients = await _unauthorized_clients(context)
    await cases.run(_sent_by(clients, await _protected_requests(context)), expect=NO_RESULT)


@token_check("authorization/after-good-request", connection="own", implied_by=_ANY_TOKEN)
async def after_good_request(context: ServerContext, cases: Cases) -> None:
    """A good request does not vouch for the next one on its socket or session."""

    async def attempt(case: Case, step: Object) -> None:
        await case.run(step | {"headers": {}, "assume": RESULT})
        await case.run(step | {"expect": NO_RESULT})

    clients = await _unauthorized_clients(context)
    await cases.each(_sent_by(clients, (await _protected_requests(context))[-1:]), attempt)


@token_check(
    "authorization/every-verb",
    revisions="handshake",
    connection="fresh",
    implied_by=(*_TRUSTS_CONNECTION, "authorization/status"),
)
async def every_verb(context: ServerContext, cases: Cases) -> None:
    """A session's notifications, GET and DELETE need a valid token too."""
    clients = await _unauthorized_clients(context)

    async def attempt(case: Case, label: str) -> None:
        await case.step(send="initialize", assume=RESULT)
        await case.step(notify="notifications/initialized")
        for action in ({"notify": "notifications/roots/list_changed"}, {"http": "GET"}, {"http": "DELETE"}):
            await case.step(**action, headers=clients[label], expect={"status": {"$$min": 300}}, otherwise=_SERVED)

    await cases.each(clients, attempt)


@token_check("authorization/listen", revisions="stateless", implied_by=_TRUSTS_CONNECTION)
async def listen(context: ServerContext, cases: Cases) -> None:
    """No subscription is opened without a valid token."""
    clients = await _unauthorized_clients(context)
    params = {"notifications": {f"{kind}ListChanged": True for kind in ("tools", "prompts", "resources")}}
    has_begun = {"$$anyOf": [{"ended": True}, {"messages": {"$$size": {"$$min": 1}}}]}

    async def attempt(case: Case, label: str) -> None:
        reply = await case.step(send=LISTEN, params=params, headers=clients[label], start="listen", assume=has_begun)
        case.require(not reply["notifications"], f"{LISTEN}: {_SERVED}")

    await cases.each(clients, attempt)


@check("authorization/own-scheme", without_credentials=True)
async def own_scheme(context: ServerContext, cases: Cases) -> None:
    """A server with a scheme of its own serves nothing without a valid key."""
    found = await discovery.from_opening_request(context)
    if found.uses_oauth:
        raise NotApplicableError("the server uses OAuth")
    if found.refusal.status not in (401, 403):
        raise NotApplicableError("the server needs the given headers, but nothing shows that they hold a key")
    if context.endpoint.needs_credentials:
        raise NotTestableError(_NEEDS_TOKEN)
    key, omitted = f"Bearer {MADE_UP}" if discovery.bearer_token(context) else MADE_UP, without_credentials(context)
    steps = _sent_by(
        {"no key": omitted, "a made-up key": dict.fromkeys(omitted, key)}, await _protected_requests(context)
    )
    await cases.run(
        steps, expect={"$$anyOf": [NO_RESULT, {"result": {"isError": True}}]}, otherwise="it had no valid key"
    )


def _sent_by(clients: dict[str, Object], steps: list[Object]) -> list[Object]:
    return [
        step | {"label": f"{label}, {step['label']}", "headers": headers}
        for label, headers in clients.items()
        for step in steps
    ]


async def _protected_requests(context: ServerContext) -> list[Object]:
    """One working request for each method that returns data, which ping does not."""
    served = [method for method, listing in context.profile.listings.items() if listing.pages[0].result is not None]
    steps: list[Object] = [{"label": method, "send": method, "params": {}} for method in served]
    steps += map(step_for, await if_any(named_requests(context)))
    if not steps:
        raise NotTestableError("no list, tool, prompt or resource was served, even with the token")
    return steps


async def _unauthorized_clients(context: ServerContext) -> dict[str, Object]:
    """The headers of each, by its label."""
    await _require_oauth(context)
    if context.endpoint.needs_credentials:
        raise NotTestableError(_NEEDS_TOKEN)
    return {"no token": without_credentials(context), "a made-up token": with_token(context, MADE_UP)}


async def _require_oauth(context: ServerContext) -> None:
    if not (await discovery.from_opening_request(context)).uses_oauth:
        raise NotApplicableError(discovery.NO_OAUTH)
