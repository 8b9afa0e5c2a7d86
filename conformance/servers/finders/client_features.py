"""The requests during which the server asks the client for sampling, roots or elicitation."""

from contextlib import suppress

from mcp_conformance.checks.exceptions import NotApplicableError
from mcp_conformance.jsondata import Json, Object, as_object, dig
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.finders import subject
from mcp_conformance.servers.finders.trials import Trial, all_trials

SAMPLE, ELICIT, ROOTS = "sampling/createMessage", "elicitation/create", "roots/list"
_MOST = 8


@subject
async def probe_and_asking_requests(context: ServerContext) -> list[Json]:
    """The probe comes first and last, because some servers ask for roots right after the handshake."""
    probe = {"label": context.probe_method, "method": context.probe_method, "params": {}}
    asking = [trial.data for trial in await context.once(all_trials) if _questions(trial, context)]
    # Where the server cannot run twice at once, each case costs two starts.
    return [probe, *asking[: 2 if context.endpoint.traits.single_instance else 2 * _MOST], probe]


@subject
async def eliciting_requests(context: ServerContext) -> list[Json]:
    return [trial.data for trial, _ in (await asking_with(context, ELICIT))[:_MOST]]


@subject
async def asking_requests(context: ServerContext) -> list[Json]:
    return [trial.data for trial, _ in (await asking_with(context, ELICIT, SAMPLE, ROOTS))[:_MOST]]


@subject
async def requests_for_other_clients(context: ServerContext) -> list[Json]:
    """`other_client` is a connection that lacks sampling or the elicitation mode in use, or lets sampling use tools."""
    found: dict[tuple[str, str], list[Json]] = {}
    for method in (ELICIT, SAMPLE):
        with suppress(NotApplicableError):
            for trial, asked in await asking_with(context, method):
                client = "forms" if _is_url(asked) else "pages"
                found.setdefault((client, method), []).append(trial.data | {"other_client": client})
                if method == SAMPLE:  # one capability must not be taken for another
                    found.setdefault(("forms", method), []).append(trial.data | {"other_client": "forms"})
    if not found:
        raise NotApplicableError("nothing that the suite may use led to elicitation or sampling")
    cases = [
        request
        for alike in found.values()
        for request in alike[: 1 if context.endpoint.traits.single_instance else _MOST]
    ]
    # On stdio each client costs a process, so there is one: that without URL mode, if any request uses the mode.
    only = "forms" if ("forms", ELICIT) in found else "pages"
    return [case for case in cases if context.transport != "stdio" or case["other_client"] == only]


@subject
async def roots_requests(context: ServerContext) -> list[Json]:
    return [trial.data for trial, _ in (await asking_with(context, ROOTS))[:_MOST]]


async def asking_with(context: ServerContext, *methods: str) -> list[tuple[Trial, Object]]:
    """Each trial that asked with one of these methods, and the params with which it first did."""
    found = []
    for trial in await context.once(all_trials):
        asked = [question for question in _questions(trial, context) if dig(question, "method") in methods]
        if asked and trial.rounds[-1].reply:
            found.append((trial, as_object(asked[0].get("params"))))
    if not found:
        raise NotApplicableError(f"nothing that the suite may use led to {' or '.join(methods)}")
    return found


def _questions(trial: Trial, context: ServerContext) -> list[Json]:
    if context.stateless:
        return [each for sent in trial.rounds for each in as_object(dig(sent.result, "inputRequests")).values()]
    call = trial.first
    messages = call.received
    if not any(message.is_request for message in messages) and call.reply:
        # A session's server may ask on its GET stream, where only timing ties the question to a call.
        streams = [sent for sent in call.connection.calls if sent.http and not sent.sent]
        messages = [
            message for sent in streams for message in sent.received if call.order < message.order < call.reply.order
        ]
    return [message.data for message in messages if message.is_request and message.method != "ping"]


def _is_url(params: Object) -> bool:
    return params.get("mode") == "url"
