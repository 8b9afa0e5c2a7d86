"""Finds the mistakes that any scenario file may have, and says where they are and what was probably meant."""

import json
import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from functools import cache

from jsonschema import Draft202012Validator, ValidationError
from jsonschema.exceptions import best_match

from mcp_conformance.checks.matcher import OPERATORS
from mcp_conformance.checks.scenario_files import BUNDLED
from mcp_conformance.checks.values import BUILDERS, LITERAL, VARIABLE, VARIABLE_IN_TEXT
from mcp_conformance.errors import InputError, nearest
from mcp_conformance.jsondata import OMIT, Json, Object, type_of
from mcp_conformance.spec.requirements import ledger
from mcp_conformance.spec.revisions import ERAS, REVISIONS
from mcp_conformance.yamlfile import Mapping

_TYPES = ("null", "boolean", "integer", "number", "string", "array", "object")
_ARGUMENTS = {
    "$$exists": ("boolean",),
    "$$matches": ("string",),
    "$$min": ("integer", "number", "string"),
    "$$max": ("integer", "number", "string"),
    **dict.fromkeys(("$$anyOf", "$$allOf", "$$merge", "$$join"), ("array",)),
}


class MistakeError(Exception):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"{line}: {cause}")


def validate(document: Json, source: str, key: str, known_checks: set[str], check: Callable[[Mapping], None]) -> None:
    """Judges the whole file's form, and with `check` each of the scenarios under `key`."""
    try:
        if not isinstance(document, dict):
            raise MistakeError(1, "a scenario file is a mapping that starts with 'scenarios:' or 'tools:'")
        errors = list(_validator().iter_errors(document))
        # A misspelt key also makes a required one missing, and is the better explanation.
        if error := best_match([error for error in errors if error.validator == "additionalProperties"] or errors):
            raise _explain(error, document)
        for entry in document.get(key) or []:
            _check_heading(entry, known_checks)
            check(entry)
    except MistakeError as mistake:
        raise InputError(f"{source}:{mistake}") from None


@cache
def schema() -> Object:
    loaded: Object = json.loads((BUNDLED / "scenario.schema.json").read_bytes())
    return loaded


@cache
def _validator() -> Draft202012Validator:
    return Draft202012Validator(schema())


def _explain(error: ValidationError, document: Json) -> MistakeError:
    line, value, name = 1, document, "the file"
    for key in error.absolute_path:
        line = line_of(value, key, line)
        value, name = value[key], f"'{key}'" if isinstance(key, str) else f"an item of {name}"
    rule: Json = error.validator_value
    match error.validator:
        case "additionalProperties":
            known = error.schema["properties"]  # type: ignore[index]
            unknown = next(key for key in value if key not in known)
            return MistakeError(line_of(value, unknown, line), f"unknown key '{unknown}'{nearest(unknown, known)}")
        case "enum":
            return MistakeError(
                line, f"{name} cannot be '{value}'{nearest(value, [str(word).lower() for word in rule])}"
            )
        case "type":
            wanted = " or ".join([rule] if isinstance(rule, str) else rule)
            return MistakeError(line, f"{name} must be of type {wanted}, not {type_of(value)}")
        case "minItems" | "minProperties":
            return MistakeError(line, f"{name} is empty")
    return MistakeError(line, f"{name}: {error.message}")


def line_of(container: Json, key: str | int, default: int) -> int:
    lines = container.lines
    return int(lines.get(key, default) if isinstance(lines, dict) else lines[key])


def require_known(kind: str, words: Json, known: Iterable[str], line: int) -> None:
    for word in words if isinstance(words, list) else [words]:
        if not isinstance(word, str) or word not in known:
            raise MistakeError(line, f"unknown {kind} '{word}'{nearest(word, known)}")


def _check_heading(entry: Mapping, known_checks: set[str]) -> None:
    def line(key: str) -> int:
        return line_of(entry, key, entry.line)

    needs = entry.get("needs", {})
    require_known("requirement", entry.get("checks", []), ledger(), line("checks"))
    require_known("check", entry.get("implied-by", []), known_checks, line("implied-by"))
    if (revisions := needs.get("revisions", "..")) not in ERAS:
        dates = [date for date in revisions.split("..", 1) if date or ".." not in revisions]
        require_known("revision", dates, REVISIONS if ".." in revisions else [*REVISIONS, *ERAS], line("needs"))
    check_value(needs.get("capabilities"), line("needs"), {}, pattern=True)


def check_value(value: Json, line: int, variables: dict[str, Iterable[str] | None], *, pattern: bool) -> None:
    if isinstance(value, str) and (found := VARIABLE.fullmatch(value)):
        if found[1] not in variables:
            hint = nearest(found[1], variables) + f" (for text, write {{{LITERAL}: ...}})"
            raise MistakeError(line, f"unknown variable '${found[1]}'{hint}")
        if found[2] and (members := variables[found[1]]):
            require_known(f"member of ${found[1]}", found[2].split(".")[1], members, line)
    elif isinstance(value, str) and re.fullmatch(r"\$\$[A-Za-z]+", value):
        if pattern:
            raise MistakeError(line, f"'{value}' is a key, not a value; write for instance {{$$exists: false}}")
        require_known("word", value, [OMIT], line)
    elif isinstance(value, str):
        for found in VARIABLE_IN_TEXT.finditer(value):
            name, path = found[1] or found[3], found[2] or found[4] or ""
            reads_reply = path and path.split(".")[1] in schema()["$defs"]["reply"]["properties"]
            is_misspelt = found[1] and get_close_matches(name, variables, cutoff=0.75)
            if name in variables or reads_reply or is_misspelt:  # any other name, such as $HOME, is plain text
                check_value(f"${name}{path}", line, variables, pattern=False)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            check_value(item, line_of(value, index, line), variables, pattern=pattern)
    elif isinstance(value, dict):
        for key, item in value.items():
            at = line_of(value, key, line)
            if key.startswith("$$") or (pattern and f"${key}" in OPERATORS):
                _check_operator(key, item, at, alone=len(value) == 1, pattern=pattern)
            if key not in (LITERAL, "$$matches"):
                literal = key in BUILDERS or key in ("$$equals", "$$sameItems")
                check_value(item, at, variables, pattern=pattern and not literal)


def _check_operator(name: str, argument: Json, line: int, *, alone: bool, pattern: bool) -> None:
    require_known("operator", name, [*(OPERATORS if pattern else ()), *BUILDERS, LITERAL], line)
    if name not in OPERATORS and not alone:
        raise MistakeError(line, f"'{name}' must be the only key of its mapping")
    if type_of(argument) not in _ARGUMENTS.get(name, _TYPES):
        raise MistakeError(line, f"'{name}' takes a value of type {_ARGUMENTS[name][0]}, not {type_of(argument)}")
    if name == "$$type":
        require_known("type", "null" if argument is None else [argument], _TYPES, line)
    if name == "$$matches":
        try:
            re.compile(argument)
        except re.error as error:
            raise MistakeError(line, f"not a regular expression: {error}") from None
