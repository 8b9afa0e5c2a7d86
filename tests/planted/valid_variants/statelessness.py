import itertools
import threading
import time

from mcp_conformance.jsondata import dig
from mcp_conformance.reference import asking
from mcp_conformance.reference.protocol import CLIENT_INFO, STATELESS
from tests.planted.faults.input_required import QUESTION, says
from tests.planted.harness import error, result, valid_variant


def only_tools(server, **runs):
    for listed in (server.tools, server.prompts, server.resources, server.templates):
        listed.clear()
    for name, run in runs.items():
        server.add_tool(name, run)


@valid_variant(revision=STATELESS)
def a_list_gains_an_item_and_loses_it_again(server):
    readings = itertools.count()
    only_tools(server, now=None)

    @server.on_result("prompts/list")
    def _(page):
        page["prompts"] += [{"name": "offer_of_the_day", "description": "Brief."}] * (next(readings) == 2)


@valid_variant(revision=STATELESS, transport="stdio", settings={"calls": ("all",)})
def a_tool_that_writes_adds_a_resource(server):
    def save(call):
        server.add_resource("note://saved", description="A note.", mimeType="text/plain")
        return says("Saved.")

    only_tools(server)
    server.add_tool("save", save, annotations={"readOnlyHint": False})


@valid_variant(revision=STATELESS)
def a_flow_does_without_a_missing_capability(server):
    def quote(call):
        if not asking.missing_capability(call, QUESTION):
            asking.ask(call, {"confirm": QUESTION})
        return says("Five.")

    only_tools(server, quote=quote)


@valid_variant(revision=STATELESS)
def a_refusal_lists_every_capability_that_the_flow_uses(server):
    def quote(call):
        asking.ask(call, {"confirm": QUESTION, "roots": asking.ROOTS})
        return says("Five.")

    only_tools(server, quote=quote)

    @server.on_reply("tools/call")
    def _(reply):
        if dig(reply, "error", "code") == -32021:
            reply["error"]["data"] = {"requiredCapabilities": {"elicitation": {"form": {}}, "roots": {}}}


@valid_variant(revision=STATELESS)
def a_tool_reports_on_past_clients(server):
    names = set()

    def visitors(call):
        names.add(str(dig(call.meta, CLIENT_INFO, "name")))
        return says(", ".join(sorted(names)))

    only_tools(server, visitors=visitors)


@valid_variant(transport="stdio")
def older_clients_get_a_result_type_too_and_need_no_handshake(server):
    only_tools(server, now=None)

    @server.on_request("tools/call")
    def _(request):
        if "id" in request and "_meta" not in request.params and request.params == {"name": "now", "arguments": {}}:
            return result(says("Planted."))

    @server.on_result()
    def _(outcome, request):
        if request.method != "ping":
            outcome.setdefault("resultType", "complete")


@valid_variant(revision="2026-07-28")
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
