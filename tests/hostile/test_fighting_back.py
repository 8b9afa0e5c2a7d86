"""Whatever a server does, a run ends, within 1 GB, with a plain finding, a report and no process left."""

import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.hostile.servers import LIMIT, SERVERS
from tests.judging import option_for
from tests.planted.harness import serve

resource = pytest.importorskip("resource")


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))


def processes_with(word):
    for file in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            if word.encode() in file.read_bytes():
                yield file.parent.name


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="caps memory and reads /proc")
@pytest.mark.parametrize(("plant", "words"), SERVERS, ids=[plant.id for plant, _ in SERVERS])
def test_the_run_ends_plainly(suite, plant, words, monkeypatch):
    monkeypatch.setenv("MALLOC_ARENA_MAX", "2")  # or each thread reserves 64 MB of the capped address space
    # On a busy machine, reading a flood up to its limit takes many seconds, and a timeout must not come first.
    start, reply = (60, 60) if words in (LIMIT, "more than") else (4, 2)
    timeouts = [f"--mcp-start-timeout={start}", f"--mcp-reply-timeout={reply}"]
    with serve(plant) as address:
        run = suite(option_for(address), *timeouts, preexec_fn=cap_memory)
        if plant.transport == "stdio":
            assert list(processes_with(address[2])) == []  # a path that is this instance's alone
    problems = [each for each in run.report["results"] if each["outcome"] in ("failed", "warned", "error")]
    said = [f"{each['id']}: {each['message']}" for each in problems]
    assert [text for text in said if "the suite itself failed" in text] == []
    assert any(words in text for text in said) if words else said == []
    assert run.status == (0 if {each["outcome"] for each in problems} <= {"warned"} else 1)
