"""Which messages get a response, and with which id."""

import json
from bisect import bisect
from collections import Counter
from collections.abc import Hashable, Iterator

from mcp_conformance.jsondata import brief, dig, equal, hashable, objects, type_of
from mcp_conformance.rules.rule import Findings, Violation, rule
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.spec.codes import HEADER_MISMATCH, MISSING_CAPABILITY, UNSUPPORTED_VERSION
from mcp_conformance.wire.conversation import Call, Connection, Message
from mcp_conformance.wire.records import Party
from mcp_conformance.wire.validity import envelope_flaw

# Whoever sends one of these has read the request, and so its id.
_CODES_AFTER_READING = (-32601, -32602, HEADER_MISMATCH, MISSING_CAPABILITY, UNSUPPORTED_VERSION)
_LARGE_BYTES = 65_536  # a longer message may be refused for its size alone


def counts_as_sent(message: Message) -> bool:
    """False for a replay on a resumed stream, and for a refusal by HTTP or what it refused."""
    http = message.call.http if message.call else None
    return not http or ((http.succeeded or "result" in message.data) and http.sent_header("last-event-id") is None)


def is_replay(request: Message, earlier: Call | Message) -> bool:
    """Whether it is the earlier request again, as a resumed stream may bring it."""
    return request.connection is earlier.connection and equal(request.id, earlier.id) and not counts_as_sent(request)


@rule(
    "messages/id-echo",
    checks="jsonrpc.id-echo",
    over=lambda traffic: [call for call in traffic.calls if _was_read(call) and call.response_required],
    single_message=True,
)
def id_echo(call: Call, traffic: Traffic) -> Findings:
    """Each response has its request's id."""
    assert call.reply
    if call.reply.id is None:
        yield "the response has " + ("a null id" if "id" in call.reply.data else "no id")
    elif type_of(call.reply.id) != type_of(call.id):
        yield f"an id of type {type_of(call.id)} came back as {type_of(call.reply.id)}"
    elif not equal(call.reply.id, call.id):
        yield f"the id {brief(call.id, 200)} came back as {brief(call.reply.id, 200)}"


@rule(
    "errors/unreadable-id",
    checks="jsonrpc.unreadable-id",
    over=lambda traffic: [call for call in traffic.calls if call.error and not _was_read(call)],
    absent="no error was sent for a message that could not be read",
    implied_by=("messages/id-echo", "messages/notifications-unanswered"),
)
def unreadable_id(call: Call, traffic: Traffic) -> Findings:
    """An error for a message that was not read invents no id."""
    assert call.reply
    written = json.dumps(call.reply.id, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")
    is_echo = equal(call.reply.id, call.id) or b'"id":' + written in call.sent.replace(b'": ', b'":')
    if call.reply.id is not None and not is_echo:
        yield f"the error has the id {brief(call.reply.id, 30)}, which the message did not hold"


def _notified(traffic: Traffic) -> list[Connection]:
    return [each for each in traffic.connections if any(map(_is_notification, _non_requests(each, traffic)))]


@rule(
    "messages/notifications-unanswered",
    checks="jsonrpc.no-reply-to-notification",
    over=_notified,
    implied_by="messages/id-echo",
    client_checks="client.messages.no-reply-to-notification",
)
def notifications_unanswered(connection: Connection, traffic: Traffic) -> Findings:
    """No notification gets a response."""
    for response, cause in _unrequested(connection, traffic):
        if cause and _is_notification(cause):
            yield Violation("it has no id, yet got a response", response.answers or response, cause.label)


@rule(
    "messages/one-response",
    checks="jsonrpc.one-response",
    over=lambda traffic: [each for each in traffic.connections if any(_responses(each, traffic.party))],
    implied_by=("messages/id-echo", "messages/notifications-unanswered"),
    client_checks="client.messages.one-response",
    client_absent="the client sent no response",
)
def one_response(connection: Connection, traffic: Traffic) -> Findings:
    """Each response answers a request, and is the only one that does."""
    unanswered = _request_ids(connection, traffic.party)
    requests = {hashable(call.id): call for call in connection.calls_to(traffic.party) if call.is_request}
    for response in _responses(connection, traffic.party):
        if (key := _key_answered(response)) in unanswered:
            unanswered[key] -= 1
            if unanswered[key] < 0:
                label = requests[key].label if key in requests else ""
                yield Violation("it was answered more than once", response, label)
    for response, cause in _unrequested(connection, traffic):
        if not cause or (isinstance(cause, Call) and cause.valid and not _is_notification(cause)):
            yield Violation(f"it answers no request: none had the id {brief(response.id, 30)}", response)


def _key_answered(response: Message) -> Hashable:
    """By the request that it was paired with, so that a wrong id is not reported here too."""
    return hashable(response.answers.id if response.answers and response.answers.is_request else response.id)


def _is_notification(sent: Call | Message) -> bool:
    return sent.is_notification and not envelope_flaw(sent.data)


def _was_read(call: Call) -> bool:
    """Whether its response shows that it was taken for a request."""
    if not call.reply or not call.is_request or envelope_flaw(call.data):
        return False
    if call.error is None or call.error_code in _CODES_AFTER_READING:
        return True
    return call.valid and call.error_code != -32700 and len(call.sent) <= _LARGE_BYTES and call.status < 300


def _responses(connection: Connection, party: Party) -> Iterator[Message]:
    return (message for message in connection.sent_by(party) if message.is_response and counts_as_sent(message))


def _request_ids(connection: Connection, party: Party) -> Counter[Hashable]:
    sent = (call.data if isinstance(call.data, list) else [call.data] for call in connection.calls_to(party))
    requests = (part for parts in sent for part in objects(parts) if "result" not in part and "error" not in part)
    return Counter(hashable(request["id"]) for request in requests if request.get("id") is not None)


def _non_requests(connection: Connection, traffic: Traffic) -> list[Call | Message]:
    """What the party received that could have caused a response without a request's id."""
    if traffic.party == "server":
        return [call for call in connection.calls if not (call.is_request and call.valid)]
    return [message for message in connection.from_server if message.is_notification or not message.data]


def _unrequested(connection: Connection, traffic: Traffic) -> Iterator[tuple[Message, Call | Message | None]]:
    """The responses to no id that was sent, each with its likeliest cause."""
    requested, candidates = _request_ids(connection, traffic.party), _non_requests(connection, traffic)
    for response in _responses(connection, traffic.party):
        is_parse_error = response.id is None and not response.answers and dig(response.data, "error", "code") == -32700
        if _key_answered(response) in requested or is_parse_error:  # which may be about any part of any line
            continue
        if traffic.party == "server" and connection.transport == "http":
            yield response, response.answers or response.call
        else:
            # A server may number its reply to a notification, but a client's unknown id is more likely a wrong one.
            may_be_caused = response.id is None or traffic.party == "server"
            earlier = bisect(candidates, response.order, key=lambda sent: sent.order) if may_be_caused else 0
            yield response, response.answers or (candidates[earlier - 1] if earlier else None)
