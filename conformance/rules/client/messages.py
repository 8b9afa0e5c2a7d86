"""The rules that bind both parties, as they apply to a client, and the others about any message of a client's."""

from collections import defaultdict
from collections.abc import Iterator

from mcp_conformance.jsondata import brief
from mcp_conformance.reports.model import Outcome
from mcp_conformance.rules.client import selection
from mcp_conformance.rules.common import for_client
from mcp_conformance.rules.common.notifications import CANCELLED
from mcp_conformance.rules.common.shapes import fits_schema
from mcp_conformance.rules.rule import Violation, rule
from mcp_conformance.rules.traffic import Traffic, cached
from mcp_conformance.spec.revisions import REVISIONS
from mcp_conformance.spec.shapes import methods
from mcp_conformance.wire.conversation import Call, Connection, Message

_NO_ERROR = {"absent": "the client sent no error"}
# By the id of the server's rule: the client's requirement, and what else differs.
_SHARED = {
    "messages/envelope": ("messages.envelope", {}),
    "messages/no-batch-sent": ("messages.no-batch", {}),
    "messages/notification-no-id": ("messages.notification-no-id", {}),
    "messages/request-ids": ("messages.request-id", {}),
    "messages/one-response": ("messages.one-response", {"absent": "the client sent no response"}),
    "messages/notifications-unanswered": ("messages.no-reply-to-notification", {}),
    "messages/utf-8": ("messages.utf-8", {}),
    "messages/strict-json": ("messages.json", {}),
    "messages/unique-keys": ("messages.unique-keys", {}),
    "messages/meta-keys": ("messages.meta-key", {}),
    "messages/meta-reserved": ("messages.meta-reserved", {}),
    "messages/meta-reverse-dns": ("messages.meta-reverse-dns", {}),
    "messages/trace-context": ("messages.trace-context", {}),
    "messages/extension-keys": ("messages.extension-key", {}),
    "errors/application-range": ("messages.error-range", _NO_ERROR),
    "errors/concise-message": ("messages.error-message", _NO_ERROR),
    "progress/own-tokens": ("messages.progress-tokens", {}),
    "progress/known-token": ("messages.progress-reports", {}),
    "progress/increases": ("messages.progress-reports", {}),
    "cancellation/own-requests": ("failures.own-cancellations", {}),
    "handshake/version-respected": ("handshake.version-respected", {}),
    "handshake/ping-empty": ("requests.ping", {"absent": "no ping was answered"}),
    "stdio/only-messages": ("stdio.only-messages", {}),
}

for _server_id, (_requirement, _changes) in _SHARED.items():
    for_client(_server_id, requirements=(f"client.{_requirement}",), implied_by=(), **_changes)

rule(
    "client/messages/schema",
    "Each message fits the revision's schema",
    checks="client.messages.schema",
    over=selection.messages,
    implied_by=("client/versions/meta", "client/input-required/inputs"),
)(fits_schema)


@rule(
    "client/messages/known-methods",
    "Each method is one that a client may send",
    checks="client.messages.known-methods",
    over=lambda traffic: [message for message in selection.messages(traffic) if message.method],
)
def known_methods(message: Message, traffic: Traffic) -> Iterator[str]:
    # Other rules judge the methods of another revision. A dot marks a vendor's prefix.
    if "." not in message.method and not any(message.method in methods(name, "client") for name in REVISIONS):
        yield "no revision gives a client this method"


@cached
def _requests_by_id(traffic: Traffic) -> dict[tuple[Connection, str], list[Call]]:
    found = defaultdict(list)
    for call in selection.requests(traffic):
        found[call.connection, brief(call.id, 1000)].append(call)
    return found


@rule(
    "client/cancellation/open-requests",
    "Neither initialize nor an answered request is cancelled",
    checks="client.failures.own-cancellations",
    over=lambda traffic: traffic.notifications(CANCELLED),
    absent="no cancellation was sent",
)
def open_requests(cancellation: Message, traffic: Traffic) -> Iterator[str | Violation]:
    alike = _requests_by_id(traffic)[cancellation.connection, brief(cancellation.params.get("requestId"), 1000)]
    named = next((call for call in reversed(alike) if call.order < cancellation.order), None)
    if named and named.method == "initialize":
        yield "it names initialize"
    elif named and named.reply and not named.cancellation:
        text = f"it names {named.label}, whose response had been sent; if that came late, the two may have crossed"
        yield Violation(text, outcome=Outcome.WARNED)


@rule(
    "client/basics/within-limits",
    "The client does not flood the server",
    checks="client.basics.limits",
    over=lambda traffic: traffic.all_connections,
    live_only=True,  # the limits are the mock's
)
def within_limits(connection: Connection, traffic: Traffic) -> Iterator[Violation]:
    if connection.overflow and connection.calls:
        yield Violation(f"the client was stopped: {connection.overflow}", connection.calls[-1])
