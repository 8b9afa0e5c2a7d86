"""Other instances of the server, and requests that would show what it keeps from one to the next."""

import json

from mcp_conformance.checks.exceptions import NotApplicableError
from mcp_conformance.jsondata import Json, dig
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.requests import CLIENT_INFO
from mcp_conformance.servers.finders import subject
from mcp_conformance.servers.finders.flows import some
from mcp_conformance.servers.finders.logging import logging_tools
from mcp_conformance.servers.finders.offered import lists, may_write, requests
from mcp_conformance.servers.finders.trials import all_trials


@subject
async def peers(context: ServerContext) -> list[Json]:
    """Each connection, beside the main one, that a load balancer or a restart could lead to. For `via: $peer.name`."""
    second = {"name": "second", "label": "another process" if context.transport == "stdio" else "another connection"}
    numbers = range(1, len(context.endpoint.target.replicas) + 1)
    return [second, *({"name": f"replica-{number}", "label": f"replica {number}"} for number in numbers)]


@subject
async def used_lists(context: ServerContext) -> list[Json]:
    """The lists, once everything that may be used has been, on the main connection.

    They are `writable` where the suite may call a tool that could change them for a good reason.
    """
    await context.once(all_trials)
    writable = any(may_write(context, name) for name in context.call_policy.allowed)
    return [each | {"writable": writable} for each in await context.once(lists)]


@subject
async def lists_with_requests(context: ServerContext) -> list[Json]:
    """The first list that has one, with a `request` that uses something on it and only reads."""
    for trial in await context.once(all_trials):
        method = trial.request.method.partition("/")[0] + "/list"
        writes = trial.request.method == "tools/call" and may_write(context, trial.data["name"])
        if trial.succeeded and method in context.profile.listings and not writes:
            return [{"label": f"{method} after {trial.first.label}", "method": method, "request": trial.data}]
    raise NotApplicableError("nothing that is listed and only reads could be used")


@subject
async def lists_with_cursors(context: ServerContext) -> list[Json]:
    paged = [
        method for method, listing in context.profile.listings.items() if listing.complete and len(listing.pages) > 1
    ]
    return some([{"label": method, "method": method} for method in paged], "no list has a second page")


@subject
async def first_requests(context: ServerContext) -> list[Json]:
    """One request for each method, led by the one that is least likely to be expected first."""
    found = await context.once(requests)
    return sorted(
        found, key=lambda request: (request["method"] != "tools/call", request["method"] == "server/discover")
    )


@subject
async def likely_loggers(context: ServerContext) -> list[Json]:
    return (await context.once(logging_tools))[:3] or await context.once(requests)


@subject
async def identity_tools(context: ServerContext) -> list[Json]:
    """Tools whose result names the client."""
    found = [
        trial.data | {"client": CLIENT_INFO["name"]}
        for trial in await context.once(all_trials)
        if len(trial.rounds) == 1 and CLIENT_INFO["name"] in json.dumps(dig(trial.first.result, "content"))
    ]
    return some(found[:2], "no tool's result names the client")
