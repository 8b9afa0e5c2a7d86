"""Puts the reference server's guard in front of a planted server, with changes."""

import json

from mcp_conformance.reference.authorization import RESOURCE_METADATA, SERVER_METADATA, Guard

TOKEN = "planted-token-4f9c2b7e"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
RESOURCE, SERVER = f"{RESOURCE_METADATA}/mcp", SERVER_METADATA
JSON = {"content-type": "application/json"}


def protect(server, *, admits=None, refusal=None, documents=None):
    """admits(http) lets more requests in; refusal(response, http) and documents(by_path, origin) change in place."""

    class Planted(Guard):
        def admits(self, request):
            return super().admits(request) or bool(admits and admits(request))

        def refuse(self, request, origin):
            response = super().refuse(request, origin)
            if refusal:
                refusal(response, request)
            return response

        def documents(self, origin):
            by_path = super().documents(origin)
            if documents:
                documents(by_path, origin)
            return by_path

    server.on_http_request()(lambda http: Planted(TOKEN).intercept(http))


def challenge(text):
    """A `refusal` with this WWW-Authenticate header, or with none. {origin} is the server's."""

    def change(response, http):
        response.headers.pop("www-authenticate")
        if text:
            response.headers["www-authenticate"] = text.format(origin=f"http://{http.headers['host']}")

    return change


def members(path, **changes):
    """A `documents` that changes members of one. None removes, and a function gets the origin."""

    def change(by_path, origin):
        merged = by_path[path] | {name: new(origin) if callable(new) else new for name, new in changes.items()}
        by_path[path] = {name: value for name, value in merged.items() if value is not None}

    return change


def method_of(http):
    return http.message.get("method") if isinstance(http.message, dict) else None


def with_body(response, body):
    response.headers |= JSON
    response.body = json.dumps(body).encode()
