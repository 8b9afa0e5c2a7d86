"""An authorization server with a key. Only it can verify a JWT, so it notes the official checks itself."""

import secrets
import time
from functools import cached_property
from typing import NoReturn

from joserfc import jwk, jwt
from joserfc.errors import JoseError

from mcp_conformance.clients.oauth.deployment import Deployment, OAuthError
from mcp_conformance.clients.oauth.server import AuthorizationServer
from mcp_conformance.jsondata import Object
from mcp_conformance.wire.oauth import OAuthRequest

_LEEWAY = 30  # seconds


class ExtensionServer(AuthorizationServer):
    required: tuple[str, ...] = ()  # the checks that fail unless they are seen to pass

    def __init__(self, deployment: Deployment, origin: str) -> None:
        super().__init__(deployment, origin)
        self.passed: set[str] = set()
        self.missed: dict[str, str] = {}

    @cached_property
    def key(self) -> jwk.ECKey:
        return jwk.ECKey.generate_key("P-256")

    def misses(self) -> dict[str, str]:
        unseen = {name: "the client did not get that far" for name in self.required if name not in self.passed}
        return unseen | self.missed

    def refuse(self, check: str, error: str, description: str) -> NoReturn:
        self.missed.setdefault(check, description)
        raise OAuthError(error, description)

    def require_grant(self, request: OAuthRequest, grant: str, check: str) -> None:
        if (found := request.parameters.get("grant_type")) != grant:
            self.refuse(check, "unsupported_grant_type", f"grant_type is {found}, not {grant}")

    def sign(self, claims: Object, *, lifetime: int = 300, kind: str = "JWT") -> str:
        now = int(time.time())
        stamped = claims | {"iat": now, "exp": now + lifetime, "jti": secrets.token_hex(8)}
        return jwt.encode({"alg": "ES256", "typ": kind}, stamped, self.key)

    def verify(self, token: str, check: str, *, audience: str, **expected: str) -> jwt.Token:
        try:
            decoded = jwt.decode(token, self.key, ["ES256"])
            claims: Object = {name: {"essential": True, "value": value} for name, value in expected.items()}
            claims["aud"] = {"essential": True, "values": [audience, audience + "/"]}
            jwt.JWTClaimsRegistry(leeway=_LEEWAY, **claims).validate(decoded.claims)
        except (JoseError, ValueError) as error:
            self.refuse(check, "invalid_grant", f"the JWT is not valid: {error}")
        return decoded
