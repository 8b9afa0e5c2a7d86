"""What a check gets to work with: one server in one revision."""

import json
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import Any, TypeVar
from urllib.parse import SplitResult, urlsplit

import anyio

from mcp_conformance.jsondata import Json, Object
from mcp_conformance.servers.driver.attempt import Attempt, current_attempt
from mcp_conformance.servers.driver.call_policy import ToolCallPolicy
from mcp_conformance.servers.driver.listings import read_list
from mcp_conformance.servers.driver.pool import ConnectionPool
from mcp_conformance.servers.driver.requests import Request, default_capabilities, default_meta
from mcp_conformance.servers.health import HealthMonitor
from mcp_conformance.spec.revisions import is_stateless
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.listings import declared_lists
from mcp_conformance.wire.profile import profile_of

Item = TypeVar("Item")
Found = TypeVar("Found")


class ServerContext:
    def __init__(self, pool: ConnectionPool, health: HealthMonitor) -> None:
        self.pool, self.health, self.endpoint = pool, health, pool.endpoint
        self.revision, self.transport, self.settings = pool.revision, self.endpoint.transport, self.endpoint.settings
        self.stateless = is_stateless(self.revision)
        self.profile = profile_of(self.endpoint.recording, self.revision)
        self.notes: list[str] = []  # what a reader of the results should know, such as what was only sampled
        self._writes: dict[str, list[Call]] = {}  # by their params; unlike the cache, it is never cleared
        self._cache: dict[object, Any] = {}
        self._locks = defaultdict[object, anyio.Lock](lambda: anyio.Lock(fast_acquire=True))

    @property
    def call_policy(self) -> ToolCallPolicy:
        return self.pool.setup.call_policy

    @property
    def probe_method(self) -> str:
        return self.pool.setup.probe_method

    @property
    def url(self) -> SplitResult:
        return urlsplit(self.endpoint.target.url or "")

    @property
    def facts(self) -> Object:
        return {name: read(self) for name, read in FACTS.items()}

    async def read_lists(self) -> None:
        """Reads the lists that the server declares, which decide what may be called, and finds a probe that works."""
        setup, methods = self.pool.setup, declared_lists(self.profile.introduction)
        probes: list[Call] = []

        async def try_probe() -> None:
            probes.append(await self.pool.send(Request(setup.probe_method)))

        steps: list[Callable[[], Awaitable[object]]] = [
            partial(read_list, self.pool, Request(each)) for each in methods
        ]
        if self.profile.introduction or not self.stateless:  # or server/discover has failed already
            steps.append(try_probe)
        try:
            await self.each(steps, lambda step: step())
        finally:
            self.profile = profile_of(self.endpoint.recording, self.revision)
            setup.call_policy = ToolCallPolicy(self.profile.tools, self.settings, self.endpoint.tool_risks)
        probe_works = any(call.succeeded if self.stateless else call.result == {} for call in probes)
        working = [method for method, listing in self.profile.listings.items() if listing.complete]
        if working and not probe_works:
            setup.probe_method = working[-1]

    async def complete_once(self, request: Request) -> list[Call]:
        """Sends a request and its rounds. One that may write is not sent again when a search has to start over."""
        key = json.dumps([request.method, request.params], sort_keys=True)
        rounds = self._writes.get(key) or await self.pool.complete(request)
        if rounds[0].note.may_write:
            self._writes[key] = rounds
        return rounds

    async def recover(self) -> None:
        """After something that may have harmed the server: restarts it, or replaces its broken connections."""
        await self.health.recover(self.pool)

    async def each(
        self, items: Iterable[Item], work: Callable[[Item], Awaitable[object]], *, in_turn: bool = False
    ) -> None:
        """Does some work for each item: several at once, where the transport keeps their traffic apart."""
        items = list(items)
        queue = iter(items)
        in_turn = in_turn or self.pool.one_stream or self.health.serial

        async def worker() -> None:
            for item in queue:
                await work(item)

        try:
            async with anyio.create_task_group() as workers:
                for _ in range(1 if in_turn else min(len(items), self.endpoint.concurrency)):
                    workers.start_soon(worker)
        except ExceptionGroup as group:
            raise group.exceptions[0] from None

    async def once(self, find: Callable[["ServerContext"], Awaitable[Found]]) -> Found:
        """Calls `find` the first time that it is asked for, and caches what it returns."""
        async with self._locks[find]:
            if find not in self._cache:
                # Its traffic is every check's, and a check's rerun does not repeat it.
                asker = current_attempt.get()
                token = current_attempt.set(Attempt(asker.session, tentative=asker.tentative) if asker else None)
                try:
                    self._cache[find] = await find(self)
                finally:
                    current_attempt.reset(token)
        found: Found = self._cache[find]
        return found

    def clear_cache(self) -> None:
        self._cache.clear()


# The members of `$server` in scenarios.
FACTS: dict[str, Callable[[ServerContext], Json]] = {
    "revision": lambda context: context.revision,
    "introduction": lambda context: context.profile.introduction,
    "capabilities": lambda context: context.profile.capabilities,
    "client_capabilities": lambda context: default_capabilities(context.revision),
    "meta": lambda context: default_meta(context.revision),
    "probe": lambda context: context.probe_method,
    "url": lambda context: context.url.geturl(),
    "origin": lambda context: f"{context.url.scheme}://{context.url.netloc}",
    "host": lambda context: context.url.netloc,
    "local": lambda context: context.endpoint.local,
    "restartable": lambda context: context.endpoint.target.command is not None,
    "session": lambda context: bool(context.profile.opening and context.profile.opening.connection.session is not None),
    "fixtures": lambda context: context.profile.carries_fixtures,
    "credentials": lambda context: bool(context.endpoint.target.headers),
    "handshakes": lambda context: context.profile.has_handshake,
}
