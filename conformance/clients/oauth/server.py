"""An authorization server, as a function from request to response.

It approves at once, and accepts any code, verifier and redirect URI, as the official suite's does: the flow then goes
on, and the rules judge each request afterwards. It fetches nothing, not even a client's metadata document.
"""

import secrets
from dataclasses import dataclass
from urllib.parse import parse_qsl, quote, urlencode

from mcp_conformance.clients.oauth.deployment import NOT_FOUND, Deployment, OAuthError, OAuthResponse, overlay
from mcp_conformance.jsondata import Object, dig
from mcp_conformance.wire.oauth import OPENID_ROUTE, OAuthRequest

TOKEN_PREFIX = "test-token"
SHORT_LIFE = 1  # second
PRE_REGISTERED = ("pre-registered-client", "pre-registered-secret")


@dataclass
class Token:
    scopes: set[str]
    expiring: bool = False
    expires_in: int | None = None
    expired: bool = False


class AuthorizationServer:
    def __init__(self, deployment: Deployment, origin: str) -> None:
        self.deployment, self.origin = deployment, origin
        self.issuer = origin + deployment.tenant
        self.token_endpoint = f"{origin}{deployment.endpoints}/token"
        self.resource_url = ""  # set by the resource that trusts this server
        self.tokens: dict[str, Token] = {}
        self._secrets = dict([PRE_REGISTERED] if deployment.pre_registered else [])  # by client id
        self._redirect_uri = ""  # the first that was registered
        self._scope = ""  # of the latest authorization

    def context(self) -> Object:
        """What the client is told beforehand."""
        name, secret = PRE_REGISTERED
        known = {"client_id": name, "client_secret": secret, "issuer": self.issuer}
        return known if self.deployment.pre_registered else {}

    def misses(self) -> dict[str, str]:
        """The official checks that only this server can judge, and that the client missed."""
        return {}

    def __call__(self, request: OAuthRequest) -> OAuthResponse:
        prefix = self.deployment.endpoints
        routes = {
            ("GET", self.deployment.server_metadata_path): self._metadata,
            ("POST", f"{prefix}/register"): self._register,
            ("GET", f"{prefix}/authorize"): self._authorize,
            ("POST", f"{prefix}/token"): self._token,
        }
        handler = routes.get((request.verb, request.path.rstrip("/") or "/"))
        try:
            return handler(request) if handler else NOT_FOUND
        except OAuthError as error:
            return error.response

    def grant(self, request: OAuthRequest) -> Object:
        """Members to add to the token response. An extension decides here, and may raise OAuthError."""
        name, secret = request.credentials
        if self.deployment.verifies_client and self._secrets.get(name) != secret:
            raise OAuthError("invalid_client", "The client is unknown, or its secret is wrong")
        return {}

    def _metadata(self, request: OAuthRequest) -> OAuthResponse:
        base, query = self.origin + self.deployment.endpoints, self.deployment.authorization_query
        document = {
            "issuer": self.issuer,
            "authorization_endpoint": f"{base}/authorize" + (query and f"?{query}"),
            "token_endpoint": self.token_endpoint,
            "registration_endpoint": f"{base}/register",
            "response_types_supported": ["code"],
            "grant_types_supported": ["authorization_code", "refresh_token"],
            "code_challenge_methods_supported": ["S256"],
            "authorization_response_iss_parameter_supported": True,
            "token_endpoint_auth_methods_supported": ["none"],
        }
        if OPENID_ROUTE in request.path:
            document |= {
                "jwks_uri": f"{self.origin}/.well-known/jwks.json",
                "subject_types_supported": ["public"],
                "id_token_signing_alg_values_supported": ["RS256"],
            }
        return OAuthResponse(200, self._changed(document, self.deployment.server_metadata))

    def _register(self, request: OAuthRequest) -> OAuthResponse:
        self._raise_scripted_error("registration")
        uris = request.document.get("redirect_uris", [])
        document = {
            "client_id": f"test-client-{secrets.token_hex(4)}",
            "client_secret": f"test-secret-{secrets.token_hex(12)}",
            "client_name": request.document.get("client_name", "test-client"),
            "redirect_uris": uris,
        }
        document = self._changed(document, self.deployment.registration)
        self._secrets[document["client_id"]] = document.get("client_secret", "")
        self._redirect_uri = str(dig(uris, 0) or "")
        return OAuthResponse(201, document)

    def _authorize(self, request: OAuthRequest) -> OAuthResponse:
        asked = request.parameters
        if any(asked.get(name) != value for name, value in parse_qsl(self.deployment.authorization_query)):
            raise OAuthError("invalid_request", "The query of the authorization endpoint is missing or changed")
        # OAuth lets a client leave out its only redirect URI. The official suite's server does not.
        uri = asked.get("redirect_uri", self._redirect_uri if self.deployment.verifies_client else "")
        if ":" not in uri:
            raise OAuthError("invalid_request", "The request has no absolute redirect_uri")
        self._scope = asked.get("scope", "")
        answer = {"code": self._random("test-code"), "state": asked.get("state"), "iss": self.issuer}
        uri = quote(uri.partition("#")[0], safe="!$%&'()*+,/:;=?@[]", errors="replace")  # for a header
        query = urlencode(self._changed(answer, self.deployment.redirect))
        return OAuthResponse(302, headers={"Location": f"{uri}{'&' if '?' in uri else '?'}{query}"})

    def _token(self, request: OAuthRequest) -> OAuthResponse:
        self._raise_scripted_error(request.parameters.get("grant_type", ""))
        granted = self.grant(request)
        scope = self._scope or request.parameters.get("scope", "")
        expiring = len(self.tokens) < self.deployment.expiring_tokens
        document: Object = {
            "access_token": self._random(TOKEN_PREFIX),
            "token_type": "Bearer",
            "expires_in": SHORT_LIFE if expiring else 3600,
            "refresh_token": self._random("test-refresh") if self.deployment.refresh_tokens else None,
            "scope": scope or None,
        }
        document = self._changed(document | granted, self.deployment.token)
        self.tokens[document["access_token"]] = Token(set(scope.split()), expiring, document.get("expires_in"))
        return OAuthResponse(200, document, {"Cache-Control": "no-store"})

    def _raise_scripted_error(self, name: str) -> None:
        if name in self.deployment.errors:
            raise OAuthError(self.deployment.errors[name], "This server refuses every such request")

    def _random(self, prefix: str) -> str:
        return f"{prefix}-{secrets.token_hex(12)}{self.deployment.suffix}"

    def _changed(self, document: Object, changes: Object) -> Object:
        return overlay(document, changes, issuer=self.issuer, port=self.origin.rpartition(":")[2])
