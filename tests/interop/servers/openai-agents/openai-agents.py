"""openai-agents.py URL_OR_PROGRAM"""

import asyncio
import sys

from agents.mcp import MCPServerStdio, MCPServerStreamableHttp


async def main(address):
    server = MCPServerStreamableHttp({"url": address}) if "://" in address else MCPServerStdio({"command": address})
    async with server:
        [tool] = [tool for tool in await server.list_tools() if tool.name == "add_numbers"]
        print(await server.call_tool(tool.name, {"a": 5, "b": 3}))


asyncio.run(main(sys.argv[1]))
