"""Puts CORS in front of a planted server."""

from tests.planted.harness import Response


def offer_cors(server, **changes):
    """Complete, but for the changed Access-Control headers. `{origin}` and `{asked}` come from the request."""
    fields = {
        "allow_origin": "{origin}",
        "allow_methods": "GET, POST, DELETE",
        "allow_headers": "{asked}",
        "expose_headers": "Mcp-Session-Id, WWW-Authenticate",
    } | changes

    def headers_for(http):
        values = {"origin": http.headers["origin"], "asked": http.headers.get("access-control-request-headers", "")}
        return {
            f"access-control-{name.replace('_', '-')}": text.format(**values) for name, text in fields.items() if text
        }

    server.on_http_request()(lambda http: Response(204, headers_for(http)) if http.method == "OPTIONS" else None)

    @server.on_http_response()
    def _(response, http):
        if "origin" in http.headers and response.status != 403:
            response.headers |= headers_for(http)
