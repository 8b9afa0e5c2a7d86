"""Origins that pass a careless comparison with the server's own name, or with the Host of the same request."""

from mcp_conformance.servers.checks.define import check
from mcp_conformance.servers.checks.http.headers import REFUSED
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.finders.origins import FOREIGN_HOST, foreign_origin
from mcp_conformance.servers.scenario.cases import Cases
from mcp_conformance.servers.scenario.steps import Case


@check(
    "http/origin-lookalikes",
    "A foreign Origin that resembles the server's own is not served",
    checks="http.origin",
    implied_by=("http/origin",),
)
async def origin_lookalikes(context: ServerContext, cases: Cases) -> None:
    await context.once(foreign_origin)
    url, is_local = context.url, context.endpoint.local
    foreign = FOREIGN_HOST + (port := f":{url.port}" if url.port else "")
    if is_local:
        hosts = [f"localhost.{foreign}", f"127.0.0.1.{foreign}", f"{FOREIGN_HOST}-localhost{port}"]
    else:  # it may trust its own domain, so no host ends in its name
        hosts = [f"{url.hostname}.{foreign}", f"not-{url.hostname}.invalid"]
    variants = {f"Origin: {url.scheme}://{host}": {"Origin": f"{url.scheme}://{host}"} for host in hosts}
    if is_local:
        rebound = {"Host": foreign, "Origin": f"{url.scheme}://{foreign}"}
        variants["a foreign Host and the same Origin, as under DNS rebinding"] = rebound
    step = {"send": context.probe_method} | REFUSED
    await cases.each([(label, step | {"headers": headers}) for label, headers in variants.items()], Case.run)
