"""The tools and views of MCP Apps. A server may use that extension without declaring it."""

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Json, Object, dig
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.listings import read_list
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders import subject
from mcp_conformance.servers.finders.extensions import declaring
from mcp_conformance.servers.finders.trials import tool_trials

EXTENSION = "io.modelcontextprotocol/ui"
MEDIA_TYPE = "text/html;profile=mcp-app"
_SUPPORT: Object = {EXTENSION: {"mimeTypes": [MEDIA_TYPE]}}
_MAX_USED = 10


@subject
async def app_tools(context: ServerContext) -> list[Json]:
    """Each tool that has metadata of the extension: the tool as `listed`."""
    tools = context.profile.items("tools/list")
    if context.stateless and tools and dig(context.profile.capabilities, "extensions", EXTENSION) is not None:
        # A server may show its views only to a client that can use them.
        listing = await read_list(await context.pool.main(), Request("tools/list", meta=declaring(context, _SUPPORT)))
        tools = listing.items or tools
    found = [tool for tool in tools if dig(tool, "_meta", "ui") is not None or _view_of(tool)]
    if not found:
        raise NotApplicableError("no tool has a view")
    return [{"label": f"tool {tool.get('name')}", "listed": tool} for tool in found]


@subject
async def app_views(context: ServerContext) -> list[Json]:
    """Each view that a tool names or that is listed as one: its `uri`, and the `meta` to read it with."""
    listed = [item.get("uri") for item in context.profile.items("resources/list") if item.get("mimeType") == MEDIA_TYPE]
    try:
        named = [_view_of(tool["listed"]) for tool in await context.once(app_tools)]
    except NotApplicableError:
        named = []
    uris = dict.fromkeys(uri for uri in named + listed if isinstance(uri, str) and uri.startswith("ui://"))
    if not uris:
        raise NotApplicableError("the server has no view")
    return [{"label": uri, "uri": uri, "meta": declaring(context, _SUPPORT)} for uri in list(uris)[:_MAX_USED]]


@subject
async def listed_app_views(context: ServerContext) -> list[Json]:
    uris = [view["uri"] for view in await context.once(app_views)]
    if found := [item for item in context.profile.items("resources/list") if item.get("uri") in uris]:
        return [{"label": item["uri"], "listed": item} for item in found]
    raise NotApplicableError("the server lists none of its views")


@subject
async def app_calls(context: ServerContext) -> list[Json]:
    """A call of each tool that has a view and that the model sees, with the `meta` of a host that shows views."""
    tools = [tool["listed"] for tool in await context.once(app_tools)]
    names = [tool.get("name") for tool in tools if _view_of(tool) and dig(tool, "_meta", "ui", "visibility") != ["app"]]
    if not names:
        raise NotApplicableError("no tool that the model sees has a view")
    if found := [trial for trial in await context.once(tool_trials) if trial.item["name"] in names]:
        return [trial.data | {"meta": declaring(context, _SUPPORT)} for trial in found[:_MAX_USED]]
    raise NotTestableError(f"no tool that has a view may be called; allow one with --mcp-call={names[0]}")


def _view_of(tool: Object) -> Json:
    return dig(tool, "_meta", "ui", "resourceUri") or dig(tool, "_meta", "ui/resourceUri")
