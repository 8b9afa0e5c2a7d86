"""How a client opens a session, and keeps to what was negotiated."""

from mcp_conformance.jsondata import brief, dig, objects
from mcp_conformance.reports.model import Outcome
from mcp_conformance.rules.client.selection import after_handshake, delivered, requests, sessions
from mcp_conformance.rules.rule import Findings, Violation, rule
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.spec.revisions import HANDSHAKE
from mcp_conformance.wire.conversation import Call, Connection

_INITIALIZED = "notifications/initialized"
# What a server declares for a method, or for all those that start alike.
_CAPABILITIES = {
    "resources/subscribe": ("resources", "subscribe"),
    "tasks/list": ("tasks", "list"),
    "tasks/cancel": ("tasks", "cancel"),
    "logging/setLevel": ("logging",),
    "completion/complete": ("completions",),
    **{name: (name,) for name in ("tools", "resources", "prompts", "tasks")},
}


def _opened_here(traffic: Traffic) -> list[Connection]:
    """A recording may begin in the middle of a session."""
    firsts = {each: each.calls[0].http for each in traffic.connections if any(call.sent for call in delivered(each))}
    return [each for each, http in firsts.items() if not (http and http.sent_header("mcp-session-id"))]


@rule("client/handshake/first", over=_opened_here)
def first(connection: Connection, traffic: Traffic) -> Findings:
    """initialize comes first."""
    for call in delivered(connection):
        if call.method == "initialize":
            return
        if any(part.get("method") == "initialize" for part in objects(call.data)):
            yield Violation("it holds initialize", call)
            return
        if call.method and call.method != "ping":
            yield Violation("no initialize came before it", call)
            return


@rule("client/handshake/waits", over=sessions)
def waits(session: Connection, traffic: Traffic) -> Findings:
    """No request overtakes the result of initialize."""
    assert session.handshake
    assert session.handshake.reply
    for call in delivered(session):
        early = session.handshake.order < call.order < session.handshake.reply.order
        if early and call.is_request and call.method != "ping":
            yield Violation("it was sent before initialize had its response", call)


def _operations(session: Connection) -> list[Call]:
    return [call for call in after_handshake(session) if call.is_request and call.method not in ("ping", _INITIALIZED)]


@rule("client/handshake/initialized", over=lambda traffic: list(filter(_operations, sessions(traffic))))
def initialized(session: Connection, traffic: Traffic) -> Findings:
    """notifications/initialized follows the result of initialize."""
    assert session.handshake
    assert session.handshake.reply
    notices = [message for message in session.from_client if message.method == _INITIALIZED]
    notices = [message for message in notices if not message.call or message.call.status not in (401, 403)] or notices
    operation = _operations(session)[0]
    if not notices:
        yield Violation(f"the client went on to {operation.method} without it", operation, _INITIALIZED)
    elif notices[-1].order < session.handshake.reply.order:
        yield Violation("it was sent before initialize had its response", notices[0])
    elif notices[0].order > operation.order:  # separate POSTs may overtake each other
        yield Violation(f"it came only after {operation.method}", notices[0], outcome=Outcome.WARNED)
    elif len(notices) > 1:
        yield Violation("it was sent more than once", notices[1], outcome=Outcome.WARNED)


@rule(
    "client/handshake/known-version",
    over=lambda traffic: [call for call in requests(traffic) if call.method == "initialize"],
    implied_by="client/messages/schema",
)
def known_version(call: Call, traffic: Traffic) -> Findings:
    """initialize offers a revision that has the handshake."""
    if (offered := call.params.get("protocolVersion")) not in HANDSHAKE:
        yield f"it offers {brief(offered)}"


@rule("client/handshake/capabilities", over=sessions)
def capabilities(session: Connection, traffic: Traffic) -> Findings:
    """Only negotiated capabilities are used."""
    assert session.handshake
    declared = dig(session.handshake.result, "capabilities")
    for call in after_handshake(session):
        path = _CAPABILITIES.get(call.method) or _CAPABILITIES.get(call.method.partition("/")[0])
        # The official scenario `initialize` declares nothing, and tells the client to list tools.
        excused = path == ("tools",) and not declared
        excused |= path == ("completions",) and session.revision == HANDSHAKE[0]  # which has no such capability
        if path and not excused and dig(declared, *path) in (None, False):
            yield Violation(f"the server did not declare {'.'.join(path)}", call)
        changed_roots = call.method == "notifications/roots/list_changed"
        if changed_roots and dig(session.client_capabilities, "roots", "listChanged") is not True:
            yield Violation("the client did not declare roots.listChanged", call)


@rule(
    "client/tasks/negotiated",
    over=lambda traffic: [call for call in requests(traffic) if call.method == "tools/call"],
)
def task_negotiated(call: Call, traffic: Traffic) -> Findings:
    """A tool is called as a task only where that is allowed."""
    handshake, tool = call.connection.handshake, traffic.tool_of(call)
    if not handshake or not isinstance(call.params.get("task"), dict):
        return
    if dig(handshake.result, "capabilities", "tasks", "requests", "tools", "call") is None:
        yield "it has `task`, but the server did not declare tasks.requests.tools.call"
    elif tool and dig(tool, "execution", "taskSupport") not in ("optional", "required"):
        yield "it has `task`, but the tool's execution.taskSupport does not allow that"
