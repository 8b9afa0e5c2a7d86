import socket

import pytest

from mcp_conformance.schemas import validity
from mcp_conformance.schemas.validity import dialect_flaws, known_dialect, pattern_flaws, violations
from tests.schemas.samples import DRAFT_07, HOSTILE, SATISFIABLE, arguments, nested, string

OLD, NEW = "2025-06-18", "2026-07-28"


def paths(flaws):
    return [flaw.path for flaw in flaws]


@pytest.mark.parametrize("name", SATISFIABLE)
def test_lawful_schemas_have_no_flaws(name):
    schema = SATISFIABLE[name]
    assert dialect_flaws(schema, NEW) + pattern_flaws(schema) + validity.dangling_references(schema) == []


@pytest.mark.parametrize("dialect", [{}, {"$schema": DRAFT_07}])
def test_a_flaw_is_reported_once_at_its_keyword(dialect):
    schema = dialect | arguments(a={"items": {"type": "str"}}, b={"required": True}, c=3)
    assert set(paths(flaws := dialect_flaws(schema, NEW))) == {
        ("properties", "a", "items", "type"),
        ("properties", "b", "required"),
        ("properties", "c"),
    }
    assert len(flaws) == 3


def test_older_revisions_have_no_default_dialect():
    schema = {"items": [string()]}
    assert paths(dialect_flaws(schema, "2025-11-25")) == [("items",)]
    assert dialect_flaws(schema, OLD) == []
    assert paths(violations(schema, [1], OLD)) == [(0,)]
    assert violations(schema, [1], NEW) is None


@pytest.mark.parametrize("uri", [DRAFT_07, DRAFT_07[:-1], "https://json-schema.org/draft-07/schema"])
def test_a_dialect_has_several_spellings(uri):
    schema = {"$schema": uri, "items": [string()]}
    assert known_dialect(schema)
    assert dialect_flaws(schema, NEW) == []
    assert paths(violations(schema, [1], NEW)) == [(0,)]


def test_nothing_is_fetched():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/schema"
        assert not known_dialect({"$schema": url})
        assert dialect_flaws({"$schema": url}, NEW) == []
        assert violations({"$schema": url}, 1, NEW) is None
        assert violations({"$ref": url}, 1, NEW) is None
        violations({"items": {"$id": url + "2", "$schema": url}}, 1, NEW)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_foreign_patterns_are_no_dialect_flaw():
    schema = {"pattern": "(?P<a>x)", "patternProperties": {"[": {}, r"\p{L}": {}}, "default": {"pattern": "["}}
    assert dialect_flaws(schema, NEW) == []
    assert paths(pattern_flaws(schema)) == [("pattern",), ("patternProperties", "[")]


def test_references_are_dangling_or_external():
    schema = arguments(a={"$ref": "#/$defs/A"}, b={"$ref": "b.json"}, c={"$dynamicRef": "#c"}, d={"$ref": "#"})
    assert paths(validity.dangling_references(schema)) == [
        ("properties", "a", "$ref"),
        ("properties", "c", "$dynamicRef"),
    ]
    assert paths(validity.external_references(schema)) == [("properties", "b", "$ref")]


@pytest.mark.parametrize(
    "keywords",
    [{"type": "integer"}, {"enum": [1]}, {"const": 1}, {"pattern": r"^[\d-.]$"}, {"maxLength": 1}, {"not": {}}],
)
def test_a_violation_names_the_keyword_and_not_the_value(keywords):
    [flaw] = violations(arguments(a=keywords), {"a": "secret"}, NEW)
    assert flaw.path == ("a",)
    assert f"`{next(iter(keywords))}`" in flaw.text
    assert "secret" not in flaw.text


def test_a_union_reports_the_branch_that_was_meant():
    assert paths(violations(SATISFIABLE["tagged union"], {"kind": "b", "size": "1"}, NEW)) == [("size",)]


def test_formats_are_not_asserted():
    assert violations({"$schema": DRAFT_07, "format": "email"}, "x", NEW) == []


def test_surrogates_and_infinity_are_judged():
    assert violations(string(maxLength=1), "\ud800", NEW) == []
    assert violations({"type": "number"}, float("inf"), NEW) == []


def test_a_pattern_that_gives_up_is_no_verdict():
    assert violations(HOSTILE["catastrophic pattern"], "a" * 60, NEW) is None


def test_multiplying_alternatives_still_get_a_verdict():
    schema = {"anyOf": [{"type": "array", "items": {"$ref": "#"}}] * 2}
    assert paths(violations(schema, nested(lambda inner: [inner], 100, 1), NEW)) == [()]


def test_recursion_that_would_overflow_the_stack_is_no_verdict():
    schema = nested(lambda inner: {"anyOf": [inner]}, 50, {"type": "array", "items": {"$ref": "#"}})
    assert violations(schema, [[]], NEW) == []
    assert violations(schema, nested(lambda inner: [inner], 190, 1), NEW) is None
    assert violations(HOSTILE["loop"], 1, NEW) is None


@pytest.mark.parametrize(
    ("schema", "value", "fits"),
    [
        ({"$schema": DRAFT_07, "contentEncoding": "base64", "contentMediaType": "application/json"}, "a b!", True),
        ({"dependencies": {"a": ["b"]}}, {"a": 1}, True),
        ({"$schema": DRAFT_07, "dependencies": {"a": ["b"]}}, {"a": 1}, False),
        ({"pattern": r"\bcat\b"}, "écat", True),
        ({"pattern": r"\bcat\b"}, "scat", False),
    ],
)
def test_only_what_its_dialect_asserts_counts_against_a_value(schema, value, fits):
    assert (violations(schema, value, "2026-07-28") == []) == fits
