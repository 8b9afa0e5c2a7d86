"""Flows: the tools, prompts and resources that answer `input_required`, and the steps that checks take with them."""

from contextlib import suppress
from dataclasses import replace

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.jsondata import Json, Object, as_object, dig
from mcp_conformance.rules.server.client_features import URL, input_requests, needed_capability
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.finders import cached, subject
from mcp_conformance.servers.finders.selection import at_least_one, at_most
from mcp_conformance.servers.finders.trials import Trial, all_trials, is_fixture
from mcp_conformance.servers.scenario.patterns import ASKS
from mcp_conformance.servers.scenario.steps import Case
from mcp_conformance.wire.conversation import Call

_MAX_FLOWS = 25


async def next_round(case: Case, trial: Trial, **keys: Json) -> Object:
    """Sends a round that has to ask for input, and returns the params of the retry."""
    return as_object((await case.run(trial.step(assume=ASKS, **keys)))["retry"])


def continues(trial: Trial) -> Object:
    """The pattern for a reply to the first retry that neither fails nor starts over."""
    return {"result": {"isError": {"$$not": True}, "inputRequests": {"$$not": {"$$equals": _first_questions(trial)}}}}


def state_of(call: Call) -> str:
    state = dig(call.result, "requestState")
    return state if isinstance(state, str) else ""


def capabilities_used(*rounds: Call) -> set[tuple[str, ...]]:
    return {needed_capability(question) for call in rounds for question in input_requests(call).values()} - {()}


def is_open_ended(trial: Trial) -> bool:
    """Only the first round of this fixture is defined, and servers are known to repeat it for ever."""
    return trial.last.asks and trial.name == "test_input_required_result_capabilities"


def is_self_contained(trial: Trial) -> bool:
    """Whether its answers belong to one call. A visit to a URL may sign the user in for good."""
    return bool(capabilities_used(trial.first)) and URL not in capabilities_used(*trial.rounds)


@cached
async def asking_flows(context: ServerContext) -> list[Trial]:
    trials = [trial for trial in await all_trials(context) if trial.first.asks]
    if not trials and context.call_policy.refused:
        raise NotTestableError("nothing that may be called asks for input; if a tool does, name it in --mcp-call")
    most = _MAX_FLOWS + len(context.call_policy.chosen)
    return at_most(context, at_least_one(trials, "nothing asked for input"), most)


@cached
async def second_runs(context: ServerContext) -> list[tuple[Trial, Trial]]:
    """Each flow that succeeded, and its next run, which shows whether the server remembers answers.

    A fixture is known to go the same way. A tool that may write is run again only if it has answers to remember.
    """
    finished = [trial for trial in await asking_flows(context) if trial.succeeded]
    again: dict[Trial, Trial] = {}

    async def run_again(trial: Trial) -> None:
        if is_fixture(context, trial) or (trial.may_write and not is_self_contained(trial)):
            again[trial] = trial
            return
        with suppress(NotTestableError):
            rounds = await context.pool.complete(replace(trial.request, origin="trial"))
            again[trial] = replace(trial, rounds=rounds)

    await context.each(finished, run_again)
    return [(trial, again[trial]) for trial in finished if trial in again]


async def working_flows(context: ServerContext) -> list[Trial]:
    """A flow that works only once is left out, since it would fail every later case."""
    if found := [trial for trial, again in await second_runs(context) if again.succeeded]:
        return found
    last = (await asking_flows(context))[0].last
    advice = "give a tool `arguments` and `answers` that work each time, under `tools:` in a scenario file"
    raise NotTestableError(f"no flow, such as {last.label}, reached a good result twice; {advice}", last)


async def self_contained_flows(context: ServerContext) -> list[Trial]:
    return list(filter(is_self_contained, await working_flows(context)))


async def representative_flows(context: ServerContext) -> list[Trial]:
    """One self-contained flow, with several rounds if possible; or else those that the user named."""
    trials = at_least_one(await self_contained_flows(context), "no flow asks the client itself for an answer")
    return varied_sample(context, [trial for trial in trials if len(trial.rounds) > 2] or trials, 1)


@cached
async def sampled_flows(context: ServerContext) -> list[Trial]:
    trials = await working_flows(context)
    trials = [trial for trial in trials if capabilities_used(trial.first)] or trials
    chosen = with_each_method(varied_sample(context, trials, 2), trials)
    if any(trial not in chosen and not is_fixture(context, trial) for trial in trials):
        context.notes.append("The costlier checks took a sample of the flows; name a tool in --mcp-call to include it.")
    return chosen


def varied_sample(context: ServerContext, trials: list[Trial], most: int = 3) -> list[Trial]:
    """For checks that cost several requests: the tools that the user named, and a few that differ from each other."""
    chosen = [trial for trial in trials if trial.name in context.call_policy.chosen]
    while len(chosen) < min(most, len(trials)):
        seen = set[object]().union(*map(_traits, chosen))
        chosen.append(max((each for each in trials if each not in chosen), key=lambda each: len(_traits(each) - seen)))
    return chosen


def with_each_method(chosen: list[Trial], trials: list[Trial]) -> list[Trial]:
    """Adds a flow of each method that is not yet among the chosen, since each has its own code."""
    methods, first_of = {trial.method for trial in chosen}, {trial.method: trial for trial in reversed(trials)}
    return chosen + [trial for method, trial in first_of.items() if method not in methods]


@subject
async def flows(context: ServerContext) -> list[Json]:
    return [trial.data | {"first_questions": _first_questions(trial)} for trial in await sampled_flows(context)]


@subject
async def peers(context: ServerContext) -> list[Json]:
    second = {"name": "second", "label": "another process" if context.transport == "stdio" else "another connection"}
    numbers = range(1, len(context.endpoint.target.replicas) + 1)
    return [second, *({"name": f"replica-{number}", "label": f"replica {number}"} for number in numbers)]


def _first_questions(trial: Trial) -> Object | None:
    """None where the second round repeats them, so that getting them again shows nothing."""
    first, second = map(input_requests, trial.rounds[:2])
    return first if first and first != second else None


def _traits(trial: Trial) -> set[object]:
    shape = bool(state_of(trial.first)), len(trial.rounds) > 2
    return {trial.method, shape, *capabilities_used(*trial.rounds)}
