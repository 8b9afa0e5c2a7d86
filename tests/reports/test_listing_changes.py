import hypothesis
import jsonschema
import pytest
from hypothesis import strategies as st

from mcp_conformance.reports.compare import diff
from mcp_conformance.reports.listing_changes import listing_changes
from mcp_conformance.reports.model import Server
from mcp_conformance.reports.schema_changes import input_changes
from tests.reports.samples import report

TEXT, NUMBER, INTEGER, NULL = ({"type": name} for name in ("string", "number", "integer", "null"))
SAME, WIDER = "compatible: inputSchema changed in no way", "compatible: input accepts more than before"


def record(*required, **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def shape(kind, **properties):
    return record("kind", kind={"const": kind}, **properties)


def tree(leaf):
    node = record(value=leaf, children={"type": "array", "items": {"$ref": "#/$defs/node"}})
    return {"$ref": "#/$defs/node/properties/children", "$defs": {"node": node}}


def changes(old, new):
    found = listing_changes({"tool": {"t": old}}, {"tool": {"t": new}})
    return [f"{effect}: {text.removeprefix('tool t: ')}" for effect, text in found]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (record(a=TEXT), record("a", a=TEXT), "breaking: input.a is now required"),
        (record(), record("a", a=TEXT), "breaking: input.a is new and required"),
        (record(), record(a=TEXT), "compatible: input.a was added"),
        (record(a=TEXT), record(), "breaking: input.a was removed"),
        (record(a=NUMBER), record(a=INTEGER), "breaking: input.a changed its type from number to integer"),
        (record(a=INTEGER), record(a=NUMBER), "compatible: input.a accepts more"),
        (record(a={"anyOf": [TEXT, NULL]}), record(a={"type": ["null", "string"]}), SAME),
        (record(a={"anyOf": [TEXT, NULL]}), record(a=TEXT), "breaking: input.a changed its type from string or null"),
        ({"enum": ["a", "b", "c"]}, {"enum": ["a"]}, 'breaking: input no longer accepts "b", "c"'),
        ({"enum": ["a", "b"]}, {"oneOf": [{"const": "b"}, {"const": "a"}, {"const": "c"}]}, WIDER),
        ({"enum": ["ab"]}, TEXT | {"maxLength": 2}, WIDER),
        (TEXT, {"enum": ["a"]}, 'breaking: input is now limited to ["a"]'),
        (TEXT | {"maxLength": 9}, TEXT | {"maxLength": 5}, "breaking: input changed its limit"),
        (INTEGER | {"exclusiveMinimum": 0}, INTEGER | {"minimum": 1}, SAME),
        (NUMBER | {"minimum": 0}, NUMBER | {"exclusiveMinimum": 0}, "breaking: input changed its limit"),
        (INTEGER | {"multipleOf": 4}, INTEGER | {"multipleOf": 2}, WIDER),
        (TEXT, TEXT | {"pattern": "^a"}, "breaking: input changed its pattern from none"),
        (TEXT | {"pattern": "^b"}, TEXT | {"pattern": "^a"}, "unknown: input changed its pattern"),
        (record(), record() | {"not": {"required": ["a"]}}, "unknown: input changed its `not`"),
        (record(a={"$ref": "other.json"}), record(a=TEXT), "unknown: input.a has another reference"),
        (record(), record() | {"additionalProperties": False}, "breaking: input no longer accepts properties"),
        (record(a=TEXT), record(a={"$ref": "#/$defs/a"}) | {"$defs": {"a": TEXT}}, SAME),
        (record("a", a=TEXT, b=TEXT), {"allOf": [record("a", a=TEXT), record(b=TEXT)]}, SAME),
        ({"prefixItems": [TEXT, INTEGER]}, {"prefixItems": [TEXT, TEXT]}, "breaking: input[1] changed its type"),
        ({"items": [TEXT], "additionalItems": NULL}, {"prefixItems": [TEXT], "items": NULL}, SAME),
        ({"items": TEXT, "maxItems": 1}, {"prefixItems": [TEXT], "items": False, "maxItems": 1}, SAME),
        (INTEGER | {"minimum": 1, "maximum": 3}, {"enum": [3, 2, 1]}, SAME),
        (INTEGER | {"minimum": 1, "maximum": 3}, {"enum": [1, 2, 4]}, "breaking: input is now limited"),
        (tree(TEXT), tree(INTEGER), "breaking: input[].value changed its type"),
        (
            record(a={"type": "array", "items": record(b=TEXT)}),
            record(a={"type": "array", "items": record("b", b=TEXT)}),
            "breaking: input.a[].b is now required",
        ),
        ({"oneOf": [shape("a"), shape("b")]}, {"oneOf": [shape("b"), shape("a"), shape("c")]}, WIDER),
        ({"oneOf": [shape("a"), shape("b")]}, shape("a"), 'breaking: input no longer accepts an object with {"kind"'),
        (
            {"anyOf": [record("a", a=TEXT), record("b", b=TEXT)]},
            {"anyOf": [record("a", a=TEXT), record("b", b=INTEGER)]},
            "breaking: input.b changed its type",
        ),
        (
            NUMBER,
            {"anyOf": [NUMBER | {"minimum": 0}, NUMBER | {"maximum": 0}]},
            "unknown: input has other alternatives",
        ),
        (NUMBER, {"oneOf": [NUMBER, NUMBER | {"minimum": 0}]}, "unknown: input has other alternatives in its oneOf"),
        (TEXT, {"allOf": [{"anyOf": [TEXT, NULL]}] * 20}, "unknown: input changed, and is too complex"),
        (record(a=TEXT | {"description": "x"}), record(a=TEXT), "compatible: input.a has a reworded description"),
    ],
)
def test_inputs(old, new, expected):
    found = changes({"inputSchema": old}, {"inputSchema": new})
    assert [text[: len(expected)] for text in found] == [expected], found


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            {"outputSchema": record("a", a=TEXT)},
            {"outputSchema": record(a=TEXT)},
            "breaking: output.a may now be missing",
        ),
        ({"outputSchema": record("a", a=TEXT)}, {"outputSchema": record()}, "breaking: output.a was removed"),
        ({"outputSchema": record()}, {"outputSchema": record("a", a=TEXT)}, "compatible: output.a was added"),
        ({"outputSchema": {"enum": [1]}}, {"outputSchema": {"enum": [1, 2]}}, "breaking: output may now be 2"),
        (
            {"outputSchema": INTEGER},
            {"outputSchema": NUMBER},
            "breaking: output changed its type from integer to number",
        ),
        ({"outputSchema": TEXT}, {}, "breaking: no longer has an outputSchema"),
        ({"annotations": {"readOnlyHint": True}}, {}, "breaking: readOnlyHint changed from true to none"),
        ({}, {"annotations": {"openWorldHint": False}}, "compatible: openWorldHint changed from none to false"),
        ({"description": "a"}, {"description": "b"}, "compatible: description was reworded"),
        (
            {"arguments": [{"name": "a"}]},
            {"arguments": [{"name": "a", "required": True}]},
            "breaking: arguments.a is now required",
        ),
    ],
)
def test_other_members(old, new, expected):
    assert changes(old, new) == [expected]


def listed(**listings):
    return report(servers=[Server("shop", "stdio", listings=listings or None)])


@pytest.mark.parametrize(
    ("new", "fails", "words"),
    [
        (listed(tool={}), True, "tool search: removed"),
        (listed(tool={"search": {}, "get": {}}), False, "tool get: added"),
        (listed(prompt={}), False, "tools: the new run could not read the whole list"),
        (listed(), False, "The new report lacks listings"),
    ],
)
def test_only_a_breaking_change_fails_the_diff(new, fails, words):
    lines, failed = diff(listed(tool={"search": {}}), new)
    assert failed is fails
    assert words in "\n".join(lines)


VALUES = [None, True, -1, 0, 0.5, 1, 2, "", "a", "abc"]
LEAVES = st.fixed_dictionaries(
    {},
    optional={
        "type": st.sampled_from(["string", "integer", "number", "null", ["string", "null"]]),
        "enum": st.lists(st.sampled_from(VALUES), min_size=1, max_size=3),
        **dict.fromkeys(["minimum", "exclusiveMaximum", "maxLength", "multipleOf"], st.integers(1, 2)),
    },
)
SCHEMAS = LEAVES | st.dictionaries(st.sampled_from(["anyOf", "allOf"]), st.lists(LEAVES, min_size=1, max_size=2))


@hypothesis.seed(0)
@hypothesis.settings(max_examples=100, database=None, deadline=None)
@hypothesis.given(SCHEMAS, SCHEMAS)
def test_a_value_that_is_no_longer_valid_never_goes_unreported(old, new):
    before, after = map(jsonschema.Draft202012Validator, (old, new))
    if any(before.is_valid(value) and not after.is_valid(value) for value in VALUES):
        assert input_changes(old, new)
