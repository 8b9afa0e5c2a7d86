"""HTTP+SSE: one stream for all that the server says, and an endpoint that only takes messages."""

from mcp_conformance.jsondata import brief
from mcp_conformance.rules.rule import Findings, Violation, rule
from mcp_conformance.rules.server.http_calls import (
    carries_message,
    event_format_flaws,
    event_type_flaws,
    http_calls,
)
from mcp_conformance.rules.traffic import Traffic, http_of
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.events import EVENT_STREAM


def first_gets(traffic: Traffic) -> list[Call]:
    return [call for call in http_calls(traffic) if call is call.connection.calls[0]]


@rule("sse/stream", over=first_gets)
def opens_stream(call: Call, traffic: Traffic) -> Findings:
    """GET opens an event stream."""
    if (call.status, media_type := http_of(call).media_type) != (200, EVENT_STREAM):
        yield f"the stream came with HTTP {call.status} and Content-Type {brief(media_type or None)}"


@rule("sse/endpoint-event", over=first_gets)
def endpoint_event(stream: Call, traffic: Traffic) -> Findings:
    """The endpoint event comes before any message."""
    names = [event.name for event in http_of(stream).events if event.name == "endpoint" or carries_message(event)]
    if names and names[0] != "endpoint":
        yield "a message came before the endpoint event"


@rule("sse/event-format", over=first_gets)
def event_format(stream: Call, traffic: Traffic) -> Findings:
    """Events are complete and well formed."""
    return event_format_flaws(stream, stream.connection.from_server)


@rule("sse/message-events", over=first_gets)
def message_events(stream: Call, traffic: Traffic) -> Findings:
    """Messages come on the stream, in events of type message."""
    yield from event_type_flaws(stream)
    streamed = {event.data for event in http_of(stream).events}
    for call in stream.connection.calls:
        if call.reply and call.result is not None and call.reply.raw not in streamed:
            yield Violation("its result came in reply to the POST, and not on the stream", call)


def needed_posts(traffic: Traffic) -> list[Call]:
    """Those that no server may refuse."""
    valid = [call for call in http_calls(traffic) if call.valid and call.status not in (401, 403)]
    return [call for call in valid if call.method == "notifications/initialized" or call.result is not None]


@rule("sse/post-accepted", over=needed_posts)
def post_accepted(call: Call, traffic: Traffic) -> Findings:
    """A valid POST gets a success status."""
    if not http_of(call).succeeded:
        yield f"got HTTP {call.status}"
