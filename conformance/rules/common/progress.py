"""Progress notifications, and the tokens that tie them to requests."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from itertools import chain, pairwise

from mcp_conformance.jsondata import brief, dig, equal, hashable
from mcp_conformance.rules.common.envelope import is_open_at, reuses
from mcp_conformance.rules.common.notifications import PROGRESS, Notification, notifications
from mcp_conformance.rules.common.responses import is_replay
from mcp_conformance.rules.rule import Findings, Violation, rule, together
from mcp_conformance.rules.traffic import Traffic, cached
from mcp_conformance.wire.conversation import Call, Connection, Message

NO_PROGRESS = "no progress was reported"


@cached
def reports(traffic: Traffic) -> list[Notification]:
    """Without those whose token is of no valid type, which the schema's rule reports."""
    found = notifications(traffic, [PROGRESS], lambda request: request.progress_token is not None)
    return [each for each in found if type(each.message.params.get("progressToken")) in (str, int, float)]


def request_of(report: Notification) -> Call | None:
    """Tokens may be used again, so it is the request that carried the report, or else the latest with its token."""
    token, candidates = report.message.params["progressToken"], chain([report.stream], report.latest_first())
    return next((each for each in candidates if each and equal(each.progress_token, token)), None)


def series(traffic: Traffic) -> list[list[Message]]:
    """The reports of one request on one stream, since only those have an order. A resumed stream may replay some."""
    found = defaultdict(list)
    for report in reports(traffic):
        request, message = request_of(report), report.message
        if not request or type(message.params.get("progress")) not in (int, float):
            continue
        # A task goes on after its request's response. Tasks that were given one token cannot be told apart.
        uses = _token_uses(traffic)[request.connection, hashable(request.progress_token)]
        if (_became_task(request) and uses == 1) or not report.follows(request.reply):
            found[request, message.call if message.connection.transport == "http" else None].append(message)
    return list(found.values())


def _became_task(request: Call) -> bool:
    return dig(request.result, "task") is not None or dig(request.result, "resultType") == "task"


@cached
def _token_uses(traffic: Traffic) -> Counter[tuple[Connection, Hashable]]:
    return Counter((call.connection, hashable(call.progress_token)) for call in traffic.calls)


@rule("progress/known-token", over=reports, absent=NO_PROGRESS, client_checks="client.messages.progress-reports")
def known_token(report: Notification, traffic: Traffic) -> Findings:
    """Progress has the token of a request, unchanged."""
    if not request_of(report):
        yield report.violation(f"no request gave the token {brief(report.message.params['progressToken'], 40)}")
    elif traffic.party == "client":  # for a server, that is a requirement of its own
        yield from stops(report, traffic)


@rule("progress/increases", over=series, absent=NO_PROGRESS, client_checks="client.messages.progress-reports")
def increases(messages: list[Message], traffic: Traffic) -> Findings:
    """Progress always increases."""
    for earlier, later in pairwise(messages):
        if (now := later.params["progress"]) <= (before := earlier.params["progress"]):
            yield Violation(f"progress went from {brief(before)} to {brief(now)}", later)


@rule("progress/stops", over=reports, absent=NO_PROGRESS)
def stops(report: Notification, traffic: Traffic) -> Findings:
    """No progress follows the response."""
    request = request_of(report)
    if request and report.follows(request.reply) and not _became_task(request):
        yield report.violation(f"it came after the response to {request.label}, whose token it has")


@rule(
    "progress/own-tokens",
    over=together(lambda traffic: [each for each in traffic.requests() if each.progress_token is not None]),
    absent="no request with a progress token was sent",
    client_checks="client.messages.progress-tokens",
)
def own_tokens(requests: list[Message], traffic: Traffic) -> Findings:
    """Open requests have distinct progress tokens."""
    for request, earlier in reuses(requests, lambda request: request.progress_token, traffic).items():
        if is_open_at(earlier, request) and not is_replay(request, earlier):
            yield Violation(f"its progressToken is that of {earlier.label}, which had no response yet", request)
