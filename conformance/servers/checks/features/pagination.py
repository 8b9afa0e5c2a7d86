"""Cursors that the server never issued."""

from mcp_conformance.checks.exceptions import NotApplicableError
from mcp_conformance.jsondata import dig
from mcp_conformance.servers.checks.define import check
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.finders.working import lists
from mcp_conformance.servers.scenario.cases import Cases
from mcp_conformance.servers.scenario.steps import Case
from mcp_conformance.wire.listings import Listing


@check(
    "pagination/invalid-cursor",
    "A cursor that the server never issued is refused with -32602",
    checks="pagination.invalid-cursor",
)
async def invalid_cursor(context: ServerContext, cases: Cases) -> None:
    served = [context.profile.listings[each["method"]] for each in await context.once(lists)]
    if not (methods := [listing.method for listing in served if not _pages_by_name(listing)]):
        raise NotApplicableError("the server's cursors are the names of items, so any text is a position")
    await cases.each([(method, method) for method in methods], _send_made_up_cursors)


async def _send_made_up_cursors(case: Case, method: str) -> None:
    invalid = {"error": {"code": -32602}}
    await case.step(
        send=method,
        params={"cursor": "mcp-conformance: not a cursor!"},
        expect=invalid,
        otherwise="a made-up cursor calls for error -32602",
    )
    # This one is base64, and where cursors are encoded names it is a position.
    await case.step(
        send=method,
        params={"cursor": "bm90IGEgY3Vyc29y"},
        expect={"$$anyOf": [{"result": {}}, invalid]},
        otherwise="the code for an invalid cursor is -32602",
    )


def _pages_by_name(listing: Listing) -> bool:
    cursor = dig(listing.pages[0].result, "nextCursor")
    names = (name for item in listing.items for name in (item.get("name"), item.get(listing.kind.name)))
    return isinstance(cursor, str) and cursor in names
