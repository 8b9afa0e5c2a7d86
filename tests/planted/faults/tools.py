import itertools
import json
import threading
import time

from mcp_conformance.jsondata import dig
from tests.planted.harness import DROP, error, fault, notification, result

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


@fault("tools/list")
def tools_declared_but_not_listed(server):
    del server.methods["tools/list"]


@fault("tools/stable-order")
def order_rotates(server):
    turns = itertools.count()

    @server.on_result("tools/list")
    def _(page, request):
        if not request.params.get("cursor"):
            turn = next(turns) % len(page["tools"])
            page["tools"] = page["tools"][turn:] + page["tools"][:turn]


@fault("tools/unknown-tool")
@fault("tools/unknown-tool", revision="2025-11-25")
def unknown_tool_succeeds(server):
    @server.on_reply("tools/call")
    def _(reply, request):
        if "Unknown tool" in str(dig(reply, "error", "message")):
            return result(DONE | {"resultType": "complete"})
        return None


@fault("tools/unknown-tool-code")
@fault("tools/unknown-tool-code", revision="2025-11-25")
def unknown_tool_is_an_unknown_method(server):
    @server.on_reply("tools/call")
    def _(reply):
        if "Unknown tool" in str(dig(reply, "error", "message")):
            reply["error"]["code"] = -32601


@fault("tools/name-case")
def names_are_lowered(server):
    @server.on_request("tools/call")
    def _(request):
        if isinstance(request.name, str):
            request.params["name"] = request.name.lower()


@fault("tools/arguments-optional")
def arguments_member_is_demanded(server):
    @server.on_reply("tools/call")
    def _(reply, request):
        return error(-32602) if "result" in reply and "arguments" not in request.params else None


@fault("tools/failure-is-flagged")
def failure_lacks_its_flag(server):
    @server.on_result("tools/call")
    def _(outcome, request):
        if request.name == "test_error_handling":
            outcome.pop("isError", None)


@fault("tools/listed-tools-exist")
def listed_tool_has_no_handler(server):
    server.add_tool("ghost")

    @server.on_reply("tools/call")
    def _(reply, request):
        return error(-32602, "Unknown tool: ghost") if request.name == "ghost" and "result" in reply else None


@fault("tools/failures-are-results")
def exception_becomes_a_protocol_error(server):
    when_count(server, lambda arguments: arguments["count"] == 0, lambda: error(-32603, "division by zero"))


@fault("tools/failures-are-results", revision="2025-11-25")
def optional_argument_is_called_invalid(server):
    when_count(server, lambda arguments: "note" in arguments, lambda: error(-32602))


@fault("tools/any-arguments-answered", transport="stdio")
def dies_of_non_ascii_text(server):
    when_count(server, lambda arguments: not arguments.get("note", "").isascii(), server.crash)


@fault("tools/any-arguments-answered")
def drops_large_counts(server):
    when_count(server, lambda arguments: arguments["count"] > 5, lambda: DROP)


@fault("tools/generated-results-fit", "tools/results-fit-schema")
@fault("tools/generated-results-fit", revision="2025-06-18")
def large_totals_become_text(server):
    tally_gives(server, lambda given: structured({"total": str(given["count"]) if given["count"] > 5 else 1}))


@fault("tools/generated-results-fit", "tools/results-fit-schema")
def structured_content_is_missing(server):
    server.add_tool("tally", DONE, outputSchema=TOTAL)


@fault("tools/generated-results-fit")
def item_lacks_a_member(server):
    def run(given):
        return structured({"rows": [{"total": 1}, {} if "note" in given else {"total": 2}]})

    tally_gives(server, run, shape(rows={"type": "array", "items": TOTAL}))


@fault("tools/generated-results-fit")
def total_leaves_its_range(server):
    tally_gives(server, lambda given: structured({"total": given["count"] - 1}), shape(total={"minimum": 0}))


@fault("tools/errors-fit-schema")
def error_has_a_shape_of_its_own(server):
    server.add_tool("tally", structured({"problem": "offline"}) | {"isError": True}, outputSchema=TOTAL)


@fault("tools/structured-as-text")
def structured_content_stands_alone(server):
    server.add_tool("tally", {"content": [], "structuredContent": {"total": 1}}, outputSchema=TOTAL)


@fault("tools/structured-as-text")
def text_has_other_values(server):
    server.add_tool("tally", structured({"total": 2, "unit": "kg"}) | {"structuredContent": {"total": 1, "unit": "kg"}})


@fault("tools/structured-as-text")
def text_is_a_printed_dict(server):
    content = [{"type": "text", "text": str({"total": 1})}]
    server.add_tool("tally", {"content": content, "structuredContent": {"total": 1}})


@fault("tools/embedded-needs-resources")
def embeds_without_resources(server):
    del server.capabilities["resources"]
    for method in [name for name in server.methods if name.startswith("resources/")]:
        del server.methods[method]


@fault("tools/invalid-arguments-refused")
@fault("tools/invalid-arguments-refused", revision="2024-11-05", transport="stdio")
def nothing_is_validated(server):
    server.add_tool("tally", inputSchema=COUNT, validate=False)


def plant_laxness(check, name, listed, enforced):
    def install(server):
        server.add_tool("tally", inputSchema=enforced)
        server.on_listed("tally")(lambda tool: tool | {"inputSchema": listed})

    fault(check, name=name)(install)


PAIR = {"type": "array", "prefixItems": [{"type": "integer"}, {"type": "boolean"}]}
TEXT = {"type": "string"}
TAGS = {"type": "array", "items": TEXT, "uniqueItems": True}
RANGE = shape(start=TEXT, end=TEXT)
for name, listed, enforced in [
    (
        "maximum_is_ignored",
        COUNT,
        COUNT | {"properties": COUNT["properties"] | {"count": TOTAL["properties"]["total"]}},
    ),
    ("required_is_ignored", COUNT, COUNT | {"required": []}),
    ("enum_is_ignored", shape(unit={"type": "string", "enum": ["kg", "g"]}), shape(unit={"type": "string"})),
    ("nested_members_are_ignored", shape(["sum"], sum=TOTAL), shape(["sum"], sum={"type": "object"})),
    ("validated_as_draft_07", shape(["pair"], pair=PAIR), shape(["pair"], pair={"type": "array"})),
    ("only_the_first_item_is_checked", shape(tags=TAGS), shape(tags={"type": "array", "prefixItems": [TEXT]})),
    ("a_set_may_be_any_size", shape(tags=TAGS | {"maxItems": 3}), shape(tags=TAGS)),
    ("map_values_are_ignored", shape(labels={"additionalProperties": TEXT}), shape(labels={"type": "object"})),
    ("dependencies_are_ignored", RANGE | {"dependentRequired": {"start": ["end"]}}, RANGE),
]:
    plant_laxness("tools/invalid-arguments-refused", name, listed, enforced)
plant_laxness("tools/no-silent-repair", "extra_members_are_dropped", COUNT | {"additionalProperties": False}, COUNT)


@fault("tools/invalid-arguments-refused")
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


@fault("tools/refusal-form")
def invalid_arguments_crash_the_tool(server):
    refuse_with(server, -32603)


@fault("tools/refusal-form", revision="2025-11-25")
def invalid_arguments_are_a_protocol_error(server):
    refuse_with(server, -32602)


@fault("statelessness/interleaved-metadata")
@fault("statelessness/interleaved-metadata", transport="stdio")
def capabilities_lag_by_one_call(server):
    last = {}

    @server.on_request("tools/call")
    def _(request):
        if CAPABILITIES in request.meta:
            own = request.meta[CAPABILITIES]
            request.meta[CAPABILITIES] = own or last.get(CAPABILITIES, own)
            last[CAPABILITIES] = own


@fault("statelessness/interleaved-metadata")
def requests_in_flight_share_their_capabilities(server):
    current = {}

    @server.on_request("tools/call")
    def _(request):
        if CAPABILITIES in request.meta:
            current[CAPABILITIES] = request.meta[CAPABILITIES]
            time.sleep(0.03)
            request.meta[CAPABILITIES] = current[CAPABILITIES]


@fault("statelessness/interleaved-metadata", transport="stdio")
def log_level_lasts_one_call_longer(server):
    levels = [None]

    @server.on_request("tools/call")
    def _(request):
        level = request.meta.get("io.modelcontextprotocol/logLevel")
        if levels[-1] and not level:
            request.emit(notification("notifications/message", {"level": "error", "data": "Left over."}))
        levels.append(level)


@fault("statelessness/interleaved-metadata")
def one_call_at_a_time(server):
    busy = threading.Lock()

    @server.on_request("tools/call")
    def _(request):
        if request.name != "test_logging_tool":
            return None
        if not busy.acquire(blocking=False):
            return error(-32603, "Another request is running")
        time.sleep(0.1)
        return busy.release()


for name, types in [
    ("fractions_pass_for_integers", "number"),
    ("true_passes_for_an_integer", ["integer", "boolean"]),
    ("null_passes_for_a_required_value", ["integer", "null"]),
]:
    plant_laxness("tools/no-silent-repair", name, TOTAL, shape(["total"], total={"type": types}))


@fault("tools/arguments-are-an-object")
def arguments_that_are_no_object_are_dropped(server):
    @server.on_request("tools/call")
    def _(request):
        if isinstance(request.params.get("arguments"), list):
            del request.params["arguments"]
