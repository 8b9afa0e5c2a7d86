"""Which addresses a launched server listens on. The operating system says, so nothing is sent to any of them."""

from ipaddress import ip_address

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.servers.checks.define import check
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.scenario.cases import Cases
from mcp_conformance.wire.urls import origin


@check(
    "http/localhost-binding",
    "A local server listens on loopback only",
    checks=("http.localhost-binding", "sse.localhost-binding"),
)
async def localhost_binding(context: ServerContext, cases: Cases) -> None:
    process, port = context.endpoint.process, origin(context.url.geturl())[2]
    if not process or not context.endpoint.local:
        raise NotApplicableError("it is seen only on a local server that --mcp-launch started")
    if not (hosts := process.addresses_on(port)):
        raise NotTestableError("none of the launched processes listens on the port, as with a container")
    # Java gives ::ffff:127.0.0.1.
    exposed = [host for host in hosts if not ip_address(host.removeprefix("::ffff:")).is_loopback]
    async with cases.case() as case:
        case.require(not exposed, f"it listens on {' and '.join(exposed)}, where other machines can reach it")
