"""Runs a stdio server in the recorder's place: the same streams, signals and exit status."""

import os
import select
import shutil
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import IO

from mcp_conformance.transports.relay.sink import CHUNK_BYTES, Sink, Upstream
from mcp_conformance.wire.records import EXIT_SECONDS, Closed, End, Logged, Opened, Received, Record, Sent, Shutdown

_FORWARDED = {"SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2"}
_SIGNAL_SECONDS = 0.2
_LAST_OUTPUT_SECONDS = 0.2  # a process that the server left behind may hold its streams open


def relay(command: Sequence[str], file: IO[bytes] | None) -> int:
    """The server's exit status, which is negative for a signal. Raises OSError if it cannot be started."""
    return _Relay(command, file).run()


class _Pump(threading.Thread):
    """Copies one stream. When either side closes it, the other side sees that."""

    def __init__(self, source: int, target: int, copied: Callable[[bytes], None]) -> None:
        super().__init__(daemon=True)
        self._source, self._target, self._copied = source, target, copied
        self._waiting_since: float | None = None

    def run(self) -> None:
        with suppress(OSError):
            while True:
                self._waiting_since = time.monotonic()
                chunk = self._read()
                self._waiting_since = None
                self._copied(chunk)
                if not chunk:
                    break
                self._write(memoryview(chunk))
        with open(os.devnull, "r+b") as nothing:  # noqa: PTH123
            for descriptor in (self._source, self._target):
                if descriptor != 2:  # the recorder's own messages go there too
                    os.dup2(nothing.fileno(), descriptor)

    def finish(self) -> None:
        """Waits until the stream has ended or fallen silent."""
        started = time.monotonic()
        while self.is_alive():
            since = self._waiting_since
            if since and time.monotonic() - max(since, started) > _LAST_OUTPUT_SECONDS:
                return
            self.join(0.01)

    def _read(self) -> bytes:
        while True:
            try:
                return os.read(self._source, CHUNK_BYTES)
            except BlockingIOError:  # the host chose the mode of our streams
                select.select([self._source], [], [])

    def _write(self, data: memoryview) -> None:
        while data:
            try:
                data = data[os.write(self._target, data) :]
            except BlockingIOError:
                select.select([], [self._target], [])


class _Relay:
    def __init__(self, command: Sequence[str], file: IO[bytes] | None) -> None:
        pipe = subprocess.PIPE
        program = shutil.which(command[0])  # Windows would not find npx.cmd
        self._server = subprocess.Popen(command, 0, program, stdin=pipe, stdout=pipe, stderr=pipe, close_fds=False)
        self._server_left = False  # it closed stdout before the host began to end it
        self._stdin_closed: float | None = None  # when
        self._signalled: float | None = None
        self._signals = [each for each in signal.Signals if each.name in _FORWARDED]
        for each in self._signals:
            signal.signal(each, self._forward)
        self._sink = Sink(file, Upstream(tuple(command), pid=self._server.pid))
        self._sink.put(Opened(connection=0, transport="stdio"))

    def run(self) -> int:
        server = self._server
        assert server.stdin and server.stdout and server.stderr  # noqa: PT018
        outputs = [_Pump(server.stdout.fileno(), 1, self._from_server), _Pump(server.stderr.fileno(), 2, self._logged)]
        for pump in [_Pump(0, server.stdin.fileno(), self._from_client), *outputs]:
            pump.start()
        status = self._wait()
        ending = self._ending(status)
        for each in self._signals:
            signal.signal(each, signal.SIG_DFL)
        for pump in outputs:
            pump.finish()
        for record in ending:
            self._sink.put(record)
        self._sink.close()
        return status

    def _wait(self) -> int:
        """Python handles a signal that comes just before a blocking call only after it, so none blocks for long."""
        waiter = threading.Thread(target=self._server.wait)
        waiter.start()
        while waiter.is_alive():
            waiter.join(_SIGNAL_SECONDS)
        return self._server.wait()

    def _forward(self, number: int, frame: object) -> None:
        self._signalled = self._signalled or time.monotonic()
        self._server.send_signal(number)

    def _from_client(self, chunk: bytes) -> None:
        if chunk:
            self._sink.put(Sent(connection=0, call=0, body=chunk), len(chunk))
        elif self._server.returncode is None and not self._server_left:
            self._stdin_closed = time.monotonic()
            self._sink.put(Closed(connection=0, end=End.ABANDONED, detail="the client closed stdin"))

    def _from_server(self, chunk: bytes) -> None:
        self._server_left = not (chunk or self._stdin_closed or self._signalled)
        self._sink.put(Received(connection=0, parts=(chunk,)), len(chunk))

    def _logged(self, chunk: bytes) -> None:
        self._sink.put(Logged(connection=0, body=chunk), len(chunk))

    def _ending(self, status: int) -> list[Record]:
        if self._stdin_closed is None:
            if self._signalled and not self._server_left:
                return [Closed(connection=0, end=End.ABANDONED, detail="the client sent a signal")]
            return [Closed(connection=0, end=End.DIED, detail=f"the server exited with status {status}")]
        outlived = (self._signalled or time.monotonic()) - self._stdin_closed > EXIT_SECONDS
        return [Shutdown(connection=0, outlived_stdin=outlived)] if outlived or not self._signalled else []
