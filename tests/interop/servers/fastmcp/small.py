"""One tool, with FastMCP's defaults."""

from fastmcp import FastMCP

server = FastMCP("small")


@server.tool(annotations={"readOnlyHint": True, "openWorldHint": False})
def add(a: int, b: int) -> int:
    """Add two numbers."""
    return a + b


server.run()  # FASTMCP_TRANSPORT and FASTMCP_PORT choose how
