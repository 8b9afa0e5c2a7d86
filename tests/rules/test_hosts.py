import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcp_conformance.rules.server.hosts import HOSTS, host_findings, host_rules, tool_summary


def tool(name="find", description="Finds.", **keywords):
    return {"name": name, "description": description, "inputSchema": {"type": "object", "properties": {}, **keywords}}


def taking(schema, name="q"):
    return tool(properties={name: schema})


def named(length):
    return tool("n" * length)


def tripped(subject, server="shop"):
    """The subject is a tool, a list of tools or the server's instructions."""
    tools = {dict: [subject], list: subject, str: []}[type(subject)]
    findings = host_findings(server, tools, subject if isinstance(subject, str) else "")
    return {finding.rule: finding for found in findings.values() for finding in found}


ARRAYS = taking({"type": "array"}), taking({"type": "array", "items": {}})
UNIONS = tool(anyOf=[{}]), taking({"anyOf": [{}]}, name="anyOf")
ROOTS = tool(type="string"), tool()
# For each rule, what trips it and the nearest thing that does not.
CASES = {
    "vscode.tool-count": ([tool()] * 129, [tool()] * 128),
    "vscode.name-length": (named(56), named(55)),
    "vscode.name-characters": (tool("a.b"), tool("a-b")),
    "vscode.description-missing": (tool(description=""), tool()),
    "vscode.invalid-draft-07": (taking({"exclusiveMinimum": True}), taking({"items": [{}], "prefixItems": [{}]})),
    "vscode.array-items": ARRAYS,
    "vscode.root-object": ROOTS,
    "vscode.root-keywords": UNIONS,
    "vscode.required-property": (tool(required=["q"]), tool(required=["q"], properties={"q": True})),
    "visual-studio.name": (tool("a.b"), named(128)),
    "visual-studio.open-object": (
        taking({"type": "object"}),
        taking({"type": "object", "additionalProperties": False}),
    ),
    "claude.name": (tool("find\n"), named(128)),
    "claude.name-length": (named(118), named(117)),
    "claude.parameter-name": (taking({}, "ids[]"), taking({"properties": {"ids[]": {}}}, "a.b")),
    "claude.invalid-2020-12": (
        tool(items=[{}]),
        tool(items=[{}], **{"$schema": "http://json-schema.org/draft-07/schema"}),
    ),
    "claude.output-dialect": (
        tool() | {"outputSchema": {"$schema": "http://json-schema.org/draft-07/schema#"}},
        tool() | {"outputSchema": {"$schema": "https://json-schema.org/draft/2020-12/schema"}},
    ),
    "claude.root-keywords": UNIONS,
    "claude.description-length": (tool(description="d" * 2049), tool(description="d" * 2048)),
    "claude.instructions-length": ("i" * 2049, "i" * 2048),
    "cursor.name-length": (named(56), named(55)),
    "cursor.tool-count": ([tool()] * 81, [tool()] * 80),
    "openai.name": (named(65), named(64)),
    "openai.tool-count": ([tool()] * 129, [tool()] * 128),
    "openai.root-object": ROOTS,
    "openai.root-keywords": UNIONS,
    "openai.root-properties": (tool() | {"inputSchema": {"type": "object"}}, tool()),
    "openai.array-items": ARRAYS,
    "gemini.name": (tool("2fa"), tool("_a.b:c-2")),
    "gemini.name-length": (named(55), named(54)),
    "gemini.tool-count": ([tool()] * 513, [tool()] * 512),
    "gemini.parameter-name": (taking({}, "a-b"), taking({}, "a_b")),
    "gemini.keywords": (taking({"const": 1}), taking({"default": {"const": 1}}, name="const")),
    "gemini.type-list": (taking({"type": ["string", "null"]}), taking({"type": "string"})),
    "gemini.object-properties": (taking({"type": "object"}), taking({"type": "object", "properties": {"a": {}}})),
    "gemini.parameter-type": (taking({"$ref": "#"}), taking({"anyOf": [{"type": "string"}, {"type": "null"}]})),
    "gemini.ref-siblings": (taking({"$ref": "#", "title": "Q"}), taking({"$ref": "#", "description": "Q"})),
    "gemini.array-items": ARRAYS,
}


@pytest.mark.parametrize("rule", host_rules(), ids=lambda rule: rule["id"])
def test_each_rule(rule):
    breaking, valid = CASES[rule["id"]]
    finding = tripped(breaking)[rule["id"]]
    assert rule["id"] not in tripped(valid)
    assert finding.tool == (breaking["name"] if isinstance(breaking, dict) else "")
    assert not (finding.binding and finding.evidence == "issue")
    assert rule["evidence"] in ("doc", "source", "copy", "issue")
    assert rule["effect"] in ("refuses", "drops", "changes", "warns", "depends")
    assert rule["source"].startswith("https://")
    assert re.fullmatch(r"20\d\d-\d\d", rule["date"])


def test_the_manual_lists_each_rule_as_binding_or_not():
    manual = (Path(__file__).parents[2] / "docs/hosts.md").read_text(encoding="utf-8")
    listed = dict(re.findall(r"^\| `([\w-]+\.[\w-]+)` \|.*\| (yes|no) \|$", manual, re.MULTILINE))
    assert listed == {rule: "yes" if tripped(CASES[rule][0])[rule].binding else "no" for rule in CASES}


def test_a_plain_tool_suits_every_host():
    assert host_findings("shop", [taking({"type": "string"})], "Sells.") == {host: [] for host in HOSTS}


def test_vs_code_shortens_a_long_server_name():
    assert "vscode.name-length" not in tripped(named(46), server="s" * 40)
    assert "vscode.name-length" in tripped(named(47), server="s" * 40)


def test_vs_code_looks_for_arrays_only_where_its_own_walk_goes():
    assert "vscode.array-items" not in tripped(tool(**{"$defs": {"list": {"type": "array"}}}))
    finding = tripped(taking({"anyOf": [{"type": "array", "items": False}]}, name="$defs"))["vscode.array-items"]
    assert finding.message.startswith("inputSchema/properties/$defs/anyOf/0 is an array")
    assert finding.binding


def test_summary():
    parameters = {"bare": {}, "told": {"description": "T"}, "typed": {"$ref": "#/$defs/kind"}}
    large = tool("large", " ", properties=parameters, **{"$defs": {"kind": {"description": "K"}}})
    summary = tool_summary([{"name": "é", "description": "d"}, large])
    assert (summary.count, list(summary.largest), summary.largest["é"]) == (2, ["large", "é"], 31)
    assert (summary.bytes, summary.undescribed) == (sum(summary.largest.values()), ["large", "large.bare"])


WORDS = st.sampled_from(["type", "object", "array", "properties", "required", "items", "$ref", "$schema", "\ud800"])
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=4),
    max_leaves=12,
)


@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(st.fixed_dictionaries({}, optional={"name": JUNK, "description": JUNK, "inputSchema": JUNK}))
def test_any_json_is_borne(junk):
    assert tuple(host_findings("shop", [junk], "")) == HOSTS
    assert tool_summary([junk]).count == 1
