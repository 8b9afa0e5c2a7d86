"""Starts servers and ends them, with all that they started."""

import atexit
import re
import secrets
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import chain
from typing import TypeVar

import anyio
import anyio.abc
import psutil

from mcp_conformance.errors import SetupError
from mcp_conformance.targets import process_tree
from mcp_conformance.targets.process_tree import MARK, TERMINATE_SECONDS
from mcp_conformance.targets.target import Command, environment_with

Value = TypeVar("Value")
_POLL_SECONDS = 0.05
_IDLE_CPU_SECONDS = 0.015  # a process that uses less in a second is only waiting
_MOST_BUSY_SECONDS = 15
_RUN_MARK = secrets.token_hex(8)  # the mark of each server starts with this
_running: set["Process"] = set()


class Process:
    """A child process. What is measured or ended includes all that it started."""

    def __init__(self, child: anyio.abc.Process, mark: str, older: set[int]) -> None:
        assert child.stdin
        assert child.stdout
        self.stdin, self.stdout, self.stderr = child.stdin, child.stdout, child.stderr
        self.pid = child.pid
        self._child, self._mark, self._older = child, mark, older
        _running.add(self)
        _update_watchdog()

    @classmethod
    async def start(cls, command: Command, *, merge_output: bool = False) -> "Process":
        mark = _RUN_MARK + secrets.token_hex(8)
        environment = environment_with({**command.env, MARK: mark})
        program = command.argv[0]
        if sys.platform == "win32":  # finds npx.cmd for npx, which Windows itself does not
            program = shutil.which(program, path=environment.get("PATH")) or program
            check_batch_arguments(program, command.argv[1:])
        _watchdog()
        older = set(psutil.pids())
        try:
            with anyio.CancelScope(shield=True):  # a process must never exist without its record
                child = await anyio.open_process(
                    [program, *command.argv[1:]],
                    stderr=subprocess.STDOUT if merge_output else subprocess.PIPE,
                    cwd=command.cwd,
                    env=environment,
                    start_new_session=True,
                )
        except FileNotFoundError:
            missing = f"command not found: {program}" if command.cwd.is_dir() else f"no such folder: {command.cwd}"
            raise SetupError(missing) from None
        except (OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise SetupError(f"cannot run {program}: {cause}; a script needs its interpreter before it") from None
        return cls(child, mark, older)

    @property
    def status(self) -> int | None:
        return self._child.returncode

    def memory(self) -> int:
        """Resident bytes."""
        return sum(self._of_each_member(lambda each: each.memory_info().rss))

    def descriptors(self) -> int:
        """Open files and sockets."""
        if sys.platform == "win32":
            return sum(self._of_each_member(psutil.Process.num_handles))
        return sum(self._of_each_member(psutil.Process.num_fds))

    def cpu_seconds(self) -> float:
        """With the time of children that have ended."""
        return sum(self._of_each_member(lambda each: sum(each.cpu_times()[:4])))

    def addresses_on(self, port: int) -> list[str]:
        """Where it listens on a port."""
        sockets = chain.from_iterable(self._of_each_member(lambda each: each.net_connections("tcp")))
        listening = [each.laddr for each in sockets if each.status == psutil.CONN_LISTEN]
        return sorted({address[0] for address in listening if address and address[1] == port})

    async def exits_within(self, seconds: float) -> bool:
        # Also polls, because `wait` waits for the pipes, which a grandchild may hold open.
        with anyio.move_on_after(seconds):
            while self.status is None:
                with anyio.move_on_after(_POLL_SECONDS):
                    await self._child.wait()
        return self.status is not None

    async def exits_after_work(self, cpu_seconds: float) -> bool:
        """Waits while it uses the CPU, up to that much. On a busy machine, a large runtime is slow to shut down."""
        start = before = self.cpu_seconds()
        for _ in range(_MOST_BUSY_SECONDS):
            if await self.exits_within(1):
                break
            used = self.cpu_seconds()
            if used - before < _IDLE_CPU_SECONDS or used - start > cpu_seconds:
                break
            before = used
        return self.status is not None

    async def end(self) -> None:
        with anyio.CancelScope(shield=True):
            if self in _running:
                found = self.members()
                if found:
                    process_tree.stop([self.pid], found, force=False)
                    await self.exits_within(TERMINATE_SECONDS)
                    process_tree.stop([], found, force=True)  # those that can no longer be found through a parent
                    self.kill()
                self._forget()
            with anyio.move_on_after(TERMINATE_SECONDS):
                await self._child.aclose()

    def kill(self) -> None:
        if self in _running:
            process_tree.stop([self.pid], self.members(), force=True)
            self._forget()

    def members(self) -> set[psutil.Process]:
        return process_tree.members([self.pid], self._mark, self._older)

    def _of_each_member(self, read: Callable[[psutil.Process], Value]) -> Iterator[Value]:
        for process in self.members():
            with suppress(psutil.Error):  # it has just ended
                yield read(process)

    def _forget(self) -> None:
        _running.discard(self)
        _update_watchdog()


def kill_all() -> None:
    for process in list(_running):
        process.kill()


def check_batch_arguments(program: str, arguments: tuple[str, ...]) -> None:
    """Windows runs a batch file through cmd.exe, which would take these characters for operators."""
    unquoted = "".join(subprocess.list2cmdline(arguments).split('"')[::2])
    if program.lower().endswith((".cmd", ".bat")) and (operator := re.search(r"[&|<>]", unquoted)):
        raise SetupError(
            f"{program} is a batch file, so Windows would split the command at the '{operator[0]}' in its arguments; "
            "run the program behind it, such as node, or pass the value in an environment variable"
        )


@cache
def _watchdog() -> subprocess.Popen[bytes]:
    """One process for the whole run, outside pytest's process group, which ends the servers if pytest is killed."""
    watchdog = subprocess.Popen(
        [sys.executable, "-P", process_tree.__file__, _RUN_MARK],
        env=environment_with({MARK: None}),
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )

    @atexit.register
    def dismiss() -> None:
        kill_all()
        with watchdog:
            watchdog.kill()

    return watchdog


def _update_watchdog() -> None:
    if pipe := _watchdog().stdin:
        with suppress(OSError, ValueError):  # it is gone, and the run can do without it
            pipe.write(" ".join(str(process.pid) for process in list(_running)).encode() + b"\n")
