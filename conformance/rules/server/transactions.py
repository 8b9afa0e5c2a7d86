"""What the rules of the HTTP transports go over: calls whose response began, and their streams."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from mcp_conformance.jsondata import brief, dig
from mcp_conformance.rules.traffic import Traffic, cached
from mcp_conformance.wire.conversation import Call, Http, Message
from mcp_conformance.wire.decoding import Defect, decode
from mcp_conformance.wire.events import Event, has_default_type
from mcp_conformance.wire.records import End

NO_STREAM = "the server answered nothing with an event stream"


@dataclass
class HttpTransaction:
    """A call that got an HTTP status."""

    call: Call
    http: Http

    @property
    def label(self) -> str:
        return self.call.label

    def sent_header(self, name: str) -> str | None:
        return next((value for key, value in self.http.sent_headers.items() if key.lower() == name), None)

    @property
    def last_event_id(self) -> str | None:
        """Where it resumes a stream."""
        return self.sent_header("last-event-id")

    @property
    def is_listening(self) -> bool:
        return self.http.verb == "GET" and self.last_event_id is None

    @property
    def holds_request(self) -> bool:
        message = self.call.data
        parts = message if isinstance(message, list) else [message]
        return any(dig(part, "method") and "id" in part for part in parts)


@cached
def transactions(traffic: Traffic) -> list[HttpTransaction]:
    return [HttpTransaction(sent, sent.http) for sent in traffic.calls if sent.http and sent.http.status]


@cached
def streams(traffic: Traffic) -> list[HttpTransaction]:
    return [
        transaction for transaction in transactions(traffic) if transaction.http.streamed and transaction.http.succeeded
    ]


def request_streams(traffic: Traffic) -> list[HttpTransaction]:
    return [transaction for transaction in streams(traffic) if transaction.call.is_request]


def streams_by_session(traffic: Traffic) -> list[list[HttpTransaction]]:
    """Without the resumed ones, which may repeat what was sent before."""
    sessions = defaultdict(list)
    for transaction in streams(traffic):
        if transaction.last_event_id is None:
            session = transaction.http.headers.get("mcp-session-id") or transaction.sent_header("mcp-session-id")
            sessions[transaction.call.connection, session].append(transaction)
    return list(sessions.values())


def hung_up(traffic: Traffic) -> set[Call]:
    """The requests whose stream the server closed without a response, which no resumption brought either."""
    resumed = {sent.resumes for sent in traffic.calls}
    unanswered = [transaction.call for transaction in request_streams(traffic) if not transaction.call.reply]
    return {
        sent
        for sent in unanswered
        if sent.end in (End.COMPLETE, End.DIED) or (sent.end is End.TIMEOUT and sent in resumed)
    }


def progress_token(message: Message) -> str | int | None:
    token = message.params.get("progressToken")
    return token if message.method == "notifications/progress" and isinstance(token, str | int) else None


def holds_message(event: Event) -> bool:
    return bool(event.data and decode(event.data)[0].data)


def event_format_flaws(transaction: HttpTransaction, messages: list[Message]) -> Iterator[str]:
    """`messages` are those that the stream carried."""
    for message in messages:
        if Defect.JUNK in message.defects:
            yield f"an event's data is no message: {message.defects[Defect.JUNK]}"
    for event in transaction.http.events:
        # A stream may break off anywhere, so only a whole message shows that the blank line was forgotten.
        if not event.finished and transaction.call.end is End.COMPLETE and holds_message(event):
            yield "no blank line ends its last event, so clients drop it"
        if any(line.lstrip().startswith((b"{", b"}", b'"')) for line in event.strays):
            yield 'a line of JSON does not start with "data:"'


def event_type_flaws(transaction: HttpTransaction) -> Iterator[str]:
    for event in transaction.http.events:
        if not has_default_type(event) and holds_message(event):
            yield f"a message came in an event of type {brief(event.name)}"
