"""Fetches the metadata that a server links to: with no credentials, within limits, and only where links may lead."""

from dataclasses import dataclass
from urllib.parse import urljoin, urlsplit

import anyio

from mcp_conformance.jsondata import Object, as_object, brief
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.transports.sockets import WebError
from mcp_conformance.transports.web import Sockets
from mcp_conformance.wire.record import Call, Connection, End, Http
from mcp_conformance.wire.urls import is_loopback, link_obstacle, same_origin

MAX_BYTES = 256_000
_MAX_REDIRECTS = 5
_REDIRECTS = (301, 302, 303, 307, 308)
_GATEWAY_TROUBLE = (502, 503, 504)


class _UnreadError(Exception):
    """Why nothing is known of a document."""


@dataclass
class Document:
    url: str
    call: Call  # the last, after redirects
    obstacle: str = ""  # why nothing is known of it

    @property
    def label(self) -> str:
        return brief(self.url, 200)

    @property
    def http(self) -> Http:
        assert self.call.http
        return self.call.http

    @property
    def members(self) -> Object:
        return as_object(self.http.document) if self.http.status == 200 and not self.obstacle else {}

    @property
    def outcome(self) -> str:
        return self.call.outcome + (" with no metadata" if self.http.status == 200 else "")


async def fetch(context: ServerContext, url: str) -> Document:
    document = Document(url, _get(context, url))
    try:
        with anyio.fail_after(context.settings.reply_timeout):
            await _follow(context, document)
    except TimeoutError:
        document.obstacle = f"it took more than {context.settings.reply_timeout:g} s (--mcp-reply-timeout)"
    except (_UnreadError, OSError, ValueError) as error:
        document.obstacle = str(error)
    if document.obstacle:
        document.obstacle = f"{brief(document.http.url, 200)} was not read: {document.obstacle}"
    return document


async def _follow(context: ServerContext, document: Document) -> None:
    for _ in range(_MAX_REDIRECTS):
        http = document.http
        await _admit(context, http.url)
        await _carry(document.call, http)
        if http.status in _GATEWAY_TROUBLE:
            raise _UnreadError(f"it got HTTP {http.status}")
        if http.status not in _REDIRECTS or "location" not in http.headers:
            return
        document.call = _get(context, urljoin(http.url, http.headers["location"]))
    raise _UnreadError("it keeps redirecting")


async def _admit(context: ServerContext, link: str) -> None:
    endpoint, on_request = context.url.geturl(), context.settings.follow_links
    obstacle = link_obstacle(endpoint, link, on_request=on_request)
    if not obstacle and not same_origin(endpoint, link):
        resolved = [str(entry[4][0]) for entry in await anyio.getaddrinfo(urlsplit(link).hostname, None)]
        obstacle = link_obstacle(endpoint, link, resolved, on_request=on_request)
    if obstacle:
        raise _UnreadError(obstacle)


async def _carry(call: Call, http: Http) -> None:
    def read(chunk: bytes) -> None:
        http.body += chunk
        if len(http.body) > MAX_BYTES:
            raise _UnreadError(f"it is larger than {MAX_BYTES:,} bytes")

    sockets = Sockets({})
    try:
        await sockets.fetch(http, b"", read)
    except WebError as error:
        # Elsewhere, the cause may be the network between.
        if error.end is not End.UNREACHABLE or not is_loopback(http.url) or urlsplit(http.url).scheme != "http":
            raise _UnreadError(str(error)) from None
        call.end, call.end_detail = error.end, str(error)
    finally:
        sockets.close()


def _get(context: ServerContext, url: str) -> Call:
    headers = {"User-Agent": "pytest-mcp-conformance", "Accept": "application/json", "Accept-Encoding": "identity"}
    return Call(Connection("http", context.revision), b"", None, Http("GET", url, headers))
