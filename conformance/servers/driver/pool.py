"""The connections to one server in one revision: opened when they are needed, and again when they break."""

from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

import anyio

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.errors import SetupError
from mcp_conformance.jsondata import Json, Object
from mcp_conformance.servers.driver.attempt import current_attempt, postpone_if_tentative
from mcp_conformance.servers.driver.client import Client
from mcp_conformance.servers.driver.endpoint import Endpoint
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.driver.sessions import SESSION_ENDED
from mcp_conformance.servers.driver.spares import SpareProcesses
from mcp_conformance.transports.channel import Channel
from mcp_conformance.transports.http import RELEASED
from mcp_conformance.wire.conversation import Call, Connection

MAX_RESTARTS = 20
_SIDE_SESSIONS = 8
_MAX_SESSIONS = 3  # for one request
_NEXT_CLIENT_PAUSES = (0, 0.3, 1)  # a session may take a moment to end
# Named connections whose handshake declares less than the usual one.
LIMITED_CLIENTS: Object = {
    "bare": {"capabilities": {}, "clientInfo": {"name": "Klient för prov", "title": "試験", "version": "nightly"}},
    "forms": {"capabilities": {"elicitation": {}}},
    "pages": {"capabilities": {"elicitation": {"url": {}}, "sampling": {"tools": {}}}},
}


class ConnectionPool:
    def __init__(self, main: Client) -> None:
        self.endpoint: Endpoint = main.endpoint
        self.revision = main.connection.revision
        self.one_stream = main.channel.one_stream  # checks take turns, so that each message has one possible cause
        self.setup = main.setup = replace(main.setup, new_connection_works=self._new_connection_works)
        self.gave_up = ""  # why
        self.spares = SpareProcesses(self.endpoint, main.channel)
        self._clients = [main]
        self._named = {"main": main}
        self._replicas = {f"replica-{number}": url for number, url in enumerate(self.endpoint.target.replicas, 1)}
        self._restarts = 0
        self._next_openings: list[Call] = []
        self._idle_sides = [f"side-{number}" for number in range(_SIDE_SESSIONS)]
        self._side_slots = anyio.Semaphore(_SIDE_SESSIONS)
        self._locks = defaultdict[str, anyio.Lock](lambda: anyio.Lock(fast_acquire=True))
        self.endpoint.assign(main.connection, self.revision)

    @property
    def connections(self) -> list[Connection]:
        return [client.connection for client in self._clients]

    @property
    def named_clients(self) -> list[Client]:
        return list(self._named.values())

    @property
    def current_main(self) -> Client:
        """Even if it is broken."""
        return self._named["main"]

    @property
    def peers(self) -> list[str]:
        """The names of the other instances: the replicas, or else a second connection."""
        return list(self._replicas) or ["second"]

    async def main(self) -> Client:
        attempt = current_attempt.get()
        return await self.named(attempt.session if attempt else "main")

    async def send(self, request: Request) -> Call:
        return (await self.complete(request))[0]

    async def complete(self, request: Request) -> list[Call]:
        """Sends a request and its rounds on the main connection, and again on a new one if its session ends."""
        for _ in range(_MAX_SESSIONS):
            rounds = await (await self.main()).complete(request)
            if rounds[-1].disregarded != SESSION_ENDED or rounds[-1].note.may_write:
                break
            self.endpoint.refusals.retried.add(rounds[-1])
        return rounds

    async def named(self, name: str) -> Client:
        """The connection `main`, `second`, `replica-N` or a limited client's. A broken one is replaced."""
        single_instance = self.endpoint.traits.single_instance
        if name == "second" and single_instance:
            raise NotTestableError("the server cannot run twice at once")
        if name == "second" and (attempt := current_attempt.get()):
            name = attempt.second
        async with self._locks[name]:
            client = self._named.get(name)
            if client and client.channel.is_open:
                return client
            if client and not single_instance and not client.connection.session:
                self.count_restart()
            self._named[name] = await self._connect(
                with_handshake=True,
                url=self._replicas.get(name),
                params=LIMITED_CLIENTS.get(name),
                is_main=name == "main",
            )
            return self._named[name]

    def release(self, name: str) -> None:
        """Closes a named connection, if it was opened."""
        if client := self._named.pop(name, None):
            self.endpoint.tasks.start_soon(client.close)

    async def restart(self) -> Client:
        """Ends the server and starts it again. Only for a check that runs alone."""
        postpone_if_tentative()
        if self.endpoint.launches:
            await self.endpoint.launch()
        await self.current_main.close()
        self._named["main"] = await self._connect(with_handshake=True, use_spare=False, is_main=True)
        return self.current_main

    @asynccontextmanager
    async def client(self, kind: str) -> AsyncIterator[Client]:
        """`shared`; `own`, which no other check uses meanwhile; or `fresh`, on which nothing has been sent."""
        if kind == "shared" or (kind == "own" and self.endpoint.transport == "stdio"):
            yield await self.main()
            return
        client = await self._connect(with_handshake=kind == "own")
        try:
            yield client
        finally:
            self.endpoint.tasks.start_soon(client.close)

    @asynccontextmanager
    async def side_session(self) -> AsyncIterator[str]:
        """The name of a connection that can stand in for the main one, and that nothing else uses meanwhile."""
        async with self._side_slots:
            name = self._idle_sides.pop()
            try:
                yield name
            finally:
                self._idle_sides.append(name)

    async def reopen_stream(self) -> None:
        """Gives the main session its GET stream again, if that was closed to make room for other requests."""
        main = self.current_main
        if main.channel.is_open and main.stream and main.stream.end_detail == RELEASED:
            await main.listen()

    def count_restart(self) -> None:
        self._restarts += 1
        if self._restarts > MAX_RESTARTS or self.endpoint.shared.limits.exhausted:
            self.gave_up = "the server had to be restarted too often"
            last = next((sent for sent in reversed(self._clients[-1].connection.calls) if sent.response_required), None)
            raise NotTestableError(f"the suite gave up, because {self.gave_up}", last)

    async def close(self) -> None:
        async with anyio.create_task_group() as closing:
            for client in self._clients:
                closing.start_soon(client.close)
            for spare in self.spares.abandon():
                closing.start_soon(spare.close)

    async def _connect(
        self,
        *,
        with_handshake: bool,
        url: str | None = None,
        params: Json = None,
        use_spare: bool = True,
        is_main: bool = False,
    ) -> Client:
        endpoint = self.endpoint
        endpoint.timeouts.admit(self.revision)
        if endpoint.traits.single_instance and endpoint.transport != "stdio":
            await self._make_room(for_main=is_main)
        spare = await self.spares.take() if use_spare else None
        channel = spare or await self._open(url)
        endpoint.assign(channel.connection, self.revision)
        self._clients.append(client := Client(channel, endpoint, self.setup))
        if with_handshake and not client.stateless:
            opening = await client.send_opening(params)
            if not client.connection.handshake:
                channel.mark_broken()
                raise NotTestableError(f"a new connection's initialize got {opening.outcome}", opening)
        return client

    async def _open(self, url: str | None) -> Channel:
        """An HTTP+SSE server that refused a second client may refuse every later one, which is no check's fault."""
        endpoint = self.endpoint
        try:
            return await endpoint.open(self.revision, url)
        except SetupError as error:
            if not (endpoint.transport == "sse" and endpoint.traits.second_client):
                raise
            if not endpoint.launches:
                self.gave_up = f"only the first client could connect: after it had left, {error}"
                raise NotTestableError("only the first client could connect") from None
        await self._relaunch()
        return await endpoint.open(self.revision, url)

    async def _relaunch(self) -> None:
        self.count_restart()
        await self.endpoint.launch()

    async def refusal_of_next_client(self) -> Call | None:
        """For a server that refused a second session: its refusal of one after the first has ended, if it gives one."""
        if self.endpoint.traits.second_client and self.connections[0].session and not self._next_openings:
            for earlier in self._clients:
                await earlier.close()
            for pause in _NEXT_CLIENT_PAUSES:
                await anyio.sleep(pause)
                client = Client(await self.endpoint.open(self.revision), self.endpoint, self.setup)
                self._next_openings.append(await client.send_opening())
                await client.close()
                if client.connection.handshake:
                    break
        last = next(reversed(self._next_openings), None)
        return last if last and last.refused and not last.disregarded else None

    async def _make_room(self, *, for_main: bool) -> None:
        """For an HTTP server that holds one session at a time, or only one in its life."""
        if refusal := await self.refusal_of_next_client():
            if not (for_main and self.endpoint.launches):
                raise NotTestableError(f"a new connection's initialize got {refusal.outcome}", refusal)
            await self._relaunch()
        for earlier in self._clients:
            await earlier.close()

    async def _new_connection_works(self, request: Request | None) -> bool:
        """Whether it serves the request, or else a probe."""
        if self.endpoint.traits.single_instance:
            return False
        with suppress(NotTestableError):
            client = Client(await self.endpoint.open(self.revision), self.endpoint, self.setup)
            try:
                if not client.stateless:
                    await client.finish(client.begin(Request("initialize")))
                    client.begin(Request("notifications/initialized", notification=True))
                call = await (client.finish(client.begin(request)) if request else client.probe())
                return call.result is not None and not call.refused
            finally:
                self.endpoint.tasks.start_soon(client.close)
        return False
