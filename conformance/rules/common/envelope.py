"""The JSON-RPC envelope, and the ids of a party's own requests and notifications."""

from collections.abc import Callable

from mcp_conformance.jsondata import Json, brief, hashable, type_of
from mcp_conformance.rules.common.responses import counts_as_sent
from mcp_conformance.rules.rule import Findings, rule
from mcp_conformance.rules.traffic import Traffic, cached
from mcp_conformance.spec.shapes import methods
from mcp_conformance.wire.conversation import Call, Message
from mcp_conformance.wire.validity import envelope_flaw


@rule(
    "messages/envelope",
    checks="jsonrpc.envelope",
    over=lambda traffic: traffic.messages,
    single_message=True,
    client_checks="client.messages.envelope",
)
def envelope(message: Message, traffic: Traffic) -> Findings:
    """Each message is a JSON-RPC 2.0 request, notification or response."""
    # Other rules judge ids, and the params of a method that has a schema.
    has_schema = message.method in methods(traffic.revision, traffic.party)
    if flaw := envelope_flaw(message.data | ({"id": 0, "params": {}} if has_schema else {"id": 0})):
        yield flaw


@rule(
    "messages/no-batch-sent",
    checks="jsonrpc.no-batch-sent",
    over=lambda each: each.messages,
    single_message=True,
    client_checks="client.messages.no-batch",
)
def no_batch_sent(message: Message, traffic: Traffic) -> Findings:
    """No batch is sent."""
    if message.content.batched and not (message.answers and isinstance(message.answers.data, list)):
        yield "it came inside an array, and answers no batch"


@rule(
    "messages/notification-no-id",
    checks="jsonrpc.notification-no-id",
    over=lambda traffic: list(filter(_has_notification_method, traffic.messages)),
    absent="no notification was sent",
    single_message=True,
    client_checks="client.messages.notification-no-id",
)
def notification_no_id(message: Message, traffic: Traffic) -> Findings:
    """Notifications have no id."""
    if "id" in message.data:
        yield "it has an id"


def _has_notification_method(message: Message) -> bool:
    return message.method.startswith("notifications/") and not message.is_response


@cached
def own_requests(traffic: Traffic) -> list[Message]:
    """With those that lack their id."""
    known = methods(traffic.revision, traffic.party)
    return [
        message
        for message in traffic.messages
        if message.is_request or (message.is_notification and known.get(message.method) == "request")
        if counts_as_sent(message) and not _has_notification_method(message)
    ]


@rule(
    "messages/request-ids",
    checks="jsonrpc.request-id",
    over=own_requests,
    absent="no request was sent",
    client_checks="client.messages.request-id",
)
def request_ids(request: Message, traffic: Traffic) -> Findings:
    """Requests have string or integer ids, each used once."""
    if type_of(request.id) not in ("string", "integer"):
        yield f"its id is {brief(request.id, 20) if 'id' in request.data else 'missing'}"
    elif earlier := _reused_ids(traffic).get(request):
        if request.connection.stateless:
            if is_open_at(earlier, request):
                yield f"its id is that of {earlier.label}, which had no response yet"
        elif request.connection.session or request.connection.transport != "http":
            yield "its id was used before in the session"


def is_open_at(call: Call, message: Message) -> bool:
    """Whether a request was certainly still open when the message was sent."""
    cancelled = call.cancellation and call.cancellation.order < message.order
    return bool(call.reply and call.reply.order > message.order and not cancelled)


@cached
def _reused_ids(traffic: Traffic) -> dict[Message, Call]:
    return reuses(own_requests(traffic), lambda request: request.id, traffic)


def reuses(requests: list[Message], value_of: Callable[[Message], Json], traffic: Traffic) -> dict[Message, Call]:
    """Each request that has the id or token of an earlier one on its connection, with the latest such."""
    calls = {call.order: call for each in traffic.connections for call in each.calls_to(traffic.peer)}
    found, latest = {}, dict[object, Call]()
    for request in requests:
        key = request.connection, hashable(value_of(request))
        if key in latest:
            found[request] = latest[key]
        if request.order in calls:
            latest[key] = calls[request.order]
    return found
