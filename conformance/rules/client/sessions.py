"""The session id in a client's requests, and how it resumes a stream."""

from mcp_conformance.jsondata import brief
from mcp_conformance.rules.client.selection import after_handshake, http_calls, sessions
from mcp_conformance.rules.rule import Findings, Violation, rule
from mcp_conformance.rules.traffic import Traffic, cached, http_of
from mcp_conformance.wire.conversation import Call, Connection
from mcp_conformance.wire.events import last_event_id, retry_seconds
from mcp_conformance.wire.records import End

_SESSION = "mcp-session-id"
_LAST_EVENT = "last-event-id"
_TIMER_TOLERANCE = 0.9  # a timer may fire a little early


def _expiry(session: Connection) -> Call | None:
    refused = (call for call in after_handshake(session) if call.status == 404 and call.is_request)
    return next((call for call in refused if http_of(call).sent_header(_SESSION) == session.session), None)


@rule(
    "client/sessions/id",
    over=lambda traffic: [each for each in sessions(traffic) if each.session and after_handshake(each)],
    absent="the server gave no session id",
)
def session_id(session: Connection, traffic: Traffic) -> Findings:
    """Requests after initialize have the session id."""
    expiry = _expiry(session)
    for call in after_handshake(session):
        sent = http_of(call).sent_header(_SESSION)
        if sent != session.session and not (expiry and call.order > expiry.order):
            text = "it has no Mcp-Session-Id header" if sent is None else "its Mcp-Session-Id is not the server's"
            yield Violation(text, call)


@rule(
    "client/sessions/no-invented-id",
    checks="client.sessions.optional",
    over=lambda traffic: [each for each in sessions(traffic) if not each.session and each.transport == "http"],
    absent="the server always gave a session id",
)
def no_invented_id(session: Connection, traffic: Traffic) -> Findings:
    """No session id is sent that the server did not give."""
    for call in after_handshake(session):
        if (sent := http_of(call).sent_header(_SESSION)) is not None:
            yield Violation(f"it has the Mcp-Session-Id {brief(sent)}, but the server gave none", call)


@rule(
    "client/sessions/fresh-start",
    checks="client.sessions.expiry",
    over=lambda traffic: [call for call in http_calls(traffic) if call.method == "initialize"],
)
def fresh_start(call: Call, traffic: Traffic) -> Findings:
    """initialize has no session id."""
    if http_of(call).sent_header(_SESSION):
        yield "it has an Mcp-Session-Id header"


@cached
def _resumed(traffic: Traffic) -> dict[Call, Call | None]:
    """For each GET with Last-Event-ID, the latest stream of its connection that had that event or resumed from it."""
    found, streams = {}, dict[object, Call]()
    for call in http_calls(traffic):
        if not call.sent and (wanted := http_of(call).sent_header(_LAST_EVENT)):
            found[call] = streams.get((call.connection, wanted))
            if found[call] and last_event_id(http_of(call).events):  # the stream goes on in this response
                streams[call.connection, wanted] = call
        streams |= {(call.connection, event.id): call for event in http_of(call).events}
    return found


@rule("client/sse/last-event-id", over=lambda traffic: list(_resumed(traffic)), absent="no stream was resumed")
def right_event(resumption: Call, traffic: Traffic) -> Findings:
    """Last-Event-ID names the last event of its stream."""
    sent, stream = http_of(resumption).sent_header(_LAST_EVENT), _resumed(traffic)[resumption]
    if not stream:
        yield f"its Last-Event-ID, {brief(sent)}, is the id of no event in this session"
    elif stream.end is End.COMPLETE and sent != (last := last_event_id(http_of(stream).events)):
        yield f"its Last-Event-ID is {brief(sent)}, but the stream went on to {brief(last)}"


def _delay(stream: Call | None) -> float | None:
    delays = [seconds for event in (http_of(stream).events if stream else []) if (seconds := retry_seconds(event))]
    return delays[-1] if delays else None


@rule(
    "client/sse/retry",
    over=lambda traffic: [call for call, stream in _resumed(traffic).items() if _delay(stream)],
    absent="no stream with a retry field was resumed",
)
def retry(resumption: Call, traffic: Traffic) -> Findings:
    """The client waits for the retry time before it resumes."""
    stream = _resumed(traffic)[resumption]
    delay = _delay(stream)
    assert stream
    assert delay
    # From the start of the response, so that a slow machine can only lengthen the wait.
    if resumption.started - http_of(stream).responses[-1].time < _TIMER_TOLERANCE * delay:
        yield f"it came sooner than the {1000 * delay:,.0f} ms of the stream's retry field"
