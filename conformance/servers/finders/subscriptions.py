"""What can be subscribed to, and the fixtures that change it."""

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Json, Object, dig
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.client import Client
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders import subject
from mcp_conformance.servers.finders.logging import logged_requests
from mcp_conformance.servers.finders.trials import listed
from mcp_conformance.spec.revisions import LISTEN

_WATCHED = "test://watched-resource"
_TRIGGERS = {
    "tools": "test_trigger_tool_change",
    "prompts": "test_trigger_prompt_change",
    "resources": "test_trigger_resource_change",
}


@subject
async def filters(context: ServerContext) -> list[Json]:
    """One item, on a server that announces changes: a filter for `everything`, one for a single `declared` kind, and
    a `bystander` request that may log.
    """
    everything: Object = {f"{kind}ListChanged": True for kind in _TRIGGERS}
    declared: list[Object] = [{f"{kind}ListChanged": True} for kind in _TRIGGERS if _announces(context, kind)]
    uris = [item["uri"] for item in context.profile.items("resources/list")[:1] if isinstance(item.get("uri"), str)]
    if uris and dig(context.profile.capabilities, "resources", "subscribe") is True:
        declared.append({"resourceSubscriptions": uris})
        everything |= declared[-1]
    if not declared:
        raise NotApplicableError("the server declares neither listChanged nor subscribe")
    bystander = (await context.once(logged_requests))[0]
    return [{"label": LISTEN, "everything": everything, "declared": declared[0], "bystander": bystander}]


@subject
async def watched_resources(context: ServerContext) -> list[Json]:
    """The URI of one resource."""
    uris = [item["uri"] for item in listed(context, "resources/list")]
    return [_WATCHED if _WATCHED in uris else uris[0]]


@subject
async def triggers(context: ServerContext) -> list[Json]:
    """Each fixture that changes a list with listChanged: its `params`, the `method` that announces the change, a
    `filter` that asks for that and one for all the `others`. It calls tools, so use it only in a check that runs alone.
    """
    present = {kind: name for kind, name in _TRIGGERS.items() if name in context.call_policy.fixtures}
    main = await context.pool.main()
    found = []
    for kind, name in present.items():
        params = {"name": name, "arguments": {}}
        if not _announces(context, kind):
            await _change_undeclared(main, kind, params)
            continue
        found.append(
            {
                "label": kind,
                "params": params,
                "method": f"notifications/{kind}/list_changed",
                "filter": {f"{kind}ListChanged": True},
                "others": {f"{other}ListChanged": other != kind for other in _TRIGGERS},
            }
        )
    if not found:
        raise NotApplicableError("the server has no fixture that changes a list with listChanged")
    _require_outlet(main)
    return found


@subject
async def changing_resources(context: ServerContext) -> list[Json]:
    """The URI of the resource that a fixture changes, where a session can hear of it."""
    _require_outlet(await context.pool.main())
    return [_WATCHED]


def _require_outlet(client: Client) -> None:
    if client.stream and (client.stream.end or not client.connection.session):
        raise NotTestableError("the server keeps no session with a GET stream on which to announce a change")


async def _change_undeclared(client: Client, kind: str, params: Object) -> None:
    """Lets a rule see whether the change is announced all the same."""
    listen = None
    if client.stateless:
        listen = client.begin(Request(LISTEN, {"notifications": {f"{kind}ListChanged": True}}, origin="trial"))
        await client.channel.until(lambda: listen.received or listen.end, client.endpoint.timeouts.short, listen)
    await client.send(Request("tools/call", params, origin="trial"))
    if listen:
        await client.responsive()
        await client.cancel(listen)


def _announces(context: ServerContext, kind: str) -> bool:
    return dig(context.profile.capabilities, kind, "listChanged") is True
