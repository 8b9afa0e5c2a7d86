"""The reference server, grown or slowed."""

import time
from functools import partial
from pathlib import Path

from mcp_conformance.reference.server import Method, Server
from tests.planted.harness import valid_variant

on_stdio = valid_variant(transport="stdio")


def add_tools(server, count):
    """Each may be called and has schemas of its own. They are listed on one page, as SDKs do."""
    for number in range(count):
        properties = {
            f"query_{number}": {"type": "string", "description": "What to look for", "maxLength": 200},
            "limit": {"type": "integer", "description": "How many", "minimum": 1, "maximum": 50 + number},
            "tags": {"type": "array", "description": "Labels that all must have", "items": {"type": "string"}},
        }
        server.add_tool(
            f"search_{number}",
            {"content": [{"type": "text", "text": '{"hits": 1}'}], "structuredContent": {"hits": 1}},
            description=f"Searches collection {number}.",
            inputSchema={"type": "object", "properties": properties, "required": [f"query_{number}"]},
            outputSchema={"type": "object", "properties": {"hits": {"type": "integer", "maximum": 50 + number}}},
        )
    page = {"tools": [tool.definition for tool in server.tools.values()]}
    server.methods["tools/list"] = Method(lambda call: page, cacheable=True)
    server.reply = partial(Server.reply, server)  # without the copies that hooks would need


@on_stdio
def no_more_tools(server):
    add_tools(server, 0)


@on_stdio
def a_thousand_tools(server):
    add_tools(server, 1_000)


@on_stdio
def ten_thousand_tools(server):
    add_tools(server, 10_000)


@on_stdio
def takes_four_seconds_to_start(server):
    with Path("starts").open("a") as log:
        log.write(".")
    time.sleep(4)


@valid_variant()
def behind_200_ms(server):
    server.on_http_request()(lambda: time.sleep(0.2))


@valid_variant(speaks=("2025-11-25",))
def small_behind_400_ms(server):
    """Three tools, a prompt and a resource, in one era."""
    for listed in (server.tools, server.prompts, server.resources, server.templates):
        listed.clear()
    for name in set(server.capabilities) - {"tools", "prompts", "resources", "logging"}:
        del server.capabilities[name]
    add_tools(server, 3)
    server.add_prompt("greeting")
    server.add_resource("test://page")
    server.on_http_request()(lambda: time.sleep(0.4))
