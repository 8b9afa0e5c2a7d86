"""Finds the revisions that a client speaks, by starting it against an ordinary mock of each."""

from dataclasses import replace
from pathlib import Path

import anyio

from mcp_conformance import yamlfile
from mcp_conformance.clients.context import ClientContext, ClientUnderTest
from mcp_conformance.clients.launch import Launch
from mcp_conformance.clients.mock import is_stateless_request
from mcp_conformance.errors import SetupError
from mcp_conformance.jsondata import Object
from mcp_conformance.spec.revisions import HANDSHAKE, STATELESS, is_stateless

_SECONDS_AFTER_CALL = 1.0


async def probe(client: ClientUnderTest) -> dict[str, ClientContext]:
    """The spoken revisions, the newest first. Raises SetupError where the client sends nothing."""
    asked = client.settings.revisions
    contexts = [ClientContext(client, name) for name in sorted(asked or (HANDSHAKE[-1], STATELESS[-1]), reverse=True)]
    launches: dict[ClientContext, Launch] = {}
    errors: list[SetupError] = []

    async def try_it(context: ClientContext) -> None:
        try:
            launches[context] = await context.scripted()
        except SetupError as error:
            errors.append(error)

    async with anyio.create_task_group() as tasks:
        for context in contexts:
            tasks.start_soon(try_it, context)
    if errors:
        raise errors[0]
    if not any(any(call.sent for call in launch.calls) or launch.traffic.malformed for launch in launches.values()):
        raise SetupError(_silence(client, launches[contexts[0]]))
    spoken = {}
    for context in contexts:
        if revision := _spoken(launches[context], list(launches.values())):
            if revision != context.revision and not asked:
                context = ClientContext(client, revision)
            if revision == context.revision:
                spoken[revision] = await _adapted(context)
    return spoken


def _spoken(launch: Launch, launches: list[Launch]) -> str:
    """The revision that the client spoke in a launch, however wrongly; empty if it only tried the other era."""
    revision, requests = launch.mock.revision, _requests(launch)
    initializes = any(request["method"] == "initialize" for each in launches for request in _requests(each))
    is_modern = any(is_stateless_request(request) for each in launches for request in _requests(each))
    if is_stateless(revision):
        skips_handshake = requests and requests[0]["method"] != "initialize" and (initializes or len(launches) == 1)
        return revision if skips_handshake or any(map(is_stateless_request, requests)) else ""
    agreed = next((each for each in launch.traffic.connections if each.handshake), None)
    if not agreed:
        return revision if not is_modern or launch.mock.called else ""
    offered = agreed.handshake and agreed.handshake.params.get("protocolVersion")
    went_on = agreed.calls[-1] is not agreed.handshake and agreed.calls[-1].sent
    return agreed.revision if went_on or offered == agreed.revision or offered not in HANDSHAKE else ""


def _requests(launch: Launch) -> list[Object]:
    return [request for request in launch.mock.requests if not request["method"].isupper()]


async def _adapted(context: ClientContext) -> ClientContext:
    """A client that needs more than an ordinary server gives is judged with the first prelude that gets it further."""
    launch, sent_get = await context.scripted(), False
    preludes = yamlfile.load(Path(__file__).with_name("preludes.yaml"))
    for prelude in preludes["any"] + preludes["http"] * (context.client.transport == "http"):
        if _progress(launch) == (True, True) or launch.traffic.overflow:
            break
        if sent_get or all(rule.get("on") != "GET" for rule in prelude):
            adapted = await context.scripted(prelude)
            sent_get |= any(request["method"] == "GET" for request in adapted.mock.requests)
            if _progress(adapted) > _progress(launch):
                launch, context.prelude = adapted, prelude
                break
    if launch.mock.called and launch.exit.ended_because:
        context.timeouts = replace(context.timeouts, after_call=_SECONDS_AFTER_CALL)
    return context


def _progress(launch: Launch) -> tuple[bool, bool]:
    """Whether the client got its result, and whether it then reported no failure."""
    return launch.mock.called, launch.mock.called and not launch.exit.status


def _silence(client: ClientUnderTest, launch: Launch) -> str:
    how = (
        "without {url} or {command}, the URL is its last argument and MCP_CONFORMANCE_SCENARIO names its task"
        if client.contract
        else "it must connect to " + ("{url}" if client.transport == "http" else "the program {command}")
    )
    got = "only requests without a body, as from a client that speaks only HTTP+SSE" if launch.calls else "nothing"
    lines = launch.exit.last_lines.splitlines()
    output = "\nThe end of its output:\n" + "\n".join(f"  {line}" for line in lines) if lines else ""
    return f"the client {launch.ending}, and the mock got {got}; {how}{output}"
