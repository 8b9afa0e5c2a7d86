"""Servers start the way people start them, and none outlives the run."""

import json
import os
import shlex
import signal
import socket
import ssl
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import trustme

from mcp_conformance.wire.listings import LISTS
from tests.judging import option_for
from tests.planted.harness import Response, serve
from tests.ports import free_port

ONLY = ("-k", "errors/unknown-method[")
REFERENCE = [sys.executable, "-m", "mcp_conformance.reference"]
ENTRY = {"command": REFERENCE[0], "args": REFERENCE[1:]}
CONFIGS = {
    ".vscode/mcp.json": "\ufeff// mine\r\n" + json.dumps({"servers": {"shop": ENTRY}})[:-1] + ",}",
    ".vs/mcp.json": json.dumps({"servers": {"shop": ENTRY | {"type": "stdio"}}}),
    ".mcp.json": json.dumps({"mcpServers": {"shop": ENTRY}}),
    "claude_desktop_config.json": json.dumps({"mcpServers": {"shop": ENTRY}}),
    ".cursor/mcp.json": json.dumps({"mcpServers": {"shop": ENTRY}}),
    "devcontainer.json": json.dumps({"customizations": {"vscode": {"mcp": {"servers": {"shop": ENTRY}}}}}),
    ".codex/config.toml": "[mcp_servers.shop]\n" + "\n".join(f"{key} = {json.dumps(ENTRY[key])}" for key in ENTRY),
}
# Writes its own id and those of two children that ignore SIGTERM, one of them in a session of its own.
FAMILY = """
import os, signal, subprocess, sys, time
stubborn = "import signal, time; signal.signal(signal.SIGTERM, signal.SIG_IGN); time.sleep(300)"
children = [subprocess.Popen([sys.executable, "-c", stubborn], start_new_session=apart) for apart in (False, True)]
with open("pids", "a") as file:
    print(os.getpid(), *(child.pid for child in children), file=file)
if "silent" in sys.argv:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    time.sleep(300)
os.execv(sys.executable, [sys.executable, "-m", "mcp_conformance.reference", *sys.argv[1:]])
"""
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def family(folder, *arguments):
    (folder / "my server.py").write_text(FAMILY)
    return shlex.join([sys.executable, "my server.py", *arguments])


def survivors(folder):
    def running(pid):
        with suppress(OSError):
            return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"

    pids = (folder / "pids").read_text().split()
    assert pids
    for _ in range(50):  # SIGKILL takes a moment
        if not any(map(running, pids)):
            break
        time.sleep(0.1)
    return list(filter(running, pids))


@pytest.mark.parametrize("name", CONFIGS)
def test_a_config_file_of_each_kind_starts_its_server(suite, folder, name):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_bytes(CONFIGS[name].encode())
    run = suite(f"--mcp-config={name}", "--mcp-revision=2026-07-28", *ONLY)
    assert {(each["server"], each["outcome"]) for each in run.report["results"]} == {("shop", "passed")}


def test_an_entry_that_cannot_start_does_not_stop_the_others(suite, folder):
    entries = {"asks": ENTRY | {"env": {"KEY": "${input:key}"}}, "shop": ENTRY}
    (folder / "mcp.json").write_text(json.dumps({"servers": entries}))
    run = suite("--mcp-config=mcp.json", *ONLY)
    assert run.status == 1
    assert "MCP_INPUT_KEY" in run.output
    assert {(each["server"], each["outcome"]) for each in run.report["results"]} == {
        ("asks", "error"),
        ("shop", "passed"),
    }


@on_linux
def test_no_process_outlives_a_stdio_run(suite, folder):
    assert suite(f"--mcp-server={family(folder)}", *ONLY).status == 0
    assert survivors(folder) == []


@contextmanager
def waiting_pytest(folder, *arguments):
    """A pytest that is waiting for a server which never answers."""

    def heed_signals():  # a background job inherits SIGINT ignored
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    command = [sys.executable, "-m", "pytest", *arguments, "--mcp-report=out"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, cwd=folder, preexec_fn=heed_signals, start_new_session=True, **pipes) as process:
        while not (folder / "pids").exists() or not (folder / "pids").read_text():
            assert process.poll() is None
            time.sleep(0.05)
        yield process
        assert "Traceback" not in process.stdout.read()


@on_linux
@pytest.mark.parametrize("signals", [["SIGTERM"], ["SIGINT", "SIGINT"]], ids="-".join)
def test_no_process_outlives_an_interrupt_and_the_report_is_written(folder, signals):
    with waiting_pytest(folder, f"--mcp-server={family(folder, 'silent')}") as process:
        for name in signals:
            process.send_signal(signal.Signals[name])
            time.sleep(0.2)  # the server ignores SIGTERM, so pytest is still waiting for it to end
    assert process.returncode == pytest.ExitCode.INTERRUPTED
    assert survivors(folder) == []
    assert json.loads((folder / "out/report.json").read_bytes())["partial"]


@on_linux
def test_no_process_outlives_a_killed_pytest(folder):
    url = f"http://127.0.0.1:{free_port()}/mcp"
    with waiting_pytest(folder, f"--mcp-server={url}", f"--mcp-launch={family(folder, 'silent')}") as process:
        os.killpg(process.pid, signal.SIGKILL)
    assert survivors(folder) == []


def test_a_slow_start_is_announced(suite, monkeypatch):
    monkeypatch.setattr("mcp_conformance.plugin.engine_thread._SLOW_START_SECONDS", 0)
    assert "waiting for reference to answer: 0 s of 60" in suite("--mcp-server=reference", "--collect-only").output


def test_several_servers_are_launched(suite):
    arguments = []
    for port in {free_port(), free_port()}:
        arguments += [
            f"--mcp-server=http://127.0.0.1:{port}/mcp",
            f"--mcp-launch={shlex.join(REFERENCE)} --http {port}",
        ]
    run = suite(*arguments, *ONLY)
    assert len({each["server"] for each in run.report["results"] if each["outcome"] == "passed"}) == 2


@on_linux
def test_a_launched_server_is_awaited_restarted_and_ended(suite, folder):
    port = free_port()
    launch = f"--mcp-launch={family(folder, '--http', str(port))}"
    run = suite(f"--mcp-server=http://127.0.0.1:{port}/mcp", launch, "-k", "restart")
    assert run.status == 0, run.output
    assert "passed" in run.outcomes.values()
    assert len((folder / "pids").read_text().splitlines()) > 1
    assert survivors(folder) == []


def test_a_launch_that_fails_shows_its_output(suite):
    command = shlex.join([sys.executable, "-c", "raise SystemExit('the port is ' + 'taken')"])
    run = suite(f"--mcp-server=http://127.0.0.1:{free_port()}/mcp", f"--mcp-launch={command}")
    assert run.status == 1
    assert "exited with status 1" in run.output
    assert "the port is taken" in run.output


def test_a_launch_is_refused_where_another_server_answers(suite):
    with serve() as url:
        assert "something already answers" in suite(option_for(url), f"--mcp-launch={shlex.join(REFERENCE)}").output


@contextmanager
def behind_tls(url, authority):
    """The same server, behind a relay that ends TLS."""
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)

    def copy(source, sink):
        with suppress(OSError), source, sink:
            while chunk := source.recv(65536):
                sink.sendall(chunk)

    def accept(listener):
        while listener.fileno() >= 0:
            with suppress(OSError):
                outer = context.wrap_socket(listener.accept()[0], server_side=True)
                inner = socket.create_connection(("127.0.0.1", urlsplit(url).port))
                for ends in ((outer, inner), (inner, outer)):
                    threading.Thread(target=copy, args=ends, daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept, args=(listener,), daemon=True).start()
        yield f"https://127.0.0.1:{listener.getsockname()[1]}/mcp"


def test_a_private_authority_is_trusted_only_when_named(suite, folder, monkeypatch):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    with serve(speaks=("2026-07-28",)) as plain, behind_tls(plain, authority) as url:
        refused = suite(option_for(url), *ONLY)
        assert refused.status == 1
        assert "TLS failed" in refused.output
        assert "SSL_CERT_FILE" in refused.output
        assert "TLS failed" in suite(option_for(plain.replace("http:", "https:")), *ONLY).output
        monkeypatch.setenv("SSL_CERT_FILE", str(folder / "ca.pem"))
        assert suite(option_for(url), *ONLY, own_process=True).status == 0


def test_the_proxy_carries_remote_requests_and_never_loopback_ones(suite):
    seen = []

    class Proxy(BaseHTTPRequestHandler):
        def do_POST(self):
            seen.append(self.path)
            self.send_error(502)

    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy, serve() as url:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        environment["HTTP_PROXY"] = f"http://127.0.0.1:{proxy.server_port}"
        assert suite(option_for(url), *ONLY, env=environment).status == 0
        assert seen == []
        suite("--mcp-server=http://shop.invalid/mcp", env=environment)
        proxy.shutdown()
    assert set(seen) == {"http://shop.invalid/mcp"}


@pytest.mark.parametrize(("retry_after", "outcome"), [("1", "passed"), ("3600", "untested")])
def test_a_rate_limit_is_waited_out_within_a_bound_and_is_no_violation(suite, retry_after, outcome):
    def limited(server):
        refusals = [429, 503]

        @server.on_http_request()
        def _(http):
            if http.headers.get("mcp-method") not in (None, "server/discover", *LISTS):
                if retry_after == "3600":
                    return Response(429, {"retry-after": retry_after}, b"")
                return Response(refusals.pop(), {"retry-after": retry_after}, b"") if refusals else None
            return None

    with serve(limited, "http", speaks=("2026-07-28",)) as url:
        run = suite(option_for(url), *ONLY, "--mcp-reply-timeout=1.5")
    assert run.status == (pytest.ExitCode.OK if outcome == "passed" else pytest.ExitCode.TESTS_FAILED)
    assert outcome in run.outcomes.values()
