"""Sessions of the handshake era: their ids, and their GET streams."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest

from mcp_conformance.client.requests import NAME_FIELDS
from mcp_conformance.jsondata import dig
from mcp_conformance.rules.rule import Offence, rule
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.rules.wire import NO_STREAM, Trip, progress_token, streams, streams_by_session, trips
from mcp_conformance.spec.revisions import META_PREFIX
from mcp_conformance.transports.events import EVENT_STREAM
from mcp_conformance.transports.record import Exchange, Frame

_NO_SESSION = "the server issues no session ids"
_NO_GET_STREAM = "the server offers no GET stream"
_QUESTIONS = ("sampling/createMessage", "elicitation/create")
# Even in base64, fewer characters than this hold under 48 bits; so do fewer digits.
_FEW_CHARACTERS, _FEW_DIGITS = 8, 14
_PATTERN = 3  # fewer occurrences could be chance


def session_ids(traffic: Traffic) -> list[str]:
    return [transcript.session for transcript in traffic.transcripts if transcript.session is not None]


@rule(
    "sessions/id-characters",
    "A session id has only visible ASCII characters",
    checks="sessions.id-characters",
    over=session_ids,
    absent=_NO_SESSION,
)
def id_characters(session: str, traffic: Traffic) -> Iterator[str]:
    if found := re.search("[^!-~]", session):
        yield f"a session id holds the byte 0x{ord(found[0]):02X}"


@rule(
    "sessions/id-secure",
    "Session ids are unique and hard to guess",
    checks="sessions.id-secure",
    over=lambda traffic: [ids] if len(ids := session_ids(traffic)) > 1 else [],
    absent=f"{_NO_SESSION}, or only one was seen",
)
def id_secure(ids: list[str], traffic: Traffic) -> Iterator[str]:
    varying = ["".join(column) for column in zip_longest(*ids, fillvalue="") if len(set(column)) > 1]
    if len(set(ids)) < len(ids):
        yield "two sessions got the same id"
    elif len(varying) < (_FEW_DIGITS if all(map(str.isdigit, varying)) else _FEW_CHARACTERS):
        yield f"the ids of {len(ids)} sessions differ in only {len(varying)} of their characters"


def first_get(traffic: Traffic) -> list[Trip]:
    """The first that the suite sent as any client would, which no check can have disturbed."""
    plain = [trip for trip in trips(traffic) if not trip.exchange.origin and not trip.exchange.resumes]
    return [trip for trip in plain if trip.http.verb == "GET" and trip.http.status not in (401, 403)][:1]


@rule(
    "sessions/get",
    "GET opens an event stream or gets 405",
    checks="sessions.get",
    over=first_get,
)
def get(trip: Trip, traffic: Traffic) -> Iterator[str]:
    http = trip.http
    if http.status != 405 and not (http.succeeded and http.media_type == EVENT_STREAM):
        yield f"got HTTP {http.status}" + (" with no event stream" if http.succeeded else "")


def first_deletion(traffic: Traffic) -> list[Trip]:
    ending = [trip for trip in trips(traffic) if trip.exchange.origin == "sessions/ended"]
    return [trip for trip in ending if trip.http.verb == "DELETE"][:1]


@rule(
    "sessions/delete", "DELETE succeeds or gets 405", checks="sessions.delete", over=first_deletion, absent=_NO_SESSION
)
def delete(trip: Trip, traffic: Traffic) -> Iterator[str]:
    if not trip.http.succeeded and trip.http.status not in (401, 403, 405):
        yield f"got HTTP {trip.http.status}"


def get_streams(traffic: Traffic) -> list[Trip]:
    return [trip for trip in streams(traffic) if trip.is_listening]


@rule(
    "sessions/get-no-responses",
    "A GET stream carries no response, except that of a request whose stream it resumes",
    checks="sessions.get-no-responses",
    over=lambda traffic: [trip for trip in streams(traffic) if trip.is_listening or trip.exchange.resumes],
    absent=_NO_GET_STREAM,
    implied_by=("sessions/replay-same-stream",),
)
def get_no_responses(trip: Trip, traffic: Traffic) -> Iterator[Offence]:
    resumed = trip.exchange.resumes
    for frame in trip.exchange.frames:
        if frame.is_response and not (resumed and frame.message.get("id") in (resumed.id, None)):
            yield Offence("a response came on a GET stream that was not its own", frame)


@rule(
    "sessions/get-unrelated",
    "What belongs to a running request stays off the GET stream",
    checks="sessions.get-unrelated",
    over=get_streams,
    absent=_NO_GET_STREAM,
    implied_by=("sessions/no-broadcast",),
)
def get_unrelated(trip: Trip, traffic: Traffic) -> Iterator[Offence]:
    # A task goes on after its request has been answered.
    calls = [sent for sent in trip.exchange.transcript.exchanges if "task" not in sent.params]
    watched = {str(sent.progress_token): sent for sent in calls if sent.progress_token is not None}
    for frame in trip.exchange.frames:
        if request := watched.get(str(progress_token(frame))):
            yield Offence("its progress came on the GET stream", frame, request.subject)
    questions = [frame for frame in trip.exchange.frames if frame.method in _QUESTIONS and not _is_of_task(frame)]
    # A server without the fixtures may have reasons of its own to ask, so it takes a pattern.
    in_step = len(questions) >= _PATTERN and all(_came_during(frame, calls) for frame in questions)
    for frame in questions if traffic.lane.gate.carries_fixtures or in_step else ():
        yield Offence("a tool's question came on the GET stream", frame)


def _came_during(frame: Frame, requests: list[Exchange]) -> bool:
    """Whether a tool, prompt or resource was at work that had a stream of its own."""
    return any(
        call.order < frame.order < call.reply.order
        for call in requests
        if call.method in NAME_FIELDS and call.reply and call.http and call.http.streamed
    )


def _is_of_task(frame: Frame) -> bool:
    return dig(frame.params, "_meta", META_PREFIX + "related-task") is not None


@rule(
    "sessions/no-broadcast",
    "No message is sent on two streams",
    checks="sessions.no-broadcast",
    over=streams_by_session,
    absent=NO_STREAM,
)
def no_broadcast(session: list[Trip], traffic: Traffic) -> Iterator[Offence]:
    yield from _mirrored_notifications(session)
    uses = Counter(str(sent.progress_token) for sent in session[0].exchange.transcript.exchanges)
    first_streams: dict[bytes, Trip] = {}
    for trip in session:
        for frame in trip.exchange.frames:
            has_own_id = frame.is_request and trip.sent_header("mcp-session-id")
            is_unique = has_own_id or uses[str(progress_token(frame))] == 1
            if is_unique and first_streams.setdefault(frame.raw, trip) is not trip:
                yield Offence("the same message came on two streams", frame)


def _mirrored_notifications(session: list[Trip]) -> Iterator[Offence]:
    """Notifications may repeat, so it takes a pattern: each that came on both kinds of stream did so equally often."""
    on_get, on_post = Counter[bytes](), Counter[bytes]()
    samples: dict[bytes, Frame] = {}
    for trip in session:
        for frame in trip.exchange.frames:
            if frame.is_notification and progress_token(frame) is None:
                (on_get if trip.is_listening else on_post)[frame.raw] += 1
                samples[frame.raw] = frame
    both = [raw for raw in on_get if raw in on_post]
    if sum(on_get[raw] for raw in both) >= _PATTERN and all(on_get[raw] == on_post[raw] for raw in both):
        yield Offence("each time that it came on a request's stream, it came on the GET stream too", samples[both[0]])
