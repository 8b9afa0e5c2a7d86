import itertools
import json
import sys
import time

from mcp_conformance.jsondata import dig
from tests.planted.harness import HANG, error, result, valid_variant

DRAFT_07 = "http://json-schema.org/draft-07/schema#"
STRING = {"type": "string"}
COUNT = {"type": "object", "properties": {"count": {"type": "integer"}}, "required": ["count"]}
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
    server.add_tool("t" * 128, inputSchema=shape(["tree"], tree={"$ref": "#/$defs/Node"}) | {"$defs": {"Node": NODE}})
    server.add_tool("Echo", inputSchema=shape(["word"], word=STRING | {"pattern": r"^(?!\.)[\p{L}\-]+$"}, type=STRING))
    server.add_tool(
        "echo",
        inputSchema=shape(["pattern"], pattern=STRING, never={"not": {}}, unit={"enum": ["kg", None]}),
    )
    server.add_tool("ECHO", inputSchema=shape(["$ref"], **{"$ref": STRING}, kind={"const": {"$ref": "#/nowhere"}}))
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
    empty, missing = says("0", structuredContent={"result": 0}), says("There is no such page.", isError=True)
    server.add_tool(
        "page", lambda call: empty if call.arguments["count"] else missing, inputSchema=count, outputSchema=wrapped
    )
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
        return error(429, "Rate limit reached") if request.name == "tally" and 8 < next(calls) < 12 else None

    @server.on_result("completion/complete")
    def _(found):
        return error(-31029, "Too many requests") if 1 < next(completions) < 5 else None


def only_tool(server, run=None, **definition):
    server.tools.clear()
    server.add_tool("planted", run, **definition)


def answers_with(name, outcome, **definition):
    valid_variant(name=name, revision="2026-07-28")(lambda server: only_tool(server, outcome, **definition))


answers_with("a_result_that_says_no_errors", says("No errors: all 12 files are valid."))
answers_with("a_result_that_is_a_log", says("ERROR: disk full\nERROR: retrying\nINFO: done"))
answers_with("a_record_of_a_failed_job", says('{"id": 7, "name": "backup", "status": "error", "error": "Disk full"}'))
answers_with("a_null_error_member", says('{"success": true, "error": null}'))
answers_with("source_code_that_names_exceptions", says("try:\n    run()\nexcept TypeError:\n    pass"))
answers_with("a_large_image", {"content": [{"type": "image", "mimeType": "image/png", "data": "AAAA" * 50_000}]})
answers_with("a_raised_size_limit", says("row\n" * 37_500), _meta={"anthropic/maxResultSizeChars": 200_000})
answers_with("unknown_arguments_are_allowed", None, inputSchema=shape(limit=STRING) | {"additionalProperties": True})


def refuses_zero(refusal):
    return lambda call: says("Done.") if call.arguments["count"] else says(refusal, isError=True)


answers_with("a_calculator_refuses_zero", refuses_zero("Cannot divide by zero"), inputSchema=COUNT)
answers_with("a_backend_is_out_of_reach", refuses_zero("TypeError: fetch failed"), inputSchema=COUNT)
answers_with("bad_sql_is_refused", refuses_zero('near "0": syntax error'), inputSchema=COUNT, description="Runs SQL.")


@valid_variant(revision="2026-07-28")
def an_unknown_argument_is_mentioned(server):
    def run(call):
        return says(f"Ignored: {sorted(call.arguments.keys() - {'limit'})}")

    only_tool(server, run, inputSchema=shape(limit={"type": "integer"}))


@valid_variant(transport="stdio", revision="2026-07-28")
def a_refusal_is_logged_with_its_stack_trace(server):
    def run(call):
        if call.arguments["count"]:
            return says("Done.")
        print("Traceback (most recent call last):\nValueError: Count from one", file=sys.stderr, flush=True)
        return says("Error calling tool: Count from one", isError=True)

    only_tool(server, run, inputSchema=COUNT)


@valid_variant(revision="2025-11-25", settings={"reply_timeout": 1.0})
def a_long_job_reports_progress_and_answers_its_cancellation(server):
    only_tool(server)
    server.add_tool("job")
    running = []

    @server.on_request("tools/call")
    def _(request):
        if request.name == "job":
            request.call.progress(1, 100)
            running.append(request.call)
            return HANG

    @server.on_request("notifications/cancelled")
    def _(request):
        for call in [call for call in running if call.id == request.params.get("requestId")]:
            call.finish({"jsonrpc": "2.0", "id": call.id, "error": {"code": 0, "message": "Request cancelled"}})


@valid_variant(revision="2026-07-28")
def a_tool_starts_cold(server):
    pauses = [0.6]
    only_tool(server, lambda call: time.sleep(pauses.pop() if pauses else 0) or says("Done."), inputSchema=COUNT)


@valid_variant(revision="2026-07-28")
def a_tool_is_withdrawn_after_it_was_listed(server):
    only_tool(server)
    server.add_tool("old", inputSchema=COUNT)

    @server.on_request("tools/call")
    def _(request):
        if request.name == "old":
            server.tools.pop("old", None)


@valid_variant(revision="2026-07-28")
def a_result_repeats_the_level_that_was_asked_for(server):
    levels = shape(["level"], level={"enum": ["error", "info"]})
    only_tool(server, lambda call: says(f"{call.arguments['level'].title()}: a sample line"), inputSchema=levels)


@valid_variant(revision="2026-07-28", settings={"calls": ("all",)})
def a_tool_that_writes_works_only_once(server):
    outcomes = [says("Created.")]
    only_tool(server, lambda call: outcomes.pop() if outcomes else says("It exists.", isError=True), annotations=None)


@valid_variant()
def filter_and_limit_narrow_a_list(server):
    def run(call):
        owners = [owner for owner in ("ann", "bob") if call.arguments.get("owner", owner) == owner]
        notes = {"notes": [{"owner": owner} for owner in owners[: call.arguments.get("limit")]]}
        return {"content": [{"type": "text", "text": json.dumps(notes)}]}

    properties = {
        "owner": {"type": "string", "description": "Filter by owner."},
        "limit": {"type": "integer"},
        "locale": {"type": "string", "description": "The language of dates."},
    }
    schema = {"type": "object", "properties": properties, "additionalProperties": False}
    server.add_tool("list_notes", run, inputSchema=schema)
