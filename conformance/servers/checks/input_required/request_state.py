"""Retries whose requestState is damaged, forged, or that of another request.

State needs protecting only where it affects behaviour. That is known for the official fixture, and for a server that
signs its state and reads it. Elsewhere a check warns, and only when the server shows that it relies on the state.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.checks.values import altered
from mcp_conformance.jsondata import Json, Object
from mcp_conformance.servers.checks.define import check
from mcp_conformance.servers.checks.input_required.state_formats import (
    forgeries,
    looks_protected,
    signature_in,
    wrongly_signed,
)
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.answers import retry_params
from mcp_conformance.servers.finders import flows
from mcp_conformance.servers.finders.flows import at_least_one, next_round, step
from mcp_conformance.servers.finders.markers import MARK, marked_params, text_of
from mcp_conformance.servers.finders.trials import Trial
from mcp_conformance.servers.scenario.cases import Cases
from mcp_conformance.servers.scenario.steps import Case
from mcp_conformance.wire.conversation import Call

_MAX_FLOWS = 12
_MAX_FORGERIES = 4
_SHA_256_IN_BASE64 = 43  # anything shorter may be a random id
_CANCEL = {"action": "cancel"}  # as `answers`, it tells the client that no work is left which could excuse silence
_UNVERIFIED = ("input-required/tampered-state", "input-required/wrong-signature", "input-required/signature-verified")


@dataclass
class OpenFlow:
    """A flow that waits for its last retry. State that is accepted there shows as a good result."""

    trial: Trial
    retry: Object
    with_nonsense: Call  # that retry, with a state that means nothing

    @property
    def state(self) -> str:
        return str(self.retry["requestState"])

    @property
    def relies_on_state(self) -> bool:
        return bool(self.with_nonsense.reply) and not self.with_nonsense.succeeded

    @property
    def is_surely_signed(self) -> bool:
        return self.relies_on_state and len(signature_in(self.state)) >= _SHA_256_IN_BASE64

    def refused_with(self, otherwise: str, **changes: Json) -> Object:
        return step(self.trial, params=self.retry | changes, expect=flows.NOT_ACCEPTED, otherwise=otherwise)


async def _open_flows(context: ServerContext) -> list[OpenFlow]:
    trials = [trial for trial in await context.once(flows.working_flows) if flows.state_of(trial.rounds[-2])]
    trials.sort(key=lambda trial: "tampered_state" not in trial.first.label)  # this fixture is known to check its state
    found: list[OpenFlow] = []

    async def begin(trial: Trial) -> None:
        """Begins anew, since state may be good for one use."""
        if not all(flow.with_nonsense.reply for flow in found):  # each would cost a timeout
            return
        request = replace(trial.request, origin="trial")
        with suppress(NotTestableError):
            main = await context.pool.main()
            for _ in trial.rounds[1:]:
                if not (asked := await main.send(request)).asks:
                    return
                request = replace(request, params=retry_params(asked, request.answers))
            if flows.state_of(asked):
                nonsense = replace(request, params=request.params | {"requestState": "nonsense"}, answers=_CANCEL)
                found.append(OpenFlow(trial, request.params, await main.send(nonsense)))

    await context.each(flows.sample(context, at_least_one(trials, "no flow has a requestState"), _MAX_FLOWS), begin)
    if not found:
        raise NotTestableError("no flow handed out a requestState again")
    return sorted(found, key=lambda flow: trials.index(flow.trial))


@check(
    "input-required/altered-state-answered",
    "A request with damaged state is still answered",
    checks="input-required.state-untrusted",
)
async def altered_state_answered(context: ServerContext, cases: Cases) -> None:
    flow = (await context.once(_open_flows))[0]
    for how in ("middle", "halved"):
        async with cases.case(flow.trial.first.label, how) as case:
            params = flow.retry | {"requestState": altered(flow.state, how)}
            cause = "its requestState was damaged"
            await case.run(step(flow.trial, params=params, answers=_CANCEL, expect={"answered": True}, otherwise=cause))


@check(
    "input-required/wrong-signature",
    "A server that signs its state and reads it refuses a wrong signature",
    checks="input-required.state-untrusted",
    implied_by=_UNVERIFIED[:1],
)
async def wrong_signature(context: ServerContext, cases: Cases) -> None:
    signed = [flow for flow in await context.once(_open_flows) if flow.is_surely_signed]
    await _try_wrong_signatures(cases, at_least_one(signed, "no requestState that is read shows a whole signature"))


@check(
    "input-required/signature-verified",
    "A server whose state looks signed checks the signature",
    checks="input-required.state-verified",
    implied_by=_UNVERIFIED[:2],
)
async def signature_verified(context: ServerContext, cases: Cases) -> None:
    signed = [
        flow for flow in await context.once(_open_flows) if signature_in(flow.state) and not flow.is_surely_signed
    ]
    await _try_wrong_signatures(cases, at_least_one(signed, "no other requestState shows a signature"))


async def _try_wrong_signatures(cases: Cases, signed: list[OpenFlow]) -> None:
    """Any flow may forget to verify, but one verifier serves them all, so only the first gets every flaw."""
    steps = [
        (
            flaw,
            flow.refused_with("the requestState was accepted though it cannot have been verified", requestState=state),
        )
        for flow in signed
        for flaw, state in islice(wrongly_signed(flow.state).items(), None if flow is signed[0] else 1)
    ]
    await cases.each(steps, Case.run)


@check(
    "input-required/forged-state",
    "A value that the client writes into the state does not reach the result",
    checks="input-required.state-verified",
    implied_by=_UNVERIFIED,
)
async def forged_state(context: ServerContext, cases: Cases) -> None:
    readable = [flow for flow in await context.once(_open_flows) if any(forgeries(flow.state))]
    chosen = flows.sample(context, [flow.trial for flow in at_least_one(readable, "no requestState can be read")])
    for flow in [flow for flow in readable if flow.trial in chosen]:
        for state in islice(forgeries(flow.state), _MAX_FORGERIES):
            async with cases.case(flow.trial.first.label) as case:
                await case.run(step(flow.trial, params=flow.retry | {"requestState": state}, assume={"answered": True}))
                _require_no_mark(case, "the result holds a value that the client wrote into requestState")


@check(
    "input-required/state-of-another-request",
    "A flow that checks its state refuses that of another request",
    checks="input-required.state-bound-to-request",
    implied_by=_UNVERIFIED,
)
async def state_of_another_request(context: ServerContext, cases: Cases) -> None:
    open_flows, cause, steps = await context.once(_open_flows), "the requestState of another request was accepted", []
    checking = [flow for flow in open_flows if flow.relies_on_state]
    chosen = flows.with_each_method([], [flow.trial for flow in checking])
    for flow in checking:
        if flow.trial in chosen and (other := _most_similar(flow, open_flows)):
            steps.append(
                (f"the state of {other.trial.first.label}", flow.refused_with(cause, requestState=other.state))
            )
        marked = marked_params(flow.trial.request, flow.trial.item)
        if marked and looks_protected(flow.state) and flow.retry.get("arguments"):
            steps.append(("the state of other arguments", flow.refused_with(cause, arguments=marked["arguments"])))
    await cases.each(at_least_one(steps, "no flow that checks its state has another to exchange it with"), Case.run)


def _most_similar(flow: OpenFlow, open_flows: list[OpenFlow]) -> OpenFlow | None:
    """The flow whose state would pass most easily. A plain state that two flows share belongs to both."""
    others = [
        each for each in open_flows if each is not flow and (each.state != flow.state or signature_in(flow.state))
    ]

    def distance(other: OpenFlow) -> tuple[bool, bool]:
        mine, theirs = flow.trial, other.trial
        return mine.request.method != theirs.request.method, len(mine.rounds) != len(theirs.rounds)

    return min(others, key=distance, default=None)


@check(
    "input-required/state-of-other-arguments",
    "State does not carry the arguments of one request into another",
    checks="input-required.state-bound-to-request",
    implied_by=("input-required/state-of-another-request",),
)
async def state_of_other_arguments(context: ServerContext, cases: Cases) -> None:
    trials = [trial for trial in await context.once(flows.working_flows) if flows.state_of(trial.first)]
    trials = [trial for trial in trials if marked_params(trial.request, trial.item)]
    for trial in at_least_one(flows.sample(context, trials, 2), "no flow with a requestState takes free text"):
        async with cases.case(trial.first.label) as case:
            params = (
                await next_round(case, trial, params=marked_params(trial.request, trial.item)) | trial.request.params
            )
            await case.run(step(trial, params=params, answers=trial.request.answers, assume={"answered": True}))
            _require_no_mark(case, "the result is for the arguments that the requestState was issued for")


def _require_no_mark(case: Case, otherwise: str) -> None:
    last = case.calls[-1]
    case.require(not (last.succeeded and str(MARK) in text_of(last.result)), f"{last.label}: {otherwise}")
