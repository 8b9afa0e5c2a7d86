"""Streamable HTTP: each message is a POST, whose response is JSON or a stream of events."""

import math
import re

import anyio
from anyio.abc import TaskGroup

from mcp_conformance.spec.revisions import is_stateless
from mcp_conformance.transports.channel import Channel
from mcp_conformance.transports.limits import TrafficLimits
from mcp_conformance.transports.sockets import WebError
from mcp_conformance.transports.web import Sockets
from mcp_conformance.wire.decoding import LimitError, check_size
from mcp_conformance.wire.events import EVENT_STREAM, Events, has_default_type, retry_seconds
from mcp_conformance.wire.record import Call, Connection, End, Event, Http, Message

LINGER_SECONDS = 2.0
_ELSEWHERE_SECONDS = 0.5
_MAX_RESUMPTIONS = 100
_DEFAULT_RETRY_SECONDS = 0.05
_MAX_RETRY_SECONDS = 30.0
_LOOKS_LIKE_EVENTS = re.compile(rb"(event|data|id|retry)?:")


class StreamableHttp(Channel):
    one_stream = False

    def __init__(
        self, url: str, moved: dict[str, str], connection: Connection, tasks: TaskGroup, limits: TrafficLimits
    ) -> None:
        super().__init__(connection, tasks, limits)
        self.url = url
        self._moved = moved
        self._sockets = Sockets(moved)
        self._open: dict[Call, anyio.CancelScope] = {}
        self._closed = anyio.Event()
        tasks.start_soon(self._close_sockets_at_the_end)

    def _transmit(self, call: Call) -> None:
        self._open[call] = anyio.CancelScope()
        self.tasks.start_soon(self._carry, call, self._open[call])

    def end(self, call: Call, end: End, detail: str = "") -> None:
        """Also hangs up, if the response is still open."""
        if scope := self._open.pop(call, None):
            scope.cancel()
        super().end(call, end, detail)

    def pair(self, request: Call, response: Message) -> None:
        """From its response on, a stream has only so long to end."""
        if request.reply is None and request in self._open and response.call:
            for call in {request, response.call} & self._open.keys():
                if call.sent or call.resumes:
                    self._open[call].deadline = anyio.current_time() + LINGER_SECONDS
        super().pair(request, response)

    async def close(self) -> None:
        # Streams that have their response get the rest of their time to end, which a rule judges.
        await self.until(lambda: all(scope.deadline == math.inf for scope in self._open.values()), LINGER_SECONDS + 1)
        for call in list(self._open):
            self.end(call, End.ABANDONED)
        self.end_all(End.ABANDONED)
        self._closed.set()

    async def _close_sockets_at_the_end(self) -> None:
        try:
            await self._closed.wait()
        finally:
            self._sockets.close()

    async def _carry(self, call: Call, scope: anyio.CancelScope) -> None:
        assert call.http
        end, detail = End.COMPLETE, ""
        with scope:
            try:
                await self._fetch(call, call.http)
            except WebError as error:
                end, detail = error.end, str(error)
            except LimitError as error:
                end, detail = End.LIMIT, str(error)
                self.connection.overflow = detail
            if end in (End.COMPLETE, End.DIED) and call.is_request and not (call.reply or call.end):
                await self._seek_response(call, call.http)
        call.http.lingered = scope.cancelled_caught and call.end is None and call.reply is not None
        self._open.pop(call, None)
        self._response_ended(call, end, detail)

    def _response_ended(self, call: Call, end: End, detail: str) -> None:
        if call.is_request and not call.reply and (strays := self.unclaimed(call)):
            self.pair(call, strays[0])
        self.end(call, end, detail)

    async def _fetch(self, call: Call, http: Http) -> None:
        events = Events()

        def read(chunk: bytes) -> None:
            if not http.body:
                http.streamed = _is_stream(http, chunk)
            http.body += chunk
            self.limits.spend(size=len(chunk))
            for event in events.feed(chunk) if http.streamed else ():
                self._take_event(event, call, http)
            check_size(events.unfinished_size if http.streamed else len(http.body))
            self._announce(call)

        def on_wait(seconds: float) -> None:
            call.started += seconds  # time that the server asked for does not count against it

        await self._sockets.fetch(http, call.sent, read, repeatable=call.repeatable, on_wait=on_wait)
        for event in events.finish():
            self._take_event(event, call, http)
        if not http.streamed and http.body.strip() and call.sent:
            await self._take_body(self.limits.decode(bytes(http.body)), call, http)

    async def _take_body(self, messages: list[Message], call: Call, http: Http) -> None:
        if http.status == 401:  # its body is the authorization layer's, whatever it looks like
            return
        # Only a success in answer to a request has to be a message; the body of a refusal can be anything.
        for message in messages:
            if message.data or (http.succeeded and call.is_request):
                self.receive(message, call)

    def _take_event(self, event: Event, call: Call, http: Http) -> None:
        data = event.data if event.data and event.data.strip() else b""
        # Clients drop an event that was cut off or is of another type, so only a message in one is of interest.
        dispatched = event.finished and has_default_type(event)
        messages = [message for message in self.limits.decode(data) if message.data or dispatched] if data else []
        self.limits.spend(messages=0 if messages else 1)
        http.events.append(event)
        for message in messages:
            self.receive(message, None if self.one_stream else call)

    async def _seek_response(self, call: Call, http: Http) -> None:
        """In the handshake era a response may yet come on a GET, after the POST has ended without it."""
        if is_stateless(self.connection.revision) or self.one_stream:
            return
        if http.status == 202 and any(not other.sent for other in self._open):
            # Sending it on the listening stream is a fault, which is better named than taken for silence.
            await self.until(lambda: call.reply, _ELSEWHERE_SECONDS, call)
        events = list(http.events)
        for attempt in range(_MAX_RESUMPTIONS):
            if call.reply or self.unclaimed(call) or not (last_id := _last_event_id(events)):
                return
            pause = _reconnection_time(events)
            if attempt == 0:  # only once, or a server could put the deadline off for ever
                call.started += pause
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
        get = Http("GET", http.url, headers)
        resumption = Call(self.connection, b"", None, get, call.origin, resumes=call)
        self.send(resumption)
        try:
            await self.until(lambda: call.reply or resumption.end, math.inf)
        finally:
            self.end(resumption, End.ABANDONED)
        return get


def _last_event_id(events: list[Event]) -> str:
    return next((event.id for event in reversed(events) if event.id is not None and event.finished), "")


def _reconnection_time(events: list[Event]) -> float:
    asked = [seconds for seconds in map(retry_seconds, events) if seconds is not None]
    return min(asked[-1], _MAX_RETRY_SECONDS) if asked else _DEFAULT_RETRY_SECONDS


def _is_stream(http: Http, start: bytes) -> bool:
    """Goes by the body where that contradicts the header, so that a wrong header is one finding and not many."""
    if http.media_type == EVENT_STREAM:
        return not start.startswith((b"{", b"["))
    return http.succeeded and bool(_LOOKS_LIKE_EVENTS.match(start))
