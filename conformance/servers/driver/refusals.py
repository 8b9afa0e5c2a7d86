"""What is known about a server's refusals: which are about the request, and which come from a limit.

A limit may use any status, code and words, also those of a real error. So only an experiment shows one.
An error's text is never read. It is only compared with earlier ones, which saves repeating an experiment.
"""

import re
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from enum import Enum, auto
from typing import NamedTuple

from mcp_conformance.jsondata import brief, dig
from mcp_conformance.servers.driver.attempt import current_attempt
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.driver.served import ServedRequests, is_repeatable
from mcp_conformance.transports.backoff import Backoff
from mcp_conformance.transports.channel import annotate
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.recording import Recording
from mcp_conformance.wire.records import End

Send = Callable[[Request], Awaitable[Call]]

# These say what is wrong with a request, and checks provoke them all the time.
_SPECIFIC_CODES = (-32700, -32601, -32602, -32002, -32020, -32021, -32022, -32042)
_SPECIFIC_STATUSES = (400, 401, 404, 405, 406, 413, 415)
# These are about a request's own metadata. One that comes and goes shows a leak between requests, not a limit.
_METADATA_CODES = (-32021, -32022)
_TEXT_BYTES = 500
_VARYING = re.compile(r"[\w.-]*\d[\w.-]*")  # counts, times and ids
_SHORTEST_PATIENCE_SECONDS = 2.0


class Kind(NamedTuple):
    """A refusal without its words. A result with isError has no code."""

    status: int
    code: str


Wording = tuple[Kind | None, str]


class Control(Enum):
    """What became of a request that was served before, when it was sent after a refusal."""

    SERVED = auto()
    SERVED_LATER = auto()  # after it was refused in the same way
    STILL_REFUSED = auto()
    INCONCLUSIVE = auto()  # it failed in another way


def kind_of(call: Call) -> Kind | None:
    """None unless the call was refused, or its connection broken, in a way that a limit could explain."""
    broke = call.http and not call.status and call.end is End.DIED
    if not (call.refused or broke) or dig(call.error, "code") in _METADATA_CODES:
        return None
    return Kind(call.status, brief(call.error.get("code"), 20) if call.error is not None else "")


def wording_of(call: Call) -> Wording:
    text = call.http.body[:_TEXT_BYTES].decode(errors="replace") if call.http and not call.reply else call.error_text
    return kind_of(call), _VARYING.sub("", text.replace(str(call.params.get("name") or "\0"), ""))


def is_specific(call: Call) -> bool:
    return dig(call.error, "code") in _SPECIFIC_CODES or call.status in _SPECIFIC_STATUSES


def is_groundwork(call: Call) -> bool:
    """Whether it reads a list or tries what is listed. Many checks build on that, and none of them runs it again."""
    is_optional = dig(call.error, "code") == -32601  # as the list of templates is
    is_shared = call.origin == "trial" or not (call.origin or current_attempt.get())
    return is_shared and call.valid and call.is_request and not is_optional


class Refusals:
    """One for each server."""

    def __init__(self, recording: Recording, backoff: Backoff) -> None:
        self._recording, self._backoff = recording, backoff
        self._served = ServedRequests()
        self._refused = defaultdict[Wording, dict[Call, None]](dict)
        self._longest_waits: dict[Kind | None, float] = {}  # for each kind that a limit was seen to use
        self._limit_wordings: set[Wording] = set()
        self._real_wordings: set[Wording] = set()
        self.shut_out_by: Kind | None = None  # a limit that refuses everything, and that waiting has not ended
        self.upheld: set[Call] = set()  # an experiment showed no limit behind them
        self.retried: set[Call] = set()  # another call stands in for each
        self.session_endings: set[Kind | None] = set()  # the kinds that were taken for the end of a session

    def note(self, call: Call, request: Request) -> None:
        """Takes in the outcome of a call."""
        if kind_of(call):
            self.review([call])
        elif call.result is not None or call.status:
            self._backoff.note_success(call.method)
            self._served.add(call, request)
            self.shut_out_by = self.shut_out_by if call.result is None else None

    def review(self, calls: Iterable[Call]) -> None:
        """Takes in the refusals among calls, including those that nobody waited for."""
        for call in filter(kind_of, calls):
            self._refused[wording_of(call)][call] = None
            if self.is_temporary(call):
                self.put_down_to_limit(call)

    def has_limit_like(self, call: Call) -> bool:
        """Whether a limit was seen to refuse with the same status and code."""
        return kind_of(call) in self._longest_waits

    def has_limit_wording(self, call: Call) -> bool:
        return wording_of(call) in self._limit_wordings

    def is_temporary(self, call: Call) -> bool:
        """Whether earlier experiments are enough to put a refusal down to a limit."""
        if not kind_of(call) or call in self.upheld:
            return False
        if call.method == "initialize" and kind_of(call) in self.session_endings:  # though it names no session
            return self._served.has(call)
        if kind_of(call) == self.shut_out_by or (self.has_limit_like(call) and self._served.has(call)):
            return True
        return self.has_limit_wording(call) and wording_of(call) not in self._real_wordings

    def is_known_error(self, call: Call) -> bool:
        """Whether earlier experiments are enough to let a refusal stand."""
        return call in self.upheld or (wording_of(call) in self._real_wordings and not self.has_limit_wording(call))

    def is_suspect(self, call: Call) -> bool:
        """Whether a refusal is worth an experiment before any check has missed on it."""
        if self._served.has(call) or is_groundwork(call):
            return True
        if self.is_known_error(call):
            return False
        # Tools refuse many arguments. A round of a flow, or a call that may write, gets no other confirmation.
        is_routine = call.method == "tools/call" and call.reply and (call.error is None or is_repeatable(call))
        return self.has_limit_like(call) or (call.valid and call.is_request and not (is_specific(call) or is_routine))

    def is_in_doubt(self, call: Call) -> bool:
        """Whether a limit could explain a refusal, and no experiment has ruled that out."""
        return self.has_limit_like(call) and not self.is_known_error(call)

    def is_first_of_its_kind(self, call: Call) -> bool:
        return next(iter(self._refused.get(wording_of(call), ())), None) is call

    def has_served(self, call: Call) -> bool:
        """Whether any request of its method has got a result."""
        connections = self._recording.judged_in(call.connection.judged_in)
        return any(sent.result is not None for each in connections for sent in each.calls if sent.method == call.method)

    @property
    def has_served_handshake(self) -> bool:
        return any(each.handshake for each in self._recording.connections)

    def control_for(self, call: Call) -> Request | None:
        """A harmless request that a limit behind this refusal would refuse too. The call itself may be any."""
        return self._served.most_like(call)

    def patience(self, call: Call) -> float:
        """The seconds after which a refusal has lasted longer than the limit would explain."""
        return max(_SHORTEST_PATIENCE_SECONDS, 2 * self._longest_waits.get(kind_of(call), 0.0))

    def learn_limit(self, calls: list[Call], waited: float = 0.0) -> None:
        """These refusals, all of one kind, came from a limit. Earlier ones are reconsidered."""
        kind, wordings = kind_of(calls[0]), set(map(wording_of, calls))
        affected = wordings - self._limit_wordings
        if kind not in self._longest_waits:  # what stood before was examined with less care
            affected = {wording for wording in self._refused if wording[0] == kind}
            self._real_wordings -= affected
            self.upheld = {call for call in self.upheld if kind_of(call) != kind}
        self._longest_waits[kind] = max(waited, self._longest_waits.get(kind, 0.0))
        self._limit_wordings |= wordings
        for call in calls:
            self.put_down_to_limit(call)
        self.review([call for wording in affected for call in self._refused[wording]])

    def learn_error(self, call: Call) -> None:
        """This refusal is about its request, and so is each later one in its words."""
        self.uphold(call)
        self._real_wordings.add(wording_of(call))

    def uphold(self, call: Call) -> None:
        self.upheld.add(call)
        annotate(self._recording, call, disregarded="")

    def forget_served(self, call: Call) -> None:
        """For a request that is now refused for good, and so is no control any more."""
        self._served.remove(call)

    def put_down_to_limit(self, call: Call) -> None:
        said = f" {brief(call.error_text)}" if call.error_text else ""
        got = "a result with isError" if call.result is not None else call.outcome
        self.disregard(call, f"it got {got}{said}, as did a request that the server had served before")

    def disregard(self, call: Call, reason: str) -> None:
        if not call.disregarded:
            annotate(self._recording, call, disregarded=reason)

    async def wait(self, call: Call, waited: float) -> float | None:
        """Pauses before another try, and returns the seconds waited in all; None where it is not worth it."""
        pause = self._backoff.next_pause(kind_of(call), call.method, waited)
        if pause is not None:
            await self._backoff.sleep(pause)
        return None if pause is None else waited + pause

    async def outlasts(self, call: Call, control: Request, send: Send, *, waits: bool) -> tuple[Control, Call]:
        """Sends the control for as long as it is refused as `call` was, or just once. Also returns its last try."""
        refused: list[Call] = []
        waited = 0.0
        while kind_of(last := await self._past_other_limits(call, control, send)) == kind_of(call):
            refused.append(last)
            self.disregard(last, "it was sent only to confirm a refusal")
            self.retried.add(last)
            if not waits:
                return Control.INCONCLUSIVE, last
            if (longer := await self.wait(last, waited)) is None:
                return Control.STILL_REFUSED, last
            waited = longer
        if last.refused or not (last.reply or last.status):  # a server that is down refuses nothing
            return Control.INCONCLUSIVE, last
        if refused:
            self.learn_limit(refused, waited)
        return Control.SERVED_LATER if refused else Control.SERVED, last

    async def _past_other_limits(self, call: Call, control: Request, send: Send) -> Call:
        """A known limit that refuses in another way says nothing about `call`, so the control is sent again."""
        last, waited = await send(control), 0.0
        while kind_of(last) != kind_of(call) and self.is_temporary(last):
            if (longer := await self.wait(last, waited)) is None:
                break
            self.retried.add(last)
            last, waited = await send(control), longer
        return last
