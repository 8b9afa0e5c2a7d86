"""The Python SDK as an OAuth resource server that accepts one fixed token. Takes `streamable-http PORT`."""

import sys

from mcp.server import MCPServer
from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings
from mcp.types import ToolAnnotations
from serving import serve

URL = f"http://127.0.0.1:{sys.argv[2]}/mcp"


class OneToken:
    async def verify_token(self, token):
        if token != "dummy-interop-token":
            return None
        return AccessToken(token=token, client_id="interop", scopes=["read"], resource=URL)


settings = AuthSettings(
    issuer_url="https://issuer.invalid", resource_server_url=URL, required_scopes=["read"], validate_token_resource=True
)
server = MCPServer("protected", token_verifier=OneToken(), auth=settings)


@server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))
def add(a: int, b: int) -> int:
    """Add two numbers."""
    return a + b


serve(server)
