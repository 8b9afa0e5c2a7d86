"""What is listed and returned as a prompt."""

from collections import Counter

from mcp_conformance.jsondata import Object, brief, dig, objects
from mcp_conformance.rules.rule import Findings, Violation, rule, together
from mcp_conformance.rules.server.listings import listed_twice, readings_with_items
from mcp_conformance.rules.server.resources import is_media_type
from mcp_conformance.rules.traffic import Listed, Traffic
from mcp_conformance.wire.conversation import Call


@rule(
    "prompts/unique-names",
    checks="prompts.name-unique",
    over=together(lambda traffic: traffic.listed("prompts/list")),
    absent="the server lists no prompt",
    implied_by="pagination/no-duplicates",
)
def unique_names(prompts: list[Listed], traffic: Traffic) -> Findings:
    """Prompts, and the arguments of each, have different names."""
    for listing in readings_with_items(traffic, "prompts/list"):
        yield from listed_twice(listing)
    for prompt in prompts:
        names = [argument.get("name") for argument in objects(prompt.item.get("arguments"))]
        for name, count in Counter(name for name in names if isinstance(name, str)).items():
            if count > 1:
                yield Violation(f"it has {count} arguments called {brief(name)}", prompt)


def _embedded(get: Call) -> list[Object]:
    blocks = objects([message.get("content") for message in objects(dig(get.result, "messages"))])
    return objects([block.get("resource") for block in blocks if block.get("type") == "resource"])


@rule(
    "prompts/embedded-mime-type",
    over=lambda traffic: [get for get in traffic.results("prompts/get") if _embedded(get)],
    absent="no prompt embedded a resource",
)
def embedded_mime_type(get: Call, traffic: Traffic) -> Findings:
    """A resource in a prompt states its media type."""
    for resource in _embedded(get):
        if "mimeType" not in resource:
            yield "an embedded resource has no mimeType"
        elif isinstance(given := resource["mimeType"], str) and not is_media_type(given):
            yield f"an embedded resource has the mimeType {brief(given)}, which is not a type and subtype"
