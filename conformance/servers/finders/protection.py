"""How a server is protected, found out as a client without a token does: from a refusal, and the metadata behind it."""

import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Object
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.client import Client
from mcp_conformance.servers.driver.requests import OMIT, Request
from mcp_conformance.servers.finders.documents import Document, fetch
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.urls import is_web_url

OPEN = "the server lets a client in without credentials"
OAUTH_ROUTE = "/.well-known/oauth-authorization-server"
_OPENID_ROUTE = "/.well-known/openid-configuration"
_RESOURCE_ROUTE = "/.well-known/oauth-protected-resource"
_MAX_ISSUERS = 3
_RESOURCE_MEMBERS = {"resource", "authorization_servers"}
_SERVER_MEMBERS = {"issuer", "authorization_endpoint", "token_endpoint"}
# A parameter with its value, or else the name of a scheme.
_CHALLENGE_PART = re.compile(r'([^\s,="]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?')


@dataclass
class Search:
    """The places where one document was looked for, in turn."""

    tried: list[Document] = field(default_factory=list)
    found: Document | None = None


@dataclass
class Protection:
    context: ServerContext
    refusal: Call  # of a request without credentials
    resource: Search = field(default_factory=Search)
    at_origin: Search = field(default_factory=Search)  # for the authorization server's metadata, as in 2025-03-26
    issuers: dict[str, Search] = field(default_factory=dict)

    @property
    def link(self) -> str | None:
        return challenges(self.refusal).get("bearer", {}).get("resource_metadata")

    @property
    def claims_resource_metadata(self) -> bool:
        return self.link is not None or self.resource.found is not None

    @property
    def uses_oauth(self) -> bool:
        """A Bearer token alone does not show it, since API keys travel that way too."""
        return self.claims_resource_metadata or self.at_origin.found is not None


def challenges(call: Call) -> dict[str, dict[str, str]]:
    """The parameters of each scheme in WWW-Authenticate. All names are in lower case."""
    header = call.http.headers.get("www-authenticate", "") if call.http else ""
    schemes: dict[str, dict[str, str]] = {}
    parameters: dict[str, str] = {}
    for part in _CHALLENGE_PART.finditer(header):
        name, quoted, bare = part.groups()
        if quoted is None and bare is None:
            parameters = schemes.setdefault(name.lower(), {})
        else:
            parameters[name.lower()] = bare if quoted is None else re.sub(r"\\(.)", r"\1", quoted)
    return schemes


def credentials(context: ServerContext) -> dict[str, str]:
    """The user's Authorization header, or else all of theirs, since any may hold a key."""
    headers = context.endpoint.target.headers
    return {name: value for name, value in headers.items() if name.lower() == "authorization"} or headers


def bearer_token(context: ServerContext) -> str:
    values = (value.strip().partition(" ") for value in credentials(context).values())
    return next((token.strip() for scheme, _, token in values if scheme.lower() == "bearer"), "")


def without_credentials(context: ServerContext) -> Object:
    return dict.fromkeys(credentials(context), OMIT)


def opening_method(context: ServerContext) -> str:
    return context.probe_method if context.stateless else "initialize"


async def send_opening_request(context: ServerContext, headers: Object) -> Call:
    """Sends a client's first request on a connection of its own, which no rule sees."""
    client = Client(await context.endpoint.open(context.revision), context.endpoint)
    try:
        return await client.send(Request(opening_method(context), headers=headers))
    finally:
        await client.close()


async def from_opening_request(context: ServerContext) -> Protection:
    """For a server that refuses a client's first request."""
    if not (context.endpoint.needs_credentials or credentials(context)):
        raise NotApplicableError(OPEN)
    opening = await context.once(_bare_opening)
    if not (opening.http and opening.http.status):
        raise NotTestableError(f"{opening.label} without credentials got {opening.outcome}", opening)
    if opening.result is not None:
        raise NotApplicableError(OPEN)
    return await context.once(_from_opening)


async def anywhere(context: ServerContext) -> Protection:
    """Also for a server that refused only some later request. Ask when all else has run."""
    if context.endpoint.needs_credentials or credentials(context):
        return await from_opening_request(context)
    if found := await context.once(_from_traffic):
        return found
    raise NotApplicableError(OPEN)


async def _bare_opening(context: ServerContext) -> Call:
    return await send_opening_request(context, without_credentials(context))


async def _from_opening(context: ServerContext) -> Protection:
    return await _discover(context, await context.once(_bare_opening))


async def _from_traffic(context: ServerContext) -> Protection | None:
    for sent in (sent for connection in context.pool.connections for sent in connection.calls):
        ordinary = sent.is_request and sent.valid and sent.origin in ("", "trial")
        if ordinary and sent.http and sent.http.status == 401:
            return await _discover(context, sent)
    return None


async def _discover(context: ServerContext, refusal: Call) -> Protection:
    found = Protection(context, refusal)
    origin, path = _split(context.url.geturl())
    places = [origin + _RESOURCE_ROUTE + each for each in (path, context.url.path.rstrip("/") and context.url.path, "")]
    if found.link and is_web_url(found.link):
        linked = await fetch(context, found.link)
        found.resource = Search([linked], linked if linked.members else None)
    if all(document.obstacle for document in found.resource.tried):
        await _search(context, found.resource, places, _RESOURCE_MEMBERS)
    if context.revision == "2025-03-26" or not found.claims_resource_metadata:
        await _search(context, found.at_origin, [origin + OAUTH_ROUTE], _SERVER_MEMBERS)
    named = found.resource.found.members.get("authorization_servers") if found.resource.found else None
    for issuer in list(filter(is_web_url, named if isinstance(named, list) else []))[:_MAX_ISSUERS]:
        base, tenant = _split(issuer)
        routes = [base + OAUTH_ROUTE + tenant, base + _OPENID_ROUTE + tenant, base + tenant + _OPENID_ROUTE]
        await _search(context, found.issuers.setdefault(issuer, Search()), routes, _SERVER_MEMBERS)
    return found


async def _search(context: ServerContext, search: Search, places: list[str], telltales: set[str]) -> None:
    """A site may answer every path, so only a document with one of the `telltales` counts."""
    for url in places:
        if all(url != document.url for document in search.tried):
            search.tried.append(document := await fetch(context, url))
            search.found = document if telltales & document.members.keys() else None
            if search.found or document.obstacle:  # the other places are on the same host, and may be as slow
                return


def _split(url: str) -> tuple[str, str]:
    """The origin and the path. Credentials and the query, which may hold a key, are left behind."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}", parts.path.rstrip("/")
