"""What follows the suite's cancellations, and what the server's own refer to."""

import re
from collections.abc import Iterator

from mcp_conformance.jsondata import brief, dig, equal
from mcp_conformance.rules.notices import CANCELLED, Cancellation, Notice, cancellations, notices
from mcp_conformance.rules.rule import Offence, rule
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.transports.channel import LISTEN
from mcp_conformance.transports.record import Exchange, Frame

SILENT = "the server sent no cancellation"
# How long a message may still be on its way out after the server has answered a later request.
_UNDER_WAY_SECONDS = 0.03
_SAYS_CANCELLED = re.compile(r"\bcancell?ed\b", re.IGNORECASE)


def cancelled(traffic: Traffic) -> list[Cancellation]:
    found = [each for transcript in traffic.transcripts for each in cancellations(transcript)]
    # The answer to a request about a task may say that the task was cancelled.
    return [each for each in found if not each.request.method.startswith("tasks/")]


def _is_overdue(frame: Frame, cancellation: Cancellation) -> bool:
    return bool(cancellation.taken_in and frame.arrived > cancellation.taken_in.arrived + _UNDER_WAY_SECONDS)


def _was_stopped(request: Exchange) -> bool:
    return bool(_SAYS_CANCELLED.search(str(dig(request.error, "message"))))


@rule(
    "cancellation/no-response",
    "A request that was stopped by a cancellation gets no response",
    checks="cancellation.no-response",
    over=cancelled,
)
def no_response(cancellation: Cancellation, traffic: Traffic) -> Iterator[Offence]:
    if _was_stopped(request := cancellation.request):
        yield Offence("the server answered it, with an error that says that it was cancelled", request)


@rule("cancellation/stopped", "A cancelled request is stopped", checks="cancellation.stopped", over=cancelled)
def stopped(cancellation: Cancellation, traffic: Traffic) -> Iterator[Offence]:
    request = cancellation.request
    if request.method == LISTEN or request.end_detail:
        return  # subscriptions have their own rule, and the end of a call that overran is seen only by chance
    if request.reply and not _was_stopped(request) and _is_overdue(request.reply, cancellation):
        yield Offence("the server answered the cancelled request, well after it had answered a later one", request)


@rule(
    "cancellation/no-progress",
    "A cancelled request reports no more progress",
    checks="cancellation.no-notifications",
    over=lambda traffic: [each for each in cancelled(traffic) if each.request.progress_token is not None],
    absent="no request with a progress token was cancelled",
    implied_by=("cancellation/no-response",),
)
def no_progress(cancellation: Cancellation, traffic: Traffic) -> Iterator[Offence]:
    request = cancellation.request
    if request.end_detail or (request.reply and not _was_stopped(request)):
        return  # the server may have ignored the cancellation, as it may for a request that it cannot stop
    for frame in request.frames:
        if equal(frame.params.get("progressToken"), request.progress_token) and _is_overdue(frame, cancellation):
            yield Offence(f"it came for the cancelled {request.subject}, well after a later request's answer", frame)


@rule(
    "cancellation/survived",
    "The server outlives a cancellation that comes too late",
    checks="cancellation.races",
    over=lambda traffic: [sent for sent in traffic.exchanges if sent.method == CANCELLED and sent.lawful],
)
def survived(notice: Exchange, traffic: Traffic) -> Iterator[str]:
    if notice.fatal:
        yield notice.fatal


@rule(
    "cancellation/own-requests",
    "The server cancels only its own requests",
    checks="cancellation.own-requests",
    over=lambda traffic: [found] if (found := notices(traffic, [CANCELLED])) else [],
    absent=SILENT,
)
def own_requests(found: list[Notice], traffic: Traffic) -> Iterator[Offence]:
    issued = {brief(request.message["id"]) for request in traffic.requests()}
    for notice in found:
        if (named := brief(notice.frame.params.get("requestId"))) not in issued:
            yield Offence(f"the server sent no request with the id {named}", notice.frame)


@rule(
    "cancellation/only-subscriptions",
    "The server cancels nothing but subscriptions",
    checks="cancellation.only-subscriptions",
    over=lambda traffic: notices(traffic, [CANCELLED], lambda sent: sent.method == LISTEN),
    absent=SILENT,
)
def only_subscriptions(notice: Notice, traffic: Traffic) -> Iterator[Offence]:
    named = notice.frame.params.get("requestId")
    if not any(equal(listen.id, named) for listen in notice.earlier):
        yield Offence(f"no {LISTEN} request has the id {brief(named, 40)}", notice.frame)
