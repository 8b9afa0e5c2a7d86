"""The rules of cancellation that bind only servers."""

from mcp_conformance.jsondata import brief, equal
from mcp_conformance.rules.common.cancellation import NO_CANCELLATION
from mcp_conformance.rules.common.notifications import CANCELLED, Notification, notifications
from mcp_conformance.rules.rule import Findings, rule
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.spec.revisions import LISTEN
from mcp_conformance.wire.conversation import Call


@rule(
    "cancellation/survived",
    checks="cancellation.races",
    over=lambda traffic: traffic.calls_of(CANCELLED),
)
def survived(cancellation: Call, traffic: Traffic) -> Findings:
    """The server keeps running after a cancellation that comes too late."""
    if cancellation.crash_reason:
        yield cancellation.crash_reason


@rule(
    "cancellation/only-subscriptions",
    over=lambda traffic: notifications(traffic, [CANCELLED], lambda request: request.method == LISTEN),
    absent=NO_CANCELLATION,
)
def only_subscriptions(cancellation: Notification, traffic: Traffic) -> Findings:
    """The server cancels nothing but subscriptions."""
    named = cancellation.message.params.get("requestId")
    if not any(equal(listen.id, named) for listen in cancellation.latest_first()):
        yield cancellation.violation(f"no {LISTEN} request has the id {brief(named, 40)}")
