"""Each check of a client's OAuth passes on a right client, and names the cause on a faulty one."""

import re
from urllib.parse import urlencode

import pytest

from mcp_conformance.clients import catalog
from mcp_conformance.clients.oauth import resource
from mcp_conformance.reference.client.oauth import Authorizer
from mcp_conformance.reference.client.web import Http
from mcp_conformance.reports.verdict import CLIENT_SCENARIOS
from mcp_conformance.wire.oauth import FORM
from tests.oauth.harness import ALL_TRAFFIC_SOURCES, CHECKS, OURS, findings, in_deployment, judge
from tests.oauth.plants import FAULTS, MARCH, NEW, OFFICIAL_FAULTS, OLD, REFERENCE, VARIANTS, Plant


def each(plants):
    return pytest.mark.parametrize("plant", plants, ids=lambda plant: f"{plant.name}-{plant.check.rpartition('/')[2]}")


@pytest.fixture
def no_waits(monkeypatch):
    """A short-lived token then expires only at the server."""
    monkeypatch.setattr(resource.ProtectedResource, "delay", lambda self, request: 0)


def test_every_check_has_a_fault():
    assert {check.id for check in OURS} == {plant.check for plant in FAULTS}


def test_the_scored_scenarios_are_the_official_number():
    counts = {name: sum(name in check.revisions for check in catalog.official()) for name in CLIENT_SCENARIOS}
    assert counts == CLIENT_SCENARIOS


@pytest.mark.usefixtures("no_waits")
def test_the_reference_client_passes_every_check():
    runs = [judge(REFERENCE, OURS, ALL_TRAFFIC_SOURCES, revision) for revision in (NEW, OLD, "2025-06-18", MARCH)]
    assert list(map(findings, runs)) == [{}] * 4
    assert {name for run in runs for name, result in run.items() if result.outcome == "passed"} == set(runs[0])
    assert [name for run in runs[:2] for name, result in run.items() if result.outcome == "untested"] == []


@pytest.mark.slow
@pytest.mark.parametrize("revision", CLIENT_SCENARIOS)
def test_the_other_rules_find_nothing_in_these_flows(revision):
    traffic_sources = [*catalog.official(), *ALL_TRAFFIC_SOURCES]
    assert findings(judge(REFERENCE, catalog.rules(), traffic_sources, revision)) == {}


@each(FAULTS)
def test_a_fault_is_caught(plant):
    result = judge(plant, [CHECKS[plant.check]], map(in_deployment, plant.deployments))[plant.check]
    assert result.outcome == plant.outcome, result.message
    assert plant.names in result.message


@pytest.mark.parametrize(("name", "hurts"), [("iss-verified", "security"), ("step-up", "users of valid servers")])
def test_a_finding_says_whom_it_hurts(name, hurts):
    plant = next(plant for plant in FAULTS if plant.check.endswith(f"/{name}"))
    assert judge(plant, [CHECKS[plant.check]], map(in_deployment, plant.deployments))[plant.check].hurts == hurts


@pytest.mark.slow
@pytest.mark.usefixtures("no_waits")
@each(FAULTS)
def test_a_whole_run_finds_a_fault_and_little_else(plant):
    results = judge(plant, OURS, ALL_TRAFFIC_SOURCES)
    found = findings({name: result for name, result in results.items() if not result.explained_by})
    assert results[plant.check].outcome == plant.outcome
    assert len(found) <= 3, found


@pytest.mark.parametrize("revision", CLIENT_SCENARIOS)
def test_the_reference_client_gets_full_marks(revision):
    results = judge(REFERENCE, [check for check in catalog.official() if revision in check.revisions], (), revision)
    assert [result.outcome for result in results.values()] == ["passed"] * CLIENT_SCENARIOS[revision]


def test_the_official_scenarios_allow_what_their_namesakes_do():
    class Careless(Http):
        def __init__(self, url, *others):
            super().__init__(url + "/", *others)

        def send(self, message):
            super().send(message | {"id": str(message["id"])} if "id" in message else message)

    class RegistersWithAForm(Authorizer):
        def register(self):
            form = urlencode(self.client_metadata(), doseq=True)
            return self.fetch("POST", self.metadata["registration_endpoint"], {"Content-Type": FORM}, form)

    elicitation = CHECKS["client/official/elicitation-sep1034-client-defaults"]
    assert findings(judge(Plant(Careless), [elicitation], revision=OLD)) == {}
    assert findings(judge(Plant(RegistersWithAForm), [CHECKS["client/official/auth/metadata-default"]])) == {}


@each(OFFICIAL_FAULTS)
def test_an_official_scenario_names_the_official_check(plant):
    wanted = [(f"client/official/{name}", check) for name, _, check in (miss.partition(":") for miss in plant.misses)]
    results = judge(plant, list({CHECKS[name]: None for name, _ in wanted}))
    for name, check in wanted:
        assert (results[name].outcome, check in results[name].offenders) == (plant.outcome, True), results[name].message


@pytest.mark.usefixtures("no_waits")
@each(VARIANTS)
def test_a_valid_variant_breaks_no_rule(plant):
    names = ("short-lived-tokens", "resource-of-other-path", "auth/metadata-var2", "auth/offline-access-scope")
    assert findings(judge(plant, [check for check in OURS if check.reads_traffic], map(in_deployment, names))) == {}


@pytest.mark.slow
@pytest.mark.parametrize("revision", [NEW, OLD])
@each(VARIANTS)
def test_a_valid_variant_has_no_finding_in_a_whole_run(plant, revision):
    assert findings(judge(plant, OURS, ALL_TRAFFIC_SOURCES, revision)) == {}


@pytest.mark.slow
def test_a_client_that_refreshes_only_by_its_clock_is_seen_to_refresh():
    class RefreshesOnlyOnTime(Authorizer):
        def handle(self, status, header):
            self.tokens = {} if status == 401 else self.tokens
            return super().handle(status, header)

    check = CHECKS["client/authorization/refresh-token"]
    for deployment, outcome in (("revoked-tokens", "skipped"), ("short-lived-tokens", "passed")):
        assert judge(Plant(RefreshesOnlyOnTime), [check], [in_deployment(deployment)])[check.id].outcome == outcome


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("ShowsItsVerifier", "code_verifier=***"),
        ("AuthenticatesTwice", "client_secret=***"),
        ("WidensTheScopeOnRefresh", "refresh_token=***"),
    ],
)
def test_the_evidence_hides_secrets(name, shown):
    plant = next(plant for plant in FAULTS if plant.name == name)
    result = judge(plant, [CHECKS[plant.check]], map(in_deployment, plant.deployments))[plant.check]
    text = "\n".join(line.text for line in result.exchange)
    assert shown in text
    assert re.findall(r"test-(?:code|token|secret|refresh)-\w+|Basic \w+", text) == []


@pytest.mark.slow
def test_a_client_that_authorizes_for_ever_is_stopped_and_judged():
    class NeverSendsItsToken(Authorizer):
        max_attempts = 10_000

        def headers(self):
            return {}

    found = findings(judge(Plant(NeverSendsItsToken), OURS, [in_deployment("auth/metadata-default")]))
    assert "more than 500 messages" in found["client/authorization/code-flow"]
    assert "no Authorization header" in found["client/authorization/token-header"]


def test_a_client_without_oauth_is_skipped_and_earns_no_point():
    class HasNoOauth(Authorizer):
        def handle(self, status, header):
            return False

    official = [check for check in ALL_TRAFFIC_SOURCES if check.is_official]
    results = judge(Plant(HasNoOauth), [*OURS, *official], ALL_TRAFFIC_SOURCES)
    assert {results[check.id].outcome for check in OURS} == {"skipped"}
    assert {results[check.id].outcome for check in official} == {"failed"}


@pytest.mark.parametrize("revision", CLIENT_SCENARIOS)
def test_a_client_that_sends_nothing_passes_nothing(revision):
    class Silent(Plant):
        def run(self, url, environment, show):
            return 0

    official = [check for check in [*catalog.official(), *catalog.unscored()] if revision in check.revisions]
    results = judge(Silent(Authorizer), [*OURS, *official], revision=revision)
    assert {results[check.id].outcome for check in official if "sep-2640" not in check.id} == {"failed"}
    assert {result.outcome for result in results.values()} <= {"failed", "untested", "skipped"}
    assert {results[check.id].outcome for check in OURS} <= {"untested", "skipped"}
