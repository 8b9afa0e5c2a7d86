"""One start of the client against one mock, and what came of it."""

import tempfile
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path

import anyio
from anyio.abc import SocketStream

from mcp_conformance.clients import command as client_command
from mcp_conformance.clients.launcher import Exit, Launcher
from mcp_conformance.clients.mock import Mock
from mcp_conformance.clients.over_http import Gate, HttpMock
from mcp_conformance.clients.over_stdio import StdioMock, write_program
from mcp_conformance.clients.traffic import LaunchTraffic
from mcp_conformance.jsondata import Object
from mcp_conformance.targets.target import Command
from mcp_conformance.transports.listener import HOST, Exchange, Handler, accept, listen
from mcp_conformance.wire.conversation import Call

_SETTLE_SECONDS = 3.0
_TIMEOUTS_IN_ALL = 3  # for a client that keeps sending


@dataclass(frozen=True)
class Timeouts:
    start: float  # until its first message
    quiet: float  # after each later one
    after_call: float | None = None  # in place of `quiet`, for a client that never exits by itself


class Launch:
    def __init__(
        self, launcher: Launcher, command: Command, mock: Mock, traffic: LaunchTraffic, exits: AsyncExitStack
    ) -> None:
        self._launcher, self._command, self._exits = launcher, command, exits
        self.mock, self.traffic = mock, traffic
        # The official mocks are at `localhost`. Not every other client tries IPv4 for that name.
        self._host = "localhost" if client_command.follows_contract(command) else HOST
        self.origin = self.url = ""
        self.address = ""  # what the client is given: a URL, or the path of a program
        self._servers: list[StdioMock] = []
        self.processes: list[Object] = []  # on stdio, what became of each that the client started
        self.exit = Exit()

    @property
    def calls(self) -> list[Call]:
        return self.traffic.calls

    @property
    def ending(self) -> str:
        """How the client ended, for a message."""
        if self.exit.ended_because:
            return f"was stopped because {self.exit.ended_because}"
        return f"exited with status {self.exit.status}"

    async def open_http(self, path: str, gate: Gate | None) -> None:
        server = HttpMock(self.mock, self.traffic, path, gate)

        async def handle(exchange: Exchange) -> None:
            if gate and exchange.path.rstrip("/") == path:  # the official mocks, which have one, allow a trailing slash
                exchange.path = path or "/"
            await server.handle(exchange)

        port = await self._exits.enter_async_context(listen(handle, malformed=self.traffic.note_malformed))
        self.origin = server.origin = f"http://{self._host}:{port}"
        self.url = self.mock.url = self.address = self.origin + path

    async def open_stdio(self, linger: float) -> None:
        async def serve(socket: SocketStream) -> None:
            if self.traffic.spend(0):
                self._servers.append(process := StdioMock(self.mock, self.traffic, socket))
                await process.serve()

        port = await self._exits.enter_async_context(accept(serve))
        folder = self._exits.enter_context(tempfile.TemporaryDirectory(prefix="mcp-conformance-"))
        self.address = str(write_program(Path(folder), port, linger))

    async def listen(self, handler: Handler) -> str:
        """Serves one more loopback port until the launch ends, and returns its origin. Its requests are recorded."""

        async def handle(exchange: Exchange) -> None:
            admitted = self.traffic.admit(exchange, self.traffic.side_connection(), origin)
            await (handler(exchange) if admitted else exchange.respond(503))

        origin = f"http://{self._host}:{await self._exits.enter_async_context(listen(handle))}"
        return origin

    async def run(self, revision: str, timeouts: Timeouts, context: Object | None) -> None:
        command = client_command.addressed(self._command, self.address, revision, self.mock.task, context)
        self.exit = await self._launcher.run(
            command,
            self.traffic.clock,
            overdue=lambda: self.traffic.overflow or self._overdue(timeouts),
            word=self.mock.word,
            settle=self._settle,
        )

    async def _settle(self, exited: bool) -> None:
        """Lets the client's server processes say how they ended. What happens to them afterwards is our doing."""
        with anyio.move_on_after(_SETTLE_SECONDS if exited else 0):
            while any(process.running for process in self._servers):
                await anyio.sleep(0.01)
        self.processes = [process.facts for process in self._servers]

    def _overdue(self, timeouts: Timeouts) -> str:
        clock = self.traffic.clock
        if clock.at_first_message is None:
            return f"it sent nothing for {timeouts.start:g} s" if clock.total >= timeouts.start else ""
        quiet = timeouts.after_call if timeouts.after_call and self.mock.called else timeouts.quiet
        if clock.total - clock.at_last_message >= quiet:
            return f"it did nothing more for {quiet:g} s"
        limit = _TIMEOUTS_IN_ALL * timeouts.quiet
        return f"it was still sending after {limit:g} s" if clock.total - clock.at_first_message >= limit else ""
