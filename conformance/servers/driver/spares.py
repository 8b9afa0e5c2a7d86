"""stdio processes that start before a check asks for them, so that their start-up overlaps other work."""

import os
from functools import cached_property

from mcp_conformance.servers.driver.endpoint import Endpoint
from mcp_conformance.transports.channel import Channel
from mcp_conformance.transports.stdio import Stdio

_FEWEST_WAITING, _MOST_WAITING = 3, 8
_QUICK_START_SECONDS = 0.5


class SpareProcesses:
    """Only a few wait at a time. Each one that is taken makes room for the next that is expected."""

    def __init__(self, endpoint: Endpoint, first: Channel) -> None:
        self._endpoint, self._first = endpoint, first
        self._waiting: list[Channel] = []
        self._not_started = 0

    async def expect(self, count: int) -> None:
        """Sets how many are still needed."""
        if self._endpoint.transport == "stdio" and not self._endpoint.traits.single_instance:
            self._not_started = max(0, count - len(self._waiting))
            await self._refill()

    async def expect_more(self, count: int) -> None:
        await self.expect(len(self._waiting) + self._not_started + count)

    async def take(self) -> Channel | None:
        if not self._waiting:
            return None
        channel = self._waiting.pop(0)
        await self._refill()
        return channel

    def abandon(self) -> list[Channel]:
        """Those that were never used, marked so that closing does not wait for them to finish starting."""
        for channel in self._waiting:
            channel.mark_broken()
        return self._waiting

    async def _refill(self) -> None:
        while self._not_started and len(self._waiting) < self._limit:
            self._not_started -= 1
            self._waiting.append(await self._endpoint.open(self._first.connection.revision))

    @cached_property
    def _limit(self) -> int:
        """More processes start at once where a start is slow but leaves cores idle."""
        opening = next(iter(self._first.connection.calls), None)
        seconds = opening.seconds if opening else 0.0
        if seconds < _QUICK_START_SECONDS or not isinstance(self._first, Stdio):
            return _FEWEST_WAITING
        cores_each = max(self._first.process.cpu_seconds(), 0.01) / seconds
        return max(_FEWEST_WAITING, min(_MOST_WAITING, int((os.cpu_count() or 1) / cores_each / 2)))
