"""Flows that ask questions, and the ways to answer them badly or not at all."""

from mcp_conformance.jsondata import Json, Object, as_object, dig
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.requests import OMIT, overlay
from mcp_conformance.servers.finders import subject
from mcp_conformance.servers.finders.flows import (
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
from mcp_conformance.servers.finders.trials import Trial

_MAX_REFUSED = 8
_NUMBER = 12345
# The member that holds the substance of each kind of answer.
_SUBSTANCE = {("roots",): "roots", ("sampling",): "content"}


@subject
async def question_flows(context: ServerContext) -> list[Json]:
    """Flows whose first round has questions."""
    return list(map(described, await _questioning(context)))


@subject
async def two_question_flows(context: ServerContext) -> list[Json]:
    """A flow that asks in its second round too."""
    trials = [trial for trial in await context.once(working) if kinds(trial.first) and kinds(*trial.rounds[1:2])]
    return [trial.data for trial in some(sample(context, trials, 1), "no flow asks twice")]


@subject
async def elicitation_flows(context: ServerContext) -> list[Json]:
    """Each has its own code for a refusal, but for the fixtures, of which one will do."""
    trials = [trial for trial in await context.once(asking) if kinds(*trial.rounds) & {FORM, URL} and trial.succeeded]
    fixtures = [trial for trial in trials if is_fixture(context, trial)]
    others = [trial for trial in trials if not is_fixture(context, trial)]
    chosen = sample(context, fixtures, 1) + sample(context, others, _MAX_REFUSED)
    return [trial.data for trial in some(chosen, "no flow that works has an elicitation")]


@subject
async def missing_answers(context: ServerContext) -> list[Json]:
    """Flows, each with the `changes` that take an answer out of its retry."""
    chosen = await _questioning(context)
    found = [_changed(trial, "no inputResponses", inputResponses=OMIT) for trial in chosen]
    several = [trial for trial in await context.once(working) if len(questions(trial.first)) > 1]
    for trial in with_each_method(several[:1], chosen):
        _, *rest = _right_answers(trial).items()
        found.append(_changed(trial, "one answer too few", inputResponses=dict(rest)))
    return found


@subject
async def malformed_answers(context: ServerContext) -> list[Json]:
    """The same, with `changes` that no server can take for an answer."""
    chosen = await _questioning(context)
    found = [_changed(chosen[0], "a string for inputResponses", inputResponses="accept")]
    for trial in chosen:
        numbers = dict.fromkeys(_right_answers(trial), _NUMBER)
        found.append(_changed(trial, "numbers for answers", inputResponses=numbers))
    found.append(_changed(chosen[0], "a number for requestState", inputResponses=OMIT, requestState=_NUMBER))
    for kind, member in _SUBSTANCE.items():
        # An elicitation is left out, since a server may harmlessly read a flawed answer to one as a refusal.
        for trial in [trial for trial in await context.once(working) if kinds(trial.first) == {kind}][:1]:
            hollow = {key: overlay(answer, {member: OMIT}) for key, answer in _right_answers(trial).items()}
            found.append(_changed(trial, f"an answer without {member}", inputResponses=hollow))
    return found


@subject
async def unknown_actions(context: ServerContext) -> list[Json]:
    """A tool with one form, its `valid_content`, and `changes` that give the right answer an action that is none."""
    trials = [trial for trial in await context.once(working) if trial.request.method == "tools/call"]
    forms = [trial for trial in trials if len(trial.rounds) == 2 and kinds(trial.first) == {FORM}]
    trial = some(forms, "no tool asks with just a form")[0]
    answers = {key: answer | {"action": "perhaps"} for key, answer in _right_answers(trial).items()}
    valid_content = dig(trial.rounds[-1].result, "content")
    return [_changed(trial, trial.first.label, inputResponses=answers) | {"valid_content": valid_content}]


async def _questioning(context: ServerContext) -> list[Trial]:
    trials = [trial for trial in await context.once(working) if kinds(trial.first)]
    return with_each_method(some(sample(context, trials, 2), "no flow starts with a question"), trials)


def _right_answers(trial: Trial) -> Object:
    return as_object(trial.rounds[1].params.get("inputResponses"))


def _changed(trial: Trial, label: str, **changes: Json) -> Object:
    return trial.data | {"label": label, "changes": changes}
