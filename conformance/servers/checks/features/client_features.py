"""What a server does when the client cannot or will not give what it asks for."""

from collections import defaultdict
from contextlib import suppress

from mcp_conformance.checks.exceptions import NotApplicableError
from mcp_conformance.jsondata import Object, brief, dig
from mcp_conformance.reports.model import Outcome
from mcp_conformance.rules.server.client_features import ELICIT, ROOTS, SAMPLE
from mcp_conformance.servers.checks import Case, Cases, ServerContext, at_most, check
from mcp_conformance.servers.driver.pool import LIMITED_CLIENTS
from mcp_conformance.servers.finders import flows
from mcp_conformance.servers.finders.client_features import asking_with
from mcp_conformance.servers.finders.trials import Trial, is_fixture
from mcp_conformance.servers.scenario.patterns import ANSWERED


@check(
    "client-features/no-capabilities",
    checks="client-features.declared-capability",
    implied_by="client-features/declared-capability",
    processes=lambda context: {"bare"},
)
async def no_capabilities(context: ServerContext, cases: Cases) -> None:
    """A client that declares no capabilities is served, and asked for nothing."""
    asking = []
    with suppress(NotApplicableError):
        asking = [trial.step() for trial, _ in await asking_with(context, ELICIT, SAMPLE, ROOTS)]
    # The probe comes first and last, because some servers ask for roots right after the handshake.
    probe = {"label": context.probe_method, "send": context.probe_method}
    for steps in ([probe], _within_budget(context, asking, 16), [probe]):
        await cases.run(steps, via="bare", expect=ANSWERED, otherwise="the client declared no capabilities")


@check(
    "client-features/other-client",
    checks="client-features.elicitation-mode",
    revisions="handshake",
    implied_by="client-features/elicitation-mode",
)
async def other_client(context: ServerContext, cases: Cases) -> None:
    """A client with the other mode of elicitation, or with tools in sampling, gets an answer."""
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
    await context.pool.spares.expect_more(len({client for _, client in groups} - {"main"}))
    for (_, client), trials in groups.items():
        cause = f"the client declared {brief(dig(LIMITED_CLIENTS, client, 'capabilities') or 'the usual capabilities')}"
        steps = _within_budget(context, [trial.step() for trial in trials], 8)
        await cases.run(steps, via=client, expect=ANSWERED, otherwise=cause)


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
        await flows.asking_flows(context)  # says how to allow a tool, if none asked
    trials = [trial for trial, _ in await asking_with(context, ELICIT) if trial.succeeded or not context.stateless]
    if context.stateless:  # where the fixtures share their code
        fixtures = [trial for trial in trials if is_fixture(context, trial)]
        trials = flows.varied_sample(context, fixtures, 1) + [trial for trial in trials if trial not in fixtures]

    async def refuse(case: Case, step: Object) -> None:
        await case.run(step | {"expect": ANSWERED, "otherwise": "it does not cope with a refusal"})
        # A handler may raise an error on purpose, which SDKs report with the same code as a crash.
        last, usual = case.last, next(trial.last for trial in trials if trial.label == case.last.label)
        crashed = dig(last.error, "code") == -32603 and dig(usual.error, "code") != -32603
        message = f"{last.label} got {last.outcome} {brief(last.error_text)}: a refusal is not an internal error"
        case.require(not crashed, message, outcome=Outcome.WARNED)

    refusals = [(trial, {"action": action}) for trial in at_most(context, trials) for action in ("decline", "cancel")]
    steps = [trial.step(label=f"{trial.label}, {brief(refusal)}", answers=refusal) for trial, refusal in refusals]
    await cases.each(steps, refuse)


@check(
    "client-features/client-error",
    checks="jsonrpc.response-required",
    revisions="handshake",
    implied_by="client-features/elicitation-refused",
)
async def client_error(context: ServerContext, cases: Cases) -> None:
    """A request is answered when the client refuses its question with an error."""
    answers = {"error": {"code": -1, "message": "The user said no."}}
    keys = {"answers": answers, "expect": ANSWERED, "otherwise": "the client answered its question with an error"}
    asking = at_most(context, await asking_with(context, ELICIT, SAMPLE, ROOTS))
    await cases.run([trial.step(**keys) for trial, _ in asking])


@check("client-features/no-roots", checks="client-features.roots-unavailable")
async def no_roots(context: ServerContext, cases: Cases) -> None:
    """A request is answered when the client has no roots."""
    expect = ANSWERED | {"$$not": {"error": {"code": -32603}}}
    keys = {"answers": {"roots": []}, "expect": expect, "otherwise": "the client had an empty list of roots"}
    asking = [trial for trial, _ in await asking_with(context, ROOTS) if dig(trial.last.error, "code") != -32603]
    await cases.run([trial.step(**keys) for trial in at_most(context, asking)])


def _within_budget(context: ServerContext, steps: list[Object], most: int) -> list[Object]:
    """Where the server cannot run twice at once, each case costs two starts."""
    return at_most(context, steps, 1 if context.endpoint.traits.single_instance else most)
