"""How each tool was listed over time, since a server may change its tools, or restart with other code."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable
from operator import itemgetter

from mcp_conformance.jsondata import Object, dig, objects
from mcp_conformance.wire.conversation import Call, Connection

_CHANGED = "notifications/tools/list_changed"


class ToolHistory:
    def __init__(self, connections: Iterable[Connection]) -> None:
        self._changes = defaultdict[Connection, list[int]](list)  # the order of each announcement
        self._pages = defaultdict[Connection, list[tuple[int, dict[str, Object]]]](list)  # by the response's order
        self._constant: dict[str, Object] = {}  # empty for a tool that was listed in two ways
        indexed: dict[int, dict[str, Object]] = {}  # a long list that repeats is one object in the recording
        for connection in connections:
            for message in connection.from_server:
                if message.method == _CHANGED:
                    self._changes[connection].append(message.order)
                elif message.answers and message.answers.method == "tools/list":
                    tools = dig(message.data, "result", "tools")
                    if id(tools) not in indexed:
                        indexed[id(tools)] = self._index(objects(tools))
                    self._pages[connection].append((message.order, indexed[id(tools)]))

    def at(self, call: Call) -> Object:
        name = str(call.params.get("name"))
        if name not in self._constant:
            return {}
        changes, pages = self._changes[call.connection], self._pages[call.connection]
        count_before = bisect(pages, call.order, key=itemgetter(0))
        earlier = (pages[index] for index in reversed(range(count_before)))
        since, tools = next((page for page in earlier if name in page[1]), (-1, {}))
        if tools and bisect(changes, since) == bisect(changes, (call.reply or call).order):
            return tools[name]
        # It may have changed, unless all listings agree, and one of them came after the last announcement.
        is_confirmed = not changes or changes[0] > call.order or any(name in later for _, later in pages[count_before:])
        return self._constant[name] if is_confirmed else {}

    def _index(self, tools: list[Object]) -> dict[str, Object]:
        by_name = {str(tool.get("name")): tool for tool in reversed(tools)}
        for name, tool in by_name.items():
            if self._constant.setdefault(name, tool) != tool:
                self._constant[name] = {}
        return by_name
