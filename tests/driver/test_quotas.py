"""A limit that waiting does not end gives no pass, and no finding about the requests that it refused."""

import itertools

import pytest

from mcp_conformance.reports.model import Outcome
from tests.driver.test_limits import tool_error
from tests.judging import TRIALS, checks_of, findings, judge, judge_plant, target_for
from tests.planted.harness import Response, error, plants_of, result, serve, valid_variant

CHECKS = [*checks_of("prompts"), *checks_of("errors"), "setup/testable"]
REFUSALS = {"error": error(1, "No credits"), "invalid params": error(-32602, "No credits"), "403": 403}


def quota(refusal, served):
    def install(server):
        turns = itertools.count()
        if isinstance(refusal, int):
            server.on_http_request()(lambda: Response(refusal) if next(turns) >= served else None)
        else:
            server.on_request()(lambda: refusal if next(turns) >= served else None)

    return install


@pytest.mark.parametrize("revision", ["2025-11-25", "2026-07-28"])
@pytest.mark.parametrize("name", REFUSALS)
def test_a_quota_that_runs_out_is_one_error(name, revision):
    with serve(quota(REFUSALS[name], served=25), "http", speaks=(revision,)) as url:
        found = findings(judge(target_for(url), CHECKS, traffic_sources=[TRIALS], reply_timeout=1))
    assert len(found) == 1, found
    assert found[0].startswith("error setup/testable")
    assert "were not served" in found[0]


@valid_variant(transport="stdio", revision="2026-07-28")
def each_process_has_a_quota(server):
    quota(REFUSALS["error"], served=60)(server)


def test_a_process_that_has_used_up_its_quota_is_replaced():
    [plant] = plants_of(__name__)
    results = judge_plant(plant, CHECKS, traffic_sources=[TRIALS], reply_timeout=1)
    assert findings(results) == []
    assert {each.id: each.outcome for each in results}["prompts/unknown-prompt"] is Outcome.PASSED


@pytest.mark.parametrize(
    "refusal", [error(-32603, "Pool exhausted"), result(tool_error("Pool exhausted"))], ids=["error", "isError"]
)
def test_a_tool_that_stops_working_is_named_as_a_possible_leak(refusal):
    def install(server):
        server.tools.clear()
        server.add_tool("query")
        calls = itertools.count()
        server.on_request("tools/call")(
            lambda request: refusal if request.name == "query" and next(calls) > 1 else None
        )

    notes = []
    with serve(install, "http", speaks=("2026-07-28",)) as url:
        checks = [*checks_of("statelessness"), "setup/testable"]
        results = judge(
            target_for(url),
            checks,
            traffic_sources=[TRIALS],
            reply_timeout=1,
            inspect=lambda run: notes.extend(run.contexts["2026-07-28"].notes),
        )
    assert findings(results) == []
    assert [note for note in notes if "tools/call query worked at first" in note and "Pool exhausted" in note]


def test_a_list_whose_later_page_met_a_quota_names_the_refusal():
    def install(server):
        pages = itertools.count()
        server.on_result("prompts/list")(lambda found: found | {"nextCursor": "second"})
        server.on_request("prompts/list")(lambda: REFUSALS["error"] if next(pages) else None)

    with serve(install, "http", speaks=("2026-07-28",)) as url:
        [found] = judge(target_for(url), ["setup/testable"], traffic_sources=[], reply_timeout=1)
    assert found.outcome is Outcome.ERROR
    assert "prompts/list could not be read whole" in found.message
    assert "No credits" in found.message
