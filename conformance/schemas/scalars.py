"""Candidate strings and numbers for a shape, most plausible first."""

import json
import math
import re
from collections.abc import Iterator
from fractions import Fraction
from random import Random

from mcp_conformance.jsondata import Json
from mcp_conformance.schemas.patterns import matching
from mcp_conformance.schemas.shapes import Shape

MAX_LENGTH = 10_000
_VARIANTS = 12
# Addresses lead nowhere: RFC 2606, RFC 5737 and RFC 3849 reserve them. {word} takes the padding.
_URL = ("https://{word}.invalid/", "http://{word}.invalid/", "wss://{word}.invalid/", "https://a.invalid/{word}")
_ADDRESSES = {
    **dict.fromkeys(("uri", "url", "iri", "uri-reference", "iri-reference", "uri-template"), _URL),
    **dict.fromkeys(("link", "href", "endpoint", "website", "webhook"), _URL),
    **dict.fromkeys(("hostname", "idn-hostname", "host", "domain"), ("{word}.invalid",)),
    **dict.fromkeys(("email", "idn-email", "mail"), ("{word}@example.invalid", "{word}@a.invalid")),
    **dict.fromkeys(("ipv4", "ip", "ipvanyaddress"), ("192.0.2.{number}",)),
    **dict.fromkeys(("cidr", "cidrv4", "ipv4network", "ipvanynetwork"), ("192.0.2.{number}/32",)),
    **dict.fromkeys(("cidrv6", "ipv6network"), ("2001:db8::{number}/128",)),
    "ipv6": ("2001:db8::{number}",),
}
_FORMATS = {
    "date-time": ("2025-01-{number:02}T12:00:00Z",),
    "date": ("2025-01-{number:02}",),
    "time": ("12:{number:02}:00Z",),
    "partial-time": ("12:{number:02}:00",),
    "duration": ("PT{number}S",),
    **dict.fromkeys(("uuid", "uuid4", "guid"), ("00000000-0000-4000-8000-{number:012}",)),
    **dict.fromkeys(("byte", "base64", "base64url"), ("YWJj", "ZGVm")),
    "json-pointer": ("/{word}",),
    "relative-json-pointer": ("0/{word}",),
    "json-string": ("{number}",),
    "regex": ("{word}",),
}
_WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])(?:v?\d)?|[A-Z]?[a-z]+\d?")
_LIVE_ADDRESS = re.compile(r"(?:://|@)(?![\w.-]*\.invalid(?![\w.@-]))\w|\"\d+\.\d+\.\d+\.\d+(?![\d.])")


def address_templates(shape: Shape) -> tuple[str, ...]:
    """How to write the string if its format or the end of its name says that it is an address."""
    words = [word.lower() for word in _WORD.findall(shape.slot.name[-100:])]
    meant = [word for word in words if word not in ("address", "addresses", "addr", "name", "names", "list")][-1:]
    named = [] if _format_templates(shape) else [*meant, *(word.removesuffix("s") for word in meant)]
    return next((_ADDRESSES[key] for key in shape.every("format", str) + named if key in _ADDRESSES), ())


def _format_templates(shape: Shape) -> tuple[str, ...]:
    formats = shape.every("format", str) + shape.every("contentEncoding", str)
    return next((_FORMATS[name] for name in formats if name in _FORMATS), ())


def is_free_text(shape: Shape) -> bool:
    return not (address_templates(shape) or _format_templates(shape))


def mentions_live_address(value: Json) -> bool:
    return _LIVE_ADDRESS.search(json.dumps(value)) is not None


def strings(shape: Shape) -> Iterator[str]:
    least, most = shape.size_range("Length")
    if least > MAX_LENGTH:
        return
    templates = address_templates(shape) or _format_templates(shape) or ("{word}",)
    patterns = shape.every("pattern", str)
    for number in range(1, 1 + (1 if patterns and is_free_text(shape) else _VARIANTS)):
        yield from (fill(template, number, least, most) for template in templates)
    if patterns and not address_templates(shape):
        yield from (text for text in _matches(patterns, least) if not mentions_live_address(text))
        yield from (fill(_ADDRESSES[kind][0], 1, least, most) for kind in ("url", "email", "host", "ip"))


def fill(template: str, number: int, least: int, most: float) -> str:
    """The template's variant of that number, within the lengths if it can be."""
    frame = len(template.format(word="", number=number))
    word = "example" if number == 1 else f"{chr(ord('a') + number % 26)}sample"
    length = int(min(max(len(word), least - frame), max(most - frame, 1 if frame else 0)))
    return template.format(word=word.ljust(length, "a")[:length], number=number)


def _matches(patterns: list[str], least: int) -> Iterator[str]:
    chance = Random(0)
    for pattern in patterns[:3]:
        for stretch in dict.fromkeys((1, 0, least, least // 2, least // 3, *range(max(least - 4, 0), least))):
            text = matching(pattern, stretch)
            yield from dict.fromkeys((text, text.ljust(least, "a"), text.rjust(least, "a")))
        for attempt in range(4 * _VARIANTS):
            yield matching(pattern, least if attempt % 2 else attempt // 4, chance.randrange)
    for stretch in (1, least // 2):
        yield "".join(matching(pattern, stretch) for pattern in patterns[:3])


def number_range(shape: Shape) -> tuple[Fraction | None, Fraction | None]:
    """The lower and the upper bound, whether or not they are exclusive."""
    return (
        max(shape.numbers("minimum") + shape.numbers("exclusiveMinimum"), default=None),
        min(shape.numbers("maximum") + shape.numbers("exclusiveMaximum"), default=None),
    )


def number_step(shape: Shape) -> Fraction:
    """The distance between neighbouring values that are worth trying."""
    steps = [step for step in shape.numbers("multipleOf")[:5] if step > 0]
    if shape.type == "integer":
        return Fraction(math.lcm(*(step.numerator for step in steps)))
    if steps:
        return Fraction(math.lcm(*(step.numerator for step in steps)), math.gcd(*(step.denominator for step in steps)))
    low, high = number_range(shape)
    return Fraction(1, 2) if low is None or high is None or low >= high else min(Fraction(1, 2), (high - low) / 4)


def numbers(shape: Shape, near: Fraction = Fraction(1)) -> Iterator[int | float]:
    """Numbers around `near`, or around the bound that is closest to it."""
    low, high = number_range(shape)
    near = clamp(near, low, high)
    step = number_step(shape)
    start = math.ceil(near / step)
    for distance in range(100):
        for number in dict.fromkeys(((start + distance) * step, (start - distance) * step)):
            if (low is None or number >= low) and (high is None or number <= high):
                yield as_json(number)
    yield as_json(near)


def clamp(number: Fraction, low: Fraction | None, high: Fraction | None) -> Fraction:
    number = number if low is None else max(number, low)
    return number if high is None else min(number, high)


def as_json(number: Fraction) -> int | float:
    return int(number) if number.denominator == 1 or abs(number) > 2**53 else float(number)
