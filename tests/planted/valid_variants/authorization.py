from tests.planted.harness import Response, valid_variant
from tests.planted.protecting import BEARER, RESOURCE, SERVER, TOKEN, challenge, method_of, protect, with_body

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
