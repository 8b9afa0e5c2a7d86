"""A party's notifications, each with the requests that could have caused it."""

from bisect import bisect
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass

from mcp_conformance.rules.common.shapes import is_in_revision
from mcp_conformance.rules.rule import Violation
from mcp_conformance.rules.traffic import Traffic, cached
from mcp_conformance.wire.conversation import Call, Connection, Message

CANCELLED = "notifications/cancelled"
PROGRESS = "notifications/progress"


@dataclass
class Notification:
    message: Message
    requests: list[Call]  # all that the rule cares about on its connection, in order
    count_before: int  # of those
    open_requests: list[Call]  # those before it that had no response yet

    def latest_first(self) -> Iterator[Call]:
        """The requests that came before it."""
        return (self.requests[index] for index in reversed(range(self.count_before)))

    @property
    def stream(self) -> Call | None:
        """The call on whose HTTP response it came. None on the other transports, where that is only a guess."""
        message = self.message
        call = message.call if message.connection.transport == "http" and message.sender == "server" else None
        return call and (call.resumes or call)

    def follows(self, reply: Message | None) -> bool:
        """Whether it was certainly sent after the reply. Separate HTTP requests and streams have no order."""
        if not reply or self.message.order < reply.order:
            return False
        if self.message.sender == "client":
            return self.message.connection.transport == "stdio"
        return not self.stream or self.message.call is reply.call or self.stream.order > reply.order

    def violation(self, text: str) -> Violation:
        return Violation(text, self.message)


def notifications(
    traffic: Traffic, methods: Container[str], is_relevant: Callable[[Call], object] = lambda request: False
) -> list[Notification]:
    found = []
    for connection, messages in _by_connection(traffic).items():
        wanted = [message for message in messages if message.method in methods]
        if not wanted:
            continue
        requests = list(filter(is_relevant, connection.calls_to(traffic.party)))
        seen, pending = 0, list[Call]()
        for message in wanted:
            count = bisect(requests, message.order, key=lambda request: request.order)
            pending = [
                each for each in pending + requests[seen:count] if not each.reply or each.reply.order > message.order
            ]
            found.append(Notification(message, requests, count, pending))
            seen = count
    return found


@cached
def _by_connection(traffic: Traffic) -> dict[Connection, list[Message]]:
    found = {}
    for each in traffic.connections:
        both_eras = traffic.party == "server" and each.stateless
        messages = _stateless_messages(each, traffic) if both_eras else each.sent_by(traffic.party)
        found[each] = [message for message in messages if message.is_notification]
    return found


def _stateless_messages(connection: Connection, traffic: Traffic) -> Iterator[Message]:
    """Leaves out what a server of both eras may have sent under the older rules."""
    if connection.transport == "http":
        yield from (message for message in connection.from_server if message.call and is_in_revision(message.call))
        return
    undecided = traffic.profile.has_handshake
    for message in connection.from_server:
        if (request := message.answers) and request.result is not None:
            if request.method == "initialize":
                return
            undecided = undecided and not is_in_revision(request)
        if not undecided or message.meta("subscriptionId") is not None:
            yield message
