"""A server gets the same findings however slow it is, and whatever limits its traffic."""

from functools import cache

import pytest

from mcp_conformance.reports.model import PROBLEMS, Outcome
from tests.invariance import conditions
from tests.judging import TRIALS, checks_of, judge, target_for
from tests.planted.harness import FAULTS, serve

IN_THE_SERVER = [
    conditions.latency,
    conditions.cold_start,
    conditions.rate_limit_by_status,
    conditions.rate_limit_as_forbidden,
    conditions.rate_limit_as_error,
    conditions.rate_limit_as_tool_result,
    conditions.connection_limit,
    conditions.expiring_sessions,
]
NGINX = {"nginx": "", "nginx_limit_req": "limit_req zone=requests burst=20 nodelay;"}
NGINX["nginx_limit_conn"] = "limit_conn connections 4;"
CONDITIONS = [condition.__name__ for condition in IN_THE_SERVER] + list(NGINX)
SAMPLE = [
    "errors/unknown-method",
    "prompts/list",
    "messages/any-id",
    "tools/invalid-arguments-refused",
    "headers/mismatch-error",
    "pagination/no-duplicates",
    "input-required/retry-completes",
]


def run(condition=None, fault=None, area=None):
    def install(server):
        for plant in filter(None, [getattr(conditions, condition or "", None), fault]):
            plant(server)

    checks = [*checks_of(area), *checks_of("setup")] if area else None
    revisions = (fault.revision,) if fault else ()
    options = {"traffic_sources": [TRIALS, *checks] if area else None, "revisions": revisions}
    with serve(install, "http", speaks=fault.speaks if fault else ("2025-11-25", "2026-07-28")) as url:
        if condition not in NGINX:
            return judge(target_for(url), checks, **options)
        with conditions.behind_nginx(url, NGINX[condition]) as front:
            return judge(target_for(front), checks, **options)


def problems(results):
    return {(each.id, each.revision, each.outcome): each.message for each in results if each.outcome in PROBLEMS}


def passes(results):
    return {(each.id, each.revision) for each in results if each.outcome is Outcome.PASSED}


undisturbed = cache(run)


@pytest.mark.slow
@pytest.mark.parametrize("condition", CONDITIONS)
def test_the_reference_server_passes(condition):
    results, expected = run(condition), passes(undisturbed())
    assert problems(results) == {}
    assert len(passes(results)) >= 0.95 * len(expected), sorted(expected - passes(results))


def sampled_faults():
    firsts = [
        next((each for each in FAULTS if each.checks[0] == name and each.transport == "http"), None) for name in SAMPLE
    ]
    assert None not in firsts
    quick = {(firsts[0], "rate_limit_as_error"), (firsts[0], "connection_limit"), (firsts[1], "rate_limit_by_status")}
    return [
        pytest.param(fault, name, id=f"{fault.id}-{name}", marks=[] if (fault, name) in quick else pytest.mark.slow)
        for fault in firsts
        for name in CONDITIONS
    ]


@pytest.mark.parametrize(("fault", "condition"), sampled_faults())
def test_a_fault_gives_the_same_findings(fault, condition):
    area = fault.checks[0].partition("/")[0]
    expected, found = problems(undisturbed(None, fault, area)), problems(run(condition, fault, area))
    assert expected
    assert found.keys() == expected.keys(), found
