from mcp_conformance.reference import asking
from tests.planted.harness import DROP, error, valid_variant


@valid_variant()
def a_tool_is_listed_in_only_one_era(server):
    server.tools.clear()
    server.add_tool("everywhere")
    server.add_tool("newer")
    server.on_listed("newer")(lambda tool, request: None if request.stateless else DROP)

    @server.on_result("tools/call")
    def _(found, request):
        return error(-32602, "Unknown tool") if request.name == "newer" and not request.stateless else None


@valid_variant()
def a_tool_needs_a_capability_that_the_client_lacks(server):
    server.tools.clear()
    server.add_tool("chart")
    needed = {"requiredCapabilities": {"extensions": {"com.example/charts": {}}}}

    @server.on_result("tools/call")
    def _(found, request):
        return error(-32021, "It needs charts", needed) if request.name == "chart" and request.stateless else None


@valid_variant(speaks=("2025-06-18", "2026-07-28"))
def a_tool_needs_a_kind_of_input_that_the_older_revision_lacks(server):
    def run(call):
        asking.ask(call, {"terms": asking.visit("Please read the terms.", "https://terms.invalid/")})
        return {"content": []}

    server.tools.clear()
    server.add_tool("terms", run)
