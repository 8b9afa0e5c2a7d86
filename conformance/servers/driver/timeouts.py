"""How long to wait for one server. A slow server gets all the time that it needs; a hung one costs a few timeouts."""

import time
from typing import NoReturn

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.wire.record import Call

_FULL_TIMEOUTS = 2
_MAX_TIMEOUTS = 8


class TimeoutPolicy:
    def __init__(self, reply_timeout: float, start_timeout: float) -> None:
        self.full = reply_timeout
        self._longest = max(reply_timeout, start_timeout)
        self._slowest_call = 0.0
        self._dropped_call: float | None = None  # when, if the server may still be busy with it
        self.gave_up = ""  # why
        self._slowest = 0.0
        self._timeouts = 0
        self._timeouts_in_a_row = 0  # with no answer to anything between them
        self._last_timeout = 0.0
        self._unanswered: dict[tuple[str, str], Call] = {}

    @property
    def short(self) -> float:
        """For what should come at once, or may never come."""
        return min(self.full, max(2.0, 5 * self._slowest))

    @property
    def shared(self) -> float:
        """For a request that may stand in line behind other checks' tool calls, at a server with one worker."""
        if self._dropped_call is not None:
            return self._longest
        return min(self._longest, max(self.full, 2 * self._slowest_call))

    @property
    def worn(self) -> bool:
        """Whether waits are now too short for silence to prove anything."""
        return self._timeouts >= _FULL_TIMEOUTS and self.short < self.full

    def answered(self, call: Call, *, starting: bool) -> None:
        self._timeouts_in_a_row = 0
        if self._dropped_call is not None and call.started > self._dropped_call:
            self._dropped_call = None
        seconds = 0 if starting else time.monotonic() - call.started
        if call.method == "tools/call":
            self._slowest_call = max(self._slowest_call, seconds)
        else:
            self._slowest = max(self._slowest, seconds)

    def dropped_call(self) -> None:
        self._dropped_call = time.monotonic()

    def timed_out(self, call: Call) -> None:
        self._dropped_call = None
        if call.started > self._last_timeout:  # waits that overlap cost only one
            self._timeouts += 1
            self._timeouts_in_a_row += 1
            self._last_timeout = time.monotonic()
        if call.valid:
            self._unanswered.setdefault(_kind(call), call)

    def admit(self, call: Call) -> None:
        """Refuses to wait again for what is known not to come."""
        earlier = self._unanswered.get(_kind(call))
        if earlier and self._timeouts >= _FULL_TIMEOUTS and not earlier.reply:
            raise NotTestableError(f"an earlier {earlier.label} was never answered", earlier)
        self.require_hope()

    def require_hope(self) -> None:
        if self._timeouts >= _MAX_TIMEOUTS or self._timeouts_in_a_row > _FULL_TIMEOUTS:
            first = next(iter(self._unanswered.values()), None)
            self.give_up("the server kept leaving requests unanswered", first)

    def give_up(self, reason: str, call: Call | None) -> NoReturn:
        self.gave_up = self.gave_up or reason
        raise NotTestableError(f"the suite gave up, because {reason}", call)


def _kind(call: Call) -> tuple[str, str]:
    return call.connection.revision, call.label
