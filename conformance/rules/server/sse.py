"""HTTP+SSE: one stream for all that the server says, and an endpoint that only takes messages."""

from collections.abc import Iterator

from mcp_conformance.jsondata import brief
from mcp_conformance.rules.rule import Violation, rule
from mcp_conformance.rules.server.transactions import (
    HttpTransaction,
    event_format_flaws,
    event_type_flaws,
    holds_message,
    transactions,
)
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.wire.events import EVENT_STREAM


def connections(traffic: Traffic) -> list[HttpTransaction]:
    return [
        transaction for transaction in transactions(traffic) if transaction.call is transaction.call.connection.calls[0]
    ]


@rule("sse/stream", "GET opens an event stream", checks="sse.stream", over=connections)
def stream(transaction: HttpTransaction, traffic: Traffic) -> Iterator[str]:
    if (transaction.http.status, transaction.http.media_type) != (200, EVENT_STREAM):
        media_type = brief(transaction.http.media_type or None)
        yield f"the stream came with HTTP {transaction.http.status} and Content-Type {media_type}"


@rule(
    "sse/endpoint-event", "The endpoint event comes before any message", checks="sse.endpoint-event", over=connections
)
def endpoint_event(transaction: HttpTransaction, traffic: Traffic) -> Iterator[str]:
    if (
        next(event for event in transaction.http.events if event.name == "endpoint" or holds_message(event)).name
        != "endpoint"
    ):
        yield "a message came before the endpoint event"


@rule("sse/event-format", "Events are complete and well formed", checks="sse.event-format", over=connections)
def event_format(transaction: HttpTransaction, traffic: Traffic) -> Iterator[str]:
    yield from event_format_flaws(transaction, transaction.call.connection.from_server)


@rule(
    "sse/message-events",
    "Messages come on the stream, in events of type message",
    checks="sse.message-events",
    over=connections,
)
def message_events(transaction: HttpTransaction, traffic: Traffic) -> Iterator[str | Violation]:
    yield from event_type_flaws(transaction)
    streamed = {event.data for event in transaction.http.events}
    for sent in transaction.call.connection.calls:
        if sent.reply and sent.result is not None and sent.reply.raw not in streamed:
            yield Violation("its result came in reply to the POST, and not on the stream", sent)


def needed_posts(traffic: Traffic) -> list[HttpTransaction]:
    """Those that no server may turn away."""
    valid = [
        transaction
        for transaction in transactions(traffic)
        if transaction.call.valid and transaction.http.status not in (401, 403)
    ]
    return [
        transaction
        for transaction in valid
        if transaction.call.method == "notifications/initialized" or transaction.call.result is not None
    ]


@rule("sse/post-accepted", "A valid POST gets a success status", checks="sse.post-accepted", over=needed_posts)
def post_accepted(transaction: HttpTransaction, traffic: Traffic) -> Iterator[str]:
    if not transaction.http.succeeded:
        yield f"got HTTP {transaction.http.status}"
