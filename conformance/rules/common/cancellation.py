"""What a party sends for a request that was cancelled, and what its own cancellations name.

Only the order of messages counts, never the time between them.
"""

import json
from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterator
from math import inf

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.jsondata import brief, equal
from mcp_conformance.rules.common.notifications import CANCELLED, notifications
from mcp_conformance.rules.rule import Violation, rule
from mcp_conformance.rules.traffic import Traffic, cached
from mcp_conformance.spec.revisions import LISTEN
from mcp_conformance.wire.conversation import Call, Message

NO_CANCELLATION = "no cancellation was sent"
# The first shows that the cancellation was read. The second flushes what was already on its way.
_ROUND_TRIPS = 2


def cancelled(traffic: Traffic) -> list[Call]:
    """The response to a request about a task may say that the task was cancelled."""
    return [call for call in traffic.calls if call.cancellation and not call.method.startswith("tasks/")]


def _or_untested(select: Callable[[Traffic], list[Call]]) -> Callable[[Traffic], list[Call]]:
    def over(traffic: Traffic) -> list[Call]:
        if not (found := select(traffic)):
            raise NotTestableError("no request ran long enough to be cancelled")
        return found

    return over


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
    return _refusals_without_cancellation(traffic).get(_content(request)) == {False}


@cached
def _refusals_without_cancellation(traffic: Traffic) -> dict[str, set[bool]]:
    found = defaultdict(set)
    for call in traffic.calls:
        if call.valid and call.reply and not call.cancellation:
            found[_content(call)].add(call.refused)
    return found


def _content(request: Call) -> str:
    return json.dumps([request.method, request.params | {"_meta": None}], sort_keys=True)


@rule(
    "cancellation/no-response",
    "A request that was stopped by a cancellation gets no response",
    checks="cancellation.no-response",
    over=_or_untested(cancelled),
)
def no_response(request: Call, traffic: Traffic) -> Iterator[str]:
    if _was_stopped(request, traffic):
        got = request.outcome if request.error else "a result with isError"
        yield f"it was cancelled, and then got {got} {brief(request.error_text)}"


@rule(
    "cancellation/stopped",
    "A cancelled request is stopped",
    checks="cancellation.stopped",
    over=_or_untested(still_running),
)
def stopped(request: Call, traffic: Traffic) -> Iterator[str]:
    if request.reply and not _was_stopped(request, traffic):
        yield "it was cancelled, yet got its response after two later requests had theirs"


@rule(
    "cancellation/no-progress",
    "A cancelled request reports no more progress",
    checks="cancellation.no-notifications",
    over=lambda traffic: [call for call in still_running(traffic) if call.progress_token is not None],
    absent="no request with a progress token was cancelled while it ran",
)
def no_progress(request: Call, traffic: Traffic) -> Iterator[Violation]:
    if request.reply and not _was_stopped(request, traffic):
        return  # a cancellation may be ignored where the request cannot be stopped
    settled = settled_at(request, traffic)
    for message in request.received:
        if equal(message.params.get("progressToken"), request.progress_token) and message.order > settled:
            yield Violation(f"it came for the cancelled {request.label}, after two later requests' responses", message)


@rule(
    "cancellation/own-requests",
    "A cancellation names a request of its sender",
    checks="cancellation.own-requests",
    over=lambda traffic: [found] if (found := [each.message for each in notifications(traffic, [CANCELLED])]) else [],
    absent=NO_CANCELLATION,
)
def own_requests(cancellations: list[Message], traffic: Traffic) -> Iterator[Violation]:
    issued = {(request.connection, brief(request.id)) for request in traffic.requests()}
    for cancellation in cancellations:
        named = brief(cancellation.params.get("requestId"))
        if (cancellation.connection, named) not in issued:
            yield Violation(f"the {traffic.party} sent no request with the id {named}", cancellation)
