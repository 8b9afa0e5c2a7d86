"""Faults in the authorization request, in reading its response, and in redeeming the code."""

import base64
import json
from urllib.parse import parse_qsl

from mcp_conformance.reference.client.oauth import AuthorizationError, Authorizer
from tests.oauth.plants import OLD, fault, official_fault


def _changed(members, changes):
    changed = {name: change(members.get(name, "")) if callable(change) else change for name, change in changes.items()}
    return {name: value for name, value in (members | changed).items() if value is not None}


def asking(**changes):
    """Changes parameters of the authorization request: to a value, by a function of the right one, or None to omit."""

    class Changed(Authorizer):
        def authorization_parameters(self, verifier):
            return _changed(super().authorization_parameters(verifier), changes)

    return Changed


def redeeming(grant_type="authorization_code", /, **changes):
    """The same for the token requests of one grant."""

    class Changed(Authorizer):
        def token_request(self, grant):
            form, headers = super().token_request(grant)
            return _changed(form, changes if grant["grant_type"] == grant_type else {}), headers

    return Changed


@fault("request-form", 'response_type is "token"')
class AsksForAToken(asking(response_type="token")):
    pass


@fault("request-form", "application/json")
class PostsJsonForAToken(Authorizer):
    def fetch(self, verb, url, headers=None, body=None):
        if url.endswith("/token"):
            headers, body = headers | {"Content-Type": "application/json"}, json.dumps(dict(parse_qsl(body)))
        return super().fetch(verb, url, headers, body)


@fault("request-form", '"scope" is given 3 times', "auth/scope-from-scopes-supported")
class RepeatsScope(Authorizer):
    def fetch(self, verb, url, headers=None, body=None):
        return super().fetch(verb, url.replace("+", "&scope="), headers, body)


@fault("secrets-not-in-urls", "code_verifier is in the query")
class ShowsItsVerifier(Authorizer):
    def authorization_parameters(self, verifier):
        return super().authorization_parameters(verifier) | {"code_verifier": verifier}


@fault("client-id", "no client_id")
class RedeemsAnonymously(redeeming(client_id=None)):
    pass


@fault("code", "not one that was issued")
class InventsACode(redeeming(code="test-auth-code")):
    pass


@fault("code", "not one that was issued", "opaque-values")
class DecodesTheCodeTwice(redeeming(code=lambda code: code.replace("+", " "))):
    pass


@fault("code", "redeemed before")
class RedeemsTwice(Authorizer):
    def request_token(self, grant):
        return super().request_token(grant) and (
            grant["grant_type"] != "authorization_code" or super().request_token(grant)
        )


@fault("code", "http://localhost:3000/other")
class RedeemsForAnotherRedirect(redeeming(redirect_uri="http://localhost:3000/other")):
    pass


@fault("code", "followed an error response", "access-denied", outcome="warned")
class IgnoresADenial(Authorizer):
    def code_of(self, answer):
        return answer.get("code", "")


@official_fault("auth/iss-supported:pkce-code-challenge-sent", "auth/iss-supported:pkce-code-verifier-sent")
@fault("pkce-challenge", "code_challenge is missing")
class HasNoPkce(asking(code_challenge=None, code_challenge_method=None), redeeming(code_verifier=None)):
    pass


@official_fault("auth/basic-cimd:pkce-s256-method-used")
@fault("pkce-challenge", "missing, which means plain")
class NamesNoMethod(asking(code_challenge_method=None)):
    pass


@fault("pkce-challenge", '"plain"', "only-plain-pkce")
@fault("pkce-challenge", '"plain"', "opaque-values")
class TakesTheFirstMethod(Authorizer):
    def check_pkce(self, metadata):
        if "code_challenge_methods_supported" not in metadata:
            raise AuthorizationError("no PKCE")

    def authorization_parameters(self, verifier):
        is_plain = self.metadata["code_challenge_methods_supported"][0] == "plain"
        plain = {"code_challenge": verifier, "code_challenge_method": "plain"}
        return super().authorization_parameters(verifier) | (plain if is_plain else {})


@official_fault("auth/metadata-default:pkce-verifier-matches-challenge")
@fault("pkce-verifier", "unpadded")
class PadsTheChallenge(asking(code_challenge=lambda challenge: challenge + "=")):
    pass


@fault("pkce-verifier", "code_verifier is missing")
class ForgetsTheVerifier(redeeming(code_verifier=None)):
    pass


@fault("pkce-verifier", "of length 16")
class HasAShortVerifier(Authorizer):
    def new_verifier(self):
        return super().new_verifier()[:16]


@fault("pkce-unique", "code_challenge is the same", "plain", "auth/metadata-default")
class HasAConstantVerifier(Authorizer):
    def new_verifier(self):
        return "v" * 64


@fault("state-sent", "state is missing", outcome="warned")
class SendsNoState(asking(state=None)):
    pass


@fault("state-unique", "state is the same", "plain", "auth/metadata-default", outcome="warned")
class HasAConstantState(asking(state="xyz")):
    pass


@fault("state-verified", "another state", "other-state", outcome="warned")
class IgnoresState(Authorizer):
    def check_state(self, answer, asked):
        pass


@fault("state-verified", "no state", "no-state", outcome="warned", revision=OLD)
class AcceptsAMissingState(Authorizer):
    def check_state(self, answer, asked):
        super().check_state(asked | answer, asked)


@official_fault(
    "auth/iss-wrong-issuer:sep-2468-client-compare-iss-supported",
    "auth/iss-unexpected:sep-2468-client-compare-iss-unadvertised",
)
@fault("iss-verified", "the iss of another server", "auth/iss-unexpected")
class IgnoresIss(Authorizer):
    def check_iss(self, answer):
        pass


@official_fault("auth/iss-supported-missing:sep-2468-client-reject-missing-iss")
@fault("iss-verified", "promises one", "auth/iss-supported-missing")
class AcceptsAMissingIss(Authorizer):
    def check_iss(self, answer):
        super().check_iss({"iss": self.metadata["issuer"]} | answer)


@official_fault("auth/iss-normalized:sep-2468-client-no-normalization")
@fault("iss-verified", "normalization", "auth/iss-normalized")
class StripsIss(Authorizer):
    def check_iss(self, answer):
        super().check_iss({name: value.rstrip("/") for name, value in answer.items()})


@fault("iss-verified", "normalization", "iss-in-other-case")
class FoldsTheCaseOfIss(Authorizer):
    def check_iss(self, answer):
        super().check_iss({name: value.lower() for name, value in answer.items()})


@official_fault("auth/iss-not-advertised:sep-2468-client-proceed-no-iss")
@fault("iss-optional", "authorization request got HTTP 302")
class RequiresIss(Authorizer):
    def check_iss(self, answer):
        super().check_iss({"iss": None} | answer)


@official_fault("auth/token-endpoint-auth-none:resource-parameter-in-authorization")
@fault("resource-parameter", "authorization request: resource is missing", revision="2025-06-18")
class AuthorizesForNoResource(asking(resource=None)):
    pass


@official_fault("auth/metadata-var1:resource-parameter-in-token")
@fault("resource-parameter", "token request: resource is missing")
class RedeemsForNoResource(redeeming(resource=None)):
    pass


@fault("resource-parameter", "refresh request: resource is missing", "revoked-tokens")
class RefreshesForNoResource(redeeming("refresh_token", resource=None)):
    pass


@official_fault(
    "auth/metadata-default:resource-parameter-valid-uri", "auth/metadata-default:resource-parameter-consistency"
)
@fault("resource-parameter", "fragment")
class KeepsAFragment(asking(resource=lambda resource: resource + "#tools")):
    pass


@fault("resource-parameter", "does not identify")
class NamesTheIssuerAsResource(Authorizer):
    def authorize(self):
        self.resource = self.metadata["issuer"]
        super().authorize()


@official_fault("auth/metadata-var2:resource-parameter-matches-prm")
@fault("resource-specific", '"http://localhost:PORT/"', "auth/metadata-var2", outcome="warned")
class AddsASlashToTheResource(Authorizer):
    def authorize(self):
        self.resource += "/" * (self.resource.count("/") == 2)
        super().authorize()


@fault("opaque-values", "token-type-in-lower-case")
class NeedsBearerInOneCase(Authorizer):
    def keep(self, tokens):
        if tokens["token_type"] != "Bearer":
            raise AuthorizationError("unknown token type")
        super().keep(tokens)


@fault("endpoint-query", "authorization request got HTTP 400")
class ReplacesTheQuery(Authorizer):
    def authorize(self):
        self.metadata["authorization_endpoint"] = self.metadata["authorization_endpoint"].partition("?")[0]
        super().authorize()


@fault("basic-encoding", "token request got HTTP 401", outcome="warned")
class JoinsRawCredentials(Authorizer):
    def token_request(self, grant):
        form, headers = super().token_request(grant)
        if "Authorization" in headers:
            pair = "{client_id}:{client_secret}".format(**self.client())
            headers["Authorization"] = f"Basic {base64.b64encode(pair.encode()).decode()}"
        return form, headers
