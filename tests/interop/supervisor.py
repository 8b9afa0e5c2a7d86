"""The part of isolated.py that runs inside the network namespace: starts the server, runs the command, ends both."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

GRACE_SECONDS = 3
START_SECONDS = 120
SETUP_FAILED = 125  # as env and timeout use it; pytest never does


def exit_on_signals():
    """Turns a signal into an exception, so that what was started is ended."""
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _frame: sys.exit(128 + received))


@contextmanager
def process_group(command, grace=GRACE_SECONDS, **popen_options):
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True, **popen_options)
    try:
        yield process
    finally:
        with suppress(ProcessLookupError, subprocess.TimeoutExpired):
            os.killpg(process.pid, signal.SIGTERM)
            process.wait(grace)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def wait_for_port(server, port, log):
    started = time.monotonic()
    while server.poll() is None and time.monotonic() - started < START_SECONDS:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                print(f"The server listened after {time.monotonic() - started:.2f} s", file=sys.stderr)
                return
        time.sleep(0.02)
    cause = f"did not listen within {START_SECONDS} s" if server.poll() is None else f"exited with {server.returncode}"
    raise ChildProcessError(f"The server {cause}. Its output:\n{log.read_text(errors='replace')}")


def supervise(command, server, port):
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    with ExitStack() as stack:
        if server:
            log = Path.home() / "server.log"
            output = stack.enter_context(log.open("wb"))
            process = stack.enter_context(process_group(server, stdout=output, stderr=output))
            wait_for_port(process, port, log)
        return stack.enter_context(process_group(command)).wait()


if __name__ == "__main__":
    exit_on_signals()
    try:
        sys.exit(supervise(**json.loads(sys.argv[1])))
    except (OSError, subprocess.CalledProcessError) as error:
        print(error, file=sys.stderr)
        sys.exit(SETUP_FAILED)
