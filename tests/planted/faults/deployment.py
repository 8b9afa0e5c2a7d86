import time

from tests.planted.cors import offer_cors
from tests.planted.harness import Response, fault
from tests.planted.protecting import BEARER, protect

SESSIONS = "2025-11-25"


def incomplete_cors(name, names, revision=SESSIONS, **changes):
    register = fault("deployment/cors", name=name, outcome="warned", names=names, revision=revision)
    register(lambda server: offer_cors(server, **changes))


incomplete_cors("version_header_is_not_allowed", "MCP-Protocol-Version", allow_headers="Content-Type, Mcp-Session-Id")
incomplete_cors(
    "mirrored_headers_are_not_allowed",
    ("Mcp-Method", "Mcp-Param-Region"),
    revision="2026-07-28",
    allow_headers="content-type,mcp-protocol-version",
)
incomplete_cors("session_id_is_not_exposed", "Expose-Headers lacks Mcp-Session-Id", expose_headers=None)
incomplete_cors("delete_is_not_allowed", "DELETE", allow_methods="GET, POST")
incomplete_cors("origin_is_given_twice", '"*, *"', allow_origin="*, *")


@fault("deployment/cors", outcome="warned", names=("preflight", "HTTP 401"), headers=BEARER)
def preflight_needs_a_token(server):
    protect(server)
    offer_cors(server)


@fault("deployment/cors", outcome="warned", names="with HTTP 401, Access-Control-Allow-Origin", headers=BEARER)
def refusal_has_no_cors_headers(server):
    offer_cors(server)
    protect(server)


@fault("deployment/redirect", outcome="warned", names=('"/mcp" redirects (HTTP 307)', "/mcp/"))
def endpoint_needs_a_trailing_slash(server):
    @server.on_http_request()
    def _(http):
        if http.path == "/mcp":
            return Response(307, {"location": "/mcp/"})
        http.path = http.path.removesuffix("/")
        return None


@fault("deployment/start-time", outcome="warned", names=("first answer took", "Codex"), settings={"reply_timeout": 30})
def first_request_loads_a_model(server):
    pauses = [10.1]
    server.on_request()(lambda request: time.sleep(pauses.pop()) if pauses else None)


@fault(
    "deployment/start-time",
    outcome="warned",
    names="first answer took",
    transport="stdio",
    revision=SESSIONS,
    speaks=[SESSIONS],
)
def process_loads_a_model_first(server):
    server.on_start()(lambda: time.sleep(10.1))


@fault("deployment/catch-all-page", outcome="warned", names="HTML page")
def unknown_paths_redirect_to_a_login_page(server):
    @server.on_http_request()
    def _(http):
        if http.path == "/login":
            return Response(200, {"content-type": "text/html"}, b"<title>Sign in</title>")
        return None if http.path == "/mcp" else Response(307, {"location": "/login"})
