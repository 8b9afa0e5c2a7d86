"""The calls that each listed tool, prompt, resource and template got."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from mcp_conformance.jsondata import Object
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.listings import LISTS
from mcp_conformance.wire.profile import Profile

_TEMPLATES = "resources/templates/list"
_LISTED_BY = {"tools/call": "tools/list", "prompts/get": "prompts/list", "resources/read": "resources/list"}
_EXPRESSION = re.compile(r"\{[^{}]*\}")


@dataclass(slots=True, eq=False)
class ItemUsage:
    list_method: str
    name: str  # or URI, or URI template
    item: Object  # as listed
    calls: list[Call] = field(default_factory=list)  # well-formed requests; each round of a flow is one

    @property
    def kind(self) -> str:
        return LISTS[self.list_method].noun


def usage_of(profile: Profile, calls: Iterable[Call]) -> list[ItemUsage]:
    """In the order of the lists."""
    found: dict[tuple[str, str], ItemUsage] = {}
    for method, kind in LISTS.items():
        for item in profile.items(method):
            if isinstance(name := item.get(kind.name), str):
                found.setdefault((method, name), ItemUsage(method, name, item))
    templates = [(_EXPRESSION.split(name), usage) for (method, name), usage in found.items() if method == _TEMPLATES]
    templates.sort(key=lambda template: -sum(map(len, template[0])))  # the most specific first
    for call in calls:
        is_read = call.method == "resources/read"
        name = call.params.get("uri" if is_read else "name")
        if call.method in _LISTED_BY and call.is_request and call.valid and isinstance(name, str):
            fitting = (usage for literals, usage in templates if is_read and _fits(name, literals))
            if usage := found.get((_LISTED_BY[call.method], name)) or next(fitting, None):
                usage.calls.append(call)
    return list(found.values())


def _fits(uri: str, literals: list[str]) -> bool:
    """Whether a URI has the literal parts of a template, in order, with anything between them."""
    position = 0
    for literal in literals:
        if (start := uri.find(literal, position)) < 0:
            return False
        position = start + len(literal)
    return uri.startswith(literals[0]) and uri.endswith(literals[-1])
