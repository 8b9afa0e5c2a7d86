"""Rules about any message of a client's. Those that hold for servers too are in ../common/."""

from collections import defaultdict
from collections.abc import Hashable

from mcp_conformance.jsondata import hashable
from mcp_conformance.reports.model import Outcome
from mcp_conformance.rules.client import selection
from mcp_conformance.rules.common.notifications import CANCELLED
from mcp_conformance.rules.common.shapes import schema_problems, violation_at
from mcp_conformance.rules.rule import Findings, Violation, rule
from mcp_conformance.rules.traffic import Traffic, cached
from mcp_conformance.spec.revisions import REVISIONS
from mcp_conformance.spec.shapes import methods
from mcp_conformance.wire.conversation import Call, Connection, Message


@rule(
    "client/messages/schema",
    over=selection.messages,
    implied_by=("client/versions/meta", "client/input-required/inputs"),
    single_message=True,
)
def fits_schema(message: Message, traffic: Traffic) -> Findings:
    """Each message fits the revision's schema."""
    for problem in schema_problems(message, traffic):
        yield violation_at(message, problem.path, problem.text)


@rule(
    "client/messages/known-methods",
    over=lambda traffic: [message for message in selection.messages(traffic) if message.method],
)
def known_methods(message: Message, traffic: Traffic) -> Findings:
    """Each method is one that a client may send."""
    # Other rules judge the methods of another revision. A dot marks a vendor's prefix.
    if "." not in message.method and not any(message.method in methods(name, "client") for name in REVISIONS):
        yield "no revision gives a client this method"


@cached
def _requests_by_id(traffic: Traffic) -> dict[tuple[Connection, Hashable], list[Call]]:
    found = defaultdict(list)
    for call in selection.requests(traffic):
        found[call.connection, hashable(call.id)].append(call)
    return found


@rule(
    "client/cancellation/open-requests",
    checks="client.failures.own-cancellations",
    over=lambda traffic: traffic.notifications(CANCELLED),
    absent="no cancellation was sent",
)
def open_requests(cancellation: Message, traffic: Traffic) -> Findings:
    """Neither initialize nor an answered request is cancelled."""
    alike = _requests_by_id(traffic)[cancellation.connection, hashable(cancellation.params.get("requestId"))]
    named = next((call for call in reversed(alike) if call.order < cancellation.order), None)
    if named and named.method == "initialize":
        yield "it names initialize"
    elif named and named.reply and not named.cancellation:
        text = f"it names {named.label}, whose response had been sent; if that came late, the two may have crossed"
        yield Violation(text, outcome=Outcome.WARNED)


@rule(
    "client/basics/within-limits",
    checks="client.basics.limits",
    over=lambda traffic: traffic.all_connections,
    live_only=True,  # the limits are the mock's
)
def within_limits(connection: Connection, traffic: Traffic) -> Findings:
    """The client does not flood the server."""
    if connection.overflow and connection.calls:
        yield Violation(f"the client was stopped: {connection.overflow}", connection.calls[-1])
