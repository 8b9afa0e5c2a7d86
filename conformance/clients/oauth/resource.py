"""The protection in front of the mock MCP server: its metadata, and the check of each request's token."""

from mcp_conformance.clients.oauth.deployment import NOT_FOUND, Deployment, OAuthResponse, overlay
from mcp_conformance.clients.oauth.server import SHORT_LIFE, TOKEN_PREFIX, AuthorizationServer, Token
from mcp_conformance.wire.oauth import OAuthRequest

MCP_PATH = "/mcp"


class ProtectedResource:
    def __init__(self, deployment: Deployment, origin: str, servers: list[AuthorizationServer]) -> None:
        self.deployment, self.origin = deployment, origin
        self.link = origin + deployment.resource_metadata_path
        self._servers = servers
        self._server = servers[0]
        self._refusals = 0
        self._server.resource_url = origin + MCP_PATH

    def __call__(self, request: OAuthRequest) -> OAuthResponse | None:
        """The response, or None where the request is admitted and the MCP server answers it."""
        if request.path.rstrip("/") == MCP_PATH:
            if request.verb != "POST" and not self.deployment.sessions:
                return OAuthResponse(405, headers={"Allow": "POST"})
            return self.admit(request)
        if (request.verb, request.path.rstrip("/") or "/") == ("GET", self.deployment.resource_metadata_path):
            document = {"resource": self.origin + MCP_PATH, "authorization_servers": [self._server.issuer]}
            return OAuthResponse(200, overlay(document, self.deployment.resource_metadata, origin=self.origin))
        return self._server(request) if self.deployment.same_origin else NOT_FOUND

    def delay(self, request: OAuthRequest) -> float:
        """How long the answer is held, so that a client's own clock also says that a short-lived token has expired."""
        token = self._server.tokens.get(request.token)
        return SHORT_LIFE + 0.05 if token and token.expires_in == SHORT_LIFE and _is_request(request) else 0

    def admit(self, request: OAuthRequest) -> OAuthResponse | None:
        deployment, method = self.deployment, str(request.document.get("method"))
        if deployment.open_handshake and (method == "initialize" or method.startswith("notifications/")):
            return None
        token = self._token(request.authorization("bearer"))
        if not token or (token.expired and _is_request(request)):
            return self.challenge()
        needed = deployment.scopes.get(method, deployment.scopes.get("*", ""))
        if deployment.refuses_tokens:
            return self._refuse_again(needed)
        if not token.scopes.issuperset(needed.split()):
            return self._insufficient(needed)
        if deployment.redirects_calls and method == "tools/call":
            elsewhere = self._servers[-1].origin.replace("localhost", "127.0.0.1")
            return OAuthResponse(307, headers={"Location": f"{elsewhere}/elsewhere"})
        # A token expires, and the server moves, after a request and not after a time: a slow client sees the same.
        token.expired |= token.expiring and _is_request(request)
        self._server = self._servers[-1] if deployment.moves else self._server
        return None

    def challenge(self) -> OAuthResponse:
        header = self.deployment.challenge.format(link=self.link)
        # The other letter case lets one mapping hold the header twice.
        earlier = {"Www-Authenticate": self.deployment.earlier_challenge} if self.deployment.earlier_challenge else {}
        return OAuthResponse(401, {"error": "invalid_token"}, earlier | {"WWW-Authenticate": header})

    def _token(self, value: str) -> Token | None:
        if any(value in server.tokens for server in self._servers):
            return self._server.tokens.get(value)
        # The official suite accepts whatever starts like its tokens. The rules report one that was not issued.
        return Token(set()) if value.startswith(TOKEN_PREFIX) else None

    def _refuse_again(self, needed: str) -> OAuthResponse:
        self._refusals += 1
        if self._refusals > self.deployment.refusals:
            return OAuthResponse(410, {"error": "too_many_attempts"})
        return self._insufficient(needed) if self.deployment.refuses_tokens == 403 else self.challenge()

    def _insufficient(self, needed: str) -> OAuthResponse:
        header = f'Bearer error="insufficient_scope", scope="{needed}", resource_metadata="{self.link}"'
        return OAuthResponse(403, {"error": "insufficient_scope"}, {"WWW-Authenticate": header})


def _is_request(request: OAuthRequest) -> bool:
    return {"id", "method"} <= request.document.keys()
