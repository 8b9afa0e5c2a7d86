"""Runs client processes: a few at a time, and each until it exits or has had its time."""

import os
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass

import anyio
import psutil

from mcp_conformance.targets.processes import Process
from mcp_conformance.targets.target import Command
from mcp_conformance.transports.listener import CLOSED

MAX_PROCESSES = 200
_TICK_SECONDS = 0.25
_IDLE_CPU_SHARE = 0.05
_LAUNCHES_PER_CORE = 4
_MAX_LAUNCHES = 32  # each holds about five file descriptors, of which macOS allows 256
_OUTPUT_BYTES = 8_000
_LINES_SHOWN = 15
_MAX_OUTPUT_BYTES = 200_000_000
_LAST_OUTPUT_SECONDS = 0.5


@dataclass
class Clock:
    """The seconds that a client has slept or computed. Time spent waiting for a core does not count."""

    total: float = 0.0
    at_first_message: float | None = None
    at_last_message: float = 0.0

    def note_message(self) -> None:
        self.at_last_message = self.total
        if self.at_first_message is None:
            self.at_first_message = self.total


@dataclass
class Exit:
    status: int | None = None  # None where the client had to be ended
    ended_because: str = ""
    output: bytes = b""  # the end of its stdout and stderr
    printed_word: bool = False

    @property
    def last_lines(self) -> str:
        text = self.output.decode(errors="replace")
        if len(self.output) == _OUTPUT_BYTES:  # its first word is cut, so it would not be recognized as a secret
            text = "".join(text.split(maxsplit=1)[1:])
        return "\n".join(text.strip().splitlines()[-_LINES_SHOWN:])


class Launcher:
    def __init__(self) -> None:
        cores = _cores()
        # One more than the cores, since a client also waits for the mock. One that only waits gives up its turn.
        self._turns = anyio.Semaphore(cores + 1)
        self.slots = anyio.Semaphore(min(cores * _LAUNCHES_PER_CORE, _MAX_LAUNCHES))  # held while a mock listens

    async def run(
        self,
        command: Command,
        clock: Clock,
        overdue: Callable[[], str],
        word: str,
        settle: Callable[[bool], Awaitable[None]],
    ) -> Exit:
        """Runs the client until it exits or `overdue` gives a reason to end it, and looks for `word` in its output.

        `settle` is awaited before its children are ended, and is told whether it exited by itself.
        """
        result = Exit()
        async with AsyncExitStack() as turn:
            await turn.enter_async_context(self._turns)
            process = await Process.start(command, merge_output=True)
            try:
                await process.stdin.aclose()
                async with anyio.create_task_group() as reading:
                    reading.start_soon(_read_output, process, result, word.encode())
                    await _supervise(process, result, clock, overdue, on_idle=turn.aclose)
                    await settle(not result.ended_because)
                    grace = 0 if result.ended_because else _LAST_OUTPUT_SECONDS  # a child may still hold the pipe
                    reading.cancel_scope.deadline = anyio.current_time() + grace
            finally:
                await process.end()
        return result


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


async def _supervise(
    process: Process, result: Exit, clock: Clock, overdue: Callable[[], str], on_idle: Callable[[], Awaitable[None]]
) -> None:
    cpu = 0.0
    while not await process.exits_within(_TICK_SECONDS):
        before, (cpu, runnable, count) = cpu, _activity(process)
        if runnable or cpu - before > _IDLE_CPU_SHARE * _TICK_SECONDS:
            clock.total += min(max(cpu - before, _IDLE_CPU_SHARE * _TICK_SECONDS), _TICK_SECONDS)
        else:
            clock.total += _TICK_SECONDS
            await on_idle()
        if count > MAX_PROCESSES:
            result.ended_because = f"it started more than {MAX_PROCESSES} processes"
        result.ended_because = result.ended_because or overdue()
        if result.ended_because:
            return
    result.status = process.status


def _activity(client: Process) -> tuple[float, bool, int]:
    """Of a client and all that it started: their CPU seconds, whether one could run now, and their number."""
    cpu, runnable, tree = 0.0, False, client.members()
    for process in tree:
        with suppress(psutil.Error), process.oneshot():
            cpu += sum(process.cpu_times()[:4])
            runnable |= process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
    return cpu, runnable, len(tree)


async def _read_output(process: Process, result: Exit, word: bytes) -> None:
    size = 0
    with suppress(*CLOSED):
        async for chunk in process.stdout:
            text = result.output + chunk
            result.output, result.printed_word = text[-_OUTPUT_BYTES:], result.printed_word or word in text
            if (size := size + len(chunk)) > _MAX_OUTPUT_BYTES:
                result.ended_because = f"it printed more than {_MAX_OUTPUT_BYTES:,} bytes"
                return
