"""One server in one revision: what it offers, the connections to it, and all that they recorded."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from itertools import takewhile
from typing import TypeVar
from urllib.parse import SplitResult, urlsplit

import anyio

from mcp_conformance.client.client import Client
from mcp_conformance.client.endpoint import Endpoint
from mcp_conformance.client.gate import Gate
from mcp_conformance.client.listings import LISTS, Listing, read_list
from mcp_conformance.client.obstacles import NotTestableError
from mcp_conformance.client.probe import Findings
from mcp_conformance.client.requests import Request, default_capabilities, default_meta
from mcp_conformance.jsondata import Json, Object, as_object, dig
from mcp_conformance.spec.revisions import META_PREFIX, is_stateless
from mcp_conformance.transports.channel import Channel
from mcp_conformance.transports.record import End, Exchange

Item = TypeVar("Item")
Found = TypeVar("Found")
MAX_RESTARTS = 12
_SPARES_AT_ONCE = 3
# Lasting connections whose handshake declares less than the usual one.
_MODEST_CLIENTS: Object = {"bare": {"capabilities": {}}, "forms": {"capabilities": {"elicitation": {}}}}


class Lane:
    def __init__(self, endpoint: Endpoint, revision: str, found: Findings) -> None:
        self.endpoint, self.revision, self.settings = endpoint, revision, endpoint.settings
        self.transport, self.stateless = endpoint.transport, is_stateless(revision)
        self.spoken = found.spoken
        main = found.clients[revision]
        self.serial = main.channel.one_stream  # checks take turns, so that each frame has one possible cause
        self.transcripts = [main.transcript]
        self.found = found
        self.opening: Exchange | None = main.transcript.handshake or next(iter(main.transcript.exchanges), None)
        self.listings: dict[str, Listing] = {}
        self.gate = main.gate
        self.probe_method = main.probe_method
        self._clients = [main]
        self._named = {"main": main}
        self._spares: list[Channel] = []
        self._spares_wanted = 0
        self._restarts = 0
        self._memory: dict[object, Json] = {}
        self._locks: dict[object, anyio.Lock] = {}

    @property
    def introduction(self) -> Object:
        """The result of `initialize` or `server/discover`."""
        return (self.opening.result if self.opening else None) or {}

    @property
    def capabilities(self) -> Object:
        return as_object(self.introduction.get("capabilities"))

    @property
    def identity(self) -> Object:
        in_meta = dig(self.introduction, "_meta", META_PREFIX + "serverInfo")
        return as_object(self.introduction.get("serverInfo") or in_meta)

    @property
    def facts(self) -> Object:
        return {name: read(self) for name, read in FACTS.items()}

    @property
    def url(self) -> SplitResult:
        return urlsplit(self.endpoint.target.url or "")

    @property
    def peers(self) -> list[str]:
        """The names of the other instances: the replicas, or else a second connection."""
        return [f"replica-{index + 1}" for index in range(len(self.endpoint.target.replicas))] or ["second"]

    def items(self, method: str) -> list[Object]:
        return self.listings[method].items if method in self.listings else []

    async def survey(self) -> None:
        """Reads the lists that the server declares."""

        async def read(method: str) -> None:
            self.listings[method] = await read_list(await self.main(), Request(method))

        introduced = "capabilities" in self.introduction
        methods = [name for name, kind in LISTS.items() if kind.capability in self.capabilities or not introduced]
        await self.each(methods, read)
        self.listings = {method: self.listings[method] for method in methods}
        self.gate = Gate(self.items("tools/list"), self.settings)
        main = await self.main()
        working = [method for method, listing in self.listings.items() if listing.complete]
        if working and not (self.introduction if self.stateless else (await main.send(Request("ping"))).result == {}):
            self.probe_method = working[-1]
        for client in self._clients:
            self._equip(client)

    async def each(self, items: Iterable[Item], work: Callable[[Item], Awaitable[object]]) -> None:
        """Does some work for each item: several at once, where the transport keeps their traffic apart."""
        queue = iter(items)

        async def worker() -> None:
            for item in queue:
                await work(item)

        try:
            async with anyio.create_task_group() as workers:
                for _ in range(1 if self.serial else self.endpoint.at_once):
                    workers.start_soon(worker)
        except ExceptionGroup as group:
            raise group.exceptions[0] from None

    async def once(self, find: Callable[["Lane"], Awaitable[Found]]) -> Found:
        """Calls `find` the first time that it is asked for, and remembers what it found."""
        async with self._locks.setdefault(find, anyio.Lock()):
            if find not in self._memory:
                self._memory[find] = await find(self)
        found: Found = self._memory[find]
        return found

    async def main(self) -> Client:
        return await self.named("main")

    async def named(self, name: str) -> Client:
        """The lasting connection `main`, `second` or `replica-N`. A dead one is opened again."""
        if name == "second" and self.endpoint.single:
            raise NotTestableError("the server cannot run twice at once")
        async with self._locks.setdefault(name, anyio.Lock()):
            client = self._named.get(name)
            if client and not client.channel.alive and not self.endpoint.single:
                self._count_restart(client)
            if not client or not client.channel.alive:
                replica = name.removeprefix("replica-")
                url = self.endpoint.target.replicas[int(replica) - 1] if replica.isdigit() else None
                client = await self._connect(greeted=True, url=url, params=_MODEST_CLIENTS.get(name))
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
    async def connection(self, kind: str) -> AsyncIterator[Client]:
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
        if not self.serial and self.endpoint.launches:
            async with self._locks.setdefault("launch", anyio.Lock()):
                if not await (await self.main()).responsive():
                    self._count_restart(await self.main())
                    await self.restart()
        for client in list(self._named.values()) if self.serial else ():
            if client.channel.alive and _was_disturbed(client) and not await self._is_healthy(client):
                client.channel.alive = False
                await client.channel.close()

    async def _is_healthy(self, client: Client) -> bool:
        last = next(sent for sent in reversed(client.transcript.exchanges) if sent.owed)
        if not await client.responsive():
            if not last.lawful and last.end in (None, End.COMPLETE):
                last.fatal = "the server answered nothing after it"
            return False
        probes = [sent for sent in client.transcript.exchanges if sent.method == self.probe_method and sent.lawful]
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
        channel = self._spares.pop(0) if self._spares and spare else await self.endpoint.open(self.revision, url)
        await self.start_ahead(0)
        client = Client(channel, self.endpoint)
        self._equip(client)
        self._clients.append(client)
        self.transcripts.append(client.transcript)
        if greeted and not self.stateless:
            opening = await client.greet(params)
            if not client.transcript.handshake:
                channel.alive = False
                raise NotTestableError(f"a new connection's initialize got {opening.outcome}", opening)
        return client

    def _equip(self, client: Client) -> None:
        client.gate, client.probe_method = self.gate, self.probe_method

    def _count_restart(self, dead: Client) -> None:
        self._restarts += 1
        if self._restarts > MAX_RESTARTS or self.endpoint.allowance.exhausted:
            last = next((sent for sent in reversed(dead.transcript.exchanges) if sent.owed), None)
            raise NotTestableError("the server keeps dying or going past the suite's limits", last)


# The members of `$server` in scenarios.
FACTS: dict[str, Callable[[Lane], Json]] = {
    "revision": lambda lane: lane.revision,
    "transport": lambda lane: lane.transport,
    "introduction": lambda lane: lane.introduction,
    "capabilities": lambda lane: lane.capabilities,
    "client_capabilities": lambda lane: default_capabilities(lane.revision),
    "meta": lambda lane: default_meta(lane.revision),
    "probe": lambda lane: lane.probe_method,
    "url": lambda lane: lane.url.geturl(),
    "origin": lambda lane: f"{lane.url.scheme}://{lane.url.netloc}",
    "host": lambda lane: lane.url.netloc,
    "local": lambda lane: lane.endpoint.local,
    "restartable": lambda lane: lane.endpoint.target.command is not None,
    "session": lambda lane: lane.transcripts[0].session is not None,
    "fixtures": lambda lane: lane.gate.carries_fixtures,
    "handshakes": lambda lane: any(not is_stateless(revision) for revision in lane.spoken),
}


def _was_disturbed(client: Client) -> bool:
    """Whether it was sent something flawed, or left something unanswered, since it last passed a probe."""
    since = takewhile(lambda sent: sent.owed or sent.result is None, reversed(client.transcript.exchanges))
    return any(not sent.lawful or (sent.is_request and not sent.reply) for sent in since)
