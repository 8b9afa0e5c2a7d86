"""Every check is seen to fail on a planted fault, and one fault gives few findings."""

import re
from statistics import median

import pytest

from mcp_conformance.reports.model import Outcome
from mcp_conformance.servers import catalog
from tests.judging import FINDINGS, TRIALS, checks_of, findings, judge_plant
from tests.planted.harness import FAULTS

# A fault that withholds an answer costs this much.
REPLY_TIMEOUT = 1.5
# A port of the planted server, a time or a generated id.
UNSTABLE = re.compile(r":\d{5}\b|\d\d:\d\d:\d\d|\d\.\d+ s\b|[0-9a-f]{8}-[0-9a-f]{4}-")
RULES = {check.id for check in catalog.rules()}


def first_for_each_check():
    firsts = {}
    for fault in FAULTS:
        for check in fault.checks:
            firsts.setdefault(check, fault)
    return firsts


def misses(fault, result):
    """The ways in which a check's result is not the intended finding."""
    is_first = result.id == fault.checks[0]
    outcomes = [fault.outcome] if is_first and fault.outcome else [Outcome.FAILED, Outcome.WARNED]
    wrong = [f"the outcome is not {' or '.join(outcomes)}"] * (result.outcome not in outcomes)
    wrong += [f"the message lacks {name!r}" for name in fault.names if is_first and name not in result.message]
    wrong += [f"the offender {name!r} differs from run to run" for name in result.offenders if UNSTABLE.search(name)]
    return [f"{result.id}: {text}: {result.outcome}: {result.message}" for text in wrong]


def result_of(check, results):
    """The gravest, where a fault's settings add a second revision."""
    own = [each for each in results if each.id == check] or pytest.fail("\n".join(findings(results)))
    return max(own, key=lambda each: each.outcome in FINDINGS)


def test_every_check_has_a_planted_fault():
    assert set(first_for_each_check()) == {check.id for check in catalog.bundled()}


def with_further_ones_slow():
    firsts = set(first_for_each_check().values())
    return [pytest.param(fault, marks=[] if fault in firsts else pytest.mark.slow) for fault in FAULTS]


@pytest.mark.parametrize("fault", with_further_ones_slow(), ids=lambda fault: fault.id)
def test_its_check_catches_it_when_run_alone(fault):
    for check in fault.checks:
        # A rule needs traffic. That of its own area is usually enough, and much quicker than all.
        traffic_sources = [TRIALS, *checks_of(check.partition("/")[0])]
        result = result_of(
            check, judge_plant(fault, [check], traffic_sources=traffic_sources, reply_timeout=REPLY_TIMEOUT)
        )
        if result.outcome not in FINDINGS and check in RULES:
            result = result_of(check, judge_plant(fault, [check], reply_timeout=REPLY_TIMEOUT))
        assert misses(fault, result) == []


@pytest.fixture(scope="module")
def counts():
    seen = []
    yield seen
    if len(seen) > 50:
        assert median(seen) == 1


# In a whole run, these break their feature before their own check runs. Other checks fail, and quote the refusal.
BLOCK_THEIR_OWN_CHECK = {
    "open_flow_locks_its_tool": 'tools/call quote got error -32603 "Busy"',  # earlier checks leave a flow open
    "task_is_tied_to_its_socket": "tasks/get: got error -32602",  # the main connection has many sockets
}


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.id)
def test_a_whole_run_gives_the_intended_finding_and_few_others(fault, counts, record_property):
    results = judge_plant(fault, reply_timeout=REPLY_TIMEOUT)
    found = findings(each for each in results if each.id != "setup/start")
    counts.append(len(found))
    record_property("findings", len(found))
    if refusal := BLOCK_THEIR_OWN_CHECK.get(fault.name):
        assert [each for each in results if each.outcome is Outcome.FAILED and refusal in each.message], found
    else:
        assert misses(fault, result_of(fault.checks[0], results)) == []
    assert 1 <= len(found) <= 5, "\n".join(found)
    assert not [each.message for each in results if each.outcome is Outcome.ERROR and "itself failed" in each.message]
