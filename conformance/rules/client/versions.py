"""What a stateless client says about itself in each request, and what it no longer sends."""

from mcp_conformance.rules.client.selection import calls, messages, requests
from mcp_conformance.rules.rule import Findings, rule
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.spec.revisions import HANDSHAKE, META_PREFIX
from mcp_conformance.spec.shapes import methods
from mcp_conformance.wire.conversation import Call, Message


@rule("client/versions/meta", over=requests)
def required_meta(request: Call, traffic: Traffic) -> Findings:
    """Requests carry the version and capabilities."""
    for name in ("protocolVersion", "clientCapabilities"):
        if request.meta(name) is None:
            yield f"its _meta lacks {META_PREFIX}{name}"


@rule("client/versions/client-info", over=requests, implied_by="client/versions/meta")
def client_info(request: Call, traffic: Traffic) -> Findings:
    """Requests name the client."""
    if request.meta("clientInfo") is None:
        yield f"its _meta lacks {META_PREFIX}clientInfo"


@rule("client/versions/no-responses", over=messages)
def no_responses(message: Message, traffic: Traffic) -> Findings:
    """No response is sent."""
    if message.data.keys() & {"result", "error"}:
        yield "a client sends only requests and notifications in this revision"


@rule("client/versions/nothing-removed", over=calls)
def nothing_removed(call: Call, traffic: Traffic) -> Findings:
    """Nothing of the handshake era is used."""
    removed = methods(HANDSHAKE[-1], "client").keys() - methods(traffic.revision, "client").keys()
    if call.method in removed:
        yield "this revision has no such method"
    elif call.http and call.http.verb in ("GET", "DELETE") and call.status not in (401, 403):
        yield "this revision has only POST"
    elif call.http and call.http.sent_header("mcp-session-id") is not None:
        yield "it has Mcp-Session-Id, but this revision has no sessions"
