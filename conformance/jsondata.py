"""Helpers for JSON of unknown shape, which is all that a server sends."""

import json
import re
from collections.abc import Callable, Hashable, Iterable
from operator import is_
from typing import Any, Final, TypeAlias

Json: TypeAlias = Any
Object: TypeAlias = dict[str, Json]
OMIT: Final = "$$omit"

ALIAS = re.compile("masked-[0-9a-f]{8}")  # stands for a secret in a recording


def dig(value: Json, *path: str | int) -> Json:
    """The value at a path, or None where the path leads nowhere."""
    for key in path:
        if isinstance(value, dict):
            value = value.get(key)
        elif isinstance(value, list) and isinstance(key, int) and -len(value) <= key < len(value):
            value = value[key]
        else:
            return None
    return value


def parse(text: str | bytes, default: Json = None) -> Json:
    """As a lenient reader would; the default for what is not JSON."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return default


def as_object(value: Json) -> Object:
    return value if isinstance(value, dict) else {}


def overlay(defaults: Object, changes: Object) -> Object:
    """The value OMIT removes a member."""
    return {key: value for key, value in (defaults | changes).items() if value != OMIT}


def objects(value: Json) -> list[Object]:
    """The objects in an array; nothing for any other value."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def map_leaves(value: Json, change: Callable[[Json], Json]) -> Json:
    """Changes all but objects, arrays and keys. Parts in which nothing changes are shared, as they may be large."""
    if isinstance(value, dict):
        members = {key: map_leaves(member, change) for key, member in value.items()}
        return value if type(value) is dict and all(map(is_, members.values(), value.values())) else members
    if isinstance(value, list):
        items = [map_leaves(item, change) for item in value]
        return value if type(value) is list and all(map(is_, items, value)) else items
    return change(value)


def equal(left: Json, right: Json) -> bool:
    """JSON's equality: 1 is 1.0, but unlike in Python it is not true."""
    if left is right:
        return True
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(equal(value, right[key]) for key, value in left.items())
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(equal, left, right))
    return isinstance(left, bool) == isinstance(right, bool) and bool(left == right)


def hashable(value: Json) -> Hashable:
    """A dictionary key for an id, a token or a cursor, which may be of any type. 1, "1" and true all differ."""
    return value if value is None or type(value) in (str, int, float) else (json.dumps(value),)


def type_of(value: Json) -> str:
    """The JSON Schema name of a value's type."""
    match value:
        case None:
            return "null"
        case bool():
            return "boolean"
        case int():
            return "integer"
        case float():
            return "integer" if value.is_integer() else "number"
        case str():
            return "string"
    return "object" if isinstance(value, dict) else "array"


def pointer(path: Iterable[str | int]) -> str:
    return "".join("/" + str(key).replace("~", "~0").replace("/", "~1") for key in path)


def brief(value: Json, limit: int = 80) -> str:
    """A value as it is quoted in a message. A cut ends in an ellipsis, so that masking finds half a secret."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= limit else text[:limit] + "…"
