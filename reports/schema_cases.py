"""Splits a JSON Schema into cases with one type and no references or unions, so that two can be compared."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from math import prod
from urllib.parse import unquote

from mcp_conformance.jsondata import Json, Object, as_object, dig, equal, type_of

_TYPES = ("null", "boolean", "number", "string", "array", "object")
_ALL_VALUES: dict[str, list[Json]] = {"null": [None], "boolean": [True, False]}
_MAX_CASES = 256
# Keywords that restrict values in ways that are not modelled here.
_NOT_MODELLED = (
    *("not", "if", "then", "else", "$dynamicRef", "$recursiveRef", "contains", "minContains", "maxContains"),
    *("nullable", "unevaluatedItems", "unevaluatedProperties", "patternProperties"),
    *("propertyNames", "dependencies", "dependentRequired", "dependentSchemas"),
)


class TooComplexError(Exception):
    """The schema has too many combinations of alternatives."""


@dataclass(frozen=True, eq=False)
class Schema:
    """The values that are valid against all of `parts`."""

    root: Json
    parts: tuple[Json, ...]

    @property
    def key(self) -> tuple[int, ...]:
        return tuple(map(id, self.parts))

    @cached_property
    def cases(self) -> list["TypedCase"]:
        return [
            TypedCase(self.root, nodes, kind)
            for nodes in _all_of([self._alternatives(part, ()) for part in self.parts])
            for kind in _types(nodes)
            if TypedCase(self.root, nodes, kind).values != []
        ]

    @property
    def outside_references(self) -> list[str]:
        refs = (ref for case in self.cases for ref in case.given("$ref"))
        return sorted({str(ref) for ref in refs if resolve(self.root, ref) is None})

    def _alternatives(self, node: Json, followed: tuple[str, ...]) -> list[tuple[Object, ...]]:
        if not isinstance(node, dict):
            return [] if node is False else [()]
        factors: list[list[tuple[Object, ...]]] = [[(node,)]]
        if (target := resolve(self.root, node.get("$ref"))) is not None and node["$ref"] not in followed:
            factors.append(self._alternatives(target, (*followed, node["$ref"])))
        factors += [self._alternatives(part, followed) for part in _array(node.get("allOf"))]
        for union in filter(None, map(_array, (node.get("anyOf"), node.get("oneOf")))):
            factors.append([each for branch in union for each in self._alternatives(branch, followed)])
        return _all_of(factors)


@dataclass(frozen=True, eq=False)
class TypedCase:
    """The values of one type that are valid against the plain keywords of all of `nodes`."""

    root: Json
    nodes: tuple[Object, ...]
    type: str

    def given(self, keyword: str) -> list[Json]:
        return [node[keyword] for node in self.nodes if keyword in node]

    def admits_type(self, kind: str) -> bool:
        return kind == self.type or (kind, self.type) == ("integer", "number")

    @cached_property
    def values(self) -> list[Json] | None:
        """All that it allows, where they are listed."""
        lists = [*map(_array, self.given("enum")), *([value] for value in self.given("const"))]
        lists += [_ALL_VALUES[self.type]] if self.type in _ALL_VALUES else []
        if not lists:
            return None
        typed = [value for value in lists[0] if self.admits_type(type_of(value))]
        return [value for value in typed if all(contains(other, value) for other in lists[1:])]

    def only(self, value: Json) -> "TypedCase":
        return replace(self, nodes=({"const": value}, *self.nodes), type=type_of(value))

    @cached_property
    def required(self) -> list[str]:
        return sorted({name for names in self.given("required") for name in _array(names) if isinstance(name, str)})

    @cached_property
    def properties(self) -> dict[str, Schema]:
        names = dict.fromkeys(name for listed in self.given("properties") for name in as_object(listed))
        return {name: self._member(name) for name in names}

    @property
    def other_properties(self) -> Schema:
        return Schema(self.root, tuple(self.given("additionalProperties")))

    @property
    def tuple_length(self) -> int:
        """How many leading items have a schema of their own."""
        return max((len(_item_schemas(node)[0]) for node in self.nodes), default=0)

    def item(self, index: int) -> Schema:
        parts = (leading[index] if index < len(leading) else rest for leading, rest in map(_item_schemas, self.nodes))
        return Schema(self.root, tuple(part for part in parts if part is not None))

    @cached_property
    def not_modelled(self) -> Object:
        """Those keywords, each with all that it refers to."""
        found = {keyword: self.given(keyword) for keyword in _NOT_MODELLED}
        return {keyword: [given, self._referenced(given)] for keyword, given in found.items() if given}

    def _member(self, name: str) -> Schema:
        parts = (as_object(node.get("properties")).get(name, node.get("additionalProperties")) for node in self.nodes)
        return Schema(self.root, tuple({id(part): part for part in parts if part is not None}.values()))

    def _referenced(self, value: Json) -> Object:
        found: Object = {}
        pending = [value]
        while pending:
            for _, node in nodes_in(pending.pop()):
                if isinstance(ref := node.get("$ref"), str) and ref not in found:
                    found[ref] = resolve(self.root, ref)
                    pending.append(found[ref])
        return found


def resolve(root: Json, ref: Json) -> Json:
    """What a reference within the schema leads to; None for any other."""
    if not isinstance(ref, str) or not ref.startswith("#"):
        return None
    anchor, *steps = unquote(ref[1:]).split("/")
    if anchor:
        return next((node for _, node in nodes_in(root) if node.get("$anchor") == anchor), None)
    for step in steps:
        is_index = isinstance(root, list) and step.isdecimal() and len(step) < 10
        root = dig(root, int(step) if is_index else step.replace("~1", "/").replace("~0", "~"))
    return root


def nodes_in(value: Json, path: tuple[str | int, ...] = ()) -> Iterator[tuple[tuple[str | int, ...], Object]]:
    if isinstance(value, dict):
        yield path, value
    for key, item in enumerate(value) if isinstance(value, list) else as_object(value).items():
        yield from nodes_in(item, (*path, key))


def contains(values: list[Json], value: Json) -> bool:
    return value in values and (isinstance(value, str) or any(equal(value, other) for other in values))


def _item_schemas(node: Object) -> tuple[list[Json], Json]:
    """Those of a tuple's leading items, and that of the rest, in the keywords of either dialect."""
    if isinstance(node.get("items"), list):
        return node["items"], node.get("additionalItems")
    return _array(node.get("prefixItems")), node.get("items")


def _all_of(factors: list[list[tuple[Object, ...]]]) -> list[tuple[Object, ...]]:
    if prod(map(len, factors)) > _MAX_CASES:
        raise TooComplexError
    return [tuple({id(node): node for nodes in chosen for node in nodes}.values()) for chosen in product(*factors)]


def _types(nodes: tuple[Object, ...]) -> list[str]:
    allowed = {*_TYPES, "integer"}
    for given in (node["type"] for node in nodes if "type" in node):
        names = {str(name) for name in _array(given) or [given]}
        allowed &= names | {"integer"} if "number" in names else names
    return [name for name in _TYPES if name in allowed] + ["integer"] * (allowed & {"integer", "number"} == {"integer"})


def _array(value: Json) -> list[Json]:
    return value if isinstance(value, list) else []
