"""A host on the Python SDK that uses all that a server offers: python_host.py MODE (URL | COMMAND ...)"""

import sys
from contextlib import suppress

import anyio
from mcp import Client, MCPError, StdioServerParameters, types
from mcp.client.sse import sse_client

PLAIN_VALUES = {"string": "example", "integer": 1, "number": 1, "boolean": True, "array": [], "object": {}}
NOT_CALLED = ("gzip", "toggle", "research", "task", "slow", "failing", "protocol_error_job")  # network, or no end


def plain_values(schema):
    properties = schema.get("properties", {})
    return {
        name: [
            *each.get("enum", ()),
            *(one["const"] for one in each.get("oneOf", ())),
            PLAIN_VALUES.get(each.get("type")),
        ][0]
        for name, each in properties.items()
        if name in schema.get("required", ())
    }


async def elicit(context, params):
    if not (schema := getattr(params, "requested_schema", None)):
        return types.ElicitResult(action="decline")
    return types.ElicitResult(action="accept", content=plain_values(schema))


async def sample(context, params):
    return types.CreateMessageResult(role="assistant", content=types.TextContent(text="Paris"), model="none")


async def roots(context):
    return types.ListRootsResult(roots=[types.Root(uri="file:///tmp")])


async def ignore(*arguments):
    pass


async def call(client, tool):
    arguments = plain_values(tool.input_schema) | ({"duration": 0.2, "steps": 2} if "long-running" in tool.name else {})
    with suppress(MCPError, RuntimeError), anyio.move_on_after(3):
        await client.call_tool(tool.name, arguments, progress_callback=ignore)


async def main(mode, target, *arguments):
    server = StdioServerParameters(command=target, args=list(arguments)) if arguments else target
    callbacks = {"elicitation_callback": elicit, "sampling_callback": sample, "list_roots_callback": roots}
    async with Client(sse_client(target) if target.endswith("/sse") else server, mode=mode, **callbacks) as client:
        tools = [tool for tool in (await client.list_tools()).tools if not any(map(tool.name.count, NOT_CALLED))]
        for tool in tools:
            await call(client, tool)
        async with anyio.create_task_group() as calls:
            for tool in tools[:5]:
                calls.start_soon(call, client, tool)
            calls.start_soon(call, client, types.Tool(name="no_such_tool", input_schema={"type": "object"}))
        for tool in [tool for tool in tools if "progress" in tool.name or "long-running" in tool.name]:
            with anyio.move_on_after(0.06):  # which cancels it
                await call(client, tool)
        for resource in (await client.list_resources()).resources[:5]:
            await client.read_resource(resource.uri)
        await client.list_resource_templates()
        for prompt in (await client.list_prompts()).prompts:
            with suppress(MCPError, ValueError):
                await client.get_prompt(prompt.name, {each.name: "1" for each in prompt.arguments or ()})


anyio.run(main, *sys.argv[1:])
