"""Streamable HTTP: each message is a POST, whose response is JSON or a stream of events."""

import math
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from urllib.parse import urljoin

import anyio

from mcp_conformance.transports.backoff import Backoff
from mcp_conformance.transports.channel import Channel, Outgoing, Shared, annotate
from mcp_conformance.transports.web import HttpClient, PacedBody, Response, WebError
from mcp_conformance.wire.conversation import Call, Connection, Http, Message
from mcp_conformance.wire.decoding import LimitError, check_size
from mcp_conformance.wire.events import EVENT_STREAM, Event, last_event_id, retry_seconds
from mcp_conformance.wire.records import End, Responded
from mcp_conformance.wire.urls import same_origin

LINGER_SECONDS = 2.0
OVERLOADED = (429, 503)
RELEASED = "the suite closed it, to make room for other requests"
_ELSEWHERE_SECONDS = 0.5
_MAX_REDIRECTS = 8
_MAX_RESUMPTIONS = 100
_DEFAULT_RETRY_SECONDS = 0.05
_MAX_RETRY_SECONDS = 30.0


@dataclass(frozen=True)
class HttpServer:
    """What all the HTTP channels to one server have in common."""

    backoff: Backoff
    # Called with the seconds waited so far, before a refused request is sent again.
    on_refusal: Callable[[float], Awaitable[None]]
    moved: dict[str, str] = field(default_factory=dict)  # permanent redirects


class StreamableHttp(Channel):
    one_stream = False

    def __init__(self, connection: Connection, shared: Shared, url: str, server: HttpServer) -> None:
        super().__init__(connection, shared)
        self.url, self.http_client = url, HttpClient()
        self._server = server
        self._open: dict[Call, anyio.CancelScope] = {}
        self._closed = anyio.Event()
        self.tasks.start_soon(self._close_sockets_at_the_end)

    def _transmit(self, call: Call, outgoing: Outgoing) -> None:
        self._open[call] = anyio.CancelScope()
        self.tasks.start_soon(self._exchange, call, outgoing, self._open[call])

    def end(self, call: Call, end: End, detail: str = "") -> None:
        if scope := self._open.pop(call, None):
            scope.cancel()
        super().end(call, end, detail)

    def close_listening_streams(self) -> None:
        for call in [call for call in self._open if not call.sent and not call.resumes and not call.origin]:
            if call.http and call.http.verb == "GET" and call.http.status not in OVERLOADED:
                self.end(call, End.ABANDONED, RELEASED)

    async def close(self) -> None:
        # Streams that have their response get the rest of their time to end, which a rule judges.
        await self.until(lambda: all(scope.deadline == math.inf for scope in self._open.values()), LINGER_SECONDS + 1)
        for call in list(self._open):
            self.end(call, End.ABANDONED)
        self._end_all(End.ABANDONED)
        self._closed.set()

    def _received(self, message: Message) -> None:
        """From its response on, a stream has only so long to end."""
        if (request := message.answers) and request in self._open and request.reply is message and message.call:
            for call in {request, message.call} & self._open.keys():
                if call.sent or call.resumes:
                    self._open[call].deadline = anyio.current_time() + LINGER_SECONDS
        super()._received(message)

    async def _close_sockets_at_the_end(self) -> None:
        try:
            await self._closed.wait()
        finally:
            self.http_client.keep_alive = False
            await self.http_client.close_idle()

    async def _exchange(self, call: Call, outgoing: Outgoing, scope: anyio.CancelScope) -> None:
        assert call.http
        end, detail = End.COMPLETE, ""
        with scope:
            try:
                await self._fetch(call, outgoing)
            except WebError as error:
                end, detail = error.end, str(error)
                if call.is_request and call.status == 200 and (size := sum(map(len, call.http.parts))):
                    detail += f" after {size:,} bytes of the response"
            except LimitError as error:
                end, detail = End.LIMIT, str(error)
            if end in (End.COMPLETE, End.DIED) and call.is_request and not (call.reply or call.end):
                await self._await_late_response(call, call.http)
        self._open.pop(call, None)
        self._response_ended(call, end, detail, lingered=scope.cancelled_caught and call.reply is not None)
        self._wake_waiters(call)

    def _response_ended(self, call: Call, end: End, detail: str, *, lingered: bool) -> None:
        self.stop_waiting(call, end, detail, lingered=lingered)

    async def _fetch(self, call: Call, outgoing: Outgoing) -> None:
        """Follows redirects, and sends again after a status that asks for that."""
        server, redirects, waited = self._server, 0, 0.0
        url = server.moved.get(outgoing.url, outgoing.url)
        body = PacedBody(outgoing.body, outgoing.pauses) if outgoing.pauses else outgoing.body
        while True:
            async with self.http_client.request(
                outgoing.verb, url, outgoing.headers, body, repeatable=outgoing.repeatable
            ) as response:
                status, headers, location = response.status, response.headers, response.headers.get("location")
                head = Responded(
                    connection=self.connection.number, call=call.number, status=status, headers=headers, url=url
                )
                self.recording.add(head)
                pause = self._pause_for(call, outgoing, response, waited)
                # Credentials stay with the origin that they were given for.
                redirected = status in (307, 308) and location and same_origin(url, location)
                if pause is None and not redirected:
                    return await self._read(call, response)
            if pause is not None:
                self.paused[call] = self.paused.get(call, 0.0) + pause
                await server.on_refusal(waited)
                await server.backoff.sleep(pause)
                redirects, waited, url = 0, waited + pause, server.moved.get(outgoing.url, outgoing.url)
                continue
            if (redirects := redirects + 1) > _MAX_REDIRECTS:
                raise WebError(End.DIED, "the server kept redirecting the request")
            was_permanent, url = url == server.moved.get(outgoing.url, outgoing.url), urljoin(url, location)
            if status == 308 and was_permanent:
                server.moved[outgoing.url] = url

    def _pause_for(self, call: Call, outgoing: Outgoing, response: Response, waited: float) -> float | None:
        if response.status not in OVERLOADED:
            return None
        asked = _retry_after(response.headers.get("retry-after", "").strip())
        backoff = self._server.backoff
        pause = backoff.next_pause(response.status, call.method, waited, asked) if outgoing.repeatable else None
        if pause is None:
            cause = "it may write, so it was not sent again" if not outgoing.repeatable else "waiting did not help"
            cause = f"the server asked for a pause of {asked:,.0f} s" if asked > backoff.budget else cause
            annotate(self.recording, call, disregarded=f"it got HTTP {response.status}, and {cause}")
        return pause

    async def _read(self, call: Call, response: Response) -> None:
        """Records whole lines where it can, so that a large message is one record."""
        assert call.http
        self._wake_waiters(call)
        pending, size = bytearray(), 0
        try:
            async for chunk in response.chunks:
                pending += chunk
                size += len(chunk)
                check_size(len(pending) if call.http.streamed else size)
                if (cut := max(chunk.rfind(b"\n"), chunk.rfind(b"\r"))) >= 0:
                    rest = chunk[cut + 1 :]
                    lines, pending = bytes(pending[: len(pending) - len(rest)]), bytearray(rest)
                    self._receive(lines, call)
        except LimitError:
            raise
        except BaseException:
            if pending:
                self._receive(bytes(pending), call)
            raise
        self._receive(bytes(pending), call, last=True)

    async def _await_late_response(self, call: Call, http: Http) -> None:
        """In the handshake era a response may yet come on a GET, after the POST has ended without it."""
        if self.connection.stateless:
            return
        if http.status == 202 and any(not other.sent for other in self._open):
            # Sending it on the listening stream is a fault, which must not be taken for silence.
            await self.until(lambda: call.reply, _ELSEWHERE_SECONDS, call)
        events = list(http.events)
        for attempt in range(_MAX_RESUMPTIONS):
            if call.reply or self.recording.unclaimed(call) or not (last_id := last_event_id(events)):
                return
            pause = _reconnection_time(events)
            if attempt == 0:  # only once, or a server could put the deadline off for ever
                self.paused[call] = self.paused.get(call, 0.0) + pause
            await anyio.sleep(pause)
            resumed = await self._resume(call, http, last_id)
            if not (resumed.streamed and resumed.succeeded):
                return
            events += resumed.events

    async def _resume(self, call: Call, http: Http, last_id: str) -> Http:
        headers = {name: value for name, value in http.sent_headers.items() if name.lower() != "content-type"}
        headers |= {"Accept": EVENT_STREAM, "Last-Event-ID": last_id}
        if call.method == "initialize" and (session := http.headers.get("mcp-session-id")):
            headers["Mcp-Session-Id"] = session
        resumption = self.send(Outgoing(b"", "GET", http.url, headers), origin=call.origin)
        try:
            await self.until(lambda: call.reply or resumption.end, math.inf)
        finally:
            self.end(resumption, End.ABANDONED)
        assert resumption.http
        return resumption.http


def _retry_after(header: str) -> float:
    try:
        return float(header) if header[:1].isdigit() else parsedate_to_datetime(header).timestamp() - time.time()
    except (ValueError, OverflowError):
        return 0.0


def _reconnection_time(events: list[Event]) -> float:
    asked = [seconds for seconds in map(retry_seconds, events) if seconds is not None]
    return min(asked[-1], _MAX_RETRY_SECONDS) if asked else _DEFAULT_RETRY_SECONDS
