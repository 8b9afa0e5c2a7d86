"""--mcp-client as users run it: the report, baselines, `diff` and secrets."""

import shlex
import sys

import pytest

from mcp_conformance import cli
from tests.clients.harness import NEW

TOKEN = "tok-9f8e7d6c5b4a39281706"
HOST = """
import os, sys
from mcp_conformance.reference.client import tasks, web
headers, read = web.Http.headers, web.Http.is_stream
web.Http.headers = lambda *given: headers(*given) | {"X-Api-Key": open("token").read()}
if os.path.exists("broken"):
    web.Http.is_stream = lambda self, response: read(self, response) and sys.exit("using " + open("token").read())
sys.exit(tasks.main(sys.argv[1], os.environ))
"""


def test_a_fault_is_reported_masked_compared_and_excused(suite, folder, capsys):
    (folder / "host.py").write_text(HOST, encoding="utf-8")
    (folder / "token").write_text(TOKEN, encoding="utf-8")
    options = [
        f"--mcp-client={shlex.quote(sys.executable)} host.py {{url}} server/discover",
        f"--mcp-revision={NEW}",
        "-k",
        "sse-resp",
    ]
    assert suite(*options).status == 0
    (folder / "out").rename(folder / "before")

    (folder / "broken").touch()
    failed = suite(*options, "-v")
    [entry], [result] = failed.report["servers"], failed.results("client/http/sse-response")
    assert (failed.status, result["outcome"], result["level"]) == (1, "failed", "MUST")
    assert (entry["name"], entry["role"], entry["transport"]) == ("host.py", "client", "http")
    assert "hurts users of valid servers" in failed.output
    assert "{url}" in result["reproduce"]
    assert "server/discover" in result["message"]  # an argument of the command, but no secret
    assert "using ***" in failed.output
    assert TOKEN not in failed.everything_written

    assert cli.main(["diff", str(folder / "before"), str(folder / "out")]) == 1
    changes = capsys.readouterr().out
    assert ("client/http/sse-response" in changes, "listings" in changes) == (True, False)

    assert suite(*options, "--mcp-baseline=known.yaml", "--mcp-update-baseline").status == 0
    assert "client/http/sse-response" in (folder / "known.yaml").read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_reference_client_passes_beside_a_server(suite):
    run = suite("--mcp-client=reference", "--mcp-server=reference", "--mcp-strict")
    assert run.status == 0
    assert [entry["role"] for entry in run.report["servers"]] == ["server", "client"]
    ours = [result for result in run.report["results"] if result["server"] == "reference-client"]
    assert all(result["id"].startswith("client/") for result in ours)
    assert {result["outcome"] for result in ours} == {"passed", "skipped"}


def test_scenarios_for_clients_need_a_client(suite, folder):
    (folder / "mine.yaml").write_text("client-scenarios: [{id: one, expect: {called: true}}]", encoding="utf-8")
    run = suite("--mcp-server=reference", "--mcp-scenarios=mine.yaml", report=False)
    assert (run.status, "need --mcp-client" in run.output) == (4, True)


NOTING_HOST = """
import os, sys
from mcp_conformance.reference.client import tasks
print(sys.argv[1], file=open("urls", "a"), flush=True)
sys.exit(tasks.main(sys.argv[1], os.environ))
"""
TWO_SCENARIOS = """
client-scenarios:
  - {id: first, endpoint: /first, expect: {called: EXPECTED}}
  - {id: second, endpoint: /second, expect: {called: true}}
"""
SKIPPING_HOOK = """
import pytest

def pytest_runtest_setup(item):
    if "user/second" in item.name:
        pytest.skip("not today")
"""


@pytest.mark.parametrize(
    ("conftest", "expected", "options"),
    [(SKIPPING_HOOK, "true", ()), ("", "false", ("-x",))],
    ids=["skipping-hook", "exit-first"],
)
def test_a_users_scenario_runs_only_if_its_item_does(suite, folder, python, conftest, expected, options):
    (folder / "host.py").write_text(NOTING_HOST, encoding="utf-8")
    (folder / "conftest.py").write_text(conftest, encoding="utf-8")
    (folder / "mine.yaml").write_text(TWO_SCENARIOS.replace("EXPECTED", expected), encoding="utf-8")
    client = f"--mcp-client={python} host.py {{url}}"
    suite(client, f"--mcp-revision={NEW}", "--mcp-scenarios=mine.yaml", "-k", "user/", *options, report=False)
    urls = (folder / "urls").read_text(encoding="utf-8")
    assert (urls.count("/first"), urls.count("/second")) == (1, 0)
