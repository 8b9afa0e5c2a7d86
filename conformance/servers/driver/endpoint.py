"""One target for the length of a run: opens connections to it, and owns its processes."""

from contextlib import suppress
from urllib.parse import urlsplit

import anyio
from anyio.abc import TaskGroup

from mcp_conformance.errors import SetupError
from mcp_conformance.servers.driver.timeouts import TimeoutPolicy
from mcp_conformance.servers.settings import Settings
from mcp_conformance.targets.processes import Process
from mcp_conformance.targets.target import Target
from mcp_conformance.transports.channel import Channel
from mcp_conformance.transports.http import StreamableHttp
from mcp_conformance.transports.limits import TrafficLimits
from mcp_conformance.transports.sockets import WebError
from mcp_conformance.transports.sse import HttpWithSse
from mcp_conformance.transports.stdio import Stdio, keep_end
from mcp_conformance.transports.web import Sockets
from mcp_conformance.wire.record import Connection, Http
from mcp_conformance.wire.urls import is_loopback

_AT_ONCE_LOCAL = 12
_AT_ONCE_REMOTE = 3
_LINES_OF_OUTPUT = 15


class Endpoint:
    def __init__(self, target: Target, settings: Settings, tasks: TaskGroup) -> None:
        self.target, self.settings, self.tasks = target, settings, tasks
        self.transport = "http" if target.url else "stdio"
        self.local = not target.url or is_loopback(target.url)
        self.at_once = _AT_ONCE_LOCAL if self.local else _AT_ONCE_REMOTE
        self.single = False  # it cannot run twice at once
        self.needs_credentials = False  # it wants credentials that the suite lacks
        self.starts = 0
        self.timeouts = TimeoutPolicy(settings.reply_timeout, settings.start_timeout)
        self.limits = TrafficLimits()
        self._channels: list[Channel] = []
        self._moved: dict[str, str] = {}
        self._launched: Process | None = None

    async def open(self, revision: str, url: str | None = None) -> Channel:
        connection = Connection(self.transport, revision)
        if url := url or self.target.url:
            channel = await self._connect(url, connection)
        else:
            assert self.target.command
            if self.single:
                await self.close_channels()
            self.starts += 1
            channel = Stdio(await Process.start(self.target.command), connection, self.tasks, self.limits)
        self._channels.append(channel)
        return channel

    async def _connect(self, url: str, connection: Connection) -> Channel:
        if self.transport == "http":
            return StreamableHttp(url, self._moved, connection, self.tasks, self.limits)
        channel = HttpWithSse(url, self._moved, connection, self.tasks, self.limits)
        await channel.connect(self.target.headers, self.settings.reply_timeout)
        return channel

    async def close_channels(self) -> None:
        channels, self._channels = self._channels, []
        async with anyio.create_task_group() as closing:
            for channel in channels:
                closing.start_soon(channel.close)

    @property
    def launches(self) -> bool:
        return bool(self.target.url and self.target.command)

    async def launch(self) -> None:
        """Starts an HTTP server, or starts it again, and waits until it answers."""
        assert self.target.command
        place = urlsplit(self.target.url or "").netloc
        if self._launched:
            await self.close_channels()
            await self._launched.end()
        elif await self._answers():
            raise SetupError(f"something already answers at {place}; stop it, or leave out --mcp-launch")
        self.starts += 1
        self._launched = process = await Process.start(self.target.command, merge_output=True)
        log = Connection(self.transport, "")
        self.tasks.start_soon(_watch, process, log)
        with anyio.move_on_after(self.settings.start_timeout):
            # A launcher may exit with status 0 and leave the server running.
            while not process.status:
                if await self._answers():
                    return
                await anyio.sleep(0.05)
            await anyio.sleep(0.1)  # for the last of its output
        cause = f"exited with status {process.status}" if process.status else "is still not answering"
        advice = "" if process.status else f" after {self.settings.start_timeout:g} s (--mcp-start-timeout)"
        raise SetupError(f"the server launched for {place} {cause}{advice}{output_of(log, 'output')}")

    async def _answers(self) -> bool:
        sockets, http = Sockets({}), Http("OPTIONS", self.target.url or "", {})
        with anyio.move_on_after(self.settings.reply_timeout), suppress(WebError):
            await sockets.fetch(http, b"", lambda chunk: None)
        sockets.close()
        return http.status not in (0, 502, 503)


async def _watch(process: Process, log: Connection) -> None:
    try:
        await keep_end(process.stdout, log)
        await anyio.sleep_forever()
    finally:
        await process.end()


def output_of(connection: Connection, name: str = "stderr") -> str:
    """The end of a server's log, to append to a message."""
    lines = connection.stderr.decode(errors="replace").strip().splitlines()[-_LINES_OF_OUTPUT:]
    shown = (line if len(line) <= 300 else line[:300] + "…" for line in lines)
    return f"\nThe end of its {name}:\n" + "\n".join(f"  {line}" for line in shown) if lines else ""
