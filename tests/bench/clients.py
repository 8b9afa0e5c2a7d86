"""The client half beside the official suite's: python -m tests.bench.clients [ROUNDS [go|python ...]]. Linux only.

A first, untimed round gives each suite's score and memory, since reading the memory of many processes slows them down.
With Python's client a round takes about 90 s on two cores, and the official suite needs over 2 GB.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from functools import partial
from statistics import median

import psutil

from mcp_conformance.reports.verdict import CLIENT_SCENARIOS
from tests.interop import client_scoring, sdk_clients, supervisor

_INSIDE = "--inside-the-namespace"
_SAMPLE_SECONDS = 0.1
_SCENARIOS = sum(CLIENT_SCENARIOS.values())
_SILENT = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def timed(commands):
    """The seconds that they take one after another, and the CPU seconds of all their processes."""
    started, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    for command in commands:
        subprocess.run(command, check=True, **_SILENT)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter() - started, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def score_and_memory(missed_by):
    """The memory is the peak megabytes of the whole process tree, in which shared pages count once."""
    sizes = []

    def run(command):
        with psutil.Popen(command, **_SILENT) as leader:
            while leader.poll() is None:
                sizes.append(sum(map(proportional_size, [leader, *leader.children(recursive=True)])))
                time.sleep(_SAMPLE_SECONDS)

    return _SCENARIOS - len(missed_by(run=run)), max(sizes) / 2**20


def proportional_size(process):
    with suppress(psutil.Error):
        return process.memory_full_info().pss
    return 0


def score_with_busy_cores(client):
    with ExitStack() as stack:
        for _ in os.sched_getaffinity(0):
            stack.enter_context(supervisor.process_group([sys.executable, "-c", "while True: pass"]))
        return _SCENARIOS - len(client_scoring.missed_by_ours(client))


def measure(rounds, name):
    client, official = sdk_clients.command_of(name), sdk_clients.official_suite()
    scorers = partial(client_scoring.missed_by_official, official), client_scoring.missed_by_ours
    scores, megabytes = zip(*(score_and_memory(partial(each, client)) for each in scorers), strict=True)
    suites = {
        "the official suite, both required sets": client_scoring.official_commands(official, client).values(),
        "--mcp-tier=1": [client_scoring.our_command(client)],
    }
    # The suites take turns, so that a busy moment costs both.
    samples = zip(*([timed(commands) for commands in suites.values()] for _ in range(rounds)), strict=True)
    medians = []
    for label, timings, score, memory in zip(suites, samples, scores, megabytes, strict=True):
        seconds, cpu = zip(*timings, strict=True)
        medians.append(median(seconds))
        print(
            f"{f'{name}: {label}':<48}{median(seconds):7.2f} s  ({min(seconds):.2f} to {max(seconds):.2f})"
            f"{median(cpu):7.2f} s of CPU{memory:6.0f} MB  {score} of {_SCENARIOS}"
        )
    print(f"{name}: {medians[0] / medians[1]:.2f} times as fast, in {megabytes[1] / megabytes[0]:.0%} of the memory")
    print(f"{name}: {score_with_busy_cores(client)} of {_SCENARIOS} with every core busy", flush=True)


def main(rounds="5", *names):
    if not rounds.isdecimal() or not int(rounds) or not set(names) <= sdk_clients.COMMANDS.keys():
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        again = [sys.executable, "-m", "tests.bench.clients", _INSIDE, rounds, *(names or sdk_clients.COMMANDS)]
        if sdk_clients.run_isolated(again, folder):
            sys.exit("The comparison of the client halves failed")


if __name__ == "__main__":
    if sys.argv[1:2] == [_INSIDE]:
        for each in sys.argv[3:]:
            measure(int(sys.argv[2]), each)
    else:
        main(*sys.argv[1:])
