"""The JSON-RPC envelope: its members, its ids, and what is answered."""

import json
from bisect import bisect
from collections import Counter
from collections.abc import Iterator

from mcp_conformance.client.requests import encode
from mcp_conformance.jsondata import Json, brief, dig, equal, objects, type_of
from mcp_conformance.rules.rule import Offence, rule
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.spec.shapes import methods
from mcp_conformance.transports.record import Exchange, Frame, Transcript

# Whoever sends one of these has read the request, and so its id.
_CODES_AFTER_READING = (-32601, -32602, -32020, -32021, -32022)
_MODEST_BYTES = 65_536  # a server may refuse a longer message for its size alone


@rule(
    "messages/envelope",
    "Each message is a JSON-RPC 2.0 request, notification or response",
    checks="jsonrpc.envelope",
    over=lambda traffic: traffic.messages,
)
def envelope(frame: Frame, traffic: Traffic) -> Iterator[str]:
    message = frame.message
    if "jsonrpc" not in message:
        yield "jsonrpc is missing"
    elif message["jsonrpc"] != "2.0":
        yield f'jsonrpc must be "2.0", not {brief(message["jsonrpc"], 20)}'
    if "result" in message and "error" in message:
        yield "it has both result and error"
    elif frame.is_response and "result" not in message and "error" not in message:
        yield "it has no result, error or method"
    has_schema = frame.method in methods(traffic.revision, "server")
    if frame.method and not has_schema and not isinstance(message.get("params", {}), dict):
        yield "params must be an object"


@rule(
    "messages/no-batch-sent",
    "The server sends no batch",
    checks="jsonrpc.no-batch-sent",
    over=lambda traffic: traffic.messages,
)
def no_batch_sent(frame: Frame, traffic: Traffic) -> Iterator[str]:
    # Only a client that sent a batch asks for one, and it is lawful to oblige.
    if frame.batched and not (frame.answers and isinstance(frame.answers.message, list)):
        yield "it came inside an array"


@rule(
    "messages/id-echo",
    "Each response has its request's id",
    checks="jsonrpc.id-echo",
    over=lambda traffic: [sent for sent in traffic.exchanges if sent.is_request and _was_read(sent)],
)
def id_echo(exchange: Exchange, traffic: Traffic) -> Iterator[str]:
    assert exchange.reply
    reply = exchange.reply.message
    identifier = reply.get("id")
    if identifier is None:
        yield "the response has " + ("a null id" if "id" in reply else "no id")
    elif type_of(identifier) != type_of(exchange.id):
        yield f"an id of type {type_of(exchange.id)} came back as {type_of(identifier)}"
    elif not equal(identifier, exchange.id):
        yield "the response has another id"


@rule(
    "errors/unreadable-id",
    "An error for a message that was not read invents no id",
    checks="jsonrpc.unreadable-id",
    over=lambda traffic: [sent for sent in traffic.exchanges if sent.error and not _was_read(sent)],
    absent="the server sent no error for a message that it could not read",
    implied_by=("messages/id-echo", "messages/notifications-unanswered"),
)
def unreadable_id(exchange: Exchange, traffic: Traffic) -> Iterator[str]:
    assert exchange.reply
    identifier = exchange.reply.message.get("id")
    if identifier is not None and b'"id":' + encode(identifier) not in exchange.sent:
        yield "the error has an id that the message did not hold"


@rule(
    "messages/notifications-unanswered",
    "No notification gets a response",
    checks="jsonrpc.no-reply-to-notification",
    over=lambda traffic: [each for each in traffic.transcripts if any(map(_is_notification, each.exchanges))],
    implied_by=("messages/id-echo",),
)
def notifications_unanswered(transcript: Transcript, traffic: Traffic) -> Iterator[Offence]:
    for frame, cause in _unasked(transcript):
        if cause and _is_notification(cause):
            yield Offence("it has no id, yet got a response", cause if frame.answers else frame, cause.subject)


@rule(
    "messages/one-response",
    "Each response answers a request, and is the only one that does",
    checks="jsonrpc.one-response",
    over=lambda traffic: [each for each in traffic.transcripts if each.frames],
    implied_by=("messages/id-echo", "messages/notifications-unanswered"),
)
def one_response(transcript: Transcript, traffic: Traffic) -> Iterator[Offence]:
    owed = _ids_sent(transcript)
    subjects = {_key(sent.id): sent.subject for sent in transcript.exchanges if sent.is_request}
    for frame in _responses(transcript):
        if (key := _key_answered(frame)) in owed:
            owed[key] -= 1
            if owed[key] < 0:
                yield Offence("it was answered more than once", frame, subjects.get(key, ""))
    for frame, cause in _unasked(transcript):
        if not cause or (cause.lawful and not _is_notification(cause)):
            yield Offence("it answers no request", frame)


@rule(
    "messages/notification-no-id",
    "The server's notifications have no id",
    checks="jsonrpc.notification-no-id",
    over=lambda traffic: [frame for frame in traffic.messages if _is_meant_as_notification(frame)],
    absent="the server sent no notification",
)
def notification_no_id(frame: Frame, traffic: Traffic) -> Iterator[str]:
    if "id" in frame.message:
        yield "it has an id"


@rule(
    "messages/request-ids",
    "The server's requests have string or integer ids, each used once",
    checks="jsonrpc.request-id",
    over=lambda traffic: [each for each in traffic.transcripts if _own_requests(each)],
    absent="the server sent no request of its own",
)
def request_ids(transcript: Transcript, traffic: Traffic) -> Iterator[Offence]:
    used = set()
    for frame in _own_requests(transcript):
        identifier = frame.message.get("id")
        if not _is_id(identifier):
            yield Offence(f"its id is {brief(identifier, 20) if 'id' in frame.message else 'missing'}", frame)
        elif _key(identifier) in used and (transcript.session or transcript.transport != "http"):
            yield Offence("its id was used before in the session", frame)
        used.add(_key(identifier))


def _is_id(value: Json) -> bool:
    return type_of(value) in ("string", "integer")


def _key(identifier: Json) -> str:
    return json.dumps(identifier)


def _is_sound(message: Json) -> bool:
    """Whether the envelope of a request or notification is right, whatever its params hold."""
    well_typed = isinstance(dig(message, "method"), str) and isinstance(message.get("params", {}), dict)
    return well_typed and message.get("jsonrpc") == "2.0" and _is_id(message.get("id", 0))


def _is_notification(exchange: Exchange) -> bool:
    return exchange.is_notification and _is_sound(exchange.message)


def _is_meant_as_notification(frame: Frame) -> bool:
    return frame.method.startswith("notifications/") and not frame.is_response


def _is_http_refusal(frame: Frame) -> bool:
    """HTTP may turn a message away unread, with an error that answers nothing."""
    http = frame.exchange.http if frame.exchange else None
    return bool(http and not http.succeeded and "result" not in frame.message)


def _is_replayed(frame: Frame) -> bool:
    http = frame.exchange.http if frame.exchange else None
    return bool(http and "last-event-id" in map(str.lower, http.sent_headers))


def _was_read(exchange: Exchange) -> bool:
    """Whether its reply shows that the server took it for a request."""
    if not exchange.reply or not exchange.is_request or not _is_sound(exchange.message):
        return False
    if exchange.error is None or exchange.error.get("code") in _CODES_AFTER_READING:
        return True
    refused_unread = exchange.error.get("code") == -32700 or len(exchange.sent) > _MODEST_BYTES
    return exchange.lawful and not refused_unread and not _is_http_refusal(exchange.reply)


def _own_requests(transcript: Transcript) -> list[Frame]:
    known = methods(transcript.revision, "server")
    calls = (frame for frame in transcript.frames if not frame.is_response and not _is_replayed(frame))
    requests = (frame for frame in calls if frame.is_request or known.get(frame.method) == "request")
    return [frame for frame in requests if not _is_meant_as_notification(frame)]


def _responses(transcript: Transcript) -> list[Frame]:
    responses = (frame for frame in transcript.frames if frame.is_response)
    return [frame for frame in responses if not _is_http_refusal(frame) and not _is_replayed(frame)]


def _ids_sent(transcript: Transcript) -> Counter[str]:
    messages = (sent.message if isinstance(sent.message, list) else [sent.message] for sent in transcript.exchanges)
    calls = (part for parts in messages for part in objects(parts) if not part.keys() & {"result", "error"})
    return Counter(_key(call["id"]) for call in calls if call.get("id") is not None)


def _key_answered(frame: Frame) -> str:
    """By the request that it was paired with, so that a wrong id is not reported here too."""
    paired = frame.answers and frame.answers.is_request
    return _key(frame.answers.id if frame.answers and paired else frame.message.get("id"))


def _unasked(transcript: Transcript) -> Iterator[tuple[Frame, Exchange | None]]:
    """The responses to no id that was sent, each with what is likeliest to have drawn it."""
    asked = _ids_sent(transcript)
    suspects = [sent for sent in transcript.exchanges if not (sent.is_request and sent.lawful)]
    for frame in _responses(transcript):
        if _key_answered(frame) in asked:
            continue
        if transcript.transport == "http":
            yield frame, frame.answers or frame.exchange
        else:
            earlier = bisect(suspects, frame.order, key=lambda sent: sent.order)
            yield frame, frame.answers or (suspects[earlier - 1] if earlier else None)
