"""One HTTP/1.1 connection, with TLS and proxies. The only module that knows h11.

A run sends some 1,500 requests, and a general-purpose client on top of h11 triples the cost of each.
"""

import asyncio
import os
import socket
import ssl
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from urllib.parse import SplitResult, quote, unquote_to_bytes, urlsplit
from urllib.request import getproxies, proxy_bypass

import certifi
import h11

from mcp_conformance.targets.remote import origin
from mcp_conformance.wire.record import End
from mcp_conformance.wire.urls import is_loopback

_CHUNK_BYTES = 65_536
_MAX_HEAD_BYTES = 100_000
_NEXT_ADDRESS_SECONDS = 0.25  # a host's IPv6 address may lead nowhere
_SAFE_IN_URLS = "%/?:@!$&'()*+,;=[]"


class WebError(Exception):
    def __init__(self, end: End, detail: str) -> None:
        super().__init__(detail)
        self.end = end


class Socket:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self._parser = h11.Connection(h11.CLIENT, max_incomplete_event_size=_MAX_HEAD_BYTES)
        self._proxy: SplitResult | None = None  # one that forwards each request, and is no tunnel

    @classmethod
    async def open(cls, url: str) -> "Socket":
        proxy = _proxy_for(url)
        scheme, host, port = origin(proxy.geturl() if proxy else url)
        with _explaining_failure_to_reach(url):
            tls = _tls() if scheme == "https" else None
            opened = cls(
                *await asyncio.open_connection(host, port, ssl=tls, happy_eyeballs_delay=_NEXT_ADDRESS_SECONDS)
            )
        try:
            return await opened._through(proxy, url) if proxy else opened
        except BaseException:
            opened.close()
            raise

    async def _through(self, proxy: SplitResult, url: str) -> "Socket":
        scheme, host, port = origin(url)
        if scheme == "http":
            self._proxy = proxy
            return self
        place = _host_header(urlsplit(url)).removesuffix(f":{port}") + f":{port}"
        status, _ = await self._exchange("CONNECT", place, {"Host": place} | _credentials(proxy), b"")
        if not 200 <= status < 300:
            raise WebError(End.UNREACHABLE, f"the proxy refused the connection to {place}: HTTP {status}")
        with _explaining_failure_to_reach(url):
            await self._writer.start_tls(_tls(), server_hostname=host)
        self._parser = h11.Connection(h11.CLIENT, max_incomplete_event_size=_MAX_HEAD_BYTES)
        return self

    @property
    def is_reusable(self) -> bool:
        is_open = not self._reader.at_eof() and not self._writer.is_closing()
        return is_open and self._parser.our_state is h11.DONE and self._parser.their_state is h11.DONE

    async def request(self, verb: str, url: str, headers: dict[str, str], body: bytes) -> tuple[int, dict[str, str]]:
        """The status, and the headers by their names in lower case."""
        parts = urlsplit(url)
        if self._parser.our_state is h11.DONE:
            self._parser.start_next_cycle()
        try:
            own = {"Host": _host_header(parts)}
            target = quote((parts.path or "/") + (f"?{parts.query}" if parts.query else ""), _SAFE_IN_URLS)
            if self._proxy:
                own, target = own | _credentials(self._proxy), f"http://{own['Host']}{target}"
            if body or verb in ("POST", "PUT", "PATCH"):
                own["Content-Length"] = str(len(body))
            given = set(map(str.lower, headers))
            unreplaced = {name: value for name, value in own.items() if name.lower() not in given}
            return await self._exchange(verb, target, unreplaced | headers, body)
        except (h11.LocalProtocolError, UnicodeError):
            raise WebError(End.ABANDONED, "HTTP cannot carry the request's URL or one of its headers") from None

    async def read(self) -> bytes:
        """The next part of the response's body; empty at its end."""
        event = await self._next_event()
        return bytes(event.data) if isinstance(event, h11.Data) else b""

    def close(self) -> None:
        self._writer.transport.abort()

    async def _exchange(
        self, verb: str, target: str, headers: dict[str, str], body: bytes
    ) -> tuple[int, dict[str, str]]:
        fields = [(name.encode(), _field_value(value)) for name, value in headers.items()]
        events = (h11.Request(method=verb, target=target, headers=fields), h11.Data(body), h11.EndOfMessage())
        self._writer.write(b"".join(self._parser.send(event) or b"" for event in events))
        while not isinstance(response := await self._next_event(), h11.Response):
            if not isinstance(response, h11.InformationalResponse):
                raise WebError(End.DIED, "the connection broke (the server switched to another protocol)")
        received: dict[str, str] = {}
        for raw_name, raw_value in response.headers:
            name, value = raw_name.decode(), raw_value.decode("latin-1")
            received[name] = f"{received[name]}, {value}" if name in received else value
        return response.status_code, received

    async def _next_event(self) -> object:
        try:
            while (event := self._parser.next_event()) is h11.NEED_DATA:
                data = await self._reader.read(_CHUNK_BYTES)
                if not data and self._parser.their_state is h11.SEND_RESPONSE:
                    raise ConnectionError("the server closed it without a response")
                self._parser.receive_data(data)
        except (h11.RemoteProtocolError, OSError) as error:
            raise WebError(End.DIED, f"the connection broke ({str(error)[:200] or type(error).__name__})") from None
        return event


def _field_value(text: str) -> bytes:
    """Latin-1, as they are read, so that a session id comes back as it was given."""
    return text.encode("latin-1" if max(text, default="") <= "\xff" else "utf-8", errors="replace")


def _host_header(url: SplitResult) -> str:
    host = url.hostname or ""
    name = f"[{host}]" if ":" in host else host if host.isascii() else host.encode("idna").decode()
    return name + (f":{url.port}" if url.port else "")


def _proxy_for(url: str) -> SplitResult | None:
    parts = urlsplit(url)
    proxies = {} if is_loopback(url) or proxy_bypass(parts.netloc) else getproxies()
    if not (named := proxies.get(parts.scheme) or proxies.get("all")):
        return None
    try:
        proxy = urlsplit(named if "://" in named else f"http://{named}")
        scheme, host, _ = origin(proxy.geturl())
        if host and scheme in ("http", "https"):
            return proxy
    except ValueError:
        pass
    raise WebError(End.UNREACHABLE, "the proxy variables name a proxy that is not an http(s) URL")


def _credentials(proxy: SplitResult) -> dict[str, str]:
    pair = unquote_to_bytes(f"{proxy.username}:{proxy.password or ''}")
    return {"Proxy-Authorization": f"Basic {b64encode(pair).decode()}"} if proxy.username else {}


def _tls() -> ssl.SSLContext:
    return _tls_trusting(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))


@cache
def _tls_trusting(authorities: str | None, folder: str | None) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=authorities or None, capath=folder or None)
    except OSError as error:
        raise WebError(End.UNREACHABLE, f"cannot read the certificates of SSL_CERT_FILE: {error}") from None
    if not authorities and not folder:
        context.load_verify_locations(certifi.where())
    return context


@contextmanager
def _explaining_failure_to_reach(url: str) -> Iterator[None]:
    place = urlsplit(url).netloc
    try:
        yield
    except ssl.SSLCertVerificationError as error:
        advice = "to trust a private CA, set SSL_CERT_FILE to its certificate"
        raise WebError(End.UNREACHABLE, f"TLS failed for {place}: {error}; {advice}") from None
    except (ssl.SSLError, ConnectionResetError) as error:
        if not url.startswith("https:"):
            raise WebError(End.DIED, f"the connection broke ({error})") from None
        raise WebError(End.UNREACHABLE, f"TLS failed for {place}: {error}; does it speak plain http://?") from None
    except (socket.gaierror, UnicodeError):
        raise WebError(End.UNREACHABLE, f"the host name of {place} does not resolve") from None
    except OSError:
        raise WebError(End.UNREACHABLE, f"nothing is listening at {place}") from None
