"""The dialects of JSON Schema, and validators for them that stay offline and bear any input."""

import json
import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NoReturn
from urllib.parse import quote

import jsonschema_rs

from mcp_conformance.jsondata import Json, dig, pointer
from mcp_conformance.schemas.cost import can_compile, deepest_value
from mcp_conformance.schemas.walk import Path, subschemas

_FIRST_REVISION_WITH_DEFAULT = "2025-11-25"
_DOCUMENT_URI = "https://schema.invalid/root"
_PATTERN_LIMITS = jsonschema_rs.FancyRegexOptions(backtrack_limit=100_000)
_SURROGATE = re.compile("[\ud800-\udfff]")
_ESCAPE_OR_CLASS = re.compile(r"\\.|\[(?:\\.|[^\]\\])*\]?")
_BOUNDARY = "(?:(?<![0-9A-Za-z_])(?=[0-9A-Za-z_])|(?<=[0-9A-Za-z_])(?![0-9A-Za-z_]))"
_PRIVATE_PLANE = 0xF0000


@dataclass(frozen=True)
class Dialect:
    name: str
    uri: str
    validator_class: type[jsonschema_rs.Validator]


DRAFT_07 = Dialect("draft-07", "http://json-schema.org/draft-07/schema#", jsonschema_rs.Draft7Validator)
DEFAULT = Dialect("2020-12", "https://json-schema.org/draft/2020-12/schema", jsonschema_rs.Draft202012Validator)
_DIALECTS = (
    Dialect("draft-04", "http://json-schema.org/draft-04/schema#", jsonschema_rs.Draft4Validator),
    Dialect("draft-06", "http://json-schema.org/draft-06/schema#", jsonschema_rs.Draft6Validator),
    DRAFT_07,
    Dialect("2019-09", "https://json-schema.org/draft/2019-09/schema", jsonschema_rs.Draft201909Validator),
    DEFAULT,
)


def dialects(schema: Json, revision: str) -> list[Dialect]:
    """The dialects in which a schema may be read, likeliest first; none if it declares one that we do not know."""
    declared = dig(schema, "$schema")
    if isinstance(declared, str):
        return [dialect for dialect in _DIALECTS if _bare(dialect.uri) == _bare(declared)]
    return [DEFAULT] if revision >= _FIRST_REVISION_WITH_DEFAULT else [DEFAULT, DRAFT_07]


def _bare(uri: str) -> str:
    return uri.removeprefix("https://").removeprefix("http://").removeprefix("www.").rstrip("#/")


def portable(value: Json) -> Json:
    """A copy that the validator can read: it refuses lone surrogates, and takes 1e999 for null."""
    text = _SURROGATE.sub(lambda found: chr(_PRIVATE_PLANE + ord(found[0])), json.dumps(value, ensure_ascii=False))
    return json.loads(text, parse_constant=lambda name: -sys.float_info.max if "-" in name else sys.float_info.max)


@cache
def meta_validator(dialect: Dialect) -> jsonschema_rs.Validator:
    return dialect.validator_class({"$ref": dialect.uri}, offline=True, validate_formats=False)


def pattern_validator(pattern: str) -> jsonschema_rs.Validator:
    schema = {"pattern": escape_dashes(portable(pattern))}
    return DEFAULT.validator_class(schema, offline=True, pattern_options=_PATTERN_LIMITS)


def escape_dashes(pattern: str) -> str:
    r"""`[\w-.]` is common, and means `[\w\-.]` wherever it is allowed, but the validator refuses it."""
    return re.sub(r"(\\[wds])-|\\.", lambda found: found[1] + r"\-" if found[1] else found[0], pattern)


def _with_ascii_boundaries(pattern: str) -> str:
    r"""To the validator, but not to ECMA-262, `\b` takes any letter for part of a word."""
    return _ESCAPE_OR_CLASS.sub(lambda found: _BOUNDARY if found[0] == r"\b" else found[0], pattern)


class Compiled:
    """A schema read in one dialect. Raises ValueError if it is invalid, too deep or refers to what it lacks."""

    def __init__(self, schema: Json, dialect: Dialect) -> None:
        self.schema = schema = portable(schema)
        self._dialect = dialect
        self._validators: dict[Path, jsonschema_rs.Validator] = {}
        self.deepest_value = deepest_value(schema)
        if not (meta_validator(dialect).is_valid(schema) and self.deepest_value and can_compile(schema)):
            raise ValueError(f"the schema cannot be used as {dialect.name}")
        for _, subschema in subschemas(schema):
            # Generators leave names such as Page<Item> unescaped, which clients accept.
            if isinstance(subschema.get("$ref"), str):
                uri, mark, fragment = subschema["$ref"].partition("#")
                subschema["$ref"] = uri + mark + quote(fragment, safe="/%$")
            if isinstance(subschema.get("pattern"), str):
                subschema["pattern"] = _with_ascii_boundaries(escape_dashes(subschema["pattern"]))
            # The validator asserts these, though they only describe a value, or are no longer keywords.
            subschema.pop("contentEncoding", None)
            subschema.pop("contentMediaType", None)
            if not dialect.name.startswith("draft"):
                subschema.pop("dependencies", None)
        if isinstance(schema, dict):
            schema["$schema"] = dialect.uri
        self._registry = jsonschema_rs.Registry([(_DOCUMENT_URI, schema)], retriever=_refuse)
        self.at(())

    def at(self, path: Path) -> jsonschema_rs.Validator:
        """The validator of the subschema at a path."""
        if path not in self._validators:
            self._validators[path] = self._dialect.validator_class(
                {"$ref": f"{_DOCUMENT_URI}#{quote(portable(pointer(path)))}"},
                registry=self._registry,
                offline=True,
                validate_formats=False,
                pattern_options=_PATTERN_LIMITS,
            )
        return self._validators[path]


def _refuse(uri: str) -> NoReturn:
    raise ValueError("references are never fetched")


def readings(schema: Json, revision: str) -> list[Compiled]:
    """The schema in each dialect in which it can be used."""
    try:
        return _readings(json.dumps(schema), tuple(dialects(schema, revision)))
    except RecursionError:
        return []


@lru_cache(maxsize=128)  # a tool's schemas are used for each of its calls
def _readings(text: str, candidates: tuple[Dialect, ...]) -> list[Compiled]:
    usable = []
    for dialect in candidates:
        with suppress(ValueError, RecursionError, jsonschema_rs.ReferencingError):
            usable.append(Compiled(json.loads(text), dialect))
    return usable
