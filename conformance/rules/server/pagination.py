"""How the pages of each list follow one another, and whether a list can be trusted to have stayed as it was."""

from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate
from math import inf

from mcp_conformance.jsondata import dig
from mcp_conformance.rules.rule import Findings, Violation, rule
from mcp_conformance.rules.traffic import Listed, Traffic, cached
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.listings import LISTS, Listing

ONE_PAGE = "no list has a second page"


def paged(traffic: Traffic) -> list[Listing]:
    return [listing for listing in traffic.profile.listings.values() if len(listing.pages) > 1]


def repeated(traffic: Traffic, method: str) -> Iterator[tuple[Listed, Listed]]:
    """Each item whose name or URI came before in its list, after that earlier one."""
    firsts: dict[str, Listed] = {}
    for listed in traffic.listed(method):
        name = listed.item.get(LISTS[method].name)
        if isinstance(name, str) and firsts.setdefault(name, listed) is not listed:
            yield firsts[name], listed


def written_between(earlier: Call, later: Call, traffic: Traffic) -> bool:
    """Whether a tool that may write was running at any time from the one request to the other's reply."""
    starts, latest_ends = _writes(traffic)
    started = bisect(starts, (later.reply or later).order - 1)
    return bool(started) and earlier.order < latest_ends[started - 1]


@cached
def _writes(traffic: Traffic) -> tuple[list[int], list[float]]:
    """When each call that may write began, and the latest end among those up to it."""
    tool_calls = sorted((call for call in traffic.calls if call.method == "tools/call"), key=lambda call: call.order)
    writes = [call for call in tool_calls if traffic.profile.may_write(str(call.params.get("name")))]
    ends = (call.reply.order if call.reply else inf for call in writes)
    return [call.order for call in writes], list(accumulate(ends, max))


@rule("pagination/cursor-accepted", over=paged, absent=ONE_PAGE, implied_by="pagination/empty-cursor")
def cursor_accepted(listing: Listing, traffic: Traffic) -> Findings:
    """A cursor that the server issued leads to a page."""
    if (last := listing.pages[-1]).error is not None:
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
    for first, again in repeated(traffic, listing.method):
        if first.page is not again.page and first.item == again.item:
            yield Violation(f"it is on two pages of {listing.method}", again)
