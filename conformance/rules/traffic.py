"""One party's side of a recording in one revision, sorted for the rules to go over."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from mcp_conformance.jsondata import Object, as_object, dig, objects
from mcp_conformance.wire.conversation import Call, Connection, Http, Message
from mcp_conformance.wire.listings import LISTS, without_repeated_pages
from mcp_conformance.wire.profile import profile_of
from mcp_conformance.wire.recording import Recording
from mcp_conformance.wire.records import Party
from mcp_conformance.wire.tool_history import ToolHistory

Found = TypeVar("Found")


@dataclass(slots=True, eq=False)
class Listed:
    """A tool, prompt, resource or template."""

    item: Object
    label: str  # such as `tool search`
    page: Call  # the first that had it


class Traffic:
    """Leaves out the calls whose outcome says nothing about them, such as those that met a rate limit."""

    def __init__(
        self, recording: Recording, revision: str, party: Party = "server", configuration: Mapping[str, str | None] = {}
    ) -> None:
        self.configuration = configuration  # the party's environment variables, which no recording holds
        self.recording, self.revision, self.party = recording, revision, party
        self.peer: Party = "client" if party == "server" else "server"
        self.profile = profile_of(recording, revision)
        self.all_connections = recording.judged_in(revision)
        # A check of version negotiation may have agreed on another revision, whose rules are not these.
        self.connections = [each for each in self.all_connections if each.revision == revision]
        # What was sent to the party, and what the party sent.
        self.calls = [call for each in self.connections for call in each.calls_to(party) if not call.disregarded]
        self.output = [message for each in self.connections for message in each.sent_by(party) if _is_judged(message)]
        self.messages = [message for message in self.output if message.data]
        self.responses = [message for message in self.messages if message.is_response]
        self.errors = [message for message in self.responses if isinstance(message.data.get("error"), dict)]
        self._notifications = [message for message in self.messages if message.is_notification]
        self._requests = [message for message in self.messages if message.is_request]
        self.cache: dict[object, Any] = {}

    def calls_of(self, *methods: str) -> list[Call]:
        """The valid ones."""
        return [call for call in self.calls if call.method in methods and call.valid]

    def results(self, *methods: str) -> list[Call]:
        """The calls that got a result: of these methods, or of all."""
        return [call for method in methods or self._results for call in self._results.get(method, [])]

    def notifications(self, *methods: str) -> list[Message]:
        return [message for message in self._notifications if not methods or message.method in methods]

    def requests(self, *methods: str) -> list[Message]:
        """The party's own requests."""
        return [message for message in self._requests if not methods or message.method in methods]

    def listed(self, *methods: str) -> list[Listed]:
        """Each item of these lists, or of all, from any reading. One that changed comes once for each version."""
        return [item for method in methods or LISTS for item in self._listed[method]]

    def capabilities_on(self, connection: Connection) -> Object | None:
        """The server's, as it stated them in that session, or else at first; None where it never stated any."""
        introduction = connection.handshake.result if connection.handshake else self.profile.introduction
        capabilities = dig(introduction, "capabilities")
        return None if capabilities is None else as_object(capabilities)

    def tool_of(self, call: Call) -> Object:
        """The tool that a call names, as it was last listed before it; empty if it was not, or may have changed."""
        return self._tools.at(call)

    @cached_property
    def _tools(self) -> ToolHistory:
        return ToolHistory(self.connections)

    @cached_property
    def _results(self) -> dict[str, list[Call]]:
        by_method = defaultdict(list)
        for call in self.calls:
            if call.is_request and call.result is not None:
                by_method[call.method].append(call)
        return by_method

    @cached_property
    def _listed(self) -> dict[str, list[Listed]]:
        found: dict[str, dict[str, Listed]] = {method: {} for method in LISTS}  # by each item's JSON
        replies = [page.reply for page in self.results(*LISTS) if page.reply and page.valid]
        for reply in without_repeated_pages(sorted(replies, key=lambda reply: reply.order)):
            page = reply.answers
            assert page
            for listed in listed_on(page, objects(dig(page.result, LISTS[page.method].key))):
                found[page.method].setdefault(json.dumps(listed.item, sort_keys=True), listed)
        return {method: list(items.values()) for method, items in found.items()}


def listed_on(page: Call, items: list[Object]) -> Iterator[Listed]:
    kind = LISTS[page.method]
    return (Listed(item, f"{kind.noun} {str(item.get(kind.name))[:200]}", page) for item in items)


def http_of(call: Call) -> Http:
    assert call.http
    return call.http


def _is_judged(message: Message) -> bool:
    """False for the answer to a call that is disregarded."""
    call = message.answers or (message.call if message.is_response else None)
    return not (call and call.disregarded)


def cached(find: Callable[[Traffic], Found]) -> Callable[[Traffic], Found]:
    """For what many rules go over: it is worked out once."""

    def lookup(traffic: Traffic) -> Found:
        if find not in traffic.cache:
            traffic.cache[find] = find(traffic)
        found: Found = traffic.cache[find]
        return found

    return lookup
