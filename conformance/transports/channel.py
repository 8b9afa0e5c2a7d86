"""What the transports to a server share: recording what happens, and waiting for it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

import anyio
from anyio.abc import TaskGroup

from mcp_conformance.transports.limits import TrafficLimits
from mcp_conformance.wire.bodies import LARGE_BYTES
from mcp_conformance.wire.conversation import Call, Connection, Message
from mcp_conformance.wire.recording import Recording
from mcp_conformance.wire.records import Closed, End, Ended, Received, Record, Sent

CLOSED_BY_SUITE = "the suite had stopped using its connection"


class State(Enum):
    OPEN = auto()
    BROKEN = auto()  # it is still there, but the server no longer serves it
    CLOSED = auto()


@dataclass(frozen=True)
class Outgoing:
    body: bytes
    verb: str = ""
    url: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)
    repeatable: bool = True  # sending it twice does no harm
    pauses: tuple[int, ...] = ()  # offsets in the body at which writing stops for a moment


@dataclass(frozen=True)
class Shared:
    """What all the channels to one server have in common."""

    recording: Recording
    tasks: TaskGroup
    limits: TrafficLimits = field(default_factory=TrafficLimits)


class Channel(ABC):
    """One connection. Sending never blocks: callers wait with `until` for what they want to see."""

    one_stream = True  # all replies share a stream, so only ids and timing tie them to requests
    url = ""  # where messages go, over HTTP

    def __init__(self, connection: Connection, shared: Shared) -> None:
        self.connection, self.recording, self.tasks = connection, shared.recording, shared.tasks
        self.on_message: Callable[[Message], None] = lambda message: None
        self.state = State.OPEN
        self.paused: dict[Call, float] = {}  # seconds that the server asked for, which do not count against it
        self._limits = shared.limits
        self._watchers: dict[Call | None, anyio.Event] = {}

    @property
    def is_open(self) -> bool:
        return self.state is State.OPEN

    def mark_broken(self) -> None:
        if self.is_open:
            self.state = State.BROKEN

    def send(self, outgoing: Outgoing, **note: Any) -> Call:
        """`note` holds members of the call's Note."""
        number, verb, url, headers = self.recording.next_number(), outgoing.verb, outgoing.url, outgoing.headers
        self.recording.add(
            Sent(
                connection=self.connection.number, call=number, body=outgoing.body, verb=verb, url=url, headers=headers
            )
        )
        call = self.connection.calls[-1]
        annotate(self.recording, call, **note)
        if self.is_open:
            self._transmit(call, outgoing)
        elif self.connection.end in (None, End.ABANDONED):
            self.end(call, End.ABANDONED, CLOSED_BY_SUITE)
        else:
            self.end(call, End.DIED, self.connection.end_detail or "the connection had already ended")
        return call

    @abstractmethod
    def _transmit(self, call: Call, outgoing: Outgoing) -> None: ...

    @abstractmethod
    async def close(self) -> None: ...

    async def until(self, happened: Callable[[], object], seconds: float, about: Call | None = None) -> bool:
        """Waits until `happened` is true. It is tested after each event of the call `about`, or of any call."""
        if happened():
            return True
        with anyio.move_on_after(seconds):
            while not happened():
                await self._watchers.setdefault(about, anyio.Event()).wait()
        return bool(happened())

    def stop_waiting(self, call: Call, end: End, detail: str = "", *, lingered: bool = False) -> None:
        if call.end is None:
            number = self.connection.number
            self._record(Ended(connection=number, call=call.number, end=end, detail=detail, lingered=lingered), call)

    def end(self, call: Call, end: End, detail: str = "") -> None:
        """Stops waiting for a call, and closes what is open for it."""
        self.stop_waiting(call, end, detail)

    def _end_all(self, end: End, detail: str = "") -> None:
        self.state = State.CLOSED
        self.recording.add(Closed(connection=self.connection.number, end=end, detail=detail))
        for call in list(self._watchers):
            self._wake_waiters(call)

    def _receive(self, data: bytes, call: Call | None = None, *, last: bool = False) -> None:
        """Records a line of stdout, or part of a call's HTTP response. Raises LimitError."""
        stored, count = self.recording.bodies.size, len(self.connection.from_server)
        number = call.number if call else None
        self._record(Received(connection=self.connection.number, parts=(data,), call=number, last=last), call)
        size = len(data) if len(data) < LARGE_BYTES else min(len(data), self.recording.bodies.size - stored)
        self._limits.spend(messages=max(len(self.connection.from_server) - count, data.count(b"\n\n")), size=size)

    def _record(self, record: Record, about: Call | None) -> None:
        count = len(self.connection.from_server)
        self.recording.add(record)
        self._wake_waiters(about)
        for message in self.connection.from_server[count:]:
            self._received(message)

    def _received(self, message: Message) -> None:
        self.on_message(message)
        self._wake_waiters(message.call)
        self._wake_waiters(message.answers)

    def _wake_waiters(self, call: Call | None) -> None:
        for key in (call, None):
            if event := self._watchers.pop(key, None):
                event.set()


def annotate(recording: Recording, call: Call, **changes: Any) -> None:
    """Records a change to the driver's note on a call."""
    if any(getattr(call.note, name) != value for name, value in changes.items()):
        recording.add(call.note_with(**changes))
