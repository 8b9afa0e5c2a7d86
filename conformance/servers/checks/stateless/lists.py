"""Lists must not depend on the connection, on earlier requests or on the client's name."""

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.checks.matcher import mismatch
from mcp_conformance.jsondata import OMIT, Json
from mcp_conformance.servers.checks.define import check
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.listings import read_list
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders import flows
from mcp_conformance.servers.finders.flows import at_least_one, step
from mcp_conformance.servers.finders.trials import all_trials
from mcp_conformance.servers.finders.working import lists
from mcp_conformance.servers.scenario.cases import Cases
from mcp_conformance.servers.scenario.steps import Case


async def _after_use(context: ServerContext) -> dict[str, Json]:
    """The names in each list on the main connection, once everything that may be used has been."""
    await context.once(all_trials)
    names = dict.fromkeys(each["method"] for each in await context.once(lists))

    async def read(method: str) -> None:
        names[method] = (await read_list(context.pool, Request(method))).names

    await context.each(list(names), read)
    return names


async def _require_same(case: Case, method: str, otherwise: str, *, may_differ: bool = False, **keys: Json) -> None:
    """Compares a reading that has these keys with that of the main connection."""
    used, other = (await case.context.once(_after_use))[method], await _names(case, method, **keys)
    if mismatch({"$$sameItems": other}, used):
        # A list may change over time, so a difference counts only if both readings stay as they are.
        used = await _names(case, method, via="main")
        await _names(case, method, like=other, **keys)
        await _names(case, method, like=used, via="main")
    if (missed := mismatch({"$$sameItems": other}, used)) and may_differ:
        raise NotTestableError("the lists differ, but a tool that is not marked read-only may have changed one")
    case.require(not missed, f"{method}: {otherwise}; the main connection has {missed and missed.found}")


async def _names(case: Case, method: str, like: Json = None, **keys: Json) -> Json:
    if like is None:
        return (await case.step(list=method, assume={"names": {"$$type": "array"}}, **keys))["names"]
    return await case.step(list=method, assume={"names": {"$$sameItems": like}}, otherwise="the list changed", **keys)


# Its id comes before the others', which matters: reading the lists on another process would teach it their cursors.
@check(
    "statelessness/cursor-on-any-connection",
    "A cursor works on another connection and on each replica",
    checks="statelessness.any-connection",
    processes=lambda context: {"second"},
)
async def cursor_on_any_connection(context: ServerContext, cases: Cases) -> None:
    paged = [method for method, listing in context.profile.listings.items() if listing.complete and listing.pages[1:]]
    for method in at_least_one(paged, "no list has a second page"):
        for peer in await context.once(flows.peers):
            async with cases.case(method, peer["label"]) as case:
                first = await case.step(send=method, assume={"result": {"nextCursor": {"$$type": "string"}}})
                params, cause = {"cursor": first["result"]["nextCursor"]}, "the cursor came from the main connection"
                await case.step(send=method, params=params, via=peer["name"], expect={"result": {}}, otherwise=cause)


@check(
    "statelessness/lists-agree",
    "Lists are the same on a used connection, on a new one and on each replica",
    checks="statelessness.lists-do-not-vary",
    implied_by=("statelessness/lists-unchanged-by-requests",),
    processes=lambda context: {"second"},
)
async def lists_agree(context: ServerContext, cases: Cases) -> None:
    writable = any(map(context.profile.may_write, context.call_policy.allowed))

    async def compare(case: Case, item: tuple[str, str]) -> None:
        method, peer = item
        used = (await context.once(_after_use))[method]
        if context.transport == "stdio" and mismatch({"$$sameItems": context.profile.listings[method].names}, used):
            peer = "unused"  # other checks may have changed the second process in the same way
        await _require_same(case, method, "the lists differ", may_differ=writable, via=peer)

    pairs = [(method, peer) for method in await context.once(_after_use) for peer in await context.once(flows.peers)]
    await cases.each([(f"{method}, {peer['label']}", (method, peer["name"])) for method, peer in pairs], compare)


# Other checks use the second connection too, so only one of its own is sure to be unused.
@check(
    "statelessness/lists-agree-when-new",
    "Lists are the same on a used connection and on one that has only listed",
    checks="statelessness.lists-do-not-vary",
    transports=("http",),
    connection="own",
    implied_by=("statelessness/lists-agree", "statelessness/lists-unchanged-by-requests"),
)
async def lists_agree_when_new(context: ServerContext, cases: Cases) -> None:
    methods = [(method, method) for method in await context.once(_after_use)]
    await cases.each(methods, lambda case, method: _require_same(case, method, "a new connection gets another list"))


@check(
    "statelessness/lists-ignore-client-info",
    "Lists are the same whatever the client calls itself",
    checks="statelessness.client-info-ignored",
    implied_by=(
        "statelessness/lists-agree",
        "statelessness/lists-agree-when-new",
        "statelessness/lists-unchanged-by-requests",
    ),
)
async def lists_ignore_client_info(context: ServerContext, cases: Cases) -> None:
    async def compare(case: Case, method: str) -> None:
        other = {"clientInfo": {"name": "claude-code", "version": "2.1.0"}}
        await _require_same(case, method, "a client with another name gets another list", meta=other)
        await _require_same(case, method, "a client without clientInfo gets another list", meta={"clientInfo": OMIT})

    await cases.each([(method, method) for method in await context.once(_after_use)], compare)


@check(
    "statelessness/lists-unchanged-by-requests",
    "Using a tool, prompt or resource does not change their list each time",
    checks="statelessness.lists-do-not-vary",
    exclusive="lists",
)
async def lists_unchanged_by_requests(context: ServerContext, cases: Cases) -> None:
    trials = [trial for trial in await context.once(all_trials) if trial.succeeded and not trial.first.note.may_write]
    trial = at_least_one(trials, "nothing that is listed and only reads could be used")[0]
    method = trial.request.method.partition("/")[0] + "/list"
    async with cases.case(f"{method} after {trial.first.label}") as case:
        names = await _names(case, method)
        for again in (False, True):
            if again:
                await _names(case, method, like=names)
            await case.run(step(trial))
            before, names = names, await _names(case, method)
            if not (changed := mismatch({"$$sameItems": before}, names)):
                break
        case.require(not changed, f"{method} changed with each of two requests, and held still between them")
