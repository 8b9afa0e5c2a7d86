"""Version negotiation, discovery, and what may be sent around the handshake."""

from mcp_conformance.jsondata import Json, brief, dig
from mcp_conformance.reports.model import Outcome
from mcp_conformance.rules.common.lifecycle import sessions
from mcp_conformance.rules.common.shapes import is_in_revision
from mcp_conformance.rules.rule import Findings, Violation, rule
from mcp_conformance.rules.traffic import Traffic, cached
from mcp_conformance.spec.codes import UNSUPPORTED_VERSION
from mcp_conformance.spec.revisions import HANDSHAKE, META_PREFIX, PUBLISHED, STATELESS
from mcp_conformance.wire.conversation import Call, Connection
from mcp_conformance.wire.profile import opening_requests
from mcp_conformance.wire.records import End


@cached
def negotiations(traffic: Traffic) -> list[Call]:
    """Each first `initialize` that was answered, whichever revision it led to."""
    calls = [call for each in traffic.all_connections for call in each.calls if call.method == "initialize"]
    return [call for call in calls if call.valid and call.reply and not call.disregarded]


def _asked(initialize: Call) -> Json:
    return initialize.params.get("protocolVersion")


def _agreed(initialize: Call) -> Json:
    return dig(initialize.result, "protocolVersion")


@cached
def _supported(traffic: Traffic) -> list[str]:
    """The handshake revisions that the server agreed to or named, oldest first."""
    named = [*map(_agreed, negotiations(traffic)), *traffic.profile.offered]
    return [revision for revision in HANDSHAKE if revision in named]


def _first_method(connection: Connection) -> str:
    return next(call.method for call in connection.calls if call.method)


@cached
def first_requests(traffic: Traffic) -> list[Call]:
    """Each answered `initialize` that nothing else came before, also where the client then fell back to another."""
    openings = opening_requests(traffic.recording, "initialize")
    answered = [call for call in openings if call.reply or call.status == 500]
    return [call for call in answered if _first_method(call.connection) == "initialize"]


@rule("handshake/any-client", checks="handshake.initialize", over=first_requests, implied_by="handshake/initialize")
def any_client(initialize: Call, traffic: Traffic) -> Findings:
    """No valid client's initialize is refused."""
    asked, supported = _asked(initialize), _supported(traffic)
    is_refused = initialize.error is not None or (not initialize.reply and asked not in supported)
    if not is_refused or asked not in HANDSHAKE or _has_other_transport(asked, traffic):
        return
    served = [call for call in first_requests(traffic) if call.result is not None]
    had_room = initialize.error_code == -32602 or any(call.order > initialize.order for call in served)
    if not had_room or any(call.params == initialize.params for call in served):
        return  # the server may have had no room for another client
    got = initialize.outcome + (f" {brief(initialize.error_text, 200)}" if initialize.error_text else "")
    is_newer = all(asked > version for version in supported)
    # A server that answers a made-up version with its own did not refuse this request for its version.
    if asked in supported or (is_newer and any(_asked(call) not in PUBLISHED for call in served)):
        name, capabilities = dig(initialize.params, "clientInfo", "name"), initialize.params.get("capabilities")
        yield Violation(f"it got {got} for {brief(name)} in {asked}, with the capabilities {brief(capabilities, 200)}")
    elif is_newer:
        text = f"asked for {asked}, it got {got} and no offer of an older version; most clients then give up"
        yield Violation(text, outcome=Outcome.WARNED)


def _has_other_transport(version: Json, traffic: Traffic) -> bool:
    """The first revision has another HTTP transport, which may be at another URL."""
    return bool(version == HANDSHAKE[0] and traffic.profile.transport == "http")


@rule("handshake/version-real", checks="handshake.version-fallback", over=negotiations)
def version_real(initialize: Call, traffic: Traffic) -> Findings:
    """initialize answers with a revision that exists."""
    agreed = _agreed(initialize)
    if isinstance(agreed, str) and agreed not in (*PUBLISHED, _asked(initialize)):
        yield f"{brief(agreed)} is no revision of the protocol"


@rule("handshake/version-echoed", checks="handshake.version-echo", over=negotiations)
def version_echoed(initialize: Call, traffic: Traffic) -> Findings:
    """initialize agrees to a version that the server supports."""
    asked, agreed = _asked(initialize), _agreed(initialize)
    if asked not in _supported(traffic) or _has_other_transport(asked, traffic):
        return
    if agreed != asked and agreed in PUBLISHED:
        yield f"asked for {asked}, which the server offers elsewhere, it answered {agreed}"


@rule("handshake/version-latest", over=negotiations)
def version_latest(initialize: Call, traffic: Traffic) -> Findings:
    """In place of a version that it lacks, the server offers its newest."""
    agreed, supported = _agreed(initialize), _supported(traffic)
    if _asked(initialize) not in supported and agreed in supported[:-1]:
        yield f"asked for {brief(_asked(initialize))}, it offered {agreed}, although it supports {supported[-1]}"


@rule("handshake/quiet-before-initialized", over=sessions)
def quiet_before_initialized(session: Connection, traffic: Traffic) -> Findings:
    """Before notifications/initialized, the server's only requests are pings."""
    ready = next((call for call in session.calls if call.method == "notifications/initialized"), None)
    for message in session.from_server:
        if message.is_request and message.method != "ping" and (not ready or message.order < ready.order):
            yield Violation("it came before the client sent notifications/initialized", message)


@rule(
    "handshake/survives-discover",
    over=lambda traffic: opening_requests(traffic.recording, "server/discover")[:1],
    transports=("stdio", "http"),
)
def survives_discover(discover: Call, traffic: Traffic) -> Findings:
    """A server of the handshake era stays up when server/discover comes first."""
    if discover.crash_reason:
        yield Violation(discover.crash_reason, discover)
    elif discover.end is End.DIED and not discover.reply and not discover.http:
        yield Violation(discover.end_detail, discover)


@rule(
    "handshake/supported-versions",
    checks="handshake.discover-versions",
    over=lambda traffic: [call for call in traffic.results("server/discover") if call.valid],
)
def supported_versions(discover: Call, traffic: Traffic) -> Findings:
    """supportedVersions agrees with what the server speaks."""
    versions = dig(discover.result, "supportedVersions")
    if not isinstance(versions, list) or not all(isinstance(version, str) for version in versions):
        return
    if traffic.revision not in versions:
        yield f"supportedVersions lacks {traffic.revision}, in which the server answered"
    asked = [_asked(call) for call in first_requests(traffic) if call.error is not None]
    refused = {each for each in asked if each in versions and not _has_other_transport(each, traffic)}
    if false := sorted(refused - traffic.profile.spoken):
        yield f"supportedVersions has {', '.join(false)}, which initialize refuses"


def _was_refused_for_version(request: Call) -> bool:
    """Where the request names one version, and not a second in a header."""
    is_refused = request.error_code == UNSUPPORTED_VERSION
    return is_refused and isinstance(request.meta("protocolVersion"), str) and request.versions_agree


@rule("handshake/unsupported-version-data", over=lambda traffic: list(filter(_was_refused_for_version, traffic.calls)))
def unsupported_version_data(refused: Call, traffic: Traffic) -> Findings:
    """Error -32022 names the version that was requested and those that are supported."""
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
    over=lambda traffic: [call for call in traffic.results() if call.valid and is_in_revision(call)],
)
def server_info(call: Call, traffic: Traffic) -> Findings:
    """Each result names the server in its _meta."""
    if dig(call.result, "_meta", META_PREFIX + "serverInfo") is None:
        yield Violation(f"_meta has no {META_PREFIX}serverInfo", label=call.method)


@rule(
    "handshake/initialize-names-versions",
    over=lambda traffic: [] if traffic.profile.has_handshake else opening_requests(traffic.recording, "initialize")[:1],
    absent="the server speaks the handshake era too",
    implied_by="handshake/supported-versions",
)
def initialize_names_versions(initialize: Call, traffic: Traffic) -> Findings:
    """A server with no handshake names its versions when it refuses initialize."""
    said = initialize.reply.raw if initialize.reply else initialize.http.body if initialize.http else b""
    if not any(revision.encode() in said for revision in STATELESS):
        yield f"got {initialize.outcome}, in which no supported version is named"
