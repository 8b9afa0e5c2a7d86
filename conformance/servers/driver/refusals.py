"""Tells a refusal that is about the request from one that is not, such as a rate limit in any words or status.

Nothing is read into an error's text. A kind of refusal is temporary if a request that the server has served is
refused in that way, and is then served again. From then on, each such refusal is disregarded and the request retried.
"""

import json
import re
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from mcp_conformance.jsondata import as_object, brief, dig
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.transports.backoff import Backoff
from mcp_conformance.transports.channel import annotate
from mcp_conformance.transports.http import OVERLOADED
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.listings import LISTS
from mcp_conformance.wire.recording import Recording
from mcp_conformance.wire.records import End

Send = Callable[[Request], Awaitable[Call]]

# These say what is wrong with a request, so it takes more to show that one stands for something else.
_SPECIFIC_CODES = (-32700, -32601, -32602, -32002, -32020, -32021, -32022, -32042)
_SPECIFIC_STATUSES = (400, 401, 404, 405, 406, 413, 415)
_TRIES_FOR_SPECIFIC = 3
_SPECIFIC_PAUSE_SECONDS = 0.02
_TEXT_BYTES = 500
# A server that has served one of these should serve it again, unless it has a member that can be used up.
_REPEATABLE_METHODS = (*LISTS, "ping", "server/discover", "tools/call", "prompts/get", "resources/read")
_SINGLE_USE_MEMBERS = {"requestState", "inputResponses", "task"}
_VARYING = re.compile(r"[\w.-]*\d[\w.-]*")  # counts, times and ids


class Signature(NamedTuple):
    """Equal for refusals of one kind."""

    status: int
    code: str
    text: str


def signature_of(call: Call) -> Signature | None:
    broke = call.http and not call.status and call.end is End.DIED
    if not (call.refused or broke):
        return None
    code = brief(call.error.get("code"), 20) if call.error is not None else ""
    name = str(call.params.get("name") or "\0")
    text = call.http.body[:_TEXT_BYTES].decode(errors="replace") if call.http and not call.reply else call.error_text
    return Signature(call.status, code, _VARYING.sub("", text.replace(name, "")))


def is_specific(call: Call) -> bool:
    return dig(call.error, "code") in _SPECIFIC_CODES or call.status in _SPECIFIC_STATUSES


class Refusals:
    """One for each server."""

    def __init__(self, recording: Recording, backoff: Backoff) -> None:
        self._recording, self._backoff = recording, backoff
        self._temporary: set[Signature] = set()
        self._refused = defaultdict[Signature, dict[Call, None]](dict)
        self._served: dict[tuple[str, str], Request] = {}  # by kind of client, and content or label or method
        self._examined: set[tuple[str, str]] = set()  # the labels of requests that were refused at first use
        self.retried: set[Call] = set()

    def note(self, call: Call, request: Request) -> None:
        """Takes in the outcome of a call."""
        if signature_of(call):
            self.review([call])
        elif call.result is not None or call.status:
            self._backoff.note_success(call.method)
            if not call.note.may_write and call.valid and call.result is not None and _is_plain(call):
                control = replace(request, envelope={}, origin="control")
                for key in (_content(call, request), call.label, call.method):
                    self._served.setdefault((_client_of(call), key), control)

    def review(self, calls: Iterable[Call]) -> None:
        """Takes in the refusals among calls, including those that nobody waited for."""
        for call in calls:
            if signature := signature_of(call):
                self._refused[signature][call] = None
                if signature in self._temporary:
                    self._disregard_temporary(call)

    def is_temporary(self, call: Call) -> bool:
        return signature_of(call) in self._temporary

    def is_first_of_its_kind(self, call: Call) -> bool:
        signature = signature_of(call)
        return bool(signature and next(iter(self._refused[signature]), None) is call)

    def has_served(self, call: Call) -> bool:
        """Whether any request of its method has got a result."""
        return any(other.method == call.method and other.result is not None for other in self._calls_beside(call))

    def control_for(self, call: Call, request: Request) -> Request | None:
        """A served request that shows whether this refusal is temporary: the same one, or else a similar one."""
        if not call.valid or not _is_plain(call) or call.note.may_write:
            return None
        client = _client_of(call)
        if same := self._served.get((client, _content(call, request))):
            return same
        # Tools refuse many arguments, so only their first refusal is examined.
        was_used = (client, call.label) in self._served or (client, call.label) in self._examined
        if is_specific(call) or (was_used and call.reply and call.method == "tools/call"):
            return None
        self._examined.add((client, call.label))
        return self.similar_request_served(call)

    def similar_request_served(self, call: Call) -> Request | None:
        client = _client_of(call)
        return self._served.get((client, call.label)) or self._served.get((client, call.method))

    def learn(self, call: Call) -> None:
        """Takes its kind of refusal for a temporary one, also where it came earlier."""
        if signature := signature_of(call):
            self._temporary.add(signature)
            for each in self._refused[signature]:
                self._disregard_temporary(each)

    def disregard(self, call: Call, reason: str) -> None:
        if not call.disregarded:
            annotate(self._recording, call, disregarded=reason)

    async def wait(self, call: Call, waited: float) -> float | None:
        """Pauses before another try, and returns the seconds waited in all; None where it is not worth it."""
        if call.status in OVERLOADED:  # the transport has waited already
            return None
        pause = self._backoff.next_pause(signature_of(call), call.method, waited, 0.0)
        if pause is not None:
            await self._backoff.sleep(pause)
        return None if pause is None else waited + pause

    async def outlasts(self, call: Call, control: Request, send: Send) -> bool | None:
        """Sends a request that was served before, for as long as it is refused as `call` was.

        None where it is served at once, false where that takes a while, and true where it stays refused.
        """
        signature, waited, tries = signature_of(call), 0.0, 0
        while signature_of(again := await send(control)) == signature:
            self.disregard(again, "it was sent only to confirm a refusal")
            self.retried.add(again)
            tries += 1
            if signature in self._temporary:
                return False
            if is_specific(call) and tries == _TRIES_FOR_SPECIFIC:
                return None
            if is_specific(call):  # probably no limit, so the rest of the run is not slowed down
                await self._backoff.sleep(_SPECIFIC_PAUSE_SECONDS)
                continue
            if (longer := await self.wait(again, waited)) is None:
                return True
            waited = longer
        is_served = (again.reply or again.status) and not signature_of(again)  # a server that is down refuses nothing
        return False if tries and is_served else None

    def _disregard_temporary(self, call: Call) -> None:
        said = f" {brief(call.error_text)}" if call.error_text else ""
        got = "a result with isError" if call.result is not None else call.outcome
        self.disregard(call, f"it got {got}{said}, as did a request that the server had served before")

    def _calls_beside(self, call: Call) -> list[Call]:
        return [other for each in self._recording.judged_in(call.connection.judged_in) for other in each.calls]


def _is_plain(call: Call) -> bool:
    return call.method in _REPEATABLE_METHODS and call.is_request and not call.params.keys() & _SINGLE_USE_MEMBERS


def _client_of(call: Call) -> str:
    """What one client is served, another with fewer capabilities may be refused."""
    return json.dumps([call.connection.revision, call.connection.client_capabilities])


def _content(call: Call, request: Request) -> str:
    meta = {key: value for key, value in as_object(call.params.get("_meta")).items() if key != "progressToken"}
    return json.dumps([call.method, {**call.params, "_meta": meta}, request.answers])
