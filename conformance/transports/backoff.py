"""Slows down for a server that refuses requests because of their rate or number."""

from collections.abc import AsyncIterator, Awaitable, Callable, Hashable
from contextlib import asynccontextmanager

import anyio

_FIRST_PAUSE_SECONDS = 0.02
_LONGEST_PAUSE_SECONDS = 2.0
_SUCCESSES_PER_INCREASE = 50
# After this many refusals have outlasted the whole budget, the later ones get a tenth of it.
_FULL_BUDGETS = 2


class Backoff:
    """One for each server. `budget` is how long one request is retried, in seconds."""

    def __init__(
        self, budget: float, concurrency: int, sleep: Callable[[float], Awaitable[None]] = anyio.sleep
    ) -> None:
        self.budget, self.sleep, self._concurrency = budget, sleep, concurrency
        self.last_wait = 0.0  # that a refused request needed
        self._slots = anyio.CapacityLimiter(concurrency)
        self._successes = 0
        self._exhausted: dict[Hashable, set[str]] = {}  # the methods that were refused, by the kind of refusal
        self._budgets_spent = 0

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[None]:
        """Limits how many requests are open at once: to half after a refusal, and then slowly to more again."""
        borrower = object()
        try:
            self._slots.acquire_on_behalf_of_nowait(borrower)
        except anyio.WouldBlock:
            await self._slots.acquire_on_behalf_of(borrower)
        try:
            yield
        finally:
            self._slots.release_on_behalf_of(borrower)

    def reduce_concurrency(self) -> None:
        self._slots.total_tokens = max(1, min(int(self._slots.total_tokens), self._slots.borrowed_tokens) // 2)
        self._successes = 0

    def next_pause(self, refusal: Hashable, method: str, waited: float, asked: float = 0.0) -> float | None:
        """The seconds to wait before the next try; None where there is to be none. `asked` is the server's wish."""
        if not waited:
            self.reduce_concurrency()
        pause = max(asked, min(_LONGEST_PAUSE_SECONDS, max(_FIRST_PAUSE_SECONDS, waited)))
        budget = self.budget if self._budgets_spent < _FULL_BUDGETS else self.budget / 10
        if refusal not in self._exhausted and waited + pause <= budget:
            self.last_wait = waited + pause
            return pause
        self._budgets_spent += refusal not in self._exhausted
        self._exhausted.setdefault(refusal, set()).add(method)
        self.last_wait = 0.0
        return None

    def note_success(self, method: str) -> None:
        """A refusal that outlasted the budget is worth waiting for again once its requests are served again."""
        for refusal in [refusal for refusal, methods in self._exhausted.items() if method in methods]:
            del self._exhausted[refusal]
        self._successes += 1
        if self._successes % _SUCCESSES_PER_INCREASE == 0 and self._slots.total_tokens < self._concurrency:
            self._slots.total_tokens += 1
