"""The one matching rule: objects match by the keys given, all else by equality, and `$$operators` say the rest."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from typing import Final

from mcp_conformance.checks.phrases import in_words
from mcp_conformance.checks.values import is_computed, parsed, resolve
from mcp_conformance.jsondata import Json, Object, brief, equal, type_of

ABSENT: Final = object()
OPERATORS = (
    *("$$exists", "$$type", "$$equals", "$$not", "$$anyOf", "$$allOf", "$$min", "$$max", "$$matches", "$$json"),
    *("$$size", "$$contains", "$$every", "$$first", "$$sameItems"),
)
Path = tuple[str | int, ...]


@dataclass(frozen=True)
class Mismatch:
    path: Path
    expected: str
    found: str

    def __str__(self) -> str:
        place = ".".join(map(str, self.path))
        return f"{place + ': ' if place else ''}expected {self.expected}, found {self.found}"


def mismatch(pattern: Json, value: Json, variables: Object | None = None) -> Mismatch | None:
    """The first place where the value departs from the pattern. Without `variables`, `$name` is plain text.

    The named groups of a regular expression that matches are added to `variables`.
    """
    return _Matcher(variables).match(pattern, value, ())


class _Matcher:
    def __init__(self, variables: Object | None) -> None:
        self.variables = variables

    def match(self, pattern: Json, value: Json, path: Path) -> Mismatch | None:
        if self.is_computed(pattern) or not isinstance(pattern, dict | list):
            return _difference(self.resolve(pattern), value, path)
        if isinstance(pattern, list):
            if not isinstance(value, list) or len(value) != len(pattern):
                return Mismatch(path, _describe(pattern), _describe(value))
            pairs = enumerate(zip(pattern, value, strict=True))
            return next(filter(None, (self.match(want, item, (*path, index)) for index, (want, item) in pairs)), None)
        if not isinstance(value, dict) and not (pattern and all(key in OPERATORS for key in pattern)):
            return Mismatch(path, "an object", _describe(value))
        for key, wanted in pattern.items():
            if key in OPERATORS:
                missed = self.apply(key, wanted, value, path)
            else:
                missed = self.match(wanted, value.get(key, ABSENT), (*path, key))
            if missed:
                return missed
        return None

    def apply(self, operator: str, argument: Json, value: Json, path: Path) -> Mismatch | None:
        # These say where inside the value it went wrong.
        if operator == "$$equals":
            return _difference(self.resolve(argument), value, path)
        if operator == "$$allOf":
            return next(filter(None, (self.match(part, value, path) for part in argument)), None)
        if operator == "$$json":
            try:
                return self.match(argument, parsed(value), path)
            except ValueError:
                return Mismatch(path, "a string that holds JSON", _describe(value))
        if operator in ("$$every", "$$first") and (items := _items(value)):
            chosen = items[:1] if operator == "$$first" else items
            return next(filter(None, (self.match(argument, item, (*path, key)) for key, item in chosen)), None)
        if self.holds(operator, argument, value):
            return None
        shown = self.resolve(argument) if self.is_computed(argument) else argument
        if operator == "$$sameItems" and isinstance(value, list) and isinstance(shown, list):
            extra, lacking = _bag(value) - _bag(shown), _bag(shown) - _bag(value)
            item = brief(json.loads(next(iter(extra or lacking))))
            return Mismatch(path, "the same items", f"an extra {item}" if extra else f"no {item}")
        if operator == "$$exists":
            return Mismatch(path, "a value" if argument else "nothing", _describe(value))
        return Mismatch(path, in_words({operator: shown}), _describe(value))

    def holds(self, operator: str, argument: Json, value: Json) -> bool:
        match operator:
            case "$$exists":
                return bool(argument == (value is not ABSENT))
            case "$$type":
                return value is not ABSENT and _is_type(value, argument or "null")
            case "$$not":
                return not self.fits(argument, value)
            case "$$anyOf":
                return any(self.fits(pattern, value) for pattern in argument)
            case "$$min":
                return _in_order(self.resolve(argument), value)
            case "$$max":
                return _in_order(value, self.resolve(argument))
            case "$$matches":
                return self.searches(argument, value)
            case "$$size":
                return isinstance(value, str | list | dict) and self.fits(argument, len(value))
            case "$$contains":
                return self.contains(argument, value)
            case "$$sameItems":
                return _same_items(self.resolve(argument), value)
        return operator == "$$every" and value in ([], {})  # `$$every` or `$$first`, on a value without items

    def resolve(self, value: Json) -> Json:
        return value if self.variables is None else resolve(value, self.variables)

    def is_computed(self, value: Json) -> bool:
        return self.variables is not None and is_computed(value)

    def fits(self, pattern: Json, value: Json) -> bool:
        return self.match(pattern, value, ()) is None

    def contains(self, pattern: Json, value: Json) -> bool:
        if isinstance(value, str):
            part = self.resolve(pattern)
            return isinstance(part, str) and part in value
        return any(self.fits(pattern, item) for _, item in _items(value))

    def searches(self, regex: str, value: Json) -> bool:
        found = re.search(regex, value) if isinstance(value, str) else None
        if found and self.variables is not None:
            self.variables |= {name: text for name, text in found.groupdict().items() if text is not None}
        return found is not None


def _difference(wanted: Json, value: Json, path: Path) -> Mismatch | None:
    if value is not ABSENT and equal(wanted, value):
        return None
    if type(wanted) is type(value) and isinstance(value, dict | list):
        ours, theirs = dict(_items(wanted)), dict(_items(value))
        for key in ours | theirs:
            if missed := _difference(ours.get(key, ABSENT), theirs.get(key, ABSENT), (*path, key)):
                return missed
    return Mismatch(path, _describe(wanted), _describe(value))


def _items(value: Json) -> list[tuple[str | int, Json]]:
    """Of an array or an object."""
    if isinstance(value, dict):
        return list(value.items())
    return list(enumerate(value)) if isinstance(value, list) else []


def _in_order(low: Json, high: Json) -> bool:
    return type(low) in (int, float) and type(high) in (int, float) and bool(low <= high)


def _is_type(value: Json, name: str) -> bool:
    return name == type_of(value) or (name, type_of(value)) == ("number", "integer")


def _bag(items: list[Json]) -> Counter[str]:
    return Counter(json.dumps(item, sort_keys=True, ensure_ascii=False) for item in items)


def _same_items(left: Json, right: Json) -> bool:
    return isinstance(left, list) and isinstance(right, list) and _bag(left) == _bag(right)


def _describe(value: Json) -> str:
    """Containers are not quoted, since they may be the body of a result."""
    if value is ABSENT:
        return "nothing"
    if isinstance(value, list):
        return f"an array of {len(value)}"
    return ("an object" if value else "{}") if isinstance(value, dict) else brief(value)
