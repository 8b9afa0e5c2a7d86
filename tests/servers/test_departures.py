"""A server that exits after a client has left gets one finding, and the requests that met the exit get none."""

import time

import pytest

from mcp_conformance.reports.model import Outcome
from tests.judging import checks_of, findings, judge_plant
from tests.planted.harness import plants_of, valid_variant

SESSIONS = "2025-11-25"


@valid_variant(revision=SESSIONS, launched=True)
@valid_variant(revision=SESSIONS, launched=True, transport="sse", name="over_sse")
def a_timer_outlives_its_session(server):
    server.add_tool("slow", lambda call: time.sleep(0.4) or {"content": []})

    # It repeats, or a session that a busy machine keeps open past the first tick would end without harm.
    @server.on_request("notifications/initialized")
    def start_timer(request):
        server.later(0.3, lambda: start_timer(request) if request.session in server.sessions else server.crash(7))


@pytest.mark.parametrize("transport", ["http", pytest.param("sse", marks=pytest.mark.slow)])
def test_the_exit_is_traced_to_the_departure(transport):
    name = {"http": "a_timer_outlives_its_session", "sse": "over_sse"}[transport]
    [plant] = [each for each in plants_of(__name__) if each.name == name]
    checks = [
        *checks_of("setup"),
        *checks_of("sessions"),
        "tools/list",
        "errors/requests-answered",
        "isolation/leaving",
    ]
    results = judge_plant(plant, checks, traffic_sources=[])
    [finding] = findings(results)
    assert finding.startswith("error setup/testable")
    assert "shortly after a client" in finding
    assert "exited with status 7" in finding
    assert [each.outcome for each in results if each.id == "tools/list"] == [Outcome.PASSED]
