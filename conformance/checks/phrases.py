"""Puts a pattern in words, for people who have never read a scenario."""

from mcp_conformance.jsondata import Json, brief

_LONGEST = 200
# What stands before the operator's value. Those with a pattern for an argument put that in words too.
_BEFORE_VALUE = {
    "$$equals": "exactly",
    "$$type": "of type",
    "$$min": "at least",
    "$$max": "at most",
    "$$matches": "matching",
    "$$sameItems": "the items",
}
_BEFORE_PATTERN = {
    "$$not": "anything but",
    "$$size": "of length",
    "$$contains": "containing",
    "$$every": "with each item",
    "$$json": "holding JSON with",
    "$$first": "starting with",
}
_BETWEEN = {"$$anyOf": " or ", "$$allOf": " and "}


def in_words(pattern: Json) -> str:
    text = _phrase(pattern, "", enclosed=False)
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "…"


def _phrase(pattern: Json, place: str, *, enclosed: bool = True) -> str:
    if not isinstance(pattern, dict):
        return f"{place} {brief(pattern)}".lstrip()
    parts = [_member(key, wanted, place) for key, wanted in pattern.items()]
    several = len(parts) > 1 or any(key in _BETWEEN for key in pattern)
    text = " and ".join(parts) or place or "an object"
    return f"({text})" if several and enclosed else text


def _member(key: str, wanted: Json, place: str) -> str:
    if key in _BETWEEN:
        return _BETWEEN[key].join(_phrase(part, place) for part in wanted)
    if key == "$$exists":
        return (place or "a value") if wanted else f"no {place or 'value'}"
    if key in _BEFORE_VALUE:
        return f"{place} {_BEFORE_VALUE[key]} {brief(wanted)}".lstrip()
    if key in _BEFORE_PATTERN:
        return f"{place} {_BEFORE_PATTERN[key]} {_phrase(wanted, '')}".lstrip()
    return _phrase(wanted, f"{place}.{key}" if place else key)
