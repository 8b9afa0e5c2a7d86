"""One target for the length of a run: opens channels to it, and owns its processes."""

from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

import anyio
from anyio.abc import TaskGroup

from mcp_conformance.errors import SetupError
from mcp_conformance.servers.driver.call_policy import ToolRisks
from mcp_conformance.servers.driver.refusals.history import Refusals
from mcp_conformance.servers.driver.timeouts import TimeoutPolicy
from mcp_conformance.settings import Settings
from mcp_conformance.targets.processes import Process
from mcp_conformance.targets.target import Target
from mcp_conformance.transports.backoff import Backoff
from mcp_conformance.transports.channel import Channel, Shared
from mcp_conformance.transports.http import HttpServer, StreamableHttp
from mcp_conformance.transports.sse import HttpWithSse
from mcp_conformance.transports.stdio import Stdio, record_log
from mcp_conformance.transports.web import HttpClient, WebError
from mcp_conformance.wire.conversation import Connection
from mcp_conformance.wire.logs import end_of_log
from mcp_conformance.wire.recording import Recording
from mcp_conformance.wire.records import Assigned, Closed, End
from mcp_conformance.wire.urls import is_loopback

_CONCURRENCY = 12
_CONCURRENCY_HIGH_LATENCY = 96
# A server on another machine may have other users.
_OPEN_REQUESTS_LOCAL, _OPEN_REQUESTS_REMOTE = 48, 8
_BACKOFF_TIMEOUTS = 3  # a refused request is retried for this many reply timeouts
_RELEASE_AFTER_SECONDS = 0.3
_EXIT_SECONDS = 0.5


@dataclass(frozen=True)
class Traits:
    """What the probe found out about how the server can be reached."""

    transport: str
    single_instance: bool = False  # it allows only one process or session at a time
    single_socket: bool = False  # it serves only one HTTP connection at a time
    second_client: str = ""  # what happened when a second client connected, unless both were served
    exits_when_left: bool = False  # so clients stay connected until the run ends
    credentials_problem: str = ""  # why the server does not let the suite in


class Endpoint:
    def __init__(self, target: Target, settings: Settings, tasks: TaskGroup) -> None:
        self.target, self.settings, self.tasks = target, settings, tasks
        self.traits = Traits("http" if target.url else "stdio")
        self.recording = Recording()
        self.timeouts = TimeoutPolicy(settings.reply_timeout, settings.start_timeout)
        open_requests = _OPEN_REQUESTS_LOCAL if self.local else _OPEN_REQUESTS_REMOTE
        self.backoff = Backoff(_BACKOFF_TIMEOUTS * settings.reply_timeout, open_requests)
        self.refusals = Refusals(self.recording, self.backoff)
        self.tool_risks = ToolRisks()
        self.shared = Shared(self.recording, tasks)
        self.starts = 0
        self.process: Process | None = None  # of a launched HTTP server
        self._log: Connection | None = None
        self._http = HttpServer(self.backoff, self._on_refusal)
        self._channels: list[Channel] = []

    @property
    def transport(self) -> str:
        return self.traits.transport

    @property
    def needs_credentials(self) -> bool:
        return bool(self.traits.credentials_problem)

    @property
    def local(self) -> bool:
        return not self.target.url or is_loopback(self.target.url)

    @property
    def launches(self) -> bool:
        return bool(self.target.url and self.target.command)

    @property
    def concurrency(self) -> int:
        """How many checks or cases run at once. The backoff limits their open requests."""
        if self.traits.single_socket or (self.traits.single_instance and self.target.url):
            return 1
        return _CONCURRENCY_HIGH_LATENCY if self.timeouts.has_high_latency and self.local else _CONCURRENCY

    async def open(self, revision: str, url: str | None = None, traits: Traits | None = None) -> Channel:
        """A channel whose traffic counts for no revision until it is assigned to one."""
        traits = traits or self.traits
        channel: Channel
        if url := url or self.target.url:
            kind = StreamableHttp if traits.transport == "http" else HttpWithSse
            channel = kind(self._new_connection(traits.transport, revision), self.shared, url, self._http)
            channel.http_client.keep_alive = not traits.single_socket
            if isinstance(channel, HttpWithSse):
                await channel.connect(self.target.headers, self.settings.reply_timeout)
        else:
            assert self.target.command
            if traits.single_instance:
                await self.close_channels()
            self.starts += 1
            process = await Process.start(self.target.command)
            channel = Stdio(self._new_connection("stdio", revision), self.shared, process)
        self._channels.append(channel)
        return channel

    def assign(self, connection: Connection, revision: str) -> None:
        self.recording.add(Assigned(connection=connection.number, revision=revision))

    async def close_channels(self) -> None:
        channels, self._channels = self._channels, []
        async with anyio.create_task_group() as closing:
            for channel in channels:
                closing.start_soon(channel.close)

    async def release_sockets(self, *, streams: bool = False) -> None:
        """Closes the sockets that the suite holds without using them, for a server that allows only a few."""
        for channel in [each for each in self._channels if isinstance(each, StreamableHttp) and each.is_open]:
            await channel.http_client.close_idle()
            if streams and not channel.one_stream:
                channel.close_listening_streams()

    async def stop_keeping_sockets(self) -> None:
        for channel in self._channels:
            if isinstance(channel, StreamableHttp):
                channel.http_client.keep_alive = False
                await channel.http_client.close_idle()

    async def launch(self) -> None:
        """Starts an HTTP server, or starts it again, and waits until it answers."""
        assert self.target.command
        place = urlsplit(self.target.url or "").netloc
        if self.process:
            await self.close_channels()
            await self.process.end()
        elif await self._answers():
            raise SetupError(f"something already answers at {place}; stop it, or leave out --mcp-launch")
        self.starts += 1
        self.process = process = await Process.start(self.target.command, merge_output=True)
        self._log = log = self._new_connection("process", "")
        self.tasks.start_soon(self._watch, process, log)
        with anyio.move_on_after(self.settings.start_timeout):
            # A launcher may exit with status 0 and leave the server running.
            while not process.status:
                if await self._answers():
                    return
                await anyio.sleep(0.05)
            await anyio.sleep(0.1)  # for the last of its output
        cause = f"exited with status {process.status}" if process.status else "is still not answering"
        advice = "" if process.status else f" after {self.settings.start_timeout:g} s (--mcp-start-timeout)"
        raise SetupError(f"the server launched for {place} {cause}{advice}{end_of_log(log)}")

    async def record_exit(self) -> Connection | None:
        """For a launched server that no longer answers: its log, closed with its exit status, if it has exited."""
        if not (self.process and self._log) or not await self.process.exits_within(_EXIT_SECONDS):
            return None
        if not self._log.end:
            await anyio.sleep(0.1)  # for the last of its output
            detail = f"the server exited with status {self.process.status}"
            self.recording.add(Closed(connection=self._log.number, end=End.DIED, detail=detail))
        return self._log

    async def has_exited(self) -> bool:
        return bool(self.process and self.process.status is not None and not await self._answers())

    def _new_connection(self, transport: str, revision: str) -> Connection:
        connection = self.recording.open(transport, revision)
        self.assign(connection, "")
        return connection

    async def _on_refusal(self, waited: float) -> None:
        if waited >= _RELEASE_AFTER_SECONDS:
            await self.release_sockets(streams=True)

    async def _answers(self) -> bool:
        client = HttpClient()
        client.keep_alive = False
        with anyio.move_on_after(self.settings.reply_timeout), suppress(WebError):
            async with client.request("OPTIONS", self.target.url or "", {}, b"") as response:
                return response.status not in (502, 503)
        return False

    async def _watch(self, process: Process, log: Connection) -> None:
        try:
            await record_log(process.stdout, log, self.recording)
            await anyio.sleep_forever()
        finally:
            await process.end()
