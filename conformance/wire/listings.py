"""A server's lists, through all their pages."""

import json
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from mcp_conformance.jsondata import Json, Object, as_object, dig, equal, hashable, objects
from mcp_conformance.wire.conversation import Call, Message

MAX_PAGES = 2_000
MAX_EMPTY_PAGES = 100  # in a row


class ListKind(NamedTuple):
    noun: str
    capability: str
    key: str  # of the array in a result
    name: str  # the member that identifies an item


LISTS = {
    "tools/list": ListKind("tool", "tools", "tools", "name"),
    "prompts/list": ListKind("prompt", "prompts", "prompts", "name"),
    "resources/list": ListKind("resource", "resources", "resources", "uri"),
    "resources/templates/list": ListKind("template", "resources", "resourceTemplates", "uriTemplate"),
}


class Listing:
    """One reading of a list. `items` and `names` are for when it is done."""

    def __init__(self, method: str) -> None:
        self.method = method
        self.pages: list[Call] = []
        self.complete = False  # a last page was reached
        self.endless = ""  # why following its cursors would never reach one
        self.replay: Call | None = None  # the page on which it started over, whose items do not count again
        self._cursors: set[str] = set()
        self._contents: set[int] = set()
        self._empty_pages = 0  # in a row

    @property
    def kind(self) -> ListKind:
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

    def add(self, page: Call) -> str | None:
        """Returns the cursor of the next page, or None where the reading ends."""
        self.pages.append(page)
        if not isinstance(cursor := dig(page.result, "nextCursor"), str):
            self.complete = page.result is not None
            return None
        self.endless = self._find_loop(page, cursor)
        return None if self.endless else cursor

    def _find_loop(self, page: Call, cursor: str) -> str:
        items = self.items_of(page)
        content = hash(json.dumps(items))
        if items and content in self._contents:
            self.replay = page
            return f"page {len(self.pages):,} repeats an earlier page, and again has a nextCursor"
        if cursor in self._cursors:
            return f"page {len(self.pages):,} repeats the nextCursor of an earlier page"
        self._cursors.add(cursor)
        self._contents.add(content)
        self._empty_pages = 0 if items else self._empty_pages + 1
        if self._empty_pages == MAX_EMPTY_PAGES:
            return f"{MAX_EMPTY_PAGES} empty pages in a row each have a nextCursor"
        return f"there is still a nextCursor after {MAX_PAGES:,} pages" if len(self.pages) == MAX_PAGES else ""


def required_arguments(prompt: Object) -> set[str]:
    return {str(each.get("name")) for each in objects(prompt.get("arguments")) if each.get("required") is True}


def declared_lists(introduction: Object) -> list[str]:
    """The methods of the lists that a server declares; all of them where it states no capabilities."""
    if "capabilities" not in introduction:
        return list(LISTS)
    return [name for name, kind in LISTS.items() if kind.capability in as_object(introduction["capabilities"])]


def first_reading(method: str, calls: Iterable[Call]) -> Listing | None:
    listing, cursor = Listing(method), None
    for call in calls:
        is_next = call.method == method and call.params.get("cursor") == cursor
        if is_next and call.is_request and call.valid and call.response_required:
            cursor = listing.add(call)
            if cursor is None:
                break
    return listing if listing.pages else None


def readings(calls: Iterable[Call]) -> list[Listing]:
    """Each reading of any list, finished or not. A cursor continues the latest reading in which its client got it."""
    found: list[Listing] = []
    waiting: dict[Hashable, Listing] = {}
    for call in calls:
        if call.method not in LISTS or not (call.is_request and call.valid and call.reply):
            continue
        reader = call.connection, call.method, hashable(call.meta("clientCapabilities"))
        cursor = hashable(call.params.get("cursor"))
        if cursor is None:
            found.append(Listing(call.method))
            waiting[reader, cursor] = found[-1]
        listing = waiting.pop((reader, cursor), None)
        if listing and (next_cursor := listing.add(call)) is not None:
            waiting[reader, next_cursor] = listing
    return found


def without_repeated_pages(messages: Iterable[Message]) -> Iterator[Message]:
    """Leaves out each page of a list that is the same as at its last reading, so that it is judged only once."""
    latest: dict[Hashable, Object] = {}
    for message in messages:
        if (request := message.answers) and request.method in LISTS:
            place, page = (request.method, hashable(request.params.get("cursor"))), message.data | {"id": None}
            if equal(latest.get(place), page):
                continue
            latest[place] = page
        yield message
