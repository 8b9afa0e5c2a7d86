"""Streamable HTTP: each message is a POST, whose response is JSON or a stream of events."""

import math
import re

import anyio
from anyio.abc import TaskGroup

from mcp_conformance.spec.revisions import is_stateless
from mcp_conformance.transports.channel import Allowance, Channel
from mcp_conformance.transports.events import Events
from mcp_conformance.transports.frames import LimitError, check_size, decode
from mcp_conformance.transports.record import End, Event, Exchange, Frame, Http, Transcript
from mcp_conformance.transports.web import Sockets, WebError

LINGER_SECONDS = 2.0
EVENT_STREAM = "text/event-stream"
_MAX_RESUMPTIONS = 100
_LOOKS_LIKE_EVENTS = re.compile(rb"(event|data|id|retry)?:")


class StreamableHttp(Channel):
    one_stream = False
    _answers_in_body = True

    def __init__(
        self, url: str, moved: dict[str, str], transcript: Transcript, tasks: TaskGroup, allowance: Allowance
    ) -> None:
        super().__init__(transcript, tasks, allowance)
        self.url = url
        self._sockets = Sockets(moved)
        self._open: dict[Exchange, anyio.CancelScope] = {}
        self._closed = anyio.Event()
        tasks.start_soon(self._close_sockets_at_the_end)

    def _transmit(self, exchange: Exchange) -> None:
        self._open[exchange] = anyio.CancelScope()
        self.tasks.start_soon(self._carry, exchange, self._open[exchange])

    def end(self, exchange: Exchange, end: End, detail: str = "") -> None:
        """Also hangs up, if the response is still open."""
        if scope := self._open.pop(exchange, None):
            scope.cancel()
        super().end(exchange, end, detail)

    def pair(self, request: Exchange, response: Frame) -> None:
        if request.reply is None and request in self._open and response.exchange:
            for exchange in {request, response.exchange} & self._open.keys():
                if exchange.sent or exchange.resumes:
                    self._open[exchange].deadline = anyio.current_time() + LINGER_SECONDS
        super().pair(request, response)

    async def close(self) -> None:
        # Streams that have their response get the rest of their time to end, which a rule judges.
        await self.until(lambda: all(scope.deadline == math.inf for scope in self._open.values()), LINGER_SECONDS + 1)
        for exchange in list(self._open):
            self.end(exchange, End.ABANDONED)
        self.end_all(End.ABANDONED)
        self._closed.set()

    async def _close_sockets_at_the_end(self) -> None:
        try:
            await self._closed.wait()
        finally:
            await self._sockets.close()

    async def _carry(self, exchange: Exchange, scope: anyio.CancelScope) -> None:
        assert exchange.http
        end, detail = End.COMPLETE, ""
        with scope:
            try:
                await self._fetch(exchange, exchange.http)
            except WebError as error:
                end, detail = error.end, str(error)
            except LimitError as error:
                end, detail = End.LIMIT, str(error)
                self.transcript.overflow = detail
            if end in (End.COMPLETE, End.DIED):
                await self._resume(exchange, exchange.http)
        exchange.http.lingered = scope.cancelled_caught and exchange.end is None and exchange.reply is not None
        self._open.pop(exchange, None)
        self._response_ended(exchange, end, detail)

    def _response_ended(self, exchange: Exchange, end: End, detail: str) -> None:
        if exchange.is_request and not exchange.reply and (strays := self.unclaimed(exchange)):
            self.pair(exchange, strays[0])
        self.end(exchange, end, detail)

    async def _fetch(self, exchange: Exchange, http: Http) -> None:
        events = Events()

        def read(chunk: bytes) -> None:
            if not http.body:
                http.streamed = _is_stream(http, chunk)
            http.body += chunk
            check_size(len(http.body))
            self.allowance.spend(size=len(chunk))
            for event in events.feed(chunk) if http.streamed else ():
                self._take_event(event, exchange, http)
            self._announce(exchange)

        def on_wait(seconds: float) -> None:
            exchange.started += seconds  # time that the server asked for does not count against it

        await self._sockets.fetch(http, exchange.sent, read, repeatable=exchange.repeatable, on_wait=on_wait)
        for event in events.finish():
            self._take_event(event, exchange, http)
        if not http.streamed and http.body.strip() and exchange.sent:
            # Only a success in answer to a request has to be a message; the body of a refusal can be anything.
            for frame in decode(bytes(http.body)):
                if frame.message or (http.succeeded and exchange.is_request and self._answers_in_body):
                    self.receive(frame, exchange)

    def _take_event(self, event: Event, exchange: Exchange, http: Http) -> None:
        self.allowance.spend(frames=not event.data)
        http.events.append(event)
        if event.data and event.data.strip():
            for frame in decode(event.data):
                # Clients drop events of other types, so only a message in one is of interest.
                if frame.message or event.name in (None, "", "message"):
                    self._receive_event(frame, exchange)

    def _receive_event(self, frame: Frame, exchange: Exchange) -> None:
        self.receive(frame, exchange)

    async def _resume(self, exchange: Exchange, http: Http) -> None:
        """In the handshake era a server may hang up and deliver the rest on a GET."""
        if is_stateless(self.transcript.revision) or not exchange.is_request:
            return
        events = list(http.events)
        for _ in range(_MAX_RESUMPTIONS):
            last_id = next((event.id for event in reversed(events) if event.id), None)
            if exchange.reply or not last_id or self.unclaimed(exchange):
                return
            retry = next((event.retry for event in reversed(events) if event.retry), "")
            pause = min(int(retry) / 1000, 30) if re.fullmatch("[0-9]{1,9}", retry) else 0.05
            exchange.started += pause if events == http.events else 0
            await anyio.sleep(pause)
            headers = {name: value for name, value in http.sent_headers.items() if name != "Content-Type"}
            headers |= {"Accept": EVENT_STREAM, "Last-Event-ID": last_id}
            if session := http.headers.get("mcp-session-id"):
                headers["Mcp-Session-Id"] = session
            get = Http("GET", http.url, headers)
            resumption = Exchange(self.transcript, b"", None, get, exchange.origin, resumes=exchange)
            self.send(resumption)
            try:
                await self.until(lambda: exchange.reply or resumption.end, math.inf)  # noqa: B023
            finally:
                self.end(resumption, End.ABANDONED)
            if not get.streamed:
                return
            events += get.events


def _is_stream(http: Http, start: bytes) -> bool:
    """Goes by the body where that contradicts the header, so that a wrong header is one finding and not many."""
    if http.media_type == EVENT_STREAM:
        return not start.startswith((b"{", b"["))
    return http.succeeded and bool(_LOOKS_LIKE_EVENTS.match(start))
