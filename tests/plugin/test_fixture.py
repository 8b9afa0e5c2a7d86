"""Users' Python tests get a client, whose traffic the rules judge."""

from tests.judging import option_for
from tests.planted.harness import serve

TESTS = """
import pytest
from mcp_conformance.plugin.fixture import ConformanceClient, McpError

def test_calls(conformance_client: ConformanceClient):
    assert conformance_client.call_tool("add", {"a": 2, "b": 3})["structuredContent"] == {"result": 5}
    assert "erase_notes" in [tool["name"] for tool in conformance_client.list_all("tools/list")]
    assert conformance_client.read_resource("test://static-text")["contents"]
    assert conformance_client.get_prompt("test_simple_prompt")["messages"]

def test_input(conformance_client):
    assert "Lisbon" in str(conformance_client.call_tool("plan_trip", answers={"content": {"city": "Lisbon"}}))

def test_errors(conformance_client):
    with pytest.raises(McpError) as raised:
        conformance_client.request("no/such-method")
    assert raised.value.code == -32601

def test_unannotated_tool(conformance_client):
    assert "content" in conformance_client.call_tool("erase_notes")
"""


def test_it_serves_both_eras(suite, folder):
    (folder / "test_mine.py").write_text(TESTS)
    run = suite("--mcp-server=reference", "test_mine.py", "-k", "test_mine", "-v")
    assert "8 passed" in run.output
    assert "What ran: 3 of " in run.output
    assert "test_calls[2025-11-25@mcp/reference]" in run.output


def test_the_rules_judge_its_traffic(suite, folder):
    def flawed_only_for_the_users_call(server):
        @server.on_result("tools/call")
        def _(result, request):
            if request.name == "erase_notes":
                result["content"] = "erased"

    (folder / "test_mine.py").write_text(TESTS)
    with serve(flawed_only_for_the_users_call, "http", speaks=("2026-07-28",)) as url:
        # A tier run has the rules too, and sends far fewer requests.
        run = suite(option_for(url), "test_mine.py", "--mcp-tier=1", "-k", "not official")
    [failed] = [each for each in run.report["results"] if each["outcome"] == "failed"]
    assert "erase_notes" in failed["message"]
