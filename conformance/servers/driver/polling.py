"""The pauses between the polls of one task, or of anything else that is asked for until it changes."""

import anyio

from mcp_conformance.jsondata import Json, dig

_FIRST_PAUSE = 0.05
_LONGEST_PAUSE = 1.0  # unless the server states a longer one
_GROWTH = 1.5


class PollSchedule:
    """Only the pauses count toward the limit, so a slow server is polled as many times as a quick one."""

    def __init__(self, seconds: float) -> None:
        self._left, self._pause = seconds, _FIRST_PAUSE

    async def wait(self, result: Json) -> bool:
        """Pauses for at least the interval that the latest result states. False where no poll is left."""
        stated = dig(result, "pollIntervalMs") or dig(result, "pollInterval")
        pause = max(self._pause, stated / 1000 if isinstance(stated, int | float) and abs(stated) < 1e12 else 0)
        if pause > self._left:
            return False
        self._left, self._pause = self._left - pause, min(_LONGEST_PAUSE, self._pause * _GROWTH)
        await anyio.sleep(pause)
        return True
