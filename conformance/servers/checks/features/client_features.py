"""What a server does when the client cannot or will not give what it asks for."""

from collections import defaultdict
from contextlib import suppress

from mcp_conformance.checks.exceptions import NotApplicableError
from mcp_conformance.jsondata import Object, brief, dig
from mcp_conformance.reports.model import Outcome
from mcp_conformance.rules.server.client_features import ELICIT, ROOTS, SAMPLE
from mcp_conformance.servers.checks.define import check
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.pool import LIMITED_CLIENTS
from mcp_conformance.servers.finders import flows
from mcp_conformance.servers.finders.client_features import asking_with
from mcp_conformance.servers.finders.flows import step
from mcp_conformance.servers.finders.trials import Trial
from mcp_conformance.servers.scenario.cases import Cases
from mcp_conformance.servers.scenario.steps import Case

_ANSWERED = {"answered": True}


@check(
    "client-features/no-capabilities",
    "A client that declares no capabilities is served, and asked for nothing",
    checks="client-features.declared-capability",
    implied_by=("client-features/declared-capability",),
    processes=lambda context: {"bare"},
)
async def no_capabilities(context: ServerContext, cases: Cases) -> None:
    asking = []
    with suppress(NotApplicableError):
        asking = [(trial.first.label, step(trial)) for trial, _ in await asking_with(context, ELICIT, SAMPLE, ROOTS)]
    # The probe comes first and last, because some servers ask for roots right after the handshake.
    probe = context.probe_method, {"send": context.probe_method}
    bare = {"via": "bare", "expect": _ANSWERED, "otherwise": "the client declared no capabilities"}
    for steps in ([probe], _affordable(context, asking, 16), [probe]):
        await cases.each([(label, keys | bare) for label, keys in steps], Case.run)


@check(
    "client-features/other-client",
    "A client with the other mode of elicitation, or with tools in sampling, gets an answer",
    checks="client-features.elicitation-mode",
    revisions="handshake",
    implied_by=("client-features/elicitation-mode",),
)
async def other_client(context: ServerContext, cases: Cases) -> None:
    groups = defaultdict[tuple[str, str], list[Trial]](list)
    for trial, params in await asking_with(context, ELICIT, SAMPLE):
        if "messages" in params:  # on `forms`, one capability must not be taken for another
            kind, clients = "sampling", ["pages", "forms"]
        elif params.get("mode") == "url":  # on `main`, its elicitationId must differ from the first
            kind, clients = "url", ["main", "forms"]
        else:
            kind, clients = "form", ["pages"]
        for client in clients:
            groups[kind, client].append(trial)
    await context.pool.start_ahead(len({client for _, client in groups} - {"main"}))
    for (_, client), trials in groups.items():
        cause = f"the client declared {brief(dig(LIMITED_CLIENTS, client, 'capabilities') or 'the usual capabilities')}"
        steps = [(trial.first.label, step(trial, via=client, expect=_ANSWERED, otherwise=cause)) for trial in trials]
        await cases.each(_affordable(context, steps, 8), Case.run)


@check(
    "input-required/refusal-handled",
    "A declined or cancelled elicitation does not break the request",
    checks="client-features.elicitation-refusal",
    revisions="stateless",
)
@check(
    "client-features/elicitation-refused",
    "A request ends in an orderly way when its elicitation is declined or cancelled",
    checks="client-features.elicitation-refusal",
    revisions="handshake",
)
async def elicitation_refused(context: ServerContext, cases: Cases) -> None:
    if context.stateless:
        await context.once(flows.asking_flows)  # says how to allow a tool, if none asked
    trials = [trial for trial, _ in await asking_with(context, ELICIT) if trial.succeeded or not context.stateless]
    if context.stateless:  # where the fixtures share their code
        fixtures = [trial for trial in trials if flows.is_fixture(context, trial)]
        trials = flows.sample(context, fixtures, 1) + [trial for trial in trials if trial not in fixtures]

    async def refuse(case: Case, item: tuple[Trial, Object]) -> None:
        trial, refusal = item
        await case.run(step(trial, answers=refusal, expect=_ANSWERED, otherwise="it does not cope with a refusal"))
        # A handler may raise an error on purpose, which SDKs report with the same code as a crash.
        last, usual = case.calls[-1], trial.last
        crashed = dig(last.error, "code") == -32603 and dig(usual.error, "code") != -32603
        message = f"{last.label} got {last.outcome} {brief(last.error_text)}: a refusal is not an internal error"
        case.require(not crashed, message, outcome=Outcome.WARNED)

    refusals = [
        (trial, {"action": action}) for trial in flows.at_most(context, trials) for action in ("decline", "cancel")
    ]
    await cases.each(
        [(f"{trial.first.label}, {brief(refusal)}", (trial, refusal)) for trial, refusal in refusals], refuse
    )


@check(
    "client-features/client-error",
    "A request is answered when the client refuses its question with an error",
    checks="jsonrpc.response-required",
    revisions="handshake",
    implied_by=("client-features/elicitation-refused",),
)
async def client_error(context: ServerContext, cases: Cases) -> None:
    answers = {"error": {"code": -1, "message": "The user said no."}}
    keys = {"answers": answers, "expect": _ANSWERED, "otherwise": "the client answered its question with an error"}
    asking = flows.at_most(context, await asking_with(context, ELICIT, SAMPLE, ROOTS))
    await cases.each([(trial.first.label, step(trial, **keys)) for trial, _ in asking], Case.run)


@check(
    "client-features/no-roots",
    "A request is answered when the client has no roots",
    checks="client-features.roots-unavailable",
)
async def no_roots(context: ServerContext, cases: Cases) -> None:
    expect = _ANSWERED | {"$$not": {"error": {"code": -32603}}}
    keys = {"answers": {"roots": []}, "expect": expect, "otherwise": "the client had an empty list of roots"}
    asking = [trial for trial, _ in await asking_with(context, ROOTS) if dig(trial.last.error, "code") != -32603]
    await cases.each([(trial.first.label, step(trial, **keys)) for trial in flows.at_most(context, asking)], Case.run)


def _affordable(context: ServerContext, steps: list[tuple[str, Object]], most: int) -> list[tuple[str, Object]]:
    """Where the server cannot run twice at once, each case costs two starts."""
    return flows.at_most(context, steps, 1 if context.endpoint.traits.single_instance else most)
