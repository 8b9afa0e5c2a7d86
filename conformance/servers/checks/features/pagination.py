"""Cursors that the server never issued."""

from mcp_conformance.jsondata import dig
from mcp_conformance.servers.checks import Case, Cases, ServerContext, at_least_one, check
from mcp_conformance.servers.finders.working import lists
from mcp_conformance.servers.scenario.patterns import RESULT, error
from mcp_conformance.wire.listings import Listing


@check("pagination/invalid-cursor")
async def invalid_cursor(context: ServerContext, cases: Cases) -> None:
    """A cursor that the server never issued is refused with -32602."""

    async def send(case: Case, method: str) -> None:
        params, cause = {"cursor": "mcp-conformance: not a cursor!"}, "a made-up cursor calls for error -32602"
        await case.step(send=method, params=params, expect=error(-32602), otherwise=cause)
        # This one is base64, and where cursors are encoded names it is a position.
        params, cause = {"cursor": "bm90IGEgY3Vyc29y"}, "the code for an invalid cursor is -32602"
        await case.step(send=method, params=params, expect={"$$anyOf": [RESULT, error(-32602)]}, otherwise=cause)

    served = [context.profile.listings[each["method"]] for each in await lists(context)]
    methods = [listing.method for listing in served if not _pages_by_name(listing)]
    at_least_one(methods, "the server's cursors are the names of items, so any text is a position")
    await cases.each(methods, send)


def _pages_by_name(listing: Listing) -> bool:
    cursor = dig(listing.pages[0].result, "nextCursor")
    names = (name for item in listing.items for name in (item.get("name"), item.get(listing.kind.name)))
    return isinstance(cursor, str) and cursor in names
