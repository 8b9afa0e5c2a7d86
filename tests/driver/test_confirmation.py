"""A miss among overlapping checks is confirmed alone before it counts."""

import itertools

import pytest

from mcp_conformance.reports.model import Outcome
from tests.judging import judge, target_for
from tests.planted.harness import Response, error, result, serve

UNKNOWN = "no/such-method"


def unknown_method_check(answer, times):
    """`answer` is a response, or an HTTP status."""

    def install(server):
        turns = itertools.count()
        if isinstance(answer, int):
            server.on_http_request()(
                lambda http: Response(answer) if UNKNOWN.encode() in http.body and next(turns) < times else None
            )
        else:
            server.on_request(UNKNOWN)(lambda: answer if next(turns) < times else None)

    with serve(install, "http", speaks=("2026-07-28",)) as url:
        [found] = judge(target_for(url), ["errors/unknown-method"], traffic_sources=[])
    return found


@pytest.mark.parametrize("refusal", [error(-32000, "Busy"), 502], ids=["error", "status"])
def test_a_refusal_that_does_not_come_again_is_taken_for_load(refusal):
    assert unknown_method_check(refusal, times=1).outcome is Outcome.PASSED


@pytest.mark.parametrize("mistake", [error(-32602), result({})], ids=["blames the request", "result"])
def test_any_other_miss_that_does_not_come_again_is_reported_as_such(mistake):
    found = unknown_method_check(mistake, times=1)
    assert found.outcome is Outcome.FAILED
    assert "passed when it ran again alone" in found.message


def test_a_refusal_that_comes_again_stands():
    found = unknown_method_check(error(-32000, "Busy"), times=1000)
    assert found.outcome is Outcome.FAILED
    assert "-32000" in found.message
    assert "ran again alone" not in found.message
