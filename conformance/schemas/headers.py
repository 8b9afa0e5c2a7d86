"""The `x-mcp-header` annotations, which mirror a tool's arguments into Mcp-Param-* headers."""

import re
from collections.abc import Iterator

from mcp_conformance.jsondata import Json, Object, brief, dig, pointer, type_of
from mcp_conformance.schemas.validity import Flaw
from mcp_conformance.schemas.walk import Path, SchemaDocument, children, subschemas

_KEYWORD = "x-mcp-header"
_TOKEN = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
# A null argument sends no header, so a nullable parameter may be annotated.
_ALLOWED_TYPES = {"string", "integer", "boolean", "null"}
_LARGEST_SAFE_INTEGER = 2**53 - 1


def header_parameters(schema: Json) -> dict[str, tuple[str, ...]]:
    """Each valid header name, without its Mcp-Param- prefix, and the property names that lead to its argument."""
    return {name: tuple(map(str, path[1::2])) for path, name, flaw in _annotations(schema) if flaw is None}


def header_flaws(schema: Json) -> list[Flaw]:
    return [Flaw((*path, _KEYWORD), flaw) for path, _, flaw in _annotations(schema) if flaw is not None]


def _annotations(schema: Json) -> Iterator[tuple[Path, Json, str | None]]:
    first_uses: dict[str, Path] = {}
    document = None
    for path, subschema in subschemas(schema):
        if _KEYWORD not in subschema:
            continue
        document = document or SchemaDocument(schema)
        name = subschema[_KEYWORD]
        flaw = _name_flaw(name, path, first_uses) or _place_flaw(path) or _type_flaw(document, path, subschema)
        yield path, name, flaw


def _name_flaw(name: Json, path: Path, first_uses: dict[str, Path]) -> str | None:
    if not isinstance(name, str):
        return f"must be a string, not {type_of(name)}"
    if not name:
        return "is empty"
    if not _TOKEN.fullmatch(name):
        return f"is {brief(name)}, which has characters that a header name cannot hold"
    first = first_uses.setdefault(name.lower(), path)
    return None if first == path else f"repeats the name {brief(name)} of {pointer(first)}, letter case aside"


def _place_flaw(path: Path) -> str | None:
    if not path:
        return "is on the schema itself, not on one of its properties"
    detour = next((keyword for keyword in path[::2] if keyword != "properties"), None)
    return None if detour is None else f"is reached through `{detour}`; only a chain of `properties` may lead to it"


def _type_flaw(document: SchemaDocument, path: Path, subschema: Object) -> str | None:
    types = _declared_types(document, path)
    if forbidden := sorted(types - _ALLOWED_TYPES):
        return f"is on a parameter of type {brief(forbidden[0])}; only string, integer and boolean are allowed"
    if types <= {"null"}:
        return "is on a parameter that is not declared a string, an integer or a boolean"
    # A wide `maximum` is no flaw, since generators write one for every 64-bit integer. A named value is.
    if any(type_of(value) == "integer" and abs(value) > _LARGEST_SAFE_INTEGER for value in _listed(subschema)):
        return "is on a parameter with an integer value outside JavaScript's safe range"
    return None


def _listed(subschema: Object) -> list[Json]:
    if "const" in subschema:
        return [subschema["const"]]
    return subschema["enum"] if isinstance(subschema.get("enum"), list) else []


def _declared_types(document: SchemaDocument, start: Path) -> set[str]:
    """The types that a parameter names, itself or through unions and references."""
    types: set[str] = set()
    pending, seen = [start], set()
    while pending:
        path = pending.pop()
        subschema = dig(document.schema, *path)
        if path in seen or not isinstance(subschema, dict):
            continue
        seen.add(path)
        declared = subschema.get("type") or [type_of(value) for value in _listed(subschema)]
        if declared:
            types.update(map(str, declared if isinstance(declared, list) else [declared]))
            continue
        pending += document.targets(path, subschema)
        pending += [path + step for step, _ in children(subschema) if step[0] in ("anyOf", "oneOf", "allOf")]
    return types
