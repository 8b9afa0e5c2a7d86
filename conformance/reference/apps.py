"""MCP Apps: one tool, and the view that shows its result."""

from mcp_conformance.reference import fixtures
from mcp_conformance.reference.server import Server


def install(server: Server) -> None:
    server.capabilities.setdefault("extensions", {})["io.modelcontextprotocol/ui"] = {}
    fixtures.load(server, "apps.json", [])
