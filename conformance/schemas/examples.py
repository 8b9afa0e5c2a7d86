"""Deterministic values for a schema: a plain one, valid edge cases, and invalid ones."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, zip_longest
from typing import TypeVar

from mcp_conformance.jsondata import Json, Object, as_object, dig, equal, type_of
from mcp_conformance.schemas.edges import MAX_ITEMS, inner_edges, outer_edges
from mcp_conformance.schemas.maker import Maker
from mcp_conformance.schemas.shapes import Reader, Shape, Slot, Unsatisfiable
from mcp_conformance.schemas.validity import compiled_violations
from mcp_conformance.schemas.walk import Path

__all__ = ["Breach", "Unsatisfiable", "boundaries", "breaches", "example"]

_MAX_CASES = 24
_MAX_BREACHES = 40
_MAX_ATTEMPTS = 120
_MAX_PLACES = 40
_UNEXPECTED_VALUE = [[True]]  # fits hardly any schema
_CONFUSED_TYPES = {"integer": (True, "1"), "number": (True, "1"), "boolean": (1, "true")}
_Case = TypeVar("_Case")


@dataclass(frozen=True)
class Breach:
    """A whole value that breaks one keyword, at `path`. A lenient server could harmlessly take a `coercible` one."""

    value: Json
    path: Path
    keyword: str
    coercible: bool
    as_text: str = ""

    @property
    def kind(self) -> tuple[str, str]:
        return self.keyword, type_of(dig(self.value, *self.path))

    @property
    def as_string(self) -> "Breach | None":
        """For true in place of a number, or 1 in place of a boolean: the same with the intended value as text."""
        return replace(self, value=_replaced(self.value, self.path, self.as_text)) if self.as_text else None

    def merged_into(self, valid: Object) -> Object:
        """Another valid object, with the member that holds the breach taken from this one."""
        member = self.path[0] if self.path else None
        kept = {name: value for name, value in valid.items() if name != member}
        return kept | {name: value for name, value in as_object(self.value).items() if name == member}


def example(schema: Json, *, full: bool = False) -> Json:
    """One small valid value, with optional members too if `full`. Raises Unsatisfiable."""
    return Maker(Reader(schema), full=full).make()


def boundaries(schema: Json) -> list[Json]:
    """Valid values: the plain example, the full one, then one edge at a time. Empty if there is no example."""
    found: list[Json] = []
    with suppress(Unsatisfiable):
        reader = Reader(schema)
        plain, full = Maker(reader).make(), Maker(reader, full=True).make()
        found += [plain] if equal(plain, full) else [plain, full]
        edges = (
            [_replaced(whole, shape.slot.place, edge) for edge in inner_edges(shape, value)]
            for whole, shape, value in _places(reader, plain, full)
        )
        for value in _interleaved(edges):
            reader.renew_budget()
            if reader.accepts(Slot(), value) and not any(equal(value, earlier) for earlier in found):
                found.append(value)
    return found[:_MAX_CASES]


def breaches(schema: Json) -> list[Breach]:
    """Invalid values, those that no server should take first. Empty if there is no example.

    Mainstream SDKs read "1" as a number and a list as a set, so neither is among them.
    """
    found: dict[object, Breach] = {}
    with suppress(Unsatisfiable):
        reader = Reader(schema)
        plain, full = Maker(reader).make(), Maker(reader, full=True).make()
        attempts = [list(_attempts(reader, *place)) for place in _places(reader, plain, full)]
        for breach in _interleaved([*attempts, list(_without_dependencies(schema, plain, full))]):
            if len(found) < _MAX_BREACHES and _breaks_one_rule(reader, breach):
                found.setdefault((breach.path, breach.kind), breach)
    return sorted(found.values(), key=lambda breach: breach.coercible)


def _breaks_one_rule(reader: Reader, breach: Breach) -> bool:
    flaws = compiled_violations(reader.readings[:1], breach.value) or []
    # A wrong type cannot help breaking an `enum` as well.
    return len({flaw.path for flaw in flaws} if breach.keyword == "type" else flaws) == 1


def _attempts(reader: Reader, whole: Json, shape: Shape, value: Json) -> Iterator[Breach]:
    place = shape.slot.place
    for keyword, wrong, coercible in outer_edges(shape, value):
        yield Breach(_replaced(whole, place, wrong), place, keyword, coercible)
    if shape.type in _CONFUSED_TYPES:
        wrong, as_text = _CONFUSED_TYPES[shape.type]
        yield Breach(_replaced(whole, place, wrong), place, "type", True, as_text)
    if isinstance(value, dict | list):
        inside = _in_object if isinstance(value, dict) else _in_array
        for breach in inside(reader, shape, value):
            yield replace(breach, value=_replaced(whole, place, breach.value), path=place + breach.path)


def _in_object(reader: Reader, shape: Shape, value: Json) -> Iterator[Breach]:
    for name in shape.required[:_MAX_CASES]:
        slot = shape.member(name)
        has_fallback = reader.accepts(slot, None) or any(member.every("default") for member in reader.shapes(slot))
        yield Breach({key: member for key, member in value.items() if key != name}, (name,), "required", has_fallback)
    for name in shape.required[-1:]:
        yield Breach(value | {name: None}, (name,), "type", True)
    for keyword in ("additionalProperties", "unevaluatedProperties"):
        if False in shape.every(keyword, bool):
            yield Breach(value | {"unexpected": True}, ("unexpected",), keyword, True)
        elif any(shape.every(keyword, dict)):
            could_be_dropped = bool(shape.every("properties"))
            yield Breach(value | {"unexpected": _UNEXPECTED_VALUE}, ("unexpected",), keyword, could_be_dropped)


def _in_array(reader: Reader, shape: Shape, value: Json) -> Iterator[Breach]:
    yield Breach([*value, _UNEXPECTED_VALUE], (len(value),), "items", False)  # some servers look only at the first
    most = shape.size_range("Items")[1]
    if any(shape.every("uniqueItems", bool)) and most < MAX_ITEMS:
        yield Breach(list(islice(Maker(reader).values(shape.item(0)), int(most) + 1)), (), "maxItems", False)


def _without_dependencies(schema: Json, plain: Json, full: Json) -> Iterator[Breach]:
    for name in as_object(dig(schema, "dependentRequired")):
        if name in as_object(full):
            yield Breach(as_object(plain) | {name: full[name]}, (name,), "dependentRequired", False)


def _places(reader: Reader, plain: Json, full: Json) -> Iterator[tuple[Json, Shape, Json]]:
    """Each part of the full example, shallow ones first: a small valid value that holds it, its shape, and itself."""
    pending = deque([(full, Slot(), full)])
    for _ in range(_MAX_PLACES):
        if not pending:
            return
        reader.renew_budget()
        whole, slot, value = pending.popleft()
        shape = next((shape for shape in reader.shapes(slot) if _fits(reader, shape, value)), None)
        if shape is None:
            continue
        is_root_object = not slot.place and isinstance(plain, dict) and isinstance(full, dict)
        yield (plain, shape, plain) if is_root_object else (whole, shape, value)
        if isinstance(value, list) and value:
            pending += [(whole, shape.item(index), item) for index, item in enumerate(value[: shape.tuple_length or 1])]
        elif isinstance(value, dict):
            for name, member in islice(value.items(), _MAX_PLACES):
                smaller = plain | {name: member} if is_root_object else None
                is_enough = smaller is not None and reader.accepts(slot, smaller)
                pending.append((smaller if is_enough else whole, shape.member(name), member))


def _fits(reader: Reader, shape: Shape, value: Json) -> bool:
    has_type = shape.type == type_of(value) or (shape.type, type_of(value)) == ("number", "integer")
    return has_type and reader.accepts(Slot(tuple(shape.parts)), value)


def _replaced(whole: Json, place: Path, new: Json) -> Json:
    if not place:
        return new
    copy = whole.copy()
    copy[place[0]] = _replaced(whole[place[0]], place[1:], new)
    return copy


def _interleaved(groups: Iterable[list[_Case]]) -> list[_Case]:
    """The first of each group, then the second, so that a short list still reaches every place."""
    rounds = zip_longest(*([[case] for case in group] for group in groups), fillvalue=[])
    return [case for cases in rounds for one in cases for case in one][:_MAX_ATTEMPTS]
