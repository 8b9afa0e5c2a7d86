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
    a mapping    an object's members, optional with `?`; other members are always valid. These keys add conditions:
        $$is          a type that it also has
        $$by, $$cases a member, and the type that each of its allowed values selects
        $$branches    a list of {if: type, then: type}; the first `if` that fits decides
        $$schema      plain JSON Schema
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


def schema_for(revision: str, *notations: Json) -> Object:
    """The schema of a value that has all these types."""
    compiler = _Compiler(catalog(revision)["types"])
    return {"allOf": list(map(compiler.compile, notations)), "$defs": compiler.named}


class _Compiler:
    def __init__(self, types: Object) -> None:
        self._types = types
        self.named: Object = {}  # written out at each use, they would double the validators' memory

    def compile(self, notation: Json) -> Object:
        if isinstance(notation, str):
            return self._words(notation)
        if isinstance(notation, list):
            return {"enum": notation}
        members = {key: value for key, value in notation.items() if not key.startswith("$$")}
        schema: Object = {}
        # A mapping left empty by its spans is still an object.
        if members or not notation:
            schema = {
                "type": "object",
                "required": [key for key in members if not key.endswith("?")],
                "properties": {key.removesuffix("?"): self.compile(value) for key, value in members.items()},
            }
        for key, value in notation.items():
            if key == "$$says":
                schema[SAYS] = value
            elif key not in members and key != "$$cases":
                schema.setdefault("allOf", []).append(self._condition(key, notation))
        return schema

    def _words(self, words: str) -> Object:
        if " and " in words:
            return {"allOf": list(map(self._words, words.split(" and ")))}
        if " or " in words:
            parts = list(map(self._words, words.split(" or ")))
            keywords = {keyword: value for part in parts for keyword, value in part.items()}
            return keywords | {"type": [part["type"] for part in parts]}
        match words.split(" of ", 1):
            case ["list", item]:
                return {"type": "array", "items": self._words(item)}
            case ["map", item]:
                return {"type": "object", "additionalProperties": self._words(item)}
            case ["any"]:
                return {}
            case ["never"]:
                return {"not": {}}
            case [name] if name in _JSON_TYPES:
                return {"type": name}
        if words not in self.named:
            self.named[words] = self.compile(self._types[words])
        return {"$ref": f"#/$defs/{words}"}

    def _condition(self, key: str, notation: Object) -> Object:
        value = notation[key]
        match key:
            case "$$is":
                return self.compile(value)
            case "$$schema":
                return dict(value)
            case "$$prose":
                return self.compile(value) | {PROSE: True}
            case "$$branches":
                return self._branches(value)
            case "$$by":
                cases = notation["$$cases"]
                branches = [{"if": {value: [name]}, "then": case} for name, case in cases.items()]
                return self.compile({value: list(cases), "$$branches": branches})
        raise ValueError(f"'{key}' is not part of the notation")

    def _branches(self, branches: list[Object]) -> Object:
        """Unlike `anyOf`, if/then/else reports the problems of one branch only."""
        schema: Object = {}
        for branch in reversed(branches):
            schema = {"if": self.compile(branch["if"]), "then": self.compile(branch["then"]), "else": schema}
        return schema
