"""Finds and signals all the processes of a server.

Run as a script, this is the watchdog that ends the servers of a pytest that was killed. So that it starts quickly, it
imports nothing of the package, and psutil only when there is work.
"""

import os
import signal
import sys
import time
from collections.abc import Collection
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import psutil

# Descendants inherit this variable, which finds those that left the process group or lost their parent.
MARK = "MCP_CONFORMANCE_PROCESS"
TERMINATE_SECONDS = 1.0


def members(leaders: Collection[int], mark: str, older: Collection[int] = ()) -> set["psutil.Process"]:
    """The processes in the leaders' groups, those whose mark starts with `mark`, and the descendants of both.

    Reading every environment is slow, so that of the `older` processes, which ran before the leaders, is not read.
    """
    import psutil

    found = set()
    for pid in psutil.pids():
        with suppress(psutil.Error, OSError):
            in_group = (pid if sys.platform == "win32" else os.getpgid(pid)) in leaders
            if pid in older and not in_group:
                continue
            process = psutil.Process(pid)
            if process not in found and (in_group or process.environ().get(MARK, "").startswith(mark)):
                found.add(process)
                found.update(process.children(recursive=True))
    return found


def stop(leaders: Collection[int], processes: Collection["psutil.Process"], *, force: bool) -> None:
    """Sends SIGTERM, or SIGKILL with `force`. Windows has only the latter."""
    import psutil

    for process in processes:
        with suppress(psutil.Error):
            process.kill() if force else process.terminate()
    if force and sys.platform != "win32":  # also reaches a child that was started a moment ago
        for leader in leaders:
            with suppress(OSError):
                os.killpg(leader, signal.SIGKILL)


def _watch(mark: str) -> None:
    """Each line of stdin lists the running leaders. Stdin ends when pytest does, however that happens."""
    leaders: list[int] = []
    for line in sys.stdin:
        leaders = [int(word) for word in line.split()]
    found = members(leaders, mark)
    stop(leaders, found, force=False)
    time.sleep(TERMINATE_SECONDS if found else 0)
    stop(leaders, found | members(leaders, mark), force=True)


if __name__ == "__main__":
    _watch(sys.argv[1])
