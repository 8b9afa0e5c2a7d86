"""Lists must not depend on the connection, on earlier requests or on the client's name."""

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.checks.matcher import mismatch
from mcp_conformance.jsondata import OMIT, Json, Object
from mcp_conformance.servers.checks import Case, Cases, ServerContext, at_least_one, check
from mcp_conformance.servers.driver.listings import read_list
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders import cached
from mcp_conformance.servers.finders.flows import peers
from mcp_conformance.servers.finders.trials import all_trials
from mcp_conformance.servers.finders.working import lists
from mcp_conformance.servers.scenario.patterns import RESULT

_DO_NOT_VARY = "statelessness.lists-do-not-vary"
_AGREE, _UNCHANGED = "statelessness/lists-agree", "statelessness/lists-unchanged-by-requests"


def _paged(context: ServerContext) -> list[str]:
    return [method for method, listing in context.profile.listings.items() if listing.complete and listing.pages[1:]]


@check(
    "statelessness/cursor-on-any-connection",
    checks="statelessness.any-connection",
    processes=lambda context: {"for cursors"} if _paged(context) else set(),
)
async def cursor_on_any_connection(context: ServerContext, cases: Cases) -> None:
    """A cursor works on another connection and on each replica."""

    async def turn_page(case: Case, where: Object) -> None:
        first = await case.step(send=where["method"], assume={"result": {"nextCursor": {"$$type": "string"}}})
        params, cause = {"cursor": first["result"]["nextCursor"]}, "the cursor came from the main connection"
        await case.step(send=where["method"], params=params, via=where["via"], expect=RESULT, otherwise=cause)

    paged = at_least_one(_paged(context), "no list has a second page")
    await cases.each(await _on_each_peer(context, paged), turn_page)


@check(_AGREE, checks=_DO_NOT_VARY, implied_by=_UNCHANGED, processes=lambda context: {"for lists"})
async def lists_agree(context: ServerContext, cases: Cases) -> None:
    """Lists are the same on a used connection, on a new one and on each replica."""
    used, writable = await _after_use(context), any(map(context.profile.may_write, context.call_policy.allowed))

    async def compare(case: Case, where: Object) -> None:
        await _require_same(case, where["method"], "the lists differ", may_differ=writable, via=where["via"])

    await cases.each(await _on_each_peer(context, list(used)), compare)


# With replicas, the check above has only those, and other checks have used them.
@check(
    "statelessness/lists-agree-when-new",
    checks=_DO_NOT_VARY,
    transports=("http",),
    connection="own",
    implied_by=(_AGREE, _UNCHANGED),
)
async def lists_agree_when_new(context: ServerContext, cases: Cases) -> None:
    """Lists are the same on a used connection and on one that has only listed."""
    cause = "a new connection gets another list"
    await cases.each(await _after_use(context), lambda case, method: _require_same(case, method, cause))


@check(
    "statelessness/lists-ignore-client-info",
    checks="statelessness.client-info-ignored",
    implied_by=(_AGREE, "statelessness/lists-agree-when-new", _UNCHANGED),
)
async def lists_ignore_client_info(context: ServerContext, cases: Cases) -> None:
    """Lists are the same whatever the client calls itself."""

    async def compare(case: Case, method: str) -> None:
        other = {"clientInfo": {"name": "claude-code", "version": "2.1.0"}}
        await _require_same(case, method, "a client with another name gets another list", meta=other)
        await _require_same(case, method, "a client without clientInfo gets another list", meta={"clientInfo": OMIT})

    await cases.each(await _after_use(context), compare)


@check(_UNCHANGED, checks=_DO_NOT_VARY, exclusive="lists")
async def lists_unchanged_by_requests(context: ServerContext, cases: Cases) -> None:
    """Using a tool, prompt or resource does not change their list each time."""
    trials = [trial for trial in await all_trials(context) if trial.succeeded and not trial.may_write]
    trial = at_least_one(trials, "nothing that is listed and only reads could be used")[0]
    method = trial.method.partition("/")[0] + "/list"
    async with cases.case(f"{method} after {trial.label}") as case:
        before = await _names(case, method)
        await case.run(trial.step())
        if changed := _difference(before, after := await _names(case, method)):
            await _assume_names(case, method, after)
            await case.run(trial.step())
            changed = _difference(after, await _names(case, method))
        case.require(not changed, f"{method} changed with each of two requests, and not between them")


@cached
async def _after_use(context: ServerContext) -> dict[str, Json]:
    """The names in each list on the main connection, once everything that may be used has been."""
    await all_trials(context)
    names = dict.fromkeys(each["method"] for each in await lists(context))

    async def read(method: str) -> None:
        names[method] = (await read_list(context.pool, Request(method))).names

    await context.each(list(names), read)
    return names


async def _on_each_peer(context: ServerContext, methods: list[str]) -> list[Object]:
    pairs = [(method, peer) for method in methods for peer in await peers(context)]
    return [{"label": f"{method}, {peer['label']}", "method": method, "via": peer["name"]} for method, peer in pairs]


async def _require_same(case: Case, method: str, otherwise: str, *, may_differ: bool = False, **keys: Json) -> None:
    """Compares a reading that has these keys with that of the main connection."""
    used, other = (await _after_use(case.context))[method], await _names(case, method, **keys)
    if _difference(other, used):
        # A list may change over time, so a difference counts only if both readings stay as they are.
        used = await _names(case, method, via="main")
        await _assume_names(case, method, other, **keys)
        await _assume_names(case, method, used, via="main")
    if (difference := _difference(other, used)) and may_differ:
        raise NotTestableError("the lists differ, but a tool that is not marked read-only may have changed one")
    case.require(not difference, f"{method}: {otherwise}; the main connection has {difference}")


def _difference(names: Json, others: Json) -> str:
    return missed.found if (missed := mismatch({"$$sameItems": names}, others)) else ""


async def _names(case: Case, method: str, **keys: Json) -> Json:
    return (await case.step(list=method, assume={"names": {"$$type": "array"}}, **keys))["names"]


async def _assume_names(case: Case, method: str, names: Json, **keys: Json) -> None:
    await case.step(list=method, assume={"names": {"$$sameItems": names}}, otherwise="the list changed", **keys)
