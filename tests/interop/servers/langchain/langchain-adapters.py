"""langchain-adapters.py URL_OR_PROGRAM"""

import asyncio
import sys

from langchain_mcp_adapters.client import MultiServerMCPClient


async def main(address):
    over_http, on_stdio = {"transport": "http", "url": address}, {"transport": "stdio", "command": address, "args": []}
    client = MultiServerMCPClient({"mock": over_http if "://" in address else on_stdio})
    [tool] = [tool for tool in await client.get_tools() if tool.name == "add_numbers"]
    print(await tool.ainvoke({"a": 5, "b": 3}))


asyncio.run(main(sys.argv[1]))
