"""Runs Hypothesis on a worker thread: seeded, silent, and leaving no trace on disk or in settings."""

from collections.abc import Callable, Coroutine
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

import anyio.from_thread
import anyio.lowlevel
import anyio.to_thread
import hypothesis
from hypothesis import strategies as st

from mcp_conformance import internals

Value = TypeVar("Value")
_searching = ContextVar("searching", default=False)


class _Failure(Exception):
    pass


@dataclass
class _Escape(BaseException):
    """Carries an exception past Hypothesis, which would take it for a failure and shrink on."""

    error: Exception


async def search(
    strategy: st.SearchStrategy[Value],
    fails: Callable[[Value], Coroutine[None, None, bool]],
    *,
    examples: int,
    seed: int,
) -> None:
    """Tries drawn values, and after a failure ever smaller ones. `fails` keeps the record, and raises to end early."""

    @hypothesis.seed(seed)
    @hypothesis.settings(  # all that matter, since the rest come from the user's profile
        max_examples=examples,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        verbosity=hypothesis.Verbosity.quiet,
        suppress_health_check=list(hypothesis.HealthCheck),
        backend="hypothesis",
        database=None,
        deadline=None,
        derandomize=False,
        print_blob=False,
        report_multiple_bugs=False,
    )
    @hypothesis.given(strategy)
    def attempt(value: Value) -> None:
        try:
            anyio.from_thread.check_cancelled()
            failed = anyio.from_thread.run(fails, value)
        except Exception as error:
            raise _Escape(error) from None
        if failed:
            raise _Failure

    def run() -> None:
        _searching.set(True)  # a worker thread has a copy of the context
        internals.skip_random_registration()
        with suppress(_Failure, hypothesis.errors.Flaky):
            attempt()

    try:
        await anyio.to_thread.run_sync(run)
    except _Escape as escape:
        await anyio.lowlevel.checkpoint()  # a cancellation crosses the thread as an ordinary exception
        raise escape.error from None


# Draws must not depend on the user's code. The user's own tests keep Hypothesis as it is.
internals.skip_source_constants(when=_searching.get)
