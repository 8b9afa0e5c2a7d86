"""Makes valid values: it proposes candidates for each shape of a slot, and the validator has the last word."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile

from mcp_conformance.jsondata import Json, Object, brief, equal, pointer
from mcp_conformance.schemas import scalars
from mcp_conformance.schemas.patterns import matching
from mcp_conformance.schemas.shapes import MAX_DEPTH, Reader, Shape, Slot, Unsatisfiable

_MAX_SIZE = 1_000  # of an array or an object
_VARIANTS = 12


class Maker:
    """Makes the plainest value. A subclass varies it by overriding the methods that choose."""

    def __init__(self, reader: Reader, *, full: bool = False) -> None:
        self._reader = reader
        self._full = full
        self._failure = ""

    def make(self) -> Json:
        self._reader.renew_budget()
        for value in self.values(Slot()):
            return value
        raise Unsatisfiable(self._failure)

    def shapes(self, slot: Slot) -> Iterable[Shape]:
        return _recursive_last(self._reader.shapes(slot))

    def wants_more(self, shape: Shape) -> bool:
        """Whether an object or an array gets more content than it must have."""
        return not shape.is_nested_in_itself and self._reader.has_budget_to_spare

    def extra_members(self, shape: Shape) -> Iterable[str]:
        return takewhile(lambda _: self._full and self.wants_more(shape), shape.optional)

    def item_count(self, shape: Shape) -> int:
        return 1

    def candidates(self, shape: Shape) -> Iterator[Json]:
        defaults = [] if self._full and shape.type in ("object", "array") else shape.every("default")
        suggested = [value for value in defaults + shape.listed("examples") if value is not None]
        if shape.every("const") or shape.every("enum"):
            yield from shape.every("const") or suggested + shape.listed("enum")
        elif shape.type == "string" and scalars.address_templates(shape):
            # An author's examples name real hosts. A default is where the tool goes anyway, so it is the last resort.
            yield from chain(scalars.strings(shape), shape.every("default", str))
        else:
            yield from (value for value in suggested if not scalars.mentions_live_address(value))
            yield from self.invented(shape)

    def invented(self, shape: Shape) -> Iterable[Json]:
        match shape.type:
            case "string":
                return scalars.strings(shape)
            case "integer" | "number":
                return scalars.numbers(shape)
            case "boolean":
                return True, False
            case "object":
                return self._objects(shape)
            case "array":
                return self._arrays(shape)
        return [None]

    def values(self, slot: Slot) -> Iterator[Json]:
        failure_before, found = self._failure, False
        for shape in self.shapes(slot) if len(slot.place) <= MAX_DEPTH else []:
            for value in self.candidates(shape):
                if self._reader.accepts(slot, value):
                    self._failure, found = failure_before, True
                    yield value
        if not found and not self._failure:
            place = brief(pointer(slot.place)) if slot.place else "the schema"
            self._failure = f"found no valid value of modest size, and free of real addresses, for {place}"

    def _objects(self, shape: Shape) -> Iterator[Object]:
        base = self._with_members(shape, {}, shape.required, math.inf)
        if not base.keys() >= set(shape.required):
            return
        least, most = shape.size_range("Properties")
        chosen = self._with_members(shape, base, self.extra_members(shape), most)
        if len(chosen) < least:
            names = chain(shape.optional, self.new_names(shape))
            chosen = self._with_members(shape, chosen, names, min(least, _MAX_SIZE))
        yield chosen
        if shape.is_nested_in_itself:
            yield base
            return
        # The rest serve `uniqueItems`, and keywords that a shape does not model: `not`, `oneOf`, `if`, dependencies.
        for name in (name for name in chosen if name not in base):
            yield {key: value for key, value in chosen.items() if key != name}
        yield base
        for name in shape.required:
            yield from (base | {name: value} for value in islice(self.values(shape.member(name)), 1, _VARIANTS))
        yield from (self._with_members(shape, base, [name]) for name in shape.optional)
        yield self._with_members(shape, base, shape.optional)

    def _with_members(self, shape: Shape, start: Object, names: Iterable[str], most: float = _MAX_SIZE) -> Object:
        """Adds each named member for which there is a value."""
        members = dict(start)
        for name in names:
            if len(members) >= most:
                break
            if name not in members:
                members.update((name, value) for value in islice(self.values(shape.member(name)), 1))
        return members

    def new_names(self, shape: Shape) -> Iterator[str]:
        yield from (matching(key) for keys in shape.every("patternProperties", dict) for key in keys)
        yield from (name for name in islice(self.values(shape.member_names()), _VARIANTS) if isinstance(name, str))

    def _arrays(self, shape: Shape) -> Iterator[list[Json]]:
        least, most = shape.size_range("Items")
        if least > _MAX_SIZE:
            return
        contained = int(max(shape.numbers("minContains"), default=1)) if shape.every("contains") else 0
        wanted = self.item_count(shape) if self.wants_more(shape) else 0
        count = int(min(max(least, wanted, shape.tuple_length + contained), most, _MAX_SIZE))
        # A form's multiple choice omits `uniqueItems`, but means it.
        prefers_fresh = any(shape.every("uniqueItems", bool)) or 1 < least <= _VARIANTS
        items: list[Json] = []
        for index in range(count):
            values = self.values(shape.item(index))
            first = list(islice(values, 1))
            fresh = (value for value in chain(first, values) if not any(equal(value, item) for item in items))
            items += (list(islice(fresh, 1)) if prefers_fresh else []) or first
            if len(items) <= index:
                break
        yield items
        yield items[:least]


def _recursive_last(shapes: Iterable[Shape]) -> Iterator[Shape]:
    postponed = []
    for shape in shapes:
        if shape.is_nested_in_itself:
            postponed.append(shape)
        else:
            yield shape
    yield from postponed
