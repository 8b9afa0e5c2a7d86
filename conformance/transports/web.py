"""Sends an HTTP request: reuses sockets, follows redirects within the origin, and backs off when asked to."""

import sys
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import lru_cache
from urllib.parse import urljoin

import anyio

from mcp_conformance.targets.remote import origin
from mcp_conformance.transports.sockets import Socket, WebError
from mcp_conformance.wire.record import End, Http
from mcp_conformance.wire.urls import same_origin

MAX_BACKOFF_SECONDS = 30.0
_MAX_TRIES = 8
# One layer of these grows a chunk at most a thousandfold; other codings, and stacks of them, have no such bound.
_BOUNDED_CODINGS = ("identity", "gzip", "deflate")
_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS


class Sockets:
    """Connections by origin. The last one used is used next, so that consecutive requests share it."""

    def __init__(self, moved: dict[str, str]) -> None:
        self._moved = moved  # redirects that were already followed
        self._idle: dict[tuple[str, str | None, int], list[Socket]] = {}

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
            idle = self._idle.setdefault(_origin_of(url), [])
            socket = reused = _take_open(idle) if repeatable else None
            try:
                socket = socket or await Socket.open(url)
                status, headers = await socket.request(http.verb, url, http.sent_headers, body)
                if reused and status == 408:  # sent while the socket lay idle
                    continue
                pause = _pause(status, headers, waited)
                if pause is None and not self._redirects(http, url, status, headers):
                    http.status = status
                    http.headers = {sys.intern(name): sys.intern(value) for name, value in headers.items()}
                    await _deliver(socket, http, read)
                    return
            except WebError as error:
                # A server may close an idle connection at the moment that it is used again.
                if http.status or not reused:
                    raise broke or error from None
                pause, broke = None, broke or error
            finally:
                if socket and socket.is_reusable:
                    idle.append(socket)
                elif socket:
                    socket.close()
            if pause is not None:
                waited += pause
                if waited > MAX_BACKOFF_SECONDS:
                    break
                on_wait(pause)
                await anyio.sleep(pause)
        if waited:
            raise WebError(End.THROTTLED, f"the server asked the suite to wait more than {MAX_BACKOFF_SECONDS:g} s")
        raise WebError(End.DIED, "the server kept redirecting or dropping the request")

    def _redirects(self, http: Http, url: str, status: int, headers: dict[str, str]) -> bool:
        if status not in (307, 308) or not (location := headers.get("location")):
            return False
        # Credentials stay with the origin that they were given for.
        if follow := same_origin(url, location):
            self._moved[http.url] = urljoin(url, location)
        return follow

    def close(self) -> None:
        for idle in self._idle.values():
            while idle:
                idle.pop().close()


@lru_cache
def _origin_of(url: str) -> tuple[str, str | None, int]:
    with suppress(ValueError):
        scheme, host, port = origin(url)
        if host and scheme in ("http", "https"):
            return scheme, host, port
    raise WebError(End.ABANDONED, "the request's URL is no http(s) URL")


def _take_open(idle: list[Socket]) -> Socket | None:
    while idle:
        if (socket := idle.pop()).is_reusable:
            return socket
        socket.close()
    return None


async def _deliver(socket: Socket, http: Http, read: Callable[[bytes], None]) -> None:
    if (coding := http.headers.get("content-encoding", "identity").lower()) not in _BOUNDED_CODINGS:
        raise WebError(End.DIED, f"the body is in the coding '{coding[:40]}', which the request did not accept")
    unpack = bytes if coding == "identity" else zlib.decompressobj(_GZIP_OR_ZLIB).decompress
    read(b"")
    try:
        while chunk := await socket.read():
            read(unpack(chunk))
    except zlib.error:
        raise WebError(End.DIED, f"the body is not valid {coding}") from None


def _pause(status: int, headers: dict[str, str], waited: float) -> float | None:
    """How long the server wants the suite to wait, if it does."""
    after = headers.get("retry-after", "").strip()
    if status != 429 and not (status == 503 and after):
        return None
    try:
        seconds = float(after) if after[:1].isdigit() else parsedate_to_datetime(after).timestamp() - time.time()
    except (ValueError, OverflowError):
        seconds = max(0.5, waited)
    return max(seconds, waited / 2, 0.05)
