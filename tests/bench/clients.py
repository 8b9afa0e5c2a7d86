"""The client half beside the official suite's: python -m tests.bench.clients [ROUNDS [CLIENT ...]]. Linux only.

With Python's client the official suite takes minutes and over 2 GB, so that client has one round.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil

from mcp_conformance.reports.verdict import CLIENT_SCENARIOS
from tests.bench.run import PYTEST, compare
from tests.interop import sdk_clients, supervisor

_INSIDE = "--inside-the-namespace"
_SAMPLE_SECONDS = 0.5


def with_memory(command, folder):
    """Seconds, and the peak megabytes of the whole process tree, in which shared pages count once."""
    started, peak = time.perf_counter(), 0
    with psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as leader:
        while True:
            with suppress(psutil.TimeoutExpired):
                leader.wait(_SAMPLE_SECONDS)
                return time.perf_counter() - started, peak / 2**20
            peak = max(peak, sum(map(proportional_size, [leader, *leader.children(recursive=True)])))


def proportional_size(process):
    with suppress(psutil.Error):
        return process.memory_full_info().pss
    return 0


def jobs_for(name):
    command, official = sdk_clients.command_of(name), sdk_clients.official_suite()
    sets = [[official, "client", "--command", command, "--requirements", revision] for revision in CLIENT_SCENARIOS]
    ours = [*PYTEST, f"--mcp-client={command}", "--mcp-tier=1"]
    return {f"{name}: the official suite, both required sets": sets, f"{name}: --mcp-tier=1": [ours]}


def score_with_busy_cores(command, folder):
    with ExitStack() as stack:
        for _ in os.sched_getaffinity(0):
            stack.enter_context(supervisor.process_group([sys.executable, "-c", "while True: pass"]))
        seconds, _ = with_memory([*command, "--mcp-report=busy"], folder)
    scores = json.loads(Path(folder, "busy", "report.json").read_bytes())["servers"][0]["official"]
    return seconds, sum(score["passed"] for score in scores.values())


def measure(rounds, names):
    folder = Path.cwd()
    if "go" in names:
        compare(rounds, folder, jobs_for("go"))
    if "python" in names:
        jobs = jobs_for("python")
        for label, commands in jobs.items():
            seconds, megabytes = zip(*(with_memory(command, folder) for command in commands), strict=True)
            print(f"{label:<48}{sum(seconds):7.2f} s  {max(megabytes):6.0f} MB in all its processes", flush=True)
        seconds, score = score_with_busy_cores(jobs["python: --mcp-tier=1"][0], folder)
        print(f"{'python: --mcp-tier=1, with every core busy':<48}{seconds:7.2f} s  {score} of 50")


def main(rounds="5", *names):
    with tempfile.TemporaryDirectory() as folder:
        again = [sys.executable, "-m", "tests.bench.clients", _INSIDE, rounds, *(names or ("go", "python"))]
        if sdk_clients.run_isolated(again, folder):
            sys.exit("The comparison of the client halves failed")


if __name__ == "__main__":
    if sys.argv[1:2] == [_INSIDE]:
        measure(int(sys.argv[2]), sys.argv[3:])
    else:
        main(*sys.argv[1:])
