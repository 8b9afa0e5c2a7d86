"""Whether a flow survives a load balancer and a restart, and stays apart from the flows of other clients."""

import json

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.jsondata import Object, dig
from mcp_conformance.rules.server.client_features import SAMPLE, input_requests
from mcp_conformance.servers.checks.define import check
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.answers import retry_params
from mcp_conformance.servers.finders import flows
from mcp_conformance.servers.finders.flows import at_least_one, next_round, step
from mcp_conformance.servers.finders.markers import MARK, OTHER_MARK, free_text_fields, marked_params, text_of
from mcp_conformance.servers.finders.trials import Trial
from mcp_conformance.servers.scenario.cases import Cases
from mcp_conformance.servers.scenario.steps import Case

_SHARE_STATE = (
    "the flow goes on only where it began; share the key that seals requestState, and keep nothing of it in memory"
)


@check(
    "statelessness/answers-not-remembered",
    "A finished flow does not answer the next one on its connection",
    checks="statelessness.interleaving",
    implied_by=("input-required/interleaved-flows",),
    connection="own",
)
async def answers_not_remembered(context: ServerContext, cases: Cases) -> None:
    runs = [(trial, again) for trial, again in await context.once(flows.second_runs) if flows.is_self_contained(trial)]
    suspects = [trial for trial, again in runs if again.succeeded and not again.first.asks]
    for trial in suspects or await flows.self_contained_flows(context):
        async with cases.case(trial.first.label) as case:
            where = {"via": "main"} if trial.first.note.may_write else {}  # where it has already been finished
            if not where:
                await case.run(
                    step(trial, answers=trial.request.answers, assume={"result": {"resultType": "complete"}})
                )
            await next_round(case, trial, via="second")
            cause = "it asks on other connections, but no longer on the one that has answered"
            await case.run(step(trial, expect=flows.ASKS, otherwise=cause, **where))


@check(
    "statelessness/explicit-state",
    "A flow that hands out no state keeps none with its connection",
    checks="statelessness.explicit-state",
)
async def explicit_state(context: ServerContext, cases: Cases) -> None:
    trials = filter(flows.is_self_contained, await context.once(flows.working_flows))
    trials_without_state = [trial for trial in trials if not flows.state_of(trial.first)]
    for trial in at_least_one(flows.sample(context, trials_without_state, 2), "every flow has a requestState"):
        async with cases.case(trial.first.label) as case:
            retry = retry_params(trial.first, trial.request.answers)
            # A retry that is the same each time holds no identifier.
            await case.run(step(trial, assume={"retry": {"$$equals": retry}}))
            cause = "the retry works only on the connection that was asked, though nothing in it names that flow"
            await case.run(step(trial, params=retry, via="second", expect=flows.goes_on(trial), otherwise=cause))


@check(
    "statelessness/round-robin",
    "A flow ends well when each round goes to the next instance",
    checks="input-required.retry-independent",
    implied_by=(
        "statelessness/explicit-state",
        "statelessness/retry-on-any-instance",
        "input-required/interleaved-flows",
    ),
)
async def round_robin(context: ServerContext, cases: Cases) -> None:
    trials = await context.once(flows.working_flows)
    alike = [trial for trial in trials if flows.is_fixture(context, trial) and not flows.state_of(trial.first)]
    ends_well = {"result": {"resultType": {"$$not": "input_required"}, "isError": {"$$not": True}}}
    keys = {"via": "round-robin", "expect": ends_well, "otherwise": _SHARE_STATE}
    chosen = [trial for trial in trials if trial not in alike[1:]]
    await cases.each(
        [(each.first.label, step(each, answers=each.request.answers, **keys)) for each in chosen], Case.run
    )


@check(
    "statelessness/retry-after-restart",
    "A flow goes on after the server restarts",
    checks="input-required.retry-independent",
    implied_by=("statelessness/explicit-state", "statelessness/retry-on-any-instance", "statelessness/round-robin"),
    alone=True,
)
async def retry_after_restart(context: ServerContext, cases: Cases) -> None:
    trials = flows.sample(context, await context.once(flows.working_flows))
    if not context.facts["restartable"]:
        raise NotTestableError("the suite cannot restart a server that it did not start; use --mcp-launch")
    retries = []
    for trial in trials:
        async with cases.case(trial.first.label) as case:
            retry = step(
                trial, params=await next_round(case, trial), expect=flows.goes_on(trial), otherwise=_SHARE_STATE
            )
            retries.append((trial.first.label, retry))
    if retries:
        await context.pool.restart()
        await cases.each(retries, Case.run)


@check(
    "input-required/flows-kept-apart",
    "A flow does not show the arguments or answers of another client's flow",
    checks="statelessness.interleaving",
    implied_by=("input-required/interleaved-flows",),
    connection="own",
    alone=True,  # or the flows of other checks would overwrite what crosses over
)
async def flows_kept_apart(context: ServerContext, cases: Cases) -> None:
    trials = [trial for trial in await context.once(flows.working_flows) if flows.is_self_contained(trial)]
    trials = [trial for trial in trials if marked_params(trial.request, trial.item) or _marked_answers(trial, MARK)]
    chosen = at_least_one(flows.sample(context, trials), "no flow takes free text")
    await cases.each([(trial.first.label, trial) for trial in chosen], _take_turns)


async def _take_turns(case: Case, trial: Trial) -> None:
    """Two clients go through the flow in turn with the same request ids, each with a mark of its own."""
    marks, is_shown = (MARK, OTHER_MARK), False
    params = {mark: marked_params(trial.request, trial.item, mark) or trial.request.params for mark in marks}
    second = {"via": "second"} if case.context.transport == "http" else {}  # on stdio, clients share a process
    for number, tried in enumerate(trial.rounds):
        for own, other, where in ((MARK, OTHER_MARK, {}), (OTHER_MARK, MARK, second)):
            keys = {
                "envelope": {"id": f"{trial.first.id}-{number}"},
                "assume": flows.ASKS if tried.asks else flows.NO_ERROR,
            }
            await case.run(step(trial, params=params[own], **keys, **where))
            call = case.calls[-1]
            text = text_of(call.result) + json.dumps([input_requests(call), dig(call.result, "structuredContent")])
            # Once the first flow has ended, a tool that writes may show what that one stored.
            may_show = own == OTHER_MARK and not tried.asks and call.note.may_write
            message = f"{call.label}: round {number + 1} shows a value that was sent in another client's flow"
            case.require(may_show or f"text {other}" not in text, message)
            is_shown |= f"text {own}" in text
            params[own] = retry_params(call, _marked_answers(trial, own) | trial.request.answers)
    if not is_shown:
        raise NotTestableError(f"{trial.first.label} shows neither its arguments nor its answers")


def _marked_answers(trial: Trial, mark: int) -> Object:
    questions = [question for call in trial.rounds for question in input_requests(call).values()]
    names = [name for question in questions for name in free_text_fields(dig(question, "params", "requestedSchema"))]
    samples = any(dig(question, "method") == SAMPLE for question in questions)
    return {"content": dict.fromkeys(names, f"text {mark}"), "text": f"text {mark}"} if names or samples else {}
