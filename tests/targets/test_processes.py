import sys
from pathlib import Path

import anyio
import psutil
import pytest

from mcp_conformance.errors import SetupError
from mcp_conformance.targets.processes import Process, check_batch_arguments
from mcp_conformance.targets.target import Command, environment_with

MEGABYTE = 1 << 20
CHILD = f"import os, time; held = b'x' * {60 * MEGABYTE}; print(os.getpid(), flush=True); time.sleep(300)"
# The child has neither the parent's process group nor its environment.
PARENT = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {CHILD!r}], start_new_session=True, env={{}})"


@pytest.mark.skipif(sys.platform == "win32", reason="Python needs its environment there")
def test_a_detached_child_is_measured_and_ended():
    async def scenario():
        process = await Process.start(Command((sys.executable, "-c", PARENT), Path()))
        child = psutil.Process(int(await process.stdout.receive()))
        assert child.ppid() == process.pid
        assert 60 * MEGABYTE < process.memory() < 120 * MEGABYTE
        await process.end()
        return child

    child = anyio.run(scenario)
    _, alive = psutil.wait_procs([child], timeout=3)
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []


def test_a_batch_file_is_not_given_what_cmd_would_split():
    check_batch_arguments("node.exe", ("http://a.invalid/?x=1&y=2",))
    check_batch_arguments("npx.CMD", ("R & D",))  # quoted, for its spaces
    with pytest.raises(SetupError, match="split the command at the '&'"):
        check_batch_arguments("npx.CMD", ("http://a.invalid/?x=1&y=2",))


@pytest.mark.parametrize("forever", ["pass", "time.sleep(9)"])
def test_the_wait_for_a_busy_process_ends_when_it_idles_or_has_had_its_cpu_time(forever):
    async def scenario():
        process = await Process.start(Command((sys.executable, "-c", f"import time\nwhile True: {forever}"), Path()))
        exited = await process.exits_after_work(0.1)
        await process.end()
        return exited

    assert anyio.run(scenario) is False


def test_a_variable_that_vanishes_while_the_environment_is_read_is_left_out(monkeypatch):
    class Changing(dict):
        def __iter__(self):
            return iter(["GONE", "KEPT", "REMOVED"])

    with monkeypatch.context() as patch:
        patch.setattr("os.environ", Changing(KEPT="1", REMOVED="2"))
        assert environment_with({"REMOVED": None, "ADDED": "3"}) == {"KEPT": "1", "ADDED": "3"}
