"""All that one lane recorded, sorted for the rules to go over."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from mcp_conformance.client.lane import Lane
from mcp_conformance.jsondata import Object
from mcp_conformance.transports.record import Exchange, Frame

Found = TypeVar("Found")


@dataclass(eq=False)
class Listed:
    """A tool, prompt, resource or template."""

    item: Object
    subject: str  # such as `tool search`
    page: Exchange


class Traffic:
    def __init__(self, lane: Lane) -> None:
        self.lane, self.revision = lane, lane.revision
        # A check of version negotiation may have agreed on another revision, whose rules are not these.
        self.transcripts = [transcript for transcript in lane.transcripts if transcript.revision == lane.revision]
        self.frames = [frame for transcript in self.transcripts for frame in transcript.frames]
        self.exchanges = [exchange for transcript in self.transcripts for exchange in transcript.exchanges]
        self.messages = [frame for frame in self.frames if frame.message]
        self.responses = [frame for frame in self.messages if frame.is_response]
        self.errors = [frame for frame in self.responses if isinstance(frame.message.get("error"), dict)]
        self.memory: dict[object, Any] = {}

    def results(self, *methods: str) -> list[Exchange]:
        """The exchanges that got a result: of these methods, or of all."""
        return [exchange for method in methods or self._results for exchange in self._results.get(method, [])]

    def notifications(self, *methods: str) -> list[Frame]:
        return [frame for frame in self._notifications if not methods or frame.method in methods]

    def requests(self, *methods: str) -> list[Frame]:
        """The server's own requests."""
        return [frame for frame in self._requests if not methods or frame.method in methods]

    def listed(self, *methods: str) -> list[Listed]:
        return [item for method in methods or self._listed for item in self._listed.get(method, [])]

    @cached_property
    def _results(self) -> dict[str, list[Exchange]]:
        by_method = defaultdict(list)
        for exchange in self.exchanges:
            if exchange.is_request and exchange.result is not None:
                by_method[exchange.method].append(exchange)
        return by_method

    @cached_property
    def _notifications(self) -> list[Frame]:
        return [frame for frame in self.messages if frame.is_notification]

    @cached_property
    def _requests(self) -> list[Frame]:
        return [frame for frame in self.messages if frame.is_request]

    @cached_property
    def _listed(self) -> dict[str, list[Listed]]:
        return {
            method: [
                Listed(item, f"{listing.kind.noun} {str(item.get(listing.kind.name))[:200]}", page)
                for page in listing.pages
                for item in listing.items_of(page)
            ]
            for method, listing in self.lane.listings.items()
        }


def remembered(find: Callable[[Traffic], Found]) -> Callable[[Traffic], Found]:
    """For what many rules go over: it is worked out once."""

    def recall(traffic: Traffic) -> Found:
        if find not in traffic.memory:
            traffic.memory[find] = find(traffic)
        found: Found = traffic.memory[find]
        return found

    return recall


async def traffic_of(lane: Lane) -> Traffic:
    return Traffic(lane)
