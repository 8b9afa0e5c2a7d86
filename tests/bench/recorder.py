"""The recorder's figures: python -m tests.bench.recorder [ROUNDS]. Linux only."""

import http.client
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import urlsplit
from uuid import uuid4

from tests.bench.run import once
from tests.planted.harness import serve
from tests.recorder.conversations import HANDSHAKE, PREFIX, STATELESS, Conversation
from tests.recorder.relaying import COMMAND, proxy, recording_command

MESSAGES = 100_000
CALLS = 1_000
META = {PREFIX + "protocolVersion": STATELESS, PREFIX + "clientCapabilities": {}}
PARAMS = {"name": "add", "arguments": {"a": 1, "b": 2}, "_meta": META}
CALL = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": PARAMS}).encode()
HEADERS = {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}
HEADERS |= {"MCP-Protocol-Version": STATELESS, "Mcp-Method": "tools/call", "Mcp-Name": "add"}
SCHEMA = {"type": "object", "properties": {"sum": {"type": "integer"}}}
TOOLS = [{"name": f"tool{n}", "description": "Adds.", "inputSchema": SCHEMA, "outputSchema": SCHEMA} for n in range(20)]


def milliseconds(action):
    started = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - started)


def stdio_caller(command, stack):
    pipe = subprocess.PIPE
    process = stack.enter_context(subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL))

    def call():
        process.stdin.write(CALL + b"\n")
        process.stdin.flush()
        assert process.stdout.readline()

    return call


def http_caller(url, stack):
    connection = http.client.HTTPConnection(urlsplit(url).netloc)
    stack.callback(connection.close)

    def call():
        connection.request("POST", "/mcp", CALL, HEADERS)
        assert b'"result"' in connection.getresponse().read()

    return call


def starts(rounds, file):
    """Until `cat` has echoed a line, and until the proxy listens."""
    on_stdio, over_http = [], []
    for _ in range(4 * rounds):
        with ExitStack() as stack:
            on_stdio.append(milliseconds(lambda: stdio_caller(recording_command(file, ["cat"]), stack)()))
        with ExitStack() as stack:
            over_http.append(milliseconds(lambda: stack.enter_context(proxy(file, "http://127.0.0.1:1/mcp"))))
    for name, times in {"stdio": on_stdio, "HTTP": over_http}.items():
        print(f"Start, {name}: {median(times):.0f} ms ({min(times):.0f} to {max(times):.0f})")


def added_time(name, direct, relayed):
    """The two take turns, so that a busy moment costs both."""
    samples = [(milliseconds(direct), milliseconds(relayed)) for _ in range(2 * CALLS)][CALLS:]
    figures = [f"{median(each):.2f} ms (99%: {quantiles(each, n=100)[-1]:.2f})" for each in zip(*samples, strict=True)]
    print(f"A call, {name}: {figures[0]} directly, {figures[1]} through the recorder")


def calls(file):
    with serve(transport="stdio") as command, ExitStack() as stack:
        added_time("stdio", stdio_caller(command, stack), stdio_caller(recording_command(file, command), stack))
    with serve() as url, proxy(file, url) as relayed, ExitStack() as stack:
        added_time("HTTP", http_caller(url, stack), http_caller(relayed, stack))


def long_recording(folder, *, calls_in_a_session, messages=MESSAGES, **options):
    """Tool calls, some with progress and logs or cancelled, and now and then the list."""
    records, count, number = [], 0, 0
    while count < messages:
        if number % calls_in_a_session == 0:
            talk, count = Conversation(records, **options), count + 2
            talk.begin(str(uuid4()))
        if number % min(100, calls_in_a_session) == 0:
            talk.request("tools/list", {}, {"tools": TOOLS})
            count += 2
        number, count = number + 1, count + 2
        result = {"content": [{"type": "text", "text": f'{{"sum": {number}}}'}], "structuredContent": {"sum": number}}
        name, arguments = f"tool{number % 20}", {"sum": number}
        if number % 50 == 1 and not talk.http:
            talk.notify("notifications/cancelled", requestId=talk.ask("tools/call", {"name": name})[1])
        elif number % 10:
            talk.call(name, arguments, result)
        else:
            progress = {"method": "notifications/progress", "params": {"progressToken": number, "progress": 1}}
            log = {"method": "notifications/message", "params": {"level": "info", "data": "working"}}
            level = {PREFIX + "logLevel": "info"} if talk.revision == STATELESS else {}
            talk.call(name, arguments, result, progress, log, progressToken=number, **level)
            count += 2
    return talk.save(folder)


LONG_RECORDINGS = {
    "stdio, one session": {"calls_in_a_session": MESSAGES},
    "stdio, stateless": {"calls_in_a_session": MESSAGES, "revision": STATELESS},
    "HTTP, one session": {"calls_in_a_session": MESSAGES, "http": True},
    "HTTP, sessions of 10 calls": {"calls_in_a_session": 10, "http": True, "revision": HANDSHAKE},
    "HTTP, stateless": {"calls_in_a_session": MESSAGES, "http": True, "revision": STATELESS},
}


def judging(folder):
    for name in LONG_RECORDINGS:
        # In a process of its own, since a child's peak memory starts at its parent's.
        subprocess.run([sys.executable, "-m", __spec__.name, "write", name, folder], check=True)
        before = os.times()
        seconds, megabytes = once([*COMMAND, "run", "--mcp-traffic=traffic.jsonl", "--mcp-report=out"], folder)
        cpu = sum(os.times()[2:4]) - sum(before[2:4])
        size = (folder / "traffic.jsonl").stat().st_size / 1e6
        print(f"{MESSAGES:,} messages, {name} ({size:.0f} MB): {seconds:.1f} s, {cpu:.1f} s of CPU, {megabytes:.0f} MB")


def main(rounds="5", name="", folder=""):
    if rounds == "write":
        long_recording(Path(folder), **LONG_RECORDINGS[name])
        return
    with tempfile.TemporaryDirectory() as scratch:
        starts(int(rounds), Path(scratch, "starts.jsonl"))
        calls(Path(scratch, "calls.jsonl"))
        judging(Path(scratch))


if __name__ == "__main__":
    main(*sys.argv[1:])
