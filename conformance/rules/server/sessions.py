"""Sessions of the handshake era: their ids, and their GET streams."""

import re
from bisect import bisect
from collections import Counter
from itertools import zip_longest

from mcp_conformance.jsondata import hashable
from mcp_conformance.rules.rule import Findings, Violation, rule, together
from mcp_conformance.rules.server.client_features import ELICIT, SAMPLE
from mcp_conformance.rules.server.http_calls import (
    NO_STREAM,
    http_calls,
    is_listening,
    reported_token,
    resumed_from,
    streams,
    streams_by_session,
)
from mcp_conformance.rules.traffic import Traffic, http_of
from mcp_conformance.wire.conversation import Call, Message
from mcp_conformance.wire.events import EVENT_STREAM
from mcp_conformance.wire.mirroring import NAME_FIELDS

_NO_SESSION = "the server issues no session ids"
_NO_GET_STREAM = "the server offers no GET stream"
# Even in base64, fewer characters than this hold under 48 bits; so do fewer digits.
_FEW_CHARACTERS, _FEW_DIGITS = 8, 14
_MIN_OCCURRENCES = 3  # fewer could be chance


def session_ids(traffic: Traffic) -> list[str]:
    return [connection.session for connection in traffic.connections if connection.session is not None]


@rule("sessions/id-characters", over=session_ids, absent=_NO_SESSION)
def id_characters(session: str, traffic: Traffic) -> Findings:
    """A session id has only visible ASCII characters."""
    if found := re.search("[^!-~]", session):
        yield f"a session id holds the byte 0x{ord(found[0]):02X}"


@rule(
    "sessions/id-secure",
    over=lambda traffic: [ids] if len(ids := session_ids(traffic)) > 1 else [],
    absent=f"{_NO_SESSION}, or only one was seen",
)
def id_secure(ids: list[str], traffic: Traffic) -> Findings:
    """Session ids are unique and hard to guess."""
    varying = ["".join(column) for column in zip_longest(*ids, fillvalue="") if len(set(column)) > 1]
    if len(set(ids)) < len(ids):
        yield "two sessions got the same id"
    elif len(varying) < (_FEW_DIGITS if all(map(str.isdigit, varying)) else _FEW_CHARACTERS):
        yield f"the ids of {len(ids)} sessions differ in only {len(varying)} of their characters"


def _ordinary(verb: str, traffic: Traffic) -> list[Call]:
    """The requests without a body that were sent as any client would, and were not refused over credentials."""
    return [
        call
        for call in http_calls(traffic)
        if (http_of(call).verb, http_of(call).sent_header("mcp-session-id")) == (verb, call.connection.session)
        if call.valid and call.connection.handshake and not resumed_from(call) and call.status not in (401, 403)
        if not _met_ended_session(call)
    ]


def _met_ended_session(call: Call) -> bool:
    """A server may end a session at any time, and must then give 404 to all of its requests."""
    if call.status != 404 or _session_went_on(call):
        return False
    return any(each.status == 404 for each in call.connection.calls if each.is_request and each.valid)


def _session_went_on(call: Call) -> bool:
    """Whether a request that was sent after this one had its response got a result."""
    answered = http_of(call).responses[-1].time
    return any(each.valid and each.result is not None and each.started > answered for each in call.connection.calls)


def _first_gets(traffic: Traffic) -> list[Call]:
    """A second stream may be refused, so of other sessions only the first GET counts, and only if they outlived it."""
    gets = _ordinary("GET", traffic)
    later = [call for call in gets[1:] if call.connection.session and _is_first_get(call) and _session_went_on(call)]
    return gets[:1] + later


def _is_first_get(call: Call) -> bool:
    return call is next(each for each in call.connection.calls if http_of(each).verb == "GET")


@rule("sessions/get", over=_first_gets)
def get(call: Call, traffic: Traffic) -> Findings:
    """GET opens an event stream or gets 405."""
    http = http_of(call)
    if call.status != 405 and not (http.succeeded and http.media_type == EVENT_STREAM):
        yield f"got HTTP {call.status}" + (" with no event stream" if http.succeeded else "")


@rule(
    "sessions/delete",
    over=together(lambda traffic: _ordinary("DELETE", traffic) if session_ids(traffic) else []),
    absent="no session was deleted",
)
def delete(deletions: list[Call], traffic: Traffic) -> Findings:
    """DELETE succeeds or gets 405."""
    # Any one session may have expired first.
    if not any(http_of(call).succeeded or call.status == 405 for call in deletions):
        yield Violation(f"got HTTP {deletions[0].status}", deletions[0])


@rule(
    "sessions/get-no-responses",
    over=lambda traffic: [stream for stream in streams(traffic) if is_listening(stream) or stream.resumes],
    absent=_NO_GET_STREAM,
    implied_by="sessions/replay-same-stream",
)
def get_no_responses(stream: Call, traffic: Traffic) -> Findings:
    """A GET stream carries no response, except that of a request whose stream it resumes."""
    for message in stream.received:
        if message.is_response and not (stream.resumes and message.id in (stream.resumes.id, None)):
            yield Violation("a response came on a GET stream that was not its own", message)


@rule(
    "sessions/get-unrelated",
    over=lambda traffic: [gets for each in streams_by_session(traffic) if (gets := list(filter(is_listening, each)))],
    absent=_NO_GET_STREAM,
    implied_by="sessions/no-broadcast",
)
def get_unrelated(gets: list[Call], traffic: Traffic) -> Findings:
    """What belongs to a running request stays off the GET stream."""
    # A task goes on after its request has been answered.
    calls = [call for call in gets[0].connection.calls if "task" not in call.params]
    by_token = {hashable(call.progress_token): call for call in calls if call.progress_token is not None}
    messages = [message for stream in gets for message in stream.received]
    for message in messages:
        if request := by_token.get(reported_token(message)):
            yield Violation("its progress came on the GET stream", message, request.label)
    questions = [each for each in messages if each.method in (SAMPLE, ELICIT) and each.meta("related-task") is None]
    # A server without the fixtures may have reasons of its own to ask, so it takes a pattern.
    if traffic.profile.carries_fixtures or (len(questions) >= _MIN_OCCURRENCES and _all_came_during(questions, calls)):
        yield from (Violation("a tool's question came on the GET stream", message) for message in questions)


def _all_came_during(messages: list[Message], calls: list[Call]) -> bool:
    """Whether, for each, a tool, prompt or resource was at work that had a stream of its own."""
    streamed = [call for call in calls if call.method in NAME_FIELDS and call.reply and http_of(call).streamed]
    starts, ends = [call.order for call in streamed], sorted(call.reply.order for call in streamed if call.reply)
    return all(bisect(starts, message.order) > bisect(ends, message.order) for message in messages)


@rule("sessions/no-broadcast", over=streams_by_session, absent=NO_STREAM)
def no_broadcast(session: list[Call], traffic: Traffic) -> Findings:
    """No message is sent on two streams."""
    yield from _copied_notifications(session)
    uses = Counter(hashable(call.progress_token) for call in session[0].connection.calls)
    first_streams: dict[bytes, Call] = {}
    for stream in session:
        for message in stream.received:
            has_own_id = message.is_request and http_of(stream).sent_header("mcp-session-id")
            is_unique = has_own_id or ((token := reported_token(message)) is not None and uses[token] == 1)
            if is_unique and first_streams.setdefault(message.raw, stream) is not stream:
                yield Violation("the same message came on two streams", message)


def _copied_notifications(session: list[Call]) -> Findings:
    """Notifications may repeat, so it takes a pattern: each that came on both kinds of stream did so equally often."""
    on_get, on_post = Counter[bytes](), Counter[bytes]()
    samples: dict[bytes, Message] = {}
    for stream in session:
        for message in stream.received:
            if message.is_notification and reported_token(message) is None:
                (on_get if is_listening(stream) else on_post)[message.raw] += 1
                samples[message.raw] = message
    both = [raw for raw in on_get if raw in on_post]
    if sum(on_get[raw] for raw in both) >= _MIN_OCCURRENCES and all(on_get[raw] == on_post[raw] for raw in both):
        yield Violation("each time that it came on a request's stream, it came on the GET stream too", samples[both[0]])
