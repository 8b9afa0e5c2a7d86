"""Reads the files in messages/ and compiles their notation to JSON Schema.

Any key may end in a span of revisions (`title? 2025-06-18..`), and exists only in those. Mappings of the same name
merge across files, so a new file can add to any of these sections, or to anything in them:

    methods      name: `from` (the senders), `params` or `params?`, `result` (which makes it a request), and
                 `resultWith` (member: the type of a result in which that member is an object). `extension` names
                 the extension of a method that the core protocol lacks
    resultTypes  a `resultType` other than "complete": the type of such a result, whatever the method
    errors       code: the type of such an error
    types        Name: type. A type may not contain itself

A type is one of:

    words        a Name, a JSON type, `any`, `never`, `list of T`, `map of T`, `T and U`, or `T or U` (plain types only)
    a list       the allowed values
    a mapping    an object's members, optional with `?`; other members are always lawful. These keys add conditions:
        $$is          a type that it also has
        $$by, $$cases a member, and the type that each of its allowed values selects
        $$first       a list of {if: type, then: type}; the first `if` that fits decides
        $$json        plain JSON Schema
        $$prose       a type that the specification demands but its schema.json does not enforce
        $$says        the text of any problem found here
"""

from functools import cache
from pathlib import Path

from mcp_conformance import yamlfile
from mcp_conformance.jsondata import Json, Object
from mcp_conformance.spec.revisions import span

FOLDER = Path(__file__).parent / "messages"

# Annotations in a compiled schema.
PROSE = "x-prose"
SAYS = "x-says"

_JSON_TYPES = ("string", "number", "integer", "boolean", "object", "array", "null")


@cache
def catalog(revision: str) -> Object:
    """The sections of all the files, as they stand in one revision."""
    merged: Object = {"methods": {}, "resultTypes": {}, "errors": {}, "types": {}}
    for document in _documents():
        _merge(merged, document, revision)
    return merged


@cache
def _documents() -> list[Object]:
    return [yamlfile.load(path) for path in sorted(FOLDER.glob("*.yaml"))]


def _merge(target: Object, source: Object, revision: str) -> Object:
    for key, value in source.items():
        name, _, revisions = key.partition(" ")
        if revisions and revision not in span(revisions):
            continue
        if name not in target:
            target[name] = _in_revision(value, revision)
        elif isinstance(value, dict) and isinstance(target[name], dict):
            _merge(target[name], value, revision)
        else:
            raise ValueError(f"'{name}' is defined twice for {revision}")
    return target


def _in_revision(value: Json, revision: str) -> Json:
    if isinstance(value, list):
        return [_in_revision(item, revision) for item in value]
    return _merge({}, value, revision) if isinstance(value, dict) else value


def compile_type(notation: Json, types: Object) -> Object:
    """Names are expanded in place, so the schema has no `$ref`."""
    if isinstance(notation, str):
        return _compile_words(notation, types)
    if isinstance(notation, list):
        return {"enum": notation}
    members = {key: value for key, value in notation.items() if not key.startswith("$$")}
    schema: Object = {}
    # A mapping left empty by its spans is still an object.
    if members or not notation:
        schema = {
            "type": "object",
            "required": [key for key in members if not key.endswith("?")],
            "properties": {key.removesuffix("?"): compile_type(value, types) for key, value in members.items()},
        }
    for key, value in notation.items():
        if key == "$$says":
            schema[SAYS] = value
        elif key not in members and key != "$$cases":
            schema.setdefault("allOf", []).append(_compile_condition(key, notation, types))
    return schema


def _compile_words(words: str, types: Object) -> Object:
    if " and " in words:
        return {"allOf": [_compile_words(part, types) for part in words.split(" and ")]}
    if " or " in words:
        parts = [_compile_words(part, types) for part in words.split(" or ")]
        keywords = {keyword: value for part in parts for keyword, value in part.items()}
        return keywords | {"type": [part["type"] for part in parts]}
    match words.split(" of ", 1):
        case ["list", item]:
            return {"type": "array", "items": _compile_words(item, types)}
        case ["map", item]:
            return {"type": "object", "additionalProperties": _compile_words(item, types)}
        case ["any"]:
            return {}
        case ["never"]:
            return {"not": {}}
    return {"type": words} if words in _JSON_TYPES else compile_type(types[words], types)


def _compile_condition(key: str, notation: Object, types: Object) -> Object:
    value = notation[key]
    match key:
        case "$$is":
            return compile_type(value, types)
        case "$$json":
            return dict(value)
        case "$$prose":
            return compile_type(value, types) | {PROSE: True}
        case "$$first":
            return _compile_branches(value, types)
        case "$$by":
            cases = notation["$$cases"]
            branches = [{"if": {value: [name]}, "then": case} for name, case in cases.items()]
            return compile_type({value: list(cases), "$$first": branches}, types)
    raise ValueError(f"'{key}' is not part of the notation")


def _compile_branches(branches: list[Object], types: Object) -> Object:
    """Unlike `anyOf`, if/then/else reports the problems of one branch only."""
    schema: Object = {}
    for branch in reversed(branches):
        schema = {"if": compile_type(branch["if"], types), "then": compile_type(branch["then"], types), "else": schema}
    return schema
