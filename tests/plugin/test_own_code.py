"""What a run tells authors about their own code, and what it keeps from calling."""

import json
import shlex

import pytest

from mcp_conformance import cli
from tests.judging import option_for
from tests.planted.harness import Response, error, serve

NEW, OLD = "2026-07-28", "2025-11-25"
ONE_CHECK = ("-k", "tools/list[")
SHOP = """
import runpy, sys
from mcp_conformance.reference.server import Server

receive = Server.receive
def logging(self, call):
    if "erase_notes" in str(call.message):
        print("Traceback:\\n  File \\"shop.py\\", line 3\\nKeyError: 'customer Ann'", file=sys.stderr, flush=True)
    return receive(self, call)
Server.receive = logging
runpy.run_module("mcp_conformance.reference", run_name="__main__")
"""


def scenario(folder, tool, expect="{result: {structuredContent: {total: 1}}}"):
    step = f"{{send: tools/call, params: {{name: {tool}}}, expect: {expect}}}"
    (folder / "mine.yaml").write_text(f"scenarios: [{{id: mine, steps: [{step}]}}]")
    return "--mcp-scenarios=mine.yaml", "-k", "user/"


def only_tool(result):
    def plant(server):
        server.tools.clear()
        server.add_tool("stats", result)

    return plant


@pytest.mark.parametrize(
    ("option", "advice"),
    [
        ("--mcp-call=all,!erase_notes", "write --mcp-never-call=erase_notes"),
        ("--mcp-never-call=erase_note", "did you mean 'erase_notes'"),
    ],
)
def test_an_unknown_tool_stops_the_run_before_any_call(suite, option, advice):
    calls = []
    with serve(lambda server: server.on_request("tools/call")(calls.append), "http", speaks=(NEW,)) as url:
        run = suite(option_for(url), option)
    assert (run.status, calls) == (1, [])
    assert advice in run.output


def test_the_command_that_reproduces_a_finding_names_no_other_servers_tool(suite, folder):
    with serve(only_tool({"content": []}), "http", speaks=(NEW,)) as first, serve(speaks=(NEW,)) as second:
        names = "--mcp-call=stats,add", "--mcp-never-call=erase_notes"
        run = suite(option_for(first), option_for(second), *names, *scenario(folder, "stats"))
        again = suite(*shlex.split(run.results("user/mine")[0]["reproduce"])[1:])
    assert again.outcomes["user/mine", NEW] == "failed"


def test_a_finding_leads_with_the_tools_error(suite, folder):
    broken = only_tool({"content": [{"type": "text", "text": "NameError: starz"}], "isError": True})
    with serve(broken, "http", speaks=(NEW,)) as url:
        run = suite(option_for(url), *scenario(folder, "stats"))
    assert run.results("user/mine")[0]["message"].partition("expected")[0].count("NameError: starz") == 1
    [row] = [row for row in run.report["servers"][0]["usage"] if row["kind"] == "tool"]
    assert (row["name"], row["calls"], row["succeeded"], row["error"]) == ("stats", 1, 0, "NameError: starz")
    assert "1 of 1 tool called" in run.output
    assert "Host limits" not in run.output


def test_bodies_are_shown_on_request(suite, folder):
    with serve(only_tool({"content": [{"type": "text", "text": "customer Ann"}]}), "http", speaks=(NEW,)) as url:
        arguments = option_for(url), *scenario(folder, "stats")
        assert "customer Ann" not in suite(*arguments).everything_written
        assert "customer Ann" in suite(*arguments, "--mcp-show-bodies").output


def test_the_servers_stderr_is_in_the_terminal_and_in_no_file(suite, folder, python):
    (folder / "shop.py").write_text(SHOP)
    arguments = f"--mcp-server={python} shop.py", f"--mcp-revision={NEW}", "--junitxml=junit.xml"
    run = suite(*arguments, *scenario(folder, "erase_notes"))
    assert "Captured stderr call" in run.output
    assert "stderr: KeyError: 'customer Ann'" in run.output
    assert "customer Ann" not in run.everything_written.removeprefix(run.output)


def test_a_session_id_and_a_cookie_reach_no_output(suite, folder):
    secrets = set()

    def sticky(server):
        @server.on_http_response()
        def _(response):
            response.headers["set-cookie"] = "lb=sticky-route-one; Path=/"
            secrets.update(value for name, value in response.headers.items() if name.lower() == "mcp-session-id")

        server.on_request("tools/call")(lambda request: error(-32603, f"lost {request.http.headers}"[-290:]))

    with serve(sticky, "http", speaks=(OLD,)) as url:
        run = suite(option_for(url), *scenario(folder, "add"), "--mcp-show-bodies", "--junitxml=junit.xml")
    assert secrets
    assert "Mcp-Session-Id: ***" in run.output
    assert [secret for secret in [*secrets, "sticky-route-one"] if secret in run.everything_written] == []


def test_a_fault_of_the_sdk_says_so_and_its_command_baselines_it(suite, folder):
    def like_the_python_sdk(server):
        @server.on_reply()
        def _(reply, request):
            if (code := reply.get("error", {}).get("code")) == -32601:
                return error(code, "Method not found", request.method)
            if code == -32020:
                return error(-32600, "Bad request")
            return error(code, "Invalid request parameters", "") if code == -32602 else None

    with serve(like_the_python_sdk, "http", speaks=(NEW,)) as url:
        arguments = option_for(url), "-k", "headers/version-matches["
        run = suite(*arguments)
        [found] = run.results("headers/version-matches")
        assert (run.status, found["outcome"], found["sdk"]["name"]) == (1, "failed", "the Python SDK")
        assert f"To baseline it: {found['sdk']['baseline_command']}" in run.output
        assert suite(*shlex.split(found["sdk"]["baseline_command"])[1:]).status == 0
        assert suite(*arguments, "--mcp-baseline=mcp-baseline.yaml").status == 0
    assert "From the Python SDK" in (folder / "mcp-baseline.yaml").read_text()


def test_diff_sees_what_a_release_removed(suite, folder, capsys):
    for name, plant in (("old", None), ("new", lambda server: server.tools.pop("add"))):
        with serve(plant, "http", speaks=(NEW,)) as url:
            suite(option_for(url), *ONE_CHECK, f"--mcp-report={name}", report=False)
    assert cli.main(["diff", str(folder / "old"), str(folder / "new")]) == 1
    assert "tool add: removed" in capsys.readouterr().out


@pytest.mark.parametrize("options", [ONE_CHECK, ("--mcp-tier=2", "--mcp-baseline=known.yaml", "--mcp-update-baseline")])
def test_a_server_that_refuses_nearly_everything_is_an_error(suite, folder, options):
    def unavailable(server):
        @server.on_http_request()
        def _(http):
            if b"server/discover" not in http.body and b"initialize" not in http.body:
                return Response(503, {"retry-after": "3600"}, b"")

    with serve(unavailable, "http", speaks=(NEW,)) as url:
        run = suite(option_for(url), f"--mcp-revision={NEW}", "--mcp-reply-timeout=0.2", *options)
    assert (run.status, run.outcomes["setup/testable", NEW]) == (1, "error")
    assert "503" in run.output.partition("MCP conformance")[2]
    assert [file for file in folder.glob("out/badge*.json") if json.loads(file.read_text())["color"] == "green"] == []
    assert cli.main(["diff", str(folder / "out"), str(folder / "out")]) == 1


def test_a_note_of_the_run_reaches_the_summary_and_every_report(suite, folder):
    def busy_once(server):
        refusals = [Response(429, {"retry-after": "0"}, b"")]
        server.on_http_request()(lambda http: refusals.pop() if refusals and b"tools/list" in http.body else None)

    with serve(busy_once, "http", speaks=(NEW,)) as url:
        run = suite(option_for(url), *ONE_CHECK)
    [note] = run.report["servers"][0]["notes"]
    assert "sent again" in note
    assert all(
        note in text for text in [run.output, *((folder / f"out/report.{end}").read_text() for end in ("md", "html"))]
    )
