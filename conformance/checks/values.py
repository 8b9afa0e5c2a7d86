"""The values in a scenario: `$name.path` reads a saved one, and `$$builders` make new ones."""

import re
from collections.abc import Callable
from functools import reduce

from mcp_conformance.jsondata import Json, Object, as_object, dig
from mcp_conformance.servers.driver.requests import overlay

VARIABLE = re.compile(r"\$([A-Za-z_][\w-]*)((?:\.[^.\s]+)*)")
LITERAL = "$$literal"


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
    place = places[{"start": 0, "middle": len(places) // 2}.get(how, -1)]
    return text[:place] + ("2" if text[place : place + 1] == "1" else "1") + text[place + 1 :]


BUILDERS: dict[str, Callable[[Json], Json]] = {
    "$$merge": lambda parts: reduce(overlay, map(as_object, parts), dict[str, Json]()),
    "$$join": lambda parts: "".join(map(str, parts)),
    "$$altered": lambda parts: altered(str(dig(parts, 0)), str(dig(parts, 1))),
}


def is_computed(value: Json) -> bool:
    if isinstance(value, dict):
        return len(value) == 1 and (LITERAL in value or next(iter(value)) in BUILDERS)
    return isinstance(value, str) and VARIABLE.fullmatch(value) is not None


def resolve(value: Json, variables: Object) -> Json:
    """The value with its variables and builders replaced. What they yield is data, and is never resolved again."""
    if isinstance(value, str):
        return _read(found, variables) if (found := VARIABLE.fullmatch(value)) else value
    if isinstance(value, list):
        return [resolve(item, variables) for item in value]
    if not isinstance(value, dict):
        return value
    if is_computed(value):
        [(name, argument)] = value.items()
        return argument if name == LITERAL else BUILDERS[name](resolve(argument, variables))
    return {key: resolve(item, variables) for key, item in value.items()}


def _read(variable: re.Match[str], variables: Object) -> Json:
    value = variables[variable[1]]
    for key in variable[2].split(".")[1:]:
        if isinstance(value, dict) and key in value:
            value = value[key]
        elif isinstance(value, list) and re.fullmatch("-?[0-9]+", key) and -len(value) <= int(key) < len(value):
            value = value[int(key)]
        else:
            raise MissingValueError(f"{variable[0]} has no value: there is no '{key}'")
    return value
