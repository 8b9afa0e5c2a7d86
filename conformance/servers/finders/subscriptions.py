"""What can be subscribed to."""

from mcp_conformance.checks.exceptions import NotApplicableError
from mcp_conformance.jsondata import Json, Object, dig
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.finders import subject
from mcp_conformance.servers.finders.logging import logging_tools
from mcp_conformance.spec.revisions import LISTEN

KINDS = ("tools", "prompts", "resources")


def announces(context: ServerContext, kind: str) -> bool:
    return dig(context.profile.capabilities, kind, "listChanged") is True


@subject
async def subscription_filters(context: ServerContext) -> list[Json]:
    every_kind: Object = {f"{kind}ListChanged": True for kind in KINDS}
    declared: list[Object] = [{f"{kind}ListChanged": True} for kind in KINDS if announces(context, kind)]
    uris = [item["uri"] for item in context.profile.items("resources/list")[:1] if isinstance(item.get("uri"), str)]
    if uris and dig(context.profile.capabilities, "resources", "subscribe") is True:
        declared.append({"resourceSubscriptions": uris})
        every_kind |= declared[-1]
    if not declared:
        raise NotApplicableError("the server declares neither listChanged nor subscribe")
    request = next(iter(await logging_tools(context)), {"method": context.probe_method, "params": {}})
    return [{"label": LISTEN, "every_kind": every_kind, "one_kind": declared[0], "other_request": request}]
