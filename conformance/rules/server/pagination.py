"""How the pages of each list follow one another."""

from mcp_conformance.jsondata import dig
from mcp_conformance.rules.rule import Findings, Violation, rule
from mcp_conformance.rules.server.listings import distinct_readings, repeated
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.listings import LISTS, Listing

ONE_PAGE = "no list has a second page"


def paged(traffic: Traffic) -> list[Listing]:
    return [listing for listing in distinct_readings(traffic) if len(listing.pages) > 1]


@rule("pagination/cursor-accepted", over=paged, absent=ONE_PAGE, implied_by="pagination/empty-cursor")
def cursor_accepted(listing: Listing, traffic: Traffic) -> Findings:
    """A cursor that the server issued leads to a page."""
    last = listing.pages[-1]
    session_ended = last.status == 404 and last.connection.session
    if last.error is not None and not (session_ended or last.status in (401, 403) or last.cancellation):
        yield Violation(f"the nextCursor of page {len(listing.pages) - 1:,} got {last.outcome}", last)


@rule("pagination/terminates", over=paged, absent=ONE_PAGE, implied_by="pagination/empty-cursor")
def terminates(listing: Listing, traffic: Traffic) -> Findings:
    """Following nextCursor reaches a last page."""
    if listing.endless:
        yield Violation(listing.endless, listing.pages[-1])


@rule("pagination/empty-cursor", over=lambda traffic: traffic.results(*LISTS), absent="the server serves no list")
def empty_cursor(page: Call, traffic: Traffic) -> Findings:
    """nextCursor is not an empty string."""
    if dig(page.result, "nextCursor") == "":
        yield "its nextCursor is an empty string"


@rule("pagination/no-duplicates", over=paged, absent=ONE_PAGE, implied_by="pagination/terminates")
def no_duplicates(listing: Listing, traffic: Traffic) -> Findings:
    """No item is on two pages."""
    # Two different items of one name are a fault of the list, not of its paging.
    for first, again in repeated(listing):
        if first.page is not again.page and first.item == again.item:
            yield Violation(f"it is on two pages of {listing.method}", again)
