"""Every check is seen to fail on a planted fault, and one fault gives few findings."""

from statistics import median

import pytest

from mcp_conformance.checks.check import CheckResult
from mcp_conformance.reports.model import Outcome
from mcp_conformance.servers import catalog
from mcp_conformance.servers.active import ActiveCheck
from mcp_conformance.servers.finders.trials import all_trials
from tests.judging import findings, judge_plant
from tests.planted.harness import FAULTS

# A fault that withholds an answer costs this much.
REPLY_TIMEOUT = 1.5
CAUGHT = (Outcome.FAILED, Outcome.WARNED)
# The limits of the suite are no requirement on a server, so going past one is an error.
CAUGHT_AS_ERROR = {"messages/within-limits", "setup/testable"}
RULES = {check.id for check in catalog.rules()}


class Trials(ActiveCheck):
    async def run(self, context):
        await context.once(all_trials)
        return CheckResult(Outcome.PASSED)


TRIALS = Trials(id="trials", title="Tries each tool, prompt and resource")


def first_for_each_check():
    firsts = {}
    for fault in FAULTS:
        for check in fault.checks:
            firsts.setdefault(check, fault)
    return firsts


def missed(fault, results):
    caught = {each.id for each in results if each.outcome in CAUGHT}
    caught |= {each.id for each in results if each.outcome is Outcome.ERROR} & CAUGHT_AS_ERROR
    return [f"{each.id}: {each.outcome}: {each.message}" for each in results if each.id in set(fault.checks) - caught]


def test_every_check_has_a_planted_fault():
    assert set(first_for_each_check()) == {check.id for check in catalog.bundled()}


def with_further_ones_slow():
    firsts = set(first_for_each_check().values())
    return [pytest.param(fault, marks=[] if fault in firsts else pytest.mark.slow) for fault in FAULTS]


@pytest.mark.parametrize("fault", with_further_ones_slow(), ids=lambda fault: fault.id)
def test_its_check_catches_it_when_run_alone(fault):
    for check in fault.checks:
        # A rule needs traffic. That of its own area is usually enough, and much quicker than all.
        nearby = [each for each in catalog.bundled() if each.id.startswith(check.partition("/")[0] + "/")]
        results = judge_plant(fault, [check], drivers=[TRIALS, *nearby], reply_timeout=REPLY_TIMEOUT)
        if missed(fault, results) and check in RULES:
            results = judge_plant(fault, [check], reply_timeout=REPLY_TIMEOUT)
        assert [each.id for each in results if each.id != "setup/start"] == [check], findings(results)
        assert not missed(fault, results)


@pytest.fixture(scope="module")
def counts():
    seen = []
    yield seen
    if len(seen) > 50:
        assert median(seen) == 1


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.id)
def test_a_whole_run_gives_few_findings(fault, counts, record_property):
    results = judge_plant(fault, reply_timeout=REPLY_TIMEOUT)
    found = findings(each for each in results if each.id != "setup/start")
    counts.append(len(found))
    record_property("findings", len(found))
    assert 1 <= len(found) <= 5, "\n".join(found)
    assert not [each.message for each in results if each.outcome is Outcome.ERROR and "itself failed" in each.message]
