from tests.planted.harness import Response, valid_variant
from tests.planted.protecting import BEARER, RESOURCE, SERVER, TOKEN, challenge, members, method_of, protect, with_body

NEWEST = "2026-07-28"
OPEN_METHODS = ("initialize", "notifications/initialized", "ping", "server/discover", "tools/list")


@valid_variant(headers=BEARER | {"X-Tenant": "north-east"})
def root_metadata_openid_tenant_and_a_wordy_refusal(server):
    def refusal(response, http):
        challenge('Basic realm="a, Bearer b=\\"c\\"", bearer SCOPE = mcp')(response, http)
        with_body(response, {"jsonrpc": "2.0", "id": None, "error": {"code": -32001, "message": "Sign in"}})

    def documents(by_path, origin):
        issuer = f"{origin}/tenant"
        resource = by_path.pop(RESOURCE) | {"resource": origin, "authorization_servers": [issuer]}
        by_path[RESOURCE.removesuffix("/mcp")] = resource
        by_path["/tenant/.well-known/openid-configuration"] = by_path.pop(SERVER) | {"issuer": issuer}

    server.on_http_request()(lambda http: Response(400) if http.body and "x-tenant" not in http.headers else None)
    protect(server, admits=lambda http: method_of(http) == "ping", refusal=refusal, documents=documents)


@valid_variant(headers={"X-API-Key": TOKEN})
def api_key(server):
    @server.on_http_request()
    def _(http):
        if http.headers.get("x-api-key") != TOKEN:
            with_body(response := Response(403), {"error": "forbidden"})
            return response


@valid_variant(headers=BEARER)
def only_some_methods_are_protected(server):
    protect(server, admits=lambda http: method_of(http) in OPEN_METHODS)


@valid_variant(headers=BEARER, revision=NEWEST)
def empty_token_gets_400(server):
    server.on_http_request()(lambda http: Response(400) if http.headers.get("authorization") == "Bearer" else None)
    protect(server)


@valid_variant(headers=BEARER, revision=NEWEST)
def refusal_is_a_web_page(server):
    def refusal(response, http):
        response.headers |= {"content-type": "text/html", "set-cookie": "visitor=1"}
        response.body = b"<h1>Sign in</h1>"

    protect(server, refusal=refusal)


@valid_variant(headers=BEARER, revision=NEWEST)
def authorization_server_has_only_client_credentials(server):
    unused = ["authorization_endpoint", "response_types_supported", "code_challenge_methods_supported"]
    unused += ["client_id_metadata_document_supported", "authorization_response_iss_parameter_supported"]
    protect(server, documents=members(SERVER, grant_types_supported=["client_credentials"], **dict.fromkeys(unused)))


@valid_variant(headers=BEARER, revision=NEWEST)
def metadata_has_moved(server):
    @server.on_http_request()
    def _(http):
        return (
            Response(301, {"location": http.path + "?v=2"}) if "/.well-known/" in http.path and not http.query else None
        )

    protect(server)


@valid_variant(headers=BEARER, revision=NEWEST)
def no_scopes_and_a_dpop_challenge_beside_bearer(server):
    header = 'DPoP algs="ES256", Bearer resource_metadata="{origin}' + RESOURCE + '"'
    protect(server, refusal=challenge(header), documents=members(RESOURCE, scopes_supported=None))


@valid_variant(headers=BEARER, revision=NEWEST)
def prompts_need_a_further_scope(server):
    protect(server)
    header = 'Bearer error="insufficient_scope", scope="prompts", resource_metadata="http://{}' + RESOURCE + '"'

    @server.on_http_request()
    def _(http):
        if method_of(http) == "prompts/get":
            return Response(403, {"www-authenticate": header.format(http.headers["host"])})
        return None
