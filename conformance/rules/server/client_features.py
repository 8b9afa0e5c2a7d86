"""What a server asks of the client: in requests of its own in the handshake era, and in `inputRequests` after it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from mcp_conformance.jsondata import Object, as_object, dig, objects
from mcp_conformance.rules.rule import Violation, rule
from mcp_conformance.rules.traffic import Traffic, cached
from mcp_conformance.servers.finders.client_features import ELICIT, ROOTS, SAMPLE
from mcp_conformance.wire.conversation import Message

URL_REQUIRED = -32042


@dataclass
class Question:
    method: str
    params: Object
    declared: Object  # the client's capabilities when it was asked
    message: Message

    def violation(self, text: str) -> Violation:
        cause = self.message.call
        during = f" during {cause.label}" if cause and cause.is_request else ""
        return Violation(text, self.message, self.method + during)


def questions(*methods: str) -> Callable[[Traffic], list[Question]]:
    return lambda traffic: [question for question in _all_questions(traffic) if question.method in methods]


@cached
def _all_questions(traffic: Traffic) -> list[Question]:
    return [*_asked_in_sessions(traffic), *_asked_in_results(traffic)]


def _asked_in_sessions(traffic: Traffic) -> Iterator[Question]:
    for connection in traffic.connections:
        for message in connection.from_server if connection.handshake else ():
            if message.is_request:
                yield Question(message.method, message.params, connection.client_capabilities, message)
            for params in _demanded_visits(message):
                yield Question(ELICIT, params, connection.client_capabilities, message)


def _asked_in_results(traffic: Traffic) -> Iterator[Question]:
    for sent in traffic.results() if traffic.profile.stateless else ():
        for request in as_object(dig(sent.result, "inputRequests")).values():
            if sent.reply and isinstance(method := dig(request, "method"), str):
                declared = as_object(sent.meta("clientCapabilities"))
                yield Question(method, as_object(request.get("params")), declared, sent.reply)


def _demanded_visits(message: Message) -> list[Object]:
    error = message.data.get("error")
    return objects(dig(error, "data", "elicitations")) if dig(error, "code") == URL_REQUIRED else []


@rule(
    "client-features/declared-capability",
    "Sampling, roots and elicitation are asked only of a client that declared them",
    checks="client-features.declared-capability",
    over=lambda traffic: [each for each in questions(SAMPLE, ELICIT, ROOTS)(traffic) if each.message.is_request],
    absent="the server asked the client for nothing",
    implied_by=("handshake/version-respected",),
)
def declared_capability(question: Question, traffic: Traffic) -> Iterator[Violation]:
    if (capability := question.method.partition("/")[0]) not in question.declared:
        yield question.violation(f"the client did not declare {capability}")
