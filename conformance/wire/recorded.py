"""Opens a file of records as one recording for each server, or for each client that a saved run judged."""

import gc
import itertools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from mcp_conformance.errors import InputError
from mcp_conformance.wire import storage
from mcp_conformance.wire.decoding import LimitError
from mcp_conformance.wire.recording import Recording
from mcp_conformance.wire.records import Opened, Record, Sent
from mcp_conformance.wire.relayed.http import by_conversation
from mcp_conformance.wire.relayed.outcomes import Outcomes
from mcp_conformance.wire.relayed.stdio import by_era

DEFAULT_REPLY_TIMEOUT = 10.0


@dataclass(frozen=True)
class Recorded:
    name: str
    suite: str  # the party that the suite played; empty where it only relayed
    recording: Recording


def read(path: Path, reply_timeout: float = DEFAULT_REPLY_TIMEOUT) -> list[Recorded]:
    # Millions of objects are made and none is garbage, so collecting would take a third of the time.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return list(_read(path, reply_timeout))
    finally:
        gc.freeze()
        if was_collecting:
            gc.enable()


def _read(path: Path, reply_timeout: float) -> Iterator[Recorded]:
    for (name, suite), records in _by_target(path).items():
        try:
            recording = Recording(records) if suite else Outcomes(reply_timeout).read(_conversations(records))
        except (KeyError, ValueError, LimitError) as error:
            raise InputError(f"{path}: its records contradict each other ({error!r})") from None
        yield Recorded(name or "server", suite, recording)


def _by_target(path: Path) -> dict[tuple[str, str], list[Record]]:
    targets: dict[int, tuple[str, str]] = {}
    records = defaultdict(list)
    for record in storage.load(path):
        if isinstance(record, Opened):
            targets[record.connection] = record.target, record.suite
        records[targets.get(record.connection, ("", ""))].append(record)
    unnamed = records.pop(("", ""), [])  # their connections began before the file does
    relayed = next((key for key in records if not key[1]), ("", ""))
    if unnamed:
        records[relayed] = sorted(unnamed + records[relayed], key=lambda record: record.time)
    return records


def _conversations(records: list[Record]) -> Iterator[Record]:
    sockets = {each.connection for each in records if isinstance(each, Opened) and each.transport != "stdio"}
    sockets |= {each.connection for each in records if getattr(each, "verb", "") or hasattr(each, "status")}
    over_http, processes = list[Record](), defaultdict[int, list[Record]](list)
    for record in records:
        (over_http if record.connection in sockets else processes[record.connection]).append(record)
    records.clear()  # each is about to be copied
    next_number = itertools.count(1).__next__
    for of_process in map(processes.pop, list(processes)):
        if isinstance(of_process[0], Opened) or any(isinstance(record, Sent) for record in of_process):
            yield from by_era(of_process, next_number)
    yield from by_conversation(over_http, next_number)
