"""Reads the parts of OAuth that travel in HTTP: challenges, credentials, forms, and where metadata is looked for."""

import base64
import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import parse_qsl, unquote_plus, urlsplit

from mcp_conformance.jsondata import Object, as_object, parse
from mcp_conformance.wire.headers import media_type_of

OAUTH_ROUTE = "/.well-known/oauth-authorization-server"
OPENID_ROUTE = "/.well-known/openid-configuration"
RESOURCE_ROUTE = "/.well-known/oauth-protected-resource"
FORM = "application/x-www-form-urlencoded"

# A parameter with its value, or else the name of a scheme.
_CHALLENGE_PART = re.compile(r'([^\s,="]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?')


def challenges(header: str) -> dict[str, dict[str, str]]:
    """The parameters of each scheme in WWW-Authenticate. All names are in lower case."""
    schemes: dict[str, dict[str, str]] = {}
    parameters: dict[str, str] = {}
    for part in _CHALLENGE_PART.finditer(header):
        name, quoted, bare = part.groups()
        if quoted is None and bare is None:
            parameters = schemes.setdefault(name.lower(), {})
        else:
            parameters[name.lower()] = bare if quoted is None else re.sub(r"\\(.)", r"\1", quoted)
    return schemes


def resource_metadata_urls(url: str) -> list[str]:
    """Where a client looks when the challenge has no link, in order."""
    origin, path = split_origin(url)
    return list(dict.fromkeys([origin + RESOURCE_ROUTE + path, origin + RESOURCE_ROUTE]))


def server_metadata_urls(issuer: str) -> list[str]:
    """In the order in which a client tries them."""
    origin, path = split_origin(issuer)
    return list(
        dict.fromkeys([origin + OAUTH_ROUTE + path, origin + OPENID_ROUTE + path, origin + path + OPENID_ROUTE])
    )


def split_origin(url: str) -> tuple[str, str]:
    """The origin in lower case, and the path without a trailing slash. Both are empty for what is not a URL."""
    found = re.match(r"([A-Za-z][\w+.-]*://[^/?#]+)([^?#]*)", url)
    return (found[1].lower(), found[2].rstrip("/")) if found else ("", "")


def digest(text: str) -> str:
    """As PKCE's S256 and DPoP's `ath` have it."""
    return base64.urlsafe_b64encode(hashlib.sha256(text.encode(errors="replace")).digest()).decode().rstrip("=")


def query_of(url: str) -> dict[str, str]:
    """A parameter without a value counts as absent in OAuth."""
    query = url.partition("#")[0].partition("?")[2]
    return dict(parse_qsl(query)) if query else {}


@dataclass(frozen=True, eq=False)
class OAuthRequest:
    verb: str
    url: str
    headers: Mapping[str, str]  # by their names in lower case
    body: bytes = b""

    @property
    def origin(self) -> str:
        return split_origin(self.url)[0]

    @property
    def path(self) -> str:
        return urlsplit(self.url).path

    @property
    def media_type(self) -> str:
        return media_type_of(self.headers.get("content-type"))

    @cached_property
    def document(self) -> Object:
        """The body, if it is declared as JSON and is an object."""
        return as_object(parse(self.body)) if self.media_type == "application/json" else {}

    @cached_property
    def parameters(self) -> dict[str, str]:
        """Those in the query of a GET, or in the body of a POST."""
        if self.verb == "GET":
            return query_of(self.url)
        if self.media_type == FORM:
            return dict(parse_qsl(self.body.decode(errors="replace")))
        return {name: value for name, value in self.document.items() if value and isinstance(value, str)}

    @property
    def scopes(self) -> set[str]:
        return set(self.parameters.get("scope", "").split())

    def authorization(self, scheme: str) -> str:
        """What the Authorization header holds, if it has that scheme."""
        name, _, value = self.headers.get("authorization", "").partition(" ")
        return value.strip() if name.lower() == scheme else ""

    @property
    def token(self) -> str:
        return self.authorization("bearer") or self.authorization("dpop")

    @property
    def client_method(self) -> str:
        """How the client authenticates at a token endpoint."""
        if self.authorization("basic"):
            return "client_secret_basic"
        return "client_secret_post" if "client_secret" in self.parameters else "none"

    @cached_property
    def credentials(self) -> tuple[str, str]:
        """The client's id and secret. Either may be empty."""
        if not (basic := self.authorization("basic")):
            return self.parameters.get("client_id", ""), self.parameters.get("client_secret", "")
        try:
            name, colon, secret = base64.b64decode(basic + "==").decode().partition(":")
        except ValueError:
            return "", ""
        return (unquote_plus(name), unquote_plus(secret)) if colon else ("", "")
