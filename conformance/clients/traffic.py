"""The part of a run's recording that one launch of the client makes, within the limits of a launch."""

from collections.abc import Iterator
from contextlib import contextmanager

from mcp_conformance.clients.launcher import Clock
from mcp_conformance.transports.listener import Exchange
from mcp_conformance.wire.conversation import Call, Connection
from mcp_conformance.wire.decoding import LimitError
from mcp_conformance.wire.recording import Recording
from mcp_conformance.wire.records import SIDE, Assigned, Closed, End, Note

MAX_MESSAGES = 500
MAX_BYTES = 5_000_000


class LaunchTraffic:
    def __init__(self, recording: Recording, revision: str, origin: str) -> None:
        self.recording, self._revision, self._origin = recording, revision, origin
        self._launch = recording.next_number()
        self.clock = Clock()
        self.connections: list[Connection] = []  # of MCP
        self.side: Connection | None = None
        self.overflow = ""
        self.malformed: list[str] = []  # why a request could not be read as HTTP
        self._messages = self._bytes = 0

    @property
    def latest(self) -> Connection | None:
        return self.connections[-1] if self.connections else None

    @property
    def all_connections(self) -> list[Connection]:
        return [*self.connections, *filter(None, [self.side])]

    @property
    def calls(self) -> list[Call]:
        """All that the client sent, to any port, in order."""
        return sorted((call for each in self.all_connections for call in each.calls), key=lambda call: call.order)

    def open(self, transport: str, revision: str) -> Connection:
        self.connections.append(self.recording.open(transport, revision, self._launch))
        return self.connections[-1]

    def side_connection(self) -> Connection:
        """It counts for no revision, so the rules of MCP never see it."""
        if not self.side:
            self.side = self.recording.open(SIDE, self._revision, self._launch)
            self.recording.add(Assigned(connection=self.side.number, revision=""))
        return self.side

    def spend(self, size: int, messages: int = 1) -> bool:
        """False once the client has sent too much."""
        self.clock.note_message()
        self._messages, self._bytes = self._messages + messages, self._bytes + size
        if self._messages > MAX_MESSAGES or self._bytes > MAX_BYTES:
            self.overflow = f"it sent more than {MAX_MESSAGES:,} messages or {MAX_BYTES:,} bytes"
        return not self.overflow

    def admit(self, exchange: Exchange, connection: Connection, origin: str) -> bool:
        if admitted := self.spend(len(exchange.body)):
            exchange.record(self.recording, connection.number, origin)
        return admitted

    @contextmanager
    def within_limits(self) -> Iterator[None]:
        """For a reply, which repeats the id of the client's request, however large or deep."""
        try:
            yield
        except LimitError as error:
            self.overflow = str(error)

    def note_malformed(self, cause: str) -> None:
        if self.spend(0):
            self.malformed.append(cause)

    def close(self) -> None:
        for call in self.calls:
            self.recording.add(Note(connection=call.connection.number, call=call.number, origin=self._origin))
        for connection in self.connections:
            end = End.LIMIT if self.overflow else End.ABANDONED
            self.recording.add(Closed(connection=connection.number, end=end, detail=self.overflow))
