import pytest

from mcp_conformance import yamlfile
from mcp_conformance.checks.matcher import mismatch
from mcp_conformance.checks.values import resolve
from mcp_conformance.schemas.validity import violations
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.properties import paste


@pytest.mark.parametrize("text", ["é中😀\u2028\n\x85\x7f", "$server", "1e3", "'\"#: {"])
def test_arguments_survive_the_round_trip(text):
    params = {"name": "echo", "arguments": {"text": text, "ratio": 1e-7}}
    written = paste.scenario("case", "2026-07-28", [paste.sending(Request("tools/call", params))])
    [step] = yamlfile.parse(written.removeprefix(paste.INVITATION), "pasted")["scenarios"][0]["steps"]
    assert resolve(step["params"], {}) == params


@pytest.mark.parametrize(
    ("schema", "wrong", "right"),
    [
        ({"type": "integer"}, 1.5, 1),
        ({"type": "integer"}, "private", 1),
        ({"required": ["a"]}, {"b": "private"}, {"a": 1}),
        ({"properties": {}, "additionalProperties": False}, {"b": "private"}, {}),
        ({"items": {"enum": ["a"]}}, ["a", "$b"], ["a"]),
        ({"maxLength": 3}, "private" * 9, "abc"),
    ],
)
def test_a_pattern_shows_the_flaw_and_no_more(schema, wrong, right):
    pattern = paste.showing(violations(schema, wrong, "2026-07-28")[0], wrong)
    assert not mismatch(pattern, wrong, {})
    assert mismatch(pattern, right, {})
    assert "private" not in str(pattern)
