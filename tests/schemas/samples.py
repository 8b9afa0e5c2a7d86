"""Schemas in the styles that SDKs emit, and schemas built to do harm."""

from hypothesis import strategies as st

DRAFT_07 = "http://json-schema.org/draft-07/schema#"


def arguments(**properties):
    return {"type": "object", "properties": properties, "required": list(properties)}


def string(**keywords):
    return {"type": "string", **keywords}


def nested(wrap, times, core):
    for _ in range(times):
        core = wrap(core)
    return core


def doubling(wrap, levels=25):
    """Each definition is `wrap` around a reference to the next."""
    definitions = {f"d{level}": wrap({"$ref": f"#/$defs/d{level + 1}"}) for level in range(levels)}
    return {"$defs": definitions | {f"d{levels}": string()}, "$ref": "#/$defs/d0"}


SATISFIABLE = {
    "anything": True,
    "bounds": arguments(a={"type": "integer", "minimum": 3, "maximum": 9}, b=string(minLength=2, maxLength=4)),
    "open interval": {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 0.1},
    "multiples": {"type": "number", "multipleOf": 0.1, "minimum": 0.25},
    "draft-04 bounds": {
        "$schema": "http://json-schema.org/draft-04/schema#",
        **arguments(a={"type": "integer", "minimum": 5, "exclusiveMinimum": True}),
    },
    "nullable enum": arguments(a={"type": ["string", "null"], "enum": ["x", "y", None]}),
    "tagged union": {
        "oneOf": [arguments(kind={"const": "a"}), arguments(kind={"const": "b"}, size={"type": "number"})]
    },
    "intersection": {"allOf": [arguments(a=string()), arguments(a={"minLength": 9}, b={"type": "boolean"})]},
    "recursion": arguments(next={"anyOf": [{"$ref": "#"}, {"type": "null"}]}, all={"items": {"$ref": "#"}}),
    "pointer into properties": arguments(a={"enum": [1, 2]}, b={"$ref": "#/properties/a"}),
    "unescaped name": {"$ref": "#/$defs/Page<é>", "$defs": {"Page<é>": {"type": "integer"}}},
    "tuple": {"type": "array", "prefixItems": [string(), {"type": "integer"}], "items": False, "minItems": 2},
    "old tuple": {"$schema": DRAFT_07, "type": "array", "items": [string(), {"type": "boolean"}], "minItems": 2},
    "set": {"type": "array", "items": {"type": "integer"}, "minItems": 3, "uniqueItems": True},
    "contains": {"type": "array", "contains": {"enum": [7, 8]}},
    "map": {"type": "object", "additionalProperties": {"type": "integer"}, "minProperties": 2},
    "one of two members": {"properties": {"a": string(), "b": string()}, "oneOf": [{"required": [n]} for n in "ab"]},
    "dependency": {"properties": {"a": string(), "b": string()}, "required": ["a"], "dependentRequired": {"a": ["b"]}},
    "condition": arguments(a={"type": "boolean"}) | {"if": arguments(a={"const": True}), "then": {"required": ["b"]}},
    "formats": arguments(**{name: string(format=name) for name in ("date-time", "date", "time", "uuid", "duration")}),
    "addresses": arguments(**{name: string(format=name) for name in ("uri", "email", "hostname", "ipv4", "ipv6")}),
    "pattern": string(pattern=r"^(?:[A-Z]{2}|\p{Lu}\d)-\d{4,6}$"),
    "pattern and length": string(pattern="^[0-9a-f]+$", minLength=40, maxLength=40),
    "lookahead": string(pattern=r"^(?=.*[A-Z])(?=.*\d).{8,}$"),
}

HOSTILE = {
    "loop": {"$ref": "#"},
    "endless object": arguments(a={"$ref": "#"}),
    "deep": nested(lambda inner: {"items": inner}, 199, {"type": 3}),
    "deep and valid": nested(lambda inner: {"type": "array", "minItems": 1, "items": inner}, 199, {}),
    "doubling union": doubling(lambda reference: {"anyOf": [reference, reference]}),
    "doubling intersection": doubling(lambda reference: {"allOf": [reference, reference]}),
    "doubling members": doubling(lambda reference: arguments(a=reference, b=reference)),
    "doubling unevaluated": nested(lambda inner: {"anyOf": [inner], "unevaluatedProperties": False}, 60, {}),
    "catastrophic pattern": string(pattern=r"^(a+)+\1(?=b)$", minLength=60),
    "huge repeat": string(pattern="((a{1000}){1000}){1000}"),
    "huge string": string(minLength=10**30),
    "huge array": {"type": "array", "minItems": 10**12},
    "huge object": {"type": "object", "minProperties": 10**12},
    "huge numbers": {"type": "number", "minimum": 10**400, "maximum": float("inf"), "multipleOf": 1e-300},
    "surrogates": arguments(**{"\ud800": string(pattern="\udc00", default="\udc00")}),
}

_KEYWORDS = st.sampled_from(
    """$ref $id $schema $anchor $defs type enum const default examples properties required additionalProperties items
    prefixItems contains minContains minItems maxItems uniqueItems minLength maxLength pattern format minimum maximum
    exclusiveMinimum multipleOf allOf anyOf oneOf not if then patternProperties propertyNames minProperties
    x-mcp-header""".split()  # noqa: SIM905
)
_WORDS = ["#", "#/items", "#a", "//[", "a", "(", "\ud800", "string", "integer", "number", "array", "object", "uri"]
_LEAVES = st.sampled_from([None, True, False, 0, 2, -1, 0.5, 1e308, 10**40, *_WORDS])
_ANY = st.recursive(
    _LEAVES, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_KEYWORDS, inner, max_size=3), max_leaves=6
)
JUNK = st.dictionaries(_KEYWORDS, _LEAVES | _ANY, max_size=3) | _ANY
