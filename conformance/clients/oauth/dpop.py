"""Tokens that are bound to the client's key (RFC 9449)."""

import time

from joserfc import jwk, jws, jwt
from joserfc.errors import JoseError

from mcp_conformance.clients.oauth.deployment import Deployment, OAuthError, OAuthResponse
from mcp_conformance.clients.oauth.resource import ProtectedResource
from mcp_conformance.clients.oauth.server import AuthorizationServer
from mcp_conformance.clients.oauth.signing import ExtensionServer
from mcp_conformance.jsondata import Object
from mcp_conformance.wire.oauth import OAuthRequest, digest, split_origin

_ASYMMETRIC = [f"{family}{bits}" for family in ("ES", "RS", "PS") for bits in (256, 384, 512)] + ["EdDSA", "Ed25519"]
_PROOF_AGE = 300  # seconds
# The official check ids.
_TOKEN_REQUEST = "sep-1932-client-token-request-proof"
_SCHEME = "sep-1932-client-dpop-auth-scheme"
_FRESH_PROOF = "sep-1932-client-fresh-proof"
_SERVER_NONCE = "sep-1932-client-as-nonce"
_RESOURCE_NONCE = "sep-1932-client-rs-nonce"


class Dpop(ExtensionServer):
    required: tuple[str, ...] = (_TOKEN_REQUEST, _SCHEME, _FRESH_PROOF)
    server_nonce = resource_nonce = ""
    thumbprint = ""  # of the key that tokens are bound to

    def grant(self, request: OAuthRequest) -> Object:
        if "dpop" not in request.headers:
            self.missed.setdefault(_TOKEN_REQUEST, "the token request has no DPoP proof")
            return {}
        try:
            claims, self.thumbprint = _proof(request)
        except ValueError as error:
            self.refuse(_TOKEN_REQUEST, "invalid_dpop_proof", str(error))
        self.passed.add(_TOKEN_REQUEST)
        if self.server_nonce and claims.get("nonce") != self.server_nonce:
            raise OAuthError("use_dpop_nonce", "Put the nonce in the proof", {"DPoP-Nonce": self.server_nonce})
        self.passed.add(_SERVER_NONCE)
        return {"token_type": "DPoP"}


class DpopWithNonce(Dpop):
    required = (*Dpop.required, _SERVER_NONCE, _RESOURCE_NONCE)
    server_nonce, resource_nonce = "conformance-as-dpop-nonce", "conformance-rs-dpop-nonce"


class DpopResource(ProtectedResource):
    def __init__(self, deployment: Deployment, origin: str, servers: list[AuthorizationServer]) -> None:
        super().__init__(deployment, origin, servers)
        assert isinstance(servers[0], Dpop)
        self._dpop = servers[0]
        self._proofs: set[str] = set()

    def admit(self, request: OAuthRequest) -> OAuthResponse | None:
        server = self._dpop
        if "authorization" not in request.headers:
            return self.challenge()
        server.passed |= {_SCHEME, _FRESH_PROOF}
        if not request.authorization("dpop"):
            server.missed.setdefault(_SCHEME, "the token was not sent with the DPoP scheme")
        try:
            claims = self._fresh_proof(request)
        except ValueError as error:
            server.missed.setdefault(_FRESH_PROOF, str(error))
            return None
        if server.resource_nonce and claims.get("nonce") != server.resource_nonce:
            header = f'DPoP error="use_dpop_nonce", resource_metadata="{self.link}"'
            headers = {"WWW-Authenticate": header, "DPoP-Nonce": server.resource_nonce}
            return OAuthResponse(401, {"error": "use_dpop_nonce"}, headers)
        server.passed.add(_RESOURCE_NONCE)
        return None

    def _fresh_proof(self, request: OAuthRequest) -> Object:
        claims, thumbprint = _proof(request)
        if claims.get("ath") != digest(request.token) or thumbprint != self._dpop.thumbprint:
            raise ValueError("the DPoP proof does not belong to the access token")
        if claims["jti"] in self._proofs:
            raise ValueError("a DPoP proof was sent twice")
        self._proofs.add(claims["jti"])
        return claims


def _proof(request: OAuthRequest) -> tuple[Object, str]:
    """The claims of a request's DPoP proof, and the thumbprint of its key. Raises ValueError for an invalid one."""
    proof = request.headers.get("dpop", "")
    try:
        header = jws.extract_compact(proof.encode()).headers()
        key = jwk.import_key(header["jwk"])
        claims = jwt.decode(proof, key, _ASYMMETRIC).claims
    except (JoseError, ValueError, KeyError, TypeError) as error:
        raise ValueError("the DPoP proof is missing, or is not a JWT signed with its own key") from error
    target, issued = str(claims.get("htu")), claims.get("iat")
    holds = {
        "typ": header.get("typ") == "dpop+jwt",
        "jwk": not key.is_private,
        "jti": isinstance(claims.get("jti"), str),
        "htm": claims.get("htm") == request.verb,
        "htu": split_origin(target) == split_origin(request.url) and not {"?", "#"} & set(target),
        "iat": isinstance(issued, int | float) and abs(time.time() - issued) <= _PROOF_AGE,
    }
    if wrong := [name for name, right in holds.items() if not right]:
        raise ValueError(f"the DPoP proof has a wrong {', '.join(wrong)}")
    return claims, key.thumbprint()
