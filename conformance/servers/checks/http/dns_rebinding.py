"""What keeps web pages and other machines away from a server: its check of Origin, and the address that it binds."""

from ipaddress import ip_address

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.servers.checks import Cases, ServerContext, check
from mcp_conformance.servers.finders.working import FOREIGN_HOST, foreign_origin
from mcp_conformance.servers.scenario.patterns import NO_RESULT
from mcp_conformance.wire.urls import origin


@check("http/origin-lookalikes", checks="http.origin", implied_by="http/origin")
async def origin_lookalikes(context: ServerContext, cases: Cases) -> None:
    """A foreign Origin that resembles the server's own is not served."""
    await foreign_origin(context)
    url, is_local = context.url, context.endpoint.local
    port = f":{url.port}" if url.port else ""
    if is_local:
        hosts = [f"localhost.{FOREIGN_HOST}", f"127.0.0.1.{FOREIGN_HOST}", f"{FOREIGN_HOST}-localhost"]
    else:  # it may trust its own domain, so no host ends in its name
        hosts = [f"{url.hostname}.{FOREIGN_HOST}", f"not-{url.hostname}.invalid"]
    # A label has no port, which may differ in the next run.
    variants = {f"Origin: {url.scheme}://{host}": {"Origin": f"{url.scheme}://{host}{port}"} for host in hosts}
    if is_local:
        rebound = {"Host": FOREIGN_HOST + port, "Origin": f"{url.scheme}://{FOREIGN_HOST}{port}"}
        variants["a foreign Host and the same Origin, as under DNS rebinding"] = rebound
    steps = [{"label": label, "headers": headers} for label, headers in variants.items()]
    await cases.run(steps, send=context.probe_method, expect=NO_RESULT)


@check("http/localhost-binding", checks=("http.localhost-binding", "sse.localhost-binding"))
async def localhost_binding(context: ServerContext, cases: Cases) -> None:
    """A local server listens on loopback only.

    The operating system says which addresses it listens on, so nothing is sent to any of them.
    """
    process, port = context.endpoint.process, origin(context.url.geturl())[2]
    if not process or not context.endpoint.local:
        raise NotApplicableError("it is seen only on a local server that --mcp-launch started")
    if not (hosts := process.addresses_on(port)):
        raise NotTestableError("none of the launched processes listens on the port, as with a container")
    # Java gives ::ffff:127.0.0.1.
    exposed = [host for host in hosts if not ip_address(host.removeprefix("::ffff:")).is_loopback]
    async with cases.case() as case:
        case.require(not exposed, f"it listens on {' and '.join(exposed)}, where other machines can reach it")
