"""Times whole processes, as users run them: python -m tests.bench.run [ROUNDS]. Linux only."""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.bench import servers
from tests.interop import isolated
from tests.judging import option_for
from tests.planted.harness import serve

PYTEST = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
COMMAND = Path(sys.executable).with_name("mcp-conformance")


def once(command, folder):
    """Seconds, and the peak megabytes of the largest process."""
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"{shlex.join(map(str, command))} exited with {process.returncode}")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def compare(rounds, folder, jobs):
    """Each job is the commands that make it up. Jobs take turns, so that a busy moment costs all of them."""
    samples = {name: [] for name in jobs}
    for _ in range(rounds + 1):
        for name, commands in jobs.items():
            seconds, megabytes = zip(*(once(command, folder) for command in commands), strict=True)
            samples[name].append((sum(seconds), max(megabytes)))
    for name, (_warm_up, *measured) in samples.items():
        seconds, megabytes = zip(*measured, strict=True)
        print(f"{name:<48}{median(seconds):7.2f} s  ({min(seconds):.2f} to {max(seconds):.2f}){max(megabytes):6.0f} MB")
    sys.stdout.flush()


def beside_the_official_suite(rounds, folder, url, official):
    ours = [*PYTEST, f"--mcp-server={url}"]
    sets = [[official, "server", "--url", url, "--requirements", name] for name in ("2026-07-28", "2025-11-25")]
    jobs = {
        "The official suite, both required sets": sets,
        "--mcp-tier=1": [[*ours, "--mcp-tier=1"]],
        "The default run, with reports": [[*ours, "--mcp-report=out"]],
        "--collect-only": [[*ours, "--collect-only"]],
    }
    compare(rounds, folder, jobs)


def on_the_reference_server(rounds, folder):
    for plant in (servers.no_more_tools, servers.a_thousand_tools, servers.ten_thousand_tools):
        with serve(plant) as command:
            compare(rounds, folder, {plant.name: [[*PYTEST, option_for(command), f"--mcp-report={plant.name}"]]})
    with serve(servers.takes_four_seconds_to_start) as command:
        seconds, _ = once([*PYTEST, option_for(command)], folder)
    print(f"A start of 4 s: {seconds:.1f} s, {len(Path(folder, 'starts').read_bytes())} starts for both eras")
    Path(folder, "test_nothing.py").write_text("def test_nothing(): pass")
    jobs = {
        "matrix of 50 reports": [[COMMAND, "matrix", *["no_more_tools"] * 50]],
        "pytest without our options": [PYTEST],
        "pytest without the plugin": [[*PYTEST, "-p", "no:mcp_conformance"]],
    }
    compare(rounds * 2, folder, jobs)


def where_users_wait(folder):
    """One run each, since these are mostly waiting."""
    for plant in (servers.small_behind_400_ms, servers.behind_200_ms):
        with serve(plant) as url:
            print(f"{plant.name:<48}{once([*PYTEST, option_for(url)], folder)[0]:7.1f} s", flush=True)
    for name, transport in (("firecrawl", "http"), ("basic-memory", "stdio")):
        started = time.perf_counter()
        status = isolated.run(name, transport, ["-q"], output=subprocess.DEVNULL)
        print(f"{f'{name} over {transport} (exit {status})':<48}{time.perf_counter() - started:7.1f} s", flush=True)


def main(rounds="5", *inside_the_namespace):
    with tempfile.TemporaryDirectory() as folder:
        if inside_the_namespace:
            beside_the_official_suite(int(rounds), folder, *inside_the_namespace)
            return
        root = shlex.quote(str(Path(__file__).parents[2]))
        again = f"env PYTHONPATH={root} {{python}} -m tests.bench.run {rounds} {{url}} {{official}}"
        if isolated.run("python-fixture", "http", command=again):
            sys.exit("The comparison with the official suite failed")
        on_the_reference_server(int(rounds), folder)
        where_users_wait(folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
