import subprocess
import sys
from contextlib import nullcontext

import pytest

from mcp_conformance.reference.protocol import SUBSCRIPTION_ID
from tests.reference.wire import INITIALIZED, connect, initialize, request, run, stateless, talk

SERVER = [sys.executable, "-m", "mcp_conformance.reference"]


def test_bad_lines_are_refused_and_survived():
    lines = [b"{", b'"\xff"', b"NaN", b"[" * 100_000, b"[]", request("ping", None), request(7), b"", request("ping")]
    *refusals, pong = talk(SERVER, *lines)
    assert [refusal["error"]["code"] for refusal in refusals] == [-32700] * 4 + [-32600] * 3
    assert pong["result"] == {}


def test_what_is_in_flight_is_answered_before_exit():
    [reply] = talk(SERVER, stateless("tools/call", name="test_slow", arguments={"seconds": 0.05}))
    assert reply["result"]["content"]


def test_a_cancelled_call_gets_no_reply():
    cancel = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}
    replies = talk(SERVER, stateless("tools/call", name="test_slow"), cancel, stateless("tools/list", 2))
    assert [reply["id"] for reply in replies] == [2]


def test_a_listener_gets_only_what_it_asked_for_and_a_graceful_end():
    listen = stateless("subscriptions/listen", "L", notifications={"resourcesListChanged": True})
    messages = talk(SERVER, listen, stateless("tools/call", name="test_trigger_resource_change"))
    assert [message.get("method", message.get("id")) for message in messages] == [
        "notifications/subscriptions/acknowledged",
        "notifications/resources/list_changed",
        1,
        "notifications/cancelled",
        "L",
    ]
    assert messages[1]["params"]["_meta"] == {SUBSCRIPTION_ID: "L"}


@pytest.mark.parametrize(("revision", "shape"), [("2025-03-26", list), ("2025-06-18", dict)])
def test_only_one_revision_has_batches(revision, shape):
    _, reply = talk(SERVER, initialize(revision), [INITIALIZED, request("ping"), request("ping", 2)])
    assert isinstance(reply, shape)


def test_revisions_can_be_limited():
    probes = [stateless("server/discover"), initialize("2025-11-25")]
    refused, agreed = talk([*SERVER, "--revisions", "2025-03-26"], *probes)
    assert (refused["error"]["code"], agreed["result"]["protocolVersion"]) == (-32601, "2025-03-26")
    found, refused = talk([*SERVER, "--revisions", "2026-07-28"], *probes)
    assert found["result"]["supportedVersions"] == ["2026-07-28"]
    assert "2026-07-28" in refused["error"]["message"]
    assert b"unknown revision '1999'" in run([*SERVER, "--revisions", "1999"]).stderr


def test_state_is_good_in_another_process():
    call = {"name": "test_input_required_result_request_state", "declares": {"elicitation": {}}}
    [asked] = talk(SERVER, stateless("tools/call", **call))
    retry = {"requestState": asked["result"]["requestState"], "inputResponses": {"confirm": {"action": "decline"}}}
    [done] = talk(SERVER, stateless("tools/call", **call, **retry))
    assert done["result"]["resultType"] == "complete"


def test_stdio_imports_no_http_modules():
    imports = run([sys.executable, "-X", "importtime", *SERVER[1:]]).stderr
    assert b"reference.stdio" in imports
    assert b"http.server" not in imports


def test_the_http_command_prints_its_url():
    with subprocess.Popen([*SERVER, "--http", "0"], stderr=subprocess.PIPE, text=True) as process:
        try:
            with connect(nullcontext(process.stderr.readline().strip())) as http:
                assert http.code(stateless("server/discover")) == (200, None)
        finally:
            process.kill()
