"""Makes the site a protected resource with one valid token. Its authorization server is a stand-in: metadata only."""

import hmac

from mcp_conformance.jsondata import Object
from mcp_conformance.reference.web import Request, Response, json_response

RESOURCE_METADATA = "/.well-known/oauth-protected-resource"
SERVER_METADATA = "/.well-known/oauth-authorization-server"
SCOPE = "mcp"


class Guard:
    def __init__(self, token: str) -> None:
        self.token = token

    def intercept(self, request: Request) -> Response | None:
        """Metadata or a refusal; nothing for a request that may pass."""
        origin = f"http://{request.headers.get('host')}"
        if "/.well-known/" in request.path:
            document = self.documents(origin).get(request.path)
            return json_response(200, document) if document else Response(404)
        return None if self.admits(request) else self.refuse(request, origin)

    def admits(self, request: Request) -> bool:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and hmac.compare_digest(token.strip().encode(), self.token.encode())

    def refuse(self, request: Request, origin: str) -> Response:
        endpoint = "/mcp" if request.path == "/mcp" else "/sse"
        challenge = f'Bearer resource_metadata="{origin}{RESOURCE_METADATA}{endpoint}", scope="{SCOPE}"'
        error = ', error="invalid_token"' if "authorization" in request.headers else ""
        return Response(401, {"www-authenticate": challenge + error})

    def documents(self, origin: str) -> dict[str, Object]:
        """By path."""
        resource = {"authorization_servers": [origin], "scopes_supported": [SCOPE]}
        return {
            f"{RESOURCE_METADATA}/mcp": {"resource": f"{origin}/mcp", **resource},
            f"{RESOURCE_METADATA}/sse": {"resource": f"{origin}/sse", **resource},
            SERVER_METADATA: {
                "issuer": origin,
                "authorization_endpoint": f"{origin}/authorize",
                "token_endpoint": f"{origin}/token",
                "registration_endpoint": f"{origin}/register",
                "response_types_supported": ["code"],
                "code_challenge_methods_supported": ["S256"],
                "client_id_metadata_document_supported": True,
                "authorization_response_iss_parameter_supported": True,
            },
        }
