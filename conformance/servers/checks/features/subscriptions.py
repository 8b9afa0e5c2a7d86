"""Changes lists and resources with the fixtures, and waits for the announcements. Rules judge who else got them."""

from collections.abc import Awaitable, Callable

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Json, Object
from mcp_conformance.rules.server.change_notifications import UPDATED
from mcp_conformance.rules.server.subscriptions import ACKNOWLEDGED
from mcp_conformance.servers.checks import Case, Cases, ServerContext, check
from mcp_conformance.servers.finders.subscriptions import KINDS, announces
from mcp_conformance.servers.finders.trials import listed
from mcp_conformance.servers.scenario.needs import require
from mcp_conformance.servers.scenario.patterns import RESULT, SUCCESS
from mcp_conformance.spec.revisions import LISTEN

_WATCHED = "test://watched-resource"
_TRIGGERS = {kind: f"test_trigger_{kind[:-1]}_change" for kind in KINDS}
_DECLARES_SUBSCRIBE = {"capabilities": {"resources": {"subscribe": True}}}
_MISADDRESSED = ("subscriptions/subscription-id", "subscriptions/only-when-listening")


def _has(method: str, **members: Json) -> Object:
    return {"notifications": {"$$contains": {"method": method, **members}}}


def _announced(kind: str) -> Object:
    return _has(f"notifications/{kind}/list_changed")


async def _listen(case: Case, name: str, **wanted: Json) -> None:
    await case.step(send=LISTEN, params={"notifications": wanted}, start=name, assume=_has(ACKNOWLEDGED))


async def _change(case: Case, kind: str) -> None:
    params = {"name": _TRIGGERS[kind], "arguments": {}}
    await case.step(send="tools/call", params=params, assume=SUCCESS)


def _require_stream(case: Case) -> None:
    if case.client.stream and (case.client.stream.end or not case.client.connection.session):
        raise NotTestableError("the server keeps no session with a GET stream on which to announce a change")


async def _changing_lists(context: ServerContext, cases: Cases) -> list[str]:
    """The kinds that a fixture changes and that declare listChanged. It changes the others once, for a rule to see."""
    kinds = [kind for kind, tool in _TRIGGERS.items() if tool in context.call_policy.fixtures]
    for kind in [kind for kind in kinds if not announces(context, kind)]:
        async with cases.case(kind) as case:
            if context.stateless:
                await _listen(case, "undeclared", **{f"{kind}ListChanged": True})
            await _change(case, kind)
            await case.step(send=context.probe_method)
    if not (declared := [kind for kind in kinds if announces(context, kind)]):
        raise NotApplicableError("the server has no fixture that changes a list with listChanged")
    return declared


async def _for_each_list(context: ServerContext, cases: Cases, work: Callable[[Case, str], Awaitable[None]]) -> None:
    async def run(kind: str) -> None:
        async with cases.case(kind) as case:
            await work(case, kind)

    # Overlap holds many streams open at once, which is worth it only where a round trip is slow.
    await context.each(
        await _changing_lists(context, cases), run, in_turn=not context.endpoint.timeouts.has_high_latency
    )


@check("subscriptions/list-changed", revisions="stateless", exclusive="lists", implied_by=_MISADDRESSED)
async def list_changed(context: ServerContext, cases: Cases) -> None:
    """A change to a list reaches each subscription that asked for it."""

    async def change(case: Case, kind: str) -> None:
        wanted, others = {f"{kind}ListChanged": True}, {f"{each}ListChanged": each != kind for each in KINDS}
        for name in ("first", "cancelled", "others", "last"):
            await _listen(case, name, **(others if name == "others" else wanted))
        await case.step(cancel="cancelled")
        for _ in range(2 if context.pool.one_stream else 1):  # shows that the server has read the cancellation
            await case.step(send=context.probe_method)
        await _change(case, kind)
        for name in ("first", "last"):
            cause = f"the change did not reach the {name} of two subscriptions that asked for it"
            await case.step(wait=name, expect=_announced(kind), otherwise=cause)
        await case.step(send=context.probe_method)  # gives what went to the wrong subscription time to arrive

    await _for_each_list(context, cases, change)


@check(
    "subscriptions/second-change",
    checks="subscriptions.list-changed",
    revisions="stateless",
    exclusive="lists",
    implied_by=("subscriptions/list-changed", *_MISADDRESSED),
)
async def second_change(context: ServerContext, cases: Cases) -> None:
    """A subscription goes on after its first notification."""

    async def change(case: Case, kind: str) -> None:
        for name in ("old", "new"):  # the new one shows that the second call changed something too
            await _listen(case, name, **{f"{kind}ListChanged": True})
            await _change(case, kind)
            await case.step(wait=name, assume=_announced(kind))
        # The acknowledgment and two changes. A server may also end a subscription.
        expected = {"$$anyOf": [{"notifications": {"$$size": {"$$min": 3}}}, {"answered": True}, {"ended": True}]}
        await case.step(wait="old", expect=expected, otherwise="it stayed open, but got only the first of two changes")

    await _for_each_list(context, cases, change)


@check(
    "subscriptions/session-list-changed", checks="subscriptions.list-changed", revisions="handshake", exclusive="lists"
)
async def session_list_changed(context: ServerContext, cases: Cases) -> None:
    """A change to a list is announced to the session."""
    for kind in await _changing_lists(context, cases):
        async with cases.case(kind) as case:
            _require_stream(case)
            await _change(case, kind)
            await case.step(wait="connection", expect=_announced(kind), otherwise="the change was not announced")


@check("subscriptions/session-updated", checks="subscriptions.updated", revisions="handshake", exclusive="lists")
async def session_updated(context: ServerContext, cases: Cases) -> None:
    """A change to a subscribed resource is announced to the session."""
    require(_DECLARES_SUBSCRIBE | {"tool": _TRIGGERS["resources"], "resource": _WATCHED}, context)
    async with cases.case(_WATCHED) as case:
        _require_stream(case)
        await case.step(send="resources/subscribe", params={"uri": _WATCHED}, assume=RESULT)
        await _change(case, "resources")
        expected = _has(UPDATED, params={"uri": _WATCHED})
        await case.step(wait="connection", expect=expected, otherwise="the update was not announced")
        await case.step(send="resources/unsubscribe", params={"uri": _WATCHED})
        await _change(case, "resources")  # which no update may follow
        await case.step(send=context.probe_method)


@check("subscriptions/subscribe", alone=True)
async def subscribe(context: ServerContext, cases: Cases) -> None:
    """A resource can be subscribed to and unsubscribed from."""
    require(_DECLARES_SUBSCRIBE, context)
    uris = [item["uri"] for item in listed(context, "resources/list")]
    params = {"uri": _WATCHED if _WATCHED in uris else uris[0]}
    async with cases.case(params["uri"]) as case:
        # A server may refuse this one resource, but not the method.
        cause, has_method = "the server declares resources.subscribe", {"error": {"$$not": {"code": -32601}}}
        reply = await case.step(send="resources/subscribe", params=params, expect=has_method, otherwise=cause)
        await case.step(check=reply, assume=RESULT)
        await case.step(send="resources/unsubscribe", params=params, expect=RESULT)
