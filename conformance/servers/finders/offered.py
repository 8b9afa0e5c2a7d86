"""The server's lists, and the things in them that work."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Json, Object, dig
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.finders import subject
from mcp_conformance.servers.finders.completion import working_completion
from mcp_conformance.servers.finders.trials import Trial, all_trials, prompt_trials, resource_trials, tool_trials

# A list is left out of checks that only need some request, once a page of it is this heavy.
_HEAVY_BYTES = 60_000


@subject
async def lists(context: ServerContext) -> list[Json]:
    """Each list that the server declares and serves."""
    if not context.profile.listings:
        raise NotApplicableError("the server declares no tools, prompts or resources")
    served = [listing for listing in context.profile.listings.values() if listing.pages[0].result is not None]
    if not served:
        first = next(iter(context.profile.listings.values())).pages[0]
        raise NotTestableError(f"{first.method} got {first.outcome}", first)
    return [
        {"label": listing.method, "method": listing.method, "key": listing.kind.key, "names": listing.names}
        for listing in served
    ]


@subject
async def tools(context: ServerContext) -> list[Json]:
    """Each tool that may be called and gave a result for its sample arguments."""
    return await _working(context, tool_trials, "give it arguments under `tools:` in a scenario file")


@subject
async def prompts(context: ServerContext) -> list[Json]:
    return await _working(context, prompt_trials, "no value that the suite made up suits their arguments")


@subject
async def resources(context: ServerContext) -> list[Json]:
    return await _working(context, resource_trials, "none could be read")


@subject
async def named_requests(context: ServerContext) -> list[Json]:
    """One quiet, working request each of tools/call, prompts/get and resources/read."""
    working = [trial for trial in await context.once(all_trials) if trial.succeeded]
    working.sort(key=lambda trial: _writes(context, trial))
    quiet = [trial for trial in working if len(trial.rounds) == 1 and len(trial.first.received) == 1]
    chosen: dict[str, Object] = {}
    # For a method with none, any will do that puts no request but a ping to the client.
    unasking = [
        trial
        for trial in working
        if not any(each.is_request and each.method != "ping" for each in trial.first.received)
    ]
    for trial in quiet + unasking:
        chosen.setdefault(trial.request.method, trial.data)
    if not chosen:
        raise NotTestableError("no tool, prompt or resource could be used; allow a tool with --mcp-call=NAME")
    return list(chosen.values())


@subject
async def requests(context: ServerContext) -> list[Json]:
    """One harmless, working request for each method that the server serves."""
    light = [
        method
        for method, listing in context.profile.listings.items()
        if (reply := listing.pages[0].reply) and "result" in reply.data and len(reply.raw) < _HEAVY_BYTES
    ]
    found = [
        {"label": method, "method": method, "params": {}} for method in dict.fromkeys([context.probe_method, *light])
    ]
    with suppress(NotTestableError):
        found += await context.once(named_requests)
    with suppress(NotApplicableError, NotTestableError):
        params = (await context.once(working_completion))[0]["params"]
        found.append({"label": "completion/complete", "method": "completion/complete", "params": params})
    return found


def may_write(context: ServerContext, tool: str) -> bool:
    """Whether a call to it could validly change what the server lists or answers."""
    listed = context.profile.tools.get(tool)
    return (
        bool(listed)
        and tool not in context.call_policy.fixtures
        and dig(listed, "annotations", "readOnlyHint") is not True
    )


def _writes(context: ServerContext, trial: Trial) -> bool:
    """Checks repeat the first request that suits them, and one that writes may get another answer each time."""
    return trial.request.method == "tools/call" and may_write(context, trial.item["name"])


async def _working(
    context: ServerContext, find: Callable[[ServerContext], Awaitable[list[Trial]]], advice: str
) -> list[Json]:
    trials = sorted(await context.once(find), key=lambda trial: _writes(context, trial))
    if working := [trial.data for trial in trials if trial.succeeded]:
        return working
    last = trials[0].rounds[-1] if trials else None
    tried = f"{last.label} got {last.outcome}" if last else "nothing could be tried"
    raise NotTestableError(f"{tried}, and no other worked; {advice}", last)
