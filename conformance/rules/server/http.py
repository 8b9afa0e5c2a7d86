"""Streamable HTTP: statuses, content types, and the form of streams."""

from collections import defaultdict
from collections.abc import Callable, Hashable

from mcp_conformance.jsondata import brief, hashable, objects
from mcp_conformance.rules.rule import Findings, Violation, rule
from mcp_conformance.rules.server.http_calls import (
    NO_STREAM,
    event_format_flaws,
    event_type_flaws,
    http_calls,
    is_direct,
    reported_token,
    request_streams,
    served_methods,
    streams,
)
from mcp_conformance.rules.traffic import Traffic, cached, http_of
from mcp_conformance.spec.codes import MISSING_CAPABILITY, UNSUPPORTED_VERSION
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.events import EVENT_STREAM
from mcp_conformance.wire.records import End


def is_refused_origin(call: Call) -> bool:
    """False for one that may have been refused for its Host, its verb or its credentials."""
    http = http_of(call)
    # Which origins it allows is up to the server, but no real page has one under the reserved domain .invalid.
    is_foreign = ".invalid" in (http.sent_header("origin") or "") and not http.sent_header("host")
    if not is_foreign or call.result is not None or call.status == 401 or (http.streamed and not call.error):
        return False
    return call.is_request or not (http.succeeded or call.status in (404, 405))


@rule(
    "http/origin-status",
    over=lambda traffic: list(filter(is_refused_origin, http_calls(traffic))),
    absent="the server refused no Origin",
    implied_by="http/origin",
)
def origin_status(call: Call, traffic: Traffic) -> Findings:
    """A refused Origin gets status 403."""
    if call.status != 403:
        yield f"a foreign Origin got HTTP {call.status}"


@rule(
    "http/content-type",
    over=lambda traffic: [call for call in http_calls(traffic) if call.is_request and call.reply],
    single_message=True,
)
def content_type(call: Call, traffic: Traffic) -> Findings:
    """A request is answered as JSON or as an event stream."""
    http = http_of(call)
    actual = EVENT_STREAM if http.streamed else "application/json"
    # The refusal of a flawed request can be of any type.
    if http.media_type != actual and call.received and (http.succeeded or call.valid):
        yield f"the body is {actual}, but its Content-Type is {brief(http.media_type or None)}"


@rule(
    "http/result-status",
    checks="http.success-status",
    over=lambda traffic: [call for call in traffic.results() if call.status],
    implied_by="sessions/get-no-responses",
    single_message=True,
)
def result_status(call: Call, traffic: Traffic) -> Findings:
    """A result comes under a success status whose body clients read."""
    if not http_of(call).succeeded or call.status == 202:
        yield f"a result came with HTTP {call.status}"


def is_one_way(call: Call) -> bool:
    has_request = call.is_request or any(part.get("method") and "id" in part for part in objects(call.data))
    return bool(call.sent and call.valid and not has_request and (call.status or call.end is End.TIMEOUT))


@rule(
    "http/accepted-status",
    checks=("http.notification-accepted", "http.response-accepted", "http.refusal-status"),
    over=lambda traffic: list(filter(is_one_way, traffic.calls)),
)
def accepted_status(call: Call, traffic: Traffic) -> Findings:
    """A notification or response gets 202 and no body, or an error status."""
    if call.status < 400 and (call.status != 202 or http_of(call).body):
        yield f"got {call.outcome}" + (" and a body" if http_of(call).body else "")


def _session_notifications(traffic: Traffic) -> list[list[Call]]:
    """The valid notifications of open sessions, by method."""
    by_method = defaultdict(list)
    for call in filter(is_one_way, traffic.calls):
        if call.method and call.connection.handshake:
            by_method[call.method].append(call)
    return list(by_method.values())


@rule("http/valid-notifications", over=_session_notifications)
def valid_notifications(calls: list[Call], traffic: Traffic) -> Findings:
    """notifications/initialized is accepted, and no valid notification causes a server error."""
    is_required = calls[0].method == "notifications/initialized"
    if all(call.status == 500 or (is_required and call.status >= 400) for call in calls):
        yield Violation(f"it is valid, yet always got {calls[0].outcome}", calls[0])


def error_status_rule(
    name: str, cause: str, code: int, status: int, applies: Callable[[Call, Traffic], bool] = lambda *_: True
) -> None:
    def refusals(traffic: Traffic) -> list[Call]:
        coded = [call for call in http_calls(traffic) if call.error_code == code]
        return [call for call in coded if call.is_request and applies(call, traffic)]

    @rule(
        f"http/{name}-status",
        f"The error for {cause} comes under status {status}",
        over=refusals,
        absent=f"no request was refused for {cause}",
    )
    def has_status(call: Call, traffic: Traffic) -> Findings:
        if call.status != status:
            yield f"got {call.outcome}"


def is_unknown_method(call: Call, traffic: Traffic) -> bool:
    # Some servers use this code for an unknown tool, too.
    return call.valid and call.method != "tools/call" and call.method not in served_methods(traffic)


def names_revision(call: Call, traffic: Traffic) -> bool:
    return http_of(call).sent_header("mcp-protocol-version") == traffic.revision


def lacks_meta(call: Call, traffic: Traffic) -> bool:
    return None in (call.meta("protocolVersion"), call.meta("clientCapabilities")) and names_revision(call, traffic)


error_status_rule("unknown-method", "an unknown method", -32601, 404, is_unknown_method)
error_status_rule("missing-meta", "a missing _meta field", -32602, 400, lacks_meta)
error_status_rule("missing-capability", "a missing client capability", MISSING_CAPABILITY, 400)
error_status_rule("unsupported-version", "an unsupported version", UNSUPPORTED_VERSION, 400)


@rule(
    "http/no-session-id",
    checks="http.session-id-ignored",
    over=lambda traffic: [call for call in traffic.results() if call.well_formed and names_revision(call, traffic)],
)
def no_session_id(call: Call, traffic: Traffic) -> Findings:
    """No session id comes with the answer to a stateless request."""
    if "mcp-session-id" in http_of(call).headers:
        yield "the response has an Mcp-Session-Id header"


@rule("http/event-format", over=streams, absent=NO_STREAM, single_message=True)
def event_format(stream: Call, traffic: Traffic) -> Findings:
    """Events are complete and well formed."""
    return event_format_flaws(stream, stream.received)


@rule("http/event-type", over=streams, absent=NO_STREAM, single_message=True)
def event_type(stream: Call, traffic: Traffic) -> Findings:
    """Messages travel in events of type message."""
    return event_type_flaws(stream)


@rule(
    "http/stream-ends",
    # Not resumed ones: whether those end can depend on a race between the response and the resumption.
    over=request_streams,
    absent=NO_STREAM,
    implied_by=("sessions/get-no-responses", "progress/stops"),
)
def stream_ends(call: Call, traffic: Traffic) -> Findings:
    """A request's stream ends after its response."""
    late = [each.method for each in call.received if each.method and call.reply and each.order > call.reply.order]
    if http_of(call).lingered:
        yield "the stream stayed open after the response"
    elif late:
        yield f"the stream went on after the response, with {brief(late[0])}"


@rule("http/stream-related", over=request_streams, absent=NO_STREAM, implied_by="sessions/no-broadcast")
def stream_related(call: Call, traffic: Traffic) -> Findings:
    """A request's stream carries nothing that belongs to another request."""
    if other := next((message for message in call.received if message.answers not in (None, call)), None):
        # About the response, or the finding would be shown as a symptom of the missing one.
        yield Violation("its stream carried the response to another request", other, call.label)
    # A token that no request gave is for the checks of progress to report.
    if (set(map(reported_token, call.received)) & _given_tokens(traffic)) - {hashable(call.progress_token)}:
        yield "its stream carried the progress of another request"


@cached
def _given_tokens(traffic: Traffic) -> set[Hashable]:
    return {hashable(call.progress_token) for call in traffic.calls} - {None}


@rule(
    "http/no-buffering",
    # A proxy that obeys this header also removes it.
    over=lambda traffic: request_streams(traffic) if is_direct(traffic) else [],
    absent=f"{NO_STREAM}, or a proxy may stand in front of it",
)
def no_buffering(stream: Call, traffic: Traffic) -> Findings:
    """An event stream comes with X-Accel-Buffering: no."""
    if http_of(stream).headers.get("x-accel-buffering", "").lower() != "no":
        yield "the stream came without X-Accel-Buffering: no"
