"""Whether a flow survives a load balancer and a restart, and stays apart from the flows of other clients."""

import json

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.jsondata import Object, dig
from mcp_conformance.rules.server.client_features import SAMPLE, input_requests
from mcp_conformance.servers.checks import Case, Cases, ServerContext, at_least_one, check
from mcp_conformance.servers.driver.answers import retry_params
from mcp_conformance.servers.finders import flows
from mcp_conformance.servers.finders.flows import continues, next_round, state_of, varied_sample
from mcp_conformance.servers.finders.markers import MARKER, OTHER_MARKER, free_text_fields, marked_params, text_of
from mcp_conformance.servers.finders.trials import Trial, is_fixture
from mcp_conformance.servers.scenario.patterns import ASKS, SUCCESS

_INTERLEAVED = "input-required/interleaved-flows"
_STATE_IN_MEMORY = ("statelessness/explicit-state", "statelessness/retry-on-any-instance")
_SHARE_STATE = (
    "the flow goes on only where it began; share the key that seals requestState, and keep nothing of it in memory"
)


@check(
    "statelessness/answers-not-remembered",
    checks="statelessness.interleaving",
    implied_by=_INTERLEAVED,
    connection="own",
)
async def answers_not_remembered(context: ServerContext, cases: Cases) -> None:
    """A finished flow does not answer the next one on its connection."""
    runs = [(trial, again) for trial, again in await flows.second_runs(context) if flows.is_self_contained(trial)]
    suspects = [trial for trial, again in runs if again.succeeded and not again.first.asks]
    for trial in suspects or await flows.representative_flows(context):
        async with cases.case(trial.label) as case:
            where = {"via": "main"} if trial.may_write else {}  # where it has already been finished
            if not trial.may_write:
                await case.run(trial.step(answers=trial.answers, assume={"result": {"resultType": "complete"}}))
            await next_round(case, trial, via="second")
            cause = "it asks on other connections, but no longer on the one that has answered"
            await case.run(trial.step(expect=ASKS, otherwise=cause, **where))


@check("statelessness/explicit-state")
async def explicit_state(context: ServerContext, cases: Cases) -> None:
    """A flow that hands out no state keeps none with its connection."""

    async def retry_elsewhere(case: Case, trial: Trial) -> None:
        retry = retry_params(trial.first, trial.answers)
        # A retry that is the same each time holds no identifier.
        await case.run(trial.step(assume={"retry": {"$$equals": retry}}))
        cause = "the retry works only on the connection that was asked, though nothing in it names that flow"
        await case.run(trial.step(params=retry, via="second", expect=continues(trial), otherwise=cause))

    trials = [trial for trial in await flows.self_contained_flows(context) if not state_of(trial.first)]
    await cases.each(varied_sample(context, at_least_one(trials, "every flow has a requestState"), 2), retry_elsewhere)


@check(
    "statelessness/round-robin", checks="input-required.retry-independent", implied_by=(*_STATE_IN_MEMORY, _INTERLEAVED)
)
async def round_robin(context: ServerContext, cases: Cases) -> None:
    """A flow ends well when each round goes to the next instance."""
    trials = await flows.working_flows(context)
    alike = [trial for trial in trials if is_fixture(context, trial) and not state_of(trial.first)]
    steps = [trial.step(answers=trial.answers) for trial in trials if trial not in alike[1:]]
    ends_well = {"result": {"resultType": {"$$not": "input_required"}, "isError": {"$$not": True}}}
    await cases.run(steps, via="round-robin", expect=ends_well, otherwise=_SHARE_STATE)


@check(
    "statelessness/retry-after-restart",
    checks="input-required.retry-independent",
    implied_by=(*_STATE_IN_MEMORY, "statelessness/round-robin"),
    alone=True,
)
async def retry_after_restart(context: ServerContext, cases: Cases) -> None:
    """A flow goes on after the server restarts."""
    trials, retries = varied_sample(context, await flows.working_flows(context)), []
    if not context.facts["restartable"]:
        raise NotTestableError("the suite cannot restart a server that it did not start; use --mcp-launch")
    for trial in trials:
        async with cases.case(trial.label) as case:
            retries.append(trial.step(params=await next_round(case, trial), expect=continues(trial)))
    if retries:
        await context.pool.restart()
        await cases.run(retries, otherwise=_SHARE_STATE)


@check(
    "input-required/flows-kept-apart",
    checks="statelessness.interleaving",
    implied_by=_INTERLEAVED,
    connection="own",
    alone=True,  # or the flows of other checks would overwrite what leaks
)
async def flows_kept_apart(context: ServerContext, cases: Cases) -> None:
    """A flow does not show the arguments or answers of another client's flow."""
    trials = await flows.self_contained_flows(context)
    trials = [trial for trial in trials if marked_params(trial.request, trial.item) or _marked_answers(trial, MARKER)]
    await cases.each(varied_sample(context, at_least_one(trials, "no flow takes free text")), _take_turns)


async def _take_turns(case: Case, trial: Trial) -> None:
    """Two clients go through the flow in turn with the same request ids, each with a marker of its own."""
    params = {each: marked_params(trial.request, trial.item, each) or trial.params for each in (MARKER, OTHER_MARKER)}
    second = {"via": "second"} if case.context.transport == "http" else {}  # on stdio, clients share a process
    is_shown = False
    for number, tried in enumerate(trial.rounds):
        step = trial.step(envelope={"id": f"{trial.first.id}-{number}"}, assume=ASKS if tried.asks else SUCCESS)
        for own, other, where in ((MARKER, OTHER_MARKER, {}), (OTHER_MARKER, MARKER, second)):
            await case.run(step | where | {"params": params[own]})
            call = case.last
            text = text_of(call.result) + json.dumps([input_requests(call), dig(call.result, "structuredContent")])
            # Once the first flow has ended, a tool that writes may show what that one stored.
            may_show = own == OTHER_MARKER and not tried.asks and trial.may_write
            message = f"{call.label}: round {number + 1} shows a value that was sent in another client's flow"
            case.require(may_show or f"text {other}" not in text, message)
            is_shown |= f"text {own}" in text
            params[own] = retry_params(call, _marked_answers(trial, own) | trial.answers)
    if not is_shown:
        raise NotTestableError(f"{trial.label} shows neither its arguments nor its answers")


def _marked_answers(trial: Trial, marker: int) -> Object:
    questions = [question for call in trial.rounds for question in input_requests(call).values()]
    names = [name for question in questions for name in free_text_fields(dig(question, "params", "requestedSchema"))]
    samples = any(dig(question, "method") == SAMPLE for question in questions)
    return {"content": dict.fromkeys(names, f"text {marker}"), "text": f"text {marker}"} if names or samples else {}
