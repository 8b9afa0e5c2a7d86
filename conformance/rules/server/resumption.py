"""Streams that can be resumed: the ids of their events, priming, and what is replayed."""

from mcp_conformance.jsondata import brief
from mcp_conformance.rules.rule import Findings, Violation, rule
from mcp_conformance.rules.server.http_calls import (
    NO_STREAM,
    carries_message,
    is_listening,
    resumed_from,
    streams,
    streams_by_session,
)
from mcp_conformance.rules.traffic import Traffic, http_of
from mcp_conformance.wire.conversation import Call, Connection
from mcp_conformance.wire.events import Event, has_default_type, retry_seconds
from mcp_conformance.wire.records import End

_NO_EVENT_IDS = "the server gives its events no ids"


def events_with_ids(stream: Call) -> list[Event]:
    return [event for event in http_of(stream).events if event.id and event.finished]


@rule(
    "sessions/event-id-unique",
    over=lambda traffic: [session for session in streams_by_session(traffic) if any(map(events_with_ids, session))],
    absent=_NO_EVENT_IDS,
)
def event_id_unique(session: list[Call], traffic: Traffic) -> Findings:
    """No event id is used twice in a session."""
    first_streams: dict[str | None, Call] = {}
    for stream in session:
        for event in events_with_ids(stream):
            # A block without data only restates how far its own stream has come.
            if (first := first_streams.get(event.id)) and (event.data or first is not stream):
                yield Violation(f"an event has the same id as one on the stream of {first.label}", stream)
            first_streams.setdefault(event.id, stream)


@rule(
    "sessions/resumed-event-ids",
    checks="sessions.event-id-unique",
    over=lambda traffic: [stream for stream in streams(traffic) if stream.resumes and events_with_ids(stream)],
    absent="no stream had to be resumed",
    implied_by="sessions/event-id-unique",
)
def resumed_event_ids(stream: Call, traffic: Traffic) -> Findings:
    """A resumed stream gives no new message the id of an earlier event."""
    earlier = {event.id: event.data for event in reversed(events_with_ids(stream.resumes or stream))}
    for event in events_with_ids(stream):
        if event.data and earlier.get(event.id, event.data) != event.data:  # a replayed event keeps its id
            yield f"a message has the id {brief(event.id)} of another event, from before the stream was resumed"


@rule(
    "sessions/replay-after-cursor",
    over=lambda traffic: list(filter(resumed_from, streams(traffic))),
    absent="no stream was resumed",
    implied_by=("sessions/event-id-unique", "sessions/resumed-event-ids"),
)
def replay_after_cursor(stream: Call, traffic: Traffic) -> Findings:
    """A resumed stream repeats nothing up to its Last-Event-ID."""
    if any(event.id == resumed_from(stream) and carries_message(event) for event in events_with_ids(stream)):
        yield "it brought again the message that Last-Event-ID names"


def later_streams(traffic: Traffic) -> list[Call]:
    """Until `initialize` is answered, the server cannot know whether the client can read a priming event."""
    return [stream for stream in streams(traffic) if stream.valid and stream.method != "initialize"]


@rule(
    "sessions/priming-event",
    over=lambda traffic: [stream for stream in later_streams(traffic) if stream.is_request and events_with_ids(stream)],
    absent=_NO_EVENT_IDS,
)
def priming_event(stream: Call, traffic: Traffic) -> Findings:
    """A stream that can be resumed opens with an event that has an id and empty data."""
    first = next(event for event in http_of(stream).events if event.id or (event.data and has_default_type(event)))
    if first.data and first.data.strip():
        yield "its stream opened with a message, and no priming event"


@rule("sessions/no-early-priming", over=later_streams, absent=NO_STREAM)
def no_early_priming(stream: Call, traffic: Traffic) -> Findings:
    """Clients of older revisions get no event with empty data."""
    if any(event.data == b"" and has_default_type(event) and event.finished for event in http_of(stream).events):
        yield "its stream has an event with empty data"


def closed_early(traffic: Traffic) -> list[Call]:
    resumed = {call.resumes for call in traffic.calls if call.received}
    early = [stream for stream in streams(traffic) if stream in resumed]
    early += filter(None, map(_get_stream_still_needed, traffic.connections))
    return [stream for stream in early if stream.end is End.COMPLETE]


def _get_stream_still_needed(connection: Connection) -> Call | None:
    """A session's first GET stream, if it can be resumed, and the session went on without it or a replacement."""
    bodiless = [call for call in connection.calls if not call.sent and not call.resumes]
    if not (bodiless and bodiless[0].status and is_listening(bodiless[0]) and events_with_ids(bodiless[0])):
        return None
    ended = http_of(bodiless[0]).ended
    went_on = any(call.result is not None and call.started > ended for call in connection.calls)
    return bodiless[0] if went_on and all(call.started > ended for call in bodiless[1:]) else None


@rule("sessions/retry-before-close", over=closed_early, absent="the server closed no stream early")
def retry_before_close(stream: Call, traffic: Traffic) -> Findings:
    """A connection that is closed before its stream is finished first gets a retry field."""
    if all(retry_seconds(event) is None for event in http_of(stream).events):
        yield "the connection was closed with no retry field of whole milliseconds"
