"""What the rules of the HTTP transports go over: exchanges whose response began, and their streams."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from mcp_conformance.jsondata import brief, dig
from mcp_conformance.rules.traffic import Traffic, remembered
from mcp_conformance.transports.events import has_default_type
from mcp_conformance.transports.frames import decode
from mcp_conformance.transports.record import End, Event, Exchange, Flaw, Frame, Http

NO_STREAM = "the server answered nothing with an event stream"


@dataclass
class Trip:
    """An exchange that got an HTTP status."""

    exchange: Exchange
    http: Http

    @property
    def subject(self) -> str:
        return self.exchange.subject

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
        message = self.exchange.message
        parts = message if isinstance(message, list) else [message]
        return any(dig(part, "method") and "id" in part for part in parts)


@remembered
def trips(traffic: Traffic) -> list[Trip]:
    return [Trip(sent, sent.http) for sent in traffic.exchanges if sent.http and sent.http.status]


@remembered
def streams(traffic: Traffic) -> list[Trip]:
    return [trip for trip in trips(traffic) if trip.http.streamed and trip.http.succeeded]


def request_streams(traffic: Traffic) -> list[Trip]:
    return [trip for trip in streams(traffic) if trip.exchange.is_request]


def streams_by_session(traffic: Traffic) -> list[list[Trip]]:
    """Without the resumed ones, which may repeat what was sent before."""
    sessions = defaultdict(list)
    for trip in streams(traffic):
        if trip.last_event_id is None:
            session = trip.http.headers.get("mcp-session-id") or trip.sent_header("mcp-session-id")
            sessions[trip.exchange.transcript, session].append(trip)
    return list(sessions.values())


def hung_up(traffic: Traffic) -> set[Exchange]:
    """The requests whose stream the server closed without a response, which no resumption brought either."""
    resumed = {sent.resumes for sent in traffic.exchanges}
    unanswered = [trip.exchange for trip in request_streams(traffic) if not trip.exchange.reply]
    return {
        sent
        for sent in unanswered
        if sent.end in (End.COMPLETE, End.DIED) or (sent.end is End.TIMEOUT and sent in resumed)
    }


def progress_token(frame: Frame) -> str | int | None:
    token = frame.params.get("progressToken")
    return token if frame.method == "notifications/progress" and isinstance(token, str | int) else None


def holds_message(event: Event) -> bool:
    return bool(event.data and decode(event.data)[0].message)


def event_format_flaws(trip: Trip, frames: list[Frame]) -> Iterator[str]:
    """`frames` are those that the stream carried."""
    for frame in frames:
        if Flaw.JUNK in frame.flaws:
            yield f"an event's data is no message: {frame.flaws[Flaw.JUNK]}"
    for event in trip.http.events:
        # A stream may break off anywhere, so only a whole message shows that the blank line was forgotten.
        if not event.finished and trip.exchange.end is End.COMPLETE and holds_message(event):
            yield "no blank line ends its last event, so clients drop it"
        if any(line.lstrip().startswith((b"{", b"}", b'"')) for line in event.strays):
            yield 'a line of JSON does not start with "data:"'


def event_type_flaws(trip: Trip) -> Iterator[str]:
    for event in trip.http.events:
        if not has_default_type(event) and holds_message(event):
            yield f"a message came in an event of type {brief(event.name)}"
