"""Flows whose requests declare other capabilities than usual. In the stateless era, any mix is cheap."""

from dataclasses import replace
from typing import NamedTuple

from mcp_conformance.checks.check import Cause
from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.jsondata import OMIT, Json, Object, as_object, brief, dig, overlay
from mcp_conformance.rules.server.client_features import FORM, URL, input_requests
from mcp_conformance.servers.checks import Case, Cases, ServerContext, at_least_one, at_most, check
from mcp_conformance.servers.driver.requests import default_capabilities
from mcp_conformance.servers.finders import flows
from mcp_conformance.servers.finders.trials import Trial, all_trials
from mcp_conformance.servers.scenario.patterns import ANSWERED, error
from mcp_conformance.spec.codes import MISSING_CAPABILITY
from mcp_conformance.wire.conversation import Call

_SAMPLING = ("sampling",)
# For each kind of question: clients whose capability is like the one that it needs, but not the usual one.
_SIMILAR: dict[tuple[str, ...], dict[str, Object]] = {
    FORM: {"URL elicitation alone": {"elicitation": {"url": {}}}, "an empty elicitation": {"elicitation": {}}},
    URL: {"an empty elicitation": {"elicitation": {}}, "forms alone": {"elicitation": {"form": {}}}},
    _SAMPLING: {"sampling with context": {"sampling": {"context": {}}}},
}
_UNUSUAL = "its clientCapabilities were not the usual ones"


class LimitedRun(NamedTuple):
    label: str
    trial: Trial
    capabilities: Object


@check("statelessness/missing-capability")
async def missing_capability(context: ServerContext, cases: Cases) -> None:
    """A flow that lacks a client capability does without it, or is refused with -32021."""
    ending = [trial for trial in await flows.asking_flows(context) if not flows.is_open_ended(trial)]
    runs = [LimitedRun("no capabilities", trial, {}) for trial in at_least_one(ending, "no flow has an end")]
    usual, working = default_capabilities(context.revision), [trial for trial in ending if trial.succeeded]
    for capability in sorted(flows.capabilities_used(*(call for trial in working for call in trial.rounds))):
        users, name = flows.varied_sample(context, _using(working, capability), 2), capability[0]
        runs.append(LimitedRun(f"no {name}", users[-1], overlay(usual, {name: OMIT})))
        changes = _SIMILAR[capability] if capability in (FORM, URL) else {f"no {name}": {name: OMIT}}
        runs += [LimitedRun(label, users[0], overlay(usual, change)) for label, change in changes.items()]
    sampled, follow_ups = flows.varied_sample(context, working), []

    async def declare(case: Case, run: LimitedRun) -> None:
        _, trial, capabilities = run
        # It may end in an error even with every capability.
        codes = [{"code": code} for code in (MISSING_CAPABILITY, dig(trial.last.error, "code"))]
        expect = {"error": {"$$anyOf": [{"$$exists": False}, *codes]}}
        cause = "a missing capability must be error -32021"
        await case.run(_declaring(trial, capabilities, answers=trial.answers, expect=expect, otherwise=cause))
        # A refusal that names the wrong capability comes again once that one is declared.
        if not capabilities and trial in sampled and (named := _named_by_refusal(case.calls[0])):
            follow_ups.append(LimitedRun("the capabilities that its refusal named", trial, named))

    await cases.each([run for index, run in enumerate(runs) if run not in runs[:index]], declare)
    await cases.each(follow_ups, declare)


@check(
    "client-features/other-mode-only",
    checks="client-features.elicitation-mode",
    revisions="stateless",
    implied_by="client-features/elicitation-mode",
)
async def other_mode_only(context: ServerContext, cases: Cases) -> None:
    """A client with one mode of elicitation, or with context in sampling, gets an answer."""
    usual, trials = default_capabilities(context.revision), await flows.asking_flows(context)
    steps = [
        _declaring(trial, usual | change, label=label)
        for capability, changes in _SIMILAR.items()
        for trial in at_most(context, _using(trials, capability))
        for label, change in changes.items()
    ]
    steps += [_declaring(trial, {}, label="no capabilities") for trial in trials if flows.is_open_ended(trial)]
    at_least_one(steps, "nothing asked for elicitation or sampling")
    await cases.run(steps, expect=ANSWERED, otherwise=_UNUSUAL)


@check("client-features/sampling-with-tools", checks="jsonrpc.response-required", revisions="stateless")
async def sampling_with_tools(context: ServerContext, cases: Cases) -> None:
    """A client that lets sampling use tools gets an answer in every round."""
    capabilities: Object = default_capabilities(context.revision) | {"sampling": {"tools": {}, "context": {}}}
    steps = [
        _declaring(trial, capabilities, answers=trial.answers, expect=ANSWERED, otherwise=_UNUSUAL)
        for trial in await all_trials(context)
        if _using([trial], _SAMPLING) or "sampling" in _named_by_refusal(trial.last)
        if not flows.is_open_ended(trial)
    ]
    await cases.run(at_most(context, at_least_one(steps, "nothing asked for sampling")))


@check(
    "statelessness/capabilities-not-carried",
    checks="statelessness.no-carried-context",
    implied_by="input-required/declared-capability",
    explains=(Cause.CARRIED_CAPABILITIES,),
    connection="own",
)
async def capabilities_not_carried(context: ServerContext, cases: Cases) -> None:
    """Each request is served by its own capabilities, whatever came before it."""
    asks_nothing = {"$$not": {"result": {"inputRequests": {"$$size": {"$$min": 1}}}}}
    for trial in await _flows_that_respect_capabilities(context):
        async with cases.case(trial.label) as case:
            await case.run(_declaring(trial, {}))
            cause = "it is held to the capabilities of an earlier request"
            asked = await case.run(trial.step(expect={"$$not": error(MISSING_CAPABILITY)}, otherwise=cause))
            cause = "this request declares no capabilities, though the one before it did"
            await case.run(_declaring(trial, {}, expect=asks_nothing, otherwise=cause))
            if "retry" in asked:
                cause = "this retry declares no capabilities, though the first round did"
                for params in (asked["retry"] | {"inputResponses": {}}, asked["retry"]):
                    await case.run(_declaring(trial, {}, params=params, expect=asks_nothing, otherwise=cause))


@check(
    "statelessness/retry-meta-checked",
    checks=("statelessness.meta-required", "handshake.unsupported-version"),
    implied_by=("statelessness/capabilities-required", "handshake/unsupported-version"),
)
async def retry_meta_checked(context: ServerContext, cases: Cases) -> None:
    """A retry does not borrow the version or the capabilities of its first round."""
    for trial in await flows.representative_flows(context):
        for meta in ({"clientCapabilities": OMIT}, {"protocolVersion": "2099-01-01"}):
            async with cases.case(trial.label, brief(meta)) as case:
                # The state may be bound to what the first round declared, and either error may come first.
                await case.run(trial.step(params=await flows.next_round(case, trial), meta=meta, expect={"error": {}}))


async def _flows_that_respect_capabilities(context: ServerContext) -> list[Trial]:
    """A flow that asks even a new client without capabilities has another fault, and would hide this one."""
    sampled, found = await flows.representative_flows(context), list[Trial]()
    async with context.pool.client("fresh") as client:
        for trial in dict.fromkeys(sampled + await flows.self_contained_flows(context)):
            bare = replace(trial.request, meta={"clientCapabilities": {}})
            if (trial in sampled or not found) and not input_requests(await client.send(bare)):
                found.append(trial)
    if not found:
        raise NotTestableError("each flow asks for input even if no request has declared a capability")
    return found


def _declaring(trial: Trial, capabilities: Object, **keys: Json) -> Object:
    return trial.step(meta={"clientCapabilities": capabilities}, **keys)


def _using(trials: list[Trial], capability: tuple[str, ...]) -> list[Trial]:
    return [trial for trial in trials if capability in flows.capabilities_used(*trial.rounds)]


def _named_by_refusal(call: Call) -> Object:
    is_refusal = dig(call.error, "code") == MISSING_CAPABILITY
    return as_object(dig(call.error, "data", "requiredCapabilities")) if is_refusal else {}
