"""A tool that asks for input. Without STATE_KEY, the SDK seals requestState with a key that dies with the process."""

import os
from typing import Annotated

from mcp.server import MCPServer
from mcp.server.mcpserver import Elicit, RequestStateSecurity, Resolve
from mcp.types import ToolAnnotations
from pydantic import BaseModel
from serving import serve

key = os.environ.get("STATE_KEY")
server = MCPServer("asks", request_state_security=RequestStateSecurity(keys=[key]) if key else None)


class Destination(BaseModel):
    city: str


def ask_destination() -> Elicit[Destination]:
    return Elicit("Where should the parcel go?", Destination)


@server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))
def quote(item: str, destination: Annotated[Destination, Resolve(ask_destination)]) -> str:
    """Quote the postage for an item, after asking where it goes."""
    return f"Sending {item} to {destination.city} costs 5."


serve(server)
