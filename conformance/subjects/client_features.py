"""The requests during which the server asks the client for sampling, roots or elicitation."""

from contextlib import suppress

from mcp_conformance.client.lane import Lane
from mcp_conformance.client.obstacles import NotApplicableError
from mcp_conformance.jsondata import Json, Object, as_object, dig
from mcp_conformance.subjects import subject
from mcp_conformance.subjects.trials import Trial, all_trials

SAMPLE, ELICIT, ROOTS = "sampling/createMessage", "elicitation/create", "roots/list"
_MOST = 8


@subject
async def probe_and_asking_requests(lane: Lane) -> list[Json]:
    """The probe comes first and last, because some servers ask for roots right after the handshake."""
    probe = {"label": lane.probe_method, "method": lane.probe_method, "params": {}}
    asking = [trial.data for trial in await lane.once(all_trials) if _questions(trial, lane)]
    # Where the server cannot run twice at once, each case costs two starts.
    return [probe, *asking[: 2 if lane.endpoint.single else 2 * _MOST], probe]


@subject
async def eliciting_requests(lane: Lane) -> list[Json]:
    return [trial.data for trial, _ in (await asking_with(lane, ELICIT))[:_MOST]]


@subject
async def asking_requests(lane: Lane) -> list[Json]:
    return [trial.data for trial, _ in (await asking_with(lane, ELICIT, SAMPLE, ROOTS))[:_MOST]]


@subject
async def requests_for_other_clients(lane: Lane) -> list[Json]:
    """`other_client` is a connection that lacks sampling or the elicitation mode in use, or lets sampling use tools."""
    found: dict[tuple[str, str], list[Json]] = {}
    for method in (ELICIT, SAMPLE):
        with suppress(NotApplicableError):
            for trial, asked in await asking_with(lane, method):
                client = "forms" if _is_url(asked) else "pages"
                found.setdefault((client, method), []).append(trial.data | {"other_client": client})
                if method == SAMPLE:  # one capability must not be taken for another
                    found.setdefault(("forms", method), []).append(trial.data | {"other_client": "forms"})
    if not found:
        raise NotApplicableError("nothing that the suite may use led to elicitation or sampling")
    cases = [request for alike in found.values() for request in alike[: 1 if lane.endpoint.single else _MOST]]
    # On stdio each client costs a process, so there is one: that without URL mode, if any request uses the mode.
    only = "forms" if ("forms", ELICIT) in found else "pages"
    return [case for case in cases if lane.transport != "stdio" or case["other_client"] == only]


@subject
async def roots_requests(lane: Lane) -> list[Json]:
    return [trial.data for trial, _ in (await asking_with(lane, ROOTS))[:_MOST]]


async def asking_with(lane: Lane, *methods: str) -> list[tuple[Trial, Object]]:
    """Each trial that asked with one of these methods, and the params with which it first did."""
    found = []
    for trial in await lane.once(all_trials):
        asked = [question for question in _questions(trial, lane) if dig(question, "method") in methods]
        if asked and trial.rounds[-1].reply:
            found.append((trial, as_object(asked[0].get("params"))))
    if not found:
        raise NotApplicableError(f"nothing that the suite may use led to {' or '.join(methods)}")
    return found


def _questions(trial: Trial, lane: Lane) -> list[Json]:
    if lane.stateless:
        return [each for sent in trial.rounds for each in as_object(dig(sent.result, "inputRequests")).values()]
    call = trial.first
    frames = call.frames
    if not any(frame.is_request for frame in frames) and call.reply:
        # A session's server may ask on its GET stream, where only timing ties the question to a call.
        streams = [sent for sent in call.transcript.exchanges if sent.http and not sent.sent]
        frames = [frame for sent in streams for frame in sent.frames if call.order < frame.order < call.reply.order]
    return [frame.message for frame in frames if frame.is_request and frame.method != "ping"]


def _is_url(params: Object) -> bool:
    return params.get("mode") == "url"
