"""How long to wait for one server. A slow server gets the time that it needs; a hung one costs a few timeouts."""

import math
import time
from bisect import bisect
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.wire.conversation import Call

_SHORT_SECONDS = 2.0
_HIGH_LATENCY_SECONDS = 0.025
_MAX_TIMEOUTS = 12
_MAX_TIMEOUTS_IN_A_ROW = 3  # with no answer to anything between them
_REPEATS_AFTER = 2  # timeouts, after which a request that was never answered is not sent again
# The suite never has more requests open than this, so a request cannot be queued behind more.
_LONGEST_QUEUE = 64


class TimeoutPolicy:
    def __init__(self, reply_timeout: float, start_timeout: float, clock: Callable[[], float] = time.monotonic) -> None:
        self.reply, self.start, self.clock = reply_timeout, start_timeout, clock
        self.gave_up = ""  # why
        self._slowest = 0.0  # of the answers that no tool had to work for
        self._quickest = math.inf
        self._answer_times: list[float] = []
        self._answered_starts: list[float] = []  # when each of those requests was sent
        self._running_tools, self._last_tool_end = 0, 0.0
        self._timeouts = 0
        self._timeouts_in_a_row = 0
        self._last_timeout = 0.0
        self._unanswered: dict[tuple[str, str], Call] = {}

    @property
    def short(self) -> float:
        """For what should come at once, or may never come."""
        return min(self.reply, max(_SHORT_SECONDS, 5 * self._slowest))

    @property
    def has_high_latency(self) -> bool:
        """Whether even its quickest result took so long that a run would be mostly waiting."""
        return _HIGH_LATENCY_SECONDS < self._quickest < math.inf

    @property
    def is_stalled(self) -> bool:
        """Whether nothing has been answered since the last timeout."""
        return self._timeouts_in_a_row > 0

    @contextmanager
    def tool_running(self) -> Iterator[None]:
        self._running_tools += 1
        try:
            yield
        finally:
            self._running_tools -= 1
            self._last_tool_end = self.clock()

    def time_left(self, since: float, seconds: float, *, behind_tools: bool = False) -> float:
        """A request may be queued behind the suite's others, so its time starts again when one of those is answered.

        With `behind_tools`, it does not run at all while the suite waits for a tool, which may hold the only worker.
        """
        if behind_tools and self._running_tools:
            return seconds
        first = bisect(self._answer_times, since)
        # Quick requests may overtake it without number, while it waits behind those that were sent before it.
        earlier = (at for at in reversed(range(first, len(self._answer_times))) if self._answered_starts[at] <= since)
        last = max(next(earlier, 0), first + _LONGEST_QUEUE - 1)
        answers = self._answer_times[first : last + 1]
        return max([since, *answers[-1:], self._last_tool_end if behind_tools else since]) + seconds - self.clock()

    def answered(self, call: Call, *, measured: bool) -> None:
        """`measured` is false where the time includes a start-up or a pause."""
        self._timeouts_in_a_row = 0
        self._answer_times.append(now := self.clock())
        self._answered_starts.append(call.started)
        if measured and call.method != "tools/call":
            self._slowest = max(self._slowest, now - call.started)
            if call.reply and not call.refused:  # a gateway may refuse a request long before the server would answer
                self._quickest = min(self._quickest, now - call.started)

    def timed_out(self, call: Call) -> None:
        if call.started > self._last_timeout:  # waits that overlap count as one
            self._timeouts += 1
            self._timeouts_in_a_row += 1
            self._last_timeout = self.clock()
        if call.valid:
            self._unanswered.setdefault((call.connection.revision, call.label), call)
        if self._timeouts >= _MAX_TIMEOUTS or self._timeouts_in_a_row >= _MAX_TIMEOUTS_IN_A_ROW:
            self.gave_up = "the server kept leaving requests unanswered"

    def admit(self, revision: str, label: str = "") -> None:
        """Refuses to wait again for what is known not to come."""
        earlier = self._unanswered.get((revision, label))
        if earlier and self._timeouts >= _REPEATS_AFTER and not earlier.reply:
            raise NotTestableError(f"an earlier {label} was never answered", earlier)
        if self.gave_up:
            raise NotTestableError(
                f"the suite gave up, because {self.gave_up}", next(iter(self._unanswered.values()), None)
            )
