"""Streams that can be resumed: the ids of their events, priming, and what is replayed."""

from collections.abc import Iterator

from mcp_conformance.rules.rule import Violation, rule
from mcp_conformance.rules.server.transactions import (
    NO_STREAM,
    HttpTransaction,
    holds_message,
    request_streams,
    streams,
    streams_by_session,
)
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.wire.events import has_default_type, retry_seconds
from mcp_conformance.wire.records import End

_NO_EVENT_IDS = "the server gives its events no ids"


def has_event_ids(transaction: HttpTransaction) -> bool:
    return any(event.id for event in transaction.http.events)


@rule(
    "sessions/event-id-unique",
    "No event id is used twice in a session",
    checks="sessions.event-id-unique",
    over=lambda traffic: [session for session in streams_by_session(traffic) if any(map(has_event_ids, session))],
    absent=_NO_EVENT_IDS,
)
def event_id_unique(session: list[HttpTransaction], traffic: Traffic) -> Iterator[Violation]:
    first_streams: dict[str, HttpTransaction] = {}
    for transaction in session:
        for event in transaction.http.events:
            if not event.id or not event.finished:
                continue
            # A block without data only restates how far its own stream has come.
            if event.id in first_streams and (event.data or first_streams[event.id] is not transaction):
                yield Violation(
                    f"an event has the same id as one on the stream of {first_streams[event.id].label}",
                    transaction.call,
                )
            first_streams.setdefault(event.id, transaction)


@rule(
    "sessions/resumed-event-ids",
    "A resumed stream gives no new message the id of an earlier event",
    checks="sessions.event-id-unique",
    over=lambda traffic: [
        transaction for transaction in streams(traffic) if transaction.call.resumes and has_event_ids(transaction)
    ],
    absent="no stream had to be resumed",
    implied_by=("sessions/event-id-unique",),
)
def resumed_event_ids(transaction: HttpTransaction, traffic: Traffic) -> Iterator[str]:
    before = transaction.call.resumes.http if transaction.call.resumes else None
    events = before.events if before else []
    earlier = {event.id: event.data for event in reversed(events) if event.id and event.finished}
    # A replayed event rightly keeps its id.
    for event in transaction.http.events:
        if event.id in earlier and event.finished and event.data and event.data != earlier[event.id]:
            yield "a message has the id of another event, from before the stream was resumed"


@rule(
    "sessions/replay-after-cursor",
    "A resumed stream repeats nothing up to its Last-Event-ID",
    checks="sessions.replay-after-cursor",
    over=lambda traffic: [transaction for transaction in streams(traffic) if transaction.last_event_id],
    absent="no stream was resumed",
    implied_by=("sessions/event-id-unique", "sessions/resumed-event-ids"),
)
def replay_after_cursor(transaction: HttpTransaction, traffic: Traffic) -> Iterator[str]:
    if any(event.id == transaction.last_event_id and holds_message(event) for event in transaction.http.events):
        yield "it brought again the message that Last-Event-ID names"


def agreed_streams(traffic: Traffic) -> list[HttpTransaction]:
    """Until `initialize` is answered, the server cannot know whether the client can read a priming event."""
    return [
        transaction
        for transaction in streams(traffic)
        if transaction.call.valid and transaction.call.method != "initialize"
    ]


@rule(
    "sessions/priming-event",
    "A stream that can be resumed opens with an event that has an id and empty data",
    checks="sessions.priming-event",
    over=lambda traffic: [
        transaction
        for transaction in agreed_streams(traffic)
        if transaction.call.is_request and has_event_ids(transaction)
    ],
    absent=_NO_EVENT_IDS,
)
def priming_event(transaction: HttpTransaction, traffic: Traffic) -> Iterator[str]:
    first = next(event for event in transaction.http.events if event.id or (event.data and has_default_type(event)))
    if first.data and first.data.strip():
        yield "its stream opened with a message, and no priming event"


@rule(
    "sessions/no-early-priming",
    "Clients of older revisions get no event with empty data",
    checks="sessions.no-early-priming",
    over=agreed_streams,
    absent=NO_STREAM,
)
def no_early_priming(transaction: HttpTransaction, traffic: Traffic) -> Iterator[str]:
    if any(event.data == b"" and has_default_type(event) and event.finished for event in transaction.http.events):
        yield "its stream has an event with empty data"


def closed_early(traffic: Traffic) -> list[HttpTransaction]:
    resumed = {sent.resumes for sent in traffic.calls if sent.resumes and sent.received}
    return [
        transaction
        for transaction in request_streams(traffic)
        if transaction.call in resumed and transaction.call.end is End.COMPLETE
    ]


@rule(
    "sessions/retry-before-close",
    "A connection that is closed before its response first gets a retry field",
    checks="sessions.retry-before-close",
    over=closed_early,
    absent="the server closed no stream before its response",
)
def retry_before_close(transaction: HttpTransaction, traffic: Traffic) -> Iterator[str]:
    if not any(retry_seconds(event) is not None for event in transaction.http.events):
        yield "the connection was closed with no retry field of whole milliseconds"
