"""Sends HTTP requests as they are given. The only module that knows httpx."""

import ipaddress
import os
import ssl
import sys
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from socket import gaierror
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import anyio
import h11
import httpx

from mcp_conformance.wire.records import End
from mcp_conformance.wire.urls import is_loopback

# One layer of these grows a chunk at most a thousandfold; other codings, and stacks of them, have no such bound.
_BOUNDED_CODINGS = ("identity", "gzip", "deflate")
_UNSENDABLE = (httpx.LocalProtocolError, h11.LocalProtocolError, httpx.InvalidURL, httpx.UnsupportedProtocol)
_FAILURES = (httpx.HTTPError, *_UNSENDABLE, OSError, UnicodeError)
_parsed = lru_cache(httpx.URL)
_PAUSE_SECONDS = 0.05


@dataclass(frozen=True)
class PacedBody:
    """Pauses at each offset. It can be sent more than once, unlike a generator."""

    data: bytes
    pauses: tuple[int, ...]

    async def __aiter__(self) -> AsyncIterator[bytes]:
        for number, (start, end) in enumerate(pairwise((0, *self.pauses, len(self.data)))):
            await anyio.sleep(_PAUSE_SECONDS if number else 0)
            yield self.data[start:end]


Body = bytes | PacedBody


class WebError(Exception):
    def __init__(self, end: End, detail: str) -> None:
        super().__init__(detail)
        self.end = end


@dataclass(frozen=True)
class Response:
    status: int
    headers: dict[str, str]  # by their names in lower case
    chunks: AsyncIterator[bytes]


class HttpClient:
    """One client's sockets and cookies. The last socket used is used next, so that consecutive requests share it.

    Each socket is a pool of one, because the cost of a request in httpx's own pool grows with the square of its size.
    """

    def __init__(self) -> None:
        self.keep_alive = True
        self._idle: list[httpx.AsyncHTTPTransport] = []
        self._cookies = httpx.Cookies()  # a load balancer may keep a session on one instance with them

    @asynccontextmanager
    async def request(
        self, verb: str, url: str, headers: Mapping[str, str], body: Body, *, repeatable: bool = True
    ) -> AsyncIterator[Response]:
        """One that is not `repeatable` gets a new socket, since a request that fails on an idle one is sent again."""
        try:
            socket, response = await self._send(self._build(verb, url, headers, body), reuse=repeatable)
            try:
                yield _response(response)
            finally:
                if response.is_closed and self.keep_alive:
                    self._idle.append(socket)
                else:
                    await _close(socket)
        except _FAILURES as error:
            raise _explain(error, url) from None

    async def close_idle(self) -> None:
        while self._idle:
            await _close(self._idle.pop())

    def _build(self, verb: str, url: str, headers: Mapping[str, str], body: Body) -> httpx.Request:
        fields = [(name.encode(), _field_value(value)) for name, value in headers.items()]
        if isinstance(body, PacedBody) and "Transfer-Encoding" not in headers:
            fields.append((b"Content-Length", b"%d" % len(body.data)))
        request = httpx.Request(verb, _parsed(url), headers=fields, content=body or None)
        if self._cookies:
            given = request.headers.pop("cookie", "")
            self._cookies.set_cookie_header(request)
            if cookies := "; ".join(filter(None, [given, request.headers.get("cookie")])):
                request.headers["Cookie"] = cookies
        return request

    async def _send(self, request: httpx.Request, *, reuse: bool) -> tuple[httpx.AsyncHTTPTransport, httpx.Response]:
        if reuse and self._idle:
            # A server may close an idle socket at the moment that it is used again.
            try:
                socket, response = await self._send_on(self._idle.pop(), request)
            except (httpx.RemoteProtocolError, httpx.ReadError, httpx.WriteError) as first_error:
                try:
                    return await self._send(request, reuse=False)
                except httpx.ConnectError:
                    raise first_error from None
            if response.status_code != 408:
                return socket, response
            await _close(socket)
        return await self._send_on(_open(str(request.url)), request)

    async def _send_on(
        self, socket: httpx.AsyncHTTPTransport, request: httpx.Request
    ) -> tuple[httpx.AsyncHTTPTransport, httpx.Response]:
        try:
            response = await socket.handle_async_request(request)
        except BaseException:
            await _close(socket)
            raise
        if "set-cookie" in response.headers:
            response.request = request
            self._cookies.extract_cookies(response)
        return socket, response


def proxy_for(url: str) -> str | None:
    parts, proxies = urlsplit(url), getproxies()
    if is_loopback(url) or proxy_bypass(parts.netloc) or _in_networks(parts.hostname or "", proxies.get("no", "")):
        return None
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    return proxy if not proxy or "://" in proxy else f"http://{proxy}"


def _in_networks(host: str, no_proxy: str) -> bool:
    """The standard library knows neither CIDR ranges nor bare IPv6 addresses in NO_PROXY."""
    for entry in no_proxy.split(","):
        with suppress(ValueError):
            if ipaddress.ip_address(host) in ipaddress.ip_network(entry.strip(), strict=False):
                return True
    return False


def _field_value(text: str) -> bytes:
    """Latin-1, as they are read, so that a session id comes back as it was given."""
    return text.encode("latin-1" if max(text, default="") <= "\xff" else "utf-8", errors="replace")


def _response(response: httpx.Response) -> Response:
    response.headers.encoding = "latin-1"
    headers = {sys.intern(name): sys.intern(value) for name, value in response.headers.items()}  # most repeat
    if (coding := headers.get("content-encoding", "identity").lower()) not in _BOUNDED_CODINGS:
        raise WebError(End.DIED, f"the body is in the coding '{coding[:40]}', which the request did not accept")
    return Response(response.status_code, headers, response.aiter_bytes())


def _open(url: str) -> httpx.AsyncHTTPTransport:
    proxy = None if is_loopback(url) else proxy_for(url)
    trusted = (os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))
    try:
        return httpx.AsyncHTTPTransport(verify=_tls(trusted if url.startswith("https:") else None), proxy=proxy)
    except (ImportError, ValueError, httpx.InvalidURL):
        raise WebError(End.UNREACHABLE, "the proxy variables name a proxy that is not an http(s) URL") from None


@cache
def _tls(trusted: tuple[str | None, str | None] | None) -> ssl.SSLContext:
    """`trusted` holds the variables that httpx reads, so that the cache follows them; None is for plain HTTP."""
    if trusted is None:
        return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # loading certificates takes longer than most checks
    try:
        context = httpx.create_ssl_context()
    except OSError as error:
        raise WebError(End.UNREACHABLE, f"cannot read the certificates of SSL_CERT_FILE: {error}") from None
    if not any(trusted):
        context.load_default_certs()
    # From Python 3.13 on, this flag refuses the CA that a plain `openssl req -x509` makes.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context


async def _close(socket: httpx.AsyncHTTPTransport) -> None:
    with anyio.move_on_after(1, shield=True):
        await socket.aclose()


def _explain(error: Exception, url: str) -> WebError:
    if isinstance(error, (*_UNSENDABLE, UnicodeError)):
        return WebError(End.ABANDONED, "HTTP cannot carry the request's URL or one of its headers")
    place, causes = urlsplit(url).netloc, _causes(error)
    if isinstance(error, httpx.ProxyError):
        return WebError(End.UNREACHABLE, f"the proxy refused the connection to {place}: {error}")
    if not isinstance(error, httpx.ConnectError):
        return WebError(End.DIED, f"the connection broke ({str(error)[:200] or type(error).__name__})")
    if any(isinstance(cause, ssl.SSLCertVerificationError) for cause in causes):
        advice = "to trust a private CA, set SSL_CERT_FILE to its certificate"
        return WebError(End.UNREACHABLE, f"TLS failed for {place}: {error}; {advice}")
    if any(isinstance(cause, ssl.SSLError | anyio.EndOfStream | anyio.BrokenResourceError) for cause in causes):
        return WebError(End.UNREACHABLE, f"TLS failed for {place}: {error}; does it speak plain http://?")
    if proxy := proxy_for(url):
        return WebError(End.UNREACHABLE, f"the proxy at {urlsplit(proxy).netloc.rpartition('@')[2]} cannot be reached")
    if any(isinstance(cause, gaierror) for cause in causes):
        return WebError(End.UNREACHABLE, f"the host name of {place} does not resolve")
    return WebError(End.UNREACHABLE, f"nothing is listening at {place}")


def _causes(error: BaseException | None) -> list[BaseException]:
    return [error, *_causes(error.__cause__ or error.__context__)] if error else []
