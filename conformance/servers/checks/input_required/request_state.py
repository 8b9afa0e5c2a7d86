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
from mcp_conformance.servers.checks import Case, Cases, ServerContext, at_least_one, check
from mcp_conformance.servers.checks.input_required import state_formats
from mcp_conformance.servers.checks.input_required.state_formats import forgeries, signature_in
from mcp_conformance.servers.driver.answers import retry_params
from mcp_conformance.servers.finders import cached
from mcp_conformance.servers.finders.flows import next_round, state_of, varied_sample, with_each_method, working_flows
from mcp_conformance.servers.finders.markers import MARKER, marked_params, text_of
from mcp_conformance.servers.finders.trials import Trial
from mcp_conformance.servers.scenario.patterns import ANSWERED, NOT_COMPLETED
from mcp_conformance.wire.conversation import Call

_MAX_FLOWS = 12
_MAX_FORGERIES = 4
_SHA_256_IN_BASE64 = 43  # anything shorter may be a random id
_CANCEL = {"action": "cancel"}  # as `answers`, it tells the client that no work is left which could excuse silence
_TAMPERED, _WRONG_SIGNATURE = "input-required/tampered-state", "input-required/wrong-signature"
_UNVERIFIED = (_TAMPERED, _WRONG_SIGNATURE, "input-required/signature-verified")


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

    def step(self, label: str, **changes: Json) -> Object:
        """Sends the retry with these changes to its params."""
        return self.trial.step(label=label, params=self.retry | changes)


@cached
async def _open_flows(context: ServerContext) -> list[OpenFlow]:
    trials = [trial for trial in await working_flows(context) if state_of(trial.rounds[-2])]
    trials.sort(key=lambda trial: "tampered_state" not in trial.name)  # this fixture is known to check its state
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
            if state_of(asked):
                nonsense = replace(request, params=request.params | {"requestState": "nonsense"}, answers=_CANCEL)
                found.append(OpenFlow(trial, request.params, await main.send(nonsense)))

    await context.each(varied_sample(context, at_least_one(trials, "no flow has a requestState"), _MAX_FLOWS), begin)
    if not found:
        raise NotTestableError("no flow handed out a requestState again")
    return sorted(found, key=lambda flow: trials.index(flow.trial))


@check("input-required/altered-state-answered", checks="input-required.state-untrusted")
async def altered_state_answered(context: ServerContext, cases: Cases) -> None:
    """A request with damaged state is still answered."""
    flow = (await _open_flows(context))[0]
    label = flow.trial.label
    steps = [flow.step(f"{label}, {how}", requestState=altered(flow.state, how)) for how in ("middle", "halved")]
    await cases.run(steps, answers=_CANCEL, expect=ANSWERED, otherwise="its requestState was damaged")


@check("input-required/wrong-signature", checks="input-required.state-untrusted", implied_by=_TAMPERED)
async def wrong_signature(context: ServerContext, cases: Cases) -> None:
    """A server that signs its state and reads it refuses a wrong signature."""
    signed = [flow for flow in await _open_flows(context) if flow.is_surely_signed]
    await _try_wrong_signatures(cases, at_least_one(signed, "no requestState that is read shows a whole signature"))


@check(
    "input-required/signature-verified",
    checks="input-required.state-verified",
    implied_by=(_TAMPERED, _WRONG_SIGNATURE),
)
async def signature_verified(context: ServerContext, cases: Cases) -> None:
    """A server whose state looks signed checks the signature."""
    signed = [flow for flow in await _open_flows(context) if signature_in(flow.state) and not flow.is_surely_signed]
    await _try_wrong_signatures(cases, at_least_one(signed, "no other requestState shows a signature"))


async def _try_wrong_signatures(cases: Cases, signed: list[OpenFlow]) -> None:
    """Any flow may forget to verify, but one verifier serves them all, so only the first gets every flaw."""
    steps = [
        flow.step(flaw, requestState=state)
        for flow in signed
        for flaw, state in islice(state_formats.wrongly_signed(flow.state).items(), None if flow is signed[0] else 1)
    ]
    cause = "the requestState was accepted though it cannot have been verified"
    await cases.run(steps, expect=NOT_COMPLETED, otherwise=cause)


@check("input-required/forged-state", checks="input-required.state-verified", implied_by=_UNVERIFIED)
async def forged_state(context: ServerContext, cases: Cases) -> None:
    """A value that the client writes into the state does not reach the result."""

    async def send(case: Case, step: Object) -> None:
        await _require_no_marker(case, step, "the result holds a value that the client wrote into requestState")

    readable = {flow.trial: flow for flow in await _open_flows(context) if any(forgeries(flow.state))}
    steps = [
        readable[trial].step(trial.label, requestState=state)
        for trial in varied_sample(context, at_least_one(list(readable), "no requestState can be read"))
        for state in islice(forgeries(readable[trial].state), _MAX_FORGERIES)
    ]
    await cases.each(steps, send)


@check(
    "input-required/state-of-another-request", checks="input-required.state-bound-to-request", implied_by=_UNVERIFIED
)
async def state_of_another_request(context: ServerContext, cases: Cases) -> None:
    """A flow that checks its state refuses that of another request."""
    open_flows, steps = await _open_flows(context), []
    checking = [flow for flow in open_flows if flow.relies_on_state]
    chosen = with_each_method([], [flow.trial for flow in checking])
    for flow in checking:
        if flow.trial in chosen and (other := _most_similar(flow, open_flows)):
            steps.append(flow.step(f"the state of {other.trial.label}", requestState=other.state))
        marked = marked_params(flow.trial.request, flow.trial.item)
        if marked and state_formats.looks_protected(flow.state) and flow.retry.get("arguments"):
            steps.append(flow.step("the state of other arguments", arguments=marked["arguments"]))
    at_least_one(steps, "no flow that checks its state has another to exchange it with")
    await cases.run(steps, expect=NOT_COMPLETED, otherwise="the requestState of another request was accepted")


def _most_similar(flow: OpenFlow, open_flows: list[OpenFlow]) -> OpenFlow | None:
    """The flow whose state would pass most easily. A plain state that two flows share belongs to both."""

    def distance(other: OpenFlow) -> tuple[bool, bool]:
        return other.trial.method != flow.trial.method, len(other.trial.rounds) != len(flow.trial.rounds)

    others = [
        each for each in open_flows if each is not flow and (each.state != flow.state or signature_in(each.state))
    ]
    return min(others, key=distance, default=None)


@check(
    "input-required/state-of-other-arguments",
    checks="input-required.state-bound-to-request",
    implied_by="input-required/state-of-another-request",
)
async def state_of_other_arguments(context: ServerContext, cases: Cases) -> None:
    """State does not carry the arguments of one request into another."""

    async def change_arguments(case: Case, trial: Trial) -> None:
        retry = await next_round(case, trial, params=marked_params(trial.request, trial.item))
        step = trial.step(params=retry | trial.params, answers=trial.answers)
        await _require_no_marker(case, step, "the result is for the arguments that the requestState was issued for")

    trials = [trial for trial in await working_flows(context) if state_of(trial.first)]
    trials = [trial for trial in trials if marked_params(trial.request, trial.item)]
    at_least_one(trials, "no flow with a requestState takes free text")
    await cases.each(varied_sample(context, trials, 2), change_arguments)


async def _require_no_marker(case: Case, step: Object, otherwise: str) -> None:
    await case.run(step | {"assume": ANSWERED})
    shows_marker = case.last.succeeded and str(MARKER) in text_of(case.last.result)
    case.require(not shows_marker, f"{case.last.label}: {otherwise}")
