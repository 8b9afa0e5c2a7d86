"""What a recording alone says of a server: usage, listings and its SDK."""

from pathlib import Path

import pytest

from mcp_conformance.reports.baseline import Baseline
from mcp_conformance.reports.usage import counts
from mcp_conformance.run import impact, sdks
from mcp_conformance.run.server_entry import describe
from mcp_conformance.servers import catalog
from mcp_conformance.spec.requirements import ledger
from tests.reports.samples import result
from tests.run.recordings import Conversation, text

TOOLS = [
    {"name": "get", "inputSchema": {"type": "object", "properties": {"id": {"type": "integer"}}}, "icons": []},
    {"name": "erase", "description": "needs hunter2", "inputSchema": {"type": "object"}},
]


def described(conversation, **keywords):
    def clean(words):
        return words.replace("hunter2", "***")

    return describe("shop", "stdio", conversation.recording, conversation.profiles, clean, **keywords)


def test_calls_are_counted_by_what_came_of_them():
    conversation = Conversation(tools=TOOLS)
    for value, log, reply in [
        (1, "fine", {"result": text("one")}),
        ("x", "bad input", {"result": text("not a number", isError=True)}),
        (2, "KeyError: hunter2", {"result": text("lost hunter2", isError=True)}),
        (3, "later", {"error": {"code": -32603, "message": "second"}}),
        (4, "", {"error": {"code": -32021, "message": "needs sampling"}}),
        (5, "", {"result": {"resultType": "input_required"}}),
    ]:
        conversation.call("tools/call", {"name": "get", "arguments": {"id": value}}, stderr=log, **reply)
    get, erase = described(conversation, refusal=lambda name: f"{name} writes").usage
    assert (counts(get), get.error, get.stderr) == ((5, 1, 2, 1), "lost ***", "KeyError: ***")
    assert (get.not_called, erase.calls, erase.not_called) == ("", 0, "erase writes")


def test_a_refused_answer_is_bad_input_only_for_a_tool_that_works():
    conversation, retry = Conversation(tools=TOOLS), {"name": "get", "inputResponses": {}}
    conversation.call("tools/call", retry, result=text("declined", isError=True))
    assert counts(described(conversation).usage[0]) == (1, 0, 1, 0)
    conversation.call("tools/call", retry, result=text("done"))
    assert counts(described(conversation).usage[0]) == (2, 1, 0, 1)


def test_listings_are_masked_and_leave_out_a_list_that_was_not_read():
    conversation = Conversation(tools=TOOLS, resources=[])
    conversation.call("resources/templates/list", error={"code": -32603, "message": "down"})
    listings = described(conversation).listings
    assert {kind: list(items) for kind, items in listings.items()} == {
        "tool": ["get", "erase"],
        "prompt": [],
        "resource": [],
    }
    assert listings["tool"]["erase"]["description"] == "needs ***"
    assert "icons" not in listings["tool"]["get"]


def test_one_familiar_error_does_not_make_an_sdk():
    conversation = Conversation()
    conversation.call("no/such", error={"code": -32601, "message": "Method not found", "data": "no/such"})
    assert described(conversation).sdk == ""
    conversation.call("tools/call", error={"code": -32602, "message": "Invalid request parameters", "data": ""})
    assert described(conversation).sdk == "the Python SDK"


def test_only_a_fault_of_that_sdk_and_transport_is_put_down_to_it():
    def blamed(name, **members):
        return bool(sdks.fault_behind(result("handshake/unsupported-version", **members), name))

    assert blamed("the TypeScript SDK 2")
    assert not blamed("the TypeScript SDK 2", transport="http")
    assert not blamed("the TypeScript SDK 2", outcome="passed")
    assert not blamed("the Python SDK")
    assert sdks.fault_behind(result("http/origin-null", explained_by="http/origin"), "the Go SDK").workaround
    assert not sdks.fault_behind(result("http/origin-null"), "the Go SDK")


@pytest.mark.parametrize("sdk", sdks.known()["sdks"], ids=lambda sdk: sdk["name"])
def test_each_fault_of_an_sdk_is_in_the_baseline_of_a_real_server(sdk):
    for fault in sdk["faults"]:
        baseline = Baseline.load(Path(__file__).parents[1] / "interop/baselines" / f"{fault['seen_in']}.yaml")
        assert set(fault["checks"]) <= {entry.check for entry in baseline.entries}


def test_the_data_files_name_real_checks_and_requirements():
    assert set(sdks.known()["elicited_by"]) <= {check.id for check in catalog.bundled()}
    assert set().union(*impact.groups().values()) - ledger().keys() == set()
