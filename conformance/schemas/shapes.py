"""Reads a schema as a list of shapes: alternatives of one type each, with references and unions resolved."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from mcp_conformance.jsondata import Json, Object, as_object, dig, type_of
from mcp_conformance.schemas.cost import depth
from mcp_conformance.schemas.dialects import pattern_validator, portable, readings
from mcp_conformance.schemas.walk import Path, SchemaDocument, subschemas
from mcp_conformance.spec.revisions import REVISIONS

MAX_DEPTH = 32
_MAX_STEPS = 20_000
# In the order of preference, each with the keywords that suggest it where a schema names no type.
_TYPES = {
    "string": ("minLength", "maxLength", "pattern", "format"),
    "integer": ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    "number": ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    "boolean": (),
    "object": ("properties", "required", "additionalProperties", "patternProperties", "minProperties"),
    "array": ("items", "prefixItems", "minItems", "contains"),
    "null": (),
}


class Unsatisfiable(Exception):
    """No value was found for a schema. The message says why."""


@dataclass(frozen=True)
class Slot:
    """A place in a value, with the subschemas that all apply to it."""

    schemas: tuple[Path, ...] = ((),)
    place: Path = ()
    above: frozenset[Path] = frozenset()

    @property
    def name(self) -> str:
        return next((key for key in reversed(self.place) if isinstance(key, str)), "")


@dataclass(frozen=True)
class Shape:
    """One way to fill a slot: a type, and the subschemas whose own keywords then apply."""

    slot: Slot
    type: str
    parts: dict[Path, Object]

    def every(self, keyword: str, kind: Any = object) -> list[Json]:
        return [part[keyword] for part in self.parts.values() if keyword in part and isinstance(part[keyword], kind)]

    def listed(self, keyword: str) -> list[Json]:
        return [item for items in self.every(keyword, list) for item in items]

    def numbers(self, keyword: str) -> list[Fraction]:
        # Through text, so that 0.1 is a tenth.
        return [Fraction(str(portable(n))) for n in self.every(keyword, int | float) if not isinstance(n, bool)]

    def size_range(self, what: str) -> tuple[int, float]:
        """The least and the most `Length`, `Items` or `Properties`."""
        most = min(map(int, self.numbers(f"max{what}")), default=math.inf)
        return int(max([Fraction(0), *self.numbers(f"min{what}")])), most

    @property
    def is_nested_in_itself(self) -> bool:
        return self.type in ("object", "array") and not self.slot.above.isdisjoint(self.parts)

    @property
    def required(self) -> list[str]:
        return list(dict.fromkeys(name for name in self.listed("required") if isinstance(name, str)))

    @property
    def optional(self) -> list[str]:
        required = set(self.required)
        names = (name for members in self.every("properties", dict) for name in members if name not in required)
        return list(dict.fromkeys(names))

    @property
    def tuple_length(self) -> int:
        return max(map(len, self.every("prefixItems", list) + self.every("items", list)), default=0)

    def member(self, name: str) -> Slot:
        schemas: list[Path] = []
        for path, part in self.parts.items():
            patterns = as_object(part.get("patternProperties"))
            own: list[Path] = [(*path, "patternProperties", key) for key in patterns if _matches(key, name)]
            if name in as_object(part.get("properties")):
                own.append((*path, "properties", name))
            schemas += own or self._present(path, "additionalProperties")
        return self._below(schemas, name)

    def member_names(self) -> Slot:
        return self._below([found for path in self.parts for found in self._present(path, "propertyNames")], "key")

    def item(self, index: int) -> Slot:
        schemas: list[Path] = []
        for path, part in self.parts.items():
            is_old_tuple = isinstance(part.get("items"), list)
            first, rest = ("items", "additionalItems") if is_old_tuple else ("prefixItems", "items")
            schemas += [(*path, first, index)] if dig(part, first, index) is not None else self._present(path, rest)
            if 0 <= index - self.tuple_length < max(self.numbers("minContains"), default=1):
                schemas += self._present(path, "contains")
        return self._below(schemas, index)

    def _present(self, path: Path, keyword: str) -> list[Path]:
        return [(*path, keyword)] if keyword in self.parts[path] else []

    def _below(self, schemas: list[Path], key: str | int) -> Slot:
        return Slot(tuple(schemas), (*self.slot.place, key), self.slot.above.union(self.parts))


def _matches(pattern: str, text: str) -> bool:
    try:
        return pattern_validator(pattern).is_valid(portable(text))
    except ValueError:
        return False


class Reader:
    """One schema, and a budget for the work on it, since unions and references can multiply without end."""

    def __init__(self, schema: Json) -> None:
        # The oldest revision allows the most dialects.
        self.readings = readings(schema, REVISIONS[0])
        if not self.readings:
            raise Unsatisfiable("the schema is invalid, too intricate, in an unknown dialect, or has a bad reference")
        self._document = SchemaDocument(schema)
        # The validator of a subschema compiles all that it refers to, which can be the whole schema.
        self._compile_steps = sum("$ref" in subschema for _, subschema in subschemas(schema)) // 25
        self.renew_budget()

    def renew_budget(self) -> None:
        self._steps = 0
        self._compiled: set[Path] = set()

    @property
    def has_budget_to_spare(self) -> bool:
        return self._steps < _MAX_STEPS // 8

    def spend(self, steps: int = 1) -> None:
        self._steps += steps
        if self._steps > _MAX_STEPS:
            raise Unsatisfiable("the schema is too intricate, or asks for too large a value")

    def accepts(self, slot: Slot, value: Json) -> bool:
        self.spend(len(set(slot.schemas) - self._compiled) * self._compile_steps)
        self._compiled.update(slot.schemas)
        try:
            self.spend(1 + len(json.dumps(value, allow_nan=False)) // 200)
            if depth(value) > self.readings[0].deepest_value:
                return False
            return all(self.readings[0].at(path).is_valid(portable(value)) for path in slot.schemas)
        except ValueError:
            return False

    def shapes(self, slot: Slot) -> Iterator[Shape]:
        pending: list[tuple[list[Path], dict[Path, Object]]] = [(list(slot.schemas), {})]
        while pending:
            unread, parts = pending.pop()
            self.spend(1 + (len(unread) + len(parts)) // 20)
            if not unread:
                yield from (Shape(slot, name, parts) for name in _types(list(parts.values())))
                continue
            path, *rest = unread
            part = dig(self._document.schema, *path)
            if isinstance(part, dict) and path not in parts:
                choices = self._choices(path, part)
                pending += [(rest + choice, parts | {path: part}) for choice in reversed(choices)]
            elif part is not False:
                pending.append((rest, parts))

    def _choices(self, path: Path, part: Object) -> list[list[Path]]:
        """Each set of further subschemas that would satisfy one subschema's references and combinations."""
        choices = [self._document.targets(path, part) + _branches(path, part, "allOf")]
        unions = [[[branch] for branch in _branches(path, part, keyword)] for keyword in ("anyOf", "oneOf")]
        if "if" in part:
            unions.append([[(*path, "else")], [(*path, "if"), (*path, "then")]])
        for union in filter(None, unions):
            self.spend(len(choices) * len(union) * (1 + len(choices[0]) // 20))
            choices = [choice + branch for choice in choices for branch in union]
        return choices


def _branches(path: Path, part: Object, keyword: str) -> list[Path]:
    branches = part.get(keyword)
    indexes = range(len(branches)) if isinstance(branches, list) else ()
    return sorted(
        ((*path, keyword, i) for i in indexes), key=lambda branch: dig(branches, branch[-1], "type") == "null"
    )


def _types(parts: list[Object]) -> list[str]:
    allowed = list(_TYPES)
    for part in parts:
        if isinstance(part.get("type"), str | list):
            named = part["type"] if isinstance(part["type"], list) else [part["type"]]
            allowed = [name for name in allowed if name in named or (name == "integer" and "number" in named)]
        listed = [part["const"]] if "const" in part else part.get("enum")
        if isinstance(listed, list):
            allowed = [name for name in dict.fromkeys(map(type_of, listed)) if name in allowed]
    suggested = {name for name in allowed for part in parts if not part.keys().isdisjoint(_TYPES[name])}
    defaults = {type_of(part["default"]) for part in parts if "default" in part}
    return sorted(allowed, key=lambda name: (name == "null", name not in defaults, name not in suggested))
