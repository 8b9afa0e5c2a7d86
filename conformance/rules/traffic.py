"""All that one context recorded, sorted for the rules to go over."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from mcp_conformance.jsondata import Object
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.wire.record import Call, Message

Found = TypeVar("Found")


@dataclass(eq=False)
class Listed:
    """A tool, prompt, resource or template."""

    item: Object
    label: str  # such as `tool search`
    page: Call


class Traffic:
    def __init__(self, context: ServerContext) -> None:
        self.context, self.revision = context, context.revision
        # A check of version negotiation may have agreed on another revision, whose rules are not these.
        self.connections = [connection for connection in context.connections if connection.revision == context.revision]
        self.output = [message for connection in self.connections for message in connection.from_server]
        self.calls = [call for connection in self.connections for call in connection.calls]
        self.messages = [message for message in self.output if message.data]
        self.responses = [message for message in self.messages if message.is_response]
        self.errors = [message for message in self.responses if isinstance(message.data.get("error"), dict)]
        self.memory: dict[object, Any] = {}

    def results(self, *methods: str) -> list[Call]:
        """The calls that got a result: of these methods, or of all."""
        return [call for method in methods or self._results for call in self._results.get(method, [])]

    def notifications(self, *methods: str) -> list[Message]:
        return [message for message in self._notifications if not methods or message.method in methods]

    def requests(self, *methods: str) -> list[Message]:
        """The server's own requests."""
        return [message for message in self._requests if not methods or message.method in methods]

    def listed(self, *methods: str) -> list[Listed]:
        return [item for method in methods or self._listed for item in self._listed.get(method, [])]

    @cached_property
    def _results(self) -> dict[str, list[Call]]:
        by_method = defaultdict(list)
        for call in self.calls:
            if call.is_request and call.result is not None:
                by_method[call.method].append(call)
        return by_method

    @cached_property
    def _notifications(self) -> list[Message]:
        return [message for message in self.messages if message.is_notification]

    @cached_property
    def _requests(self) -> list[Message]:
        return [message for message in self.messages if message.is_request]

    @cached_property
    def _listed(self) -> dict[str, list[Listed]]:
        return {
            method: [
                Listed(item, f"{listing.kind.noun} {str(item.get(listing.kind.name))[:200]}", page)
                for page in listing.pages
                for item in listing.items_of(page)
            ]
            for method, listing in self.context.listings.items()
        }


def cached(find: Callable[[Traffic], Found]) -> Callable[[Traffic], Found]:
    """For what many rules go over: it is worked out once."""

    def recall(traffic: Traffic) -> Found:
        if find not in traffic.memory:
            traffic.memory[find] = find(traffic)
        found: Found = traffic.memory[find]
        return found

    return recall


async def traffic_of(context: ServerContext) -> Traffic:
    return Traffic(context)
