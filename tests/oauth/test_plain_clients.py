"""The OAuth of a client that does not follow the official contract."""

import pytest

from mcp_conformance.clients import catalog
from mcp_conformance.reference.client.oauth import Authorizer
from tests.oauth.harness import CHECKS, OURS, findings, judge_plain
from tests.oauth.plants import FAULTS, NEW, OLD, REFERENCE, Plant

CODE_FLOW = "client/authorization/code-flow"
DRIVERS = [*OURS, *catalog.traffic_only()]


def test_it_gets_no_401_unless_the_user_allows_it():
    statuses = []

    class Watching(Authorizer):
        def handle(self, status, challenge):
            statuses.append(status)
            return super().handle(status, challenge)

    result = judge_plain(Plant(Watching), OURS, DRIVERS)[CODE_FLOW]
    assert (result.outcome, "--mcp-client-oauth" in result.message) == ("skipped", True)
    assert set(statuses) == {200}


def test_it_is_judged_where_the_user_allows_it():
    assert judge_plain(REFERENCE, [CHECKS[CODE_FLOW]], client_oauth=True)[CODE_FLOW].outcome == "passed"


@pytest.mark.slow
@pytest.mark.parametrize("revision", [NEW, OLD])
def test_the_reference_has_no_finding(revision):
    assert findings(judge_plain(Plant(Authorizer, revision=revision), OURS, DRIVERS, client_oauth=True)) == {}


@pytest.mark.slow
def test_a_fault_that_only_an_official_deployment_shows_is_caught():
    plant = next(plant for plant in FAULTS if plant.deployments == ("auth/iss-supported-missing",))
    assert plant.check in findings(judge_plain(plant, [CHECKS[plant.check]], DRIVERS, client_oauth=True))
