"""What each listed tool declares: its name and its schemas. A finding names the tool and the JSON pointer."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

from mcp_conformance.jsondata import Json, Object, brief, dig
from mcp_conformance.rules.rule import Findings, Violation, rule
from mcp_conformance.rules.server.listings import readings_with_items, repeated
from mcp_conformance.rules.traffic import Listed, Traffic, cached
from mcp_conformance.schemas import validity
from mcp_conformance.schemas.contradictions import contradictions
from mcp_conformance.schemas.headers import header_flaws, header_parameters
from mcp_conformance.schemas.validity import Flaw
from mcp_conformance.schemas.walk import REFERENCES, subschemas
from mcp_conformance.spec.revisions import is_stateless
from mcp_conformance.wire.listings import Listing

_LONGEST_NAME = 128
_NOT_IN_NAMES = re.compile(r"[^A-Za-z0-9_.-]")
# The end of a parameter's name, in lower case and without separators. A bare `token` may be a cursor's.
_SENSITIVE = re.compile(
    r"(password|passwd|passphrase|secret|credentials?|(api|secret|private)key|(api|access|auth|bearer|refresh)token"
    r"|^authorization|^ssn|socialsecuritynumber|cardnumber)$"
)
_PATTERNS = ("pattern", "patternProperties")
_HEADERS = ("x-mcp-header",)
_NO_TOOLS = "the server lists no tool"


def _tools(traffic: Traffic) -> list[Listed]:
    return traffic.listed("tools/list")


def _schemas(tool: Listed, traffic: Traffic) -> dict[str, Object]:
    members = ["inputSchema", "outputSchema"] if traffic.revision >= "2025-06-18" else ["inputSchema"]
    return {member: tool.item[member] for member in members if isinstance(tool.item.get(member), dict)}


def _in_schemas(
    tool: Listed, traffic: Traffic, find: Callable[[Object], Iterable[Flaw]], keywords: tuple[str, ...]
) -> Findings:
    if _uses(tool, traffic, keywords):
        for member, schema in _schemas(tool, traffic).items():
            yield from (flaw.within(f"/{member}") for flaw in find(schema))


def _uses(tool: Listed, traffic: Traffic, keywords: tuple[str, ...]) -> bool:
    return any(tool in _tools_by_keyword(traffic)[keyword] for keyword in keywords)


@cached
def _tools_by_keyword(traffic: Traffic) -> dict[str, set[Listed]]:
    """One walk through a tool's schemas spares each rule its own, where there is nothing for it to find."""
    found = {keyword: set[Listed]() for keyword in (*REFERENCES, *_PATTERNS, *_HEADERS)}
    for tool in _tools(traffic):
        parts = (part for schema in _schemas(tool, traffic).values() for _, part in subschemas(schema))
        for keyword in set[str]().union(*parts).intersection(found):
            found[keyword].add(tool)
    return found


@rule("tool-schemas/valid", over=_tools, absent=_NO_TOOLS, single_message=True)
def valid(tool: Listed, traffic: Traffic) -> Findings:
    """Each schema is valid in its dialect."""
    for member, schema in _schemas(tool, traffic).items():
        for flaw in validity.dialect_flaws(schema, traffic.revision):
            if not _breaks_the_message_too(member, flaw, traffic.revision):
                yield flaw.within(f"/{member}")


def _breaks_the_message_too(member: str, flaw: Flaw, revision: str) -> bool:
    """The protocol's own schema reaches this far into a tool's, and the rules of shapes.yaml report those places."""
    if is_stateless(revision):
        return (member, *flaw.path[:1]) == ("inputSchema", "type")
    return flaw.path[:1] == ("type",) or (flaw.path[:1] == ("properties",) and len(flaw.path) <= 2)


@rule("tool-schemas/references-resolve", over=_tools, absent=_NO_TOOLS, single_message=True)
def references_resolve(tool: Listed, traffic: Traffic) -> Findings:
    """Each local $ref leads to a schema."""
    return _in_schemas(tool, traffic, validity.dangling_references, REFERENCES)


@rule(
    "tool-schemas/self-contained",
    checks="tool-schemas.external-references",
    over=_tools,
    absent=_NO_TOOLS,
    single_message=True,
)
def self_contained(tool: Listed, traffic: Traffic) -> Findings:
    """No $ref points to another document."""
    return _in_schemas(tool, traffic, validity.external_references, REFERENCES)


@rule("tool-schemas/portable-patterns", over=_tools, absent=_NO_TOOLS, single_message=True)
def portable_patterns(tool: Listed, traffic: Traffic) -> Findings:
    """Each pattern is an ECMA-262 regular expression."""
    return _in_schemas(tool, traffic, validity.pattern_flaws, _PATTERNS)


@rule(
    "tool-schemas/known-dialect",
    checks="tool-schemas.recommended-dialect",
    over=_tools,
    absent=_NO_TOOLS,
    single_message=True,
)
def known_dialect(tool: Listed, traffic: Traffic) -> Findings:
    """A declared dialect is a published draft of JSON Schema."""
    for member, schema in _schemas(tool, traffic).items():
        if not validity.known_dialect(schema):
            yield f"/{member}/$schema is {brief(schema['$schema'])}, which clients cannot be expected to support"


@rule("tool-schemas/satisfiable", over=_tools, absent=_NO_TOOLS, single_message=True)
def satisfiable(tool: Listed, traffic: Traffic) -> Findings:
    """No inputSchema contradicts itself."""
    return (flaw.within("/inputSchema") for flaw in contradictions(tool.item.get("inputSchema") or {}))


@rule("tool-schemas/name-form", over=_tools, absent=_NO_TOOLS, single_message=True)
def name_form(tool: Listed, traffic: Traffic) -> Findings:
    """Each name is short and plain."""
    name = tool.item.get("name")
    if not isinstance(name, str):
        return
    if not 1 <= len(name) <= _LONGEST_NAME:
        yield f"/name has {len(name):,} characters, not 1 to {_LONGEST_NAME}"
    if found := _NOT_IN_NAMES.search(name):
        yield f"/name holds the character {brief(found[0])}"


@rule(
    "tool-schemas/name-unique",
    over=lambda traffic: readings_with_items(traffic, "tools/list"),
    implied_by="pagination/no-duplicates",
    absent=_NO_TOOLS,
    single_message=True,
)
def name_unique(listing: Listing, traffic: Traffic) -> Findings:
    """No two tools share a name."""
    counts = Counter(name for name in listing.names if isinstance(name, str))
    for name, tool in {again.item["name"]: again for _, again in repeated(listing)}.items():
        yield Violation(f"/name is listed {counts[name]:,} times", tool)


@rule(
    "tool-schemas/header-annotations",
    checks="tool-schemas.header-annotation",
    over=_tools,
    absent=_NO_TOOLS,
    single_message=True,
)
def header_annotations(tool: Listed, traffic: Traffic) -> Findings:
    """Each x-mcp-header is well formed and well placed."""
    if _uses(tool, traffic, _HEADERS):
        yield from (flaw.within("/inputSchema") for flaw in header_flaws(tool.item.get("inputSchema")))


@rule("tool-schemas/header-not-sensitive", over=_tools, absent=_NO_TOOLS, single_message=True)
def header_not_sensitive(tool: Listed, traffic: Traffic) -> Findings:
    """No secret is mirrored into a header."""
    if not _uses(tool, traffic, _HEADERS):
        return
    schema = tool.item.get("inputSchema")
    for names in header_parameters(schema).values():
        path = tuple(step for name in names for step in ("properties", name))
        if _is_secret(names[-1], dig(schema, *path)):
            yield Flaw(path, "looks like a secret, and x-mcp-header shows it to every proxy").within("/inputSchema")


def _is_secret(name: str, parameter: Json) -> bool:
    named_so = _SENSITIVE.search(re.sub("[^a-z]", "", name.lower())) and dig(parameter, "type") != "boolean"
    return bool(named_so) or dig(parameter, "format") == "password"
