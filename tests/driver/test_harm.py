"""A call that may write is sent once, and a tool that was ever marked as destructive is not called."""

import time

import pytest

from mcp_conformance.servers.scenario import loader
from tests.judging import TRIALS, checks_of, findings, judge, target_for
from tests.planted.harness import DROP, Response, error, serve

DONE = {"content": [{"type": "text", "text": "Done."}]}
CHARGE = "scenarios: [{id: charge, steps: [{send: tools/call, params: {name: charge}}]}]"


@pytest.mark.parametrize("revision", ["2025-11-25", "2026-07-28"])
@pytest.mark.parametrize("mishap", [DROP, Response(503), Response(429)], ids=["broken", "503", "429"])
def test_a_write_whose_request_fails_is_reported_and_not_repeated(tmp_path, revision, mishap):
    arrived = []

    def shop(server):
        server.add_tool("charge", DONE, annotations=None)

        @server.on_http_request()
        def _(http):
            if b'"charge"' in http.body:
                arrived.append(http)
                return mishap

    (file := tmp_path / "mine.yaml").write_text(CHARGE)
    with serve(shop, "http", speaks=(revision,)) as url:
        [result] = judge(target_for(url), loader.users([file], set()).scenarios)
    assert len(arrived) == 1
    assert result.outcome in ("failed", "error")
    assert "charge" in result.message


@pytest.mark.parametrize("marked_in", ["2025-11-25", "2026-07-28"])
def test_a_destructive_hint_in_one_revision_holds_for_all(marked_in):
    calls = []

    def contradicts_itself(server):
        server.tools.clear()
        server.add_tool("wipe", lambda call: calls.append(call) or DONE)

        @server.on_listed("wipe")
        def _(entry, request):
            entry["annotations"]["destructiveHint"] = request.revision == marked_in

    with serve(contradicts_itself, "http", speaks=("2025-11-25", "2026-07-28")) as url:
        judge(target_for(url), [TRIALS, *checks_of("tools")], traffic_sources=[])
    assert calls == []


def test_a_fault_that_a_harmful_check_provokes_is_found_at_high_latency_too():
    def wedged_by_a_notification(server):
        server.on_http_request()(lambda: time.sleep(0.04))

        @server.on_request()
        def _(request):
            wedged = request.session_state.pop("wedged", False) if "id" in request else False
            request.session_state["wedged"] = request.method == "no/such-method" or request.session_state.get("wedged")
            return error(-32603) if wedged else None

    checks = ["messages/unknown-notifications", "messages/roots-changed", "errors/parse-error"]
    with serve(wedged_by_a_notification, "http", speaks=("2025-11-25",)) as url:
        [finding] = findings(judge(target_for(url), checks))
    assert "messages/unknown-notifications" in finding
