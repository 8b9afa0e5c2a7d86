"""Reads a server's lists, through all their pages."""

import json
import time
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from mcp_conformance.jsondata import Json, Object, as_object, dig, objects
from mcp_conformance.servers.driver.client import Client
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.wire.record import Call

MAX_PAGES = 2_000
MAX_IDLE_PAGES = 100  # empty ones in a row


class Kind(NamedTuple):
    noun: str
    capability: str
    key: str  # of the array in a result
    name: str  # the member that identifies an item


LISTS = {
    "tools/list": Kind("tool", "tools", "tools", "name"),
    "prompts/list": Kind("prompt", "prompts", "prompts", "name"),
    "resources/list": Kind("resource", "resources", "resources", "uri"),
    "resources/templates/list": Kind("template", "resources", "resourceTemplates", "uriTemplate"),
}


@dataclass
class Listing:
    """`items` and `names` are for when the reading is done."""

    method: str
    pages: list[Call] = field(default_factory=list)
    complete: bool = False  # a last page was reached
    endless: str = ""  # why following its cursors would never reach one
    replay: Call | None = None  # the page on which it started over, whose items do not count again

    @property
    def kind(self) -> Kind:
        return LISTS[self.method]

    @cached_property
    def items(self) -> list[Object]:
        return [item for page in self.pages for item in self.items_of(page)]

    @cached_property
    def names(self) -> list[Json]:
        return [item.get(self.kind.name) for item in self.items]

    def items_of(self, page: Call) -> list[Object]:
        if page is self.replay or self.method not in LISTS:  # a scenario may read a list of any other kind
            return []
        return objects(dig(page.result, self.kind.key))


async def read_list(client: Client, request: Request) -> Listing:
    listing, loops = Listing(request.method), _LoopFinder()
    deadline = time.monotonic() + 2 * client.endpoint.settings.reply_timeout
    while not listing.endless and time.monotonic() < deadline:
        listing.pages.append(page := await client.send(request))
        cursor = dig(page.result, "nextCursor")
        listing.complete = page.result is not None and not isinstance(cursor, str)
        if not isinstance(cursor, str):
            break
        listing.endless = loops.look(listing, cursor)
        request = replace(request, params=as_object(request.params) | {"cursor": cursor})
    return listing


class _LoopFinder:
    def __init__(self) -> None:
        self._cursors: set[str] = set()
        self._pages: set[str] = set()
        self._idle = 0

    def look(self, listing: Listing, cursor: str) -> str:
        """Why it is pointless to go on after the newest page; empty where it is not."""
        page = listing.pages[-1]
        items = listing.items_of(page)
        content = json.dumps(items)
        if items and content in self._pages:
            listing.replay = page
            return f"page {len(listing.pages):,} repeats an earlier page, and again has a nextCursor"
        if cursor in self._cursors:
            return f"page {len(listing.pages):,} repeats the nextCursor of an earlier page"
        self._cursors.add(cursor)
        self._pages.add(content)
        self._idle = 0 if items else self._idle + 1
        if self._idle == MAX_IDLE_PAGES:
            return f"{MAX_IDLE_PAGES} empty pages in a row each have a nextCursor"
        return f"there is still a nextCursor after {MAX_PAGES:,} pages" if len(listing.pages) == MAX_PAGES else ""
