"""Finds the mistakes in a scenario file, and says where they are and what was probably meant."""

import json
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from jsonschema import Draft202012Validator, ValidationError
from jsonschema.exceptions import best_match

from mcp_conformance import scenarios
from mcp_conformance.checks.matcher import OPERATORS
from mcp_conformance.checks.values import BUILDERS, LITERAL, VARIABLE, VARIABLE_IN_TEXT, variables_set_by
from mcp_conformance.errors import InputError, nearest
from mcp_conformance.jsondata import OMIT, Json, Object, type_of
from mcp_conformance.servers.context import FACTS
from mcp_conformance.servers.finders import finders
from mcp_conformance.servers.scenario.steps import is_unwatched
from mcp_conformance.spec.requirements import ledger
from mcp_conformance.spec.revisions import ERAS, REVISIONS
from mcp_conformance.yamlfile import Mapping

_JUDGING = {"expect", "assume", "otherwise", "save"}
_SENDING = _JUDGING | {"headers", "via", "start"}
_MESSAGE = _SENDING | {"params", "meta", "envelope"}
# The keys that may stand beside each action.
_ACTIONS = {
    "send": _MESSAGE | {"answers", "until"},
    "notify": _MESSAGE - {"start"},
    "list": _MESSAGE - {"start"},
    "raw": _SENDING,
    "bytes": _SENDING,
    "http": _SENDING | {"url"},
    "wait": _JUDGING,
    "cancel": set(),
    "check": _JUDGING,
}
_TYPES = ("null", "boolean", "integer", "number", "string", "array", "object")
_ARGUMENTS = {
    "$$exists": ("boolean",),
    "$$matches": ("string",),
    "$$min": ("integer", "number", "string"),
    "$$max": ("integer", "number", "string"),
    **dict.fromkeys(("$$anyOf", "$$allOf", "$$merge", "$$join"), ("array",)),
}


class _MistakeError(Exception):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"{line}: {cause}")


def validate(document: Json, source: str, known_checks: set[str]) -> None:
    try:
        if not isinstance(document, dict):
            raise _MistakeError(1, "a scenario file is a mapping that starts with 'scenarios:' or 'tools:'")
        errors = list(_validator().iter_errors(document))
        # A misspelt key also makes a required one missing, and is the better explanation.
        if error := best_match([error for error in errors if error.validator == "additionalProperties"] or errors):
            raise _explain(error, document)
        for entry in document.get("scenarios", []):
            _check_scenario(entry, known_checks)
    except _MistakeError as mistake:
        raise InputError(f"{source}:{mistake}") from None


@cache
def _schema() -> Object:
    schema: Object = json.loads(Path(scenarios.__file__).with_name("scenario.schema.json").read_bytes())
    return schema


@cache
def _validator() -> Draft202012Validator:
    return Draft202012Validator(_schema())


def _explain(error: ValidationError, document: Json) -> _MistakeError:
    line, value, name = 1, document, "the file"
    for key in error.absolute_path:
        line = _line_of(value, key, line)
        value, name = value[key], f"'{key}'" if isinstance(key, str) else f"an item of {name}"
    rule: Json = error.validator_value
    match error.validator:
        case "additionalProperties":
            known = error.schema["properties"]  # type: ignore[index]
            unknown = next(key for key in value if key not in known)
            return _MistakeError(_line_of(value, unknown, line), f"unknown key '{unknown}'{nearest(unknown, known)}")
        case "enum":
            return _MistakeError(
                line, f"{name} cannot be '{value}'{nearest(value, [str(word).lower() for word in rule])}"
            )
        case "type":
            wanted = " or ".join([rule] if isinstance(rule, str) else rule)
            return _MistakeError(line, f"{name} must be of type {wanted}, not {type_of(value)}")
        case "minItems" | "minProperties":
            return _MistakeError(line, f"{name} is empty")
    return _MistakeError(line, f"{name}: {error.message}")


def _line_of(container: Json, key: str | int, default: int) -> int:
    lines = container.lines
    return int(lines.get(key, default) if isinstance(lines, dict) else lines[key])


def _require_known(kind: str, words: Json, known: Iterable[str], line: int) -> None:
    for word in words if isinstance(words, list) else [words]:
        if not isinstance(word, str) or word not in known:
            raise _MistakeError(line, f"unknown {kind} '{word}'{nearest(word, known)}")


def _check_scenario(entry: Mapping, known_checks: set[str]) -> None:
    def line(key: str) -> int:
        return _line_of(entry, key, entry.line)

    needs, each = entry.get("needs", {}), entry.get("each", {})
    _require_known("requirement", entry.get("checks", []), ledger(), line("checks"))
    _require_known("check", entry.get("implied-by", []), known_checks, line("implied-by"))
    if (revisions := needs.get("revisions", "..")) not in ERAS:
        dates = [date for date in revisions.split("..", 1) if date or ".." not in revisions]
        _require_known("revision", dates, REVISIONS if ".." in revisions else [*REVISIONS, *ERAS], line("needs"))
    _require_known("fact", [key for key in needs.get("server", {}) if key not in OPERATORS], FACTS, line("needs"))
    for key in ("capabilities", "server"):
        _check_value(needs.get(key), line("needs"), {}, pattern=True)
    _require_known("subject", [source for source in each.values() if isinstance(source, str)], finders(), line("each"))

    variables: dict[str, Iterable[str] | None] = {"server": FACTS, **dict.fromkeys(each)}
    started = {"connection"}
    for step in [*entry["steps"], *entry.get("cleanup", [])]:
        _check_step(step, variables, started)
        if step.get("via") == "restarted" and not needs.get("alone"):
            raise _MistakeError(step.line, "a scenario that restarts the server must have 'needs: {alone: true}'")
    if not any("expect" in step or is_unwatched(step) for step in entry["steps"]):
        raise _MistakeError(entry.line, f"no step of '{entry['id']}' has 'expect', so it could never fail")


def _check_step(step: Mapping, variables: dict[str, Iterable[str] | None], started: set[str]) -> None:
    actions = [key for key in step if key in _ACTIONS]
    if len(actions) != 1:
        found = f"has {' and '.join(actions)}; start each step with '- '" if actions else "has none"
        raise _MistakeError(step.line, f"a step takes one of {', '.join(_ACTIONS)}, and this {found}")
    [action] = actions
    if "expect" in step and "assume" in step:
        raise _MistakeError(step.line, "a step has 'expect' or 'assume', not both")
    if action in ("wait", "cancel"):
        names = started if action == "wait" else started - {"connection"}
        _require_known("started request", step[action], names, step.line)
    for key, value in step.items():
        line = _line_of(step, key, step.line)
        if key != action and key not in _ACTIONS[action]:
            raise _MistakeError(line, f"'{key}' does not go with '{action}'")
        is_text = isinstance(value, str) and not VARIABLE.fullmatch(value) and (key, value) != ("meta", OMIT)
        if is_text and key in ("meta", "envelope", "headers", "answers"):
            raise _MistakeError(line, f"'{key}' must be a mapping or a variable")
        if key != "otherwise":
            _check_value(value, line, variables, pattern=key in ("expect", "assume", "until"))
    started.add(step.get("start", "connection"))
    variables |= dict.fromkeys(variables_set_by(step))
    if "save" in step:
        variables[step["save"]] = None if action == "check" else _schema()["$defs"]["reply"]["properties"]


def _check_value(value: Json, line: int, variables: dict[str, Iterable[str] | None], *, pattern: bool) -> None:
    if isinstance(value, str) and (found := VARIABLE.fullmatch(value)):
        if found[1] not in variables:
            hint = nearest(found[1], variables) + f" (for text, write {{{LITERAL}: ...}})"
            raise _MistakeError(line, f"unknown variable '${found[1]}'{hint}")
        if found[2] and (members := variables[found[1]]):
            _require_known(f"member of ${found[1]}", found[2].split(".")[1], members, line)
    elif isinstance(value, str) and re.fullmatch(r"\$\$[A-Za-z]+", value):
        if pattern:
            raise _MistakeError(line, f"'{value}' is a key, not a value; write for instance {{$$exists: false}}")
        _require_known("word", value, [OMIT], line)
    elif isinstance(value, str):
        # Any other unknown name, such as $HOME, is plain text.
        for found in VARIABLE_IN_TEXT.finditer(value):
            name, path = found[1] or found[3], found[2] or found[4] or ""
            if name in variables or path.startswith(".result"):
                _check_value(f"${name}{path}", line, variables, pattern=False)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            _check_value(item, _line_of(value, index, line), variables, pattern=pattern)
    elif isinstance(value, dict):
        for key, item in value.items():
            at = _line_of(value, key, line)
            if key.startswith("$$") or (pattern and f"${key}" in OPERATORS):
                _check_operator(key, item, at, alone=len(value) == 1, pattern=pattern)
            if key not in (LITERAL, "$$matches"):
                literal = key in BUILDERS or key in ("$$equals", "$$sameItems")
                _check_value(item, at, variables, pattern=pattern and not literal)


def _check_operator(name: str, argument: Json, line: int, *, alone: bool, pattern: bool) -> None:
    _require_known("operator", name, [*(OPERATORS if pattern else ()), *BUILDERS, LITERAL], line)
    if name not in OPERATORS and not alone:
        raise _MistakeError(line, f"'{name}' must be the only key of its mapping")
    if type_of(argument) not in _ARGUMENTS.get(name, _TYPES):
        raise _MistakeError(line, f"'{name}' takes a value of type {_ARGUMENTS[name][0]}, not {type_of(argument)}")
    if name == "$$type":
        _require_known("type", "null" if argument is None else [argument], _TYPES, line)
    if name == "$$matches":
        try:
            re.compile(argument)
        except re.error as error:
            raise _MistakeError(line, f"not a regular expression: {error}") from None
