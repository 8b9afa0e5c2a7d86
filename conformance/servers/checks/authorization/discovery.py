"""How a server is protected, found out as a client without a token does: from a refusal, and the metadata behind it."""

import base64
from dataclasses import dataclass, field

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import OMIT, Object
from mcp_conformance.servers.checks.authorization.documents import Document, fetch
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.client import Client
from mcp_conformance.servers.driver.requests import Request, encode
from mcp_conformance.servers.finders import cached
from mcp_conformance.servers.finders.selection import at_least_one
from mcp_conformance.wire import oauth
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.urls import is_web_url

_OPEN = "the server lets a client in without credentials"
NO_OAUTH = "the server shows no sign of OAuth, and may have a scheme of its own"
MADE_UP = "made-up-by-the-conformance-suite"
_UNSIGNED_PARTS = ({"alg": "none"}, {"sub": MADE_UP, "iss": "https://issuer.invalid", "exp": 4_102_444_800})
_UNSIGNED = "".join(base64.urlsafe_b64encode(encode(part)).decode().rstrip("=") + "." for part in _UNSIGNED_PARTS)
INVALID_TOKENS = {"a made-up token": MADE_UP, "an unsigned JWT": _UNSIGNED, "an empty token": ""}
_MAX_ISSUERS = 3
_RESOURCE_MEMBERS = {"resource", "authorization_servers"}
_SERVER_MEMBERS = {"issuer", "authorization_endpoint", "token_endpoint"}


@dataclass
class Search:
    """The places where one document was looked for, in turn."""

    tried: list[Document] = field(default_factory=list)
    found: Document | None = None

    def require_read(self) -> None:
        """A document is missing only if every place for it could be read."""
        for document in self.tried:
            if document.problem and not self.found:
                raise NotTestableError(document.problem)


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
    def resource_metadata(self) -> Document:
        self.resource.require_read()
        if not self.resource.found:
            raise NotTestableError("no resource metadata was found")
        return self.resource.found

    @property
    def claims_resource_metadata(self) -> bool:
        return self.link is not None or self.resource.found is not None

    @property
    def uses_oauth(self) -> bool:
        """A Bearer token alone does not show it, since API keys travel that way too."""
        return self.claims_resource_metadata or self.at_origin.found is not None


def challenges(call: Call) -> dict[str, dict[str, str]]:
    return oauth.challenges(call.http.headers.get("www-authenticate", "") if call.http else "")


def credentials(context: ServerContext) -> dict[str, str]:
    """The user's Authorization header, or else all of theirs, since any may hold a key."""
    headers = context.endpoint.target.headers
    return {name: value for name, value in headers.items() if name.lower() == "authorization"} or headers


def bearer_token(context: ServerContext) -> str:
    values = (value.strip().partition(" ") for value in credentials(context).values())
    return next((token.strip() for scheme, _, token in values if scheme.lower() == "bearer"), "")


def without_credentials(context: ServerContext) -> Object:
    return dict.fromkeys(credentials(context), OMIT)


def with_token(context: ServerContext, token: str) -> Object:
    return without_credentials(context) | {"Authorization": f"Bearer {token}".strip()}


def opening_method(context: ServerContext) -> str:
    return context.probe_method if context.stateless else "initialize"


async def send_on_new_connection(context: ServerContext, request: Request) -> Call:
    """No rule sees that connection."""
    client = Client(await context.endpoint.open(context.revision), context.endpoint)
    try:
        return await client.send(request)
    finally:
        await client.close()


@cached
async def from_opening_request(context: ServerContext) -> Protection:
    """For a server that refuses a client's first request."""
    if not (context.endpoint.needs_credentials or credentials(context)):
        raise NotApplicableError(_OPEN)
    opening = await send_on_new_connection(
        context, Request(opening_method(context), headers=without_credentials(context))
    )
    if not opening.status or opening.disregarded:
        raise NotTestableError(f"{opening.label} without credentials got {opening.outcome}", opening)
    if opening.result is not None:
        raise NotApplicableError(_OPEN)
    return await _discover(context, opening)


@cached
async def from_any_request(context: ServerContext) -> Protection:
    """Also for a server that refused only some later request. For use after all other checks have run."""
    if context.endpoint.needs_credentials or credentials(context):
        return await from_opening_request(context)
    calls = (call for connection in context.pool.connections for call in connection.calls)
    refusals = [call for call in calls if call.is_request and call.valid and call.status == 401]
    return await _discover(context, at_least_one(refusals, _OPEN)[0])


async def _discover(context: ServerContext, refusal: Call) -> Protection:
    found = Protection(context, refusal)
    # Credentials and the query, which may hold a key, are left out.
    url = context.url._replace(netloc=context.url.netloc.rpartition("@")[2]).geturl()
    origin, path = oauth.split_origin(url)
    places = [*oauth.resource_metadata_urls(url), origin + oauth.RESOURCE_ROUTE + (path and context.url.path)]
    if found.link and is_web_url(found.link):
        linked = await fetch(context, found.link)
        found.resource = Search([linked], linked if linked.members else None)
    if all(document.problem for document in found.resource.tried):
        await _search(context, found.resource, places, _RESOURCE_MEMBERS)
    if context.revision == "2025-03-26" or not found.claims_resource_metadata:
        await _search(context, found.at_origin, [origin + oauth.OAUTH_ROUTE], _SERVER_MEMBERS)
    named = found.resource.found.members.get("authorization_servers") if found.resource.found else None
    for issuer in list(filter(is_web_url, named if isinstance(named, list) else []))[:_MAX_ISSUERS]:
        search = found.issuers.setdefault(issuer, Search())
        await _search(context, search, oauth.server_metadata_urls(issuer), _SERVER_MEMBERS)
    return found


async def _search(context: ServerContext, search: Search, places: list[str], members: set[str]) -> None:
    """A site may answer every path, so only a document with one of the `members` counts."""
    for url in places:
        if all(url != document.url for document in search.tried):
            search.tried.append(document := await fetch(context, url))
            search.found = document if members & document.members.keys() else None
            if search.found or document.problem:  # the other places are on the same host, and may be as slow
                return
