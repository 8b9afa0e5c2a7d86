"""What the rules of the HTTP transports go over: calls whose response began, and their streams."""

from collections import defaultdict

from mcp_conformance.jsondata import brief
from mcp_conformance.reports.model import Outcome
from mcp_conformance.rules.rule import Findings, Violation
from mcp_conformance.rules.traffic import Traffic, cached, http_of
from mcp_conformance.wire.conversation import Call, Message
from mcp_conformance.wire.decoding import Defect, decode
from mcp_conformance.wire.events import Event, has_default_type
from mcp_conformance.wire.records import End

NO_STREAM = "the server answered nothing with an event stream"


def resumed_from(call: Call) -> str | None:
    """Its Last-Event-ID."""
    return http_of(call).sent_header("last-event-id")


def is_listening(call: Call) -> bool:
    """Whether it is a GET that resumes no stream."""
    return http_of(call).verb == "GET" and resumed_from(call) is None


def is_direct(traffic: Traffic) -> bool:
    """False where a proxy may stand in front of the server."""
    return traffic.profile.local and not traffic.profile.proxy


@cached
def http_calls(traffic: Traffic) -> list[Call]:
    return [call for call in traffic.calls if call.status]


@cached
def streams(traffic: Traffic) -> list[Call]:
    return [call for call in http_calls(traffic) if http_of(call).streamed and http_of(call).succeeded]


@cached
def served_methods(traffic: Traffic) -> set[str]:
    return {call.method for call in traffic.results()}


def request_streams(traffic: Traffic) -> list[Call]:
    return [call for call in streams(traffic) if call.is_request]


def streams_by_session(traffic: Traffic) -> list[list[Call]]:
    """Without the resumed ones, which may repeat what was sent before."""
    sessions = defaultdict(list)
    for call in streams(traffic):
        if resumed_from(call) is None:
            session = http_of(call).headers.get("mcp-session-id") or http_of(call).sent_header("mcp-session-id")
            sessions[call.connection, session].append(call)
    return list(sessions.values())


@cached
def closed_without_response(traffic: Traffic) -> set[Call]:
    """The requests whose stream the server closed, and whose response no resumption brought either."""
    resumed = {call.resumes for call in traffic.calls}
    return {
        call
        for call in request_streams(traffic)
        if not call.reply and (call.end in (End.COMPLETE, End.DIED) or (call.end is End.TIMEOUT and call in resumed))
    }


def reported_token(message: Message) -> str | int | None:
    """Of a progress notification."""
    token = message.params.get("progressToken")
    return token if message.method == "notifications/progress" and isinstance(token, str | int) else None


def carries_message(event: Event) -> bool:
    return bool(event.data and decode(event.data)[0].data)


def event_format_flaws(stream: Call, messages: list[Message]) -> Findings:
    """`messages` are those that the stream carried."""
    for message in messages:
        if Defect.JUNK in message.defects and b"jsonrpc" in message.raw:
            yield f"an event's data is a broken message: {message.defects[Defect.JUNK]}"
        elif Defect.JUNK in message.defects:  # no clause forbids other events
            data = brief(message.raw[:100].decode(errors="replace"), 20)
            yield Violation(f"an event has the data {data}, which clients fail to parse", outcome=Outcome.WARNED)
    for event in http_of(stream).events:
        # A stream may break off anywhere, so only a whole message shows that the blank line was forgotten.
        if not event.finished and stream.end is End.COMPLETE and carries_message(event):
            yield "no blank line ends its last event, so clients drop it"
        if any(line.lstrip().startswith((b"{", b"}", b'"')) for line in event.strays):
            yield 'a line of JSON does not start with "data:"'


def event_type_flaws(stream: Call) -> Findings:
    for event in http_of(stream).events:
        if not has_default_type(event) and carries_message(event):
            yield f"a message came in an event of type {brief(event.name)}"
