import itertools
import json
import sys
import time

from mcp_conformance.jsondata import dig
from tests.planted.harness import DROP, HANG, error, fault, notification, result

CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"
DONE = {"content": [{"type": "text", "text": "Done."}]}


def shape(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


COUNT = shape(["count"], count={"type": "integer", "minimum": 0, "maximum": 50}, note={"type": "string"})
TOTAL = shape(["total"], total={"type": "integer"})


def structured(value):
    return {"content": [{"type": "text", "text": json.dumps(value)}], "structuredContent": value}


def when_count(server, applies, outcome):
    """A tool whose reply is `outcome()` for some valid counts."""
    server.add_tool("tally", structured({"total": 1}), inputSchema=COUNT, outputSchema=TOTAL)

    @server.on_reply("tools/call")
    def _(reply, request):
        if request.name == "tally" and dig(reply, "result", "structuredContent") and applies(request.arguments):
            return outcome()
        return None


def tally_gives(server, run, output=TOTAL):
    server.add_tool("tally", lambda call: run(call.arguments), inputSchema=COUNT, outputSchema=output)


@fault("tools/list", outcome="failed", names=("tools/list", "-32601"))
def tools_declared_but_not_listed(server):
    del server.methods["tools/list"]


@fault("tools/stable-order", outcome="warned", names="/tools/0")
def order_rotates(server):
    turns = itertools.count()

    @server.on_result("tools/list")
    def _(page, request):
        if not request.params.get("cursor"):
            turn = next(turns) % len(page["tools"])
            page["tools"] = page["tools"][turn:] + page["tools"][:turn]


@fault("tools/unknown-tool", outcome="warned", names="no such tool is listed")
@fault("tools/unknown-tool", outcome="warned", names="no such tool is listed", revision="2025-11-25")
def unknown_tool_succeeds(server):
    @server.on_reply("tools/call")
    def _(reply, request):
        if "Unknown tool" in str(dig(reply, "error", "message")):
            return result(DONE | {"resultType": "complete"})
        return None


@fault("tools/unknown-tool-code", outcome="warned", names=("-32601", "-32602"))
@fault("tools/unknown-tool-code", outcome="warned", names=("-32601", "-32602"), revision="2025-11-25")
def unknown_tool_is_an_unknown_method(server):
    @server.on_reply("tools/call")
    def _(reply):
        if "Unknown tool" in str(dig(reply, "error", "message")):
            reply["error"]["code"] = -32601


@fault("tools/name-case", outcome="warned", names="TEST_SIMPLE_TEXT")
def names_are_lowered(server):
    @server.on_request("tools/call")
    def _(request):
        if isinstance(request.name, str):
            request.params["name"] = request.name.lower()


@fault("tools/arguments-optional", outcome="warned", names="without that member")
def arguments_member_is_demanded(server):
    @server.on_reply("tools/call")
    def _(reply, request):
        return error(-32602) if "result" in reply and "arguments" not in request.params else None


@fault("tools/failure-is-flagged", outcome="warned", names=("test_error_handling", "isError"))
def failure_lacks_its_flag(server):
    @server.on_result("tools/call")
    def _(outcome, request):
        if request.name == "test_error_handling":
            outcome.pop("isError", None)


def lists_ghost(server, refusal):
    server.add_tool("ghost")
    server.on_result("tools/call")(lambda _, request: refusal if request.name == "ghost" else None)


@fault("tools/listed-tools-exist", outcome="failed", names=("ghost", "-32601"))
def listed_tool_has_no_handler(server):
    lists_ghost(server, error(-32601))


@fault("tools/listed-usable", outcome="warned", names="Unknown tool: ghost")
def listed_tool_is_called_unknown(server):
    lists_ghost(server, error(-32602, "Unknown tool: ghost"))


@fault("tools/failures-are-results", outcome="warned", names=('{"count": 0}', "division by zero"))
def exception_becomes_a_protocol_error(server):
    when_count(server, lambda arguments: arguments["count"] == 0, lambda: error(-32603, "division by zero"))


@fault("tools/failures-are-results", outcome="warned", names=('"note"', "-32602"), revision="2025-11-25")
def optional_argument_is_called_invalid(server):
    when_count(server, lambda arguments: "note" in arguments, lambda: error(-32602))


@fault("tools/any-arguments-answered", outcome="failed", names='"note"', launched=True)
@fault("tools/any-arguments-answered", outcome="failed", names=('"note"', "exited"), transport="stdio")
def dies_of_non_ascii_text(server):
    when_count(server, lambda arguments: not arguments.get("note", "").isascii(), server.crash)


@fault("tools/any-arguments-answered", outcome="failed", names='{"count": 6}')
def drops_large_counts(server):
    when_count(server, lambda arguments: arguments["count"] > 5, lambda: DROP)


@fault("tools/generated-results-fit", "tools/results-fit-schema", outcome="failed", names=('{"count": 6}', "/total"))
@fault("tools/generated-results-fit", outcome="failed", names=('{"count": 6}', "/total"), revision="2025-06-18")
def large_totals_become_text(server):
    tally_gives(server, lambda given: structured({"total": str(given["count"]) if given["count"] > 5 else 1}))


@fault(
    "tools/generated-results-fit", "tools/results-fit-schema", outcome="failed", names="/structuredContent is missing"
)
def structured_content_is_missing(server):
    server.add_tool("tally", DONE, outputSchema=TOTAL)


@fault("tools/generated-results-fit", outcome="failed", names=("/rows/1", '"total"'))
def item_lacks_a_member(server):
    def run(given):
        return structured({"rows": [{"total": 1}, {} if "note" in given else {"total": 2}]})

    tally_gives(server, run, shape(rows={"type": "array", "items": TOTAL}))


@fault("tools/generated-results-fit", outcome="failed", names=("/total", "minimum"))
def total_leaves_its_range(server):
    tally_gives(server, lambda given: structured({"total": given["count"] - 1}), shape(total={"minimum": 0}))


@fault("tools/errors-fit-schema", outcome="warned", names=("tally", '"total"'))
def error_has_a_shape_of_its_own(server):
    server.add_tool("tally", structured({"problem": "offline"}) | {"isError": True}, outputSchema=TOTAL)


@fault("tools/structured-as-text", outcome="warned", names=("tally", "shows nothing"))
def structured_content_stands_alone(server):
    server.add_tool("tally", {"content": [], "structuredContent": {"total": 1}}, outputSchema=TOTAL)


@fault("tools/structured-as-text", outcome="warned", names="other values")
def text_has_other_values(server):
    server.add_tool("tally", structured({"total": 2, "unit": "kg"}) | {"structuredContent": {"total": 1, "unit": "kg"}})


@fault("tools/structured-as-text", outcome="warned", names="not JSON")
def text_is_a_printed_dict(server):
    content = [{"type": "text", "text": str({"total": 1})}]
    server.add_tool("tally", {"content": content, "structuredContent": {"total": 1}})


@fault("tools/embedded-needs-resources", outcome="warned", names=("test_embedded_resource", "declare resources"))
def embeds_without_resources(server):
    del server.capabilities["resources"]
    for method in [name for name in server.methods if name.startswith("resources/")]:
        del server.methods[method]


@fault("tools/invalid-arguments-refused", outcome="failed", names=("tally", "/count"))
@fault(
    "tools/invalid-arguments-refused",
    outcome="failed",
    names=("tally", "/count"),
    revision="2024-11-05",
    transport="stdio",
)
def nothing_is_validated(server):
    server.add_tool("tally", inputSchema=COUNT, validate=False)


def plant_laxness(check, name, names, listed, enforced):
    def install(server):
        server.add_tool("tally", inputSchema=enforced)
        server.on_listed("tally")(lambda tool: tool | {"inputSchema": listed})

    outcome = "warned" if check == "tools/no-silent-repair" else "failed"
    fault(check, outcome=outcome, names=names, name=name)(install)


PAIR = {"type": "array", "prefixItems": [{"type": "integer"}, {"type": "boolean"}]}
TEXT = {"type": "string"}
TAGS = {"type": "array", "items": TEXT, "uniqueItems": True}
RANGE = shape(start=TEXT, end=TEXT)
for name, names, listed, enforced in [
    (
        "bounds_are_ignored",
        "/count breaks `minimum`",
        COUNT,
        COUNT | {"properties": COUNT["properties"] | {"count": TOTAL["properties"]["total"]}},
    ),
    ("required_is_ignored", "/count", COUNT, COUNT | {"required": []}),
    ("enum_is_ignored", "/unit", shape(unit={"type": "string", "enum": ["kg", "g"]}), shape(unit={"type": "string"})),
    ("nested_members_are_ignored", "/sum/total", shape(["sum"], sum=TOTAL), shape(["sum"], sum={"type": "object"})),
    ("validated_as_draft_07", "/pair/1", shape(["pair"], pair=PAIR), shape(["pair"], pair={"type": "array"})),
    (
        "only_the_first_item_is_checked",
        "/tags/1",
        shape(tags=TAGS),
        shape(tags={"type": "array", "prefixItems": [TEXT]}),
    ),
    ("a_set_may_be_any_size", "maxItems", shape(tags=TAGS | {"maxItems": 3}), shape(tags=TAGS)),
    (
        "map_values_are_ignored",
        "/labels",
        shape(labels={"additionalProperties": TEXT}),
        shape(labels={"type": "object"}),
    ),
    ("dependencies_are_ignored", "dependentRequired", RANGE | {"dependentRequired": {"start": ["end"]}}, RANGE),
]:
    plant_laxness("tools/invalid-arguments-refused", name, names, listed, enforced)
CLOSED = COUNT | {"additionalProperties": False}
plant_laxness("tools/no-silent-repair", "extra_members_are_dropped", "/unexpected", CLOSED, COUNT)


@fault("tools/invalid-arguments-refused", outcome="failed", names="no arguments")
def absent_arguments_skip_validation(server):
    server.add_tool("tally", inputSchema=COUNT | {"required": ["count", "note"]})

    @server.on_request("tools/call")
    def _(request):
        if request.name == "tally":
            request.params.setdefault("arguments", {"count": 1, "note": ""})


def refuse_with(server, code):
    server.add_tool("tally", inputSchema=COUNT)
    server.on_result("tools/call")(
        lambda found, call: error(code) if call.name == "tally" and found.get("isError") else None
    )


@fault("tools/refusal-form", outcome="warned", names=("/count", "-32603"))
def invalid_arguments_crash_the_tool(server):
    refuse_with(server, -32603)


@fault("tools/refusal-form", outcome="warned", names=("-32602", "isError"), revision="2025-11-25")
def invalid_arguments_are_a_protocol_error(server):
    refuse_with(server, -32602)


@fault("statelessness/interleaved-metadata", outcome="failed", names=("no capabilities", "in turn"))
@fault("statelessness/interleaved-metadata", outcome="failed", names=("no capabilities", "in turn"), transport="stdio")
def capabilities_lag_by_one_call(server):
    last = {}

    @server.on_request("tools/call")
    def _(request):
        if CAPABILITIES in request.meta:
            own = request.meta[CAPABILITIES]
            request.meta[CAPABILITIES] = own or last.get(CAPABILITIES, own)
            last[CAPABILITIES] = own


@fault("statelessness/interleaved-metadata", outcome="failed", names=("capabilities", "together"))
def requests_in_flight_share_their_capabilities(server):
    current = {}

    @server.on_request("tools/call")
    def _(request):
        if CAPABILITIES in request.meta:
            current[CAPABILITIES] = request.meta[CAPABILITIES]
            time.sleep(0.03)
            request.meta[CAPABILITIES] = current[CAPABILITIES]


@fault("statelessness/interleaved-metadata", outcome="failed", names="with logs", transport="stdio")
def log_level_lasts_one_call_longer(server):
    levels = [None]

    @server.on_request("tools/call")
    def _(request):
        level = request.meta.get("io.modelcontextprotocol/logLevel")
        if levels[-1] and not level:
            request.emit(notification("notifications/message", {"level": "error", "data": "Left over."}))
        levels.append(level)


for name, sent, types in [
    ("fractions_pass_for_integers", "1.5", "number"),
    ("true_passes_for_an_integer", "true", ["integer", "boolean"]),
    ("null_passes_for_a_required_value", "null", ["integer", "null"]),
]:
    plant_laxness("tools/no-silent-repair", name, sent, TOTAL, shape(["total"], total={"type": types}))


@fault("tools/arguments-are-an-object", outcome="warned", names="an array")
def arguments_that_are_no_object_are_dropped(server):
    @server.on_request("tools/call")
    def _(request):
        if isinstance(request.params.get("arguments"), list):
            del request.params["arguments"]


def says(text, **members):
    return {"content": [{"type": "text", "text": text}], **members}


@fault("tools/listed-usable", outcome="warned", names=("report", "The database is locked"))
def tool_always_fails(server):
    server.add_tool("report", says("The database is locked", isError=True), inputSchema=COUNT)


def crash_in_silence(exception):
    """As an SDK does that keeps an exception's text from the client."""
    print(f'Traceback (most recent call last):\n  File "server.py", line 9, in tally\n{exception}', file=sys.stderr)
    sys.stderr.flush()
    return says("Error executing tool tally", isError=True)


@fault("tools/listed-usable", outcome="warned", names=("tally", "NameError"), transport="stdio")
def tool_always_crashes(server):
    server.add_tool("tally", lambda call: crash_in_silence("NameError: name 'totl' is not defined"))


@fault("tools/no-crash", outcome="warned", names=('{"count": 6}', "Cannot read properties"))
def runtime_exception_becomes_is_error(server):
    crash = says("Cannot read properties of undefined (reading 'total')", isError=True)
    server.add_tool("tally", lambda call: crash if call.arguments["count"] > 5 else DONE, inputSchema=COUNT)


@fault("tools/no-crash", outcome="warned", names=('{"count": 0}', "ZeroDivisionError"), launched=True)
@fault("tools/no-crash", outcome="warned", names=('{"count": 0}', "ZeroDivisionError"), transport="stdio")
def only_the_log_shows_the_crash(server):
    def run(call):
        return DONE if call.arguments["count"] else crash_in_silence("ZeroDivisionError: division by zero")

    server.add_tool("tally", run, inputSchema=COUNT)


@fault("tools/no-crash", outcome="warned", names=('"note": "\'"', "unrecognized token"))
def quote_breaks_a_query(server):
    crash = says("unrecognized token: \"'''\"", isError=True)
    server.add_tool("tally", lambda call: crash if "'" in call.arguments.get("note", "") else DONE, inputSchema=COUNT)


@fault("tools/failures-are-results", outcome="warned", names=("tally", "Unterminated group"))
def text_is_taken_for_a_regular_expression(server):
    when_count(server, lambda arguments: "(" in arguments.get("note", ""), lambda: error(-32603, "Unterminated group"))


@fault("tools/calls-finish", outcome="warned", names=("stuck", "--mcp-reply-timeout"))
@fault("tools/calls-finish", outcome="warned", names="stuck", transport="stdio", revision="2025-11-25")
def tool_never_answers(server):
    server.add_tool("stuck")
    server.on_request("tools/call")(lambda request: HANG if request.name == "stuck" else None)


for name, text in {
    "error_prefix": "Error: there is no active session",
    "heading": "# Search Failed - Access Error\n\nCheck your permissions.",
    "json_flag": '{"success": false, "database": "main", "error": "Database not found"}',
    "error_of_a_named_api": "Billing API Error: Not Found",
    "error_with_status": "HTTP error 404: Not Found",
    "missing_parameter": "missing required parameter: owner",
    "json_with_type": '{"error": "No such workflow", "type": "not_found"}',
    "json_error": '{"error": {"message": "Note not found"}}',
}.items():

    @fault("tools/error-as-success", outcome="warned", names=("search", "isError"), name=f"failure_as_{name}")
    def _(server, text=text):
        server.add_tool("search", says(text))


@fault("tools/misspelt-argument", outcome="warned", names=("list_notes", "limitt"))
def unknown_filter_is_dropped(server):
    server.add_tool("list_notes", inputSchema=shape(limit={"type": "integer"}))


@fault("tools/result-size", outcome="warned", names=("dump", "150,000 characters"))
def result_is_past_the_limit_of_hosts(server):
    server.add_tool("dump", says("row\n" * 37_500))


NOTES = {"notes": [{"owner": "ann"}, {"owner": "bob"}]}
NARROWING = shape(owner={"type": "string", "description": "Filter by owner."}, limit={"type": "integer"})


@fault("tools/filter-ignored", outcome="warned", names=("list_notes", "same 2 records", "owner"))
def declared_filter_is_not_applied(server):
    def run(call):
        return structured({"notes": NOTES["notes"][: call.arguments.get("limit")]})

    server.add_tool("list_notes", run, inputSchema=NARROWING | {"additionalProperties": False})


@fault("tools/structured-complete", outcome="warned", names=("search", "is empty"))
def structured_content_is_empty(server):
    server.add_tool("search", says("main in src/main.c, line 10; parse in src/parse.c, line 44", structuredContent={}))


@fault("tools/structured-complete", outcome="warned", names=("read_page", "is only"))
def structured_content_has_only_metadata(server):
    page = " ".join(f"word{number}" for number in range(60))
    server.add_tool("read_page", says(f"Page 1: {page}", structuredContent={"page": 1}))


@fault("tools/arguments-as-text", outcome="warned", names="arguments are a string", revision="2025-11-25")
def string_arguments_end_the_request_unanswered(server):
    server.on_request("tools/call")(lambda request: DROP if isinstance(request.params.get("arguments"), str) else None)


@fault("tools/calls-finish", outcome="warned", names=("analyze", "roots/list"), revision="2025-11-25")
def answer_never_reaches_the_handler(server):
    server.add_tool("analyze")

    @server.on_request("tools/call")
    def _(request):
        if request.name != "analyze":
            return None
        request.emit({"jsonrpc": "2.0", "id": "lost", "method": "roots/list"})
        return HANG


@fault("tools/error-as-success", outcome="warned", names="No such service")
def failure_as_a_flag_with_detail(server):
    server.add_tool("search", says('{"error": true, "detail": "No such service"}'))


@fault("tools/escaped-text", outcome="warned", names=("search", "u8a9e"))
def json_text_is_escaped_to_ascii(server):
    server.add_tool("search", says('{"title": "\\u8a9e"}'))


for name, parameter in {"active_only": {"type": "boolean"}, "since": {"type": "string"}}.items():

    @fault("tools/filter-ignored", outcome="warned", names=("list_peers", name), name=f"{name}_is_not_applied")
    def _(server, name=name, parameter=parameter):
        schema = shape(**{name: parameter}) | {"additionalProperties": False}
        server.add_tool("list_peers", structured({"peers": [{"active": True}, {"active": False}]}), inputSchema=schema)


@fault("tools/wrapped-result", outcome="warned", names=("search", "serialized result"))
def result_is_wrapped_twice(server):
    server.add_tool("search", says(json.dumps(DONE | {"isError": False})))


@fault("tools/something-listed", outcome="warned", names="it is empty")
def nothing_is_registered(server):
    for registry in (server.tools, server.prompts, server.resources, server.templates):
        registry.clear()
