"""Each check of clients is seen to catch a fault, and to pass a right client."""

import pytest

from mcp_conformance.clients import catalog
from mcp_conformance.reference.client import tasks
from mcp_conformance.reports.model import Outcome
from mcp_conformance.spec.revisions import REVISIONS
from tests.clients import valid_variants  # noqa: F401 (it registers them)
from tests.clients.harness import NEW, OLD, VALID_VARIANTS, Plant, judge_plant, load_faults
from tests.judging import findings

FAULTS = load_faults()
CHECKS = [check for check in catalog.bundled() if "/authorization/" not in check.id]
# They wait for seconds, whatever the client does.
WAITING = {
    "client/sse/resumes",
    "client/sse/own-stream",
    *(check.id for check in CHECKS if getattr(check, "slow", False)),
}


def cases(plants, is_slow):
    return [
        pytest.param(
            plant, id=f"{plant.name}-{plant.check or plant.revision}", marks=[pytest.mark.slow] * is_slow(plant)
        )
        for plant in plants
    ]


def test_every_check_has_a_fault():
    assert {check.id for check in CHECKS} == {plant.check for plant in FAULTS}


@pytest.mark.parametrize("plant", cases(FAULTS, lambda plant: plant.quiet == 2 or plant.timeout < 30))
def test_a_fault_is_caught_and_named(plant):
    [result] = judge_plant(plant, [plant.check])
    assert result.outcome == plant.outcome, result.message
    assert plant.names in result.message


def test_a_status_that_is_always_1_does_not_pass_for_reporting_an_error():
    plant = Plant(changes={tasks.run: lambda original, *arguments: original(*arguments) or 1})
    [result] = judge_plant(plant, ["client/basics/exit-on-error"])
    assert (result.outcome, result.message) == (Outcome.UNTESTED, "the client exited with status 1 after a result too")


def test_a_client_that_closes_its_get_stream_need_not_answer_on_it():
    plant = next(each for each in VALID_VARIANTS if each.name == "closes_its_get_stream_at_once")
    [result] = judge_plant(plant, ["client/requests/listening-stream"])
    assert result.outcome is Outcome.SKIPPED


@pytest.mark.parametrize("over", ["http", "contract", "stdio"])
def test_the_reference_passes(over):
    results = judge_plant(Plant(over=over), [check for check in CHECKS if check.id not in WAITING], (NEW, OLD))
    assert findings(results) == []
    assert [each.id for each in results if each.outcome is Outcome.UNTESTED] == []


@pytest.mark.slow
@pytest.mark.parametrize("plant", cases(VALID_VARIANTS, lambda plant: True))
def test_a_valid_variant_fails_nothing(plant):
    results = judge_plant(plant, [check for check in CHECKS if check.id not in WAITING or plant.timeout < 30])
    assert findings(each for each in results if each.outcome is not Outcome.WARNED) == []
    assert sum(each.outcome is Outcome.PASSED for each in results) > 30


@pytest.mark.slow
def test_every_check_passes_some_right_client():
    unseen = {check.id for check in CHECKS}
    # Those with a short timeout come first, since the checks of timeouts would wait long for each of the others.
    variants = sorted(VALID_VARIANTS, key=lambda plant: plant.timeout)
    references = [Plant(over="contract", revision=name, timeout=5) for name in REVISIONS]
    for plant in [*variants[:2], *references, *variants[2:]]:
        traffic_sources = [check.id for check in CHECKS if check.id not in WAITING or plant.timeout < 30]
        results = judge_plant(plant, sorted(unseen), traffic_sources=traffic_sources) if unseen else []
        assert findings(each for each in results if each.outcome is not Outcome.WARNED) == []
        unseen -= {each.id for each in results if each.outcome is Outcome.PASSED}
    assert unseen == set()
