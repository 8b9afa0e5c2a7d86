"""Foresees the work that would exhaust the validator's time, memory or stack, since it cannot be interrupted."""

from collections.abc import Iterator

from mcp_conformance.jsondata import Json, Object, as_object, dig
from mcp_conformance.schemas.walk import REFERENCES, Path, SchemaDocument, children, subschemas

_MAX_REPEATS = 5_000
_MAX_CHAIN = 64
_MAX_RECURSION = 1_000
_IN_PLACE = {"allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas", "dependencies"}
_ON_MEMBERS = {"patternProperties", "additionalProperties", "unevaluatedProperties", "propertyNames"}
_ON_ITEMS = {"items", "prefixItems", "additionalItems", "unevaluatedItems", "contains"}
_UNEVALUATED = {"unevaluatedProperties", "unevaluatedItems"}


def deepest_value(schema: Json) -> int:
    """How deep a value may nest. At each level, the validator recurses along a chain of references and unions."""
    pending = [path for path, subschema in subschemas(schema) if not subschema.keys().isdisjoint(REFERENCES)]
    if not pending:
        return _MAX_RECURSION
    document = SchemaDocument(schema)
    links: dict[Path, list[Path]] = {}
    while pending:
        if (path := pending.pop()) not in links:
            subschema = as_object(dig(schema, *path))
            links[path] = _in_place(document, path, subschema)
            pending += links[path] + [path + step for step, _ in children(subschema)]
    ends = set(links)
    for length in range(1, _MAX_CHAIN):
        if not (ends := {inner for path in ends for inner in links[path]}):
            return _MAX_RECURSION // length
    return 0


def depth(value: Json) -> int:
    levels, level = 0, [value]
    while level:
        containers = (
            item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list)
        )
        levels, level = levels + 1, [inner for container in containers for inner in container]
    return levels


def can_compile(schema: Json) -> bool:
    """Each `unevaluated*` keyword makes the validator go through the subschemas beside it once more."""
    pending = [(path, 1) for path, subschema in subschemas(schema) if not _UNEVALUATED.isdisjoint(subschema)]
    if not pending:
        return True
    document = SchemaDocument(schema)
    work = -len(pending) * 10
    while pending and work <= _MAX_REPEATS:
        path, times = pending.pop()
        subschema = as_object(dig(schema, *path))
        times *= 1 if _UNEVALUATED.isdisjoint(subschema) else 2
        work += times
        pending += [(inner, times) for inner in _in_place(document, path, subschema)]
    return not pending


def can_explain(schema: Json, value: Json) -> bool:
    """A verdict is cheap, but errors are listed once for every route from the root to a subschema."""
    document = SchemaDocument(schema)
    pending: list[tuple[Path, Path]] = [((), ())]
    seen = set()
    repeats = 0
    while pending and repeats <= _MAX_REPEATS:
        path, place = visit = pending.pop()
        repeats += visit in seen
        seen.add(visit)
        subschema = as_object(dig(schema, *path))
        pending += [(inner, place) for inner in _in_place(document, path, subschema)]
        pending += [(path + step, (*place, key)) for step, key in _descents(subschema, dig(value, *place))]
    return not pending


def _in_place(document: SchemaDocument, path: Path, subschema: Object) -> list[Path]:
    return document.targets(path, subschema) + [path + step for step, _ in children(subschema) if step[0] in _IN_PLACE]


def _descents(subschema: Object, value: Json) -> Iterator[tuple[Path, str | int]]:
    """Each subschema one level down, with each member or item of the value to which it may apply."""
    named = as_object(subschema.get("properties"))
    for step, _ in children(subschema):
        if isinstance(value, dict) and step[0] == "properties" and step[1] in value:
            yield step, step[1]
        elif isinstance(value, dict) and step[0] in _ON_MEMBERS:
            yield from ((step, name) for name in value if step[0] == "patternProperties" or name not in named)
        elif isinstance(value, list) and step[0] in _ON_ITEMS:
            yield from ((step, index) for index in range(len(value)) if step[1:] in ((), (index,)))
