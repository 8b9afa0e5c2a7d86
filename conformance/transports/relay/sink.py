"""Hands what was relayed to the process that writes the recording, without ever waiting for it."""

import contextlib
import os
import pickle
import subprocess
import sys
import threading
from queue import SimpleQueue
from typing import IO, NamedTuple

from mcp_conformance.wire.records import Record

CHUNK_BYTES = 65_536
_MAX_BACKLOG_BYTES = 256_000_000


class Upstream(NamedTuple):
    """The server that is recorded. The writer takes its name and its secrets from this."""

    command: tuple[str, ...] = ()
    url: str = ""
    pid: int = 0  # of the command, which the writer kills if the relay is killed


def tell_user(text: str) -> None:
    with contextlib.suppress(OSError):
        os.write(2, f"mcp-conformance: {text}\n".encode(errors="backslashreplace"))


class Sink:
    """Put a record before its bytes are passed on, so that no answer is recorded before its request."""

    def __init__(self, file: IO[bytes] | None, upstream: Upstream) -> None:
        self._queue = SimpleQueue[tuple[Record | Upstream | None, int]]()
        self._queued = self._written = 0  # bytes
        self._recording = file is not None
        self._feeder = threading.Thread(target=self._feed, args=(file,), daemon=True)
        self._queue.put((upstream, 0))
        self._feeder.start()

    def put(self, record: Record, size: int = 0) -> None:
        if self._recording:
            self._queued += size
            self._queue.put((record, size))
            if self._queued - self._written > _MAX_BACKLOG_BYTES:
                self._recording = False
                tell_user("the recording stops here, because writing it cannot keep up; the conversation goes on")

    def close(self) -> None:
        """Waits until all is written."""
        self._queue.put((None, 0))
        self._feeder.join()

    def _feed(self, file: IO[bytes] | None) -> None:
        if file is None:
            return
        # In a session of its own, it can finish the file when the host kills the relay's process group.
        command = [sys.executable, "-P", "-m", "mcp_conformance.transports.relay.writer"]
        try:
            with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=file, start_new_session=True) as writer:
                assert writer.stdin
                while True:
                    item, size = self._queue.get()
                    pickle.dump(item, writer.stdin)
                    writer.stdin.flush()
                    self._written += size
                    if item is None:
                        return
        except OSError as error:
            self._recording = False
            tell_user(f"the recording stops here ({error.strerror}); the conversation goes on")
