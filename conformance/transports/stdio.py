"""The stdio transport: one process, one message a line."""

import math
from contextlib import suppress
from itertools import pairwise

import anyio
from anyio.abc import ByteReceiveStream

from mcp_conformance.targets.processes import Process
from mcp_conformance.transports.channel import Channel, Outgoing, Shared
from mcp_conformance.wire.conversation import Call, Connection
from mcp_conformance.wire.decoding import LimitError, check_size
from mcp_conformance.wire.lines import holds_message
from mcp_conformance.wire.recording import Recording
from mcp_conformance.wire.records import EXIT_SECONDS, End, Logged, Shutdown

_NEWLINE_SECONDS = 0.05
_PAUSE_SECONDS = 0.05
_LAST_OUTPUT_SECONDS = 0.2
_STATUS_SECONDS = 0.5  # from the end of stdout to the exit
_LOG_BYTES = 2_000_000
_LOG_END_BYTES = 8_000
_CLOSED = (anyio.EndOfStream, anyio.BrokenResourceError, anyio.ClosedResourceError, OSError)


async def record_log(stream: ByteReceiveStream, connection: Connection, recording: Recording) -> None:
    """Drains a log, so that its writer never blocks. Of a very long one, it records the start and the end."""
    size, end = 0, b""
    try:
        with suppress(*_CLOSED):
            async for chunk in stream:
                if (size := size + len(chunk)) <= _LOG_BYTES:
                    recording.add(Logged(connection=connection.number, body=chunk))
                else:
                    end = (end + chunk)[-_LOG_END_BYTES:]
    finally:
        if end:
            recording.add(Logged(connection=connection.number, body=b"\n" + end.partition(b"\n")[2]))


class Stdio(Channel):
    def __init__(self, connection: Connection, shared: Shared, process: Process) -> None:
        super().__init__(connection, shared)
        self.process = process
        self._outbox, self._to_write = anyio.create_memory_object_stream[list[bytes]](math.inf)
        self.stdout_ended, self._stderr_ended = anyio.Event(), anyio.Event()
        self._closing = anyio.Lock()
        for pump in (self._write, self._read, self._read_stderr):
            self.tasks.start_soon(pump)

    def _transmit(self, call: Call, outgoing: Outgoing) -> None:
        line = outgoing.body + b"\n"
        self._outbox.send_nowait([line[start:end] for start, end in pairwise((0, *outgoing.pauses, len(line)))])

    async def close(self) -> None:
        """Closes stdin, as a client should, and ends the process if that does not."""
        async with self._closing:
            healthy = self.is_open
            self._end_all(End.ABANDONED)
            self._outbox.close()
            if healthy:
                exited = await self.process.exits_within(EXIT_SECONDS)
                exited = exited or await self.process.exits_after_work(EXIT_SECONDS)
                # A server may finish its work first, and one that never spoke may still be starting.
                unfinished = [sent for sent in self.connection.calls if sent.end_detail and not sent.reply]
                busy = any(sent.method == "tools/call" and sent.end is not End.COMPLETE for sent in unfinished)
                if self.connection.from_server and (exited or not busy):
                    self.recording.add(Shutdown(connection=self.connection.number, outlived_stdin=not exited))
                with anyio.move_on_after(_LAST_OUTPUT_SECONDS):
                    await self.stdout_ended.wait()
            await self.process.end()

    async def _write(self) -> None:
        with self._outbox, self._to_write:
            try:
                async for first, *others in self._to_write:
                    with suppress(*_CLOSED):  # the reader reports an exit
                        await self.process.stdin.send(first)
                        for piece in others:
                            await anyio.sleep(_PAUSE_SECONDS)
                            await self.process.stdin.send(piece)
                with suppress(*_CLOSED):
                    await self.process.stdin.aclose()
            except anyio.get_cancelled_exc_class():
                self.mark_broken()
                await self.process.end()
                raise

    async def _read(self) -> None:
        try:
            await self._read_lines()
            self.stdout_ended.set()
            exited = await self.process.exits_within(_STATUS_SECONDS)
            with anyio.move_on_after(_LAST_OUTPUT_SECONDS):
                await self._stderr_ended.wait()
            cause = f"the server exited with status {self.process.status}" if exited else "the server closed stdout"
            self._end_all(End.DIED, cause)
        except LimitError as error:
            self._end_all(End.LIMIT, str(error))
            self.process.kill()
        except anyio.get_cancelled_exc_class():
            await self.process.end()
            raise

    async def _read_lines(self) -> None:
        pending, chunk = bytearray(), b""
        while True:
            # What lacks only its newline is read after a moment, so that this fault is not taken for silence.
            may_be_whole = chunk and pending.endswith((b"}", b"\0", b"\r"))
            chunk = b""
            try:
                with anyio.move_on_after(_NEWLINE_SECONDS if may_be_whole else None):
                    chunk = await self.process.stdout.receive()
            except _CLOSED:
                break
            *ends, rest = chunk.split(b"\n")
            for end in ends:
                line, pending = bytes(pending + end) + b"\n", bytearray()
                self._receive(line)
            pending += rest
            check_size(len(pending))
            if not chunk and holds_message(bytes(pending)):
                line, pending = bytes(pending), bytearray()
                self._receive(line)
        if pending:
            self._receive(bytes(pending))

    async def _read_stderr(self) -> None:
        assert self.process.stderr
        await record_log(self.process.stderr, self.connection, self.recording)
        self._stderr_ended.set()
