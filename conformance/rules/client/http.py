"""A client's HTTP requests: their bodies, and the headers that any revision asks for."""

from mcp_conformance.jsondata import brief
from mcp_conformance.rules.client.selection import after_handshake, http_calls, sessions
from mcp_conformance.rules.rule import Findings, rule
from mcp_conformance.rules.traffic import Traffic, cached, http_of
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.decoding import Defect
from mcp_conformance.wire.headers import JSON, media_type_of, not_accepted

_VERSION = "mcp-protocol-version"


def _posts(traffic: Traffic) -> list[Call]:
    return [call for call in http_calls(traffic) if call.sent or http_of(call).verb == "POST"]


@cached
def _junk(traffic: Traffic) -> dict[Call | None, str]:
    return {message.call: message.defects[Defect.JUNK] for message in traffic.output if Defect.JUNK in message.defects}


def _later_requests(traffic: Traffic) -> list[Call]:
    """A client that only leaves may not have been able to read the result of `initialize`."""
    later = (calls for calls in map(after_handshake, sessions(traffic)) if any(call.sent for call in calls))
    return [call for calls in later for call in calls if call.http]


@rule("client/http/post", over=_posts, single_message=True)
def post(call: Call, traffic: Traffic) -> Findings:
    """Each message is the body of a POST."""
    if (verb := http_of(call).verb) != "POST":
        yield f"it was sent with {verb}"
    elif not call.sent:
        yield "its body is empty"
    elif cause := _junk(traffic).get(call):
        yield f"its body is no message: {cause}"


@rule(
    "client/http/accept",
    # A client that has no token yet may send any request, only to be challenged.
    over=lambda traffic: [call for call in http_calls(traffic) if call.sent or call.status != 401],
    single_message=True,
)
def accept(call: Call, traffic: Traffic) -> Findings:
    """Accept lists the types that a server may respond with."""
    header = http_of(call).sent_header("accept")
    if lacking := not_accepted(http_of(call).verb, header):
        start = f"its Accept header, {brief(header)}, lacks" if header else "it has no Accept header with"
        yield f"{start} {' and '.join(lacking)}"


@rule("client/http/content-type", over=_posts, single_message=True)
def content_type(call: Call, traffic: Traffic) -> Findings:
    """A POST declares JSON."""
    header = http_of(call).sent_header("content-type")
    if media_type_of(header) != JSON:
        yield f"its Content-Type is {brief(header)}" if header else "it has no Content-Type"


@rule("client/http/version-header", over=_later_requests)
def version_header(call: Call, traffic: Traffic) -> Findings:
    """Requests after initialize have MCP-Protocol-Version."""
    if http_of(call).sent_header(_VERSION) is None:
        yield "it has no MCP-Protocol-Version header"


@rule(
    "client/http/negotiated-version",
    over=lambda traffic: [call for call in _later_requests(traffic) if http_of(call).sent_header(_VERSION) is not None],
    absent="no request had the header",
)
def negotiated_version(call: Call, traffic: Traffic) -> Findings:
    """MCP-Protocol-Version is the agreed revision."""
    assert call.connection.handshake
    agreed = (call.connection.handshake.result or {}).get("protocolVersion")
    if (sent := http_of(call).sent_header(_VERSION)) not in (agreed, call.connection.revision):
        yield f"its MCP-Protocol-Version is {brief(sent)}, but {brief(agreed)} was agreed"
