"""The authorization extensions that the official suite has unscored scenarios for.

This module is imported when one of them runs, since joserfc is slow to load.
"""

from functools import cached_property

from mcp_conformance.clients.oauth.deployment import OAuthError, OAuthResponse
from mcp_conformance.clients.oauth.dpop import Dpop, DpopResource, DpopWithNonce
from mcp_conformance.clients.oauth.resource import ProtectedResource
from mcp_conformance.clients.oauth.signing import ExtensionServer
from mcp_conformance.jsondata import Object
from mcp_conformance.wire.oauth import OAuthRequest

JWT_BEARER = "urn:ietf:params:oauth:grant-type:jwt-bearer"
_TOKEN_TYPE = "urn:ietf:params:oauth:token-type:"


class SecretCredentials(ExtensionServer):
    required: tuple[str, ...] = ("client-credentials-basic-auth",)
    client = ("conformance-test-client", "conformance-test-secret")

    def context(self) -> Object:
        return {"client_id": self.client[0], "client_secret": self.client[1]}

    def grant(self, request: OAuthRequest) -> Object:
        self.require_grant(request, "client_credentials", "client-credentials-grant-type")
        self.authenticate(request, self.required[0])
        self.passed.update(self.required)
        return {}

    def authenticate(self, request: OAuthRequest, check: str) -> None:
        if (request.client_method, request.credentials) != ("client_secret_basic", self.client):
            self.refuse(check, "invalid_client", "the given credentials were not sent as Basic")


class SignedCredentials(ExtensionServer):
    required = ("client-credentials-jwt-verified",)
    client = "conformance-test-client"

    def context(self) -> Object:
        key = self.key.as_pem(private=True).decode()
        return {"client_id": self.client, "private_key_pem": key, "signing_algorithm": "ES256"}

    def grant(self, request: OAuthRequest) -> Object:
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

    exchange_check, grant_check = "complete-flow-token-exchange", "complete-flow-jwt-bearer"
    required = (exchange_check, grant_check)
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

    def __call__(self, request: OAuthRequest) -> OAuthResponse:
        provider = self.origin + self.provider_path
        if request.path == f"{self.provider_path}/.well-known/openid-configuration":
            endpoints = {"authorization_endpoint": f"{provider}/authorize", "token_endpoint": f"{provider}/token"}
            return OAuthResponse(200, {"issuer": provider, "jwks_uri": f"{provider}/jwks.json"} | endpoints)
        try:
            return self._exchange(request) if request.url == f"{provider}/token" else super().__call__(request)
        except OAuthError as error:
            return error.response

    def _exchange(self, request: OAuthRequest) -> OAuthResponse:
        check, sent = self.exchange_check, request.parameters
        self.require_grant(request, "urn:ietf:params:oauth:grant-type:token-exchange", check)
        types = {"subject_token_type": _TOKEN_TYPE + "id_token", "requested_token_type": _TOKEN_TYPE + "id-jag"}
        wrong = [name for name in types if sent.get(name) != types[name]]
        if wrong := wrong + [name for name in ("subject_token", "audience", "resource") if name not in sent]:
            self.refuse(check, "invalid_request", f"missing or wrong: {', '.join(wrong)}")
        user = self.verify(sent["subject_token"], check, audience=self.provider_client).claims
        self.passed.add(check)
        claims = {"iss": user["iss"], "sub": user["sub"], "aud": sent["audience"], "resource": sent["resource"]}
        grant = self.sign(claims | {"client_id": self.client[0]}, kind="oauth-id-jag+jwt")
        return OAuthResponse(
            200, {"access_token": grant, "issued_token_type": _TOKEN_TYPE + "id-jag", "token_type": "N_A"}
        )

    def grant(self, request: OAuthRequest) -> Object:
        check = self.grant_check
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

    def grant(self, request: OAuthRequest) -> Object:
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


EXTENSIONS: dict[str, tuple[type[ExtensionServer], type[ProtectedResource]]] = {
    "secret-credentials": (SecretCredentials, ProtectedResource),
    "signed-credentials": (SignedCredentials, ProtectedResource),
    "enterprise-managed": (EnterpriseManaged, ProtectedResource),
    "workload-identity": (WorkloadIdentity, ProtectedResource),
    "dpop": (Dpop, DpopResource),
    "dpop-with-nonce": (DpopWithNonce, DpopResource),
}
