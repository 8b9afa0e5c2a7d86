"""Verdicts of the protocol's checks that one planted fault cannot state."""

import pytest

from mcp_conformance.reports.model import Outcome
from tests.judging import TRIALS, checks_of, findings, judge_plant
from tests.planted.harness import FAULTS, VALID_VARIANTS, Response, fault


def planted(name):
    return next(each for each in FAULTS if each.name == name)


@pytest.mark.parametrize("name", ["splits_at_any_line_separator", "each_read_is_taken_for_whole_lines"])
def test_a_reader_that_splits_in_the_wrong_place_gets_one_finding(name):
    checks = checks_of("stdio") + checks_of("messages")
    [finding] = findings(judge_plant(planted(name), checks, traffic_sources=[TRIALS, *checks]))
    assert finding.startswith("failed stdio/reads-lines")


@pytest.mark.parametrize(("variable", "outcome"), [("NOTES_TOKEN", Outcome.FAILED), ("NOTES_MODE", Outcome.PASSED)])
def test_a_log_is_compared_with_the_secrets_in_the_servers_environment(variable, outcome, monkeypatch):
    monkeypatch.setenv(variable, "plain-words-that-look-harmless")
    variant = next(each for each in VALID_VARIANTS if each.name == "logs_its_settings")
    [result] = judge_plant(variant, ["logging/no-credentials"], traffic_sources=checks_of("logging"))
    assert result.outcome is outcome
    assert "plain-words" not in result.message


@fault("errors/unknown-method", revision="2025-03-26")
def refuses_any_body_with_an_unknown_method(server):
    server.on_http_request()(lambda http: Response(400, {}, b"Unsupported") if b"no/such-method" in http.body else None)


def test_batches_are_not_blamed_for_an_unknown_method_that_is_refused_alone_too():
    [result] = judge_plant(refuses_any_body_with_an_unknown_method, ["messages/batch"])
    assert result.outcome is Outcome.UNTESTED
    assert "valid requests in a batch are answered" in result.message
