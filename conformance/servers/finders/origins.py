"""An Origin that the server should refuse."""

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.jsondata import Json
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders import subject

FOREIGN_HOST = "elsewhere.invalid"


@subject
async def foreign_origin(context: ServerContext) -> list[Json]:
    """A remote server has a policy of its own, so an Origin is known to be foreign only if it is refused once."""
    origin = f"https://{FOREIGN_HOST}"
    if not context.endpoint.local:
        probe = await context.pool.send(Request(context.probe_method, headers={"Origin": origin}))
        if probe.result is not None:
            raise NotTestableError("it serves any Origin, which a remote server may choose; run it locally to check")
    return [origin]
