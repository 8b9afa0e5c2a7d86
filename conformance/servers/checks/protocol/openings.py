"""Opens a session as each host of openings.yaml does, but without the optional GET stream."""

from functools import cache
from pathlib import Path

from mcp_conformance import yamlfile
from mcp_conformance.jsondata import Json, Object, as_object
from mcp_conformance.reports.model import Outcome
from mcp_conformance.servers.checks import Case, Cases, ServerContext, check
from mcp_conformance.servers.driver.requests import Request, default_meta
from mcp_conformance.servers.scenario.steps import MissError
from mcp_conformance.spec.revisions import HANDSHAKE, STATELESS
from mcp_conformance.wire.profile import opening_requests
from mcp_conformance.wire.records import End


@cache
def _all_openings() -> dict[str, Object]:
    return {entry["host"]: entry for entry in yamlfile.load(Path(__file__).with_suffix(".yaml"))}


def _openings(context: ServerContext) -> dict[str, Object]:
    """By host. On stdio each costs a process, so only those that differ most are used."""
    if context.transport != "stdio":
        return _all_openings()
    chosen = {host: entry for host, entry in _all_openings().items() if entry.get("stdio")}
    falls_back = _falls_back_on_one_process(context)
    return {host: entry for host, entry in chosen.items() if falls_back or not entry.get("discovers-first")}


@check(
    "handshake/host-openings",
    checks="handshake.initialize",
    connection="fresh",
    implied_by=("handshake/initialize", "handshake/any-client"),
    processes=lambda context: set(list(_openings(context))[1:]),
)
async def host_openings(context: ServerContext, cases: Cases) -> None:
    """Real hosts and SDK clients can open a session and read a list."""
    await cases.each([entry | {"label": host} for host, entry in _openings(context).items()], _open)


async def _open(case: Case, opening: Object) -> None:
    profile = case.context.profile
    result = await _initialize(case, opening)
    _note_newer_version(case.context, opening["params"]["protocolVersion"], result.get("protocolVersion"))
    declared = as_object(result.get("capabilities"))
    if opening.get("sets-log-level") and "logging" in declared:
        # The host neither waits for the response nor minds a refusal.
        case.calls.append(case.client.begin(Request("logging/setLevel", {"level": "info"}), response_required=False))
    await case.step(notify="notifications/initialized")
    hides_tools = "tools" in profile.capabilities and "tools" not in declared
    case.require(not hides_tools, "tools are declared only to other clients", outcome=Outcome.WARNED)
    methods = [name for name, each in profile.listings.items() if each.complete and each.kind.capability in declared]
    if methods:
        await case.step(send=methods[0], expect={"result": {}}, otherwise="other clients get a result")


async def _initialize(case: Case, opening: Object) -> Object:
    # Only a version that the server speaks must be accepted, and only as the first request.
    is_required = opening["params"]["protocolVersion"] in case.context.profile.spoken
    cause = opening.get("cause", "the host cannot connect")
    if opening.get("discovers-first") and _falls_back_on_one_process(case.context):
        discover = Request("server/discover", meta=default_meta(STATELESS[-1]))
        case.calls.append(case.client.begin(discover, response_required=False))
        is_required, cause = False, "the client tried server/discover first, and cannot fall back"
    step = {"send": "initialize", "params": opening["params"], "headers": opening.get("headers", {})}
    try:
        reply = await case.run(step | {"envelope": {"id": 0}, "expect": {"result": {}}, "otherwise": cause})
    except MissError as miss:
        miss.outcome = Outcome.FAILED if is_required else Outcome.WARNED
        raise
    return as_object(reply["result"])


def _note_newer_version(context: ServerContext, asked: str, agreed: Json) -> None:
    """No finding, since a server may support a single revision."""
    if agreed in HANDSHAKE and str(agreed) > asked:
        context.notes.append(f"A client that asks for {asked} is offered {agreed}, and may disconnect.")


def _falls_back_on_one_process(context: ServerContext) -> bool:
    """False too where server/discover ends the process, which has a check of its own."""
    died = any(call.end is End.DIED for call in opening_requests(context.endpoint.recording, "server/discover"))
    return context.transport == "stdio" and not context.profile.spoken & set(STATELESS) and not died
