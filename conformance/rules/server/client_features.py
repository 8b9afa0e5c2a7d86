"""What a server asks of the client: in requests of its own in the handshake era, and in `inputRequests` after it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from mcp_conformance.jsondata import Json, Object, as_object, dig, objects
from mcp_conformance.reports.model import Outcome
from mcp_conformance.rules.rule import Findings, Violation, rule
from mcp_conformance.rules.traffic import Traffic, cached
from mcp_conformance.spec.codes import URL_REQUIRED
from mcp_conformance.wire.conversation import Call, Message

SAMPLE, ELICIT, ROOTS = "sampling/createMessage", "elicitation/create", "roots/list"
FORM, URL = ("elicitation", "form"), ("elicitation", "url")


@dataclass
class InputRequest:
    method: str
    params: Object
    declared: Object  # the client's capabilities when it was asked
    message: Message

    def violation(self, text: str, outcome: Outcome | None = None) -> Violation:
        cause = self.message.call
        during = f" during {cause.label}" if cause and cause.is_request else ""
        return Violation(text, self.message, self.method + during, outcome)


def input_requests(call: Call) -> Object:
    return as_object(dig(call.result, "inputRequests"))


def needed_capability(request: Json) -> tuple[str, ...]:
    """The path in a client's capabilities that allows this request for input; empty for an unknown one."""
    method, params = dig(request, "method"), as_object(dig(request, "params"))
    if method == ELICIT:
        return URL if params.get("mode") == "url" else FORM
    if method == SAMPLE:
        return ("sampling", "tools") if params.get("tools") or params.get("toolChoice") else ("sampling",)
    return ("roots",) if method == ROOTS else ()


def requests_for_input(*methods: str) -> Callable[[Traffic], list[InputRequest]]:
    return lambda traffic: [request for request in _all_input_requests(traffic) if request.method in methods]


@cached
def _all_input_requests(traffic: Traffic) -> list[InputRequest]:
    if traffic.profile.stateless:
        return [*_asked_in_sessions(traffic), *_asked_in_results(traffic)]
    return list(_asked_in_sessions(traffic))


def _asked_in_sessions(traffic: Traffic) -> Iterator[InputRequest]:
    for connection in traffic.connections:
        if not connection.handshake:
            continue
        for message in connection.from_server:
            if message.is_request:
                yield InputRequest(message.method, message.params, connection.client_capabilities, message)
            for params in _required_elicitations(message):
                yield InputRequest(ELICIT, params, connection.client_capabilities, message)


def _asked_in_results(traffic: Traffic) -> Iterator[InputRequest]:
    for call in traffic.results():
        for request in input_requests(call).values():
            if call.reply and isinstance(method := dig(request, "method"), str):
                declared = as_object(call.meta("clientCapabilities"))
                yield InputRequest(method, as_object(request.get("params")), declared, call.reply)


def _required_elicitations(message: Message) -> list[Object]:
    error = message.data.get("error")
    return objects(dig(error, "data", "elicitations")) if dig(error, "code") == URL_REQUIRED else []


def _sent_as_requests(traffic: Traffic) -> list[InputRequest]:
    return [each for each in requests_for_input(SAMPLE, ELICIT, ROOTS)(traffic) if each.message.is_request]


@rule(
    "client-features/declared-capability",
    over=_sent_as_requests,
    absent="the server asked the client for nothing",
    implied_by="handshake/version-respected",
)
def declared_capability(request: InputRequest, traffic: Traffic) -> Findings:
    """Sampling, roots and elicitation are asked only of a client that declared them."""
    if (capability := request.method.partition("/")[0]) not in request.declared:
        yield request.violation(f"the client did not declare {capability}")
