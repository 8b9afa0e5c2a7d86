"""Other instances of the server, and requests that would show what it keeps from one to the next."""

import json

from mcp_conformance.client.lane import Lane
from mcp_conformance.client.obstacles import NotApplicableError
from mcp_conformance.client.requests import CLIENT_INFO
from mcp_conformance.jsondata import Json, dig
from mcp_conformance.subjects import subject
from mcp_conformance.subjects.flows import some
from mcp_conformance.subjects.logging import logging_tools
from mcp_conformance.subjects.offered import lists, may_write, requests
from mcp_conformance.subjects.trials import all_trials


@subject
async def peers(lane: Lane) -> list[Json]:
    """Each connection, beside the main one, that a load balancer or a restart could lead to. For `via: $peer.name`."""
    second = {"name": "second", "label": "another process" if lane.transport == "stdio" else "another connection"}
    numbers = range(1, len(lane.endpoint.target.replicas) + 1)
    return [second, *({"name": f"replica-{number}", "label": f"replica {number}"} for number in numbers)]


@subject
async def used_lists(lane: Lane) -> list[Json]:
    """The lists, once everything that may be used has been, on the main connection.

    They are `writable` where the suite may call a tool that could change them for a good reason.
    """
    await lane.once(all_trials)
    writable = any(may_write(lane, name) for name in lane.gate.allowed)
    return [each | {"writable": writable} for each in await lane.once(lists)]


@subject
async def lists_with_requests(lane: Lane) -> list[Json]:
    """The first list that has one, with a `request` that uses something on it and only reads."""
    for trial in await lane.once(all_trials):
        method = trial.request.method.partition("/")[0] + "/list"
        writes = trial.request.method == "tools/call" and may_write(lane, trial.data["name"])
        if trial.succeeded and method in lane.listings and not writes:
            return [{"label": f"{method} after {trial.first.subject}", "method": method, "request": trial.data}]
    raise NotApplicableError("nothing that is listed and only reads could be used")


@subject
async def lists_with_cursors(lane: Lane) -> list[Json]:
    paged = [method for method, listing in lane.listings.items() if listing.complete and len(listing.pages) > 1]
    return some([{"label": method, "method": method} for method in paged], "no list has a second page")


@subject
async def first_requests(lane: Lane) -> list[Json]:
    """One request for each method, led by the one that is least likely to be expected first."""
    found = await lane.once(requests)
    return sorted(
        found, key=lambda request: (request["method"] != "tools/call", request["method"] == "server/discover")
    )


@subject
async def likely_loggers(lane: Lane) -> list[Json]:
    return (await lane.once(logging_tools))[:3] or await lane.once(requests)


@subject
async def identity_tools(lane: Lane) -> list[Json]:
    """Tools whose result names the client."""
    found = [
        trial.data | {"client": CLIENT_INFO["name"]}
        for trial in await lane.once(all_trials)
        if len(trial.rounds) == 1 and CLIENT_INFO["name"] in json.dumps(dig(trial.first.result, "content"))
    ]
    return some(found[:2], "no tool's result names the client")
