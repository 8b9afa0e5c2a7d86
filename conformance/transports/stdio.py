"""The stdio transport: one process, one message a line."""

import math
from contextlib import suppress

import anyio
from anyio.abc import ByteReceiveStream, TaskGroup

from mcp_conformance.targets.processes import Process
from mcp_conformance.transports.channel import Channel
from mcp_conformance.transports.limits import TrafficLimits
from mcp_conformance.wire.decoding import LimitError, Lines
from mcp_conformance.wire.record import Call, Connection, End

EXIT_SECONDS = 3.0
_NEWLINE_SECONDS = 0.05
_LAST_OUTPUT_SECONDS = 0.2
_STATUS_SECONDS = 0.5  # from the end of stdout to the exit
_OUTPUT_KEPT = 8_000
_CLOSED = (anyio.EndOfStream, anyio.BrokenResourceError, anyio.ClosedResourceError, OSError)


async def keep_end(stream: ByteReceiveStream, connection: Connection) -> None:
    """Drains a log, so that its writer never blocks, and keeps whole lines from its end."""
    with suppress(*_CLOSED):
        async for chunk in stream:
            output = connection.stderr + chunk
            connection.stderr = output if len(output) <= _OUTPUT_KEPT else output[-_OUTPUT_KEPT:].partition(b"\n")[2]


class Stdio(Channel):
    def __init__(self, process: Process, connection: Connection, tasks: TaskGroup, limits: TrafficLimits) -> None:
        super().__init__(connection, tasks, limits)
        self._process = process
        self._outbox, self._to_write = anyio.create_memory_object_stream[bytes](math.inf)
        self._stdout_ended, self._stderr_ended = anyio.Event(), anyio.Event()
        self._closing = anyio.Lock()
        for pump in (self._write, self._read, self._read_stderr):
            tasks.start_soon(pump)

    def _transmit(self, call: Call) -> None:
        self._outbox.send_nowait(call.sent + b"\n")

    async def close(self) -> None:
        """Closes stdin, as a client should, and ends the process if that does not."""
        async with self._closing:
            healthy = self.alive
            self.end_all(End.ABANDONED)
            self._outbox.close()
            if healthy:
                exited = await self._process.exits_within(EXIT_SECONDS)
                # A server may finish its work first, and one that never spoke may still be starting.
                unfinished = [sent for sent in self.connection.calls if sent.end_detail and not sent.reply]
                busy = any(sent.method == "tools/call" and sent.end is not End.COMPLETE for sent in unfinished)
                if self.connection.from_server and (exited or not busy):
                    self.connection.outlived_stdin = not exited
                with anyio.move_on_after(_LAST_OUTPUT_SECONDS):
                    await self._stdout_ended.wait()
            await self._process.end()

    async def _write(self) -> None:
        with self._outbox, self._to_write:
            try:
                async for line in self._to_write:
                    with suppress(*_CLOSED):  # the reader reports a death
                        await self._process.stdin.send(line)
                with suppress(*_CLOSED):
                    await self._process.stdin.aclose()
            except anyio.get_cancelled_exc_class():
                self.alive = False
                await self._process.end()
                raise

    async def _read(self) -> None:
        try:
            await self._read_frames()
            self._stdout_ended.set()
            exited = await self._process.exits_within(_STATUS_SECONDS)
            with anyio.move_on_after(_LAST_OUTPUT_SECONDS):
                await self._stderr_ended.wait()
            death = f"the server exited with status {self._process.status}" if exited else "the server closed stdout"
            self.end_all(End.DIED, death)
        except LimitError as error:
            self.end_all(End.LIMIT, str(error))
            self._process.kill()
        except anyio.get_cancelled_exc_class():
            await self._process.end()
            raise

    async def _read_frames(self) -> None:
        lines = Lines(self.limits.decode)
        flushed = False
        while True:
            chunk = b""
            try:
                with anyio.move_on_after(_NEWLINE_SECONDS if lines.waiting and not flushed else None):
                    chunk = await self._process.stdout.receive()
            except _CLOSED:
                break
            self.limits.spend(size=len(chunk))
            flushed = not chunk
            for message in lines.flush(final=False) if flushed else lines.feed(chunk):
                self.receive(message)
        for message in lines.flush(final=True):
            self.receive(message)

    async def _read_stderr(self) -> None:
        assert self._process.stderr
        await keep_end(self._process.stderr, self.connection)
        self._stderr_ended.set()
