"""How each tool was listed over time, since a server may change its tools, or restart with other code."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable
from operator import itemgetter

from mcp_conformance.jsondata import Json, Object, dig, objects
from mcp_conformance.wire.conversation import Call, Connection, Message

_CHANGED = "notifications/tools/list_changed"


class ToolHistory:
    def __init__(self, connections: Iterable[Connection]) -> None:
        self._changes: dict[Connection, list[int]] = {}  # the order of each announcement
        self._listed = defaultdict[tuple[Connection, str], list[tuple[int, Object]]](list)  # by the response's order
        self._constant: dict[str, Object] = {}  # empty for a tool that was listed in two ways
        for connection in connections:
            self._changes[connection], latest = [], dict[str, Json]()  # the tools of each page, by its cursor
            for message in connection.from_server:
                if message.method == _CHANGED:
                    self._changes[connection].append(message.order)
                    latest.clear()
                elif message.answers and message.answers.method == "tools/list":
                    cursor, tools = str(message.answers.params.get("cursor")), dig(message.data, "result", "tools")
                    if tools is not latest.get(cursor):  # a long list that repeats is one object in the recording
                        latest[cursor] = tools
                        self._read(message)

    def at(self, call: Call) -> Object:
        name, changes = str(call.params.get("name")), self._changes.get(call.connection, [])
        listed = self._listed.get((call.connection, name), [])
        earlier = bisect(listed, call.order, key=itemgetter(0))
        since, tool = listed[earlier - 1] if earlier else (-1, {})
        if tool and bisect(changes, since) == bisect(changes, (call.reply or call).order):
            return tool
        # It may have changed, unless all listings agree, and one of them came after the last announcement.
        is_confirmed = not changes or changes[0] > call.order or (listed and listed[-1][0] > call.order)
        return self._constant.get(name, {}) if is_confirmed else {}

    def _read(self, page: Message) -> None:
        tools = {str(tool.get("name")): tool for tool in reversed(objects(dig(page.data, "result", "tools")))}
        for name, tool in tools.items():
            self._listed[page.connection, name].append((page.order, tool))
            first = self._constant.setdefault(name, tool)
            if first is not tool and first != tool:
                self._constant[name] = {}
