"""Finds the plain reasons why no value can fit a schema. It proves what it reports, and so misses subtler ones."""

from collections.abc import Iterator

from mcp_conformance.jsondata import Json, Object, as_object, brief, dig, type_of
from mcp_conformance.schemas.validity import Flaw
from mcp_conformance.schemas.walk import Path, subschemas

_RANGES = {
    "integer": ("minimum", "maximum"),
    "number": ("minimum", "maximum"),
    "string": ("minLength", "maxLength"),
    "array": ("minItems", "maxItems"),
    "object": ("minProperties", "maxProperties"),
}
_TYPES = (*_RANGES, "boolean", "null")


def contradictions(schema: Json) -> Iterator[Flaw]:
    """Only in the root and what it requires: an optional member that nothing fits is a way to forbid it.

    An enum of another type is a mistake wherever it stands.
    """
    for path, part in subschemas(schema):
        declared, options = part.get("type"), part.get("enum")
        if declared in _TYPES and isinstance(options, list) and options and "$ref" not in part:
            fitting = {"integer", "number"} if declared == "number" else {declared}
            if fitting.isdisjoint(map(type_of, options)):
                yield Flaw((*path, "enum"), f"holds no {declared}")
    pending: list[tuple[Path, Json]] = [((), schema)]
    while pending:
        path, current = pending.pop()
        if current is False:
            yield Flaw(path, "is false, yet the member is required")
        # Before 2019-09, whatever stands beside a reference is ignored.
        if not isinstance(current, dict) or "$ref" in current:
            continue
        yield from _in_values(path, current)
        required = current.get("required")
        if current.get("type") != "object" or not isinstance(required, list):
            continue
        properties = as_object(current.get("properties"))
        closed = current.get("additionalProperties") is False and not current.get("patternProperties")
        for name in dict.fromkeys(name for name in required if isinstance(name, str)):
            if name in properties:
                pending.append(((*path, "properties", name), properties[name]))
            elif closed:
                yield Flaw((*path, "required"), f"names {brief(name)}, which additionalProperties forbids")


def _in_values(path: Path, schema: Object) -> Iterator[Flaw]:
    declared = dig(schema, "type")
    if schema.get("enum") == []:
        yield Flaw((*path, "enum"), "is empty")
    if not isinstance(declared, str) or declared not in _RANGES:
        return
    least, most = _RANGES[declared]
    if all(type(schema.get(bound)) in (int, float) for bound in (least, most)) and schema[least] > schema[most]:
        yield Flaw((*path, least), f"is above {most}")
