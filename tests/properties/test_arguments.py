import itertools
import subprocess
import sys

import pytest

from mcp_conformance.checks.check import CheckResult
from mcp_conformance.reports.model import Outcome
from mcp_conformance.schemas.validity import violations
from mcp_conformance.servers import catalog
from mcp_conformance.servers.active import ActiveCheck
from mcp_conformance.servers.properties import paste
from mcp_conformance.servers.properties.arguments import PROPERTIES
from mcp_conformance.servers.scenario import loader
from tests.judging import findings, judge, judge_plant, option_for, target_for
from tests.planted.faults import tools as faults
from tests.planted.harness import error, plants_of, serve
from tests.planted.test_faults import TRIALS

REVISION = "2026-07-28"
IDS = [check.id for check in PROPERTIES]
GENERATED = {*IDS, "statelessness/interleaved-metadata"}
FAULTS = [fault for fault in plants_of(faults.__name__) if fault.checks[0] in GENERATED and not fault.launched]
QUICK = {fault.checks[0]: fault for fault in reversed(FAULTS)}.values()  # one for each check


def run(install, checks=IDS, **settings):
    """The results by id, and the params of each call, on a server that has only the tools that `install` adds."""
    calls = []

    def plant(server):
        server.tools.clear()
        install(server)
        server.on_request("tools/call")(lambda request: calls.append(request.params))

    with serve(plant, "http", speaks=(REVISION,)) as url:
        results = judge(target_for(url), checks, traffic_sources=[], **settings)
    return {each.id: each for each in results}, [(call["name"], call.get("arguments")) for call in calls]


def tally(server):
    server.add_tool("tally", inputSchema=faults.COUNT)


def many(server):
    for number in range(120):
        server.add_tool(f"tool{number}", inputSchema=faults.COUNT)


@pytest.mark.parametrize(
    "fault", [pytest.param(each, id=each.id, marks=[] if each in QUICK else pytest.mark.slow) for each in FAULTS]
)
def test_the_pasted_scenario_fails_on_the_fault(fault, tmp_path):
    [result] = judge_plant(fault, fault.checks[:1], traffic_sources=[])
    file = tmp_path / "pasted.yaml"
    file.write_text(result.message.partition(paste.INVITATION)[2], encoding="utf-8")
    pasted = loader.users([file], {check.id for check in catalog.bundled()}).scenarios
    assert [each.outcome for each in judge_plant(fault, pasted, traffic_sources=[])] == [Outcome.FAILED]


def test_the_pasted_scenario_passes_once_the_fault_is_mended(tmp_path):
    results, _ = run(faults.item_lacks_a_member)
    file = tmp_path / "pasted.yaml"
    file.write_text(results["tools/generated-results-fit"].message.partition(paste.INVITATION)[2], encoding="utf-8")
    results, _ = run(
        lambda server: faults.tally_gives(server, lambda _: faults.structured({"rows": [{"total": 1}]})),
        loader.users([file], set()).scenarios,
    )
    assert [each.outcome for each in results.values()] == [Outcome.PASSED]


def test_one_fault_is_one_finding_with_the_smallest_arguments():
    results, _ = run(faults.large_totals_become_text, [*IDS, "tools/results-fit-schema"])
    [finding] = findings(results.values())
    assert 'tools/call tally with {"count": 6}: /structuredContent/total breaks `type`' in finding
    assert results["tools/results-fit-schema"].explained_by == "tools/generated-results-fit"


def test_runs_repeat_until_the_seed_changes():
    calls = run(tally)[1]
    assert sorted(map(repr, calls)) == sorted(map(repr, run(tally)[1]))
    assert set(map(repr, calls)) != set(map(repr, run(tally, seed=1)[1]))
    assert len(run(tally, examples=60)[1]) > len(calls) + 20


@pytest.mark.slow
def test_many_tools_share_one_budget_and_each_that_is_tried_gets_invalid_arguments():
    results, calls = run(many, calls=("safe", "tool50"))
    assert len({name for name, _ in calls}) == 101
    assert len(calls) <= 5 * 101
    assert "to 101 tools" in results["tools/invalid-arguments-refused"].message


def test_a_tool_that_is_not_declared_safe_is_never_called():
    def install(server):
        tally(server)
        server.add_tool("erase", inputSchema=faults.COUNT, annotations=None)

    assert {name for name, _ in run(install)[1]} == {"tally"}


def test_a_schema_that_cannot_be_satisfied_is_untested_with_the_reason():
    schema = faults.shape(["text"], text={"type": "string", "minLength": 10**9})
    results, calls = run(lambda server: server.add_tool("huge", inputSchema=schema))
    result = results["tools/invalid-arguments-refused"]
    assert (result.outcome, calls) == (Outcome.UNTESTED, [])
    assert "huge: found no valid value of modest size" in result.message


def test_a_tool_that_refuses_everything_proves_no_validation():
    refusal = faults.DONE | {"isError": True}
    results, _ = run(lambda server: server.add_tool("tally", refusal, inputSchema=faults.COUNT))
    assert results["tools/invalid-arguments-refused"].outcome is Outcome.UNTESTED


def test_hypothesis_leaves_no_trace(pytester):
    with serve(faults.large_totals_become_text, speaks=(REVISION,)) as url:
        outcome = pytester.runpytest_subprocess(option_for(url), "-k", "generated-results-fit", "-s")
    output = outcome.stdout.str() + outcome.stderr.str()
    assert paste.INVITATION in output
    assert "Falsifying" not in output
    assert not (pytester.path / ".hypothesis").exists()


def test_collecting_does_not_import_hypothesis():
    code = "import sys; from mcp_conformance.servers import catalog; catalog.bundled(); print(*sys.modules)"
    assert "hypothesis" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()


def test_a_tool_that_was_removed_meanwhile_is_no_finding():
    def install(server):
        @server.on_request("tools/call")
        def _(request):
            server.tools.pop("old", None)

        server.add_tool("tidy", annotations=None)
        server.add_tool("old", inputSchema=faults.COUNT)

    results, calls = run(install, calls=("all",))
    assert ("old", {"count": 1}) in calls
    assert findings(results.values()) == []


def test_what_a_called_tool_removes_is_not_reported_missing():
    def install(server):
        def tidy(call):
            server.prompts.pop("old", None)
            server.resources.pop("test://old", None)
            return faults.DONE

        server.tools.clear()
        server.add_tool("tidy", tidy, annotations=None)
        server.add_prompt("old")
        server.add_resource("test://old")

    checks = ["prompts/listed-usable", "resources/listed-readable"]
    with serve(install, "http", speaks=(REVISION,)) as url:
        results = judge(target_for(url), checks, traffic_sources=[TRIALS], calls=("all",))
    assert [each.outcome for each in results] == [Outcome.PASSED] * 2


def test_invalid_arguments_come_before_edge_values():
    _, calls = run(lambda server: server.add_tool("tally", inputSchema=faults.COUNT, annotations=None), calls=("all",))
    is_valid = [not violations(faults.COUNT, arguments or {}, REVISION) for _, arguments in calls[1:]]
    assert is_valid == sorted(is_valid)
    assert set(is_valid) == {False, True}


def test_a_tool_that_may_write_never_gets_the_same_arguments_twice():
    def install(server):
        faults.exception_becomes_a_protocol_error(server)
        del server.tool("tally")["annotations"]

    results, calls = run(install, calls=("tally",))
    assert results["tools/failures-are-results"].outcome is Outcome.WARNED
    assert len(calls) == len(set(map(repr, calls)))


def test_a_rate_limit_is_not_blamed_on_the_arguments():
    def install(server):
        tally(server)
        calls = itertools.count()
        server.on_result("tools/call")(lambda _: error(1429, "Later") if 12 < next(calls) < 17 else None)

    assert findings(run(install)[0].values()) == []


def test_a_search_that_starts_over_repeats_no_call_that_may_write():
    class StartOver(ActiveCheck):
        async def run(self, context):
            for _ in range(2):
                await PROPERTIES[0].run(context)
                context.clear_cache()
            return CheckResult(Outcome.PASSED)

    def install(server):
        server.add_tool("tally", inputSchema=faults.COUNT, annotations=None)

    _, calls = run(install, [StartOver(id="start-over", title="")], calls=("tally",))
    assert len(calls) == len(set(map(repr, calls))) > 1


@pytest.mark.parametrize("message", ["Unknown tool: ghost", "Okänt verktyg"])
def test_the_wording_of_a_refusal_does_not_show_whether_a_tool_exists(message):
    results, _ = run(lambda server: faults.lists_ghost(server, error(-32602, message)), ["tools/listed-tools-exist"])
    assert results["tools/listed-tools-exist"].outcome is Outcome.UNTESTED
