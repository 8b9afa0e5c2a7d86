"""The process that writes a recording to its stdout, from what `sink` sends to its stdin."""

import pickle
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO

import psutil

from mcp_conformance.targets import commands
from mcp_conformance.targets.remote import url_target
from mcp_conformance.targets.target import Command, Target
from mcp_conformance.transports.relay.assembly import HttpAssembly, StdioAssembly
from mcp_conformance.transports.relay.masking import RecordMask
from mcp_conformance.transports.relay.sink import Upstream, tell_user
from mcp_conformance.wire import storage
from mcp_conformance.wire.records import Opened, Record


def main() -> None:
    upstream: Upstream = pickle.load(sys.stdin.buffer)
    relayed = _relayed(sys.stdin.buffer, upstream)
    try:
        with open(sys.stdout.fileno(), "wb", buffering=0) as file:  # noqa: PTH123
            write(_assembled(relayed), _target(upstream), file)
    except Exception as error:
        cause = error.strerror if isinstance(error, OSError) else f"an internal {type(error).__name__}"
        tell_user(f"the recording stops here ({cause}); the conversation goes on")
        for _ in relayed:
            pass


def write(records: Iterable[Record], target: Target, file: IO[bytes], suite: str = "") -> None:
    """Appends the records, masked. `suite` is the party that the suite played, if any."""
    mask, first_number, epoch = RecordMask(target), storage.first_number(), time.time() - time.monotonic()
    for record in records:
        if isinstance(record, Opened):
            record = replace(record, target=mask.text(target.name), suite=suite)
        record = replace(record, connection=first_number + record.connection, time=round(epoch + record.time, 6))
        storage.append(file, storage.to_line(mask(record)).encode())


def _target(upstream: Upstream) -> Target:
    if upstream.url:
        return url_target(upstream.url)
    return Target(commands.name_of(upstream.command), command=Command(upstream.command, Path()))


def _relayed(pipe: IO[bytes], upstream: Upstream) -> Iterator[Record]:
    server = None
    with suppress(psutil.Error):
        server = psutil.Process(upstream.pid) if upstream.pid else None
    try:
        while record := pickle.load(pipe):
            yield record
    except (EOFError, pickle.UnpicklingError):
        if server:  # the host meant to kill the server, and that signal cannot be forwarded
            with suppress(psutil.Error):
                server.kill()


def _assembled(relayed: Iterable[Record]) -> Iterator[Record]:
    assemblies: dict[int, HttpAssembly | StdioAssembly] = {}
    for raw in relayed:
        if isinstance(raw, Opened):
            assemblies[raw.connection] = HttpAssembly() if raw.transport == "http" else StdioAssembly()
        if assembly := assemblies.get(raw.connection):
            yield from assembly.add(raw)
            if assembly.finished:
                del assemblies[raw.connection]


if __name__ == "__main__":
    main()
