"""Faults in finding the authorization server, and in registering there."""

from mcp_conformance.reference.client.oauth import METADATA_DOCUMENT, AuthorizationError, Authorizer
from tests.oauth.plants import MARCH, OLD, fault, official_fault


def origin_of(url):
    return "/".join(url.split("/")[:3])


@fault("code-flow", "after its token request got HTTP 200")
class StopsWithItsToken(Authorizer):
    def handle(self, status, header):
        if super().handle(status, header):
            raise AuthorizationError("signed in; start again")


@fault("challenge-parsed", "unusual-challenge")
class SplitsTheChallengeAtCommas(Authorizer):
    def parse(self, header):
        pairs = (part.partition("=") for part in header.removeprefix("Bearer ").split(", "))
        return {name: value.strip('"') for name, _, value in pairs}


@fault("challenge-parsed", "bearer-after-another-scheme")
class ReadsOnlyTheFirstChallenge(Authorizer):
    def parse(self, header):
        return super().parse(header) if header.lower().startswith("bearer") else {}


@fault("challenge-parsed", "unusual-challenge")
class NeedsTheSchemeInOneCase(Authorizer):
    def parse(self, header):
        return super().parse(header) if "Bearer " in header else {}


@official_fault("auth/metadata-var3:authorization-server-metadata")
@fault("resource-metadata-link", "/custom/metadata/location.json", "auth/metadata-var3")
class IgnoresTheLink(Authorizer):
    def resource_metadata_urls(self, challenge):
        return super().resource_metadata_urls({})


@official_fault("auth/metadata-var1:prm-pathbased-requested")
@fault("resource-metadata", "auth/metadata-var1")
class NeedsTheLink(Authorizer):
    def resource_metadata_urls(self, challenge):
        if "resource_metadata" not in challenge:
            raise AuthorizationError("no link")
        return super().resource_metadata_urls(challenge)


@fault("resource-metadata-fallback", "without first trying", "auth/metadata-var1")
class TriesTheRootFirst(Authorizer):
    def resource_metadata_urls(self, challenge):
        return super().resource_metadata_urls(challenge)[::-1]


@official_fault("auth/metadata-default:prm-priority-order")
class TriesTheRootBeforeTheLink(Authorizer):
    def resource_metadata_urls(self, challenge):
        return super().resource_metadata_urls({})[1:] + super().resource_metadata_urls(challenge)


@fault("resource-metadata-fallback", "never asked for /.well-known/oauth-protected-resource", "auth/metadata-var2")
class NeverTriesTheRoot(Authorizer):
    def resource_metadata_urls(self, challenge):
        return super().resource_metadata_urls(challenge)[:1]


@official_fault("auth/resource-mismatch:resource-mismatch-rejected")
@fault("resource-matches", "another host", "auth/resource-mismatch")
class TrustsAnyResource(Authorizer):
    def check_resource(self, resource):
        pass


@fault("resource-matches", "another path", "resource-of-other-path", revision=OLD)
class ComparesTheResourcesOrigin(Authorizer):
    def check_resource(self, resource):
        super().check_resource({"resource": origin_of(resource["resource"])})


@fault("resource-matches", "within a segment", "resource-that-is-a-prefix", outcome="warned")
class ComparesTheResourceAsAPrefix(Authorizer):
    def check_resource(self, resource):
        if not self.url.startswith(resource["resource"]):
            raise AuthorizationError("another server")


@fault("server-metadata", "auth/metadata-var1")
@fault("server-metadata-order", "never asked for /.well-known/openid-configuration", "auth/metadata-var1")
class KnowsNoOpenId(Authorizer):
    def server_metadata_urls(self, issuer):
        return super().server_metadata_urls(issuer)[:1]


@fault("server-metadata-order", "without first trying /.well-known/openid-configuration/tenant1", "auth/metadata-var3")
class SkipsOpenIdBeforeThePath(Authorizer):
    def server_metadata_urls(self, issuer):
        return super().server_metadata_urls(issuer)[::2]


@official_fault("auth/metadata-var2:authorization-server-metadata-wrong-path")
class TriesTheIssuersRoot(Authorizer):
    def server_metadata_urls(self, issuer):
        return super().server_metadata_urls(origin_of(issuer))[:1] + super().server_metadata_urls(issuer)


@official_fault("auth/metadata-issuer-mismatch:sep-2468-client-validate-metadata-issuer")
@fault("issuer-matches", "another host", "auth/metadata-issuer-mismatch")
class TrustsAnyIssuer(Authorizer):
    def check_issuer(self, metadata, issuer):
        super().check_issuer(metadata, metadata.get("issuer", issuer))


@fault("issuer-matches", "another path", "issuer-of-other-path", revision=OLD)
class ComparesTheIssuersOrigin(Authorizer):
    def check_issuer(self, metadata, issuer):
        super().check_issuer({"issuer": origin_of(metadata.get("issuer", ""))}, origin_of(issuer))


@fault("endpoints-discovered", "POST /register is not an endpoint", "auth/metadata-var2")
class AssumesTheRegistrationPath(Authorizer):
    def register(self):
        self.metadata["registration_endpoint"] = origin_of(self.metadata["issuer"]) + "/register"
        return super().register()


@fault("endpoints-discovered", "before any request for that server's metadata")
class ReadsNoServerMetadata(Authorizer):
    def first_document(self, urls):
        return super().first_document(urls) if len(urls) < 3 else self.defaults(origin_of(urls[0]))


@fault("default-endpoints", "endpoint-fallback", revision=MARCH)
class HasNoDefaultEndpoints(Authorizer):
    def defaults(self, origin):
        return {}


@fault(
    "discovery-version",
    "MCP-Protocol-Version",
    "auth/2025-03-26-oauth-metadata-backcompat",
    outcome="warned",
    revision=MARCH,
)
class NamesNoVersionInDiscovery(Authorizer):
    def fetch(self, verb, url, headers=None, body=None):
        return super().fetch(verb, url, headers if body else None, body)


@fault("pkce-support", "oauth-authorization-server has no code_challenge_methods_supported", "no-pkce")
@fault("pkce-support", "openid-configuration has no", "no-pkce-in-openid", revision=OLD)
class AssumesPkce(Authorizer):
    def check_pkce(self, metadata):
        pass


@fault("dynamic-registration", "never registered", outcome="warned", revision="2025-06-18")
class CannotRegister(Authorizer):
    def register(self):
        raise AuthorizationError("no client id")


@fault("code-flow", "token request got HTTP 401")
class InventsAClientId(Authorizer):
    def register(self):
        return {"client_id": "made-up"}


@fault("client-id", "is not the one that the registration returned")
class KeepsItsOwnClientId(Authorizer):
    def register(self):
        return super().register() | {"client_id": "my-client"}


@fault("client-id", "its registration was refused", "registration-refused")
class IgnoresARefusedRegistration(Authorizer):
    def register(self):
        try:
            return super().register()
        except AuthorizationError:
            return {"client_id": "None"}


@official_fault("auth/pre-registration:pre-registration-auth")
@fault("pre-registration", "auth/pre-registration", outcome="warned")
class IgnoresGivenCredentials(Authorizer):
    def obtain_client(self):
        self.context = {}
        return super().obtain_client()


@fault("pre-registration", "though it was given a client_id", outcome="warned")
class PrefersToRegister(Authorizer):
    def obtain_client(self):
        return self.register() if "registration_endpoint" in self.metadata else super().obtain_client()


@official_fault("auth/basic-cimd:cimd-client-id-used", outcome="warned")
@fault("url-client-id-used", "registered dynamically", "auth/basic-cimd", outcome="warned")
class HasNoMetadataDocument(Authorizer):
    def obtain_client(self):
        self.metadata.pop("client_id_metadata_document_supported", None)
        return super().obtain_client()


@official_fault("auth/metadata-default:client-registration")
@fault("url-client-id-supported", "client_id_metadata_document_supported", outcome="warned")
class AlwaysUsesItsUrl(Authorizer):
    def register(self):
        return {"client_id": METADATA_DOCUMENT}


@fault("url-client-id-form", "http://client.invalid", "auth/basic-cimd")
class HasAnInsecureUrl(Authorizer):
    def obtain_client(self):
        client = super().obtain_client()
        return {"client_id": "http://client.invalid"} if client["client_id"] == METADATA_DOCUMENT else client


def registering(**changes):
    class Changed(Authorizer):
        def client_metadata(self):
            return {name: value for name, value in (super().client_metadata() | changes).items() if value}

    return Changed


@official_fault("auth/iss-supported:sep-837-application-type-present")
@fault("application-type", "application_type is missing")
class NamesNoApplicationType(registering(application_type=None)):
    pass


@fault("native-application", '"web"', outcome="warned")
class CallsItselfAWebApplication(registering(application_type="web")):
    pass


@fault("redirect-uri-registered", "http://localhost:3000/callback")
class RegistersAnotherRedirect(registering(redirect_uris=["http://localhost:3000/callback/"])):
    pass


@fault("redirect-uri-registered", "registered no list")
class RegistersNoRedirect(registering(redirect_uris=None)):
    pass


@fault("redirect-uri-secure", "http://app.invalid/callback")
class RegistersAnInsecureRedirect(
    registering(redirect_uris=["http://localhost:3000/callback", "http://app.invalid/callback"])
):
    pass


@official_fault("auth/offline-access-scope:sep-2207-client-metadata-grant-types", outcome="warned")
@fault("refresh-grant-registered", "grant_types", "revoked-tokens", outcome="warned")
class RegistersNoRefreshGrant(registering(grant_types=["authorization_code"]), HasNoMetadataDocument):
    pass


@official_fault("auth/token-endpoint-auth-basic:token-endpoint-auth-method")
@fault("client-authentication", "registered for client_secret_basic", "auth/token-endpoint-auth-basic")
class AlwaysPostsItsSecret(Authorizer):
    def authentication_method(self):
        return super().authentication_method().replace("basic", "post")


@fault("client-authentication", "client_secret is not the one", "auth/token-endpoint-auth-post")
class SendsAWrongSecret(Authorizer):
    def register(self):
        return super().register() | {"client_secret": "wrong"}


@fault("client-authentication", "both as Basic and in the body", "auth/token-endpoint-auth-basic")
class AuthenticatesTwice(Authorizer):
    def token_request(self, grant):
        form, headers = super().token_request(grant)
        return form | ({"client_secret": self.client()["client_secret"]} if "Authorization" in headers else {}), headers


@official_fault("auth/authorization-server-migration:sep-2352-no-reuse-on-as-change")
@fault("credentials-bound", "the client_id", "auth/authorization-server-migration")
class HasOneRegistration(Authorizer):
    def client(self):
        return next(iter(self.clients.values()), None) or super().client()


@official_fault("auth/authorization-server-migration:sep-2352-reregister-on-as-change")
@fault("server-changed", "auth/authorization-server-migration")
class DiscoversOnce(Authorizer):
    def discover(self, challenge):
        return {} if self.metadata else super().discover(challenge)
