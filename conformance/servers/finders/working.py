"""The server's lists, and the things in them that work."""

from contextlib import suppress

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Json, Object, brief
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.finders import subject
from mcp_conformance.servers.finders.completion import working_completion
from mcp_conformance.servers.finders.trials import (
    Finder,
    Trial,
    all_trials,
    prompt_trials,
    resource_trials,
    tool_trials,
)

# Checks that need only some request avoid one whose reply is this large, or takes this much longer than the quickest.
_LARGE_BYTES = 60_000
_SLOW_SECONDS = 0.4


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
    """The cheapest working request each of tools/call, prompts/get and resources/read."""
    working = [
        trial
        for trial in await context.once(all_trials)
        if trial.succeeded and not any(sent.is_request and sent.method != "ping" for sent in trial.first.received)
    ]
    chosen: dict[str, Object] = {}
    for trial in cheapest_first(context, working):
        chosen.setdefault(trial.request.method, trial.data)
    if not chosen:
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
    found = [{"label": method, "method": method, "params": {}} for method in methods]
    with suppress(NotTestableError):
        found += await context.once(named_requests)
    with suppress(NotApplicableError, NotTestableError):
        params = (await context.once(working_completion))[0]["params"]
        found.append({"label": "completion/complete", "method": "completion/complete", "params": params})
    return found


def may_write(context: ServerContext, tool: str) -> bool:
    """Whether a call to it may change what the server lists or answers."""
    return tool not in context.call_policy.fixtures and context.profile.may_write(tool)


def cheapest_first(context: ServerContext, trials: list[Trial]) -> list[Trial]:
    """For checks that repeat a working request. The classes are coarse, so that every run makes the same choice."""

    def seconds(trial: Trial) -> float:
        return trial.first.reply.time - trial.first.started if trial.first.reply else 0

    quickest = min(map(seconds, trials), default=0)

    def cost(trial: Trial) -> tuple[bool, ...]:
        return (
            trial.request.method == "tools/call" and may_write(context, trial.item["name"]),
            len(trial.rounds) > 1,
            seconds(trial) > quickest + _SLOW_SECONDS,
            len(trial.first.received) > 1,
            sum(len(message.raw) for message in trial.first.received) > _LARGE_BYTES,
        )

    return sorted(trials, key=cost)


async def _working(context: ServerContext, find: Finder, advice: str) -> list[Json]:
    trials = await context.once(find)
    if working := [trial for trial in trials if trial.succeeded]:
        return [trial.data for trial in cheapest_first(context, working)]
    if not trials:
        raise NotTestableError("nothing could be tried")
    last = trials[0].last
    got = brief(last.error_text, 120) if last.error_text else last.outcome
    raise NotTestableError(f"{last.label} got {got}, and no other worked; {advice}", last)
