"""Judges the payload of a message (`params`, `result` or `error`) against the types in messages/."""

import math
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Literal

import jsonschema_rs

from mcp_conformance.jsondata import Json, Object, as_object, brief, dig, type_of
from mcp_conformance.spec.notation import PROSE, SAYS, catalog, schema_for

MAX_PROBLEMS = 50
_MAX_QUOTED = 30  # characters; a longer value is not a mistyped keyword
_MAX_DEPTH = 32  # no type looks this deep

Sender = Literal["server", "client"]


@dataclass(frozen=True)
class Problem:
    path: tuple[str | int, ...]  # from the message's root; for a missing member it ends in the missing key
    keyword: str  # of JSON Schema, such as `required`
    text: str
    prose: bool  # the official schema.json would not find it


@cache
def methods(revision: str, sender: Sender) -> Mapping[str, Literal["request", "notification"]]:
    """The methods that one side may send."""
    return {
        name: "request" if "result" in method else "notification"
        for name, method in catalog(revision)["methods"].items()
        if sender in method["from"]
    }


def problems(message: Json, revision: str, *, sender: Sender, answers: str | None = None) -> list[Problem]:
    """At most one problem for each place. `answers` is the method of the request that a result answers."""
    message = as_object(message)
    if "method" in message:
        method = message["method"]
        if not isinstance(method, str) or method not in methods(revision, sender):
            return []
        return _call_shape(revision, method).problems(message)
    if message.get("error") is not None or ("error" in message and "result" not in message):
        code = dig(message, "error", "code")
        known = [name for name in catalog(revision)["errors"] if int(name) == code]
        return _error_shape(revision, *known).problems(message)
    if "result" in message:
        place = result_type_place(message["result"], revision, sender, answers)
        return _result_shape(revision, *place).problems(message)
    return []


def result_type_place(result: Json, revision: str, sender: Sender, answers: str | None) -> tuple[str, ...]:
    """Where the catalog keeps the type of this result."""
    result_type = dig(result, "resultType")
    if isinstance(result_type, str) and result_type in catalog(revision)["resultTypes"]:
        return "resultTypes", result_type
    asked = methods(revision, "client" if sender == "server" else "server")
    if answers is None or asked.get(answers) != "request":
        return "types", "Result"
    for member in catalog(revision)["methods"][answers].get("resultWith", ()):
        if isinstance(dig(result, member), dict):
            return "methods", answers, "resultWith", member
    return "methods", answers, "result"


class _Shape:
    def __init__(self, revision: str, *notations: Json) -> None:
        self.schema = schema_for(revision, *notations)
        self.validator = jsonschema_rs.Draft202012Validator(self.schema, validate_formats=True, offline=True)

    def problems(self, message: Object) -> list[Problem]:
        try:
            if self.validator.is_valid(message):
                return []
        except UnicodeEncodeError:
            pass  # a lone surrogate, which _portable replaces
        found: dict[tuple[str | int, ...], Problem] = {}
        for error in self.validator.iter_errors(_portable(message)):
            problem = self.describe(error)
            if problem.path not in found or found[problem.path].prose > problem.prose:
                found[problem.path] = problem
            if len(found) == MAX_PROBLEMS:
                break
        return list(found.values())

    def describe(self, error: jsonschema_rs.ValidationError) -> Problem:
        *steps, keyword = error.evaluation_path
        enclosing = self._schemas_along(steps)[::-1]
        prose = any(PROSE in schema for schema in enclosing)
        path = tuple(error.instance_path)
        if isinstance(error.kind, jsonschema_rs.ValidationErrorKind.Required):
            return Problem((*path, error.kind.property), "required", "is missing", prose)
        says = next((schema[SAYS] for schema in enclosing if SAYS in schema), None)
        text = says or _explain(str(keyword), dig(enclosing[0], keyword), error.instance)
        return Problem(path, str(keyword), text, prose)

    def _schemas_along(self, steps: list[str | int]) -> list[Object]:
        places: list[Json] = [self.schema]
        for step in steps:
            inner = dig(places[-1], step)
            places.append(dig(self.schema, *inner.split("/")[1:]) if step == "$ref" else inner)
        return list(map(as_object, places))


@cache
def _call_shape(revision: str, name: str) -> _Shape:
    method = catalog(revision)["methods"][name]
    params = {key: method[key] for key in ("params", "params?") if key in method}
    return _Shape(revision, "Request" if "result" in method else "Notification", params)


@cache
def _result_shape(revision: str, *place: str) -> _Shape:
    notations = ["Result", dig(catalog(revision), *place)]
    if others := catalog(revision)["resultTypes"]:
        notations.append({"resultType": {"$$is": "string", "$$prose": ["complete", *others]}})
    return _Shape(revision, *({"result": notation} for notation in notations))


@cache
def _error_shape(revision: str, code: str = "") -> _Shape:
    return _Shape(revision, {"error": "Error"}, {"error": catalog(revision)["errors"].get(code, "any")})


def _portable(value: Json, depth: int = 0) -> Json:
    """A copy without the valid JSON that jsonschema-rs cannot take: lone surrogates, 1e999 and deep nesting."""
    match value:
        case _ if depth > _MAX_DEPTH:
            return None
        case str():
            return value.encode(errors="replace").decode()
        case float() if math.isinf(value):
            return math.copysign(sys.float_info.max, value)
        case list():
            return [_portable(item, depth + 1) for item in value]
        case dict():
            return {_portable(key): _portable(item, depth + 1) for key, item in value.items()}
    return value


def _explain(keyword: str, demand: Json, value: Json) -> str:
    match keyword:
        case "type":
            names = [demand] if isinstance(demand, str) else demand
            return f"must be {' or '.join(map(_with_article, names))}, not {_kind_of(value)}"
        case "enum":
            allowed = ("one of " if len(demand) > 1 else "") + ", ".join(map(brief, demand))
            quotable = isinstance(value, str) and len(value) <= _MAX_QUOTED and value.isprintable()
            return f"must be {allowed}, not {brief(value) if quotable else _kind_of(value)}"
        case "minimum":
            return f"must be at least {demand}"
        case "maximum":
            return f"must be at most {demand}"
        case "maxItems":
            return f"must have at most {demand} items, not {len(value)}"
    return f"does not meet '{keyword}'"


def _kind_of(value: Json) -> str:
    return "a fraction" if type_of(value) == "number" else _with_article(type_of(value))


def _with_article(type_name: str) -> str:
    if type_name == "null":
        return type_name
    return f"an {type_name}" if type_name[0] in "aeiou" else f"a {type_name}"
