"""Whether a new JSON Schema breaks the users of an old one.

An input breaks them if it rejects a value that it accepted. An output breaks them if it allows a value that it did not.
Both ask for the values that one schema, the source, allows and the other, the target, does not.
"""

import math
from collections.abc import Iterator
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from mcp_conformance.jsondata import Json, brief, equal
from mcp_conformance.reports.schema_cases import Schema, TooComplexError, TypedCase, contains

_MAX_CHANGES = 50
_MAX_STEPS = 200_000
_SIZES = {"string": "Length", "array": "Items", "object": "Properties"}


class Effect(StrEnum):
    BREAKING = "breaking"
    UNKNOWN = "unknown"
    COMPATIBLE = "compatible"


class Change(NamedTuple):
    effect: Effect
    text: str
    path: str = ""  # such as `.filter.tags[]`


def input_changes(old: Json, new: Json) -> list[Change]:
    lost, gained = _Comparison(is_input=True).run(old, new), _Comparison(is_input=False).run(new, old)
    return lost + _harmless(gained, "accepts more than before", beside=lost)


def output_changes(old: Json, new: Json) -> list[Change]:
    gained, lost = _Comparison(is_input=False).run(new, old), _Comparison(is_input=True).run(old, new)
    return gained + _harmless(lost, "is more specific than before", beside=gained)


def _harmless(opposite: list[Change], text: str, beside: list[Change]) -> list[Change]:
    """What would break an output does no harm to an input, and the reverse."""
    reported = {change.path for change in beside}
    paths = dict.fromkeys(change.path for change in opposite if _matters(change) and change.path not in reported)
    return [Change(Effect.COMPATIBLE, text, path) for path in paths]


class _Comparison:
    def __init__(self, *, is_input: bool) -> None:
        self._is_input = is_input
        self._lost = "no longer accepts" if is_input else "may now be"
        self._seen: dict[object, list[Change]] = {}
        self._steps = 0

    def run(self, source: Json, target: Json) -> list[Change]:
        if equal(source, target):
            return []
        try:
            return self._schemas(Schema(source, (source,)), Schema(target, (target,)))
        except (TooComplexError, RecursionError):
            return [Change(Effect.UNKNOWN, "changed, and is too complex to compare")]

    def _schemas(self, source: Schema, target: Schema, step: str = "") -> list[Change]:
        key = source.key, target.key
        if key not in self._seen:
            self._seen[key] = []  # a recursive schema adds nothing when it is met again
            if source.parts or target.parts:
                self._seen[key] = list(dict.fromkeys(self._unions(source, target)))[:_MAX_CHANGES]
        return [change._replace(path=step + change.path) for change in self._seen[key]]

    def _unions(self, source: Schema, target: Schema) -> Iterator[Change]:
        if not equal(source.outside_references, target.outside_references):
            yield Change(Effect.UNKNOWN, "has another reference that cannot be followed")
            return
        lost_values = []
        for whole in source.cases:
            for case in [whole] if whole.values is None else map(whole.only, whole.values):
                typed = [other for other in target.cases if other.admits_type(case.type)]
                if not typed:
                    old, new = self._old_and_new(_type_names(source), _type_names(target))
                    yield Change(Effect.BREAKING, f"changed its type from {old} to {new}")
                elif candidates := [other for other in typed if not _disjoint(case, other)]:
                    yield from self._candidates(case, candidates, source)
                elif case.values:
                    lost_values += case.values
                else:
                    yield Change(Effect.BREAKING, f"{self._lost} an object with {brief(_tags(case))}")
        if lost_values:
            yield Change(Effect.BREAKING, f"{self._lost} {brief(lost_values)[1:].removesuffix(']')}")

    def _candidates(self, case: TypedCase, candidates: list[TypedCase], source: Schema) -> Iterator[Change]:
        """The changes from one case of the source to the alternative of the target that stands for it."""
        found = {other: list(self._cases(case, other)) for other in candidates}
        siblings = [other for other in source.cases if other.type == case.type and not _disjoint(case, other)]
        if fitting := [changes for changes in found.values() if not any(map(_matters, changes))]:
            # A value that fits two branches of a `oneOf` is invalid.
            were_exclusive = len(siblings) if case.given("oneOf") else 1
            if sum(bool(other.given("oneOf")) for other in candidates) > were_exclusive:
                yield Change(Effect.UNKNOWN, "has other alternatives in its oneOf, which may overlap")
            yield from min(fitting, key=len)
            return
        others = [sibling for sibling in source.cases if sibling.type == case.type and sibling.nodes != case.nodes]
        changed = [
            each for each in candidates if len(candidates) == 1 or not any(self._same(one, each) for one in others)
        ]
        if len(changed) == 1:
            yield from found[changed[0]]
        elif not changed:
            yield Change(Effect.BREAKING, "lost one of its alternatives" if self._is_input else "has a new alternative")
        else:
            yield Change(Effect.UNKNOWN, "has other alternatives, which cannot be matched with the old ones")

    def _same(self, source: TypedCase, target: TypedCase) -> bool:
        return equal(source.values, target.values) and not any(self._cases(source, target))

    def _cases(self, source: TypedCase, target: TypedCase) -> Iterator[Change]:
        self._steps += 1
        if self._steps > _MAX_STEPS:
            raise TooComplexError
        for keyword in sorted(source.not_modelled | target.not_modelled):
            if not equal(source.not_modelled.get(keyword), target.not_modelled.get(keyword)):
                yield Change(Effect.UNKNOWN, f"changed its `{keyword}`")
        if target.values is not None:  # they are not disjoint, so it lists any value that the source has
            if source.values is None and not _lists_whole_range(target.values, source):
                now = "now" if self._is_input else "no longer"
                yield Change(Effect.BREAKING, f"is {now} limited to {brief(target.values)}")
            return
        yield from self._bounds(source, target)
        if source.type == "string":
            yield from self._keyword("pattern", source, target, certain=source.values is None)
            yield from self._keyword("format", source, target, certain=False)  # validators may ignore it
        elif source.type == "array":
            if True in target.given("uniqueItems") and True not in source.given("uniqueItems"):
                yield Change(Effect.BREAKING, f"{self._lost} an array with repeated items")
            yield from self._items(source, target)
        elif source.type == "object":
            yield from self._properties(source, target)
        elif not all(_is_multiple(source, step) for step in _numbers(target.given("multipleOf"))):
            yield self._changed(Effect.BREAKING, "multipleOf", source.given("multipleOf"), target.given("multipleOf"))

    def _bounds(self, source: TypedCase, target: TypedCase) -> Iterator[Change]:
        for side in ("min", "max"):
            if _bound(source, side) < _bound(target, side):
                keywords = _bound_keywords(source, side)
                given = (
                    {key: values[0] for key in keywords if (values := each.given(key))} for each in (source, target)
                )
                old, new = self._old_and_new(*(brief(each) if each else "none" for each in given))
                yield Change(Effect.BREAKING, f"changed its limit from {old} to {new}")

    def _items(self, source: TypedCase, target: TypedCase) -> Iterator[Change]:
        leading, longest = max(source.tuple_length, target.tuple_length), -_bound(source, "max")[0]
        for index in range(leading + 1):
            if index < longest:
                step = f"[{index}]" if index < leading else "[]"
                yield from self._schemas(source.item(index), target.item(index), step)

    def _keyword(self, keyword: str, source: TypedCase, target: TypedCase, *, certain: bool) -> Iterator[Change]:
        had, has = source.given(keyword), target.given(keyword)
        if any(value not in had for value in has):
            yield self._changed(Effect.BREAKING if certain and not had else Effect.UNKNOWN, keyword, had, has)

    def _properties(self, source: TypedCase, target: TypedCase) -> Iterator[Change]:
        old, new = (source, target) if self._is_input else (target, source)
        removed = [name for name in old.properties if name not in new.properties]
        for name in removed:
            yield Change(Effect.BREAKING, "was removed", f".{name}")
        newly_required = [name for name in target.required if name not in source.required and name not in removed]
        for name in newly_required:
            now = "is now required" if name in old.properties else "is new and required"
            yield Change(Effect.BREAKING, now if self._is_input else "may now be missing", f".{name}")
        for name in new.properties:
            if name in old.properties:
                yield from self._schemas(source.properties[name], target.properties[name], f".{name}")
            elif name not in newly_required:
                yield Change(Effect.COMPATIBLE, "was added", f".{name}")
        if self._is_input and source.other_properties.cases and not target.other_properties.cases:
            yield Change(Effect.BREAKING, "no longer accepts properties that it does not list")
        elif self._is_input or target.other_properties.cases:  # a reader of an output can ignore what it does not know
            yield from self._schemas(source.other_properties, target.other_properties, ".*")

    def _changed(self, effect: Effect, keyword: str, in_source: list[Json], in_target: list[Json]) -> Change:
        old, new = self._old_and_new(*(", ".join(map(brief, given)) or "none" for given in (in_source, in_target)))
        return Change(effect, f"changed its {keyword} from {old} to {new}")

    def _old_and_new(self, of_source: str, of_target: str) -> tuple[str, str]:
        return (of_source, of_target) if self._is_input else (of_target, of_source)


def _matters(change: Change) -> bool:
    return change.effect is not Effect.COMPATIBLE


def _type_names(schema: Schema) -> str:
    names = dict.fromkeys(case.type for case in schema.cases)
    return "any" if len(names) >= 6 else " or ".join(names) or "none"


def _tags(case: TypedCase) -> dict[str, Json]:
    """The properties with a single allowed value, which tell the branches of a union apart."""
    only = {name: schema.cases[0].values for name, schema in case.properties.items() if len(schema.cases) == 1}
    return {name: values[0] for name, values in only.items() if values and len(values) == 1}


def _disjoint(one: TypedCase, other: TypedCase) -> bool:
    if one.values is not None and other.values is not None:
        return not any(contains(other.values, value) for value in one.values)
    tags, others = (_tags(case) if case.type == "object" else {} for case in (one, other))
    return any(not equal(tags[name], others[name]) for name in tags.keys() & others.keys())


def _bound_keywords(case: TypedCase, side: str) -> list[str]:
    return [side + _SIZES[case.type]] if case.type in _SIZES else [f"{side}imum", f"exclusive{side.title()}imum"]


def _bound(case: TypedCase, side: str) -> tuple[float, bool]:
    """The tightest bound, and whether it is exclusive. An upper bound is negated, so that greater is always tighter."""
    sign = 1 if side == "min" else -1
    if case.type in ("null", "boolean"):
        return -math.inf, False
    if case.values is not None:
        return min(sign * (len(value) if case.type in _SIZES else value) for value in case.values), False
    bounds = [(0 if case.type in _SIZES and side == "min" else -math.inf, False)]
    for exclusive, keyword in enumerate(_bound_keywords(case, side)):
        for number in _numbers(case.given(keyword)):
            if case.type == "integer":
                bounds.append((math.floor(sign * number) + 1 if exclusive else math.ceil(sign * number), False))
            else:
                bounds.append((sign * number, bool(exclusive)))
    return max(bounds)


def _lists_whole_range(values: list[Json], case: TypedCase) -> bool:
    least, most = _bound(case, "min")[0], -_bound(case, "max")[0]
    is_short = case.type == "integer" and most - least < len(values)
    return is_short and all(contains(values, number) for number in range(int(least), int(most) + 1))


def _is_multiple(case: TypedCase, step: float) -> bool:
    def divides(number: float) -> bool:
        return not step or Fraction(str(number)) % Fraction(str(step)) == 0

    if case.values is not None:
        return all(map(divides, _numbers(case.values)))
    return any(map(divides, _numbers(case.given("multipleOf")) + [1] * (case.type == "integer")))


def _numbers(values: list[Json]) -> list[float]:
    return [value for value in values if type(value) is int or (type(value) is float and math.isfinite(value))]
