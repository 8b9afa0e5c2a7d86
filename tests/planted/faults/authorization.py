from tests.planted.harness import Response, fault
from tests.planted.protecting import BEARER, RESOURCE, SERVER, TOKEN, challenge, members, method_of, protect

OLDEST, JUNE, NOVEMBER = "2025-03-26", "2025-06-18", "2025-11-25"
LINK = 'resource_metadata="{origin}' + RESOURCE + '"'


def plant(check, name, revision=None, headers=BEARER, *, outcome, names, **changes):
    register = fault(
        f"authorization/{check}", name=name, revision=revision, headers=headers, outcome=outcome, names=names
    )
    register(lambda server: protect(server, **changes))


def token_of(http):
    return http.headers.get("authorization", "").removeprefix("Bearer").strip()


def status(code, when=lambda http: True):
    return lambda response, http: setattr(response, "status", code if when(http) else 401)


def without(*paths):
    return lambda by_path, origin: [by_path.pop(path) for path in paths]


def only_openid(by_path, origin):
    by_path["/.well-known/openid-configuration"] = by_path.pop(SERVER)


plant("invalid-token", "any_token_will_do", admits=token_of, outcome="failed", names="a made-up token")
plant(
    "invalid-token",
    "any_token_will_do_and_none_is_given",
    NOVEMBER,
    headers={},
    admits=token_of,
    outcome="failed",
    names="a made-up token",
)
plant(
    "invalid-token",
    "jwt_is_decoded_but_not_verified",
    admits=lambda http: token_of(http).count(".") == 2,
    outcome="failed",
    names="unsigned JWT",
)
plant(
    "invalid-token",
    "empty_token_matches",
    admits=lambda http: http.headers.get("authorization") == "Bearer",
    outcome="failed",
    names="empty token",
)
plant(
    "altered-token",
    "only_the_start_is_compared",
    admits=lambda http: token_of(http)[:12] == TOKEN[:12],
    outcome="failed",
    names="token's end",
)
plant(
    "every-method",
    "tools_call_is_unguarded",
    admits=lambda http: method_of(http) == "tools/call",
    outcome="failed",
    names="tools/call",
)
plant(
    "every-method",
    "a_list_is_unguarded",
    NOVEMBER,
    admits=lambda http: method_of(http) == "prompts/list",
    outcome="failed",
    names="prompts/list",
)
plant(
    "after-good-request",
    "session_is_trusted",
    NOVEMBER,
    admits=lambda http: "mcp-session-id" in http.headers,
    outcome="failed",
    names="no token",
)
plant(
    "every-verb",
    "get_is_unguarded",
    NOVEMBER,
    admits=lambda http: http.method == "GET",
    outcome="failed",
    names="GET got HTTP 200",
)
plant(
    "every-verb",
    "delete_is_unguarded",
    NOVEMBER,
    admits=lambda http: http.method == "DELETE",
    outcome="failed",
    names="DELETE",
)
plant(
    "listen",
    "listen_is_unguarded",
    admits=lambda http: method_of(http) == "subscriptions/listen",
    outcome="failed",
    names="subscriptions/listen",
)

plant("status", "no_token_gets_403", headers={}, refusal=status(403), outcome="failed", names="HTTP 403")
plant("status", "invalid_token_gets_500", refusal=status(500, token_of), outcome="failed", names="HTTP 500")
plant("challenge", "no_challenge", JUNE, refusal=challenge(None), outcome="failed", names="no WWW-Authenticate")
plant("challenge", "no_challenge", refusal=challenge(None), outcome="failed", names="no WWW-Authenticate")
plant("challenge", "basic_challenge", refusal=challenge('Basic realm="Bearer"'), outcome="warned", names="no Bearer")
plant(
    "challenge-link",
    "challenge_has_no_link",
    JUNE,
    refusal=challenge('Bearer realm="mcp"'),
    outcome="failed",
    names="resource_metadata",
)
plant(
    "challenge-scope", "challenge_has_no_scope", refusal=challenge(f"Bearer {LINK}"), outcome="warned", names="no scope"
)
plant(
    "no-offline-access",
    "asks_for_offline_access",
    refusal=challenge(f'Bearer {LINK}, scope="mcp offline_access"'),
    outcome="warned",
    names="offline_access",
)
plant(
    "no-offline-access",
    "lists_offline_access",
    documents=members(RESOURCE, scopes_supported=["offline_access"]),
    outcome="warned",
    names="scopes_supported",
)
plant(
    "oauth",
    "bearer_with_no_metadata",
    refusal=challenge("Bearer"),
    documents=without(RESOURCE, SERVER),
    outcome="warned",
    names="no OAuth metadata",
)

plant("resource-metadata", "link_is_dead", headers={}, documents=without(RESOURCE), outcome="failed", names="HTTP 404")
plant(
    "resource-metadata",
    "link_is_relative",
    refusal=challenge(f'Bearer resource_metadata="{RESOURCE}", scope=mcp'),
    outcome="failed",
    names="no absolute URL",
)
plant(
    "resource-metadata",
    "only_server_metadata",
    refusal=challenge("Bearer scope=mcp"),
    documents=without(RESOURCE),
    outcome="failed",
    names="oauth-protected-resource",
)
plant(
    "resource-metadata-form",
    "no_authorization_server",
    documents=members(RESOURCE, authorization_servers=[]),
    outcome="failed",
    names="authorization_servers",
)
plant(
    "resource-metadata-form",
    "scopes_in_one_string",
    documents=members(RESOURCE, scopes_supported="mcp"),
    outcome="failed",
    names="scopes_supported",
)
plant(
    "resource-matches",
    "resource_is_the_bare_origin",
    headers={},
    documents=members(RESOURCE, resource=str),
    outcome="failed",
    names="resource is",
)
plant(
    "resource-matches",
    "resource_is_elsewhere",
    documents=members(RESOURCE, resource="https://other.invalid/mcp"),
    outcome="failed",
    names="other.invalid",
)
plant(
    "canonical-uri",
    "resource_ends_in_a_slash",
    documents=members(RESOURCE, resource="{}/mcp/".format),
    outcome="warned",
    names="trailing slash",
)

plant("server-metadata", "no_server_metadata", documents=without(SERVER), outcome="failed", names="HTTP 404")
plant(
    "server-metadata",
    "no_server_metadata_at_the_origin",
    OLDEST,
    documents=without(SERVER),
    outcome="warned",
    names="HTTP 404",
)
plant(
    "server-metadata",
    "only_openid_discovery",
    JUNE,
    documents=only_openid,
    outcome="failed",
    names="oauth-authorization-server",
)
plant(
    "server-metadata-form",
    "no_token_endpoint",
    documents=members(SERVER, token_endpoint=None),
    outcome="failed",
    names="token_endpoint",
)
plant(
    "issuer-matches",
    "issuer_gains_a_slash",
    documents=members(SERVER, issuer="{}/".format),
    outcome="failed",
    names="issuer is",
)
plant(
    "https",
    "plain_token_endpoint",
    documents=members(SERVER, token_endpoint="http://issuer.invalid/token"),
    outcome="failed",
    names="token_endpoint",
)
plant(
    "pkce", "no_pkce", documents=members(SERVER, code_challenge_methods_supported=None), outcome="failed", names="S256"
)
plant(
    "pkce",
    "only_plain_pkce",
    documents=members(SERVER, code_challenge_methods_supported=["plain"]),
    outcome="failed",
    names="S256",
)
plant(
    "iss-parameter",
    "no_iss",
    documents=members(SERVER, authorization_response_iss_parameter_supported=None),
    outcome="warned",
    names="authorization_response_iss",
)
plant(
    "dynamic-registration",
    "no_registration",
    JUNE,
    documents=members(SERVER, registration_endpoint=None),
    outcome="warned",
    names="registration_endpoint",
)
plant(
    "client-id-documents",
    "no_documents",
    documents=members(SERVER, client_id_metadata_document_supported=None),
    outcome="warned",
    names="client_id_metadata_document",
)


@fault("authorization/after-good-request", headers=BEARER, outcome="failed", names="no token")
def socket_is_trusted(server):
    trusted = set()

    @server.on_http_request()
    def _(http):
        if token_of(http) == TOKEN:
            trusted.add(http.connection)

    protect(server, admits=lambda http: http.connection in trusted)


@fault("authorization/insufficient-scope", headers=BEARER, outcome="warned", names="lacks scope")
def missing_scope_is_not_named(server):
    protect(server)

    @server.on_http_request()
    def _(http):
        if method_of(http) == "prompts/get":
            return Response(403, {"www-authenticate": 'Bearer error="insufficient_scope"'})


@fault("authorization/own-scheme", headers={"X-API-Key": TOKEN}, outcome="warned", names="a made-up key")
def any_key_will_do(server):
    server.on_http_request()(lambda http: None if "x-api-key" in http.headers else Response(401))


@fault("authorization/status", headers=BEARER, revision=JUNE, outcome="failed", names="insufficient_scope")
def missing_scope_gets_401(server):
    protect(server)

    @server.on_http_request()
    def _(http):
        if method_of(http) == "prompts/get":
            return Response(401, {"www-authenticate": 'Bearer error="insufficient_scope"'})


plant(
    "challenge-at-opening",
    "only_tool_calls_are_challenged",
    NOVEMBER,
    headers={},
    admits=lambda http: method_of(http) != "tools/call" and not http.path.startswith("/.well-known"),
    outcome="warned",
    names="initialize is served without a token",
)
