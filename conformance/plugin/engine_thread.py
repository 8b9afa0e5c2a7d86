"""Runs the engine on a thread of its own, so that checks go ahead while pytest reports one item at a time."""

import signal
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent import futures
from contextlib import ExitStack
from typing import Any, TypeVar

import anyio
from anyio.from_thread import start_blocking_portal

from mcp_conformance.plugin.plan import Plan
from mcp_conformance.run.base import Run
from mcp_conformance.targets import processes
from mcp_conformance.targets.target import Target

Value = TypeVar("Value")
_SLOW_START_SECONDS = 3
_REMINDER_SECONDS = 15


class EngineThread:
    def __init__(self, plan: Plan, say: Callable[[str], None]) -> None:
        self.plan, self._say = plan, say
        self.runs: dict[str, Run] = {}
        self._exits = ExitStack()
        self._handlers: dict[int, Any] = {}
        self._exits.callback(self._restore_signals)
        self._exits.callback(processes.kill_all)
        self._portal = self._exits.enter_context(start_blocking_portal())
        self._exits.callback(self._portal.call, self._portal.stop, True)
        self._holders: dict[str, futures.Future[None]] = {}
        self._released: dict[str, anyio.Event] = {}
        self._interrupted = self._closing = False
        self._handle_signals()

    def run_for(self, target: Target) -> Run:
        """Probes the target, the first time."""
        if target.name not in self.runs:
            opened: futures.Future[Run] = futures.Future()
            self._holders[target.name] = holder = self._portal.start_task_soon(self._hold, target, opened)
            started, pause = time.monotonic(), _SLOW_START_SECONDS
            while not futures.wait([opened, holder], pause, futures.FIRST_COMPLETED).done:  # type: ignore[arg-type]
                limit, pause = self.plan.settings.start_timeout, _REMINDER_SECONDS
                self._say(f"waiting for {target.name} to answer: {time.monotonic() - started:.0f} s of {limit:g}")
            if not opened.done():
                holder.result()
            self.runs[target.name] = opened.result()
        return self.runs[target.name]

    def call(self, function: Callable[..., Awaitable[Value]], *arguments: object) -> Value:
        return self._portal.call(function, *arguments)

    def release(self, name: str) -> None:
        """Ends a run's processes and connections, and waits until they are gone."""
        del self.runs[name]
        self._portal.call(self._released.pop(name).set)
        self._holders.pop(name).result()

    def close(self) -> None:
        self._closing = True
        self._exits.close()

    async def _hold(self, target: Target, opened: futures.Future[Run]) -> None:
        async with self.plan.runs[target.name].open() as run:
            self._released[target.name] = released = anyio.Event()
            opened.set_result(run)
            await released.wait()

    def _handle_signals(self) -> None:
        """Ctrl-C, SIGTERM and SIGHUP all interrupt the run, so that it ends its servers and writes its reports."""
        if threading.current_thread() is not threading.main_thread():
            return
        for number in {signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)}:
            if signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler):
                self._handlers[number] = signal.signal(number, self._on_signal)

    def _on_signal(self, number: int, frame: object) -> None:
        if not (self._interrupted or self._closing):
            self._interrupted = True
            raise KeyboardInterrupt
        # pytest is shutting down, where an exception prints a traceback. Shorten the wait; one more signal kills.
        self._interrupted = True
        signal.signal(number, signal.SIG_DFL)
        processes.kill_all()

    def _restore_signals(self) -> None:
        if not self._interrupted:  # or a late Ctrl-C would raise while Python exits
            for number, handler in self._handlers.items():
                signal.signal(number, handler)
