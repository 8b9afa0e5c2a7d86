"""The requests that a server has served. Sent again, such a control shows whether a refusal is about its request."""

import json
from dataclasses import replace

from mcp_conformance.jsondata import as_object
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.listings import LISTS

_OPEN_TO_ALL = (*LISTS, "ping", "server/discover")
# A server that has served one of these should serve it again, unless it has a member that can be used up.
_REPEATABLE_METHODS = (*_OPEN_TO_ALL, "tools/call", "prompts/get", "resources/read")
_SINGLE_USE_MEMBERS = {"requestState", "inputResponses", "task"}


def is_repeatable(call: Call) -> bool:
    """Whether sending it again does no harm, and should have the same outcome."""
    is_plain = call.method in _REPEATABLE_METHODS and not call.params.keys() & _SINGLE_USE_MEMBERS
    return is_plain and call.is_request and call.valid and not call.note.may_write


class ServedRequests:
    def __init__(self) -> None:
        self._controls: dict[tuple[str, str], Request] = {}  # by each of their keys
        self._handshakes: set[str] = set()

    def add(self, call: Call, request: Request) -> None:
        if call is call.connection.handshake:
            self._handshakes.add(_content(call))
        elif call.result is not None and is_repeatable(call):
            control = replace(request, envelope={}, origin="control")
            *for_this_client, for_any_client = _keys(call)
            for key in [*for_this_client, for_any_client] if call.method in _OPEN_TO_ALL else for_this_client:
                self._controls.setdefault(key, control)

    def remove(self, call: Call) -> None:
        control = self._controls.get(_keys(call)[0])
        self._controls = {key: other for key, other in self._controls.items() if other is not control}

    def has(self, call: Call) -> bool:
        """Whether the same request was served. The outcome of one that asked a question depends on the answer."""
        if call.method == "initialize":
            return call.valid and _content(call) in self._handshakes
        return is_repeatable(call) and not call.asked_client and _keys(call)[0] in self._controls

    def most_like(self, call: Call) -> Request | None:
        """One that the call's connection can be sent."""
        if not (call.connection.stateless or call.connection.handshake):
            return None
        return next((self._controls[key] for key in _keys(call) if key in self._controls), None)


def _keys(call: Call) -> list[tuple[str, str]]:
    """From the most specific. What one client is served, another with fewer capabilities may be refused."""
    revision = call.connection.revision
    client = json.dumps([revision, call.connection.client_capabilities])
    return [(client, _content(call)), (client, call.label), (client, call.method), (revision, "")]


def _content(call: Call) -> str:
    meta = {key: value for key, value in as_object(call.params.get("_meta")).items() if key != "progressToken"}
    return json.dumps([call.method, {**call.params, "_meta": meta}])
