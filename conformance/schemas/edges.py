"""Candidates just inside and just outside a shape, given one valid value of it. The caller validates them."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice

from mcp_conformance.jsondata import Json
from mcp_conformance.schemas import scalars
from mcp_conformance.schemas.shapes import Shape

# The bracket breaks a tool that takes its text for a regular expression.
_UNUSUAL_TEXT = ("é中😀\u2028x\ny(", "é\u2028\n", "😀")
MAX_ITEMS = 100
# A wider bound is usually that of an integer type, not the author's choice, and could make a tool run for ever.
_MAX_BOUND = 1_000_000


def inner_edges(shape: Shape, value: Json) -> Iterator[Json]:
    if shape.every("const") or shape.every("enum"):
        yield from shape.listed("enum")[-1:] + shape.listed("enum")[:1]
    elif shape.type == "string" and scalars.is_free_text(shape):
        yield from _texts(shape, value)
    elif shape.type in ("integer", "number"):
        for bound in _small_bounds(shape):
            yield from islice(scalars.numbers(shape, bound), 3 if _is_exclusive(shape, bound) else 1)
        yield from (0, -1, 0.5)
    elif shape.type == "boolean":
        yield not value
    elif shape.type == "array":
        least, most = shape.size_range("Items")
        yield value[:least]
        if most <= MAX_ITEMS:
            yield _resized(value, int(most))
    elif shape.type == "object":
        yield {name: value[name] for name in shape.required if name in value}
    yield None


def _texts(shape: Shape, value: str) -> Iterator[str]:
    least, most = shape.size_range("Length")
    yield _resized(value or "a", least)
    yield next((text for text in _UNUSUAL_TEXT if len(text) <= most), "").ljust(least, "a")
    if most <= scalars.MAX_LENGTH:
        yield _resized(value or "a", int(most))


def outer_edges(shape: Shape, value: Json) -> Iterator[tuple[str, Json, bool]]:
    """The keyword to be broken, the value that should break it, and whether a server could harmlessly coerce it."""
    if shape.every("const") or shape.every("enum"):
        yield from (("enum" if shape.every("enum") else "const", wrong, False) for wrong in _unlisted(shape, value))
    elif shape.type in ("integer", "number"):
        yield from ((keyword, wrong, False) for keyword, wrong in _out_of_range(shape, value))
    elif shape.type == "string":
        yield from ((keyword, wrong, False) for keyword, wrong in _invalid_strings(shape, value))
    elif shape.type == "array":
        yield from ((keyword, wrong, False) for keyword, wrong in _wrong_sizes(shape, value, "Items", MAX_ITEMS))
    # Arguments that are no object break the protocol before they break the schema.
    if shape.slot.place or shape.type != "object":
        yield "type", "not an object" if shape.type == "object" else {"unexpected": [True]}, False
    if shape.type == "integer":
        yield from (("type", value + half, True) for half in (0.5, -0.5))
    if shape.type == "string" and scalars.is_free_text(shape) and not shape.every("enum") + shape.every("const"):
        yield "type", 1, True


def _unlisted(shape: Shape, value: Json) -> Iterator[Json]:
    if shape.type == "string":
        yield "unlisted.invalid"
    elif shape.type == "boolean":
        yield not value
    elif shape.type in ("integer", "number"):
        yield max(number for number in [value, *shape.listed("enum")] if isinstance(number, int | float)) + 1


def _out_of_range(shape: Shape, value: float) -> Iterator[tuple[str, Json]]:
    step = scalars.number_step(shape)
    for keyword, exclusive, outward in (("minimum", "exclusiveMinimum", -1), ("maximum", "exclusiveMaximum", 1)):
        for bound in _small_bounds(shape):
            beyond = outward * (outward * bound // step + 1) * step
            if bound in shape.numbers(exclusive):
                yield exclusive, scalars.as_json(bound if bound % step == 0 else beyond)
            elif bound in shape.numbers(keyword):
                yield keyword, scalars.as_json(beyond)
    if shape.numbers("multipleOf"):
        offset = 1 if shape.type == "integer" and step > 1 else step / 2
        yield "multipleOf", scalars.as_json(Fraction(str(value)) + offset)


def _invalid_strings(shape: Shape, value: str) -> Iterator[tuple[str, Json]]:
    least, most = shape.size_range("Length")
    if templates := scalars.address_templates(shape):
        # Cutting an address short could turn it into a real one.
        if most < scalars.MAX_LENGTH:
            yield "maxLength", scalars.fill(templates[0], 1, int(most) + 1, most + 1)
    else:
        yield from _wrong_sizes(shape, value or "a", "Length", scalars.MAX_LENGTH)
    if shape.every("pattern") and most > 0:
        yield from (("pattern", character * max(least, 1)) for character in "! " if least <= scalars.MAX_LENGTH)


def _wrong_sizes(shape: Shape, value: Json, what: str, limit: int) -> Iterator[tuple[str, Json]]:
    least, most = shape.size_range(what)
    if least > 0:
        yield f"min{what}", value[: least - 1]
    if most < limit:
        yield f"max{what}", _resized(value, int(most) + 1)


def _resized(value: Json, size: int) -> Json:
    """A string or an array, cut short or with its end repeated."""
    return value[:size] + value[-1:] * (size - len(value))


def _small_bounds(shape: Shape) -> list[Fraction]:
    return [bound for bound in scalars.number_range(shape) if bound is not None and abs(bound) <= _MAX_BOUND]


def _is_exclusive(shape: Shape, bound: Fraction) -> bool:
    return bound in shape.numbers("exclusiveMinimum") + shape.numbers("exclusiveMaximum")
