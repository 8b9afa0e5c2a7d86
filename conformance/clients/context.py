"""What a check of a client works with, in one revision."""

import json
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable, Iterable
from contextlib import AsyncExitStack, asynccontextmanager
from contextvars import ContextVar
from dataclasses import replace
from typing import Any, TypeVar

import anyio

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.clients.command import follows_contract, transport_of
from mcp_conformance.clients.launch import Launch, Timeouts
from mcp_conformance.clients.launcher import Launcher
from mcp_conformance.clients.mock import DEFAULT_TASK, Mock
from mcp_conformance.clients.over_http import Gate
from mcp_conformance.clients.traffic import LaunchTraffic
from mcp_conformance.jsondata import Object
from mcp_conformance.settings import Settings
from mcp_conformance.targets.target import Command
from mcp_conformance.wire.recording import Recording

DEFAULT_PATH = "/mcp"
Value = TypeVar("Value")
current_check = ContextVar("current_check", default="")


class ClientUnderTest:
    """What the revisions of a run share."""

    def __init__(self, command: Command, settings: Settings, launcher: Launcher) -> None:
        self.command, self.settings, self.launcher = command, settings, launcher
        self.contract, self.transport = follows_contract(command), transport_of(command)
        self.recording = Recording()
        self.launches: list[Launch] = []


class ClientContext:
    def __init__(self, client: ClientUnderTest, revision: str) -> None:
        self.client, self.revision = client, revision
        self.timeouts = Timeouts(client.settings.start_timeout, client.settings.reply_timeout)
        self.prelude: list[Object] = []  # the rules without which the client gets nowhere; see `probe`
        self.selected: list[Any] = []  # the checks that will run
        self._cache: dict[Hashable, Any] = {}
        self._locks: dict[Hashable, anyio.Lock] = {}

    async def once(self, key: Hashable, make: Callable[[], Awaitable[Value]]) -> Value:
        async with self._locks.setdefault(key, anyio.Lock()):
            if key not in self._cache:
                self._cache[key] = await make()
        value: Value = self._cache[key]
        return value

    @asynccontextmanager
    async def stage(
        self, mock: Mock, *, path: str = DEFAULT_PATH, gate: Gate | None = None, linger: float = 0
    ) -> AsyncIterator[Launch]:
        """A launch whose mock is listening, for `start`. A `gate` sees each HTTP request before the mock does."""
        client = self.client
        traffic = LaunchTraffic(client.recording, self.revision, current_check.get())
        async with client.launcher.slots, AsyncExitStack() as exits:
            launch = Launch(client.launcher, client.command, mock, traffic, exits)
            await (launch.open_http(path, gate) if client.transport == "http" else launch.open_stdio(linger))
            yield launch
        traffic.close()
        client.launches.append(launch)

    async def start(self, launch: Launch, context: Object | None = None, *, wait: float | None = None) -> None:
        """Runs the client to its end. `context` is for MCP_CONFORMANCE_CONTEXT, and `wait` replaces the timeout."""
        await launch.run(self.revision, replace(self.timeouts, quiet=wait or self.timeouts.quiet), context)

    async def ordinary(self) -> Launch:
        """The launch without a script, for a check that builds on its success."""
        if not (launch := await self.scripted()).mock.called:
            raise NotTestableError("the client does not call add_numbers even on an ordinary server")
        return launch

    async def scripted(
        self,
        script: Iterable[Object] = (),
        *,
        task: str = DEFAULT_TASK,
        context: Object | None = None,
        revision: str = "",
        path: str = DEFAULT_PATH,
        linger: float = 0,
        wait: float | None = None,
    ) -> Launch:
        """A finished launch, which all who ask for the same script share. `revision` is the mock's, if not ours."""
        rules = [*self.prelude, *script]
        mock = Mock(revision or self.revision, rules, task=task if self.client.contract else DEFAULT_TASK)

        async def launch() -> Launch:
            async with self.stage(mock, path=path, linger=linger) as staged:
                await self.start(staged, context, wait=wait)
            return staged

        return await self.once(json.dumps([mock.revision, rules, mock.task, context, path, linger, wait]), launch)
