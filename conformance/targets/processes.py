"""Starts servers and ends them, with all that they started. The only platform-specific process code."""

import atexit
import os
import secrets
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import anyio
import anyio.abc

from mcp_conformance.errors import SetupError
from mcp_conformance.targets.target import Command

_TERMINATE_SECONDS = 1.0
_POLL_SECONDS = 0.005
# Descendants inherit this variable, which finds those that left the process group.
_MARK = "MCP_CONFORMANCE_PROCESS"
_running: set["Process"] = set()


class Process:
    def __init__(self, child: anyio.abc.Process, mark: str) -> None:
        assert child.stdin
        assert child.stdout
        self.stdin, self.stdout, self.stderr = child.stdin, child.stdout, child.stderr
        self._child, self._mark = child, f"{_MARK}={mark}".encode()
        _running.add(self)

    @classmethod
    async def start(cls, command: Command, *, merge_output: bool = False) -> "Process":
        mark = secrets.token_hex(8)
        overlaid = {**os.environ, **command.env, _MARK: mark}
        environment = {name: value for name, value in overlaid.items() if value is not None}
        program = command.argv[0]
        if sys.platform == "win32":  # finds npx.cmd for npx, which Windows itself does not
            program = shutil.which(program, path=environment.get("PATH")) or program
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
        return cls(child, mark)

    @property
    def status(self) -> int | None:
        return self._child.returncode

    async def exits_within(self, seconds: float) -> bool:
        # Polls, because `wait` also waits for the pipes, which a grandchild may hold open.
        with anyio.move_on_after(seconds):
            while self.status is None:
                await anyio.sleep(_POLL_SECONDS)
        return self.status is not None

    async def end(self) -> None:
        with anyio.CancelScope(shield=True):
            if self in _running:
                self._signal_tree(force=False)
                await self.exits_within(_TERMINATE_SECONDS)
                self.kill()
            with anyio.move_on_after(_TERMINATE_SECONDS):
                await self._child.aclose()

    def kill(self) -> None:
        if self in _running:
            self._signal_tree(force=True)
            _running.discard(self)

    def _signal_tree(self, *, force: bool) -> None:
        if sys.platform == "win32":
            if self.status is None:
                subprocess.run(["taskkill", "/T", "/F", "/PID", str(self._child.pid)], capture_output=True)
            return
        number = signal.SIGKILL if force else signal.SIGTERM
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._child.pid, number)
        if force and sys.platform == "linux":
            for folder in Path("/proc").iterdir():
                with suppress(OSError):
                    if folder.name.isdigit() and self._mark in (folder / "environ").read_bytes():
                        os.kill(int(folder.name), number)


@atexit.register
def kill_all() -> None:
    """The last resort, for when a second Ctrl-C interrupts the orderly end."""
    for process in list(_running):
        process.kill()
