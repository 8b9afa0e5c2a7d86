"""The readings of a server's lists, and whether a list can be trusted to have stayed as it was."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from math import inf

from mcp_conformance.jsondata import equal
from mcp_conformance.rules.rule import Findings, Violation
from mcp_conformance.rules.traffic import Listed, Traffic, cached, listed_on
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.listings import LISTS, Listing, readings
from mcp_conformance.wire.profile import Profile


@cached
def all_readings(traffic: Traffic) -> list[Listing]:
    return readings(traffic.calls)


@cached
def distinct_readings(traffic: Traffic) -> list[Listing]:
    """The first reading of each list, and each later one that differs from the last and spans no change of the list."""
    found = list(traffic.profile.listings.values())
    latest = dict(traffic.profile.listings)
    for listing in all_readings(traffic):
        previous = latest.get(listing.method)
        if previous and _is_repetition(listing, previous):
            continue
        first, last = listing.pages[0], listing.pages[-1]
        if first is last or not may_have_changed(first, last, traffic):
            found.append(listing)
            latest[listing.method] = listing
    return found


def _is_repetition(listing: Listing, previous: Listing) -> bool:
    """Also where it stopped sooner. Cursors may differ."""
    if len(listing.pages) > len(previous.pages) or (listing.endless and not previous.endless):
        return False
    key = listing.kind.key
    return all(
        equal((page.result or {}).get(key), (earlier.result or {}).get(key))
        for page, earlier in zip(listing.pages, previous.pages, strict=False)
    )


def readings_with_items(traffic: Traffic, *methods: str) -> list[Listing]:
    return [listing for listing in distinct_readings(traffic) if listing.method in methods and listing.items]


def repeated(listing: Listing) -> Iterator[tuple[Listed, Listed]]:
    """The first item of a name or URI, with each later one in the same reading."""
    firsts: dict[str, Listed] = {}
    for page in listing.pages:
        for listed in listed_on(page, listing.items_of(page)):
            name = listed.item.get(listing.kind.name)
            if isinstance(name, str) and firsts.setdefault(name, listed) is not listed:
                yield firsts[name], listed


def listed_twice(listing: Listing) -> Findings:
    for _, again in repeated(listing):
        yield Violation("it is listed more than once", again)


def may_have_changed(page: Call, later: Call, traffic: Traffic) -> bool:
    """Whether a page's list may have changed between that request and the reply to a later one."""
    announcements = _announcements(traffic)[f"notifications/{LISTS[page.method].capability}/list_changed"]
    was_announced = bisect(announcements, page.order) < bisect(announcements, (later.reply or later).order)
    return was_announced or written_between(page, later, traffic)


@cached
def _announcements(traffic: Traffic) -> dict[str, list[int]]:
    """The order of each notification, by method."""
    orders = defaultdict(list)
    for message in sorted(traffic.notifications(), key=lambda message: message.order):
        orders[message.method].append(message.order)
    return orders


def written_between(earlier: Call, later: Call, traffic: Traffic) -> bool:
    """Whether a tool that may write was running at any time from the one request to the other's reply."""
    starts, latest_ends = _writes(traffic)
    started = bisect(starts, (later.reply or later).order - 1)
    return bool(started) and earlier.order < latest_ends[started - 1]


@cached
def _writes(traffic: Traffic) -> tuple[list[int], list[float]]:
    """When each call that may write began, and the latest end among those up to it."""
    tool_calls = sorted((call for call in traffic.calls if call.method == "tools/call"), key=lambda call: call.order)
    writes = [call for call in tool_calls if _may_write(call, traffic.profile)]
    ends = (call.reply.order if call.reply else inf for call in writes)
    return [call.order for call in writes], list(accumulate(ends, max))


def _may_write(call: Call, profile: Profile) -> bool:
    name = str(call.params.get("name"))
    if name in profile.tools:
        return profile.may_write(name)
    return call.succeeded  # the tool exists, although the first reading lacks it
