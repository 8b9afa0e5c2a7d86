import pytest

from mcp_conformance.schemas.walk import SchemaDocument, subschemas


def test_only_schema_positions_are_walked():
    schema = {
        "properties": {"$ref": {"items": [{}, True]}, "properties": {}},
        "default": {"items": {}},
        "enum": [{"not": {}}],
        "dependencies": {"a": ["b"]},
    }
    assert [path for path, _ in subschemas(schema)] == [
        (),
        ("properties", "$ref"),
        ("properties", "$ref", "items", 0),
        ("properties", "properties"),
    ]


@pytest.mark.parametrize(
    ("origin", "reference", "target"),
    [
        ((), "#", ()),
        ((), "#/$defs/a~1b~0%20c", ("$defs", "a/b~ c")),
        ((), "#/anyOf/0", ("anyOf", 0)),
        ((), "#/anyOf/00", None),
        ((), "#/anyOf", None),
        ((), "#top", ("anyOf", 0)),
        ((), "#old", ("$defs", "a/b~ c")),
        ((), "#inner", None),
        ((), "part#inner", ("$defs", "part", "not")),
        ((), "https://a.invalid/part", ("$defs", "part")),
        (("$defs", "part", "not"), "#", ("$defs", "part")),
        (("$defs", "part"), "#/anyOf/0", None),
    ],
)
def test_references_resolve_against_their_base(origin, reference, target):
    definitions = {"a/b~ c": {"$id": "#old"}, "part": {"$id": "part", "not": {"$dynamicAnchor": "inner"}}}
    schema = {"$id": "https://a.invalid/root", "anyOf": [{"$anchor": "top"}], "$defs": definitions}
    assert SchemaDocument(schema).resolve(origin, reference) == target
