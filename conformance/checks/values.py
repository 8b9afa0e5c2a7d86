"""The values in a scenario: `$name.path` reads a saved one, and `$$builders` make new ones."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import reduce

from mcp_conformance.jsondata import Json, Object, as_object, brief, dig, overlay, type_of

VARIABLE = re.compile(r"\$([A-Za-z_][\w-]*)((?:\.[^.\s]+)*)")
# Within a longer text, a name or a path ends at punctuation. `${name.path}` says where.
VARIABLE_IN_TEXT = re.compile(r"\$(?:\{([A-Za-z_][\w-]*)((?:\.[^.\s}]+)*)\}|([A-Za-z_]\w*)((?:\.-?\w+)*))")
LITERAL = "$$literal"
UNSET = object()  # the value of a variable that a later step sets


class MissingValueError(Exception):
    """A path into a saved value leads nowhere."""


def altered(text: str, how: str) -> str:
    """Changes what the text decodes to, be it base64, hexadecimal or plain."""
    if how == "halved":
        return text[: len(text) // 2]
    if how == "unsigned":
        return text[: text.rfind(".", 0, -1) + 1] or text[:-8]
    # The last character of a run of base64 has spare bits, and hexadecimal ignores case.
    places = [found.start() for found in re.finditer("[A-Za-z0-9](?=[A-Za-z0-9])", text)] or [0]
    return changed_at(text, places[{"start": 0, "middle": len(places) // 2}.get(how, -1)])


def changed_at(text: str, place: int) -> str:
    return text[:place] + ("2" if text[place : place + 1] == "1" else "1") + text[place + 1 :]


def words(value: Json) -> tuple[str, ...]:
    """For a key that takes one word or a list."""
    return (value,) if isinstance(value, str) else tuple(value)


def parsed(text: Json) -> Json:
    """The JSON that a string holds. Raises ValueError for any other value."""
    with suppress(RecursionError):
        if isinstance(text, str):
            return json.loads(text)
    raise ValueError


def number(text: Json) -> Json:
    with suppress(ValueError):
        if type(value := parsed(str(text))) in (int, float):
            return value
    raise MissingValueError(f"{brief(text)} is not a number")


BUILDERS: dict[str, Callable[[Json], Json]] = {
    "$$merge": lambda parts: reduce(overlay, map(as_object, parts), dict[str, Json]()),
    "$$join": lambda parts: "".join(map(str, parts)),
    "$$number": number,
    "$$altered": lambda parts: altered(str(dig(parts, 0)), str(dig(parts, 1))),
}


def variables_set_by(step: Json) -> Iterator[str]:
    """With `save`, or with a named group of a regular expression."""
    if "save" in step:
        yield step["save"]
    yield from _groups(step.get("expect", step.get("assume")))


def _groups(pattern: Json) -> Iterator[str]:
    if isinstance(regex := dig(pattern, "$$matches"), str):
        yield from re.compile(regex).groupindex
    if isinstance(pattern, dict | list) and not is_computed(pattern):
        for part in pattern.values() if isinstance(pattern, dict) else pattern:
            yield from _groups(part)


def is_computed(value: Json) -> bool:
    if isinstance(value, dict):
        return len(value) == 1 and (LITERAL in value or next(iter(value)) in BUILDERS)
    return isinstance(value, str) and VARIABLE.fullmatch(value) is not None


def resolve(value: Json, variables: Object) -> Json:
    """The value with its variables and builders replaced. What they yield is data, and is never resolved again."""
    if isinstance(value, str):
        if found := VARIABLE.fullmatch(value):
            return _read(found[1], found[2], variables)
        return VARIABLE_IN_TEXT.sub(lambda found: _as_text(found, variables), value)
    if isinstance(value, list):
        return [resolve(item, variables) for item in value]
    if not isinstance(value, dict):
        return value
    if is_computed(value):
        [(name, argument)] = value.items()
        return argument if name == LITERAL else BUILDERS[name](resolve(argument, variables))
    return {key: resolve(item, variables) for key, item in value.items()}


def _as_text(found: re.Match[str], variables: Object) -> str:
    name, path = found[1] or found[3], found[2] or found[4] or ""
    if name not in variables or (name, path) == ("server", ""):
        return found[0]  # such as $HOME
    value = _read(name, path, variables)
    if isinstance(value, dict | list):
        raise MissingValueError(f"{found[0]} is an {type_of(value)}, which cannot stand within a text")
    return value if isinstance(value, str) else json.dumps(value)


def _read(name: str, path: str, variables: Object) -> Json:
    if (value := variables.get(name, UNSET)) is UNSET:
        raise MissingValueError(f"${name} has no value: the step that sets it did not get that far")
    for key in path.split(".")[1:]:
        with suppress(ValueError):
            value = parsed(value)
        if isinstance(value, dict) and key in value:
            value = value[key]
        elif isinstance(value, list) and re.fullmatch("-?[0-9]+", key) and -len(value) <= int(key) < len(value):
            value = value[int(key)]
        else:
            raise MissingValueError(f"${name}{path} has no value: there is no '{key}'")
    return value
