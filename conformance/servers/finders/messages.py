"""Requests that differ from working ones only in their ids, their size or their params."""

from mcp_conformance.checks.exceptions import NotApplicableError
from mcp_conformance.jsondata import Json, Object, dig
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.requests import Request, encode, message_for
from mcp_conformance.servers.finders import subject
from mcp_conformance.servers.finders.offered import named_requests, requests
from mcp_conformance.wire.listings import LISTS

# A session may use an id only once, so these are shared out. The second row suits every method.
_EDGE_IDS = (0, "", 2**53 - 1, "é ü 語 😀", ' "quoted\\" ', "Long-Mixed-Case-" * 10)
_TEXT_AND_NEGATIVE_IDS = ("7", -1, "007", -(2**31) - 1, "1e3", -2, "null", -3)
_NAMED_BY = {
    "tools/list": ("tools/call", "name"),
    "prompts/list": ("prompts/get", "name"),
    "resources/list": ("resources/read", "uri"),
}


@subject
async def requests_with_ids(context: ServerContext) -> list[Json]:
    """A working request for each method, and the cheapest one several times, each with an unusual `id`."""
    working = await context.once(requests)
    pairs = [(working[0], identifier) for identifier in _EDGE_IDS]
    pairs += zip(working, _TEXT_AND_NEGATIVE_IDS, strict=False)
    return [
        request | {"id": identifier, "label": f"the id {encode(identifier).decode()}"} for request, identifier in pairs
    ]


@subject
async def bare_requests(context: ServerContext) -> list[Json]:
    """Working requests, with their empty `arguments` left out."""
    found = [
        request | {"params": {"name": request["name"]}}
        for request in await context.once(named_requests)
        if request["params"].get("arguments") == {}
    ]
    if not found:
        raise NotApplicableError("the tool and the prompt that were tried take arguments")
    return found


@subject
async def nameless_requests(context: ServerContext) -> list[Json]:
    """For each kind of thing that the server lists, requests that lack its name or give it in another type."""
    found: list[Object] = []
    named_by = list(_NAMED_BY.items())
    if not context.stateless and dig(context.profile.capabilities, "resources", "subscribe") is True:
        named_by.append(("resources/list", ("resources/subscribe", "uri")))
    for listing, (method, key) in named_by:
        if context.profile.items(listing):
            found.append({"label": f"{method} without {key}", "method": method, "params": {}})
            found.append({"label": f"{method} with a number for {key}", "method": method, "params": {key: 5}})
    if not found:
        raise NotApplicableError(f"the server lists no {' or '.join(LISTS[name].key for name in _NAMED_BY)}")
    return found


@subject
async def awkward_lines(context: ServerContext) -> list[Json]:
    """Lawful input that a reader gets wrong unless it splits at newlines, and only there. `id` is the last in it."""

    def lines(label: str, *ids: str) -> Object:
        messages = [message_for(Request(context.probe_method), context.revision, 0) | {"id": each} for each in ids]
        return {"label": label, "id": ids[-1], "text": b"\n".join(map(encode, messages)).decode()}

    # The awkward text is in the id, since that comes back and shows how it was read.
    return [
        lines("two lines in one write", "line-1", "line-2"),
        lines("Unicode's line separators", "a\u2028b\u2029c\x85d"),
        # More than two pipefuls, so it takes several reads, of which some end inside a character.
        lines("a line of 150 kB", "語" * 50_000),
    ]
