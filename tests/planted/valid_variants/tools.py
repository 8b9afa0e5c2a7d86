import itertools

from mcp_conformance.jsondata import dig
from tests.planted.harness import error, result, valid_variant

DRAFT_07 = "http://json-schema.org/draft-07/schema#"
STRING = {"type": "string"}
NODE = {"type": "object", "properties": {"children": {"type": "array", "items": {"$ref": "#/$defs/Node"}}}}


def shape(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def says(text, **members):
    return {"content": [{"type": "text", "text": text}], **members}


@valid_variant()
def schemas_of_every_style(server):
    pair = {"type": "array", "items": [STRING, {"$ref": "#/definitions/n"}], "additionalItems": False}
    labelled = shape(["pair"], pair=pair) | {"$schema": DRAFT_07, "definitions": {"n": {"type": "number"}}}
    server.add_tool("draft.07-TOOL", inputSchema=labelled, description=None)
    server.add_tool("t" * 128, inputSchema=shape(tree={"$ref": "#/$defs/Node"}) | {"$defs": {"Node": NODE}})
    server.add_tool("Echo", inputSchema=shape(word=STRING | {"pattern": r"^(?!\.)[\p{L}\-]+$"}, type=STRING))
    server.add_tool(
        "echo",
        inputSchema=shape(pattern=STRING, never={"not": {}}, unit={"enum": ["kg", None]}),
    )
    server.add_tool("ECHO", inputSchema=shape(**{"$ref": STRING}, kind={"const": {"$ref": "#/nowhere"}}))
    server.add_tool("pages", inputSchema=shape(pageToken=STRING | {"x-mcp-header": "Page"}), annotations=None)
    server.add_tool("slugs", inputSchema=shape(slug=STRING | {"pattern": r"^[\w-.]+$"}), annotations=None)
    server.add_tool("open", inputSchema={"type": "object", "required": ["undescribed"], "x-vendor": {"type": 1}})


@valid_variant(revision="2026-07-28")
def results_of_any_type(server):
    users = {"type": "array", "items": shape(["name"], name=STRING | {"format": "email"})}
    server.add_tool("users", says("Found one user: Ada.", structuredContent=[{"name": "Ada"}]), outputSchema=users)
    server.add_tool("nothing", says("null", structuredContent=None), outputSchema={"type": "null"})
    server.add_tool("whole", says("1.0", structuredContent=1.0), outputSchema={"type": "integer"})
    server.add_tool("anything", inputSchema=shape(["any"], any=True, never=False))


@valid_variant(transport="stdio")
def habits_of_sdks(server):
    """Lax numbers, unwrapped text, isError for an unknown tool, and rate limits."""
    calls, completions = itertools.count(), itertools.count()
    wrapped, count = shape(["result"], result={}), shape(["count"], count={"type": "integer"})
    server.add_tool("text", says('é "quoted"', structuredContent={"result": 'é "quoted"'}), outputSchema=wrapped)
    server.add_tool("empty", {"content": [], "structuredContent": {"result": []}}, outputSchema=wrapped)
    server.add_tool("failing", says("Offline.", isError=True), inputSchema=count, outputSchema=wrapped)
    server.add_tool("tally", inputSchema=count)
    server.add_tool("lax", inputSchema=count)

    @server.on_request("tools/call")
    def _(request):
        if request.name == "lax" and dig(request.params, "arguments", "count") in (True, "1"):
            request.arguments["count"] = 1

    @server.on_reply("tools/call")
    def _(reply, request):
        if "Unknown tool" in str(dig(reply, "error", "message")):
            return result(
                says("Unknown tool", isError=True) | ({"resultType": "complete"} if request.stateless else {})
            )
        return error(429, "Rate limit reached") if request.name == "tally" and next(calls) > 8 else None

    @server.on_result("completion/complete")
    def _(found):
        return error(-31029, "Too many requests") if next(completions) > 1 else None
