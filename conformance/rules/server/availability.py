"""Whether the server answered, stayed up, and kept within the suite's limits."""

from math import inf

from mcp_conformance.checks.check import Cause
from mcp_conformance.jsondata import brief
from mcp_conformance.reports.model import Outcome
from mcp_conformance.rules.rule import Findings, rule
from mcp_conformance.rules.server.http_calls import NO_STREAM, closed_without_response
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.spec.revisions import LISTEN
from mcp_conformance.wire.conversation import Call, Connection
from mcp_conformance.wire.logs import end_of_log
from mcp_conformance.wire.records import End


def quoted_input(call: Call) -> str:
    """What was sent, for a message whose label does not say what is wrong with it."""
    text = call.sent.decode(errors="replace").strip()
    return f"the input {brief(text if call.data is None else call.data, 120)}" if text else "empty input"


def _requiring_response(traffic: Traffic) -> list[Call]:
    requests = [call for call in traffic.calls if call.is_request and call.method != LISTEN]
    return [call for call in requests if call.valid and call.response_required]


def _still_connected(traffic: Traffic) -> list[Call]:
    # What a request gets after its session was deleted is for sessions/ended to judge.
    deletions = [call for call in traffic.calls if call.http and call.http.verb == "DELETE" and call.http.succeeded]
    deleted = {call.connection: call.order for call in reversed(deletions)}
    in_session = [call for call in _requiring_response(traffic) if call.order <= deleted.get(call.connection, inf)]
    return [call for call in in_session if call not in closed_without_response(traffic)]


@rule(
    "errors/requests-answered",
    checks=("jsonrpc.response-required", "http.endpoint"),
    over=_still_connected,
    explains=(Cause.NO_RESPONSE,),
)
def requests_answered(call: Call, traffic: Traffic) -> Findings:
    """Every request gets a response."""
    # HTTP may refuse a request before JSON-RPC sees it, and a session may end at any time.
    refused = call.status in (401, 403, 404, 413)
    if not call.reply and call.end in (End.COMPLETE, End.TIMEOUT, End.DIED) and not refused:
        asked = f" for the version {brief(call.params.get('protocolVersion'))}" if call.method == "initialize" else ""
        log = end_of_log(call.connection) if call.end is End.DIED else ""
        yield f"got {call.outcome}{asked if call.status else ''}{log}"


@rule(
    "http/stream-has-response",
    over=lambda traffic: [call for call in _requiring_response(traffic) if call.http and call.http.streamed],
    explains=(Cause.STREAM_CLOSED,),
    absent=NO_STREAM,
)
def stream_has_response(request: Call, traffic: Traffic) -> Findings:
    """A request's stream is not closed for good before its response."""
    if request in closed_without_response(traffic):
        yield "its stream ended without the response"


@rule(
    "errors/survives-bad-input",
    checks="jsonrpc.survives-bad-input",
    implied_by="http/valid-notifications",
    explains=(Cause.CRASH,),
    over=lambda traffic: [call for call in traffic.calls if not call.valid or call.crash_reason],
)
def survives_bad_input(call: Call, traffic: Traffic) -> Findings:
    """The server keeps serving after bad input."""
    if call.crash_reason:
        reason = call.crash_reason + end_of_log(call.connection)
        yield reason if call.valid else f"after {quoted_input(call)}, {reason}"
    elif call.status == 500 and not call.reply:
        yield f"got HTTP 500, as from an exception that nothing caught, for {quoted_input(call)}"


@rule(
    "messages/within-limits",
    checks=(),
    explains=(Cause.LIMIT,),
    over=lambda traffic: traffic.all_connections,
    outcome=Outcome.ERROR,
    single_message=True,
)
def within_limits(connection: Connection, traffic: Traffic) -> Findings:
    """The server stays within the suite's limits."""
    if connection.overflow:
        yield f"the suite stopped reading, because {connection.overflow}"
