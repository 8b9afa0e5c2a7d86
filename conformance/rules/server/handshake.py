"""Version negotiation, discovery, and what may be sent around the handshake."""

from collections.abc import Iterator

from mcp_conformance.jsondata import Json, brief, dig
from mcp_conformance.rules.common.lifecycle import sessions
from mcp_conformance.rules.common.shapes import is_in_revision
from mcp_conformance.rules.rule import Violation, rule
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.spec.revisions import HANDSHAKE, META_PREFIX, REVISIONS, STATELESS
from mcp_conformance.wire.conversation import Call, Connection
from mcp_conformance.wire.profile import opening_requests
from mcp_conformance.wire.records import End

_PUBLISHED = ("2024-10-07", *REVISIONS)  # SDKs still carry the revision from before the first release


def negotiations(traffic: Traffic) -> list[Call]:
    """Each first `initialize` that was answered, whichever revision it led to."""
    sent = [call for connection in traffic.all_connections for call in connection.calls]
    return [call for call in sent if call.method == "initialize" and call.valid and call.reply]


def _asked(initialize: Call) -> Json:
    return initialize.params.get("protocolVersion")


def _agreed(initialize: Call) -> Json:
    return dig(initialize.result, "protocolVersion")


def _supported(traffic: Traffic) -> list[str]:
    """The handshake revisions that the server agreed to or named, oldest first."""
    named = [
        *map(_agreed, negotiations(traffic)),
        *traffic.profile.offered,
    ]
    return [revision for revision in HANDSHAKE if revision in named]


@rule(
    "handshake/any-client",
    "No valid client's initialize is taken for invalid",
    checks="handshake.initialize",
    over=lambda traffic: [sent for sent in negotiations(traffic) if _asked(sent) == traffic.revision],
    implied_by=("handshake/initialize",),
)
def any_client(initialize: Call, traffic: Traffic) -> Iterator[str]:
    # With any other code, the server may have no room for another client.
    if dig(initialize.error, "code") == -32602:
        yield f"its capabilities and clientInfo are valid, yet it got {initialize.outcome}"


@rule(
    "handshake/version-real",
    "initialize answers with a revision that exists",
    checks="handshake.version-fallback",
    over=negotiations,
)
def version_real(initialize: Call, traffic: Traffic) -> Iterator[str]:
    agreed = _agreed(initialize)
    if isinstance(agreed, str) and agreed not in (*_PUBLISHED, _asked(initialize)):
        yield f"{brief(agreed)} is no revision of the protocol"


@rule(
    "handshake/version-echoed",
    "initialize agrees to a version that the server supports",
    checks="handshake.version-echo",
    over=negotiations,
    implied_by=("handshake/initialize",),
)
def version_echoed(initialize: Call, traffic: Traffic) -> Iterator[str]:
    asked, agreed = _asked(initialize), _agreed(initialize)
    if asked not in _supported(traffic) or (asked == "2024-11-05" and traffic.profile.transport == "http"):
        return  # that revision has another HTTP transport, which may be at another URL
    if agreed != asked and agreed in _PUBLISHED:
        yield f"asked for {asked}, which the server offers elsewhere, it answered {agreed}"
    elif initialize.error is not None and initialize.origin.startswith("handshake/"):
        yield f"asked for {asked}, which the server offers elsewhere, it gave {initialize.outcome}"


@rule(
    "handshake/version-latest",
    "In place of a version that it lacks, the server offers its newest",
    checks="handshake.version-latest",
    over=negotiations,
)
def version_latest(initialize: Call, traffic: Traffic) -> Iterator[str]:
    agreed, supported = _agreed(initialize), _supported(traffic)
    if _asked(initialize) not in supported and agreed in supported[:-1]:
        yield f"asked for {brief(_asked(initialize))}, it offered {agreed}, although it supports {supported[-1]}"


@rule(
    "handshake/quiet-before-initialized",
    "Before notifications/initialized, the server's only requests are pings",
    checks="handshake.quiet-before-initialized",
    over=sessions,
)
def quiet_before_initialized(session: Connection, traffic: Traffic) -> Iterator[Violation]:
    ready = next((sent for sent in session.calls if sent.method == "notifications/initialized"), None)
    for message in session.from_server:
        if message.is_request and message.method != "ping" and (not ready or message.order < ready.order):
            yield Violation("it came before the client sent notifications/initialized", message)


@rule(
    "handshake/survives-discover",
    "A server of the handshake era stays up when server/discover comes first",
    checks="handshake.survives-discover",
    over=lambda traffic: opening_requests(traffic.recording, "server/discover")[:1],
    transports=("stdio",),
)
def survives_discover(discover: Call, traffic: Traffic) -> Iterator[Violation]:
    if discover.end is End.DIED and not discover.reply:
        yield Violation(discover.end_detail, discover)


@rule(
    "handshake/supported-versions",
    "supportedVersions agrees with what the server speaks",
    checks="handshake.discover-versions",
    over=lambda traffic: [sent for sent in traffic.results("server/discover") if sent.valid],
)
def supported_versions(discover: Call, traffic: Traffic) -> Iterator[str]:
    versions = dig(discover.result, "supportedVersions")
    if not isinstance(versions, list) or not all(isinstance(version, str) for version in versions):
        return
    if traffic.revision not in versions:
        yield f"supportedVersions lacks {traffic.revision}, in which the server answered"
    # The first revision has another HTTP transport, which may be at another URL.
    refused = [
        _asked(sent)
        for sent in opening_requests(traffic.recording, "initialize")
        if sent.error is not None and _asked(sent) != HANDSHAKE[0]
    ]
    if false := [version for version in refused if version in versions]:
        yield f"supportedVersions has {', '.join(false)}, which initialize refuses"


@rule(
    "handshake/unsupported-version-data",
    "Error -32022 names the version that was requested and those that are supported",
    checks="handshake.unsupported-version-data",
    over=lambda traffic: [
        sent for sent in traffic.calls if dig(sent.error, "code") == -32022 and sent.origin.startswith("handshake/")
    ],
    implied_by=("handshake/unsupported-version",),
)
def unsupported_version_data(refused: Call, traffic: Traffic) -> Iterator[str]:
    asked = refused.meta("protocolVersion")
    requested, supported = dig(refused.error, "data", "requested"), dig(refused.error, "data", "supported")
    if isinstance(requested, str) and requested != asked:
        yield f"data.requested is {brief(requested)}, but the request was in {brief(asked)}"
    if isinstance(supported, list) and traffic.revision not in supported:
        yield f"data.supported lacks {traffic.revision}, which the server speaks"
    elif isinstance(supported, list) and asked in supported and asked not in HANDSHAKE:
        yield f"data.supported has {brief(asked)}, which this error refuses"


@rule(
    "handshake/server-info",
    "Each result names the server in its _meta",
    checks="handshake.server-info",
    over=lambda traffic: [sent for sent in traffic.results() if sent.valid and is_in_revision(sent)],
)
def server_info(call: Call, traffic: Traffic) -> Iterator[Violation]:
    if dig(call.result, "_meta", META_PREFIX + "serverInfo") is None:
        yield Violation(f"_meta has no {META_PREFIX}serverInfo", label=call.method)


@rule(
    "handshake/initialize-names-versions",
    "A server with no handshake names its versions when it refuses initialize",
    checks="handshake.initialize-names-versions",
    over=lambda traffic: [] if traffic.profile.has_handshake else opening_requests(traffic.recording, "initialize")[:1],
    absent="the server speaks the handshake era too",
    implied_by=("handshake/supported-versions",),
)
def initialize_names_versions(initialize: Call, traffic: Traffic) -> Iterator[str]:
    said = initialize.reply.raw if initialize.reply else initialize.http.body if initialize.http else b""
    if not any(revision.encode() in said for revision in STATELESS):
        yield f"got {initialize.outcome}, in which no supported version is named"
