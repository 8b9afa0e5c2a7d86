"""Flows: the tools, prompts and resources that ask for input, and the rounds that they went through."""

from contextlib import suppress
from dataclasses import replace

from mcp_conformance.client.answers import needed_capability, retry_params
from mcp_conformance.client.client import MAX_ROUNDS
from mcp_conformance.client.lane import Item, Lane
from mcp_conformance.client.obstacles import NotApplicableError, NotTestableError
from mcp_conformance.client.requests import OMIT, default_capabilities, overlay
from mcp_conformance.jsondata import Json, Object, as_object, dig
from mcp_conformance.subjects import subject
from mcp_conformance.subjects.trials import Trial, all_trials
from mcp_conformance.transports.record import Exchange

FORM, URL = ("elicitation", "form"), ("elicitation", "url")
_OTHER_MODE: dict[tuple[str, ...], Object] = {FORM: {"url": {}}, URL: {}}
_MAX_FLOWS = 25
_DISTINCT_FLOWS = 3
# Only the first round of this fixture is defined, and servers are known to repeat it for ever.
_OPEN_ENDED_FIXTURE = "test_input_required_result_capabilities"


def questions(exchange: Exchange) -> Object:
    return as_object(dig(exchange.result, "inputRequests"))


def state_of(exchange: Exchange) -> str:
    state = dig(exchange.result, "requestState")
    return state if isinstance(state, str) else ""


def kinds(*rounds: Exchange) -> set[tuple[str, ...]]:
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


async def asking(lane: Lane) -> list[Trial]:
    trials = [trial for trial in await lane.once(all_trials) if trial.first.asks]
    if not trials and lane.gate.refused:
        raise NotTestableError("nothing that may be called asks for input; if a tool does, name it in --mcp-call")
    return some(trials, "nothing asked for input")


async def working(lane: Lane) -> list[Trial]:
    """Flows that reach a good result, and do so again: a tool that works only once would fail every later case."""
    trials = await lane.once(asking)
    finished = [trial for trial in trials if trial.succeeded]
    finished = finished[: _MAX_FLOWS + len(lane.gate.chosen)]
    repeated: list[Exchange] = []

    async def repeat(trial: Trial) -> None:
        with suppress(NotTestableError):
            if trial.data["name"] not in lane.gate.fixtures:
                rounds = await (await lane.main()).complete(replace(trial.request, origin="trial"))
                if not replace(trial, rounds=rounds).succeeded:
                    return
            repeated.append(trial.first)

    await lane.each(finished, repeat)
    if not repeated:
        last = trials[0].rounds[-1]
        advice = "give a tool `arguments` and `answers` that work each time, under `tools:` in a scenario file"
        raise NotTestableError(f"no flow, such as {last.subject}, reached a good result twice; {advice}", last)
    return [trial for trial in finished if trial.first in repeated]


def sample(lane: Lane, trials: list[Trial], most: int = _DISTINCT_FLOWS) -> list[Trial]:
    """For checks that cost several requests: the tools that the user named, and a few that differ from each other."""
    chosen = [trial for trial in trials if trial.data["name"] in lane.gate.chosen]
    seen = set[object]().union(*map(_traits, chosen))
    others = [trial for trial in trials if trial.data["name"] not in lane.gate.chosen]
    while others and len(chosen) < most:
        best = max(range(len(others)), key=lambda index: len(_traits(others[index]) - seen))
        chosen.append(others.pop(best))
        seen |= _traits(chosen[-1])
    return chosen


def _traits(trial: Trial) -> set[object]:
    has_state = bool(state_of(trial.first))
    return {trial.request.method, (has_state, len(trial.rounds) > 2), *kinds(*trial.rounds)}


@subject
async def flows(lane: Lane) -> list[Json]:
    """A few flows that work."""
    return list(map(described, sample(lane, await lane.once(working))))


@subject
async def all_flows(lane: Lane) -> list[Json]:
    """Each flow that works, but for fixtures that have neither state nor a second round."""
    trials = await lane.once(working)
    plain = [trial for trial in trials if trial.data["name"] in lane.gate.fixtures and not state_of(trial.first)]
    return [described(trial) for trial in trials if trial not in plain[1:]]


@subject
async def flows_to_finish(lane: Lane) -> list[Json]:
    """Flows that ran out of rounds though they had no reason to go on; or else one that ended."""
    trials = [trial for trial in await lane.once(asking) if trial.data["name"] != _OPEN_ENDED_FIXTURE]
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
        if in_circles or trial.request.answers or trial.data["name"] in lane.gate.fixtures:
            found.append(trial.data)
        elif kinds(late) != {("sampling",)}:  # it may rightly dislike made-up answers, but a user must have a way out
            found.append(trial.data | {"label": f"{late.subject}, cancelled", "answers": {"action": "cancel"}})
    return found or (await lane.once(flows))[-1:]


@subject
async def question_flows(lane: Lane) -> list[Json]:
    """Flows whose first round has questions, with their `right` answers."""
    trials = [trial for trial in await lane.once(working) if kinds(trial.first)]
    chosen = some(sample(lane, trials, 2), "no flow starts with a question")
    for trial in trials:  # each method has its own code for answers
        if all(trial.request.method != other.request.method for other in chosen):
            chosen.append(trial)
    return [described(trial) | {"right": trial.rounds[1].params["inputResponses"]} for trial in chosen]


@subject
async def two_question_flows(lane: Lane) -> list[Json]:
    """A flow that asks in its second round too."""
    trials = [trial for trial in await lane.once(working) if kinds(trial.first) and kinds(*trial.rounds[1:2])]
    return [trial.data for trial in some(sample(lane, trials, 1), "no flow asks twice")]


@subject
async def elicitation_flows(lane: Lane) -> list[Json]:
    trials = [trial for trial in await lane.once(asking) if kinds(trial.first) & {FORM, URL} and trial.succeeded]
    return [trial.data for trial in some(sample(lane, trials, 1), "no flow that works starts with an elicitation")]


@subject
async def missing_answers(lane: Lane) -> list[Json]:
    found = []
    for flow in await lane.once(question_flows):
        _, *rest = flow["right"].items()
        found += [_answered(flow, "one answer too few", dict(rest)), _answered(flow, "no inputResponses", OMIT)]
    return found


@subject
async def malformed_answers(lane: Lane) -> list[Json]:
    asked = await lane.once(question_flows)
    found = [_answered(asked[0], "a string for inputResponses", "accept")]
    # No object with a wrong action, which a server may harmlessly read as a refusal.
    return found + [_answered(flow, "numbers for answers", dict.fromkeys(flow["right"], 12345)) for flow in asked]


def _answered(flow: Object, name: str, responses: Json) -> Object:
    return flow | {"label": name, "responses": responses}


@subject
async def withheld_capabilities(lane: Lane) -> list[Json]:
    """Each flow with no `capabilities` at all, and a few with all but one that they use."""
    trials = (await lane.once(asking))[: _MAX_FLOWS + len(lane.gate.chosen)]
    found = [_declaring(trial, "no capabilities", {}) for trial in trials]
    everything = default_capabilities(lane.revision)
    for kind in sorted(kinds(*(each for trial in trials for each in trial.rounds))):
        rest = overlay(everything, {kind[0]: _OTHER_MODE.get(kind, OMIT)})
        users = [trial for trial in trials if kind in kinds(*trial.rounds)]
        found += [_declaring(trial, f"no {'.'.join(kind)}", rest) for trial in sample(lane, users, 2)]
        if kind == FORM:
            found.append(_declaring(users[0], "no elicitation", overlay(everything, {"elicitation": OMIT})))
            empty: Object = everything | {"elicitation": {}}
            found += [_declaring(trial, "an empty elicitation capability", empty) for trial in users]
        if kind == URL:
            found.append(_declaring(users[0], "forms alone", everything | {"elicitation": {"form": {}}}))
    for trial in sample(lane, trials):
        # A refusal that names the wrong capability comes again once that one is declared.
        bare = replace(trial.request, meta={"clientCapabilities": {}}, origin="statelessness/missing-capability")
        refusal = await (await lane.main()).send(bare)
        if named := as_object(dig(refusal.error, "data", "requiredCapabilities")):
            found.append(_declaring(trial, "the capabilities that its refusal named", named))
    return found


def _declaring(trial: Trial, name: str, capabilities: Object) -> Object:
    return trial.data | {"label": name, "capabilities": capabilities}


@subject
async def flows_without_state(lane: Lane) -> list[Json]:
    """Flows whose retry holds nothing but the answers. A page that is visited is state of the server's own."""
    trials = [
        trial
        for trial in await lane.once(working)
        if questions(trial.first) and not state_of(trial.first) and URL not in kinds(*trial.rounds)
    ]
    return [
        described(trial) | {"retry": retry_params(trial.first, trial.request.answers)}
        for trial in some(sample(lane, trials, 2), "every flow has a requestState")
    ]


@subject
async def private_flows(lane: Lane) -> list[Json]:
    """Flows whose answers belong to one call, unlike a visit to a page, which may sign the user in for good."""
    trials = [trial for trial in await lane.once(working) if kinds(trial.first) and URL not in kinds(*trial.rounds)]
    trials = [trial for trial in trials if len(trial.rounds) > 2] or trials
    return list(map(described, some(sample(lane, trials, 1), "no flow asks the client itself for an answer")))


@subject
async def flows_across_restart(lane: Lane) -> list[Json]:
    """Begins some flows and restarts the server, once for all of them. Each has its `retry`."""
    trials = sample(lane, await lane.once(working))
    if not lane.facts["restartable"]:
        raise NotTestableError("the suite cannot restart a server that it did not start; use --mcp-launch")
    found = []
    for trial in trials:
        first = await (await lane.main()).send(replace(trial.request, origin="statelessness/retry-after-restart"))
        if first.asks:
            found.append(described(trial) | {"retry": retry_params(first, trial.request.answers)})
    if not found:
        raise NotTestableError("no flow asked for input again")
    await lane.restart()
    return found
