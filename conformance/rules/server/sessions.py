"""Sessions of the handshake era: their ids, and their GET streams."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest

from mcp_conformance.jsondata import dig
from mcp_conformance.rules.rule import Violation, rule
from mcp_conformance.rules.server.transactions import (
    NO_STREAM,
    HttpTransaction,
    progress_token,
    streams,
    streams_by_session,
    transactions,
)
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.spec.revisions import META_PREFIX
from mcp_conformance.wire.conversation import Call, Message
from mcp_conformance.wire.events import EVENT_STREAM
from mcp_conformance.wire.mirroring import NAME_FIELDS

_NO_SESSION = "the server issues no session ids"
_NO_GET_STREAM = "the server offers no GET stream"
_QUESTIONS = ("sampling/createMessage", "elicitation/create")
# Even in base64, fewer characters than this hold under 48 bits; so do fewer digits.
_FEW_CHARACTERS, _FEW_DIGITS = 8, 14
_PATTERN = 3  # fewer occurrences could be chance


def session_ids(traffic: Traffic) -> list[str]:
    return [connection.session for connection in traffic.connections if connection.session is not None]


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


def first_get(traffic: Traffic) -> list[HttpTransaction]:
    """The first that the suite sent as any client would, which no check can have disturbed."""
    plain = [
        transaction
        for transaction in transactions(traffic)
        if not transaction.call.origin and not transaction.call.resumes
    ]
    return [
        transaction
        for transaction in plain
        if transaction.http.verb == "GET" and transaction.http.status not in (401, 403)
    ][:1]


@rule(
    "sessions/get",
    "GET opens an event stream or gets 405",
    checks="sessions.get",
    over=first_get,
)
def get(transaction: HttpTransaction, traffic: Traffic) -> Iterator[str]:
    http = transaction.http
    if http.status != 405 and not (http.succeeded and http.media_type == EVENT_STREAM):
        yield f"got HTTP {http.status}" + (" with no event stream" if http.succeeded else "")


def first_deletion(traffic: Traffic) -> list[HttpTransaction]:
    ending = [transaction for transaction in transactions(traffic) if transaction.call.origin == "sessions/ended"]
    return [transaction for transaction in ending if transaction.http.verb == "DELETE"][:1]


@rule(
    "sessions/delete", "DELETE succeeds or gets 405", checks="sessions.delete", over=first_deletion, absent=_NO_SESSION
)
def delete(transaction: HttpTransaction, traffic: Traffic) -> Iterator[str]:
    if not transaction.http.succeeded and transaction.http.status not in (401, 403, 405):
        yield f"got HTTP {transaction.http.status}"


def get_streams(traffic: Traffic) -> list[HttpTransaction]:
    return [transaction for transaction in streams(traffic) if transaction.is_listening]


@rule(
    "sessions/get-no-responses",
    "A GET stream carries no response, except that of a request whose stream it resumes",
    checks="sessions.get-no-responses",
    over=lambda traffic: [
        transaction for transaction in streams(traffic) if transaction.is_listening or transaction.call.resumes
    ],
    absent=_NO_GET_STREAM,
    implied_by=("sessions/replay-same-stream",),
)
def get_no_responses(transaction: HttpTransaction, traffic: Traffic) -> Iterator[Violation]:
    resumed = transaction.call.resumes
    for message in transaction.call.received:
        if message.is_response and not (resumed and message.data.get("id") in (resumed.id, None)):
            yield Violation("a response came on a GET stream that was not its own", message)


@rule(
    "sessions/get-unrelated",
    "What belongs to a running request stays off the GET stream",
    checks="sessions.get-unrelated",
    over=get_streams,
    absent=_NO_GET_STREAM,
    implied_by=("sessions/no-broadcast",),
)
def get_unrelated(transaction: HttpTransaction, traffic: Traffic) -> Iterator[Violation]:
    # A task goes on after its request has been answered.
    calls = [sent for sent in transaction.call.connection.calls if "task" not in sent.params]
    watched = {str(sent.progress_token): sent for sent in calls if sent.progress_token is not None}
    for message in transaction.call.received:
        if request := watched.get(str(progress_token(message))):
            yield Violation("its progress came on the GET stream", message, request.label)
    questions = [
        message for message in transaction.call.received if message.method in _QUESTIONS and not _is_of_task(message)
    ]
    # A server without the fixtures may have reasons of its own to ask, so it takes a pattern.
    in_step = len(questions) >= _PATTERN and all(_came_during(message, calls) for message in questions)
    for message in questions if traffic.profile.carries_fixtures or in_step else ():
        yield Violation("a tool's question came on the GET stream", message)


def _came_during(message: Message, requests: list[Call]) -> bool:
    """Whether a tool, prompt or resource was at work that had a stream of its own."""
    return any(
        call.order < message.order < call.reply.order
        for call in requests
        if call.method in NAME_FIELDS and call.reply and call.http and call.http.streamed
    )


def _is_of_task(message: Message) -> bool:
    return dig(message.params, "_meta", META_PREFIX + "related-task") is not None


@rule(
    "sessions/no-broadcast",
    "No message is sent on two streams",
    checks="sessions.no-broadcast",
    over=streams_by_session,
    absent=NO_STREAM,
)
def no_broadcast(session: list[HttpTransaction], traffic: Traffic) -> Iterator[Violation]:
    yield from _mirrored_notifications(session)
    uses = Counter(str(sent.progress_token) for sent in session[0].call.connection.calls)
    first_streams: dict[bytes, HttpTransaction] = {}
    for transaction in session:
        for message in transaction.call.received:
            has_own_id = message.is_request and transaction.sent_header("mcp-session-id")
            is_unique = has_own_id or uses[str(progress_token(message))] == 1
            if is_unique and first_streams.setdefault(message.raw, transaction) is not transaction:
                yield Violation("the same message came on two streams", message)


def _mirrored_notifications(session: list[HttpTransaction]) -> Iterator[Violation]:
    """Notifications may repeat, so it takes a pattern: each that came on both kinds of stream did so equally often."""
    on_get, on_post = Counter[bytes](), Counter[bytes]()
    samples: dict[bytes, Message] = {}
    for transaction in session:
        for message in transaction.call.received:
            if message.is_notification and progress_token(message) is None:
                (on_get if transaction.is_listening else on_post)[message.raw] += 1
                samples[message.raw] = message
    both = [raw for raw in on_get if raw in on_post]
    if sum(on_get[raw] for raw in both) >= _PATTERN and all(on_get[raw] == on_post[raw] for raw in both):
        yield Violation("each time that it came on a request's stream, it came on the GET stream too", samples[both[0]])
