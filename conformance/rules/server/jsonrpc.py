"""The JSON-RPC envelope: its members, its ids, and what is answered."""

import json
from bisect import bisect
from collections import Counter
from collections.abc import Iterator

from mcp_conformance.jsondata import Json, brief, dig, equal, objects, type_of
from mcp_conformance.rules.rule import Violation, rule
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.servers.driver.requests import encode
from mcp_conformance.spec.shapes import methods
from mcp_conformance.wire.conversation import Call, Connection, Message

# Whoever sends one of these has read the request, and so its id.
_CODES_AFTER_READING = (-32601, -32602, -32020, -32021, -32022)
_MODEST_BYTES = 65_536  # a server may refuse a longer message for its size alone


@rule(
    "messages/envelope",
    "Each message is a JSON-RPC 2.0 request, notification or response",
    checks="jsonrpc.envelope",
    over=lambda traffic: traffic.messages,
)
def envelope(message: Message, traffic: Traffic) -> Iterator[str]:
    data = message.data
    if "jsonrpc" not in data:
        yield "jsonrpc is missing"
    elif data["jsonrpc"] != "2.0":
        yield f'jsonrpc must be "2.0", not {brief(data["jsonrpc"], 20)}'
    if "result" in data and "error" in data:
        yield "it has both result and error"
    elif message.is_response and "result" not in data and "error" not in data:
        yield "it has no result, error or method"
    has_schema = message.method in methods(traffic.revision, "server")
    if message.method and not has_schema and not isinstance(data.get("params", {}), dict):
        yield "params must be an object"


@rule(
    "messages/no-batch-sent",
    "The server sends no batch",
    checks="jsonrpc.no-batch-sent",
    over=lambda traffic: traffic.messages,
)
def no_batch_sent(message: Message, traffic: Traffic) -> Iterator[str]:
    # Only a client that sent a batch asks for one, and it is valid to oblige.
    if message.batched and not (message.answers and isinstance(message.answers.data, list)):
        yield "it came inside an array"


@rule(
    "messages/id-echo",
    "Each response has its request's id",
    checks="jsonrpc.id-echo",
    over=lambda traffic: [sent for sent in traffic.calls if sent.is_request and _was_read(sent)],
)
def id_echo(call: Call, traffic: Traffic) -> Iterator[str]:
    assert call.reply
    reply = call.reply.data
    identifier = reply.get("id")
    if identifier is None:
        yield "the response has " + ("a null id" if "id" in reply else "no id")
    elif type_of(identifier) != type_of(call.id):
        yield f"an id of type {type_of(call.id)} came back as {type_of(identifier)}"
    elif not equal(identifier, call.id):
        yield "the response has another id"


@rule(
    "errors/unreadable-id",
    "An error for a message that was not read invents no id",
    checks="jsonrpc.unreadable-id",
    over=lambda traffic: [sent for sent in traffic.calls if sent.error and not _was_read(sent)],
    absent="the server sent no error for a message that it could not read",
    implied_by=("messages/id-echo", "messages/notifications-unanswered"),
)
def unreadable_id(call: Call, traffic: Traffic) -> Iterator[str]:
    assert call.reply
    identifier = call.reply.data.get("id")
    if identifier is not None and b'"id":' + encode(identifier) not in call.sent:
        yield "the error has an id that the message did not hold"


@rule(
    "messages/notifications-unanswered",
    "No notification gets a response",
    checks="jsonrpc.no-reply-to-notification",
    over=lambda traffic: [each for each in traffic.connections if any(map(_is_notification, each.calls))],
    implied_by=("messages/id-echo",),
)
def notifications_unanswered(connection: Connection, traffic: Traffic) -> Iterator[Violation]:
    for message, cause in _unasked(connection):
        if cause and _is_notification(cause):
            yield Violation("it has no id, yet got a response", cause if message.answers else message, cause.label)


@rule(
    "messages/one-response",
    "Each response answers a request, and is the only one that does",
    checks="jsonrpc.one-response",
    over=lambda traffic: [each for each in traffic.connections if each.from_server],
    implied_by=("messages/id-echo", "messages/notifications-unanswered"),
)
def one_response(connection: Connection, traffic: Traffic) -> Iterator[Violation]:
    response_required = _ids_sent(connection)
    subjects = {_key(sent.id): sent.label for sent in connection.calls if sent.is_request}
    for message in _responses(connection):
        if (key := _key_answered(message)) in response_required:
            response_required[key] -= 1
            if response_required[key] < 0:
                yield Violation("it was answered more than once", message, subjects.get(key, ""))
    for message, cause in _unasked(connection):
        if not cause or (cause.valid and not _is_notification(cause)):
            yield Violation("it answers no request", message)


@rule(
    "messages/notification-no-id",
    "The server's notifications have no id",
    checks="jsonrpc.notification-no-id",
    over=lambda traffic: [message for message in traffic.messages if _is_meant_as_notification(message)],
    absent="the server sent no notification",
)
def notification_no_id(message: Message, traffic: Traffic) -> Iterator[str]:
    if "id" in message.data:
        yield "it has an id"


@rule(
    "messages/request-ids",
    "The server's requests have string or integer ids, each used once",
    checks="jsonrpc.request-id",
    over=lambda traffic: [each for each in traffic.connections if _own_requests(each)],
    absent="the server sent no request of its own",
)
def request_ids(connection: Connection, traffic: Traffic) -> Iterator[Violation]:
    used = set()
    for message in _own_requests(connection):
        identifier = message.data.get("id")
        if not _is_id(identifier):
            yield Violation(f"its id is {brief(identifier, 20) if 'id' in message.data else 'missing'}", message)
        elif _key(identifier) in used and (connection.session or connection.transport != "http"):
            yield Violation("its id was used before in the session", message)
        used.add(_key(identifier))


def _is_id(value: Json) -> bool:
    return type_of(value) in ("string", "integer")


def _key(identifier: Json) -> str:
    return json.dumps(identifier)


def _is_sound(message: Json) -> bool:
    """Whether the envelope of a request or notification is right, whatever its params hold."""
    well_typed = isinstance(dig(message, "method"), str) and isinstance(message.get("params", {}), dict)
    return well_typed and message.get("jsonrpc") == "2.0" and _is_id(message.get("id", 0))


def _is_notification(call: Call) -> bool:
    return call.is_notification and _is_sound(call.data)


def _is_meant_as_notification(message: Message) -> bool:
    return message.method.startswith("notifications/") and not message.is_response


def _is_http_refusal(message: Message) -> bool:
    """HTTP may turn a message away unread, with an error that answers nothing."""
    http = message.call.http if message.call else None
    return bool(http and not http.succeeded and "result" not in message.data)


def _is_replayed(message: Message) -> bool:
    http = message.call.http if message.call else None
    return bool(http and "last-event-id" in map(str.lower, http.sent_headers))


def _was_read(call: Call) -> bool:
    """Whether its reply shows that the server took it for a request."""
    if not call.reply or not call.is_request or not _is_sound(call.data):
        return False
    if call.error is None or call.error.get("code") in _CODES_AFTER_READING:
        return True
    refused_unread = call.error.get("code") == -32700 or len(call.sent) > _MODEST_BYTES
    return call.valid and not refused_unread and not _is_http_refusal(call.reply)


def _own_requests(connection: Connection) -> list[Message]:
    known = methods(connection.revision, "server")
    calls = (message for message in connection.from_server if not message.is_response and not _is_replayed(message))
    requests = (message for message in calls if message.is_request or known.get(message.method) == "request")
    return [message for message in requests if not _is_meant_as_notification(message)]


def _responses(connection: Connection) -> list[Message]:
    responses = (message for message in connection.from_server if message.is_response)
    return [message for message in responses if not _is_http_refusal(message) and not _is_replayed(message)]


def _ids_sent(connection: Connection) -> Counter[str]:
    messages = (sent.data if isinstance(sent.data, list) else [sent.data] for sent in connection.calls)
    calls = (part for parts in messages for part in objects(parts) if not part.keys() & {"result", "error"})
    return Counter(_key(call["id"]) for call in calls if call.get("id") is not None)


def _key_answered(message: Message) -> str:
    """By the request that it was paired with, so that a wrong id is not reported here too."""
    paired = message.answers and message.answers.is_request
    return _key(message.answers.id if message.answers and paired else message.data.get("id"))


def _unasked(connection: Connection) -> Iterator[tuple[Message, Call | None]]:
    """The responses to no id that was sent, each with what is likeliest to have drawn it."""
    asked = _ids_sent(connection)
    suspects = [sent for sent in connection.calls if not (sent.is_request and sent.valid)]
    for message in _responses(connection):
        if _key_answered(message) in asked:
            continue
        if connection.transport == "http":
            yield message, message.answers or message.call
        else:
            earlier = bisect(suspects, message.order, key=lambda sent: sent.order)
            yield message, message.answers or (suspects[earlier - 1] if earlier else None)
