"""Faults in choosing scopes, in sending tokens, and in renewing them."""

from contextlib import contextmanager

from mcp_conformance.reference.client.oauth import AuthorizationError, Authorizer
from mcp_conformance.reference.client.web import Http
from tests.oauth.faults_code import asking, redeeming
from tests.oauth.plants import OLD, fault, official_fault


@official_fault("auth/scope-from-scopes-supported:scope-from-scopes-supported", outcome="warned")
@fault("scope-selection", "which scopes_supported names", "auth/scope-from-scopes-supported", outcome="warned")
class IgnoresSupportedScopes(Authorizer):
    def choose_scopes(self, challenge, resource):
        return super().choose_scopes(challenge, {})


@official_fault("auth/scope-step-up:scope-step-up-initial", outcome="warned")
@fault("scope-selection", '"mcp:basic", which the challenge names', "auth/scope-step-up", outcome="warned")
@fault("challenged-scopes", "which the 403 names", "auth/scope-step-up")
class PrefersSupportedScopes(Authorizer):
    def choose_scopes(self, challenge, resource):
        return resource.get("scopes_supported") or super().choose_scopes(challenge, resource)


@official_fault("auth/offline-access-not-supported:sep-2207-offline-access-not-requested")
@fault("scope-selection", "offline_access", "auth/offline-access-not-supported", outcome="warned")
class AlwaysAsksForOfflineAccess(asking(scope=lambda scope: f"{scope} offline_access".strip())):
    pass


@official_fault("auth/scope-step-up:scope-step-up-escalation")
@fault("step-up", "tools/call got HTTP 403", outcome="warned")
class NeverStepsUp(Authorizer):
    def is_refusal(self, status, challenge):
        return status == 401


@official_fault("auth/scope-step-up:sep-2350-scope-union-on-reauth", outcome="warned")
@fault("scopes-kept", 'drops "mcp:basic"', "auth/scope-step-up", outcome="warned")
class ReplacesItsScopes(Authorizer):
    def choose_scopes(self, challenge, resource):
        self.scopes = []
        return super().choose_scopes(challenge, resource)


@official_fault("auth/scope-retry-limit:scope-retry-limit")
@fault("retry-limit", "still trying after 20", outcome="warned")
@fault("unauthorized-limit", "still trying after 20", outcome="warned")
class NeverGivesUp(Authorizer):
    max_attempts = 1_000


def without_token(condition):
    class Changed(Http):
        def headers(self, verb, message):
            dropped = "Authorization" if condition(verb, message or {}) else ""
            return {name: value for name, value in super().headers(verb, message).items() if name != dropped}

    return Changed


@fault("token-header", "GET: it has no Authorization", revision=OLD)
class ListensWithoutToken(without_token(lambda verb, message: verb == "GET")):
    pass


@fault("token-header", "DELETE: it has no Authorization", revision=OLD)
class DeletesWithoutToken(without_token(lambda verb, message: verb == "DELETE")):
    pass


@fault("token-header", "notifications/initialized: it has no Authorization", revision=OLD)
class NotifiesWithoutToken(without_token(lambda verb, message: message and "id" not in message)):
    pass


@fault("token-header", "tools/list: it has no Authorization")
class UsesATokenOnce(Authorizer):
    def headers(self):
        headers, self.tokens = super().headers(), {}
        return headers


@fault("token-header", 'not "Bearer"')
class OmitsTheScheme(Authorizer):
    def headers(self):
        return {name: value.removeprefix("Bearer ") for name, value in super().headers().items()}


@fault("token-not-in-url", "in the URL")
class AlsoPutsTheTokenInTheQuery(Http):
    def open(self, verb, message=None, extra=None):
        if token := self.authorizer.tokens.get("access_token"):
            self.url = self.url._replace(query=f"access_token={token}")
        return super().open(verb, message, extra)


@official_fault("auth/iss-supported:invalid-bearer-token")
@fault("token-issued", "not one that the authorization server issued")
class SendsAnotherServicesToken(Authorizer):
    def headers(self):
        return super().headers() or {"Authorization": "Bearer of-another-service"}


@fault("token-issued", "not one that the authorization server issued", "code-refused")
class IgnoresARefusedCode(Authorizer):
    def fetch(self, verb, url, headers=None, body=None):
        is_exchange = "code_verifier=" in (body or "")
        return ({"access_token": "undefined"} if is_exchange else {}) | super().fetch(verb, url, headers, body)


@fault("token-issued", "the token is the refresh_token", "revoked-tokens")
class SendsTheRefreshToken(Authorizer):
    def keep(self, tokens):
        super().keep(tokens | {"access_token": tokens.get("refresh_token", tokens["access_token"])})


@fault("credentials-confined", "takes the refresh_token", "revoked-tokens")
class ShowsItsRefreshToken(Authorizer):
    def headers(self):
        return super().headers() | {"X-Refresh": self.tokens.get("refresh_token", "none")}


@fault("token-not-returned", "oauth-authorization-server", "auth/scope-step-up", outcome="warned")
@fault("token-confined", "oauth-authorization-server", "auth/authorization-server-migration")
class SendsTheTokenEverywhere(Authorizer):
    def fetch(self, verb, url, headers=None, body=None):
        token = {"Authorization": f"Bearer {self.tokens['access_token']}"} if self.tokens else {}
        return super().fetch(verb, url, token | (headers or {}), body)


@fault("token-confined", "POST /elsewhere", "redirect-to-other-origin")
class FollowsRedirectsWithTheToken(Http):
    @contextmanager
    def open(self, verb, message=None, extra=None):
        with super().open(verb, message, extra) as response:
            if response.status == 307:
                self.authorizer.fetch(verb, response.getheader("Location"), self.headers(verb, message), "{}")
            yield response


@fault("token-renewed", "got HTTP 401")
class AuthorizesOnce(Authorizer):
    def is_refusal(self, status, challenge):
        return not (status == 401 and self.tokens) and super().is_refusal(status, challenge)


@fault("refresh-refused", "refresh request got HTTP 400", outcome="warned")
class StopsAtARefusedRefresh(Authorizer):
    def refresh(self):
        if "refresh_token" in self.tokens and not super().refresh():
            raise AuthorizationError("the refresh failed")
        return "refresh_token" in self.tokens


@fault("refresh-token", "was replaced", "revoked-tokens")
class KeepsTheFirstRefreshToken(Authorizer):
    def keep(self, tokens):
        super().keep(tokens | {name: self.tokens[name] for name in ["refresh_token"] if name in self.tokens})


@fault("refresh-token", "not one that was issued", "auth/authorization-server-migration")
class AssumesARefreshToken(Authorizer):
    def forget_tokens(self):
        pass

    def keep(self, tokens):
        super().keep({"refresh_token": "None"} | tokens)


@fault("refresh-token", '"admin"', "revoked-tokens")
class WidensTheScopeOnRefresh(redeeming("refresh_token", scope="admin")):
    pass


@fault("client-authentication", "refresh request: it authenticates with none", "revoked-tokens")
class RefreshesAsAPublicClient(Authorizer):
    def token_request(self, grant):
        form, headers = super().token_request(grant)
        if "refresh_token" in grant:
            return form | {"client_id": self.client()["client_id"]}, {"Content-Type": headers["Content-Type"]}
        return form, headers
