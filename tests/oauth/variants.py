"""Freedoms that OAuth gives a client, and that a check could mistake for faults."""

import itertools

from mcp_conformance.reference.client.oauth import REDIRECT_URI, AuthorizationError, Authorizer
from mcp_conformance.reference.client.web import Http
from tests.oauth.faults_code import asking, redeeming
from tests.oauth.faults_discovery import registering
from tests.oauth.plants import valid_variant

_PORTS = itertools.count(40_000)


@valid_variant
class NeverRefreshes(Authorizer):
    def refresh(self):
        self._expiry = float("inf")
        return False


@valid_variant
class RefreshesEarly(Authorizer):
    def keep(self, tokens):
        super().keep(tokens | {"expires_in": tokens.get("expires_in", 3600) - 60})


@valid_variant
class DropsAnExpiredToken(Authorizer):
    def refresh(self):
        self.tokens, self._expiry = {}, float("inf")
        return False


@valid_variant
class ChoosesALoopbackPortEachTime(asking(redirect_uri=lambda uri: uri.replace("3000", str(next(_PORTS))))):
    pass


@valid_variant
class IsAWebApplication(
    registering(application_type="web", redirect_uris=["https://app.invalid/a?b=c", "https://app.invalid/d"]),
    asking(redirect_uri="https://app.invalid/a?b=c"),
):
    pass


@valid_variant
class ListensOnAnAddress(
    registering(redirect_uris=["http://[::1]:3000/callback"]), asking(redirect_uri="http://[::1]:3000/callback")
):
    pass


@valid_variant
class RedeemsWithoutTheRedirectUri(redeeming(redirect_uri=None)):
    pass


@valid_variant
class SendsFurtherParameters(
    asking(prompt="consent", nonce="n-1"), registering(software_id="x", logo_uri=REDIRECT_URI)
):
    pass


@valid_variant
class NamesItsOwnUrlAsResource(Authorizer):
    def discover(self, challenge):
        resource, self.resource = super().discover(challenge), self.url
        return resource


@valid_variant
class AsksForOfflineAccessWhereOffered(Authorizer):
    def choose_scopes(self, challenge, resource):
        offered = {"offline_access"}.intersection(self.metadata.get("scopes_supported", []))
        return sorted({*super().choose_scopes(challenge, resource), *offered}, reverse=True)


@valid_variant
class WritesBearerInLowerCase(Authorizer):
    def headers(self):
        return {name: value.replace("Bearer", "bearer") for name, value in super().headers().items()}


@valid_variant
class RepeatsItsIdBesideBasic(Authorizer):
    def token_request(self, grant):
        form, headers = super().token_request(grant)
        return form | {"client_id": self.client()["client_id"]}, headers


@valid_variant
class RegistersForEachAuthorization(Authorizer):
    def authorize(self):
        self.clients = {}
        super().authorize()


@valid_variant
class LooksForMetadataBeforeItIsRefused(Http):
    def request(self, message):
        if message["id"] == 1:
            self.authorizer.first_document(self.authorizer.resource_metadata_urls({}))
        return super().request(message)


@valid_variant
class TriesTheServersOriginAfterWrongMetadata(Authorizer):
    def discover(self, challenge):
        try:
            return super().discover(challenge)
        except AuthorizationError:
            origin = self.url.removesuffix("/mcp")
            self.first_document(self.server_metadata_urls(origin))
            self.fetch("POST", f"{origin}/register", body="{}")
            raise


@valid_variant
class RenewsOnlyOnce(Authorizer):
    tokens_taken = 0

    def request_token(self, grant):
        if self.tokens_taken == 2:
            raise AuthorizationError("too many tokens")
        return super().request_token(grant)

    def keep(self, tokens):
        self.tokens_taken += 1
        super().keep(tokens)


@valid_variant
class TriesFiveTimes(Authorizer):
    max_attempts = 5
