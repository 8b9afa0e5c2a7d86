"""A live run and its reloaded recording give the same results of the rules."""

import re
import stat
from contextlib import nullcontext

import pytest

from mcp_conformance.clients import catalog as client_catalog
from mcp_conformance.rules.rule import Rule
from mcp_conformance.servers import catalog
from tests.judging import findings, judge, option_for, target_for
from tests.planted.harness import serve, valid_variant
from tests.recorder.conversations import Conversation
from tests.recorder.relaying import judge_recording, proxy, recording_command

TOKEN = "opensesame99"
SLOW = pytest.mark.slow


def with_faults(server):
    server.on_result("prompts/list")(lambda result: result | {"_meta": {"bad key": TOKEN}})
    server.on_listed("add")(lambda tool: tool | {"outputSchema": {"type": "object", "required": ["missing"]}})


PLANTS = {each: valid_variant(transport=each)(with_faults) for each in ("stdio", "http", "sse")}


def assert_same(done, rules):
    assert stat.S_IMODE((done.folder / "run.jsonl").stat().st_mode) == 0o600
    names = {rule.id for rule in rules if isinstance(rule, Rule)}
    live = {
        (each["server"], each["id"], each["revision"]): (each["outcome"], each.get("offenders", []))
        for each in done.report["results"]
        if each["id"] in names and not each.get("blocked_by")
    }
    results, _ = judge_recording(done.folder / "run.jsonl")
    reloaded = {(each.server, each.id, each.revision): (each.outcome, each.offenders) for each in results}
    assert {key: reloaded[key] for key in live} == live
    return [outcome for outcome, _ in live.values()]


@pytest.mark.parametrize(
    ("transport", "options"),
    [
        ("sse", ["--mcp-revision=2025-11-25", "--mcp-call=add"]),
        *(pytest.param(each, [], marks=SLOW) for each in PLANTS),
    ],
)
def test_a_run_of_a_server(suite, folder, transport, options):
    with serve(PLANTS[transport]) as address:
        header = f"--mcp-header=Authorization: Bearer {TOKEN}"
        done = suite(option_for(address), header, "--mcp-save-traffic=run.jsonl", *options)
    outcomes = assert_same(done, catalog.rules())
    assert outcomes.count("passed") > 50
    assert outcomes.count("failed") >= 2
    assert TOKEN not in (folder / "run.jsonl").read_text()


@SLOW
def test_a_run_of_a_client(suite):
    done = suite("--mcp-client=reference", "--mcp-save-traffic=run.jsonl")
    assert assert_same(done, client_catalog.rules()).count("passed") > 20


@SLOW
@pytest.mark.parametrize("transport", PLANTS)
def test_the_recorder_changes_no_result_and_the_suites_flawed_requests_are_not_put_on_the_server(tmp_path, transport):
    file = tmp_path / "relayed.jsonl"
    with serve(transport=transport) as address, nullcontext() if transport == "stdio" else proxy(file, address) as url:
        assert findings(judge(target_for(url or recording_command(file, address)))) == []
    found = findings(judge_recording(file)[0])
    assert found
    assert [line for line in found if not re.match("(failed|warned) client/", line)] == []


def test_a_recording_of_a_host_is_never_replaced(suite, folder):
    (talk := Conversation()).handshake()
    before = (file := talk.save(folder)).read_bytes()
    done = suite("--mcp-server=reference", f"--mcp-save-traffic={file}")
    assert (done.status, file.read_bytes()) == (pytest.ExitCode.USAGE_ERROR, before)
    assert "is not a saved run" in done.output


@pytest.mark.parametrize("workers", ["-n0", pytest.param("-n1", marks=SLOW)])
def test_a_run_that_cannot_be_saved_fails_and_says_so(suite, folder, workers):
    (folder / "conftest.py").write_text("def pytest_runtest_teardown(): open('run.jsonl', 'w').write('other text')")
    arguments = ("--mcp-server=reference", "-k", "tools/list[", "--mcp-save-traffic=run.jsonl")
    done = suite(*arguments, workers, own_process=True)
    assert (done.status, "run.jsonl: cannot be written" in done.output) == (1, True)
    assert done.report["conclusion"].startswith("The run fails")
