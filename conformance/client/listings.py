"""Reads a server's lists, through all their pages."""

import time
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from mcp_conformance.client.client import Client
from mcp_conformance.client.requests import Request
from mcp_conformance.jsondata import Json, Object, as_object, dig, objects
from mcp_conformance.transports.record import Exchange

MAX_PAGES = 2_000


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
    method: str
    pages: list[Exchange] = field(default_factory=list)
    complete: bool = False  # a last page was reached

    @property
    def kind(self) -> Kind:
        return LISTS[self.method]

    @property
    def items(self) -> list[Object]:
        return [item for page in self.pages for item in self.items_of(page)]

    @property
    def names(self) -> list[Json]:
        return [item.get(self.kind.name) for item in self.items]

    def items_of(self, page: Exchange) -> list[Object]:
        return objects(dig(page.result, self.kind.key))


async def read_list(client: Client, request: Request) -> Listing:
    listing, cursors = Listing(request.method), set()
    deadline = time.monotonic() + 2 * client.endpoint.settings.reply_timeout
    while len(listing.pages) < MAX_PAGES and time.monotonic() < deadline:
        listing.pages.append(page := await client.send(request))
        cursor = dig(page.result, "nextCursor")
        listing.complete = page.result is not None and not isinstance(cursor, str)
        if not isinstance(cursor, str) or cursor in cursors:
            break
        cursors.add(cursor)
        request = replace(request, params=as_object(request.params) | {"cursor": cursor})
    return listing
