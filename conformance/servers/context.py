"""One server in one revision: what it offers, and what checks have found out about it."""

from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar
from urllib.parse import SplitResult, urlsplit

import anyio

from mcp_conformance.jsondata import Json, Object, as_object, dig
from mcp_conformance.servers.driver.call_policy import ToolCallPolicy
from mcp_conformance.servers.driver.listings import LISTS, Listing, read_list
from mcp_conformance.servers.driver.pool import ConnectionPool
from mcp_conformance.servers.driver.requests import Request, default_capabilities, default_meta
from mcp_conformance.servers.probe import ProbeResult
from mcp_conformance.spec.revisions import META_PREFIX, is_stateless
from mcp_conformance.wire.record import Call

Item = TypeVar("Item")
Found = TypeVar("Found")


class ServerContext(ConnectionPool):
    def __init__(self, found: ProbeResult, revision: str) -> None:
        super().__init__(main := found.clients[revision])
        self.found, self.settings = found, self.endpoint.settings
        self.opening: Call | None = main.connection.handshake or next(iter(main.connection.calls), None)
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
        self.call_policy = ToolCallPolicy(self.items("tools/list"), self.settings)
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

    async def once(self, find: Callable[["ServerContext"], Awaitable[Found]]) -> Found:
        """Calls `find` the first time that it is asked for, and remembers what it found."""
        async with self._locks[find]:
            if find not in self._memory:
                self._memory[find] = await find(self)
        found: Found = self._memory[find]
        return found

    def forget(self) -> None:
        self._memory.clear()


# The members of `$server` in scenarios.
FACTS: dict[str, Callable[[ServerContext], Json]] = {
    "revision": lambda context: context.revision,
    "introduction": lambda context: context.introduction,
    "capabilities": lambda context: context.capabilities,
    "client_capabilities": lambda context: default_capabilities(context.revision),
    "meta": lambda context: default_meta(context.revision),
    "probe": lambda context: context.probe_method,
    "url": lambda context: context.url.geturl(),
    "origin": lambda context: f"{context.url.scheme}://{context.url.netloc}",
    "host": lambda context: context.url.netloc,
    "local": lambda context: context.endpoint.local,
    "restartable": lambda context: context.endpoint.target.command is not None,
    "session": lambda context: context.connections[0].session is not None,
    "fixtures": lambda context: context.call_policy.carries_fixtures,
    "handshakes": lambda context: any(not is_stateless(revision) for revision in context.found.spoken),
}
