"""Two instances of one deployment, as --mcp-replica gives them."""

from mcp_conformance.reference import asking
from mcp_conformance.reference.protocol import ToolError
from mcp_conformance.reports.model import Outcome
from mcp_conformance.spec.revisions import STATELESS
from tests.judging import judge, target_for
from tests.planted.faults.statelessness import (
    each_process_has_its_own_key,
    second_round_of_one_tool_stays_in_its_process,
)
from tests.planted.harness import serve

RETRY, ROUND_ROBIN = "statelessness/retry-on-any-instance", "statelessness/round-robin"
LISTS, RESTART = "statelessness/lists-agree", "statelessness/retry-after-restart"
CODE_FORM = asking.form("The code?", {"type": "object", "properties": {"code": {"type": "string"}}})


def judge_pair(plant, checks, other_plant=None, **settings):
    with serve(plant, "http") as url, serve(other_plant or plant, "http") as other:
        results = judge(target_for(url, replicas=(other,)), checks, revisions=STATELESS, **settings)
    return {each.id: each for each in results}


def test_instances_that_share_a_key_pass():
    results = judge_pair(None, [RETRY, ROUND_ROBIN, LISTS])
    assert [each.outcome for each in results.values()] == [Outcome.PASSED] * 3


def test_a_key_for_each_instance_is_one_warning_that_says_to_share_it():
    results = judge_pair(each_process_has_its_own_key, [RETRY, ROUND_ROBIN])
    assert results[RETRY].outcome is Outcome.WARNED
    assert "share the key" in results[RETRY].message
    assert all(offender.endswith("replica 1") for offender in results[RETRY].offenders)
    assert results[ROUND_ROBIN].explained_by == RETRY


def test_a_later_round_that_stays_behind_is_found_by_dealing_the_whole_flow():
    results = judge_pair(second_round_of_one_tool_stays_in_its_process, [RETRY, ROUND_ROBIN])
    assert (results[RETRY].outcome, results[ROUND_ROBIN].outcome) == (Outcome.PASSED, Outcome.WARNED)


def test_a_replica_with_another_list_fails():
    extra_prompt = each_process_has_its_own_key._replace(install=lambda server: server.add_prompt("only_here"))
    result = judge_pair(None, [LISTS], other_plant=extra_prompt)[LISTS]
    assert (result.outcome, result.offenders) == (Outcome.FAILED, ["prompts/list, replica 1"])


def test_a_restart_that_the_suite_cannot_make_is_untested_and_says_how():
    result = judge_pair(None, [RESTART])[RESTART]
    assert result.outcome is Outcome.UNTESTED
    assert "--mcp-launch" in result.message


def test_a_named_tool_is_driven_with_the_users_answers():
    def install(server):
        def run(call):
            if asking.ask(call, {"code": CODE_FORM})["code"].get("content") != {"code": "open sesame"}:
                raise ToolError("Wrong code")
            return {"content": []}

        server.add_tool("unlock", run, annotations=None)

    samples = {"unlock": {"answers": {"content": {"code": "open sesame"}}}}
    checks = [RETRY, ROUND_ROBIN, "input-required/extra-answer", "input-required/interleaved-flows"]
    plant = each_process_has_its_own_key._replace(install=install)
    assert {each.outcome for each in judge_pair(plant, checks, samples=samples).values()} == {Outcome.PASSED}

    def install_with_own_key(server):
        install(server)
        each_process_has_its_own_key(server)

    result = judge_pair(plant._replace(install=install_with_own_key), [RETRY], samples=samples)[RETRY]
    assert "tools/call unlock, replica 1" in result.offenders
