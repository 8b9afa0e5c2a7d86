"""Streamable HTTP: statuses, content types, and the form of streams."""

from collections.abc import Callable, Iterator

from mcp_conformance.jsondata import brief, dig
from mcp_conformance.rules.rule import rule
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.rules.wire import (
    NO_STREAM,
    Trip,
    event_format_flaws,
    event_type_flaws,
    progress_token,
    request_streams,
    streams,
    trips,
)
from mcp_conformance.transports.events import EVENT_STREAM
from mcp_conformance.transports.record import End


def foreign_refusals(traffic: Traffic) -> list[Trip]:
    """Leaves out those that may have been refused for their Host, their verb or their credentials."""
    return [
        trip
        for trip in trips(traffic)
        if ".invalid" in (trip.sent_header("origin") or "") and not trip.sent_header("host")
        if trip.exchange.result is None and trip.http.status != 401
        if trip.exchange.is_request or trip.http.status not in (*range(200, 300), 404, 405)
        if not trip.http.streamed or trip.exchange.error
    ]


@rule(
    "http/origin-status",
    "A refused Origin gets status 403",
    checks="http.origin-status",
    over=foreign_refusals,
    absent="the server refused no Origin",
    implied_by=("http/origin",),
)
def origin_status(trip: Trip, traffic: Traffic) -> Iterator[str]:
    if trip.http.status != 403:
        yield f"a foreign Origin got HTTP {trip.http.status}"


def answered(traffic: Traffic) -> list[Trip]:
    # The body of an HTTP-level refusal can be of any type.
    return [
        trip
        for trip in trips(traffic)
        if trip.exchange.is_request and trip.exchange.frames and (trip.http.succeeded or trip.exchange.lawful)
    ]


@rule(
    "http/content-type",
    "A request is answered as JSON or as an event stream",
    checks="http.content-type",
    over=answered,
)
def content_type(trip: Trip, traffic: Traffic) -> Iterator[str]:
    actual = EVENT_STREAM if trip.http.streamed else "application/json"
    if trip.exchange.reply and trip.http.media_type != actual:
        yield f"the body is {actual}, but its Content-Type is {brief(trip.http.media_type or None)}"


@rule(
    "http/result-status",
    "A result comes under a success status whose body clients read",
    checks="http.success-status",
    over=lambda traffic: [
        trip for trip in trips(traffic) if trip.exchange.is_request and trip.exchange.result is not None
    ],
    implied_by=("sessions/get-no-responses",),
)
def result_status(trip: Trip, traffic: Traffic) -> Iterator[str]:
    if not trip.http.succeeded or trip.http.status == 202:
        yield f"a result came with HTTP {trip.http.status}"


def one_way_posts(traffic: Traffic) -> list[Trip]:
    posts = [Trip(sent, sent.http) for sent in traffic.exchanges if sent.http and sent.sent and sent.lawful]
    return [trip for trip in posts if not trip.holds_request and (trip.http.status or trip.exchange.end is End.TIMEOUT)]


@rule(
    "http/accepted-status",
    "A notification or response gets 202 and no body, or an error status",
    checks=("http.notification-accepted", "http.response-accepted", "http.refusal-status"),
    over=one_way_posts,
)
def accepted_status(trip: Trip, traffic: Traffic) -> Iterator[str]:
    if trip.http.status < 400 and (trip.http.status != 202 or trip.http.body):
        yield f"got {trip.exchange.outcome}" + (" and a body" if trip.http.body else "")


def error_status_rule(name: str, cause: str, code: int, status: int, applies: Callable[[Trip, Traffic], bool]) -> None:
    def refusals(traffic: Traffic) -> list[Trip]:
        coded = [trip for trip in trips(traffic) if dig(trip.exchange.error, "code") == code]
        return [trip for trip in coded if trip.exchange.is_request and applies(trip, traffic)]

    @rule(
        f"http/{name}-status",
        f"The error for {cause} comes under status {status}",
        checks=f"http.{name}-status",
        over=refusals,
        absent=f"no request was refused for {cause}",
    )
    def has_status(trip: Trip, traffic: Traffic) -> Iterator[str]:
        if trip.http.status != status:
            yield f"got {trip.exchange.outcome}"


def is_unknown_method(trip: Trip, traffic: Traffic) -> bool:
    # Some servers use this code for an unknown tool, too.
    return trip.exchange.lawful and trip.exchange.method != "tools/call" and not traffic.results(trip.exchange.method)


def lacks_meta(trip: Trip, traffic: Traffic) -> bool:
    lacking = None in (trip.exchange.meta("protocolVersion"), trip.exchange.meta("clientCapabilities"))
    return lacking and trip.sent_header("mcp-protocol-version") == traffic.revision


error_status_rule("unknown-method", "an unknown method", -32601, 404, is_unknown_method)
error_status_rule("missing-meta", "a missing _meta field", -32602, 400, lacks_meta)
error_status_rule("missing-capability", "a missing client capability", -32021, 400, lambda trip, traffic: True)
error_status_rule("unsupported-version", "an unsupported version", -32022, 400, lambda trip, traffic: True)


@rule(
    "http/no-session-id",
    "No session id comes with the answer to a stateless request",
    checks="http.session-id-ignored",
    over=lambda traffic: [
        trip
        for trip in trips(traffic)
        if trip.exchange.result and trip.exchange.meta("protocolVersion") == traffic.revision
        if trip.sent_header("mcp-protocol-version") == traffic.revision
    ],
)
def no_session_id(trip: Trip, traffic: Traffic) -> Iterator[str]:
    if "mcp-session-id" in trip.http.headers:
        yield "the response has an Mcp-Session-Id header"


@rule(
    "http/event-format",
    "Events are complete and well formed",
    checks="http.event-format",
    over=streams,
    absent=NO_STREAM,
)
def event_format(trip: Trip, traffic: Traffic) -> Iterator[str]:
    yield from event_format_flaws(trip, trip.exchange.frames)


@rule(
    "http/event-type",
    "Messages travel in events of type message",
    checks="http.event-type",
    over=streams,
    absent=NO_STREAM,
)
def event_type(trip: Trip, traffic: Traffic) -> Iterator[str]:
    yield from event_type_flaws(trip)


@rule(
    "http/stream-ends",
    "A request's stream ends after its response",
    checks="http.stream-ends",
    # Not resumed ones: whether those end can depend on a race between the response and the resumption.
    over=request_streams,
    absent=NO_STREAM,
    implied_by=("sessions/get-no-responses", "progress/stops"),
)
def stream_ends(trip: Trip, traffic: Traffic) -> Iterator[str]:
    request = trip.exchange
    late = [frame for frame in trip.exchange.frames if request.reply and frame.order > request.reply.order]
    if trip.http.lingered:
        yield "the stream stayed open after the response"
    elif method := next((frame.method for frame in late if frame.method), None):
        yield f"the stream went on after the response, with {brief(method)}"


@rule(
    "http/stream-related",
    "A request's stream carries nothing that belongs to another request",
    checks="http.stream-related",
    over=request_streams,
    absent=NO_STREAM,
    implied_by=("sessions/no-broadcast",),
)
def stream_related(trip: Trip, traffic: Traffic) -> Iterator[str]:
    exchange = trip.exchange
    for frame in exchange.frames:
        if frame.answers and frame.answers is not exchange:
            yield "its stream carried the response to another request"
    strange = [token for token in map(progress_token, exchange.frames) if token not in (None, exchange.progress_token)]
    # A token that no request gave is for the checks of progress to report.
    if any(token == other.progress_token for token in set(strange) for other in traffic.exchanges):
        yield "its stream carried the progress of another request"


@rule(
    "http/no-buffering",
    "An event stream comes with X-Accel-Buffering: no",
    checks="http.no-buffering",
    # A proxy that obeys this header also removes it.
    over=lambda traffic: request_streams(traffic) if traffic.lane.endpoint.local else [],
    absent=f"{NO_STREAM}, or a proxy may stand in front of it",
)
def no_buffering(trip: Trip, traffic: Traffic) -> Iterator[str]:
    if trip.http.headers.get("x-accel-buffering", "").lower() != "no":
        yield "the stream came without X-Accel-Buffering: no"
