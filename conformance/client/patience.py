"""How long to wait for one server. A slow server gets all the time that it needs; a hung one costs a few timeouts."""

import time

from mcp_conformance.client.obstacles import NotTestableError
from mcp_conformance.transports.record import Exchange

_FULL_TIMEOUTS = 2
_MAX_TIMEOUTS = 8


class Patience:
    def __init__(self, reply_timeout: float) -> None:
        self.full = reply_timeout
        self._slowest = 0.0
        self._timeouts = 0
        self._last_timeout = 0.0
        self._unanswered: dict[tuple[str, str], Exchange] = {}

    @property
    def short(self) -> float:
        """For what should come at once, or may never come."""
        return min(self.full, max(2.0, 5 * self._slowest))

    @property
    def worn(self) -> bool:
        """Whether waits are now too short for silence to prove anything."""
        return self._timeouts >= _FULL_TIMEOUTS and self.short < self.full

    def answered(self, exchange: Exchange) -> None:
        self._slowest = max(self._slowest, time.monotonic() - exchange.started)

    def timed_out(self, exchange: Exchange) -> None:
        if exchange.started > self._last_timeout:  # waits that overlap cost only one
            self._timeouts += 1
            self._last_timeout = time.monotonic()
        if exchange.lawful:
            self._unanswered.setdefault(_kind(exchange), exchange)

    def admit(self, exchange: Exchange) -> None:
        """Refuses to wait again for what is known not to come."""
        earlier = self._unanswered.get(_kind(exchange))
        if earlier and self._timeouts >= _FULL_TIMEOUTS and not earlier.reply:
            raise NotTestableError(f"an earlier {earlier.subject} was never answered", earlier)
        if self._timeouts >= _MAX_TIMEOUTS:
            first = next(iter(self._unanswered.values()), None)
            raise NotTestableError(f"the suite gave up after {_MAX_TIMEOUTS} requests went unanswered", first)


def _kind(exchange: Exchange) -> tuple[str, str]:
    return exchange.transcript.revision, exchange.subject
