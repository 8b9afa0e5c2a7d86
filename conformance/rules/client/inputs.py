"""A client's answers to requests for input: in a response, or in a retry of its own request."""

from collections import defaultdict, deque
from dataclasses import dataclass
from functools import partial

from mcp_conformance.jsondata import Json, Object, as_object, brief, dig, equal, objects, pointer
from mcp_conformance.rules.client.selection import requests
from mcp_conformance.rules.rule import Findings, Violation, rule
from mcp_conformance.rules.traffic import Traffic, cached
from mcp_conformance.schemas.validity import violations
from mcp_conformance.spec.revisions import HANDSHAKE
from mcp_conformance.spec.shapes import problems
from mcp_conformance.wire.conversation import Call

_STATE, _ANSWERS = "requestState", "inputResponses"
_MAX_OPEN = 100
_NO_RETRY = "no request was retried with input"


@dataclass
class Retry:
    call: Call
    asked: Call | None  # whose result it follows

    @property
    def result(self) -> Object:
        return (self.asked.result if self.asked else None) or {}


@dataclass
class Answer:
    request: Json
    result: Json
    call: Call  # which holds the result


def _parameters(call: Call) -> Object:
    return {key: value for key, value in call.params.items() if key not in (_STATE, _ANSWERS, "_meta") and value != {}}


@cached
def _retries(traffic: Traffic) -> list[Retry]:
    """Several calls of one tool may be open at once, so each retry is paired with the result that it fits best."""
    found, latest = [], dict[str, Call]()
    waiting = defaultdict[str, deque[Call]](lambda: deque(maxlen=_MAX_OPEN))
    for call in sorted(requests(traffic), key=lambda call: call.order):
        if call.params.get(_STATE) is not None or call.params.get(_ANSWERS):
            if asked := max(waiting[call.label], key=partial(_fit, call), default=None):
                waiting[call.label].remove(asked)
                latest[call.label] = asked  # in case the retry is lost, and sent again
            found.append(Retry(call, latest.get(call.label)))
        if call.asks:
            waiting[call.label].append(call)
    return found


def _fit(retry: Call, ask: Call) -> tuple[bool, bool, bool, int]:
    same_state = retry.params.get(_STATE) == dig(ask.result, _STATE)
    return ask.connection is retry.connection, same_state, equal(_parameters(ask), _parameters(retry)), ask.order


def _paired(traffic: Traffic) -> list[Retry]:
    return [retry for retry in _retries(traffic) if retry.asked]


@rule("client/input-required/own-request", over=_retries, absent=_NO_RETRY)
def own_request(retry: Retry, traffic: Traffic) -> Findings:
    """Input goes only into the retry of the request that asked for it."""
    if not retry.asked:
        members = " and ".join(key for key in (_STATE, _ANSWERS) if key in retry.call.params)
        yield Violation(f"it has {members}, but no such request had asked for input", retry.call)


@rule("client/input-required/state", over=_paired, absent=_NO_RETRY)
def state(retry: Retry, traffic: Traffic) -> Findings:
    """A retry has the exact requestState."""
    given, sent = retry.result.get(_STATE), retry.call.params.get(_STATE)
    if given is None and sent is not None:
        yield Violation("it has a requestState, but the result had none", retry.call)
    elif given is not None and sent is None:
        yield Violation("it lacks the requestState", retry.call)
    elif given != sent:
        yield Violation("it changes the requestState", retry.call)


@rule("client/input-required/new-id", over=_paired, absent=_NO_RETRY)
def new_id(retry: Retry, traffic: Traffic) -> Findings:
    """A retry has a new id."""
    if retry.asked and equal(retry.asked.id, retry.call.id):
        yield Violation("the retry has the id of the request before it", retry.call)


@rule("client/input-required/inputs", over=_paired, absent=_NO_RETRY)
def inputs(retry: Retry, traffic: Traffic) -> Findings:
    """A retry answers each input request, and keeps its parameters."""
    assert retry.asked
    answers = as_object(retry.call.params.get(_ANSWERS))
    for key, request in as_object(retry.result.get("inputRequests")).items():
        # The answers have the types that these methods' results had in the handshake era.
        method = str(dig(request, "method"))
        if key not in answers:
            yield Violation(f"its inputResponses lacks {brief(key)}, which asks for {method}", retry.call)
        elif found := problems({"result": answers[key]}, HANDSHAKE[-1], sender="client", answers=method):
            place = pointer([key, *found[0].path[1:]])
            yield Violation(f"in its answer to {method}, {place} {found[0].text}", retry.call)
    if not equal(_parameters(retry.asked), _parameters(retry.call)):
        yield Violation("the retry has other parameters than the request before it", retry.call)


@cached
def _answers(traffic: Traffic) -> list[Answer]:
    found = [
        Answer(call.data, call.result, call.reply.call) for call in traffic.calls if call.reply and call.reply.call
    ]
    for retry in _paired(traffic):
        asked = as_object(retry.result.get("inputRequests"))
        found += [Answer(request, dig(retry.call.params, _ANSWERS, key), retry.call) for key, request in asked.items()]
    return found


def _accepted_forms(traffic: Traffic) -> list[Answer]:
    forms = (each for each in _answers(traffic) if dig(each.request, "params", "requestedSchema"))
    return [form for form in forms if dig(form.result, "action") == "accept"]


@rule("client/requests/form-content", over=_accepted_forms, absent="no form was accepted")
def form_content(form: Answer, traffic: Traffic) -> Findings:
    """An accepted form fits its schema."""
    schema = form.request["params"]["requestedSchema"]
    for flaw in violations(schema, form.result.get("content") or {}, traffic.revision) or []:
        yield Violation(flaw.within("content"), form.call, "elicitation/create")


@rule(
    "client/requests/root-uris",
    over=lambda traffic: [each for each in _answers(traffic) if dig(each.request, "method") == "roots/list"],
    absent="no roots were listed",
)
def root_uris(answer: Answer, traffic: Traffic) -> Findings:
    """Each root is a file:// URI."""
    for root in objects(dig(answer.result, "roots")):
        if isinstance(uri := root.get("uri"), str) and not uri.lower().startswith("file://"):
            yield Violation(f"the root {brief(uri)} is no file:// URI", answer.call, "roots/list")
