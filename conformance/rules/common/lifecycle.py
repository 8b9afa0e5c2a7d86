"""What both parties of a session must do: answer pings, and keep to the agreed revision."""

from mcp_conformance.jsondata import brief
from mcp_conformance.rules.rule import Findings, Violation, rule
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.spec.revisions import REVISIONS
from mcp_conformance.spec.shapes import methods
from mcp_conformance.wire.conversation import Call, Connection


def sessions(traffic: Traffic) -> list[Connection]:
    return [connection for connection in traffic.all_connections if connection.handshake]


@rule("handshake/version-respected", over=sessions, client_checks="client.handshake.version-respected")
def version_respected(session: Connection, traffic: Traffic) -> Findings:
    """No method is from a later revision than the agreed one."""
    assert session.handshake
    later = {name for each in REVISIONS if each > session.revision for name in methods(each, traffic.party)}
    later -= methods(session.revision, traffic.party).keys()
    for message in session.sent_by(traffic.party):
        if message.method in later and message.order > session.handshake.order:
            yield Violation(f"revision {session.revision} was agreed, which lacks this method", message)


@rule(
    "handshake/ping-empty",
    checks="handshake.ping",
    over=lambda traffic: traffic.results("ping"),
    client_checks="client.requests.ping",
    client_absent="no ping was answered",
)
def ping_empty(ping: Call, traffic: Traffic) -> Findings:
    """The result of ping is empty."""
    # Any result may have _meta, and a party of both eras may mark every result with its type.
    if members := sorted((ping.result or {}).keys() - {"_meta", "resultType"}):
        yield f"the result must be empty, but has {brief(members)}"
