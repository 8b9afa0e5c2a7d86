"""The client's side of OAuth. It has no browser, so it requests the authorization URL itself and reads the redirect."""

import base64
import hashlib
import json
import re
import secrets
import threading
import time
from collections.abc import Mapping
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from urllib.parse import parse_qsl, quote_plus, urlencode, urlsplit

from mcp_conformance.reference.client.protocol import STATELESS, ClientError, Object

REDIRECT_URI = "http://localhost:3000/callback"
METADATA_DOCUMENT = "https://conformance-test.local/client-metadata.json"  # the id that the official suite expects
_OAUTH, _OPENID = "/.well-known/oauth-authorization-server", "/.well-known/openid-configuration"
_PARAMETER = re.compile(r'([\w-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]+))')


class AuthorizationError(ClientError):
    """The client has no token, and must not or cannot get one."""


class Authorizer:
    max_attempts = 3  # in a row, without a request that was accepted

    def __init__(self, url: str, environment: Mapping[str, str]) -> None:
        self.url = self.resource = url
        self.revision = environment.get("MCP_CONFORMANCE_PROTOCOL_VERSION", STATELESS)
        self.context: Object = json.loads(environment.get("MCP_CONFORMANCE_CONTEXT", "{}"))
        self.metadata: Object = {}  # the authorization server's
        self.clients: dict[str, Object] = {}  # by issuer
        self.tokens: Object = {}
        self.scopes: list[str] = []
        self._expiry = float("inf")
        self._attempts = 0
        self._lock = threading.Lock()

    def headers(self) -> dict[str, str]:
        with self._lock:
            if time.monotonic() >= self._expiry:
                self.refresh()
            return {"Authorization": f"Bearer {self.tokens['access_token']}"} if self.tokens else {}

    def handle(self, status: int, header: str) -> bool:
        """Sees the status and WWW-Authenticate of every response. True where the request is to be sent again."""
        challenge = self.parse(header)
        if not self.is_refusal(status, challenge):
            self._attempts = 0
            return False
        with self._lock:
            self._attempts += 1
            if self._attempts > self.max_attempts:
                raise AuthorizationError(f"the server still answers {status} after {self.max_attempts} new tokens")
            resource = self.discover(challenge)
            if not (status == 401 and self.refresh()):
                self.scopes = self.choose_scopes(challenge, resource)
                self.authorize()
        return True

    def parse(self, header: str) -> dict[str, str]:
        return {name.lower(): quoted or bare for name, quoted, bare in _PARAMETER.findall(header)}

    def is_refusal(self, status: int, challenge: dict[str, str]) -> bool:
        return status == 401 or (status == 403 and challenge.get("error") == "insufficient_scope")

    def discover(self, challenge: dict[str, str]) -> Object:
        """Returns the resource metadata. A server of 2025-03-26 has none, and is its own authorization server."""
        origin = _split(self.url)[0]
        resource = self.first_document(self.resource_metadata_urls(challenge))
        if resource:
            self.check_resource(resource)
        self.resource, issuer = resource.get("resource", self.url), resource.get("authorization_servers", [origin])[0]
        metadata = self.first_document(self.server_metadata_urls(issuer)) or ({} if resource else self.defaults(origin))
        self.check_issuer(metadata, issuer)
        self.check_pkce(metadata)
        if metadata["issuer"] != self.metadata.get("issuer"):
            self.forget_tokens()
        self.metadata = metadata
        return resource

    def resource_metadata_urls(self, challenge: dict[str, str]) -> list[str]:
        origin, path = _split(self.url)
        root = f"{origin}/.well-known/oauth-protected-resource"
        return [challenge["resource_metadata"]] if "resource_metadata" in challenge else [root + path, root]

    def server_metadata_urls(self, issuer: str) -> list[str]:
        origin, path = _split(issuer)
        return [origin + _OAUTH + path, origin + _OPENID + path, origin + path + _OPENID]

    def defaults(self, origin: str) -> Object:
        paths = {"authorization": "authorize", "token": "token", "registration": "register"}
        endpoints = {f"{name}_endpoint": f"{origin}/{path}" for name, path in paths.items()}
        return {"issuer": origin, "code_challenge_methods_supported": ["S256"], **endpoints}

    def check_resource(self, resource: Object) -> None:
        if not f"{self.url}/".startswith(resource["resource"].rstrip("/") + "/"):
            raise AuthorizationError("the resource metadata is about another server")

    def check_issuer(self, metadata: Object, issuer: str) -> None:
        if metadata.get("issuer") != issuer:
            raise AuthorizationError("no metadata names the issuer that was asked for")

    def check_pkce(self, metadata: Object) -> None:
        if "S256" not in metadata.get("code_challenge_methods_supported", []):
            raise AuthorizationError("the authorization server does not support PKCE with S256")

    def choose_scopes(self, challenge: dict[str, str], resource: Object) -> list[str]:
        needed = challenge.get("scope", "").split() or resource.get("scopes_supported", [])
        return list(dict.fromkeys([*self.scopes, *needed]))

    def client(self) -> Object:
        issuer = self.metadata["issuer"]
        if issuer not in self.clients:
            self.clients[issuer] = self.obtain_client()
        return self.clients[issuer]

    def obtain_client(self) -> Object:
        if "client_id" in self.context and self.context.get("issuer") in (None, self.metadata["issuer"]):
            return self.context
        if self.metadata.get("client_id_metadata_document_supported"):
            return {"client_id": METADATA_DOCUMENT}
        return self.register()

    def register(self) -> Object:
        if "registration_endpoint" not in self.metadata:
            raise AuthorizationError("the authorization server offers no way to register")
        body, headers = json.dumps(self.client_metadata()), {"Content-Type": "application/json"}
        client = self.fetch("POST", self.metadata["registration_endpoint"], headers, body)
        if "client_id" not in client:
            raise AuthorizationError(f"the registration was refused: {client.get('error')}")
        return client

    def client_metadata(self) -> Object:
        return {
            "client_name": "mcp-conformance-reference-client",
            "application_type": "native",
            "redirect_uris": [REDIRECT_URI],
            "grant_types": ["authorization_code", "refresh_token"],
            "token_endpoint_auth_method": "none",
        }

    def authorize(self) -> None:
        verifier = self.new_verifier()
        asked = self.authorization_parameters(verifier)
        endpoint = self.metadata["authorization_endpoint"]
        answer = self.fetch("GET", endpoint + ("&" if "?" in endpoint else "?") + urlencode(asked))
        self.check_state(answer, asked)
        self.check_iss(answer)
        form = {"code": self.code_of(answer), "code_verifier": verifier, "redirect_uri": asked["redirect_uri"]}
        if not self.request_token({"grant_type": "authorization_code", **form}):
            raise AuthorizationError("the code was refused")

    def new_verifier(self) -> str:
        return secrets.token_urlsafe(48)

    def authorization_parameters(self, verifier: str) -> dict[str, str]:
        challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).decode().rstrip("=")
        return {
            "response_type": "code",
            "client_id": self.client()["client_id"],
            "redirect_uri": REDIRECT_URI,
            "state": secrets.token_urlsafe(16),
            "code_challenge": challenge,
            "code_challenge_method": "S256",
            "resource": self.resource,
        } | ({"scope": " ".join(self.scopes)} if self.scopes else {})

    def check_state(self, answer: Object, asked: dict[str, str]) -> None:
        if answer.get("state") != asked.get("state"):
            raise AuthorizationError("the authorization response is not for this request")

    def check_iss(self, answer: Object) -> None:
        promised = self.metadata.get("authorization_response_iss_parameter_supported")
        if ("iss" in answer or promised) and answer.get("iss") != self.metadata["issuer"]:
            raise AuthorizationError("the authorization response is not from this issuer")

    def code_of(self, answer: Object) -> str:
        if "code" not in answer:
            raise AuthorizationError(f"the authorization was refused: {answer.get('error')}")
        return str(answer["code"])

    def refresh(self) -> bool:
        self._expiry = float("inf")
        token = self.tokens.get("refresh_token")
        return bool(token) and self.request_token({"grant_type": "refresh_token", "refresh_token": str(token)})

    def request_token(self, grant: dict[str, str]) -> bool:
        form, headers = self.token_request(grant)
        tokens = self.fetch("POST", self.metadata["token_endpoint"], headers, urlencode(form))
        if "access_token" not in tokens:
            return False
        self.keep(tokens)
        return True

    def token_request(self, grant: dict[str, str]) -> tuple[dict[str, str], dict[str, str]]:
        """Its form and its headers."""
        client, method = self.client(), self.authentication_method()
        form, headers = grant | {"resource": self.resource}, {"Content-Type": "application/x-www-form-urlencoded"}
        if method == "client_secret_basic":
            pair = f"{quote_plus(client['client_id'])}:{quote_plus(client['client_secret'])}"
            return form, headers | {"Authorization": f"Basic {base64.b64encode(pair.encode()).decode()}"}
        secret = {"client_secret": client["client_secret"]} if method == "client_secret_post" else {}
        return form | {"client_id": client["client_id"]} | secret, headers

    def authentication_method(self) -> str:
        client = self.client()
        offered = self.metadata.get("token_endpoint_auth_methods_supported", ["client_secret_basic"])
        return str(client.get("token_endpoint_auth_method", offered[0] if "client_secret" in client else "none"))

    def keep(self, tokens: Object) -> None:
        self.tokens |= tokens  # a response without a refresh token leaves the earlier one valid
        self._expiry = time.monotonic() + tokens.get("expires_in", float("inf"))

    def forget_tokens(self) -> None:
        self.tokens = {}

    def first_document(self, urls: list[str]) -> Object:
        documents = (self.fetch("GET", url, {"MCP-Protocol-Version": self.revision}) for url in dict.fromkeys(urls))
        return next((document for document in documents if document and "error" not in document), {})

    def fetch(self, verb: str, url: str, headers: dict[str, str] | None = None, body: str | None = None) -> Object:
        """The response's JSON, or the parameters of its redirect; empty for any other response."""
        parts = urlsplit(url)
        with closing(HTTPConnection(parts.netloc, timeout=30)) as connection:
            try:
                connection.request(verb, parts.path + (f"?{parts.query}" if parts.query else ""), body, headers or {})
                response = connection.getresponse()
                if location := response.getheader("Location"):
                    return dict(parse_qsl(urlsplit(location).query))
                is_json = response.headers.get_content_type() == "application/json"
                return dict(json.load(response)) if is_json else {}
            except (HTTPException, ValueError) as error:
                raise AuthorizationError(f"{verb} {parts.path} failed: {error}") from None


def _split(url: str) -> tuple[str, str]:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}", parts.path.rstrip("/")
