from itertools import count

from tests.planted.harness import fault

DRAFT_07 = "http://json-schema.org/draft-07/schema#"
STRING = {"type": "string"}
MUSTS = ("valid", "references-resolve", "header-annotations")


def takes(required=(), **properties):
    return {"inputSchema": {"type": "object", "properties": properties, "required": list(required)}}


def mirrored(name, **schema):
    return STRING | schema | {"x-mcp-header": name}


def plant_tool(check, name, names, definition, revision=None):
    """Not declared safe, so nothing calls it, and listed on the last page."""
    definition = {"name": "planted", "annotations": None} | definition

    def install(server):
        server.add_tool(**definition)

    outcome = "failed" if check in MUSTS and not revision else "warned"
    fault(f"tool-schemas/{check}", outcome=outcome, names=names, name=name, revision=revision)(install)


for (name, names), definition in {
    ("misspelt_type", "/count/type"): takes(count={"type": "int"}),
    ("required_as_a_flag", "/city/required"): takes(city=STRING | {"required": True}),
    ("keyword_among_properties", "/properties/description"): takes(city=STRING, description="A city"),
    ("draft_07_tuple_without_its_label", "/point/items"): takes(point={"type": "array", "items": [STRING, STRING]}),
    ("draft_04_exclusive_bound", "/exclusiveMinimum"): takes(
        count={"type": "integer", "minimum": 0, "exclusiveMinimum": True}
    ),
    ("bad_output_schema", "/outputSchema"): {"outputSchema": {"type": "object", "properties": {"n": {"minimum": "0"}}}},
    ("bad_in_its_declared_dialect", "draft-07"): {
        "inputSchema": {"$schema": DRAFT_07, "type": "object", "definitions": {"a": 1}}
    },
}.items():
    plant_tool("valid", name, names, definition)
plant_tool("valid", "misspelt_type", "/count/type", takes(count={"type": "int"}), revision="2025-03-26")

plant_tool("references-resolve", "definition_left_behind", "#/$defs/City", takes(city={"$ref": "#/$defs/City"}))
plant_tool("references-resolve", "anchor_left_behind", "#city", {"outputSchema": {"type": "object", "$ref": "#city"}})
plant_tool("self-contained", "remote_reference", "city.json", takes(city={"$ref": "https://schemas.invalid/city.json"}))
plant_tool("portable-patterns", "python_group", "/year/pattern", takes(year=STRING | {"pattern": r"^(?P<year>\d{4})$"}))
plant_tool("portable-patterns", "open_bracket", "/word/pattern", takes(word=STRING | {"pattern": "^[a-z"}))
plant_tool(
    "known-dialect",
    "own_dialect",
    "meta.invalid",
    {"inputSchema": {"$schema": "https://meta.invalid/v1", "type": "object"}},
)

closed = {"type": "object", "properties": {"city": STRING}, "required": ["town"], "additionalProperties": False}
plant_tool("satisfiable", "required_yet_forbidden", '"town"', {"inputSchema": closed})
plant_tool("satisfiable", "empty_range", "/n/minimum", takes(["n"], n={"type": "integer", "minimum": 5, "maximum": 1}))
plant_tool("satisfiable", "enum_of_another_type", "/n/enum", takes(["n"], n={"type": "integer", "enum": ["1", "2"]}))
plant_tool(
    "satisfiable", "optional_enum_on_null", "/1/enum", takes([], n={"anyOf": [STRING, {"type": "null", "enum": ["a"]}]})
)

for (name, names), tool_name in {
    ("space", '" "'): "get weather",
    ("long", "129 characters"): "a" * 129,
    ("empty", "0 characters"): "",
    ("newline", "\\n"): "a\n",
    ("accent", "é"): "é",
}.items():
    plant_tool("name-form", f"name_{name}", names, {"name": tool_name})

for (name, names), definition in {
    ("header_with_a_space", "My Region"): takes(region=mirrored("My Region")),
    ("header_empty", "is empty"): takes(region=mirrored("")),
    ("header_twice", "REGION"): takes(region=mirrored("Region"), zone=mirrored("REGION")),
    ("header_on_a_number", '"number"'): takes(ratio=mirrored("Ratio", type="number")),
    ("header_within_items", "`items`"): takes(regions={"type": "array", "items": mirrored("Region")}),
}.items():
    plant_tool("header-annotations", name, names, definition)
plant_tool("header-not-sensitive", "key_in_a_header", "/apiKey", takes(apiKey=mirrored("Key")))
plant_tool("header-not-sensitive", "password_format_in_a_header", "/pin", takes(pin=mirrored("Pin", format="password")))


@fault("tool-schemas/name-unique", outcome="warned", names="test_simple_text")
@fault("tool-schemas/name-unique", outcome="warned", names="test_simple_text", revision="2025-06-18")
def one_name_on_two_pages(server):
    server.add_tool("planted", annotations=None)
    server.tool("planted")["name"] = "test_simple_text"


@fault("tool-schemas/valid", outcome="failed", names=("tool test_simple_text", "/count/type"))
def a_later_reading_of_the_list_has_an_invalid_schema(server):
    readings = count()

    @server.on_listed("test_simple_text")
    def _(tool):
        if next(readings):
            tool["inputSchema"] = takes(count={"type": "int"})["inputSchema"]
