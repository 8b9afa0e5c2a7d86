"""The lists that have more than one page."""

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Json
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.finders import subject
from mcp_conformance.servers.finders.working import lists


@subject
async def paged_lists(context: ServerContext) -> list[Json]:
    served = [(each, context.profile.listings[each["method"]]) for each in await context.once(lists)]
    if not (paged := [(each, listing) for each, listing in served if len(listing.pages) > 1]):
        raise NotApplicableError("no list has a second page")
    if found := [
        each | {"last_page_names": [item.get(listing.kind.name) for item in listing.items_of(listing.pages[-1])]}
        for each, listing in paged
        if listing.complete
    ]:
        return found
    raise NotTestableError("no list with several pages could be read to its end")
