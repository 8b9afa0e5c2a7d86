"""`record -- COMMAND` behaves as the command alone does."""

import json
import os
import signal
import stat
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import jsonschema
import psutil
import pytest

from mcp_conformance.wire import recorded, storage
from mcp_conformance.wire.records import End
from tests.recorder.relaying import COMMAND, recording_command

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses sh and signals")
PING = b'{"jsonrpc":"2.0","id":1,"method":"ping"}\n'


@pytest.fixture
def file(tmp_path):
    return tmp_path / "traffic.jsonl"


def run(file, script, stdin=b"", **options):
    return subprocess.run(recording_command(file, ["sh", "-c", script]), input=stdin, capture_output=True, **options)


def start(file, script):
    """Returns once the server has echoed a line, while stdin is still open."""
    pipe = subprocess.PIPE
    command = recording_command(file, ["sh", "-c", script])
    process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0)
    process.stdin.write(PING)
    assert process.stdout.readline() == PING
    return process


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_the_same_bytes_and_status_pass_and_the_file_is_private_masked_and_valid(file):
    sent = PING + b"\xff not json \r\n" + b'"%s"\n' % (b"x" * 300_000) + b"no newline"
    script = 'cat; echo "using $SHOP_TOKEN" >&2; exit 7'
    done = run(file, script, sent, env=os.environ | {"SHOP_TOKEN": "correct-horse-battery"})

    assert (done.returncode, done.stdout) == (7, sent)
    assert b"using correct-horse-battery\n" in done.stderr
    assert b"private data" in done.stderr
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert b"correct-horse" not in file.read_bytes()
    [connection] = recorded.read(file)[0].recording.connections
    assert [call.sent for call in connection.calls] == sent.split(b"\n")[:-1]
    assert connection.stderr.startswith(b"using masked-")
    validator = jsonschema.Draft202012Validator(json.loads(storage.SCHEMA.read_bytes()))
    for line in file.read_bytes().splitlines():
        validator.validate(json.loads(line))


@pytest.mark.parametrize("thread", [0, -1], ids=["main thread", "other thread"])
def test_a_signal_reaches_the_server_and_ends_the_recorder_in_the_same_way(file, thread):
    with start(file, "exec cat") as process:
        time.sleep(0.2)  # so that it is most likely waiting by now
        # Linux prefers the thread that is named. One that another thread takes interrupts no call of the main one.
        threads = [each.id for each in psutil.Process(process.pid).threads()] if sys.platform == "linux" else []
        os.kill([process.pid, *sorted(set(threads) - {process.pid})][thread], signal.SIGTERM)
        assert process.wait(60) == -signal.SIGTERM
    assert recorded.read(file)[0].recording.connections[0].end is End.ABANDONED


def test_a_server_that_left_first_is_recorded_as_such(file):
    with start(file, "head -n 1; exec >&-; cat >/dev/null; exit 3") as process:
        assert process.stdout.read() == b""
        process.stdin.close()
        assert process.wait() == 3
    assert recorded.read(file)[0].recording.connections[0].end_detail == "the server exited with status 3"


def test_a_killed_recorder_leaves_a_recording_and_no_server(file):
    with start(file, "head -n 1; exec sleep 60") as process:
        while b"received" not in file.read_bytes():
            time.sleep(0.02)
        children = psutil.Process(process.pid).children()
        process.kill()
    assert len(children) == 2
    deadline = time.monotonic() + 30
    while any(map(is_alive, children)):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    assert len(recorded.read(file)[0].recording.connections[0].calls) == 1


def test_later_starts_add_to_a_recording_even_at_once_and_after_a_cut(file):
    earlier = storage.HEADER.encode() + b'{"kind":"ope'
    file.write_bytes(earlier)
    file.chmod(0o644)
    with start(file, "cat") as first, start(file, "cat") as second:
        for process in (first, second):
            process.stdin.close()
            assert process.wait() == 0
    assert file.read_bytes().startswith(earlier)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert [len(each.calls) for each in recorded.read(file)[0].recording.connections] == [1, 1]


def test_another_file_is_never_written_to(file):
    file.write_text("my notes")
    assert b"traffic-2.jsonl" in run(file, "cat", PING).stderr
    assert file.read_text() == "my notes"
    assert recorded.read(file.with_name("traffic-2.jsonl"))


@pytest.mark.parametrize("output", ["/dev/full", "/dev/stdout", "."])
def test_the_conversation_goes_on_without_a_file(output):
    done = run(Path(output), "cat", PING)
    assert (done.returncode, done.stdout) == (0, PING)
    assert b"is not recorded" in done.stderr


def test_the_conversation_goes_on_when_the_disk_fills_up(file):
    import resource

    done = run(file, "cat", PING * 200, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000)))
    assert (done.returncode, done.stdout) == (0, PING * 200)
    assert b"the recording stops here" in done.stderr
    assert 0 < len(recorded.read(file)[0].recording.connections[0].calls) < 200


def test_a_missing_program_has_the_status_that_a_shell_gives(file):
    done = subprocess.run(recording_command(file, ["no-such-server"]), capture_output=True, text=True)
    assert done.returncode == 127
    assert "no-such-server: No such file" in done.stderr


def test_it_starts_without_the_large_libraries(file):
    command = [sys.executable, "-X", "importtime", *COMMAND, "record", "-o", file, "--", "true"]
    imported = {
        line.split("|")[-1].strip()
        for line in subprocess.check_output(command, stderr=subprocess.STDOUT, text=True).split("\n")
    }
    assert "subprocess" in imported
    assert not imported & {"anyio", "httpx", "jinja2", "jsonschema", "jsonschema_rs", "psutil", "pytest", "yaml"}
