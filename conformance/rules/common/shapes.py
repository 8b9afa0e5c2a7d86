"""Applies the message schemas of ../../spec/messages/ to what a party sent."""

from collections import defaultdict

from mcp_conformance.jsondata import as_object, dig, pointer
from mcp_conformance.rules.rule import Violation
from mcp_conformance.rules.traffic import Traffic, cached
from mcp_conformance.spec.shapes import Problem, problems
from mcp_conformance.wire.conversation import Call, Message
from mcp_conformance.wire.listings import LISTS, required_arguments


def is_in_revision(request: Call) -> bool:
    """False where a server may answer by the rules of another revision than the connection's."""
    connection, version = request.connection, request.meta("protocolVersion")
    if not connection.stateless:
        return version is None
    # A request without the version header may be served as 2025-03-26.
    return version == connection.revision and request.versions_agree


def in_revision(messages: list[Message]) -> list[Message]:
    """Leaves out a server's answers to requests of another revision."""
    causes = ((message, message.answers or message.call) for message in messages)
    return [message for message, cause in causes if message.sender == "client" or not cause or is_in_revision(cause)]


def schema_problems(message: Message, traffic: Traffic) -> list[Problem]:
    # A notification has no result to compare with. That it was answered is a finding of its own.
    answers = message.answers.method if message.answers and not message.answers.is_notification else None
    found = problems(message.data, traffic.revision, sender=traffic.party, answers=answers)
    return [problem for problem in found if not _is_requested_uri(message, problem, traffic)]


def violation_at(message: Message, path: tuple[str | int, ...], text: str) -> Violation:
    """Inside a list, it names the entry and points from there, so that it reads the same on any page."""
    kind = LISTS.get(message.answers.method) if message.answers else None
    if kind and path[:2] == ("result", kind.key) and len(path) > 3:
        name = dig(message.data, *path[:3], kind.name)
        if isinstance(name, str):
            return Violation(
                f"{pointer(path[3:])} {text}", message, f"{kind.noun} {name[:200]}", place=_place(path[3:])
            )
    return Violation(f"{pointer(path)} {text}", message, place=_place(path))


def _place(path: tuple[str | int, ...]) -> str:
    """Without what may differ from run to run: positions, and the keys that a server makes up for its questions."""
    parts = zip(("", *path), path, strict=False)
    return pointer(tuple("*" if isinstance(key, int) or parent == "inputRequests" else key for parent, key in parts))


def _is_requested_uri(message: Message, problem: Problem, traffic: Traffic) -> bool:
    """Whether a bad URI came from the request, or may stand for a required argument that the request left out."""
    if problem.keyword != "format" or not (request := message.answers):
        return False
    arguments = as_object(request.params.get("arguments"))
    required = _required_by_prompt(traffic)[str(request.params.get("name"))]
    if request.method == "prompts/get" and required - arguments.keys():
        return True
    return dig(message.data, *problem.path) in (request.params.get("uri"), *arguments.values())


@cached
def _required_by_prompt(traffic: Traffic) -> dict[str, set[str]]:
    found = defaultdict[str, set[str]](set)
    for prompt in traffic.listed("prompts/list"):
        found[str(prompt.item.get("name"))] |= required_arguments(prompt.item)
    return found
