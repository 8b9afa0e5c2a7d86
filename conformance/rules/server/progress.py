"""Progress notifications, against the requests whose tokens they bear."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from mcp_conformance.jsondata import brief, dig, equal, type_of
from mcp_conformance.rules.rule import Violation, rule
from mcp_conformance.rules.server.notices import Notification, notices
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.wire.conversation import Call, Message

SILENT = "the server reported no progress"


def reports(traffic: Traffic) -> list[Notification]:
    found = notices(traffic, ["notifications/progress"], lambda sent: sent.progress_token is not None)
    return [
        report
        for report in found
        if type_of(report.message.params.get("progressToken")) in ("string", "integer", "number")
    ]


def request_of(report: Notification) -> Call | None:
    """Tokens may be used again, so it is the request that carried the report, or else the latest with its token."""
    token = report.message.params["progressToken"]
    candidates = [*report.earlier, report.stream]
    return next((sent for sent in reversed(candidates) if sent and equal(sent.progress_token, token)), None)


def series(traffic: Traffic) -> list[list[Message]]:
    """The reports of one request on one stream, since only those have an order."""
    found = defaultdict(list)
    for report in reports(traffic):
        request = request_of(report)
        # A resumed stream may replay what an earlier one brought.
        carrier = report.stream and report.message.call
        if (
            request
            and not report.follows(request.reply)
            and type(report.message.params.get("progress")) in (int, float)
        ):
            found[request, carrier].append(report.message)
    return list(found.values())


@rule(
    "progress/known-token",
    "Progress bears the token of a request, unchanged",
    checks="progress.known-token",
    over=reports,
    absent=SILENT,
)
def known_token(report: Notification, traffic: Traffic) -> Iterator[Violation]:
    if not request_of(report):
        yield Violation(
            f"no request gave the token {brief(report.message.params['progressToken'], 40)}", report.message
        )


@rule(
    "progress/increases",
    "Progress grows with each notification",
    checks="progress.increases",
    over=series,
    absent=SILENT,
)
def increases(messages: list[Message], traffic: Traffic) -> Iterator[Violation]:
    for earlier, later in pairwise(messages):
        if (now := later.params["progress"]) <= (before := earlier.params["progress"]):
            yield Violation(f"progress went from {brief(before)} to {brief(now)}", later)


@rule("progress/stops", "No progress follows the response", checks="progress.stops", over=reports, absent=SILENT)
def stops(report: Notification, traffic: Traffic) -> Iterator[Violation]:
    request = request_of(report)
    if request and report.follows(request.reply) and not _became_task(request):
        yield Violation(f"it came after the response to {request.label}, whose token it bears", report.message)


def _became_task(request: Call) -> bool:
    return dig(request.result, "task") is not None or dig(request.result, "resultType") == "task"
