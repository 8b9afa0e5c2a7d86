"""A soak check that finds nothing wrong passes."""

from mcp_conformance.reports.model import Outcome
from tests.judging import judge_plant
from tests.planted.valid_variants.soak import cache_fills_once_and_idle_sessions_expire as healthy


def test_a_server_that_closes_its_descriptors_passes():
    [result] = judge_plant(healthy, ["soak/session-descriptors"], traffic_sources=[])
    assert result.outcome is Outcome.PASSED
