"""Flows: the tools, prompts and resources that ask for input, and the rounds that they went through."""

from contextlib import suppress
from dataclasses import replace

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Json, Object, as_object, dig
from mcp_conformance.servers.context import Item, ServerContext
from mcp_conformance.servers.driver.answers import needed_capability, retry_params
from mcp_conformance.servers.driver.client import MAX_ROUNDS
from mcp_conformance.servers.finders import subject
from mcp_conformance.servers.finders.trials import Trial, all_trials
from mcp_conformance.wire.conversation import Call

FORM, URL = ("elicitation", "form"), ("elicitation", "url")
_MAX_FLOWS = 25
_DISTINCT_FLOWS = 3


def questions(call: Call) -> Object:
    return as_object(dig(call.result, "inputRequests"))


def state_of(call: Call) -> str:
    state = dig(call.result, "requestState")
    return state if isinstance(state, str) else ""


def kinds(*rounds: Call) -> set[tuple[str, ...]]:
    """The capabilities that these rounds call on."""
    return {needed_capability(question) for each in rounds for question in questions(each).values()} - {()}


def described(trial: Trial) -> Object:
    """As scenarios see it. To be asked `stuck` after answering is to have got nowhere."""
    first, second = map(questions, trial.rounds[:2])
    return trial.data | {"stuck": first if first and first != second else None}


def some(found: list[Item], lack: str) -> list[Item]:
    if not found:
        raise NotApplicableError(lack)
    return found


async def asking(context: ServerContext) -> list[Trial]:
    trials = [trial for trial in await context.once(all_trials) if trial.first.asks]
    if not trials and context.call_policy.refused:
        raise NotTestableError("nothing that may be called asks for input; if a tool does, name it in --mcp-call")
    return some(trials, "nothing asked for input")[: _MAX_FLOWS + len(context.call_policy.chosen)]


async def _second_runs(context: ServerContext) -> list[tuple[Trial, Trial]]:
    """Each flow that reached a good result, and how it went the next time. A fixture is known to go the same way."""
    finished = [trial for trial in await context.once(asking) if trial.succeeded]
    again = {trial.first: trial for trial in finished if is_fixture(context, trial)}

    async def repeat(trial: Trial) -> None:
        with suppress(NotTestableError):
            rounds = await (await context.pool.main()).complete(replace(trial.request, origin="trial"))
            again[trial.first] = replace(trial, rounds=rounds)

    await context.each([trial for trial in finished if trial.first not in again], repeat)
    return [(trial, again[trial.first]) for trial in finished if trial.first in again]


async def working(context: ServerContext) -> list[Trial]:
    """Flows that reach a good result, and do so again: a tool that works only once would fail every later case."""
    if found := [trial for trial, again in await context.once(_second_runs) if again.succeeded]:
        return found
    last = (await context.once(asking))[0].rounds[-1]
    advice = "give a tool `arguments` and `answers` that work each time, under `tools:` in a scenario file"
    raise NotTestableError(f"no flow, such as {last.label}, reached a good result twice; {advice}", last)


def is_fixture(context: ServerContext, trial: Trial) -> bool:
    return trial.data["name"] in context.call_policy.fixtures


def is_open_ended(trial: Trial) -> bool:
    """Only the first round of this fixture is defined, and servers are known to repeat it for ever."""
    return trial.rounds[-1].asks and trial.request.params.get("name") == "test_input_required_result_capabilities"


def with_each_method(chosen: list[Trial], trials: list[Trial]) -> list[Trial]:
    """Adds a flow of each method that is not yet among the chosen, since each has its own code."""
    methods = {trial.request.method for trial in chosen}
    first_of = {trial.request.method: trial for trial in reversed(trials)}
    return chosen + [trial for method, trial in first_of.items() if method not in methods]


def sample(context: ServerContext, trials: list[Trial], most: int = _DISTINCT_FLOWS) -> list[Trial]:
    """For checks that cost several requests: the tools that the user named, and a few that differ from each other."""
    chosen = [trial for trial in trials if trial.data["name"] in context.call_policy.chosen]
    seen = set[object]().union(*map(_traits, chosen))
    others = [trial for trial in trials if trial.data["name"] not in context.call_policy.chosen]
    while others and len(chosen) < most:
        best = max(range(len(others)), key=lambda index: len(_traits(others[index]) - seen))
        chosen.append(others.pop(best))
        seen |= _traits(chosen[-1])
    return chosen


def _traits(trial: Trial) -> set[object]:
    has_state = bool(state_of(trial.first))
    return {trial.request.method, (has_state, len(trial.rounds) > 2), *kinds(*trial.rounds)}


@subject
async def flows(context: ServerContext) -> list[Json]:
    """A few flows that work."""
    return list(map(described, sample(context, await context.once(working))))


@subject
async def all_flows(context: ServerContext) -> list[Json]:
    """Each flow that works, but for fixtures that have neither state nor a second round."""
    trials = await context.once(working)
    plain = [trial for trial in trials if is_fixture(context, trial) and not state_of(trial.first)]
    return [described(trial) for trial in trials if trial not in plain[1:]]


@subject
async def flows_to_finish(context: ServerContext) -> list[Json]:
    """Flows that ran out of rounds though they had no reason to go on; or else one that ended."""
    trials = [trial for trial in await context.once(asking) if not is_open_ended(trial)]
    found = []
    for trial in trials:
        late = trial.rounds[-1]
        asked = [questions(each) for each in trial.rounds]
        # A server may wait for a visit to its page, have the client poll, or simply have many questions.
        if len(asked) < MAX_ROUNDS or not late.asks or URL in kinds(late) or not asked[-1]:
            continue
        if asked[-1].keys() not in [earlier.keys() for earlier in asked[:-1]]:
            continue
        in_circles = asked[-1].keys() != asked[-2].keys()
        if in_circles or trial.request.answers or is_fixture(context, trial):
            found.append(trial.data)
        elif kinds(late) != {("sampling",)}:  # it may rightly dislike made-up answers, but a user must have a way out
            found.append(trial.data | {"label": f"{late.label}, cancelled", "answers": {"action": "cancel"}})
    return found or (await context.once(flows))[-1:]


@subject
async def flows_without_state(context: ServerContext) -> list[Json]:
    """Flows whose retry holds nothing but the answers. A page that is visited is state of the server's own."""
    trials = [
        trial
        for trial in await context.once(working)
        if questions(trial.first) and not state_of(trial.first) and URL not in kinds(*trial.rounds)
    ]
    return [
        described(trial) | {"retry": retry_params(trial.first, trial.request.answers)}
        for trial in some(sample(context, trials, 2), "every flow has a requestState")
    ]


@subject
async def private_flows(context: ServerContext) -> list[Json]:
    """Flows whose answers belong to one call, unlike a visit to a page, which may sign the user in for good."""
    trials = [trial for trial in await context.once(working) if _is_private(trial)]
    trials = [trial for trial in trials if len(trial.rounds) > 2] or trials
    return list(map(described, some(sample(context, trials, 1), "no flow asks the client itself for an answer")))


@subject
async def flows_that_may_remember(context: ServerContext) -> list[Json]:
    """A private flow, or better those that did not ask when they were tried again."""
    runs = await context.once(_second_runs)
    silent = [trial.data for trial, again in runs if _is_private(trial) and again.succeeded and not again.first.asks]
    return silent[:_DISTINCT_FLOWS] or await context.once(private_flows)


def _is_private(trial: Trial) -> bool:
    return bool(kinds(trial.first)) and URL not in kinds(*trial.rounds)


@subject
async def flows_across_restart(context: ServerContext) -> list[Json]:
    """Begins some flows and restarts the server, once for all of them. Each has its `retry`."""
    trials = sample(context, await context.once(working))
    if not context.facts["restartable"]:
        raise NotTestableError("the suite cannot restart a server that it did not start; use --mcp-launch")
    found = []
    for trial in trials:
        first = await (await context.pool.main()).send(
            replace(trial.request, origin="statelessness/retry-after-restart")
        )
        if first.asks:
            found.append(described(trial) | {"retry": retry_params(first, trial.request.answers)})
    if not found:
        raise NotTestableError("no flow asked for input again")
    await context.pool.restart()
    return found
