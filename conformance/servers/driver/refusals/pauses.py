"""The pauses between the tries of one refused request."""

from mcp_conformance.servers.driver.refusals.kinds import kind_of
from mcp_conformance.transports.backoff import Backoff
from mcp_conformance.wire.conversation import Call


class Pauses:
    def __init__(self, backoff: Backoff) -> None:
        self._backoff = backoff
        self.seconds = 0.0  # so far

    async def wait(self, refused: Call) -> bool:
        """False, at once, where no try is left."""
        pause = self._backoff.next_pause(kind_of(refused), refused.method, self.seconds)
        if pause is None:
            return False
        await self._backoff.sleep(pause)
        self.seconds += pause
        return True
