"""One tool, with the Python SDK's defaults."""

from mcp.server import MCPServer
from mcp.types import ToolAnnotations
from serving import serve

server = MCPServer("small")


@server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))
def add(a: int, b: int) -> int:
    """Add two numbers."""
    return a + b


serve(server)
