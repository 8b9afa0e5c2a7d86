import pytest

from mcp_conformance.schemas.headers import header_flaws, header_parameters
from tests.schemas.samples import arguments


def mirrored(name="A", **keywords):
    return (keywords or {"type": "string"}) | {"x-mcp-header": name}


@pytest.mark.parametrize(
    "parameter",
    [
        mirrored(),
        mirrored(type=["boolean", "null"]),
        mirrored(anyOf=[{"type": "string"}, {"type": "null"}]),
        mirrored(enum=[1, 2]),
        mirrored(type="integer", maximum=2**63 - 1),
        mirrored(**{"$ref": "#/$defs/Region"}),
    ],
)
def test_a_nested_primitive_may_be_mirrored(parameter):
    schema = arguments(properties=arguments(a=parameter)) | {"$defs": {"Region": {"type": "string"}}}
    assert header_flaws(schema) == []
    assert header_parameters(schema) == {"A": ("properties", "a")}


@pytest.mark.parametrize(
    ("schema", "words"),
    [
        *((arguments(a=mirrored(name)), "cannot hold") for name in ("a b", "a:", "é", "a\n", "\x00")),
        (arguments(a=mirrored("")), "empty"),
        (arguments(a=mirrored(None)), "must be a string"),
        (arguments(a=mirrored(type="number")), '"number"'),
        (arguments(a=mirrored(anyOf=[True, {"type": "array"}])), '"array"'),
        (arguments(a=mirrored(title="untyped")), "not declared"),
        (arguments(a=mirrored(const=2**53)), "safe range"),
        (mirrored(), "schema itself"),
        (arguments(a={"items": mirrored()}), "`items`"),
        ({"allOf": [arguments(a=mirrored())]}, "`allOf`"),
        (arguments(a={"$ref": "#/$defs/A"}) | {"$defs": {"A": mirrored()}}, "`$defs`"),
    ],
)
def test_each_constraint_is_enforced(schema, words):
    [flaw] = header_flaws(schema)
    assert words in flaw.text
    assert header_parameters(schema) == {}


def test_names_are_unique_in_any_case():
    [flaw] = header_flaws(arguments(a=mirrored("Region"), b=mirrored("REGION")))
    assert flaw.path == ("properties", "b", "x-mcp-header")


def test_data_is_not_an_annotation():
    assert header_flaws(arguments(**{"x-mcp-header": {"default": {"x-mcp-header": ""}}})) == []
