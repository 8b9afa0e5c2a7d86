"""The metadata of a protected resource (RFC 9728) and of its authorization servers (RFC 8414)."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Json, brief
from mcp_conformance.servers.checks.authorization.define import Misses, protection_check
from mcp_conformance.servers.checks.authorization.discovery import Protection, Search
from mcp_conformance.servers.checks.authorization.documents import Document
from mcp_conformance.wire.oauth import OAUTH_ROUTE
from mcp_conformance.wire.urls import is_loopback, is_web_url, same_origin

_ENDPOINTS = ("authorization_endpoint", "token_endpoint", "registration_endpoint")
_QUOTED = 200


def _missing(search: Search) -> Misses:
    search.require_read()
    if not search.found:
        first, *others = search.tried
        yield first, f"got {first.outcome}" + "".join(f"; {other.label} got {other.outcome}" for other in others)


def _is_strings(value: Json) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _unexpected(document: Document, name: str, expected: str) -> tuple[Document, str]:
    found = brief(document.members[name], _QUOTED) if name in document.members else "missing"
    return document, f"{name} is {found}; expected {expected}"


def _wrong_media_type(document: Document) -> Misses:
    if document.http.media_type != "application/json":
        yield document, f"its Content-Type is {brief(document.http.media_type or None)}"


@protection_check("resource-metadata")
def resource_metadata_found(found: Protection) -> Misses:
    """A client can find the protected resource metadata."""
    if found.link is not None and not is_web_url(found.link):
        yield found.refusal, f"resource_metadata is {brief(found.link, _QUOTED)}, which is no absolute URL"
    elif found.link and (problem := found.resource.tried[0].problem):
        raise NotTestableError(problem)
    else:
        yield from _missing(found.resource)


@protection_check("resource-metadata-form")
def resource_metadata_form(found: Protection) -> Misses:
    """The resource metadata is well formed, and names an authorization server."""
    document = found.resource_metadata
    members = document.members
    yield from _wrong_media_type(document)
    if not is_web_url(members.get("resource")) or "#" in members["resource"]:
        yield _unexpected(document, "resource", "an absolute URL with no fragment")
    issuers = members.get("authorization_servers")
    if not (isinstance(issuers, list) and issuers and all(map(is_web_url, issuers))):
        yield _unexpected(document, "authorization_servers", "an array of at least one URL")
    for name in ("scopes_supported", "bearer_methods_supported"):
        if members.get(name) is not None and not _is_strings(members[name]):
            yield _unexpected(document, name, "an array of strings")


def _resource(found: Protection) -> tuple[Document, str]:
    document = found.resource_metadata
    if not is_web_url(resource := document.members.get("resource")):
        raise NotTestableError("the metadata's resource is no URL")
    return document, str(resource)


@protection_check("resource-matches")
def resource_matches(found: Protection) -> Misses:
    """The metadata's resource is the endpoint."""
    document, resource = _resource(found)
    url, path = found.context.url, urlsplit(resource).path.rstrip("/")
    is_own_origin = same_origin(url.geturl(), resource)
    # A server that is run locally may be set up throughout for the name that it has behind its proxy.
    if not is_own_origin and found.context.endpoint.local and found.link and same_origin(resource, found.link):
        raise NotTestableError(f"the server is set up to be reached as {brief(resource, _QUOTED)}; test that URL")
    # The document at the root, where no challenge leads to it, may describe the whole origin.
    describes_origin = found.link is None and not path and document.url.endswith("/oauth-protected-resource")
    if not is_own_origin or (path != url.path.rstrip("/") and not describes_origin):
        yield _unexpected(document, "resource", brief(url._replace(query="").geturl(), _QUOTED))


@protection_check("canonical-uri", implied_by="authorization/resource-matches")
def canonical_uri(found: Protection) -> Misses:
    """The metadata's resource adds no trailing slash."""
    document, resource = _resource(found)
    if found.context.url.path and urlsplit(resource).path == found.context.url.path + "/":
        yield _unexpected(document, "resource", "no trailing slash")


def _searches(found: Protection) -> list[Search]:
    if found.context.revision == "2025-03-26" or not found.claims_resource_metadata:
        return [found.at_origin]
    if found.resource_metadata and not found.issuers:  # the first raises where there is none
        raise NotTestableError("the resource metadata names no authorization server")
    return list(found.issuers.values())


def _servers(found: Protection) -> Iterator[Document]:
    """The metadata of each authorization server. With some of it unread, a check that finds nothing is untested."""
    searches = _searches(found)
    yield from (search.found for search in searches if search.found)
    for search in searches:
        search.require_read()
        if not search.found:
            raise NotTestableError("the metadata of an authorization server was not found")


def _signs_in_users(document: Document) -> bool:
    grants = document.members.get("grant_types_supported")
    return not isinstance(grants, list) or "authorization_code" in grants


def _servers_for_users(found: Protection) -> Iterator[Document]:
    yield from filter(_signs_in_users, _servers(found))
    if not any(map(_signs_in_users, _servers(found))):
        raise NotApplicableError("no authorization server offers the authorization code grant")


@protection_check("server-metadata")
def server_metadata(found: Protection) -> Misses:
    """A client can find the metadata of each authorization server."""
    # Those that could be read come first, since one that could not ends the check.
    for search in sorted(_searches(found), key=lambda search: any(each.problem for each in search.tried)):
        knows_openid = found.context.revision >= "2025-11-25" or found.context.endpoint.needs_credentials
        if search.found and OAUTH_ROUTE not in search.found.url and not knows_openid:
            yield from _missing(Search(search.tried[:1]))
        yield from _missing(search)


@protection_check("server-metadata-form")
def server_metadata_form(found: Protection) -> Misses:
    """The authorization server's metadata has the required members."""
    for document in _servers(found):
        yield from _wrong_media_type(document)
        required_urls = ["issuer", "token_endpoint"]
        if _signs_in_users(document):
            required_urls.append("authorization_endpoint")
        for name in required_urls:
            if not is_web_url(document.members.get(name)):
                yield _unexpected(document, name, "an absolute URL")
        if _signs_in_users(document) and not _is_strings(document.members.get("response_types_supported")):
            yield _unexpected(document, "response_types_supported", "an array of strings")


@protection_check("issuer-matches", implied_by="authorization/server-metadata-form")
def issuer_matches(found: Protection) -> Misses:
    """Each authorization server has the issuer that the resource metadata names."""
    if not found.claims_resource_metadata:
        raise NotTestableError("no resource metadata was found")
    for document in _servers(found):
        for issuer, search in found.issuers.items():
            if search.found is document and document.members.get("issuer") != issuer:
                yield _unexpected(document, "issuer", brief(issuer, _QUOTED))


@protection_check("https")
def https(found: Protection) -> Misses:
    """The authorization server and its endpoints use HTTPS."""

    def is_exposed(url: Json) -> bool:
        plain = is_web_url(url) and urlsplit(url).scheme == "http"
        return plain and not (found.context.endpoint.local and is_loopback(url))

    for issuer in filter(is_exposed, found.issuers):
        yield found.resource_metadata, f"the authorization server {brief(issuer, _QUOTED)} uses plain HTTP"
    for document in _servers(found):
        exposed = [name for name in _ENDPOINTS if is_exposed(document.members.get(name))]
        yield from (_unexpected(document, name, "an https URL") for name in exposed)


@protection_check("pkce")
def pkce(found: Protection) -> Misses:
    """The authorization server offers PKCE with S256."""
    for document in _servers_for_users(found):
        methods = document.members.get("code_challenge_methods_supported")
        if not isinstance(methods, list) or "S256" not in methods:
            yield _unexpected(document, "code_challenge_methods_supported", 'an array with "S256"')


@protection_check("iss-parameter")
def iss_parameter(found: Protection) -> Misses:
    """The authorization server says that it names itself in its responses."""
    for document in _servers_for_users(found):
        if document.members.get(name := "authorization_response_iss_parameter_supported") is not True:
            yield _unexpected(document, name, "true")


@protection_check("dynamic-registration")
def dynamic_registration(found: Protection) -> Misses:
    """The authorization server lets clients register."""
    for document in _servers_for_users(found):
        if not is_web_url(document.members.get("registration_endpoint")):
            yield _unexpected(document, "registration_endpoint", "an absolute URL")


@protection_check("client-id-documents")
def client_id_documents(found: Protection) -> Misses:
    """The authorization server accepts client ID metadata documents."""
    for document in _servers_for_users(found):
        if document.members.get("client_id_metadata_document_supported") is not True:
            registers = "registration_endpoint" in document.members
            offer = "only dynamic registration" if registers else "no dynamic registration either"
            yield document, f"client_id_metadata_document_supported is not true; it offers {offer}"
