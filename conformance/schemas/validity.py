"""Judges a schema, and a value against a schema."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

import jsonschema_rs
from jsonschema_rs import ValidationError
from jsonschema_rs import ValidationErrorKind as Kind

from mcp_conformance.jsondata import ALIAS, Json, as_object, brief, pointer, type_of
from mcp_conformance.schemas.cost import can_explain, depth
from mcp_conformance.schemas.dialects import (
    Compiled,
    Dialect,
    dialects,
    escape_dashes,
    meta_validator,
    portable,
    readings,
)
from mcp_conformance.schemas.walk import REFERENCES, Path, SchemaDocument, subschemas
from mcp_conformance.spec.revisions import REVISIONS

_REGEX_FORMAT = jsonschema_rs.Draft202012Validator({"format": "regex"}, validate_formats=True, offline=True)


@dataclass(frozen=True)
class Flaw:
    """What is wrong, and where. The text reads on from the place: "/a/b" + " breaks ..."."""

    path: Path
    text: str
    keyword: str = ""  # the one that a value breaks
    lacks: str = ""  # for `required`: the member

    def within(self, document: str) -> str:
        return f"{document}{pointer(self.path)} {self.text}"


def known_dialect(schema: Json) -> bool:
    return bool(dialects(schema, REVISIONS[-1]))


def dialect_flaws(schema: Json, revision: str) -> list[Flaw]:
    """Where a schema is invalid in its dialect. Nothing for an unknown dialect, or a schema too deep to read."""
    try:
        return min((_meta_flaws(schema, dialect) for dialect in dialects(schema, revision)), key=len, default=[])
    except (ValueError, RecursionError):
        return []


def _meta_flaws(schema: Json, dialect: Dialect) -> list[Flaw]:
    with suppress(ValueError):  # only a schema that fails needs the slow copy
        if meta_validator(dialect).is_valid(schema):
            return []
    flaws: dict[Path, Flaw] = {}
    for error in _causes(meta_validator(dialect).iter_errors(portable(schema))):
        path = tuple(error.instance_path)
        flaws.setdefault(
            path, Flaw(path, f"is {brief(error.instance, 40)}, which {dialect.name} forbids{_hint(error)}")
        )
    return list(flaws.values())


def pattern_flaws(schema: Json) -> list[Flaw]:
    """The patterns that are not ECMA-262 regular expressions."""
    patterns: list[tuple[Path, Json]] = []
    for path, subschema in subschemas(schema):
        patterns.append(((*path, "pattern"), subschema.get("pattern")))
        patterns += [((*path, "patternProperties", key), key) for key in as_object(subschema.get("patternProperties"))]
    return [
        Flaw(path, f"is not an ECMA-262 regular expression: {brief(pattern)}")
        for path, pattern in patterns
        if isinstance(pattern, str) and not _REGEX_FORMAT.is_valid(escape_dashes(portable(pattern)))
    ]


def dangling_references(schema: Json) -> list[Flaw]:
    """The references into the schema itself that lead to no schema."""
    return [
        Flaw((*path, keyword), f"refers to {brief(reference)}, where there is no schema")
        for document, path, keyword, reference in _references(schema)
        if not document.is_external(path, reference) and document.resolve(path, reference) is None
    ]


def external_references(schema: Json) -> list[Flaw]:
    """The references to other documents."""
    return [
        Flaw((*path, keyword), f"refers to {brief(reference)}, which is outside the schema")
        for document, path, keyword, reference in _references(schema)
        if document.is_external(path, reference)
    ]


def _references(schema: Json) -> Iterator[tuple[SchemaDocument, Path, str, str]]:
    document = None
    for path, subschema in subschemas(schema):
        for keyword in REFERENCES:
            if isinstance(subschema.get(keyword), str):
                document = document or SchemaDocument(schema)
                yield document, path, keyword, subschema[keyword]


def violations(schema: Json, value: Json, revision: str) -> list[Flaw] | None:
    """Where a value breaks a schema, or None if that cannot be known. Formats are not asserted."""
    usable = readings(schema, revision)
    return compiled_violations(usable, value) if usable else None


def compiled_violations(usable: list[Compiled], value: Json) -> list[Flaw] | None:
    """The same, for a schema that is used again and again. A value that fits any reading of it passes."""
    try:
        value = portable(value)
        if depth(value) > usable[0].deepest_value:
            return None
        if any(reading.at(()).is_valid(value) for reading in usable):
            return []
        if not can_explain(usable[0].schema, value):
            return [Flaw((), "breaks the schema, which has too many alternatives to say where")]
        errors = list(usable[0].at(()).iter_errors(value))
        if any(map(_gave_up, errors)) or all(map(_is_about_an_alias, _causes(errors))):
            return None
        return list(dict.fromkeys(flaw for error in _causes(errors) for flaw in _value_flaws(error)))
    except (ValueError, RecursionError):
        return None


def _branches(error: ValidationError) -> list[list[ValidationError]]:
    return error.kind.context if isinstance(error.kind, Kind.AnyOf | Kind.OneOfNotValid) else []


def _gave_up(error: ValidationError) -> bool:
    within = (inner for branch in _branches(error) for inner in branch)
    return isinstance(error.kind, Kind.BacktrackLimitExceeded) or any(map(_gave_up, within))


def _is_about_an_alias(error: ValidationError) -> bool:
    """The secret that a recording hides may have had the right form."""
    is_alias = isinstance(error.instance, str) and ALIAS.search(error.instance)
    return bool(is_alias) and not isinstance(error.kind, Kind.Type)


def _causes(errors: Iterable[ValidationError]) -> Iterator[ValidationError]:
    """The errors, with each union replaced by the one branch that the value was evidently meant for."""
    for error in errors:
        level = len(error.instance_path)
        meant = [branch for branch in _branches(error) if not any(_rules_out(inner, level) for inner in branch)]
        yield from _causes(meant[0]) if len(meant) == 1 else [error]


def _rules_out(error: ValidationError, union_depth: int) -> bool:
    below = len(error.instance_path) - union_depth
    is_tag = isinstance(error.kind, Kind.Constant) or (
        isinstance(error.kind, Kind.Enum) and len(error.kind.options) == 1
    )
    return (is_tag and below <= 1) or (isinstance(error.kind, Kind.Type) and below == 0)


def _value_flaws(error: ValidationError) -> list[Flaw]:
    path, keyword = tuple(error.instance_path), error.kind.name
    text = f"breaks `{keyword}`{_hint(error)}"
    match error.kind:
        case Kind.AdditionalProperties(names) | Kind.UnevaluatedProperties(names):
            return [Flaw((*path, name), f"{text}: no such member is allowed", "false") for name in names]
        case Kind.Type():
            return [Flaw(path, f"{text}, not {type_of(error.instance)}", "type")]
        case Kind.Required(name):
            return [Flaw(path, text, "required", lacks=name)]
        case Kind.FalseSchema():
            return [Flaw(path, "breaks `false`: no value is allowed here", "false")]
    return [Flaw(path, text, keyword)]


def _hint(error: ValidationError) -> str:
    """What the schema asks for, with nothing from the value."""
    match error.kind:
        case Kind.Type(types):
            return f": it must be {' or '.join(types)}"
        case Kind.Required(name):
            return f": it lacks {brief(name)}"
        case Kind.Enum(options):
            return f": it must be one of {brief(options)}"
        case Kind.Constant(expected):
            return f": it must be {brief(expected)}"
        case Kind.Pattern(pattern):
            return f": it must match {brief(pattern)}"
        case Kind.UniqueItems():
            return ": its items must differ"
        case Kind.AnyOf() | Kind.OneOfNotValid():
            return ": it fits none of the alternatives"
        case Kind.OneOfMultipleValid():
            return ": it fits more than one alternative"
    limit = getattr(error.kind, "limit", None)
    return "" if limit is None else f": the limit is {brief(limit)}"
