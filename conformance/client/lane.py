"""One server in one revision: what it offers, and what checks have found out about it."""

from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar
from urllib.parse import SplitResult, urlsplit

import anyio

from mcp_conformance.client.connections import Connections
from mcp_conformance.client.gate import Gate
from mcp_conformance.client.listings import LISTS, Listing, read_list
from mcp_conformance.client.probe import Findings
from mcp_conformance.client.requests import Request, default_capabilities, default_meta
from mcp_conformance.jsondata import Json, Object, as_object, dig
from mcp_conformance.spec.revisions import META_PREFIX, is_stateless
from mcp_conformance.transports.record import Exchange

Item = TypeVar("Item")
Found = TypeVar("Found")


class Lane(Connections):
    def __init__(self, found: Findings, revision: str) -> None:
        super().__init__(main := found.clients[revision])
        self.found, self.settings = found, self.endpoint.settings
        self.opening: Exchange | None = main.transcript.handshake or next(iter(main.transcript.exchanges), None)
        self.listings: dict[str, Listing] = {}
        self._memory: dict[object, Json] = {}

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
        probe_works = self.introduction if self.stateless else (await main.send(Request("ping"))).result == {}
        if working and not probe_works:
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
        async with self._locks[find]:
            if find not in self._memory:
                self._memory[find] = await find(self)
        found: Found = self._memory[find]
        return found

    def forget(self) -> None:
        self._memory.clear()


# The members of `$server` in scenarios.
FACTS: dict[str, Callable[[Lane], Json]] = {
    "revision": lambda lane: lane.revision,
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
    "handshakes": lambda lane: any(not is_stateless(revision) for revision in lane.found.spoken),
}
