"""Whether the server answered, stayed up, and kept within the suite's limits."""

from collections.abc import Iterator

from mcp_conformance.checks.check import Cause
from mcp_conformance.jsondata import brief
from mcp_conformance.reports.model import Outcome
from mcp_conformance.rules.rule import Violation, rule
from mcp_conformance.rules.server.transactions import NO_STREAM, hung_up
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.spec.revisions import LISTEN
from mcp_conformance.wire.conversation import Call, Connection
from mcp_conformance.wire.logs import end_of_log
from mcp_conformance.wire.records import End


def start_of(call: Call) -> str:
    """What was sent, for a message whose label does not say what is wrong with it."""
    text = call.sent.decode(errors="replace").strip()
    return f"the input {brief(text if call.data is None else call.data, 120)}" if text else "empty input"


def requiring_response(traffic: Traffic) -> list[Call]:
    requests = [sent for sent in traffic.calls if sent.is_request and sent.method != LISTEN]
    return [sent for sent in requests if sent.valid and sent.response_required]


def still_connected(traffic: Traffic) -> list[Call]:
    closed = hung_up(traffic)
    # What a request gets after its session was deleted is for sessions/ended to judge.
    deletions = [sent for sent in reversed(traffic.calls) if sent.label == "DELETE" and 0 < sent.status < 300]
    deleted = {sent.connection: sent.order for sent in deletions}
    in_session = [
        sent for sent in requiring_response(traffic) if sent.order <= deleted.get(sent.connection, sent.order)
    ]
    return [sent for sent in in_session if sent not in closed]


def streamed_answers(traffic: Traffic) -> list[tuple[Call, bool]]:
    """Each request that got a stream, and whether the server closed it without a response."""
    closed = hung_up(traffic)
    return [(sent, sent in closed) for sent in requiring_response(traffic) if sent.http and sent.http.streamed]


@rule(
    "errors/requests-answered",
    "Every request gets a response",
    checks=("jsonrpc.response-required", "http.endpoint"),
    over=still_connected,
    explains=(Cause.NO_RESPONSE,),
)
def requests_answered(call: Call, traffic: Traffic) -> Iterator[str]:
    # HTTP may refuse a request before JSON-RPC sees it, and a session may end at any time.
    refused = call.http and call.http.status in (401, 403, 404, 413)
    if not call.reply and call.end in (End.COMPLETE, End.TIMEOUT, End.DIED) and not refused:
        asked = f" for the version {brief(call.params.get('protocolVersion'))}" if call.method == "initialize" else ""
        yield f"got {call.outcome}{asked if call.status else ''}" + (
            end_of_log(call.connection) if call.end is End.DIED else ""
        )


@rule(
    "http/stream-has-response",
    "A request's stream is not closed for good before its response",
    checks="http.stream-has-response",
    over=streamed_answers,
    explains=(Cause.STREAM_CLOSED,),
    absent=NO_STREAM,
)
def stream_has_response(answer: tuple[Call, bool], traffic: Traffic) -> Iterator[Violation]:
    request, closed = answer
    if closed:
        yield Violation("its stream ended without the response", request)


@rule(
    "errors/survives-bad-input",
    "The server keeps serving after bad input",
    checks="jsonrpc.survives-bad-input",
    implied_by=("http/valid-notifications",),
    explains=(Cause.CRASH,),
    over=lambda traffic: [sent for sent in traffic.calls if not sent.valid or sent.crash_reason],
)
def survives_bad_input(call: Call, traffic: Traffic) -> Iterator[str]:
    if call.crash_reason:
        reason = call.crash_reason + end_of_log(call.connection)
        yield reason if call.valid else f"after {start_of(call)}, {reason}"
    elif call.http and call.http.status == 500 and not call.reply:
        yield f"got HTTP 500, as from an exception that nothing caught, for {start_of(call)}"


@rule(
    "messages/within-limits",
    "The server stays within the suite's limits",
    checks=(),
    explains=(Cause.LIMIT,),
    over=lambda traffic: traffic.all_connections,
    outcome=Outcome.ERROR,
)
def within_limits(connection: Connection, traffic: Traffic) -> Iterator[str]:
    if connection.overflow:
        yield f"the suite stopped reading, because {connection.overflow}"
