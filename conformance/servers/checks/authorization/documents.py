"""Fetches the metadata that a server links to: with no credentials, within limits, and only where links may lead."""

import math
from dataclasses import dataclass
from urllib.parse import urljoin, urlsplit

import anyio

from mcp_conformance.jsondata import Object, as_object, brief
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.endpoint import Traits
from mcp_conformance.transports.channel import Channel, Outgoing
from mcp_conformance.transports.web import proxy_for
from mcp_conformance.wire.conversation import Call, Http
from mcp_conformance.wire.records import End
from mcp_conformance.wire.urls import is_loopback, same_origin, why_not_followed

MAX_BYTES = 256_000
_HEADERS = {"User-Agent": "pytest-mcp-conformance", "Accept": "application/json", "Accept-Encoding": "identity"}
_MAX_REDIRECTS = 5
_REDIRECTS = (301, 302, 303, 307, 308)
_GATEWAY_ERRORS = (502, 503, 504)


class _UnreadError(Exception):
    """Why nothing is known of a document."""


@dataclass
class Document:
    url: str
    last_call: Call | None  # after redirects; None if its URL may not be requested
    last_url: str = ""
    problem: str = ""  # why nothing is known of it

    @property
    def label(self) -> str:
        return brief(self.url, 200)

    @property
    def call(self) -> Call:
        assert self.last_call
        return self.last_call

    @property
    def http(self) -> Http:
        assert self.call.http
        return self.call.http

    @property
    def members(self) -> Object:
        return as_object(self.http.document) if not self.problem and self.http.status == 200 else {}

    @property
    def outcome(self) -> str:
        return self.call.outcome + (" with no metadata" if self.http.status == 200 else "")


async def fetch(context: ServerContext, url: str) -> Document:
    endpoint = context.endpoint
    channel = await endpoint.open(context.revision, traits=Traits("http"))
    document = Document(url, None)
    try:
        with anyio.fail_after(context.settings.reply_timeout):
            await _follow(context, channel, document)
    except TimeoutError:
        document.problem = f"it took more than {context.settings.reply_timeout:g} s (--mcp-reply-timeout)"
    except (_UnreadError, OSError, ValueError) as error:
        document.problem = str(error)
    finally:
        endpoint.tasks.start_soon(channel.close)
    if document.problem:
        document.problem = f"{brief(document.last_url, 200)} was not read: {document.problem}"
    return document


async def _follow(context: ServerContext, channel: Channel, document: Document) -> None:
    url = document.url
    for _ in range(_MAX_REDIRECTS):
        document.last_url = url
        await _require_allowed(context, url)
        document.last_call = await _get(channel, url)
        http = document.http
        if http.status in _GATEWAY_ERRORS:
            raise _UnreadError(f"it got HTTP {http.status}")
        if http.status not in _REDIRECTS or "location" not in http.headers:
            return
        url = urljoin(url, http.headers["location"])
    raise _UnreadError("it keeps redirecting")


async def _require_allowed(context: ServerContext, link: str) -> None:
    endpoint, on_request = context.url.geturl(), context.settings.follow_links
    reason = why_not_followed(endpoint, link, on_request=on_request)
    if not reason and not same_origin(endpoint, link) and not proxy_for(link):  # a proxy looks names up itself
        resolved = [str(entry[4][0]) for entry in await anyio.getaddrinfo(urlsplit(link).hostname, None)]
        reason = why_not_followed(endpoint, link, resolved, on_request=on_request)
    if reason:
        raise _UnreadError(reason)


async def _get(channel: Channel, url: str) -> Call:
    call = channel.send(Outgoing(b"", "GET", url, _HEADERS, repeatable=False))
    assert call.http
    parts = call.http.parts
    await channel.until(lambda: call.end or sum(map(len, parts)) > MAX_BYTES, math.inf, call)
    if sum(map(len, parts)) > MAX_BYTES:
        raise _UnreadError(f"it is larger than {MAX_BYTES:,} bytes")
    # Elsewhere, the cause may be the network between.
    is_absent = call.end is End.UNREACHABLE and is_loopback(url) and urlsplit(url).scheme == "http"
    if call.end is not End.COMPLETE and not is_absent:
        raise _UnreadError(call.end_detail)
    return call
