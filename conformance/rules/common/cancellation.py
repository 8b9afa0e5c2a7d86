"""What a party sends for a request that was cancelled, and what its own cancellations name.

Only the order of messages counts, never the time between them.
"""

import json
from bisect import bisect
from math import inf

from mcp_conformance.jsondata import brief, equal, hashable
from mcp_conformance.rules.common.notifications import CANCELLED, notifications
from mcp_conformance.rules.rule import Findings, Violation, rule, together
from mcp_conformance.rules.traffic import Traffic, cached
from mcp_conformance.spec.revisions import LISTEN
from mcp_conformance.wire.conversation import Call, Message

NO_CANCELLATION = "no cancellation was sent"
_NONE_CANCELLED = "no request ran long enough to be cancelled"
# The first shows that the cancellation was read. The second flushes what was already on its way.
_ROUND_TRIPS = 2


def cancelled(traffic: Traffic) -> list[Call]:
    """The response to a request about a task may say that the task was cancelled."""
    return [call for call in traffic.calls if call.cancellation and not call.method.startswith("tasks/")]


def settled_at(request: Call, traffic: Traffic) -> float:
    """The order after which nothing for a cancelled request can have crossed the cancellation."""
    assert request.cancellation
    calls = request.connection.calls_to(traffic.party)
    order: float = request.cancellation.order
    for _ in range(_ROUND_TRIPS):
        start, order = bisect(calls, order, key=lambda call: call.order), inf
        for call in (calls[index] for index in range(start, len(calls))):
            if call.order > order:
                break
            order = min(order, call.reply.order if call.is_request and call.reply else inf)
    return order


@cached
def still_running(traffic: Traffic) -> list[Call]:
    """The cancelled requests that had no response when their cancellation was settled."""
    # The end of a call that ran past its timeout is seen only by chance, and subscriptions have their own rule.
    requests = [call for call in cancelled(traffic) if call.method != LISTEN and not call.end_detail]
    return [call for call in requests if settled_at(call, traffic) < (call.reply.order if call.reply else inf)]


def _was_stopped(request: Call, traffic: Traffic) -> bool:
    """Whether it got an error that only its cancellation explains: the same request always succeeds without one."""
    if not request.refused:
        return False
    if request.method == LISTEN:
        return any(message.is_notification for message in request.received)  # it had been acknowledged
    return _content(request) in _never_refused(traffic)


@cached
def _never_refused(traffic: Traffic) -> set[str]:
    """The contents of the requests that were answered without a cancellation, and never with an error."""
    answered = [call for call in traffic.calls if call.valid and call.reply and not call.cancellation]
    return set(map(_content, answered)) - {_content(call) for call in answered if call.refused}


def _content(request: Call) -> str:
    return json.dumps([request.method, request.params | {"_meta": None}], sort_keys=True)


@rule("cancellation/no-response", over=cancelled, untested=_NONE_CANCELLED)
def no_response(request: Call, traffic: Traffic) -> Findings:
    """A request that was stopped by a cancellation gets no response."""
    if _was_stopped(request, traffic):
        got = request.outcome if request.error else "a result with isError"
        yield f"it was cancelled, and then got {got} {brief(request.error_text)}"


@rule("cancellation/stopped", over=still_running, untested=_NONE_CANCELLED)
def stopped(request: Call, traffic: Traffic) -> Findings:
    """A cancelled request is stopped."""
    if request.reply and not _was_stopped(request, traffic):
        yield "it was cancelled, yet got its response after two later requests had theirs"


@rule(
    "cancellation/no-progress",
    checks="cancellation.no-notifications",
    over=lambda traffic: [call for call in still_running(traffic) if call.progress_token is not None],
    absent="no request with a progress token was cancelled while it ran",
)
def no_progress(request: Call, traffic: Traffic) -> Findings:
    """A cancelled request reports no more progress."""
    if request.reply and not _was_stopped(request, traffic):
        return  # a cancellation may be ignored where the request cannot be stopped
    settled = settled_at(request, traffic)
    for message in request.received:
        if equal(message.params.get("progressToken"), request.progress_token) and message.order > settled:
            yield Violation(f"it came for the cancelled {request.label}, after two later requests' responses", message)


@rule(
    "cancellation/own-requests",
    over=together(lambda traffic: [each.message for each in notifications(traffic, [CANCELLED])]),
    absent=NO_CANCELLATION,
    client_checks="client.failures.own-cancellations",
)
def own_requests(cancellations: list[Message], traffic: Traffic) -> Findings:
    """A cancellation names a request of its sender."""
    issued = {(request.connection, hashable(request.id)) for request in traffic.requests()}
    for cancellation in cancellations:
        named = cancellation.params.get("requestId")
        if (cancellation.connection, hashable(named)) not in issued:
            yield Violation(f"the {traffic.party} sent no request with the id {brief(named)}", cancellation)
