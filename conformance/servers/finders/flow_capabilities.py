"""Flows, each with `capabilities` other than the suite's usual ones. These go by request, so any mix is cheap."""

from contextlib import suppress
from dataclasses import replace

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.jsondata import Json, Object, as_object, dig
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.requests import OMIT, default_capabilities, overlay
from mcp_conformance.servers.finders import subject
from mcp_conformance.servers.finders.flows import FORM, URL, asking, is_open_ended, kinds, sample, some, working
from mcp_conformance.servers.finders.trials import Trial, all_trials

MISSING_CAPABILITY = -32021
_MAX_UNUSUAL = 8
_SAMPLING = ("sampling",)
# For each kind of question: how a client may differ from the usual one, and still be asked or just not be.
_NEAR_MISSES: dict[tuple[str, ...], dict[str, Object]] = {
    FORM: {"URL elicitation alone": {"elicitation": {"url": {}}}, "an empty elicitation": {"elicitation": {}}},
    URL: {"an empty elicitation": {"elicitation": {}}, "forms alone": {"elicitation": {"form": {}}}},
    _SAMPLING: {"sampling with context": {"sampling": {"context": {}}}},
}


@subject
async def withheld_capabilities(context: ServerContext) -> list[Json]:
    """Each flow with no capabilities at all, and a few with all but one that they use.

    `usual_code` is that of the error in which a flow ends even with every capability.
    """
    ending = [trial for trial in await context.once(asking) if not is_open_ended(trial)]
    found = [_declaring(trial, "no capabilities", {}) for trial in ending]
    usual = default_capabilities(context.revision)
    with suppress(NotTestableError):
        trials = await context.once(working)
        for kind in sorted(kinds(*(each for trial in trials for each in trial.rounds))):
            users = sample(context, _users(trials, kind), 2)
            found.append(_declaring(users[-1], f"no {kind[0]}", overlay(usual, {kind[0]: OMIT})))
            changes = _NEAR_MISSES[kind] if kind in (FORM, URL) else {f"no {kind[0]}": {kind[0]: OMIT}}
            found += [_declaring(users[0], label, overlay(usual, change)) for label, change in changes.items()]
        found += await _as_refusals_advise(context, sample(context, trials))
    return some([case for index, case in enumerate(found) if case not in found[:index]], "no flow has an end")


@subject
async def unusual_clients(context: ServerContext) -> list[Json]:
    """For first rounds: each flow with the near misses of what it asks for."""
    usual, trials = default_capabilities(context.revision), await context.once(asking)
    found = [
        _declaring(trial, label, usual | change)
        for kind, changes in _NEAR_MISSES.items()
        for trial in _users(trials, kind)[:_MAX_UNUSUAL]
        for label, change in changes.items()
    ]
    found += [_declaring(trial, "no capabilities", {}) for trial in trials if is_open_ended(trial)]
    return some(found, "nothing asked for elicitation or sampling")


@subject
async def tool_samplers(context: ServerContext) -> list[Json]:
    """Requests that sample, or were refused for want of some of sampling, from a client that lets it use tools."""
    trials = [
        trial
        for trial in await context.once(all_trials)
        if not is_open_ended(trial)
        and (_SAMPLING in kinds(*trial.rounds) or "sampling" in _named_by_refusal(trial.rounds[-1].error))
    ]
    capabilities: Object = default_capabilities(context.revision) | {"sampling": {"tools": {}, "context": {}}}
    chosen = some(trials, "nothing asked for sampling")[:_MAX_UNUSUAL]
    return [_declaring(trial, trial.first.label, capabilities) for trial in chosen]


async def _as_refusals_advise(context: ServerContext, trials: list[Trial]) -> list[Object]:
    """A refusal that names the wrong capability comes again once that one is declared."""
    found = []
    for trial in trials:
        bare = replace(trial.request, meta={"clientCapabilities": {}}, origin="statelessness/missing-capability")
        if named := _named_by_refusal((await (await context.pool.main()).send(bare)).error):
            found.append(_declaring(trial, "the capabilities that its refusal named", named))
    return found


def _users(trials: list[Trial], kind: tuple[str, ...]) -> list[Trial]:
    return [trial for trial in trials if kind in kinds(*trial.rounds)]


def _named_by_refusal(error: Json) -> Object:
    return as_object(dig(error, "data", "requiredCapabilities")) if dig(error, "code") == MISSING_CAPABILITY else {}


def _declaring(trial: Trial, label: str, capabilities: Object) -> Object:
    usual_code = dig(trial.rounds[-1].error, "code")
    return trial.data | {"label": label, "capabilities": capabilities, "usual_code": usual_code}
