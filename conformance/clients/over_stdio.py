"""The mock on stdio, behind the program in `bridge`."""

import shlex
import subprocess
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

import anyio
from anyio.abc import SocketStream, TaskGroup
from anyio.streams.buffered import BufferedByteReceiveStream

from mcp_conformance.clients import bridge, framing
from mcp_conformance.clients.mock import Mock, is_request
from mcp_conformance.clients.traffic import LaunchTraffic
from mcp_conformance.jsondata import Object
from mcp_conformance.transports.listener import CLOSED
from mcp_conformance.wire.decoding import LimitError
from mcp_conformance.wire.lines import Lines, holds_message
from mcp_conformance.wire.records import Closed, End, Received, Sent

_NEWLINE_SECONDS = 0.1


def write_program(folder: Path, port: int, linger: float) -> Path:
    words = [sys.executable, "-I", "-S", bridge.__file__, str(port), str(linger)]
    if sys.platform == "win32":
        program, text = folder / "mock.cmd", f"@{subprocess.list2cmdline(words)}\n"
    else:
        program, text = folder / "mock", f"#!/bin/sh\nexec {shlex.join(words)}\n"
    program.write_text(text, encoding="utf-8")
    program.chmod(0o700)
    return program


class StdioMock:
    """One server process, as the client sees it."""

    def __init__(self, mock: Mock, traffic: LaunchTraffic, socket: SocketStream) -> None:
        self._mock, self._traffic, self._socket = mock, traffic, socket
        self._connection = traffic.open("stdio", mock.revision)
        self._lines = Lines()
        self._writing = anyio.Lock()
        self._pending = b""
        self._stdin_closed = self._unterminated = self._exited = self.running = False
        self._signals: list[str] = []

    @property
    def facts(self) -> Object:
        return {
            "stdin-closed": self._stdin_closed,
            "ended-by": "itself" if self._exited else "nobody" if self.running else "client",
            "signals": [*self._signals],
            "newlines": not self._unterminated,
        }

    async def serve(self) -> None:
        frames = BufferedByteReceiveStream(self._socket)
        self.running = True
        async with anyio.create_task_group() as tasks:
            with suppress(*CLOSED, anyio.IncompleteRead):
                while not self._traffic.overflow:
                    kind = await self._next_kind(frames, tasks)
                    data = await frames.receive_exactly(int.from_bytes(await frames.receive_exactly(4)))
                    self._take(kind, data, tasks)
            tasks.cancel_scope.cancel()
        self.running = False
        if sys.platform == "win32" and not self._exited:  # it has one way to end a process, which gives no notice
            self._signals.append("SIGTERM")

    async def _next_kind(self, frames: BufferedByteReceiveStream, tasks: TaskGroup) -> bytes:
        """A message that lacks only its newline is served after a moment, so that this fault is not a hang."""
        with anyio.move_on_after(_NEWLINE_SECONDS if self._pending.endswith((b"}", b"\r")) else None):
            return await frames.receive_exactly(1)
        with suppress(LimitError):
            if holds_message(self._pending):
                self._take_unterminated(tasks)
        return await frames.receive_exactly(1)

    def _take(self, kind: bytes, data: bytes, tasks: TaskGroup) -> None:
        if kind == bridge.STDIN and self._traffic.spend(len(data), data.count(b"\n")):
            if self._unterminated and not self._pending and data.lstrip(b"\r").startswith(b"\n"):
                # The newline was only late.
                data, self._unterminated = data.lstrip(b"\r")[1:], False
            *lines, self._pending = (self._pending + data).split(b"\n")
            for line in lines:
                self._line(line, tasks)
        elif kind == bridge.EOF:
            self._stdin_closed = True
            if self._pending:
                self._take_unterminated(tasks)
        elif kind == bridge.SIGNAL and self._traffic.spend(0):
            self._signals.append(data.decode())
        elif kind == bridge.LEAVING:
            self._exited = True

    def _take_unterminated(self, tasks: TaskGroup) -> None:
        self._line(self._pending, tasks)
        self._pending, self._unterminated = b"", True

    def _line(self, line: bytes, tasks: TaskGroup) -> None:
        recording = self._traffic.recording
        recording.add(Sent(connection=self._connection.number, call=recording.next_number(), body=line))
        with suppress(LimitError):
            for content in self._lines.read(line + b"\n"):
                if content.data:
                    tasks.start_soon(self._deliver, content.data, self._mock.reply_to(content.data))

    async def _deliver(self, message: Object, reply: Object) -> None:
        reply = reply | {"indent": False}
        interim = self._mock.interim(reply)
        await self._write(bridge.STDERR, reply.get("stderr", "").encode())
        if reply.get("end") or any(map(is_request, interim)):
            await self._send(interim, reply)
            interim = []
        if reply.get("end") in ("close", "abort"):
            self._exited = True
            self._traffic.recording.add(Closed(connection=self._connection.number, end=End.DIED))
            await self._write(bridge.EXIT, b"1")
        elif not reply.get("end"):
            # In one write, as a busy client would find them in the pipe.
            await self._send([*interim, *filter(None, [await self._mock.response(message, reply)])], reply)

    async def _send(self, messages: list[Object], reply: Object) -> None:
        lines = [framing.encode(message, reply) + reply.get("newline", "\n").encode() for message in messages]
        async with self._writing:
            with self._traffic.within_limits():
                for line in lines:
                    self._traffic.recording.add(Received(connection=self._connection.number, parts=(line,)))
            await framing.send(partial(self._frame, bridge.STDOUT), b"".join(lines), reply)

    async def _write(self, kind: bytes, data: bytes) -> None:
        async with self._writing:
            await self._frame(kind, data)

    async def _frame(self, kind: bytes, data: bytes) -> None:
        with suppress(*CLOSED):
            if data:
                await self._socket.send(bridge.frame(kind, data))
