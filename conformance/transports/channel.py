"""What all transports share: recording frames, and pairing each response with its request."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from itertools import takewhile

import anyio
from anyio.abc import TaskGroup

from mcp_conformance.jsondata import Json, as_object, dig, equal
from mcp_conformance.spec.revisions import META_PREFIX
from mcp_conformance.transports.allowance import Allowance
from mcp_conformance.transports.record import End, Exchange, Frame, Transcript

LISTEN = "subscriptions/listen"


class Channel(ABC):
    """One connection. Sending never blocks: callers wait with `until` for what they want to see."""

    one_stream = True  # all replies share a stream, so only ids and timing tie them to requests
    url = ""  # where messages go, over HTTP

    def __init__(self, transcript: Transcript, tasks: TaskGroup, allowance: Allowance) -> None:
        self.transcript = transcript
        self.tasks = tasks
        self.allowance = allowance
        self.on_request: Callable[[Frame], None] = lambda frame: None
        self.alive = True
        self._unanswered: list[Exchange] = []
        self._strays: list[Frame] = []
        self._watchers: dict[Exchange | None, anyio.Event] = {}

    def send(self, exchange: Exchange) -> None:
        self.transcript.exchanges.append(exchange)
        members = as_object(exchange.message).keys()
        if "id" in members and not members & {"result", "error"}:  # even without a method, its id may be answered
            self._unanswered.append(exchange)
        if self.alive:
            self._transmit(exchange)
        else:
            self.end(exchange, End.DIED, "the connection had already ended")

    @abstractmethod
    def _transmit(self, exchange: Exchange) -> None: ...

    @abstractmethod
    async def close(self) -> None: ...

    async def until(self, happened: Callable[[], object], seconds: float, about: Exchange | None = None) -> bool:
        """Waits for news of one exchange, or of any, that makes `happened` true."""
        if happened():
            return True
        with anyio.move_on_after(seconds):
            while not happened():
                await self._watchers.setdefault(about, anyio.Event()).wait()
        return bool(happened())

    def end(self, exchange: Exchange, end: End, detail: str = "") -> None:
        if exchange.end is None:
            exchange.end, exchange.end_detail = end, detail
        self._announce(exchange)

    def end_all(self, end: End, detail: str = "") -> None:
        self.alive = False
        if end is End.LIMIT:
            self.transcript.overflow = detail
        for exchange in self.transcript.exchanges[-1:] + self._unanswered:
            if not exchange.reply:
                self.end(exchange, end, detail)

    def receive(self, frame: Frame, stream: Exchange | None = None) -> None:
        """Records a frame. `stream` is the exchange whose HTTP response carried it."""
        self.allowance.spend(frames=1)
        self.transcript.frames.append(frame)
        request = self._request_for(frame, stream) if frame.is_response else None
        frame.exchange = stream or request or self._likeliest_cause(frame)
        if frame.exchange:
            frame.exchange.frames.append(frame)
        if request:
            self.allowance.fold(frame, request)
            self.pair(request, frame)
        elif frame.is_response:
            self._strays.append(frame)
        elif frame.is_request:
            self.on_request(frame)
        self._announce(frame.exchange)

    def pair(self, request: Exchange, response: Frame) -> None:
        response.answers, request.reply = request, request.reply or response
        if request in self._unanswered:
            self._unanswered.remove(request)
        self._announce(request)

    def unclaimed(self, exchange: Exchange) -> list[Frame]:
        """The responses that came since an exchange began and match no request by id."""
        since = takewhile(lambda frame: frame.order > exchange.order, reversed(self._strays))
        return [frame for frame in since if not frame.answers and (self.one_stream or frame.exchange is exchange)][::-1]

    def _request_for(self, response: Frame, stream: Exchange | None) -> Exchange | None:
        own = (stream.resumes or stream) if stream else None
        identifier = response.message.get("id")
        if own and not own.sent:
            own = None  # a listening stream, which has no response of its own
        if own and not own.is_request:
            return own
        if own and equal(own.id, identifier):
            return None if own.reply else own
        if identifier is not None and (matching := self._waiting(lambda request: request.id, identifier)):
            return matching
        # Whatever else comes as a request's own body is its answer, with a wrong id for the rules to report.
        return own if own and not own.reply and not (own.http and own.http.streamed) else None

    def _likeliest_cause(self, frame: Frame) -> Exchange | None:
        subscription = dig(frame.params, "_meta", META_PREFIX + "subscriptionId")
        if subscription is not None and (listen := self._waiting(lambda request: request.id, subscription)):
            return listen
        token = frame.params.get("progressToken")
        if token is not None and (watched := self._waiting(lambda request: request.progress_token, token)):
            return watched
        return next((request for request in reversed(self._unanswered) if not request.end), None)

    def _waiting(self, key: Callable[[Exchange], Json], value: Json) -> Exchange | None:
        return next((request for request in reversed(self._unanswered) if equal(key(request), value)), None)

    def _announce(self, exchange: Exchange | None) -> None:
        for key in (exchange, None):
            if event := self._watchers.pop(key, None):
                event.set()
