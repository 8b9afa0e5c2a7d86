"""The unscored scenarios of the authorization extensions, which the reference client does not implement."""

import secrets
import time
from urllib.parse import urlencode

import pytest
from joserfc import jwk, jwt

from mcp_conformance.reference.client.oauth import AuthorizationError, Authorizer
from mcp_conformance.wire.oauth import FORM, digest
from tests.oauth.harness import CHECKS, OURS, findings, judge
from tests.oauth.plants import OLD, REFERENCE, Plant

JWT_BEARER = "urn:ietf:params:oauth:grant-type:jwt-bearer"
TOKEN_TYPE = "urn:ietf:params:oauth:token-type:"


class WithSecret(Authorizer):
    def authorize(self):
        if not self.request_token(self.grant()):
            raise AuthorizationError("refused")

    def grant(self):
        return {"grant_type": "client_credentials"}


class WithKey(WithSecret):
    audience = "issuer"

    def grant(self):
        name, key = self.context["client_id"], jwk.ECKey.import_key(self.context["private_key_pem"])
        claims = {"iss": name, "sub": name, "aud": self.metadata[self.audience], "exp": int(time.time()) + 60}
        return super().grant() | {
            "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            "client_assertion": jwt.encode({"alg": "ES256"}, claims, key),
        }


class Workload(WithSecret):
    assertion = "valid_jwt"

    def grant(self):
        return {"grant_type": JWT_BEARER, "assertion": self.context[self.assertion]}


class Employee(WithSecret):
    audience = "issuer"

    def grant(self):
        form = {
            "grant_type": "urn:ietf:params:oauth:grant-type:token-exchange",
            "requested_token_type": TOKEN_TYPE + "id-jag",
            "subject_token_type": TOKEN_TYPE + "id_token",
            "subject_token": self.context["idp_id_token"],
            "audience": self.metadata[self.audience],
            "resource": self.resource,
            "client_id": self.context["idp_client_id"],
        }
        answer = self.fetch("POST", self.context["idp_token_endpoint"], {"Content-Type": FORM}, urlencode(form))
        return {"grant_type": JWT_BEARER, "assertion": answer["access_token"]}


class Proving(Authorizer):
    """`fetch` and `handle` show no response headers, so it knows the nonces beforehand."""

    key = jwk.ECKey.generate_key("P-256")
    nonces = ("conformance-as-dpop-nonce", "conformance-rs-dpop-nonce")
    identifier = ""

    def proof(self, url, **claims):
        claims |= {"htm": "POST", "htu": url, "iat": int(time.time()), "jti": self.identifier or secrets.token_hex(8)}
        return jwt.encode({"alg": "ES256", "typ": "dpop+jwt", "jwk": self.key.as_dict(private=False)}, claims, self.key)

    def token_request(self, grant):
        form, headers = super().token_request(grant)
        return form, headers | {"DPoP": self.proof(self.metadata["token_endpoint"], nonce=self.nonces[0])}

    def headers(self):
        if not (token := self.tokens.get("access_token")):
            return {}
        return {"Authorization": f"DPoP {token}", "DPoP": self.proof(self.url, ath=digest(token), nonce=self.nonces[1])}


def changed(base, **members):
    return type(base.__name__, (base,), members)


@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("client-credentials-basic", WithSecret),
        ("client-credentials-jwt", WithKey),
        ("wif-jwt-bearer", Workload),
        ("enterprise-managed-authorization", Employee),
        ("dpop", Proving),
        ("dpop-nonce", Proving),
        ("2025-03-26-oauth-metadata-backcompat", Authorizer),
        ("2025-03-26-oauth-endpoint-fallback", Authorizer),
    ],
)
def test_a_right_client_passes_and_breaks_no_rule(name, part):
    scenario = CHECKS[f"client/official/auth/{name}"]
    results = judge(Plant(part), [scenario, *(check for check in OURS if check.reads_traffic)], revision=OLD)
    assert (results[scenario.id].outcome, findings(results)) == ("passed", {})


@pytest.mark.parametrize(
    ("name", "part", "missed"),
    [
        ("client-credentials-basic", REFERENCE.part, "client-credentials-grant-type"),
        ("client-credentials-jwt", changed(WithKey, audience="token_endpoint"), "client-credentials-jwt-verified"),
        ("wif-jwt-bearer", changed(Workload, assertion="expired_jwt"), "wif-assertion-expired"),
        ("wif-jwt-bearer", changed(Workload, assertion="wrong_audience_jwt"), "wif-assertion-audience"),
        ("enterprise-managed-authorization", changed(Employee, audience="token_endpoint"), "complete-flow-jwt-bearer"),
        ("dpop", REFERENCE.part, "sep-1932-client-dpop-auth-scheme"),
        ("dpop", changed(Proving, identifier="once"), "sep-1932-client-fresh-proof"),
        ("dpop-nonce", changed(Proving, nonces=("", "")), "sep-1932-client-as-nonce"),
        ("dpop-nonce", changed(Proving, nonces=(Proving.nonces[0], "")), "sep-1932-client-rs-nonce"),
    ],
)
def test_a_faulty_client_misses_the_official_check(name, part, missed):
    [result] = judge(Plant(part), [CHECKS[f"client/official/auth/{name}"]]).values()
    assert (result.outcome, missed in result.offenders) == ("failed", True), result.message
