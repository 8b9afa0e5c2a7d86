"""Flows that ask questions, and the ways to answer them badly or not at all."""

from mcp_conformance.client.lane import Lane
from mcp_conformance.client.requests import OMIT, overlay
from mcp_conformance.jsondata import Json, Object, as_object, dig
from mcp_conformance.subjects import subject
from mcp_conformance.subjects.flows import (
    FORM,
    URL,
    asking,
    described,
    is_fixture,
    kinds,
    questions,
    sample,
    some,
    with_each_method,
    working,
)
from mcp_conformance.subjects.trials import Trial

_MAX_REFUSED = 8
_NUMBER = 12345
# The member that holds the substance of each kind of answer.
_SUBSTANCE = {("roots",): "roots", ("sampling",): "content"}


@subject
async def question_flows(lane: Lane) -> list[Json]:
    """Flows whose first round has questions."""
    return list(map(described, await _questioning(lane)))


@subject
async def two_question_flows(lane: Lane) -> list[Json]:
    """A flow that asks in its second round too."""
    trials = [trial for trial in await lane.once(working) if kinds(trial.first) and kinds(*trial.rounds[1:2])]
    return [trial.data for trial in some(sample(lane, trials, 1), "no flow asks twice")]


@subject
async def elicitation_flows(lane: Lane) -> list[Json]:
    """Each has its own code for a refusal, but for the fixtures, of which one will do."""
    trials = [trial for trial in await lane.once(asking) if kinds(*trial.rounds) & {FORM, URL} and trial.succeeded]
    fixtures = [trial for trial in trials if is_fixture(lane, trial)]
    others = [trial for trial in trials if not is_fixture(lane, trial)]
    chosen = sample(lane, fixtures, 1) + sample(lane, others, _MAX_REFUSED)
    return [trial.data for trial in some(chosen, "no flow that works has an elicitation")]


@subject
async def missing_answers(lane: Lane) -> list[Json]:
    """Flows, each with the `changes` that take an answer out of its retry."""
    chosen = await _questioning(lane)
    found = [_changed(trial, "no inputResponses", inputResponses=OMIT) for trial in chosen]
    several = [trial for trial in await lane.once(working) if len(questions(trial.first)) > 1]
    for trial in with_each_method(several[:1], chosen):
        _, *rest = _right_answers(trial).items()
        found.append(_changed(trial, "one answer too few", inputResponses=dict(rest)))
    return found


@subject
async def malformed_answers(lane: Lane) -> list[Json]:
    """The same, with `changes` that no server can take for an answer."""
    chosen = await _questioning(lane)
    found = [_changed(chosen[0], "a string for inputResponses", inputResponses="accept")]
    for trial in chosen:
        numbers = dict.fromkeys(_right_answers(trial), _NUMBER)
        found.append(_changed(trial, "numbers for answers", inputResponses=numbers))
    found.append(_changed(chosen[0], "a number for requestState", inputResponses=OMIT, requestState=_NUMBER))
    for kind, member in _SUBSTANCE.items():
        # An elicitation is left out, since a server may harmlessly read a flawed answer to one as a refusal.
        for trial in [trial for trial in await lane.once(working) if kinds(trial.first) == {kind}][:1]:
            hollow = {key: overlay(answer, {member: OMIT}) for key, answer in _right_answers(trial).items()}
            found.append(_changed(trial, f"an answer without {member}", inputResponses=hollow))
    return found


@subject
async def unknown_actions(lane: Lane) -> list[Json]:
    """A tool with one form, its `valid_content`, and `changes` that give the right answer an action that is none."""
    trials = [trial for trial in await lane.once(working) if trial.request.method == "tools/call"]
    forms = [trial for trial in trials if len(trial.rounds) == 2 and kinds(trial.first) == {FORM}]
    trial = some(forms, "no tool asks with just a form")[0]
    answers = {key: answer | {"action": "perhaps"} for key, answer in _right_answers(trial).items()}
    valid_content = dig(trial.rounds[-1].result, "content")
    return [_changed(trial, trial.first.subject, inputResponses=answers) | {"valid_content": valid_content}]


async def _questioning(lane: Lane) -> list[Trial]:
    trials = [trial for trial in await lane.once(working) if kinds(trial.first)]
    return with_each_method(some(sample(lane, trials, 2), "no flow starts with a question"), trials)


def _right_answers(trial: Trial) -> Object:
    return as_object(trial.rounds[1].params.get("inputResponses"))


def _changed(trial: Trial, label: str, **changes: Json) -> Object:
    return trial.data | {"label": label, "changes": changes}
