"""All that passed between the parties: the records, and the connections that follow from them."""

import copy
import itertools
from collections.abc import Callable, Iterable
from dataclasses import replace

from mcp_conformance.wire.bodies import LARGE_BYTES, Bodies
from mcp_conformance.wire.conversation import Call, Connection, Message
from mcp_conformance.wire.pairing import Pairing
from mcp_conformance.wire.records import Opened, Received, Record


class Recording:
    def __init__(self, records: Iterable[Record] = ()) -> None:
        self.records: list[Record] = []
        self.bodies = Bodies()
        self.next_number = itertools.count(1).__next__  # for a new connection or call
        self._next_order = itertools.count().__next__
        self._pairings: dict[int, Pairing] = {}
        self._is_judged: Callable[[Connection], bool] = lambda connection: True
        for record in records:
            self.add(record)

    @property
    def connections(self) -> list[Connection]:
        return [pairing.connection for pairing in self._pairings.values()]

    @property
    def revisions(self) -> list[str]:
        """Those that some connection counts for, the newest first."""
        return sorted({each.judged_in for each in self.connections if self._is_judged(each)} - {""}, reverse=True)

    def judged_in(self, revision: str) -> list[Connection]:
        return [each for each in self.connections if each.judged_in == revision and self._is_judged(each)]

    def narrowed(self, is_judged: Callable[[Connection], bool]) -> "Recording":
        """A view in which the other connections count for no revision."""
        view = copy.copy(self)
        view._is_judged = lambda connection: self._is_judged(connection) and is_judged(connection)
        return view

    def connection(self, number: int) -> Connection:
        return self._pairings[number].connection

    def open(self, transport: str, revision: str = "", launch: int = 0) -> Connection:
        self.add(record := Opened(connection=self.next_number(), transport=transport, revision=revision, launch=launch))
        return self._pairings[record.connection].connection

    def add(self, record: Record) -> None:
        """Raises LimitError, and does not keep the record, if it holds a message that is too large or too deep."""
        if isinstance(record, Opened):
            self._pairings[record.connection] = Pairing(record, self.bodies, self._next_order)
        elif isinstance(record, Received) and sum(map(len, record.parts)) >= LARGE_BYTES:
            record = replace(record, parts=self.bodies.store(b"".join(record.parts)))
        self._pairings[record.connection].add(record)
        self.records.append(record)

    def unclaimed(self, call: Call) -> list[Message]:
        return self._pairings[call.connection.number].unclaimed(call)
