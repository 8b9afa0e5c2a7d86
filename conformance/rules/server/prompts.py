"""What is listed and returned as a prompt."""

from collections import Counter
from collections.abc import Iterator

from mcp_conformance.jsondata import Object, brief, dig, objects
from mcp_conformance.rules.rule import Violation, rule
from mcp_conformance.rules.server.pagination import may_be_gone, repeated
from mcp_conformance.rules.server.resources import is_media_type
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.wire.conversation import Call


@rule(
    "prompts/unique-names",
    "Prompts, and the arguments of each, have different names",
    checks="prompts.name-unique",
    over=lambda traffic: ["prompts/list"] if traffic.listed("prompts/list") else [],
    absent="the server lists no prompt",
    implied_by=("pagination/no-duplicates",),
)
def unique_names(method: str, traffic: Traffic) -> Iterator[Violation]:
    for _, again in repeated(traffic, method):
        yield Violation("it is listed more than once", again)
    for prompt in traffic.listed(method):
        names = [argument.get("name") for argument in objects(prompt.item.get("arguments"))]
        for name, count in Counter(name for name in names if isinstance(name, str)).items():
            if count > 1:
                yield Violation(f"it has {count} arguments called {brief(name)}", prompt)


def tried_without_arguments(traffic: Traffic) -> list[Call]:
    tried = [sent for sent in traffic.calls if sent.origin == "trial" and sent.method == "prompts/get"]
    return [get for get in tried if get.reply and not get.params["arguments"] and "inputResponses" not in get.params]


@rule(
    "prompts/listed-usable",
    "A listed prompt that requires no argument is not refused as invalid",
    checks="prompts.listed-usable",
    over=tried_without_arguments,
    absent="no prompt was tried without arguments",
)
def listed_usable(get: Call, traffic: Traffic) -> Iterator[str]:
    if dig(get.error, "code") == -32602 and not may_be_gone(get, "prompts/list", traffic):
        yield f"it is listed with no required argument, but got {get.outcome}"


def _embedded(get: Call) -> list[Object]:
    blocks = objects([message.get("content") for message in objects(dig(get.result, "messages"))])
    return objects([block.get("resource") for block in blocks if block.get("type") == "resource"])


@rule(
    "prompts/embedded-mime-type",
    "A resource in a prompt states its media type",
    checks="prompts.embedded-mime-type",
    over=lambda traffic: [get for get in traffic.results("prompts/get") if _embedded(get)],
    absent="no prompt embedded a resource",
)
def embedded_mime_type(get: Call, traffic: Traffic) -> Iterator[str]:
    for resource in _embedded(get):
        if "mimeType" not in resource:
            yield "an embedded resource has no mimeType"
        elif isinstance(given := resource["mimeType"], str) and not is_media_type(given):
            yield f"an embedded resource has the mimeType {brief(given)}, which is not a type and subtype"
