"""What follows the suite's cancellations, and what the server's own refer to."""

import re
from collections.abc import Iterator

from mcp_conformance.jsondata import brief, dig, equal
from mcp_conformance.rules.rule import Violation, rule
from mcp_conformance.rules.server.notices import CANCELLED, Cancellation, Notification, cancellations, notices
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.spec.revisions import LISTEN
from mcp_conformance.wire.conversation import Call, Message

SILENT = "the server sent no cancellation"
# How long a message may still be on its way out after the server has answered a later request.
_UNDER_WAY_SECONDS = 0.03
_SAYS_CANCELLED = re.compile(r"\bcancell?ed\b", re.IGNORECASE)


def cancelled(traffic: Traffic) -> list[Cancellation]:
    found = [each for connection in traffic.connections for each in cancellations(connection)]
    # The answer to a request about a task may say that the task was cancelled.
    return [each for each in found if not each.request.method.startswith("tasks/")]


def _is_overdue(message: Message, cancellation: Cancellation) -> bool:
    return bool(cancellation.taken_in and message.time > cancellation.taken_in.time + _UNDER_WAY_SECONDS)


def _was_stopped(request: Call) -> bool:
    return bool(_SAYS_CANCELLED.search(str(dig(request.error, "message"))))


@rule(
    "cancellation/no-response",
    "A request that was stopped by a cancellation gets no response",
    checks="cancellation.no-response",
    over=cancelled,
)
def no_response(cancellation: Cancellation, traffic: Traffic) -> Iterator[Violation]:
    if _was_stopped(request := cancellation.request):
        yield Violation("the server answered it, with an error that says that it was cancelled", request)


@rule("cancellation/stopped", "A cancelled request is stopped", checks="cancellation.stopped", over=cancelled)
def stopped(cancellation: Cancellation, traffic: Traffic) -> Iterator[Violation]:
    request = cancellation.request
    if request.method == LISTEN or request.end_detail:
        return  # subscriptions have their own rule, and the end of a call that overran is seen only by chance
    if request.reply and not _was_stopped(request) and _is_overdue(request.reply, cancellation):
        yield Violation("the server answered the cancelled request, well after it had answered a later one", request)


@rule(
    "cancellation/no-progress",
    "A cancelled request reports no more progress",
    checks="cancellation.no-notifications",
    over=lambda traffic: [each for each in cancelled(traffic) if each.request.progress_token is not None],
    absent="no request with a progress token was cancelled",
    implied_by=("cancellation/no-response",),
)
def no_progress(cancellation: Cancellation, traffic: Traffic) -> Iterator[Violation]:
    request = cancellation.request
    if request.end_detail or (request.reply and not _was_stopped(request)):
        return  # the server may have ignored the cancellation, as it may for a request that it cannot stop
    for message in request.received:
        if equal(message.params.get("progressToken"), request.progress_token) and _is_overdue(message, cancellation):
            yield Violation(f"it came for the cancelled {request.label}, well after a later request's answer", message)


@rule(
    "cancellation/survived",
    "The server outlives a cancellation that comes too late",
    checks="cancellation.races",
    over=lambda traffic: [sent for sent in traffic.calls if sent.method == CANCELLED and sent.valid],
)
def survived(notice: Call, traffic: Traffic) -> Iterator[str]:
    if notice.crash_reason:
        yield notice.crash_reason


@rule(
    "cancellation/own-requests",
    "The server cancels only its own requests",
    checks="cancellation.own-requests",
    over=lambda traffic: [found] if (found := notices(traffic, [CANCELLED])) else [],
    absent=SILENT,
)
def own_requests(found: list[Notification], traffic: Traffic) -> Iterator[Violation]:
    issued = {brief(request.data["id"]) for request in traffic.requests()}
    for notice in found:
        if (named := brief(notice.message.params.get("requestId"))) not in issued:
            yield Violation(f"the server sent no request with the id {named}", notice.message)


@rule(
    "cancellation/only-subscriptions",
    "The server cancels nothing but subscriptions",
    checks="cancellation.only-subscriptions",
    over=lambda traffic: notices(traffic, [CANCELLED], lambda sent: sent.method == LISTEN),
    absent=SILENT,
)
def only_subscriptions(notice: Notification, traffic: Traffic) -> Iterator[Violation]:
    named = notice.message.params.get("requestId")
    if not any(equal(listen.id, named) for listen in notice.earlier):
        yield Violation(f"no {LISTEN} request has the id {brief(named, 40)}", notice.message)
