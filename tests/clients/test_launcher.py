"""Real processes: how a client is started, and how one that hangs, floods or forks is ended."""

import json
import shlex
import sys
from itertools import accumulate

import anyio
import psutil
import pytest

from mcp_conformance.clients import launcher
from mcp_conformance.clients.command import client_targets
from mcp_conformance.clients.context import ClientContext, ClientUnderTest
from mcp_conformance.errors import InputError
from mcp_conformance.reports.model import Outcome
from mcp_conformance.settings import Settings
from tests.clients.harness import NEW, OLD, judge_client

PYTHON = f"{shlex.quote(sys.executable)} -S"
POST = """
import http.client, sys, time
def post(body=b'{"jsonrpc": "2.0", "method": "notifications/com.example/note"}'):
    connection = http.client.HTTPConnection(sys.argv[-1].split("/")[2])
    connection.request("POST", "/mcp", body)
    connection.getresponse()
"""


@pytest.fixture
def launch(tmp_path):
    """Runs a script as the client, once or several times at once."""

    def run(script, arguments="{url}", count=1, context=None, **settings):
        (tmp_path / "client.py").write_text(script, encoding="utf-8")
        [target] = client_targets([f"{PYTHON} client.py {arguments}"], tmp_path)

        async def launch_all():
            client = ClientUnderTest(target.command, Settings(**settings), launcher.Launcher())
            scripted = ClientContext(client, OLD).scripted
            async with anyio.create_task_group() as tasks:
                for number in range(count):
                    tasks.start_soon(lambda n=number: scripted([{"on": f"method/{n}"}], context=context))
            return client.launches[0]

        return anyio.run(launch_all)

    return run


SHOW = "import json, os, sys; print(json.dumps([sys.argv[1:], {k: v for k, v in os.environ.items() if 'MCP_' in k}]))"


def test_a_contract_client_gets_the_url_last_and_its_task_in_the_environment(launch):
    done = launch(SHOW, "--quiet", context={"toolCalls": []})
    arguments, variables = json.loads(done.exit.output)
    assert arguments == ["--quiet", done.url]
    assert done.url.startswith("http://localhost:")
    assert variables["MCP_CONFORMANCE_SCENARIO"] == "tools_call"
    assert variables["MCP_CONFORMANCE_PROTOCOL_VERSION"] == OLD
    assert json.loads(variables["MCP_CONFORMANCE_CONTEXT"]) == {"name": "tools_call", "toolCalls": []}


def test_a_plain_client_gets_no_task_and_keeps_its_other_braces(launch, monkeypatch):
    monkeypatch.setenv("MCP_CONFORMANCE_SCENARIO", "inherited")
    done = launch(SHOW, """--to={url} '{"a": 1}'""")
    arguments, variables = json.loads(done.exit.output)
    assert arguments == [f"--to={done.url}", '{"a": 1}']
    assert "MCP_CONFORMANCE_SCENARIO" not in variables


@pytest.mark.skipif(sys.platform == "win32", reason="needs sh")
def test_a_command_may_use_a_shell(launch):
    done = launch(SHOW, f"> /dev/null && {PYTHON} client.py second")
    assert json.loads(done.exit.output)[0] == ["second", done.url]


@pytest.mark.parametrize(
    ("command", "words"),
    [("http://localhost:1/mcp", "--mcp-server"), ("client {url} {command}", "not both"), ("", "names no program")],
)
def test_a_wrong_command_is_refused(command, words, tmp_path):
    with pytest.raises(InputError, match=words):
        client_targets([command], tmp_path)


@pytest.mark.parametrize(("command", "words"), [(f"{PYTHON} -c pass", "got nothing"), ("no-such-client", "not found")])
def test_a_client_that_sends_nothing_passes_nothing(command, words, tmp_path):
    [target] = client_targets([command + " {url}"], tmp_path)
    [result] = judge_client(target)
    assert (result.id, result.outcome) == ("client/setup/start", Outcome.ERROR)
    assert words in result.message


def test_a_client_that_hangs_is_ended_with_its_children(launch):
    child = "subprocess.Popen([sys.executable, '-S', '-c', 'import time; time.sleep(600)'], start_new_session=True)"
    done = launch(
        f"{POST}import subprocess\nprint({child}.pid, flush=True)\npost()\ntime.sleep(600)", reply_timeout=0.3
    )
    assert done.ending == "was stopped because it did nothing more for 0.3 s"
    left = [psutil.Process(pid) for pid in [int(done.exit.output)] if psutil.pid_exists(pid)]
    assert [each for each in psutil.wait_procs(left, 5)[1] if each.status() != psutil.STATUS_ZOMBIE] == []


def test_a_client_that_computes_for_ever_is_ended(launch):
    assert "sent nothing" in launch("while True: pass", start_timeout=0.2).ending


def test_a_client_that_never_stops_sending_is_ended(launch):
    done = launch(f"{POST}while True:\n    post()\n    time.sleep(0.05)", reply_timeout=0.3)
    assert "still sending" in done.ending or "nothing more" in done.ending
    assert len(done.calls) > 1


def test_a_client_that_floods_the_mock_is_ended(launch):
    done = launch(f"{POST}while True:\n    post(b' ' * 1_000_000)\n    time.sleep(0.02)")
    assert "more than 500 messages or 5,000,000 bytes" in done.ending
    assert len(done.calls) == 5


def test_a_client_that_floods_its_output_is_ended(launch, monkeypatch):
    monkeypatch.setattr(launcher, "_MAX_OUTPUT_BYTES", 1_000_000)
    done = launch("while True: print('x' * 1000)")
    assert "printed more than" in done.ending
    assert len(done.exit.output) < 10_000


def test_the_end_of_long_output_does_not_start_inside_a_word(launch):
    assert launch("print('secret' * 2000, 'is the token')").exit.last_lines == "is the token"


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
def test_a_client_that_starts_too_many_processes_is_ended(launch, monkeypatch):
    monkeypatch.setattr(launcher, "MAX_PROCESSES", 3)
    assert "more than 3 processes" in launch("import os, time\nos.fork(); os.fork()\ntime.sleep(600)").ending


def test_an_id_that_is_nested_too_deeply_ends_the_launch_plainly(launch):
    body = b'{"jsonrpc": "2.0", "method": "ping", "id": ' + b"[" * 300 + b"]" * 300 + b"}"
    assert "levels deep" in launch(f"{POST}post({body!r})").traffic.overflow


def test_the_cores_bound_how_many_clients_compute_at_once(launch, tmp_path, monkeypatch):
    monkeypatch.setattr(launcher, "_cores", lambda: 1)
    monkeypatch.setattr(launcher, "_activity", lambda client: (0.0, True, 1))
    note = "open('log', 'a').write({!r})\n".format
    launch(f"import time\n{note('+')}time.sleep(0.1)\n{note('-')}", count=4)
    log = (tmp_path / "log").read_text()
    assert len(log) == 8
    assert max(accumulate(1 if sign == "+" else -1 for sign in log)) <= 2


def test_waiting_for_a_core_does_not_count_as_the_clients_time(launch, monkeypatch):
    ticks = []

    def starved(client):
        ticks.append(client)
        return 0.0, True, 1

    monkeypatch.setattr(launcher, "_activity", starved)
    done = launch("import time; time.sleep(0.6)", start_timeout=0.4)
    assert ticks
    assert done.exit.status == 0


@pytest.mark.slow
def test_a_client_that_never_exits_is_judged_all_the_same(tmp_path):
    script = "from mcp_conformance.reference.client.tasks import main\nimport os, sys, time\n"
    (tmp_path / "host.py").write_text(script + "main(sys.argv[1], os.environ)\ntime.sleep(600)", encoding="utf-8")
    [target] = client_targets([f"{shlex.quote(sys.executable)} -u host.py {{url}}"], tmp_path)
    results = judge_client(target, ["client/basics/exit", "client/sse/comments"], revisions=(NEW,), reply_timeout=2)
    assert [result.outcome for result in results] == [Outcome.WARNED, Outcome.PASSED]


@pytest.mark.slow
def test_a_server_that_the_client_leaves_running_is_not_taken_for_ended(tmp_path):
    script = "from mcp_conformance.reference.client import stdio, tasks\nimport os, sys\n"
    script += "stdio.Stdio.close = lambda self: None\nos._exit(tasks.main(sys.argv[1], os.environ))"
    (tmp_path / "leaves.py").write_text(script, encoding="utf-8")
    [target] = client_targets([f"{shlex.quote(sys.executable)} leaves.py {{command}}"], tmp_path)
    results = judge_client(target, ["client/stdio/closes-stdin", "client/stdio/ends-server"], revisions=(NEW,))
    assert [result.outcome for result in results] == [Outcome.PASSED, Outcome.WARNED]
