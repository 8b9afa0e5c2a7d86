"""HTTP itself: sockets, TLS, proxies, redirects and back-off. The only module that knows httpx."""

import os
import ssl
import sys
import time
from collections.abc import AsyncIterator, Callable
from email.utils import parsedate_to_datetime
from functools import cache, lru_cache
from urllib.parse import urljoin, urlsplit
from urllib.request import getproxies, proxy_bypass

import anyio
import httpx

from mcp_conformance.transports.addresses import is_loopback, same_origin
from mcp_conformance.transports.record import End, Http

MAX_BACKOFF_SECONDS = 30.0
_MAX_TRIES = 8
# One layer of these grows a chunk at most a thousandfold; other codings, and stacks of them, have no such bound.
_BOUNDED_CODINGS = ("identity", "gzip", "deflate")
_parsed = lru_cache(httpx.URL)


class WebError(Exception):
    def __init__(self, end: End, detail: str) -> None:
        super().__init__(detail)
        self.end = end


class Sockets:
    """Connections to one origin. The last one used is used next, so that consecutive requests share it.

    Each is a pool of one, because the cost of a request in httpx's own pool grows with the square of its size.
    """

    def __init__(self, moved: dict[str, str]) -> None:
        self._moved = moved  # redirects that were already followed
        self._idle: list[httpx.AsyncHTTPTransport] = []

    async def fetch(
        self,
        http: Http,
        body: bytes,
        read: Callable[[bytes], None],
        *,
        repeatable: bool = True,
        on_wait: Callable[[float], None] = lambda seconds: None,
    ) -> None:
        """Sends a request and fills in `http`. `read` gets an empty chunk once the headers are in, then the body."""
        waited, broke = 0.0, None
        for _ in range(_MAX_TRIES):
            url = self._moved.get(http.url, http.url)
            reused = bool(self._idle) and repeatable
            socket = self._idle.pop() if reused else _open(url)
            try:
                response = await socket.handle_async_request(_request(http, url, body))
                pause = _pause(response, waited)
                if pause is None and not self._redirects(http, url, response):
                    await _deliver(response, http, read)
                    self._idle.append(socket)
                    return
            except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError) as error:
                # A server may close an idle connection at the moment that it is used again.
                if http.status or not reused:
                    raise _explain(broke or error, url) from None
                pause, broke = None, broke or error
            finally:
                if socket not in self._idle:
                    await _close(socket)
            if pause is not None:
                waited += pause
                if waited > MAX_BACKOFF_SECONDS:
                    break
                on_wait(pause)
                await anyio.sleep(pause)
        if waited:
            raise WebError(End.THROTTLED, f"the server asked the suite to wait more than {MAX_BACKOFF_SECONDS:g} s")
        raise WebError(End.DIED, "the server kept redirecting or dropping the request")

    def _redirects(self, http: Http, url: str, response: httpx.Response) -> bool:
        if response.status_code not in (307, 308) or not (location := response.headers.get("location")):
            return False
        # Credentials stay with the origin that they were given for.
        if follow := same_origin(url, location):
            self._moved[http.url] = urljoin(url, location)
        return follow

    async def close(self) -> None:
        while self._idle:
            await _close(self._idle.pop())


def _request(http: Http, url: str, body: bytes) -> httpx.Request:
    # Latin-1, as they are read, so that a session id comes back as it was given.
    headers = [
        (name.encode(), value.encode("latin-1" if max(value, default="") <= "\xff" else "utf-8", errors="replace"))
        for name, value in http.sent_headers.items()
    ]
    return httpx.Request(http.verb, _parsed(url), headers=headers, content=body or None)


async def _deliver(response: httpx.Response, http: Http, read: Callable[[bytes], None]) -> None:
    http.status = response.status_code
    response.headers.encoding = "latin-1"
    http.headers = {sys.intern(name): sys.intern(value) for name, value in response.headers.items()}  # most repeat
    if (coding := http.headers.get("content-encoding", "identity").lower()) not in _BOUNDED_CODINGS:
        raise WebError(End.DIED, f"the body is in the coding '{coding[:40]}', which the request did not accept")
    read(b"")
    chunks: AsyncIterator[bytes] = response.aiter_bytes()
    async for chunk in chunks:
        read(chunk)


def _pause(response: httpx.Response, waited: float) -> float | None:
    """How long the server wants the suite to wait, if it does."""
    after = response.headers.get("retry-after", "").strip()
    if response.status_code != 429 and not (response.status_code == 503 and after):
        return None
    try:
        seconds = float(after) if after[:1].isdigit() else parsedate_to_datetime(after).timestamp() - time.time()
    except (ValueError, OverflowError):
        seconds = max(0.5, waited)
    return max(seconds, waited / 2, 0.05)


def _open(url: str) -> httpx.AsyncHTTPTransport:
    parts = urlsplit(url)
    proxy = None
    if not is_loopback(url) and not proxy_bypass(parts.netloc):
        proxies = getproxies()
        proxy = proxies.get(parts.scheme) or proxies.get("all")
    try:
        return httpx.AsyncHTTPTransport(
            verify=_tls(parts.scheme == "https", os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR")),
            proxy=proxy if not proxy or "://" in proxy else f"http://{proxy}",
        )
    except (ImportError, ValueError, httpx.InvalidURL):
        raise WebError(End.UNREACHABLE, "the proxy variables name a proxy that is not an http(s) URL") from None


@cache
def _tls(needed: bool, authorities: str | None, folder: str | None) -> ssl.SSLContext:
    if not needed:
        return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # loading certificates takes longer than most checks
    try:
        if authorities or folder:
            return ssl.create_default_context(cafile=authorities or None, capath=folder or None)
        context = httpx.create_ssl_context()
        context.load_default_certs()
    except OSError as error:
        raise WebError(End.UNREACHABLE, f"cannot read the certificates of SSL_CERT_FILE: {error}") from None
    return context


async def _close(socket: httpx.AsyncHTTPTransport) -> None:
    with anyio.move_on_after(1, shield=True):
        await socket.aclose()


def _explain(error: Exception, url: str) -> WebError:
    place = urlsplit(url).netloc
    if isinstance(error, httpx.LocalProtocolError | httpx.InvalidURL | httpx.UnsupportedProtocol | UnicodeError):
        return WebError(End.ABANDONED, "HTTP cannot carry the request's URL or one of its headers")
    if isinstance(error, httpx.ProxyError):
        return WebError(End.UNREACHABLE, f"the proxy refused the connection to {place}: {error}")
    if not isinstance(error, httpx.ConnectError):
        return WebError(End.DIED, f"the connection broke ({str(error) or type(error).__name__})")
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        advice = "to trust a private CA, set SSL_CERT_FILE to its certificate"
        return WebError(End.UNREACHABLE, f"TLS failed for {place}: {error}; {advice}")
    if "SSL" in str(error) or not str(error):
        return WebError(End.UNREACHABLE, f"TLS failed for {place}: {error}; does it speak plain http://?")
    if "[Errno -" in str(error) or "getaddrinfo" in str(error) or "nodename" in str(error):
        return WebError(End.UNREACHABLE, f"the host name of {place} does not resolve")
    return WebError(End.UNREACHABLE, f"nothing is listening at {place}")
