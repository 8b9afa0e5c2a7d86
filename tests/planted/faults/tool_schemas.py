from tests.planted.harness import fault

DRAFT_07 = "http://json-schema.org/draft-07/schema#"
STRING = {"type": "string"}


def takes(required=(), **properties):
    return {"inputSchema": {"type": "object", "properties": properties, "required": list(required)}}


def mirrored(name, **schema):
    return STRING | schema | {"x-mcp-header": name}


def plant_tool(check, name, definition, revision=None):
    """Not declared safe, so nothing calls it, and listed on the last page."""
    definition = {"name": "planted", "annotations": None} | definition

    def install(server):
        server.add_tool(**definition)

    fault(f"tool-schemas/{check}", name=name, revision=revision)(install)


for name, definition in {
    "misspelt_type": takes(count={"type": "int"}),
    "required_as_a_flag": takes(city=STRING | {"required": True}),
    "keyword_among_properties": takes(city=STRING, description="A city"),
    "draft_07_tuple_without_its_label": takes(point={"type": "array", "items": [STRING, STRING]}),
    "draft_04_exclusive_bound": takes(count={"type": "integer", "minimum": 0, "exclusiveMinimum": True}),
    "bad_output_schema": {"outputSchema": {"type": "object", "properties": {"n": {"minimum": "0"}}}},
    "bad_in_its_declared_dialect": {"inputSchema": {"$schema": DRAFT_07, "type": "object", "definitions": {"a": 1}}},
}.items():
    plant_tool("valid", name, definition)
plant_tool("valid", "misspelt_type", takes(count={"type": "int"}), revision="2025-03-26")

plant_tool("references-resolve", "definition_left_behind", takes(city={"$ref": "#/$defs/City"}))
plant_tool("references-resolve", "anchor_left_behind", {"outputSchema": {"type": "object", "$ref": "#city"}})
plant_tool("self-contained", "remote_reference", takes(city={"$ref": "https://schemas.invalid/city.json"}))
plant_tool("portable-patterns", "python_group", takes(year=STRING | {"pattern": r"^(?P<year>\d{4})$"}))
plant_tool("portable-patterns", "open_bracket", takes(word=STRING | {"pattern": "^[a-z"}))
plant_tool("known-dialect", "own_dialect", {"inputSchema": {"$schema": "https://meta.invalid/v1", "type": "object"}})

closed = {"type": "object", "properties": {"city": STRING}, "required": ["town"], "additionalProperties": False}
plant_tool("satisfiable", "required_yet_forbidden", {"inputSchema": closed})
plant_tool("satisfiable", "empty_range", takes(["n"], n={"type": "integer", "minimum": 5, "maximum": 1}))
plant_tool("satisfiable", "enum_of_another_type", takes(["n"], n={"type": "integer", "enum": ["1", "2"]}))

for name, tool_name in {
    "space": "get weather",
    "long": "a" * 129,
    "empty": "",
    "newline": "a\n",
    "accent": "é",
}.items():
    plant_tool("name-form", f"name_{name}", {"name": tool_name})

for name, definition in {
    "header_with_a_space": takes(region=mirrored("My Region")),
    "header_empty": takes(region=mirrored("")),
    "header_twice": takes(region=mirrored("Region"), zone=mirrored("REGION")),
    "header_on_a_number": takes(ratio=mirrored("Ratio", type="number")),
    "header_within_items": takes(regions={"type": "array", "items": mirrored("Region")}),
}.items():
    plant_tool("header-annotations", name, definition)
plant_tool("header-not-sensitive", "key_in_a_header", takes(apiKey=mirrored("Key")))
plant_tool("header-not-sensitive", "password_format_in_a_header", takes(pin=mirrored("Pin", format="password")))


@fault("tool-schemas/name-unique")
@fault("tool-schemas/name-unique", revision="2025-06-18")
def one_name_on_two_pages(server):
    server.add_tool("planted", annotations=None)
    server.tool("planted")["name"] = "test_simple_text"
