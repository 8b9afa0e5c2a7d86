"""Progress notifications, against the requests whose tokens they bear."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from mcp_conformance.jsondata import brief, dig, equal, type_of
from mcp_conformance.rules.notices import Notice, notices
from mcp_conformance.rules.rule import Offence, rule
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.transports.record import Exchange, Frame

SILENT = "the server reported no progress"


def reports(traffic: Traffic) -> list[Notice]:
    found = notices(traffic, ["notifications/progress"], lambda sent: sent.progress_token is not None)
    return [
        report
        for report in found
        if type_of(report.frame.params.get("progressToken")) in ("string", "integer", "number")
    ]


def request_of(report: Notice) -> Exchange | None:
    """Tokens may be used again, so it is the request that carried the report, or else the latest with its token."""
    token = report.frame.params["progressToken"]
    candidates = [*report.earlier, report.stream]
    return next((sent for sent in reversed(candidates) if sent and equal(sent.progress_token, token)), None)


def series(traffic: Traffic) -> list[list[Frame]]:
    """The reports of one request on one stream, since only those have an order."""
    found = defaultdict(list)
    for report in reports(traffic):
        request = request_of(report)
        # A resumed stream may replay what an earlier one brought.
        carrier = report.stream and report.frame.exchange
        if request and not report.follows(request.reply) and type(report.frame.params.get("progress")) in (int, float):
            found[request, carrier].append(report.frame)
    return list(found.values())


@rule(
    "progress/known-token",
    "Progress bears the token of a request, unchanged",
    checks="progress.known-token",
    over=reports,
    absent=SILENT,
)
def known_token(report: Notice, traffic: Traffic) -> Iterator[Offence]:
    if not request_of(report):
        yield Offence(f"no request gave the token {brief(report.frame.params['progressToken'], 40)}", report.frame)


@rule(
    "progress/increases",
    "Progress grows with each notification",
    checks="progress.increases",
    over=series,
    absent=SILENT,
)
def increases(frames: list[Frame], traffic: Traffic) -> Iterator[Offence]:
    for earlier, later in pairwise(frames):
        if (now := later.params["progress"]) <= (before := earlier.params["progress"]):
            yield Offence(f"progress went from {brief(before)} to {brief(now)}", later)


@rule("progress/stops", "No progress follows the response", checks="progress.stops", over=reports, absent=SILENT)
def stops(report: Notice, traffic: Traffic) -> Iterator[Offence]:
    request = request_of(report)
    if request and report.follows(request.reply) and not _became_task(request):
        yield Offence(f"it came after the response to {request.subject}, whose token it bears", report.frame)


def _became_task(request: Exchange) -> bool:
    return dig(request.result, "task") is not None or dig(request.result, "resultType") == "task"
