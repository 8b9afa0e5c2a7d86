"""The connections to one server in one revision: opened when they are needed, and again when they die."""

from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from itertools import takewhile

import anyio

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.jsondata import Json, Object
from mcp_conformance.servers.driver.client import Client
from mcp_conformance.transports.channel import Channel
from mcp_conformance.wire.record import Call, End

MAX_RESTARTS = 12
_SPARES_AT_ONCE = 3
# Lasting connections whose handshake declares less than the usual one.
MODEST_CLIENTS: Object = {
    "bare": {"capabilities": {}, "clientInfo": {"name": "Klient för prov", "title": "試験", "version": "nightly"}},
    "forms": {"capabilities": {"elicitation": {}}},
    "pages": {"capabilities": {"elicitation": {"url": {}}, "sampling": {"tools": {}}}},
}


class ConnectionPool:
    def __init__(self, main: Client) -> None:
        self.endpoint, self.revision = main.endpoint, main.connection.revision
        self.transport, self.stateless = main.connection.transport, main.stateless
        self.serial = main.channel.one_stream  # checks take turns, so that each message has one possible cause
        self.concurrent = False  # several of its checks are running
        self.dropped: list[Call] = []  # since the server was last seen to work
        self.connections = [main.connection]
        self.call_policy, self.probe_method = main.call_policy, main.probe_method
        self._clients = [main]
        self._named = {"main": main}
        self._spares: list[Channel] = []
        self._spares_wanted = 0
        self._restarts = 0
        self._locks = defaultdict[object, anyio.Lock](lambda: anyio.Lock(fast_acquire=True))

    @property
    def peers(self) -> list[str]:
        """The names of the other instances: the replicas, or else a second connection."""
        return [f"replica-{index + 1}" for index in range(len(self.endpoint.target.replicas))] or ["second"]

    async def main(self) -> Client:
        return await self.named("main")

    async def named(self, name: str) -> Client:
        """The lasting connection `main`, `second`, `replica-N` or a modest client's. A dead one is opened again."""
        if name == "second" and self.endpoint.single:
            raise NotTestableError("the server cannot run twice at once")
        async with self._locks[name]:
            client = self._named.get(name)
            if client and not client.channel.alive and not self.endpoint.single and not client.connection.session:
                self._count_restart(client)
            if not client or not client.channel.alive:
                replica = name.removeprefix("replica-")
                url = self.endpoint.target.replicas[int(replica) - 1] if replica.isdigit() else None
                client = await self._connect(greeted=True, url=url, params=MODEST_CLIENTS.get(name))
                self._named[name] = client
        return client

    async def restart(self) -> Client:
        """Ends the server and starts it again. Only for a check that runs alone."""
        if self.endpoint.launches:
            await self.endpoint.launch()
        await self._named.pop("main", self._clients[0]).close()
        self._named["main"] = await self._connect(greeted=True, spare=False)
        return self._named["main"]

    @asynccontextmanager
    async def client_for(self, kind: str) -> AsyncIterator[Client]:
        """`shared`; `own`, which no other check uses meanwhile; or `fresh`, on which nothing has been sent."""
        if kind == "shared" or (kind == "own" and self.transport == "stdio"):
            yield await self.main()
            return
        client = await self._connect(greeted=kind == "own")
        try:
            yield client
        finally:
            self.endpoint.tasks.start_soon(client.close)

    async def recover(self) -> None:
        """After a check that may have harmed the server: makes sure that the next one meets a working server."""
        if not self.concurrent and await self.is_down(doubtful=True):
            if self.endpoint.launches:
                self._count_restart(self._clients[-1])
                await self.restart()
                self.dropped.clear()
            elif self._named["main"].connection.session:
                self._named["main"].channel.alive = False
        await self.close_broken_connections()

    async def is_down(self, *, doubtful: bool = False) -> bool:
        """Whether an HTTP server has stopped serving a request that it served before. That is asked after it has
        dropped one; and if it can be restarted, also in any case of doubt."""
        if self.serial or not (self.dropped or (doubtful and self.endpoint.launches)):
            return False
        if not any(sent.reply for sent in self.connections[0].calls if sent.method == self.probe_method):
            return False
        with suppress(NotTestableError):
            if await (await self.main()).responsive():
                self.dropped.clear()
                return False
        return True

    async def close_broken_connections(self) -> None:
        """Ends each process or session that no longer works. That can be told only while nothing else uses it."""
        for client in list(self._named.values()):
            is_idle = self.serial or (client.connection.session and not self.concurrent)
            if is_idle and client.channel.alive and _was_disturbed(client) and not await self._is_healthy(client):
                client.channel.alive = False
                await client.channel.close()

    async def _is_healthy(self, client: Client) -> bool:
        last = next(sent for sent in reversed(client.connection.calls) if sent.response_required)
        if not await client.responsive():
            if not last.valid and last.end in (None, End.COMPLETE):
                last.crash_reason = "the server answered nothing after it"
            return False
        probes = [sent for sent in client.connection.calls if sent.method == self.probe_method and sent.valid]
        return probes[-1].result is not None or probes[0].result is None

    async def start_ahead(self, processes: int) -> None:
        """Starts processes that checks will ask for, so that their start-up overlaps other work."""
        if self.transport == "stdio" and not self.endpoint.single:
            self._spares_wanted += processes
            while self._spares_wanted and len(self._spares) < _SPARES_AT_ONCE:
                self._spares_wanted -= 1
                self._spares.append(await self.endpoint.open(self.revision))

    async def close(self) -> None:
        async with anyio.create_task_group() as closing:
            for client in self._clients:
                closing.start_soon(client.close)
            for spare in self._spares:
                spare.alive = False
                closing.start_soon(spare.close)

    async def _connect(
        self, *, greeted: bool, url: str | None = None, params: Json = None, spare: bool = True
    ) -> Client:
        self.endpoint.timeouts.require_hope()
        if self.endpoint.single and self.transport == "http":
            for earlier in self._clients:
                await earlier.close()
                earlier.channel.alive = False
        channel = self._spares.pop(0) if self._spares and spare else await self.endpoint.open(self.revision, url)
        await self.start_ahead(0)
        client = Client(channel, self.endpoint)
        self._equip(client)
        self._clients.append(client)
        self.connections.append(client.connection)
        if greeted and not self.stateless:
            opening = await client.greet(params)
            if not client.connection.handshake:
                channel.alive = False
                raise NotTestableError(f"a new connection's initialize got {opening.outcome}", opening)
        return client

    def _equip(self, client: Client) -> None:
        client.call_policy, client.probe_method, client.dropped = self.call_policy, self.probe_method, self.dropped

    def _count_restart(self, dead: Client) -> None:
        self._restarts += 1
        if self._restarts > MAX_RESTARTS or self.endpoint.limits.exhausted:
            last = next((sent for sent in reversed(dead.connection.calls) if sent.response_required), None)
            self.endpoint.timeouts.give_up("the server kept dying", last)


def _was_disturbed(client: Client) -> bool:
    """Whether it was sent something flawed, or left something unanswered, since it last passed a probe."""

    def is_no_proof(sent: Call) -> bool:
        return sent.method != client.probe_method or not sent.valid or sent.result is None

    since = takewhile(is_no_proof, reversed(client.connection.calls))
    return any(not sent.valid or (sent.is_request and not sent.reply) for sent in since)
