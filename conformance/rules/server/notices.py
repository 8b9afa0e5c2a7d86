"""The server's notifications, each with what the suite had asked for by the time that it came."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from mcp_conformance.jsondata import Json, Object, as_object, dig, equal
from mcp_conformance.rules.traffic import Traffic, cached
from mcp_conformance.spec.revisions import META_PREFIX
from mcp_conformance.wire.conversation import Call, Connection, Message

CANCELLED = "notifications/cancelled"


@dataclass
class Notification:
    message: Message
    connection: Connection
    asked: list[Call]  # all on its connection that the rule takes an interest in, earlier or later

    @property
    def earlier(self) -> list[Call]:
        return [sent for sent in self.asked if sent.order < self.message.order]

    @property
    def stream(self) -> Call | None:
        """What its own HTTP response answers. None on the other transports, where that is only a guess."""
        carrier = self.message.call if self.connection.transport == "http" else None
        return carrier and (carrier.resumes or carrier)

    def follows(self, reply: Message | None) -> bool:
        """Whether it was surely sent after the reply. Separate HTTP streams have no order between them."""
        if not reply or self.message.order < reply.order:
            return False
        return not self.stream or self.message.call is reply.call or self.stream.order > reply.order


def notices(
    traffic: Traffic, methods: Iterable[str], interest: Callable[[Call], object] = lambda sent: False
) -> list[Notification]:
    found = []
    for connection, messages in _notifications(traffic).items():
        if wanted := [message for message in messages if message.method in methods]:
            asked = list(filter(interest, connection.calls))
            found += [Notification(message, connection, asked) for message in wanted]
    return found


@cached
def _notifications(traffic: Traffic) -> dict[Connection, list[Message]]:
    found = {}
    for connection in traffic.connections:
        messages = _stateless_messages(connection, traffic) if traffic.profile.stateless else connection.from_server
        found[connection] = [message for message in messages if message.is_notification]
    return found


def _stateless_messages(connection: Connection, traffic: Traffic) -> Iterator[Message]:
    """Leaves out what a server of both eras may have sent under the older rules."""
    if connection.transport == "http":
        yield from (message for message in connection.from_server if message.call and _is_stateless(message.call))
        return
    undecided = traffic.profile.has_handshake
    for message in connection.from_server:
        if (sent := message.answers) and sent.result is not None:
            if sent.method == "initialize":
                return
            undecided = undecided and not _is_stateless(sent)
        if not undecided or subscription_id(message) is not None:
            yield message


def _is_stateless(call: Call) -> bool:
    return bool(call.meta("protocolVersion") == call.connection.revision)


def subscription_id(message: Message) -> Json:
    return dig(message.params, "_meta", META_PREFIX + "subscriptionId")


def declared(connection: Connection, traffic: Traffic) -> Object | None:
    """The server's capabilities on that connection; None where it never stated any."""
    introduction = connection.handshake.result if connection.handshake else traffic.profile.introduction
    capabilities = dig(introduction, "capabilities")
    return None if capabilities is None else as_object(capabilities)


@dataclass
class Cancellation:
    """A request that the suite cancelled with a notification while it was open."""

    request: Call
    notice: Call
    taken_in: Message | None  # the first reply to a later request, which shows that the server has read the notice


def cancellations(connection: Connection) -> list[Cancellation]:
    found = []
    calls = connection.calls
    for index, notice in enumerate(calls):
        if notice.method != CANCELLED or not notice.valid:
            continue
        wanted = notice.params.get("requestId")
        request = next((sent for sent in calls[index::-1] if sent.is_request and equal(sent.id, wanted)), None)
        if request and not (request.reply and request.reply.order < notice.order):
            later = (sent.reply for sent in calls[index:] if sent.is_request and sent.reply)
            found.append(Cancellation(request, notice, next(later, None)))
    return found
