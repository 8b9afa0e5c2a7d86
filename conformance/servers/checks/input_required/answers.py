"""Retries whose answers are missing, repeated or malformed."""

from mcp_conformance.jsondata import OMIT, Json, Object, as_object, overlay
from mcp_conformance.rules.server.client_features import FORM, URL, input_requests
from mcp_conformance.servers.checks.define import check
from mcp_conformance.servers.checks.features.elicitation_forms import require_other_result
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.client import MAX_ROUNDS
from mcp_conformance.servers.finders import flows
from mcp_conformance.servers.finders.flows import at_least_one, next_round, step
from mcp_conformance.servers.finders.trials import Trial
from mcp_conformance.servers.scenario.cases import Cases
from mcp_conformance.servers.scenario.steps import Case

_NUMBER = 12345
_ENDLESS = f"it still answers input_required after {MAX_ROUNDS} rounds"
_ASK_AGAIN = "it failed where it should ask again for what inputResponses lacks"
# The member that holds the substance of each kind of answer. An elicitation is left out, since a server may harmlessly
# read a flawed answer to one as a refusal.
_SUBSTANCE = {("roots",): "roots", ("sampling",): "content"}


@check(
    "input-required/retry-completes",
    "Answering every question leads to a final result",
    checks="input-required.retry-completes",
)
async def retry_completes(context: ServerContext, cases: Cases) -> None:
    for trial in await context.once(flows.asking_flows):
        last, keys = trial.last, [input_requests(call).keys() for call in trial.rounds]
        used = flows.capabilities_used(last)
        # A server may wait for a visit to its page, have the client poll, or simply have many questions.
        stuck = last.asks and used and URL not in used and keys[-1] in keys[:-1] and not flows.is_open_ended(trial)
        has_good_answers = trial.request.answers or flows.is_fixture(context, trial)
        if trial.succeeded or (stuck and (has_good_answers or keys[-1] != keys[-2])):
            async with cases.case(last.label) as case:
                case.calls += trial.rounds
                case.require(not stuck, f"{last.label}: {_ENDLESS}")
        elif stuck and used != {("sampling",)}:
            # It may rightly refuse made-up answers, but a user must have a way out.
            async with cases.case(f"{last.label}, cancelled") as case:
                await case.run(
                    step(trial, answers={"action": "cancel"}, expect={"$$not": flows.ASKS}, otherwise=_ENDLESS)
                )
    await context.once(flows.working_flows)  # says why, if there was no case


@check(
    "input-required/missing-answer",
    "A retry without a needed answer is asked for it again",
    checks="input-required.asks-again",
    implied_by=("input-required/interleaved-flows",),
)
async def missing_answer(context: ServerContext, cases: Cases) -> None:
    chosen = await _starting_with_questions(context)
    found: list[tuple[str, tuple[Trial, Json]]] = [("no inputResponses", (trial, OMIT)) for trial in chosen]
    several = [trial for trial in await context.once(flows.working_flows) if len(input_requests(trial.first)) > 1]
    for trial in flows.with_each_method(several[:1], chosen):
        found.append(("one answer too few", (trial, dict(list(_valid_answers(trial).items())[1:]))))

    async def retry_with(case: Case, item: tuple[Trial, Json]) -> None:
        trial, answers = item
        params = overlay(await next_round(case, trial), {"inputResponses": answers})
        await case.run(step(trial, params=params, expect=flows.NO_ERROR, otherwise=_ASK_AGAIN))

    await cases.each(found, retry_with)


@check(
    "input-required/missing-later-answer",
    "A second retry without a needed answer is asked for it again",
    checks="input-required.asks-again",
    implied_by=("input-required/missing-answer", "input-required/interleaved-flows"),
)
async def missing_later_answer(context: ServerContext, cases: Cases) -> None:
    for trial in await _asking_twice(context):
        async with cases.case(trial.first.label) as case:
            second = await next_round(case, trial, params=await next_round(case, trial))
            params = overlay(second, {"inputResponses": {}})
            await case.run(step(trial, params=params, expect=flows.NO_ERROR, otherwise=_ASK_AGAIN))


@check(
    "input-required/repeated-answer",
    "An answer of an earlier round that comes again is ignored",
    checks="input-required.ignores-extra-responses",
    implied_by=("input-required/extra-answer", "input-required/interleaved-flows"),
)
async def repeated_answer(context: ServerContext, cases: Cases) -> None:
    for trial in await _asking_twice(context):
        async with cases.case(trial.first.label) as case:
            first = await next_round(case, trial)
            second = await next_round(case, trial, params=first)
            params = second | {"inputResponses": first.get("inputResponses", {}) | second.get("inputResponses", {})}
            cause = "the answers of the first round made the second fail"
            await case.run(step(trial, params=params, expect=flows.NO_ERROR, otherwise=cause))


@check(
    "input-required/malformed-answer",
    "A malformed answer is not taken for an answer",
    checks="input-required.validates-responses",
    alone=True,
)
async def malformed_answer(context: ServerContext, cases: Cases) -> None:
    chosen = await _starting_with_questions(context)
    found: list[tuple[str, Trial, Object]] = [("a string for inputResponses", chosen[0], {"inputResponses": "accept"})]
    for trial in chosen:
        found.append(("numbers for answers", trial, {"inputResponses": dict.fromkeys(_valid_answers(trial), _NUMBER)}))
    found.append(("a number for requestState", chosen[0], {"inputResponses": OMIT, "requestState": _NUMBER}))
    trials = await context.once(flows.working_flows)
    for capability, member in _SUBSTANCE.items():
        for trial in [trial for trial in trials if flows.capabilities_used(trial.first) == {capability}][:1]:
            incomplete = {key: overlay(answer, {member: OMIT}) for key, answer in _valid_answers(trial).items()}
            found.append((f"an answer without {member}", trial, {"inputResponses": incomplete}))

    async def retry_with(case: Case, item: tuple[Trial, Object]) -> None:
        trial, changes = item
        params, cause = overlay(await next_round(case, trial), changes), "it went on as if it had been answered"
        await case.run(step(trial, params=params, expect=flows.NOT_ACCEPTED, otherwise=cause))

    await cases.each([(label, (trial, changes)) for label, trial, changes in found], retry_with)


@check(
    "input-required/unknown-action",
    "An answer with an unknown action is not taken for consent",
    checks="input-required.validates-responses",
    implied_by=("input-required/malformed-answer",),
    alone=True,
)
async def unknown_action(context: ServerContext, cases: Cases) -> None:
    """A server may harmlessly read it as a refusal, so the result is compared with that of consent."""
    tools = [trial for trial in await context.once(flows.working_flows) if trial.request.method == "tools/call"]
    forms = [trial for trial in tools if len(trial.rounds) == 2 and flows.capabilities_used(trial.first) == {FORM}]
    trial = at_least_one(forms, "no tool asks with just a form")[0]
    async with cases.case(trial.first.label) as case:
        answers = {key: answer | {"action": "perhaps"} for key, answer in _valid_answers(trial).items()}
        await case.run(step(trial, params=await next_round(case, trial) | {"inputResponses": answers}))
        await require_other_result(case, trial, 'the action "perhaps" had the same result as "accept"')


async def _starting_with_questions(context: ServerContext) -> list[Trial]:
    trials = [trial for trial in await context.once(flows.sampled_flows) if input_requests(trial.first)]
    return at_least_one(trials, "no flow starts with a question")


async def _asking_twice(context: ServerContext) -> list[Trial]:
    trials = await context.once(flows.working_flows)
    trials = [trial for trial in trials if all(map(flows.capabilities_used, trial.rounds[:2]))]
    return at_least_one(flows.sample(context, trials, 1), "no flow asks twice")


def _valid_answers(trial: Trial) -> Object:
    return as_object(trial.rounds[1].params.get("inputResponses"))
