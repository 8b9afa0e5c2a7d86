"""The lists whose cursors can be put to the test."""

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Json, dig
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.finders import subject
from mcp_conformance.servers.finders.offered import lists
from mcp_conformance.wire.listings import Listing


@subject
async def paged_lists(context: ServerContext) -> list[Json]:
    """Each list with several pages. `last_names` are those on its last."""
    paged = [each for each in await context.once(lists) if len(context.profile.listings[each["method"]].pages) > 1]
    if not paged:
        raise NotApplicableError("no list has a second page")
    if whole := [each for each in paged if context.profile.listings[each["method"]].complete]:
        return [each | {"last_names": _last_names(context.profile.listings[each["method"]])} for each in whole]
    raise NotTestableError("no list with several pages could be read to its end")


@subject
async def opaque_lists(context: ServerContext) -> list[Json]:
    """Each list for which a made-up cursor is sure to be invalid."""
    if found := [
        each for each in await context.once(lists) if not _pages_by_name(context.profile.listings[each["method"]])
    ]:
        return found
    raise NotApplicableError("the server's cursors are the names of items, so any text is a position")


def _last_names(listing: Listing) -> list[Json]:
    return [item.get(listing.kind.name) for item in listing.items_of(listing.pages[-1])]


def _pages_by_name(listing: Listing) -> bool:
    cursor = dig(listing.pages[0].result, "nextCursor")
    return isinstance(cursor, str) and any(
        cursor in (item.get("name"), item.get(listing.kind.name)) for item in listing.items
    )
