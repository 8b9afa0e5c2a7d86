"""The authorization extensions that the official suite has unscored scenarios for.

Only the server knows the keys, so each of these notes the official checks that the client passed and missed. This
module is imported when one of them runs, since joserfc is slow to load.
"""

import secrets
import time
from functools import cached_property
from typing import NoReturn

from joserfc import jwk, jws, jwt
from joserfc.errors import JoseError

from mcp_conformance.clients.oauth.deployment import Deployment, OAuthError, Response
from mcp_conformance.clients.oauth.resource import ProtectedResource
from mcp_conformance.clients.oauth.server import AuthorizationServer
from mcp_conformance.jsondata import Object
from mcp_conformance.wire.oauth import Request, digest, split_origin

JWT_BEARER = "urn:ietf:params:oauth:grant-type:jwt-bearer"
_TOKEN_TYPE = "urn:ietf:params:oauth:token-type:"
_ASYMMETRIC = [f"{family}{bits}" for family in ("ES", "RS", "PS") for bits in (256, 384, 512)] + ["EdDSA", "Ed25519"]
_LEEWAY = 30  # seconds
_PROOF_AGE = 300  # seconds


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

    def require_grant(self, request: Request, grant: str, check: str) -> None:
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


class SecretCredentials(ExtensionServer):
    required: tuple[str, ...] = ("client-credentials-basic-auth",)
    client = ("conformance-test-client", "conformance-test-secret")

    def context(self) -> Object:
        return {"client_id": self.client[0], "client_secret": self.client[1]}

    def grant(self, request: Request) -> Object:
        self.require_grant(request, "client_credentials", "client-credentials-grant-type")
        self.authenticate(request, self.required[0])
        self.passed.update(self.required)
        return {}

    def authenticate(self, request: Request, check: str) -> None:
        if (request.client_method, request.credentials) != ("client_secret_basic", self.client):
            self.refuse(check, "invalid_client", "the given credentials were not sent as Basic")


class SignedCredentials(ExtensionServer):
    required = ("client-credentials-jwt-verified",)
    client = "conformance-test-client"

    def context(self) -> Object:
        key = self.key.as_pem(private=True).decode()
        return {"client_id": self.client, "private_key_pem": key, "signing_algorithm": "ES256"}

    def grant(self, request: Request) -> Object:
        self.require_grant(request, "client_credentials", "client-credentials-grant-type")
        sent = request.parameters
        if sent.get("client_assertion_type") != "urn:ietf:params:oauth:client-assertion-type:jwt-bearer":
            self.refuse("client-credentials-assertion-type", "invalid_client", "client_assertion_type is wrong")
        claims = self.verify(sent.get("client_assertion", ""), self.required[0], audience=self.issuer).claims
        for name in ("iss", "sub"):
            if claims.get(name) != self.client:
                self.refuse(f"client-credentials-jwt-{name}", "invalid_client", f"{name} is not the client's id")
        self.passed.update(self.required)
        return {}


class EnterpriseManaged(SecretCredentials):
    """It is also the identity provider, under a path of its own."""

    required = ("complete-flow-token-exchange", "complete-flow-jwt-bearer")
    client = ("conformance-test-xaa-client", "conformance-test-xaa-secret")
    provider_client = "conformance-test-idp-client"
    provider_path = "/idp"

    def context(self) -> Object:
        provider = self.origin + self.provider_path
        identity = self.sign({"iss": provider, "sub": "user@example.com", "aud": self.provider_client}, lifetime=3600)
        return super().context() | {
            "idp_client_id": self.provider_client,
            "idp_id_token": identity,
            "idp_issuer": provider,
            "idp_token_endpoint": f"{provider}/token",
        }

    def __call__(self, request: Request) -> Response:
        provider = self.origin + self.provider_path
        if request.path == f"{self.provider_path}/.well-known/openid-configuration":
            endpoints = {"authorization_endpoint": f"{provider}/authorize", "token_endpoint": f"{provider}/token"}
            return Response(200, {"issuer": provider, "jwks_uri": f"{provider}/jwks.json"} | endpoints)
        try:
            return self._exchange(request) if request.url == f"{provider}/token" else super().__call__(request)
        except OAuthError as error:
            return error.response

    def _exchange(self, request: Request) -> Response:
        check, sent = self.required[0], request.parameters
        self.require_grant(request, "urn:ietf:params:oauth:grant-type:token-exchange", check)
        types = {"subject_token_type": _TOKEN_TYPE + "id_token", "requested_token_type": _TOKEN_TYPE + "id-jag"}
        wrong = [name for name in types if sent.get(name) != types[name]]
        if wrong := wrong + [name for name in ("subject_token", "audience", "resource") if name not in sent]:
            self.refuse(check, "invalid_request", f"missing or wrong: {', '.join(wrong)}")
        user = self.verify(sent["subject_token"], check, audience=self.provider_client).claims
        self.passed.add(check)
        claims = {"iss": user["iss"], "sub": user["sub"], "aud": sent["audience"], "resource": sent["resource"]}
        grant = self.sign(claims | {"client_id": self.client[0]}, kind="oauth-id-jag+jwt")
        return Response(200, {"access_token": grant, "issued_token_type": _TOKEN_TYPE + "id-jag", "token_type": "N_A"})

    def grant(self, request: Request) -> Object:
        check = self.required[1]
        self.require_grant(request, JWT_BEARER, check)
        self.authenticate(request, check)
        self.verify(request.parameters.get("assertion", ""), check, audience=self.issuer, resource=self.resource_url)
        self.passed.add(check)
        return {}


class WorkloadIdentity(ExtensionServer):
    @cached_property
    def assertions(self) -> dict[str, str]:
        claims = {"iss": "https://idp.invalid", "sub": "conformance-workload", "aud": self.issuer}
        return {
            "valid_jwt": self.sign(claims),
            "wrong_audience_jwt": self.sign(claims | {"aud": "https://other.invalid"}),
            "expired_jwt": self.sign(claims, lifetime=-60),
        }

    def context(self) -> Object:
        return {"client_id": "conformance-wif-workload"} | self.assertions

    def misses(self) -> dict[str, str]:
        return self.missed or ({} if self.passed else {"wif-assertion-verified": "no token was requested"})

    def grant(self, request: Request) -> Object:
        self.require_grant(request, JWT_BEARER, "wif-grant-type")
        flaws = {
            "": "missing",
            self.assertions["wrong_audience_jwt"]: "audience",
            self.assertions["expired_jwt"]: "expired",
        }
        assertion = request.parameters.get("assertion", "")
        self.verify(assertion, f"wif-assertion-{flaws.get(assertion, 'malformed')}", audience=self.issuer)
        self.passed.add("wif-assertion-verified")
        return {}


class Dpop(ExtensionServer):
    required: tuple[str, ...] = (
        "sep-1932-client-token-request-proof",
        "sep-1932-client-dpop-auth-scheme",
        "sep-1932-client-fresh-proof",
    )
    server_nonce = resource_nonce = ""
    thumbprint = ""  # of the key that tokens are bound to

    def grant(self, request: Request) -> Object:
        check = self.required[0]
        if "dpop" not in request.headers:
            self.missed.setdefault(check, "the token request has no DPoP proof")
            return {}
        try:
            claims, self.thumbprint = _proof(request)
        except ValueError as error:
            self.refuse(check, "invalid_dpop_proof", str(error))
        self.passed.add(check)
        if self.server_nonce and claims.get("nonce") != self.server_nonce:
            raise OAuthError("use_dpop_nonce", "Put the nonce in the proof", {"DPoP-Nonce": self.server_nonce})
        self.passed.add("sep-1932-client-as-nonce")
        return {"token_type": "DPoP"}


class DpopWithNonce(Dpop):
    required = (*Dpop.required, "sep-1932-client-as-nonce", "sep-1932-client-rs-nonce")
    server_nonce, resource_nonce = "conformance-as-dpop-nonce", "conformance-rs-dpop-nonce"


class _DpopResource(ProtectedResource):
    def __init__(self, deployment: Deployment, origin: str, servers: list[AuthorizationServer]) -> None:
        super().__init__(deployment, origin, servers)
        assert isinstance(servers[0], Dpop)
        self._dpop = servers[0]
        self._proofs: set[str] = set()

    def admit(self, request: Request) -> Response | None:
        server, (_, scheme_check, proof_check) = self._dpop, Dpop.required[:3]
        if "authorization" not in request.headers:
            return self.challenge()
        server.passed |= {scheme_check, proof_check}
        if not request.authorization("dpop"):
            server.missed.setdefault(scheme_check, "the token was not sent with the DPoP scheme")
        try:
            claims = self._fresh_proof(request)
        except ValueError as error:
            server.missed.setdefault(proof_check, str(error))
            return None
        if server.resource_nonce and claims.get("nonce") != server.resource_nonce:
            header = f'DPoP error="use_dpop_nonce", resource_metadata="{self.link}"'
            headers = {"WWW-Authenticate": header, "DPoP-Nonce": server.resource_nonce}
            return Response(401, {"error": "use_dpop_nonce"}, headers)
        server.passed.add("sep-1932-client-rs-nonce")
        return None

    def _fresh_proof(self, request: Request) -> Object:
        claims, thumbprint = _proof(request)
        if claims.get("ath") != digest(request.token) or thumbprint != self._dpop.thumbprint:
            raise ValueError("the DPoP proof does not belong to the access token")
        if claims["jti"] in self._proofs:
            raise ValueError("a DPoP proof was sent twice")
        self._proofs.add(claims["jti"])
        return claims


def _proof(request: Request) -> tuple[Object, str]:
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


EXTENSIONS: dict[str, tuple[type[ExtensionServer], type[ProtectedResource]]] = {
    "secret-credentials": (SecretCredentials, ProtectedResource),
    "signed-credentials": (SignedCredentials, ProtectedResource),
    "enterprise-managed": (EnterpriseManaged, ProtectedResource),
    "workload-identity": (WorkloadIdentity, ProtectedResource),
    "dpop": (Dpop, _DpopResource),
    "dpop-with-nonce": (DpopWithNonce, _DpopResource),
}
