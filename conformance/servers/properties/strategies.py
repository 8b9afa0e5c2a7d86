"""Hypothesis strategies for the values of a server's schema."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import islice

from hypothesis import strategies as st

from mcp_conformance.jsondata import Json
from mcp_conformance.schemas import scalars
from mcp_conformance.schemas.maker import Maker
from mcp_conformance.schemas.patterns import matching
from mcp_conformance.schemas.shapes import Reader, Shape, Slot, Unsatisfiable

__all__ = ["Unsatisfiable", "values"]

# The values go to real tools, so they stay small unless a bound asks for more.
_NUMBER_SPREAD = 100
_EXTRA_LENGTH = 12
_MAX_ITEMS = 3
_MAX_VARIED_DEPTH = 5
_MAX_CHOICES = 200
_MAX_SHAPES = 64
# No dot, slash, colon or @, so that free text is never an address or a path out of a folder.
_ALPHABET = "abcxyzABZ019 _-'\"<&%,é中😀\u2028\n"


def values(schema: Json) -> st.SearchStrategy[Json]:
    """Valid values, which shrink towards the fewest members. Raises Unsatisfiable at once if there seems to be none."""
    reader = Reader(schema)
    plain = Maker(reader).make()

    @st.composite
    def valid_values(draw: st.DrawFn) -> Json:
        try:
            return _DrawingMaker(reader, draw).make()
        except Unsatisfiable:
            return plain

    return valid_values()


class _DrawingMaker(Maker):
    """Lets Hypothesis choose first. Where a choice proves invalid, the plain candidates follow."""

    def __init__(self, reader: Reader, draw: st.DrawFn) -> None:
        super().__init__(reader)
        self._draw = draw
        self._choices_made = 0

    def shapes(self, slot: Slot) -> Iterable[Shape]:
        shapes = list(islice(super().shapes(slot), _MAX_SHAPES))
        first = self._choose(len(shapes)) if len(slot.place) <= _MAX_VARIED_DEPTH else 0
        return shapes[first:] + shapes[:first]

    def wants_more(self, shape: Shape) -> bool:
        return len(shape.slot.place) < _MAX_VARIED_DEPTH and self._choices_made < _MAX_CHOICES

    def extra_members(self, shape: Shape) -> list[str]:
        if not self.wants_more(shape):
            return []
        is_map = shape.every("additionalProperties", dict) + shape.every("patternProperties", dict)
        names = shape.optional or (list(islice(self.new_names(shape), _MAX_ITEMS)) if is_map else [])
        return [name for name in names if self._choose(2)]

    def item_count(self, shape: Shape) -> int:
        return self._choose(_MAX_ITEMS + 1)

    def candidates(self, shape: Shape) -> Iterator[Json]:
        if listed := shape.every("const") or shape.listed("enum"):
            yield listed[self._choose(len(listed))]
        elif shape.type == "string":
            yield from self._strings(shape)
        elif shape.type in ("integer", "number"):
            yield from islice(scalars.numbers(shape, self._target(shape)), 3)
        elif shape.type == "boolean":
            yield bool(self._choose(2))
        else:
            yield from self.invented(shape)
            yield from shape.every("default")
            return
        yield from super().candidates(shape)

    def _strings(self, shape: Shape) -> Iterator[str]:
        least, most = shape.size_range("Length")
        if not scalars.is_free_text(shape):
            yield from islice(scalars.strings(shape), self._choose(_EXTRA_LENGTH), None)
        elif patterns := shape.every("pattern", str):
            text = matching(patterns[0], self._choose(2) * least, self._choose)
            yield from [] if scalars.mentions_live_address(text) else [text]
        elif least <= min(most, scalars.MAX_LENGTH):
            length = min(self._choose(_EXTRA_LENGTH + 1) + least, most)
            varied = "".join(_ALPHABET[self._choose(len(_ALPHABET))] for _ in range(int(min(length, _EXTRA_LENGTH))))
            yield varied.ljust(int(length), "a")

    def _target(self, shape: Shape) -> Fraction:
        low, high = scalars.number_range(shape)
        centre = scalars.clamp(Fraction(0), low, high)
        step = scalars.number_step(shape)
        below = _NUMBER_SPREAD if low is None else min(_NUMBER_SPREAD, max((centre - low) // step, 0))
        above = _NUMBER_SPREAD if high is None else min(_NUMBER_SPREAD, max((high - centre) // step, 0))
        return centre + step * (self._draw(st.integers(-below, above)) if self._may_choose() else 0)

    def _choose(self, options: int) -> int:
        return self._draw(st.integers(0, options - 1)) if options > 1 and self._may_choose() else 0

    def _may_choose(self) -> bool:
        self._choices_made += 1
        return self._choices_made <= _MAX_CHOICES
