"""The lists that the server serves, and the requests that work."""

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.jsondata import Json, Object, brief
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders import subject
from mcp_conformance.servers.finders.completion import working_completion
from mcp_conformance.servers.finders.selection import at_least_one, if_any
from mcp_conformance.servers.finders.trials import Trial, all_trials, prompt_trials, resource_trials, tool_trials
from mcp_conformance.servers.other_clients import LONGEST_SECONDS, repeatable_calls
from mcp_conformance.wire.conversation import Call

FOREIGN_HOST = "elsewhere.invalid"
_LARGE_BYTES = 60_000  # checks that need only some request avoid one whose reply is this large


def step_for(request: Object, **keys: Json) -> Object:
    """The step that sends an item of `requests` or of a subject like it. `keys` are further keys of the step."""
    return {"label": request["label"], "send": request["method"], "params": request["params"], **keys}


@subject
async def lists(context: ServerContext) -> list[Json]:
    """Each list that the server declares and serves."""
    declared = list(context.profile.listings.values())
    first = at_least_one(declared, "the server declares no tools, prompts or resources")[0].pages[0]
    if not (served := [listing for listing in declared if listing.pages[0].result is not None]):
        raise NotTestableError(f"{first.method} got {first.outcome}", first)
    return [{"label": each.method, "method": each.method, "key": each.kind.key, "names": each.names} for each in served]


@subject
async def paged_lists(context: ServerContext) -> list[Json]:
    paged = [each for each in await lists(context) if len(context.profile.listings[each["method"]].pages) > 1]
    found = []
    for each in at_least_one(paged, "no list has a second page"):
        listing = context.profile.listings[each["method"]]
        if listing.complete:
            names = [item.get(listing.kind.name) for item in listing.items_of(listing.pages[-1])]
            found.append(each | {"last_page_names": names})
    if not found:
        raise NotTestableError("no list with several pages could be read to its end")
    return found


async def working_tools(context: ServerContext) -> list[Trial]:
    return _working(await tool_trials(context), "give it arguments under `tools:` in a scenario file")


async def working_prompts(context: ServerContext) -> list[Trial]:
    return _working(await prompt_trials(context), "no value that the suite made up suits their arguments")


@subject
async def tools(context: ServerContext) -> list[Json]:
    return [trial.data for trial in await working_tools(context)]


@subject
async def prompts(context: ServerContext) -> list[Json]:
    return [trial.data for trial in await working_prompts(context)]


@subject
async def resources(context: ServerContext) -> list[Json]:
    return [trial.data for trial in _working(await resource_trials(context), "none could be read")]


@subject
async def named_requests(context: ServerContext) -> list[Json]:
    """The cheapest working request each of tools/call, prompts/get and resources/read."""
    working = [
        trial
        for trial in await all_trials(context)
        if trial.succeeded and not any(sent.is_request and sent.method != "ping" for sent in trial.first.received)
    ]
    if not (chosen := {trial.method: trial.data for trial in reversed(cheapest_first(working))}):
        raise NotTestableError("no tool, prompt or resource could be used; allow a tool with --mcp-call=NAME")
    return [chosen[method] for method in ("tools/call", "prompts/get", "resources/read") if method in chosen]


@subject
async def requests(context: ServerContext) -> list[Json]:
    """One working request for each method that the server serves."""
    small = [
        method
        for method, listing in context.profile.listings.items()
        if (reply := listing.pages[0].reply) and "result" in reply.data and len(reply.raw) < _LARGE_BYTES
    ]
    methods = dict.fromkeys([context.probe_method, *small])
    found: list[Json] = [{"label": method, "method": method, "params": {}} for method in methods]
    found += await if_any(named_requests(context))
    method = "completion/complete"
    return found + [each | {"label": method, "method": method} for each in await if_any(working_completion(context))]


@subject
async def foreign_origin(context: ServerContext) -> list[Json]:
    """A remote server has a policy of its own, so an Origin is known to be foreign only if it is refused once."""
    origin = f"https://{FOREIGN_HOST}"
    if not context.endpoint.local:
        probe = await context.pool.send(Request(context.probe_method, headers={"Origin": origin}))
        if probe.result is not None:
            raise NotTestableError("it serves any Origin, which a remote server may choose; run it locally to check")
    return [origin]


async def repeatable(context: ServerContext, longest: float = LONGEST_SECONDS) -> list[Call]:
    """The calls of the trials that checks may send many times, from any client."""
    await all_trials(context)
    return repeatable_calls(context.pool, longest)


def cheapest_first(trials: list[Trial]) -> list[Trial]:
    """For checks that repeat a working request. Time is no part of the cost, so every run makes the same choice."""

    def cost(trial: Trial) -> tuple[bool, ...]:
        received = trial.first.received
        is_large = sum(len(message.raw) for message in received) > _LARGE_BYTES
        return trial.may_write, len(trial.rounds) > 1, len(received) > 1, is_large

    return sorted(trials, key=cost)


def _working(trials: list[Trial], advice: str) -> list[Trial]:
    if working := [trial for trial in trials if trial.succeeded]:
        return cheapest_first(working)
    if not trials:
        raise NotTestableError("nothing could be tried")
    last = trials[0].last
    got = brief(last.error_text, 120) if last.error_text else last.outcome
    raise NotTestableError(f"{last.label} got {got}, and no other worked; {advice}", last)
