"""Deterministic values for a schema: a plain one, valid edge cases, and invalid ones."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import TypeVar

from mcp_conformance.jsondata import Json, equal, type_of
from mcp_conformance.schemas.edges import inner_edges, outer_edges
from mcp_conformance.schemas.maker import Maker
from mcp_conformance.schemas.shapes import Reader, Shape, Slot, Unsatisfiable
from mcp_conformance.schemas.validity import compiled_violations
from mcp_conformance.schemas.walk import Path

__all__ = ["Breach", "Unsatisfiable", "boundaries", "breaches", "example"]

_MAX_CASES = 24
_MAX_ATTEMPTS = 120
_MAX_PLACES = 40
_Case = TypeVar("_Case")


@dataclass(frozen=True)
class Breach:
    """A whole value that breaks one keyword, at `path`. A lenient server could harmlessly take a `coercible` one."""

    value: Json
    path: Path
    keyword: str
    coercible: bool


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
            [_replaced(host, shape.slot.place, edge) for edge in inner_edges(shape, value)]
            for host, shape, value in _places(reader, plain, full)
        )
        for value in _in_turn(edges):
            reader.renew_budget()
            if reader.accepts(Slot(), value) and not any(equal(value, earlier) for earlier in found):
                found.append(value)
    return found[:_MAX_CASES]


def breaches(schema: Json) -> list[Breach]:
    """Invalid values, those that no server should take first. Empty if there is no example."""
    found: list[Breach] = []
    with suppress(Unsatisfiable):
        reader = Reader(schema)
        plain, full = Maker(reader).make(), Maker(reader, full=True).make()
        attempts = (list(_attempts(reader, *place)) for place in _places(reader, plain, full))
        for breach in _in_turn(attempts):
            is_new = _kind(breach) not in map(_kind, found)
            if is_new and len(found) < _MAX_CASES and _breaks_one_rule(reader, breach):
                found.append(breach)
    return sorted(found, key=lambda breach: breach.coercible)


def _kind(breach: Breach) -> tuple[Path, str, bool]:
    return breach.path, breach.keyword, breach.coercible


def _breaks_one_rule(reader: Reader, breach: Breach) -> bool:
    flaws = compiled_violations(reader.readings[:1], breach.value) or []
    # A wrong type cannot help breaking an `enum` as well.
    return len({flaw.path for flaw in flaws} if breach.keyword == "type" else flaws) == 1


def _attempts(reader: Reader, host: Json, shape: Shape, value: Json) -> Iterator[Breach]:
    place = shape.slot.place
    for keyword, wrong, coercible in outer_edges(shape, value):
        yield Breach(_replaced(host, place, wrong), place, keyword, coercible)
    if not isinstance(value, dict):
        return
    for name in shape.required[:_MAX_CASES]:
        slot = shape.member(name)
        has_fallback = reader.accepts(slot, None) or any(member.every("default") for member in reader.shapes(slot))
        rest = {key: member for key, member in value.items() if key != name}
        yield Breach(_replaced(host, place, rest), slot.place, "required", has_fallback)
    for keyword in ("additionalProperties", "unevaluatedProperties"):
        if False in shape.every(keyword, bool):
            yield Breach(_replaced(host, place, value | {"unexpected": True}), (*place, "unexpected"), keyword, True)


def _places(reader: Reader, plain: Json, full: Json) -> Iterator[tuple[Json, Shape, Json]]:
    """Each part of the full example, shallow ones first: a small valid value that holds it, its shape, and itself."""
    pending = deque([(full, Slot(), full)])
    for _ in range(_MAX_PLACES):
        if not pending:
            return
        reader.renew_budget()
        host, slot, value = pending.popleft()
        shape = next((shape for shape in reader.shapes(slot) if _fits(reader, shape, value)), None)
        if shape is None:
            continue
        is_root_object = not slot.place and isinstance(plain, dict) and isinstance(full, dict)
        yield (plain, shape, plain) if is_root_object else (host, shape, value)
        if isinstance(value, list) and value:
            pending += [(host, shape.item(index), item) for index, item in enumerate(value[: shape.tuple_length or 1])]
        elif isinstance(value, dict):
            for name, member in islice(value.items(), _MAX_PLACES):
                smaller = plain | {name: member} if is_root_object else None
                is_enough = smaller is not None and reader.accepts(slot, smaller)
                pending.append((smaller if is_enough else host, shape.member(name), member))


def _fits(reader: Reader, shape: Shape, value: Json) -> bool:
    has_type = shape.type == type_of(value) or (shape.type, type_of(value)) == ("number", "integer")
    return has_type and reader.accepts(Slot(tuple(shape.parts)), value)


def _replaced(host: Json, place: Path, new: Json) -> Json:
    if not place:
        return new
    copy = host.copy()
    copy[place[0]] = _replaced(host[place[0]], place[1:], new)
    return copy


def _in_turn(groups: Iterable[list[_Case]]) -> list[_Case]:
    """The first of each group, then the second, so that a short list still reaches every place."""
    rounds = zip_longest(*([[case] for case in group] for group in groups), fillvalue=[])
    return [case for cases in rounds for one in cases for case in one][:_MAX_ATTEMPTS]
