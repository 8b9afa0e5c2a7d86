"""What all transports share: recording messages, and pairing each response with its request."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from itertools import takewhile

import anyio
from anyio.abc import TaskGroup

from mcp_conformance.jsondata import Json, as_object, dig, equal
from mcp_conformance.spec.revisions import META_PREFIX
from mcp_conformance.transports.limits import TrafficLimits
from mcp_conformance.wire.record import Call, Connection, End, Message

LISTEN = "subscriptions/listen"


class Channel(ABC):
    """One connection. Sending never blocks: callers wait with `until` for what they want to see."""

    one_stream = True  # all replies share a stream, so only ids and timing tie them to requests
    url = ""  # where messages go, over HTTP

    def __init__(self, connection: Connection, tasks: TaskGroup, limits: TrafficLimits) -> None:
        self.connection = connection
        self.tasks = tasks
        self.limits = limits
        self.on_request: Callable[[Message], None] = lambda message: None
        self.alive = True
        self._unanswered: list[Call] = []
        self._strays: list[Message] = []
        self._watchers: dict[Call | None, anyio.Event] = {}

    def send(self, call: Call) -> None:
        self.connection.calls.append(call)
        members = as_object(call.data).keys()
        if "id" in members and not members & {"result", "error"}:  # even without a method, its id may be answered
            self._unanswered.append(call)
        if self.alive:
            self._transmit(call)
        else:
            self.end(call, End.DIED, "the connection had already ended")

    @abstractmethod
    def _transmit(self, call: Call) -> None: ...

    @abstractmethod
    async def close(self) -> None: ...

    async def until(self, happened: Callable[[], object], seconds: float, about: Call | None = None) -> bool:
        """Waits for news of one call, or of any, that makes `happened` true."""
        if happened():
            return True
        with anyio.move_on_after(seconds):
            while not happened():
                await self._watchers.setdefault(about, anyio.Event()).wait()
        return bool(happened())

    def end(self, call: Call, end: End, detail: str = "") -> None:
        if call.end is None:
            call.end, call.end_detail = end, detail
        self._announce(call)

    def end_all(self, end: End, detail: str = "") -> None:
        self.alive = False
        if end is End.LIMIT:
            self.connection.overflow = detail
        for call in self.connection.calls[-1:] + self._unanswered:
            if not call.reply:
                self.end(call, end, detail)

    def receive(self, message: Message, stream: Call | None = None) -> None:
        """Records a message. `stream` is the call whose HTTP response carried it."""
        self.limits.spend(messages=1)
        self.connection.from_server.append(message)
        request = self._request_for(message, stream) if message.is_response else None
        message.call = stream or request or self._likeliest_cause(message)
        if message.call:
            message.call.received.append(message)
        if request:
            self.limits.fold(message, request)
            self.pair(request, message)
        elif message.is_response:
            self._strays.append(message)
        elif message.is_request:
            self.on_request(message)
        self._announce(message.call)

    def pair(self, request: Call, response: Message) -> None:
        response.answers, request.reply = request, request.reply or response
        if request in self._unanswered:
            self._unanswered.remove(request)
        self._announce(request)

    def unclaimed(self, call: Call) -> list[Message]:
        """The responses that came since a call began and match no request by id."""
        since = takewhile(lambda message: message.order > call.order, reversed(self._strays))
        return [message for message in since if not message.answers and (self.one_stream or message.call is call)][::-1]

    def _request_for(self, response: Message, stream: Call | None) -> Call | None:
        own = (stream.resumes or stream) if stream else None
        identifier = response.data.get("id")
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

    def _likeliest_cause(self, message: Message) -> Call | None:
        subscription = dig(message.params, "_meta", META_PREFIX + "subscriptionId")
        if subscription is not None and (listen := self._waiting(lambda request: request.id, subscription)):
            return listen
        token = message.params.get("progressToken")
        if token is not None and (watched := self._waiting(lambda request: request.progress_token, token)):
            return watched
        return next((request for request in reversed(self._unanswered) if not request.end), None)

    def _waiting(self, key: Callable[[Call], Json], value: Json) -> Call | None:
        return next((request for request in reversed(self._unanswered) if equal(key(request), value)), None)

    def _announce(self, call: Call | None) -> None:
        for key in (call, None):
            if event := self._watchers.pop(key, None):
                event.set()
