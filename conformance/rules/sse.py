"""HTTP+SSE: one stream for all that the server says, and an endpoint that only takes messages."""

from collections.abc import Iterator

from mcp_conformance.jsondata import brief
from mcp_conformance.rules.rule import Offence, rule
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.rules.wire import Trip, event_format_flaws, event_type_flaws, holds_message, trips
from mcp_conformance.transports.events import EVENT_STREAM


def connections(traffic: Traffic) -> list[Trip]:
    return [trip for trip in trips(traffic) if trip.exchange is trip.exchange.transcript.exchanges[0]]


@rule("sse/stream", "GET opens an event stream", checks="sse.stream", over=connections)
def stream(trip: Trip, traffic: Traffic) -> Iterator[str]:
    if (trip.http.status, trip.http.media_type) != (200, EVENT_STREAM):
        yield f"the stream came with HTTP {trip.http.status} and Content-Type {brief(trip.http.media_type or None)}"


@rule(
    "sse/endpoint-event", "The endpoint event comes before any message", checks="sse.endpoint-event", over=connections
)
def endpoint_event(trip: Trip, traffic: Traffic) -> Iterator[str]:
    if next(event for event in trip.http.events if event.name == "endpoint" or holds_message(event)).name != "endpoint":
        yield "a message came before the endpoint event"


@rule("sse/event-format", "Events are complete and well formed", checks="sse.event-format", over=connections)
def event_format(trip: Trip, traffic: Traffic) -> Iterator[str]:
    yield from event_format_flaws(trip, trip.exchange.transcript.frames)


@rule(
    "sse/message-events",
    "Messages come on the stream, in events of type message",
    checks="sse.message-events",
    over=connections,
)
def message_events(trip: Trip, traffic: Traffic) -> Iterator[str | Offence]:
    yield from event_type_flaws(trip)
    streamed = {event.data for event in trip.http.events}
    for sent in trip.exchange.transcript.exchanges:
        if sent.reply and sent.result is not None and sent.reply.raw not in streamed:
            yield Offence("its result came in reply to the POST, and not on the stream", sent)


def needed_posts(traffic: Traffic) -> list[Trip]:
    """Those that no server may turn away."""
    lawful = [trip for trip in trips(traffic) if trip.exchange.lawful and trip.http.status not in (401, 403)]
    return [
        trip
        for trip in lawful
        if trip.exchange.method == "notifications/initialized" or trip.exchange.result is not None
    ]


@rule("sse/post-accepted", "A valid POST gets a success status", checks="sse.post-accepted", over=needed_posts)
def post_accepted(trip: Trip, traffic: Traffic) -> Iterator[str]:
    if not trip.http.succeeded:
        yield f"got HTTP {trip.http.status}"
