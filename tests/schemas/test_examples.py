import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given, settings
from jsonschema_rs import validator_for

from mcp_conformance.schemas import headers, validity
from mcp_conformance.schemas.examples import Unsatisfiable, boundaries, breaches, example
from tests.schemas.samples import HOSTILE, JUNK, SATISFIABLE, arguments, string

REVISION = "2025-06-18"


def exercise(schema):
    """Calls the whole toolbox, and holds the values that it makes against its own verdicts."""
    flaws = validity.dialect_flaws(schema, REVISION) + validity.pattern_flaws(schema) + headers.header_flaws(schema)
    flaws += validity.dangling_references(schema) + validity.external_references(schema)
    assert all(flaw.text for flaw in flaws + (validity.violations(schema, 1, REVISION) or []))
    with suppress(Unsatisfiable):
        for value in [example(schema), *boundaries(schema)]:
            assert validity.violations(schema, value, REVISION) == []
        for breach in breaches(schema):
            assert validity.violations(schema, breach.value, REVISION)


@pytest.mark.parametrize("name", SATISFIABLE)
def test_usual_schemas_are_satisfied(name):
    assert validity.violations(SATISFIABLE[name], example(SATISFIABLE[name], full=True), REVISION) == []
    exercise(SATISFIABLE[name])


@pytest.mark.parametrize("name", HOSTILE)
def test_hostile_schemas_do_no_harm(name):
    exercise(HOSTILE[name])


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(JUNK)
def test_any_json_is_borne(schema):
    exercise(schema)


@pytest.mark.parametrize("name", ["formats", "addresses"])
def test_formats_are_honoured(name):
    validator = validator_for(SATISFIABLE[name], validate_formats=True, offline=True)
    assert all(map(validator.is_valid, boundaries(SATISFIABLE[name])))


def test_an_example_is_small_and_plausible():
    schema = arguments(a=string(), b={"type": "number"}, c={"type": "boolean"}, d={"default": 4}, e={"examples": [5]})
    schema["properties"]["f"] = {"type": ["null", "integer"], "default": None}
    assert example(schema) == {"a": "example", "b": 1, "c": True, "d": 4, "e": 5}
    assert example(schema, full=True) == example(schema) | {"f": 1}


def test_every_enum_form_of_elicitation_is_answered():
    titled = [{"const": "r", "title": "Red"}, {"const": "g", "title": "Green"}]
    form = arguments(
        plain=string(enum=["r", "g"], default="g"),
        legacy=string(enum=["r", "g"], enumNames=["Red", "Green"]),
        titled=string(oneOf=titled),
        several={"type": "array", "items": string(enum=["r", "g"]), "minItems": 2},
        several_titled={"type": "array", "items": {"anyOf": titled}},
    )
    assert example(form) == {"plain": "g", "legacy": "r", "titled": "r", "several": ["r", "g"], "several_titled": ["r"]}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("callbackURL", "https://example.invalid/"),
        ("image_urls", "https://example.invalid/"),
        ("HostName", "example.invalid"),
        ("email_address", "example@example.invalid"),
        ("ipAddress", "192.0.2.1"),
        ("ghost", "example"),
        ("email_subject", "example"),
    ],
)
def test_addresses_are_reserved_whatever_the_examples(name, expected):
    assert example(arguments(**{name: string(examples=["https://example.com/"])})) == {name: expected}


@pytest.mark.parametrize("name", ["url", "target"])
def test_a_pattern_never_yields_a_real_address(name):
    with pytest.raises(Unsatisfiable, match=f"/{name}"):
        example(arguments(**{name: string(pattern=r"^https://example\.com/")}))


@pytest.mark.parametrize("schema", [False, {"type": "str"}, string(minLength=3, maxLength=2), HOSTILE["huge array"]])
def test_an_impossible_schema_says_so(schema):
    with pytest.raises(Unsatisfiable, match="schema"):
        example(schema)
    assert boundaries(schema) == breaches(schema) == []


def test_boundaries_reach_each_edge():
    schema = arguments(n={"type": "integer", "minimum": 2, "maximum": 9}, s=string(), a={"type": ["array", "null"]})
    found = boundaries(schema)
    assert {value["n"] for value in found} == {2, 9}
    assert any(value["s"] == "" for value in found)
    assert any({"\u2028", "\n", "é"} <= set(value["s"]) for value in found)
    assert all(edge in [value["a"] for value in found] for edge in ([], None))


def test_the_limits_of_an_integer_type_are_not_sent():
    schema = {"type": "integer", "minimum": 1 - 2**53, "maximum": 2**53 - 1}
    assert boundaries(schema) == [1, 0, -1]
    assert {breach.keyword for breach in breaches(schema)} == {"type"}


def test_breaches_tell_harmless_from_harmful():
    schema = arguments(n={"type": "integer", "maximum": 9, "default": 2}, e={"enum": ["a"]}, p=string(pattern="^a$"))
    found = breaches(schema | {"additionalProperties": False})
    assert {(*breach.path, breach.keyword) for breach in found if breach.coercible} == {
        *(("n", "required"), ("n", "type"), ("p", "type"), ("unexpected", "additionalProperties"))
    }
    assert {(*breach.path, breach.keyword) for breach in found if not breach.coercible} == {
        *(("n", "maximum"), ("n", "type"), ("e", "required"), ("e", "enum"), ("e", "type")),
        *(("p", "required"), ("p", "pattern"), ("p", "type")),
    }


def test_examples_need_no_hypothesis():
    code = "import sys, mcp_conformance.schemas.examples as e; e.example({'pattern': 'b+'}); print(*sys.modules)"
    assert "hypothesis" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()
