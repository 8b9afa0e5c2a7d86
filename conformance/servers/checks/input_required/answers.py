"""Retries whose answers are missing, repeated or malformed."""

from typing import NamedTuple

from mcp_conformance.jsondata import OMIT, Json, Object, as_object, overlay
from mcp_conformance.rules.server.client_features import FORM, URL, input_requests
from mcp_conformance.servers.checks import Case, Cases, ServerContext, at_least_one, check
from mcp_conformance.servers.checks.features.elicitation_forms import require_other_result
from mcp_conformance.servers.driver.client import MAX_ROUNDS
from mcp_conformance.servers.finders import flows
from mcp_conformance.servers.finders.flows import capabilities_used, next_round, working_flows
from mcp_conformance.servers.finders.trials import Trial, is_fixture
from mcp_conformance.servers.scenario.patterns import ASKS, NOT_COMPLETED, SUCCESS

_NUMBER = 12345
_INTERLEAVED = "input-required/interleaved-flows"
_ASK_AGAIN = "it failed where it should ask again for what inputResponses lacks"
# The member that holds the content of each kind of answer. An elicitation is left out, since a server may harmlessly
# read a flawed answer to one as a refusal.
_MAIN_MEMBERS = {("roots",): "roots", ("sampling",): "content"}


class AlteredRetry(NamedTuple):
    """The first retry of a flow, with other inputResponses."""

    label: str
    trial: Trial
    answers: Json
    state: Json = None  # replaces its requestState


@check("input-required/retry-completes")
async def retry_completes(context: ServerContext, cases: Cases) -> None:
    """Answering every question leads to a final result."""
    endless, to_cancel = f"it still answers input_required after {MAX_ROUNDS} rounds", []
    for trial in await flows.asking_flows(context):
        used, keys = capabilities_used(trial.last), [input_requests(call).keys() for call in trial.rounds]
        # A server may wait for a visit to its page, have the client poll, or simply have many questions.
        stuck = (
            trial.last.asks and used and URL not in used and keys[-1] in keys[:-1] and not flows.is_open_ended(trial)
        )
        if trial.succeeded or (stuck and (trial.answers or is_fixture(context, trial) or keys[-1] != keys[-2])):
            async with cases.case(trial.label) as case:
                case.calls += trial.rounds
                case.require(not stuck, f"{trial.label}: {endless}")
        elif stuck and used != {("sampling",)}:  # it may rightly refuse made-up answers, but a user needs a way out
            to_cancel.append(trial.step(label=f"{trial.label}, cancelled", answers={"action": "cancel"}))
    await cases.run(to_cancel, expect={"$$not": ASKS}, otherwise=endless)
    await working_flows(context)  # says why, if there was no case


@check("input-required/missing-answer", checks="input-required.asks-again", implied_by=_INTERLEAVED)
async def missing_answer(context: ServerContext, cases: Cases) -> None:
    """A retry without a needed answer is asked for it again."""
    chosen = await _starting_with_questions(context)
    retries = [AlteredRetry("no inputResponses", trial, OMIT) for trial in chosen]
    with_several = [trial for trial in await working_flows(context) if len(input_requests(trial.first)) > 1]
    for trial in flows.with_each_method(with_several[:1], chosen):
        retries.append(AlteredRetry("one answer too few", trial, dict(list(_valid_answers(trial).items())[1:])))
    await _run_retries(cases, retries, expect=SUCCESS, otherwise=_ASK_AGAIN)


@check(
    "input-required/missing-later-answer",
    checks="input-required.asks-again",
    implied_by=("input-required/missing-answer", _INTERLEAVED),
)
async def missing_later_answer(context: ServerContext, cases: Cases) -> None:
    """A second retry without a needed answer is asked for it again."""
    for trial in await _asking_twice(context):
        async with cases.case(trial.label) as case:
            second = await next_round(case, trial, params=await next_round(case, trial))
            await case.run(trial.step(params=second | {"inputResponses": {}}, expect=SUCCESS, otherwise=_ASK_AGAIN))


@check(
    "input-required/repeated-answer",
    checks="input-required.ignores-extra-responses",
    implied_by=("input-required/extra-answer", _INTERLEAVED),
)
async def repeated_answer(context: ServerContext, cases: Cases) -> None:
    """An answer of an earlier round that comes again is ignored."""
    for trial in await _asking_twice(context):
        async with cases.case(trial.label) as case:
            first = await next_round(case, trial)
            second = await next_round(case, trial, params=first)
            params = second | {"inputResponses": first.get("inputResponses", {}) | second.get("inputResponses", {})}
            cause = "the answers of the first round made the second fail"
            await case.run(trial.step(params=params, expect=SUCCESS, otherwise=cause))


@check("input-required/malformed-answer", checks="input-required.validates-responses", alone=True)
async def malformed_answer(context: ServerContext, cases: Cases) -> None:
    """A malformed answer is not taken for an answer."""
    chosen, working = await _starting_with_questions(context), await working_flows(context)
    retries = [
        AlteredRetry("a string for inputResponses", chosen[0], "accept"),
        *(
            AlteredRetry("numbers for answers", trial, dict.fromkeys(_valid_answers(trial), _NUMBER))
            for trial in chosen
        ),
        AlteredRetry("a number for requestState", chosen[0], OMIT, state=_NUMBER),
    ]
    for capability, member in _MAIN_MEMBERS.items():
        for trial in [trial for trial in working if capabilities_used(trial.first) == {capability}][:1]:
            incomplete = {key: overlay(answer, {member: OMIT}) for key, answer in _valid_answers(trial).items()}
            retries.append(AlteredRetry(f"an answer without {member}", trial, incomplete))
    await _run_retries(cases, retries, expect=NOT_COMPLETED, otherwise="it went on as if it had been answered")


@check(
    "input-required/unknown-action",
    checks="input-required.validates-responses",
    implied_by="input-required/malformed-answer",
    alone=True,
)
async def unknown_action(context: ServerContext, cases: Cases) -> None:
    """An answer with an unknown action is not taken for consent."""
    tools = [trial for trial in await working_flows(context) if trial.method == "tools/call"]
    forms = [trial for trial in tools if len(trial.rounds) == 2 and capabilities_used(trial.first) == {FORM}]
    trial = at_least_one(forms, "no tool asks with just a form")[0]
    async with cases.case(trial.label) as case:
        answers = {key: answer | {"action": "perhaps"} for key, answer in _valid_answers(trial).items()}
        await case.run(trial.step(params=await next_round(case, trial) | {"inputResponses": answers}))
        # A server may harmlessly read it as a refusal, so the result is compared with that of consent.
        await require_other_result(case, trial, 'the action "perhaps" had the same result as "accept"')


async def _run_retries(cases: Cases, retries: list[AlteredRetry], **keys: Json) -> None:
    async def run(case: Case, retry: AlteredRetry) -> None:
        changes = {"inputResponses": retry.answers} | ({"requestState": retry.state} if retry.state else {})
        await case.run(retry.trial.step(params=overlay(await next_round(case, retry.trial), changes), **keys))

    await cases.each(retries, run)


async def _starting_with_questions(context: ServerContext) -> list[Trial]:
    trials = [trial for trial in await flows.sampled_flows(context) if input_requests(trial.first)]
    return at_least_one(trials, "no flow starts with a question")


async def _asking_twice(context: ServerContext) -> list[Trial]:
    trials = [trial for trial in await working_flows(context) if all(map(capabilities_used, trial.rounds[:2]))]
    return at_least_one(flows.varied_sample(context, trials, 1), "no flow asks twice")


def _valid_answers(trial: Trial) -> Object:
    return as_object(trial.rounds[1].params.get("inputResponses"))
