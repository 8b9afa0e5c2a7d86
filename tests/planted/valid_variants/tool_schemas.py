from tests.planted.harness import valid_variant

DRAFT_04 = "http://json-schema.org/draft-04/schema#"
DRAFT_07 = "http://json-schema.org/draft-07/schema#"
STRING = {"type": "string"}


def shape(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def lists_a_tool(name, schema, revision="2026-07-28", **definition):
    """The tool is not declared safe, so nothing calls it."""

    def install(server):
        server.tools.clear()
        server.add_tool("planted", inputSchema=schema, annotations=None, **definition)

    valid_variant(name=name, revision=revision)(install)


POSITIVE = {"type": "number", "minimum": 0, "exclusiveMinimum": True}
lists_a_tool("declared_draft_04", shape(["n"], n=POSITIVE) | {"$schema": DRAFT_04})
lists_a_tool("draft_07_before_there_was_a_default", shape(at={"type": "array", "items": [STRING] * 2}), "2025-06-18")
lists_a_tool("dialect_without_its_fragment", shape(word=STRING) | {"$schema": DRAFT_07.removesuffix("#")})
lists_a_tool("reference_to_an_anchor", shape(city={"$ref": "#city"}) | {"$defs": {"a": STRING | {"$anchor": "city"}}})
lists_a_tool("reference_with_escapes", shape(a={"$ref": "#/$defs/a~1b%20c"}) | {"$defs": {"a/b c": STRING}})
lists_a_tool("reference_to_the_root", shape(parent={"$ref": "#"}))
BUNDLED = {"$defs": {"city": STRING | {"$id": "https://schemas.invalid/city"}}}
lists_a_tool("reference_to_a_bundled_document", shape(city={"$ref": "https://schemas.invalid/city"}) | BUNDLED)
lists_a_tool("union_at_the_root", {"type": "object", "oneOf": [shape(["id"], id=STRING), shape(["name"], name=STRING)]})
lists_a_tool("keywords_as_parameter_names", shape(["type"], type=STRING, properties=STRING, pattern=STRING))
lists_a_tool("examples_that_look_like_schemas", shape(any={"examples": [{"$ref": "#/none", "pattern": "["}]}))
