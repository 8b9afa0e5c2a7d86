import json

import pytest
from hypothesis import find, given, settings

from mcp_conformance.schemas.validity import violations
from mcp_conformance.servers.properties.strategies import Unsatisfiable, values
from tests.schemas.samples import HOSTILE, SATISFIABLE, arguments, string

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=20)


def sample(schema):
    drawn = []

    @SEEDED
    @given(values(schema))
    def collect(value):
        drawn.append(value)

    collect()
    return drawn


@pytest.mark.parametrize("name", SATISFIABLE)
def test_values_are_valid_varied_and_modest(name):
    drawn = sample(SATISFIABLE[name])
    assert all(violations(SATISFIABLE[name], value, "2026-07-28") == [] for value in drawn)
    texts = set(map(json.dumps, drawn))
    assert len(texts) > 1
    assert max(map(len, texts)) < 3000


def test_addresses_are_reserved():
    for value in sample(arguments(url=string(), contact=string(format="email"))):
        assert ".invalid/" in value["url"]
        assert value["contact"].endswith(".invalid")


def test_a_failure_shrinks_to_the_smallest_case():
    schema = {"type": "object", "properties": {"a": {"type": "integer"}, "b": string()}}
    thorough = settings(SEEDED, max_examples=200)
    assert find(values(schema), lambda value: value.get("a", 0) > 5, settings=thorough) == {"a": 6}


def test_an_impossible_schema_is_refused_before_any_draw():
    with pytest.raises(Unsatisfiable, match="modest size"):
        values(HOSTILE["huge string"])
