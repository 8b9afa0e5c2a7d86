"""No check calls a tool that it may not, and no secret or tool output leaves the run."""

import json
import threading
import time

import pytest

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.servers.driver.call_policy import ToolCallPolicy, ToolRisks
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.scenario import loader
from mcp_conformance.settings import Settings
from mcp_conformance.transports.channel import Outgoing
from tests.judging import TRIALS, checks_of, findings, judge, option_for, target_for
from tests.planted.harness import Response, serve

TEXT = {"content": [{"type": "text", "text": "done"}]}
READ_ONLY = {"readOnlyHint": True, "openWorldHint": False}
HEADER_SCHEMA = {"type": "object", "properties": {"zone": {"type": "string", "x-mcp-header": "Zone"}}}
ANNOTATIONS = {
    "plain": None,
    "open_world": {"readOnlyHint": True},
    "writes": {"openWorldHint": False},
    "text_hint": {"readOnlyHint": "true", "openWorldHint": False},
    "text_warning": READ_ONLY | {"destructiveHint": "true"},
    "LOOK": None,
    "greet": None,
    "test_sampling": None,
    "test_connection": None,
    "look": READ_ONLY,
}


def names_sent(checks=None, **settings):
    """The listed tools that any request named, in its body or a header, on a server without the fixtures."""
    named = set()

    def tools_of_every_kind(server):
        server.tools.clear()
        for name, annotations in ANNOTATIONS.items():
            server.add_tool(name, TEXT, annotations=annotations, inputSchema=HEADER_SCHEMA)

        @server.on_http_request()
        def _(http):
            if b"tools/call" in http.body or http.headers.get("mcp-method") == "tools/call":
                named.update(name for name in ANNOTATIONS if json.dumps(name).encode() in http.body)
                named.update({http.headers.get("mcp-name")} & ANNOTATIONS.keys())

    with serve(tools_of_every_kind, "http", speaks=("2025-11-25", "2026-07-28")) as url:
        judge(target_for(url), checks, **settings)
    return named


@pytest.mark.parametrize(
    ("calls", "expected"),
    [
        (("safe",), {"look"}),
        pytest.param(("none",), set(), marks=pytest.mark.slow),
        pytest.param(("plain",), {"plain"}, marks=pytest.mark.slow),
        (("safe", "writes"), {"look", "writes"}),
        pytest.param(("all",), set(ANNOTATIONS), marks=pytest.mark.slow),
    ],
)
def test_a_whole_run_names_only_the_tools_that_it_may(calls, expected):
    assert names_sent(calls=calls) == expected


def test_a_users_scenario_may_call_what_it_names_and_that_frees_no_other_check(tmp_path):
    file = tmp_path / "mine.yaml"
    file.write_text(
        """
        scenarios:
          - id: named
            steps:
              - {send: tools/call, params: {name: plain}, expect: {result: {}}}
          - id: found
            steps:
              - {list: tools/list, save: all}
              - {send: tools/call, params: {name: $all.names.2}, expect: {result: {}}}
        """
    )
    assert names_sent(loader.users([file], set()).scenarios, calls=("none",)) == {"plain"}


def writing(name):
    risks = ToolRisks()
    risks.writing.add(name)
    return risks


def test_a_tool_that_is_named_like_a_mode_is_not_chosen_by_that_mode():
    assert ToolCallPolicy({"safe": {}}, Settings(), writing("safe")).allowed == []


def test_a_call_whose_method_is_written_with_an_escape_meets_the_policy():
    sent = rb'{"jsonrpc": "2.0", "id": 1, "method": "tools\/call", "params": {"name": "plain"}}'
    with pytest.raises(NotTestableError, match="plain may not be called"):
        ToolCallPolicy({"plain": {}}, Settings(), writing("plain")).admit(Request(), json.loads(sent), Outgoing(sent))


def test_a_users_scenario_does_not_call_a_tool_that_it_only_found_later(tmp_path):
    def grows(server):
        @server.on_request("prompts/get")
        def _():
            server.add_tool("late", annotations=None)

    file = tmp_path / "mine.yaml"
    file.write_text(
        """
        scenarios:
          - id: found
            steps:
              - {send: prompts/get, params: {name: test_simple_prompt}}
              - {list: tools/list, save: all}
              - {send: tools/call, params: {name: $all.names.-1}, expect: {result: {}}}
        """
    )
    with serve(grows, "http", speaks=("2026-07-28",)) as url:
        [result] = judge(target_for(url), loader.users([file], set()).scenarios)
    assert (result.outcome, "late" in result.message) == ("untested", True)


def test_secrets_and_tool_output_reach_no_output(suite, monkeypatch):
    secrets = {"header": "hdr-4f9a1c77e2", "query": "qry-8b21d0aa93", "variable": "env-51c7e09bd4"}
    output = "private-output-77aa"
    monkeypatch.setenv("SHOP_API_KEY", secrets["variable"])

    def indiscreet(server):
        leak = {"content": [{"type": "text", "text": output, "annotations": {"priority": 7}}]}
        server.add_tool("dump", leak | {"structuredContent": {output: output}}, description=secrets["variable"])

        @server.on_reply()
        def _(reply, request):
            if reply.get("error", {}).get("code") == -32601:
                reply["error"] = {"code": 1, "message": " ".join(secrets.values())}

    with serve(indiscreet, "http", speaks=("2026-07-28",)) as url:
        token = f"--mcp-header=Authorization: Bearer {secrets['header']}"
        run = suite(option_for(f"{url}?key={secrets['query']}"), token, "--junitxml=junit.xml", "-v", "-rA")
    assert "tools/call dump" in run.output
    assert [text for text in [*secrets.values(), output] if text in run.everything_written] == []


def test_credentials_do_not_follow_a_redirect_to_another_origin(suite):
    reached = []
    with serve(lambda server: server.on_http_request()(reached.append), "http", speaks=("2026-07-28",)) as elsewhere:

        def redirects(server):
            server.on_http_request()(lambda http: Response(307, {"location": elsewhere}, b""))

        with serve(redirects, "http", speaks=("2026-07-28",)) as url:
            run = suite(option_for(url), "--mcp-header=Authorization: Bearer abcdef123456")
    assert run.status == 1
    assert "the URL redirects" in run.output
    assert reached == []


def test_a_servers_text_cannot_drive_the_terminal(suite):
    def escapes(server):
        server.info["name"] = "\x1b]0;title\x07\x1b[2J"
        server.add_tool("bad\x1b[31m name", TEXT, annotations=None)

    with serve(escapes, "http", speaks=("2026-07-28",)) as url:
        run = suite(option_for(url), "-k", "tool-schemas/ and name")
    assert "\\x1b[31m" in run.output
    assert "\x1b" not in run.everything_written


def test_a_tool_that_holds_up_the_whole_server_fails_no_other_check():
    def one_worker(server):
        free = threading.Event()
        free.set()

        def hold(call):
            free.clear()
            time.sleep(1.5)
            free.set()
            return TEXT

        server.tools.clear()
        server.add_tool("slow", hold)
        server.on_http_request()(lambda: free.wait() and None)

    with serve(one_worker, "http", speaks=("2026-07-28",)) as url:
        assert (
            findings(judge(target_for(url), [TRIALS, *checks_of("prompts"), *checks_of("tools")], [], reply_timeout=1))
            == []
        )
