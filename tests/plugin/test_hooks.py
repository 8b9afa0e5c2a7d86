"""Our items go through pytest's own protocol."""

from types import SimpleNamespace

import pytest

from mcp_conformance import internals
from tests.judging import option_for
from tests.planted.harness import serve

CONFTEST = """
import pytest

MARKERS = {
    "user/skipped": pytest.mark.skip(reason="not today"),
    "user/conditional": pytest.mark.skipif("1 > 2", reason="never"),
    "user/expected": pytest.mark.xfail(reason="tracked"),
}

def pytest_collection_modifyitems(items):
    for item in items:
        if marker := MARKERS.get(item.name.partition("[")[0]):
            item.add_marker(marker)

@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    with open("phases.txt", "a") as file:
        print(item.name.partition("[")[0], call.when, report.outcome, file=file)
    return report
"""
SCENARIOS = """
scenarios:
  - {id: skipped, steps: [{send: never/sent, expect: {error: {}}}]}
  - {id: conditional, steps: [{send: tools/list, expect: {result: {}}}]}
  - {id: expected, steps: [{send: tools/list, expect: {error: {}}}]}
"""


def test_markers_and_hooks_work(suite, folder):
    (folder / "conftest.py").write_text(CONFTEST)
    (folder / "mine.yaml").write_text(SCENARIOS)
    methods = []

    def spy(server):
        server.on_request()(lambda request: methods.append(request.method))

    with serve(spy, "http", speaks=("2026-07-28",)) as url:
        run = suite(option_for(url), "--mcp-scenarios=mine.yaml", "-k", "user/")
    assert run.status == 0, run.output
    phases = set((folder / "phases.txt").read_text().splitlines())
    assert {"user/skipped setup skipped", "user/conditional call passed", "user/expected teardown passed"} <= phases
    assert "tools/list" in methods
    assert "never/sent" not in methods
    assert run.results("user/expected")[0]["known"] == "tracked"


def test_a_run_that_ends_early_leaves_no_green_badge(suite, folder):
    (folder / "out").mkdir()
    (badge := folder / "out/badge.json").write_text('{"labelColor": "#3b4453", "color": "green"}')
    assert suite("--mcp-server=reference", "--mcp-tier=3").status == pytest.ExitCode.USAGE_ERROR
    assert "run did not finish" in badge.read_text()


def test_the_suite_does_without_private_members(monkeypatch):
    monkeypatch.delattr("_pytest.skipping.evaluate_skip_marks")
    monkeypatch.delattr("hypothesis.internal.conjecture.providers.HypothesisProvider")
    internals.skip_source_constants(when=lambda: True)
    assert internals.registered_flags(object()) == set()
    assert internals.is_marked_not_to_run(SimpleNamespace(iter_markers=lambda: [pytest.mark.skip.mark]))
    assert not internals.is_marked_not_to_run(SimpleNamespace(iter_markers=lambda: [pytest.mark.xfail.mark]))


SKIPPING_HOOK = """
import pytest

def pytest_runtest_setup(item):
    if item.name.startswith("user/second"):
        pytest.skip("not on this data")
"""
DESELECTING_HOOK = """
def pytest_collection_modifyitems(items):
    items[:] = [item for item in reversed(items) if not item.name.startswith("user/second")]
"""
TWO_SCENARIOS = """
scenarios:
  - {id: first, steps: [{send: prompts/get, params: {name: first}, expect: {EXPECTED: {}}}]}
  - {id: second, steps: [{send: prompts/get, params: {name: second}, expect: {error: {}}}]}
"""


@pytest.fixture
def requests():
    return []


@pytest.fixture
def watched(requests):
    """A server that notes the method and name of each request."""

    def spy(server):
        server.on_request()(lambda request: requests.append((request.method, request.params.get("name"))))

    with serve(spy, "http", speaks=("2026-07-28",)) as url:
        yield option_for(url)


@pytest.mark.parametrize(
    ("conftest", "expected", "options"),
    [(SKIPPING_HOOK, "error", ()), (DESELECTING_HOOK, "error", ()), ("", "result", ("-x",))],
    ids=["skipping-hook", "deselecting-hook", "exit-first"],
)
def test_a_users_scenario_runs_only_if_its_item_does(suite, folder, watched, requests, conftest, expected, options):
    (folder / "conftest.py").write_text(conftest)
    (folder / "mine.yaml").write_text(TWO_SCENARIOS.replace("EXPECTED", expected))
    suite(watched, "--mcp-scenarios=mine.yaml", "-k", "user/ or errors/survives-bad-input", *options, report=False)
    assert requests.count(("prompts/get", "first")) == 1
    assert ("prompts/get", "second") not in requests


@pytest.mark.slow
def test_a_worker_leaves_out_a_skipped_scenario_too(suite, folder, watched, requests):
    (folder / "conftest.py").write_text(SKIPPING_HOOK)
    (folder / "mine.yaml").write_text(TWO_SCENARIOS.replace("EXPECTED", "error"))
    assert suite(watched, "--mcp-scenarios=mine.yaml", "-k", "user/", "-n1", own_process=True).status == 0
    assert requests.count(("prompts/get", "first")) == 1
    assert ("prompts/get", "second") not in requests


def test_setup_plan_runs_no_check(suite, watched, requests):
    suite(watched, "--setup-plan", "-k", "tools/", report=False)
    assert "tools/call" not in dict(requests)


def test_a_check_that_is_left_out_does_not_run_to_give_a_rule_traffic(suite, folder, watched, requests):
    (folder / "conftest.py").write_text(
        "import pytest\n"
        "def pytest_collection_modifyitems(items):\n"
        "    for item in items:\n"
        "        if not item.name.startswith(('messages/envelope', 'setup/', 'errors/unknown-method')):\n"
        "            item.add_marker(pytest.mark.skip)\n"
    )
    assert suite(watched, "-k", "messages/envelope or tools/ or prompts/", report=False).status == 0
    assert ("prompts/get", "mcp-conformance-no-such-prompt") not in requests


def marking(name, marker):
    return (
        "import pytest\n"
        "def pytest_configure(config): config.addinivalue_line('markers', 'mine')\n"
        "def pytest_collection_modifyitems(items):\n"
        "    for item in items:\n"
        f"        if item.name.startswith({name!r}): item.add_marker({marker})\n"
    )


RULE = "messages/envelope["
UNKNOWN_PROMPT = ("prompts/get", "mcp-conformance-no-such-prompt")
# So that a selected rule has only this scenario to run for its traffic.
ONE_TRAFFIC_SOURCE = """
@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session):
    plan = session.config.pluginmanager.get_plugin("mcp-conformance-suite").plan
    for run in plan.runs.values():
        run.traffic_sources[:] = [check for check in run.traffic_sources if check.id == "prompts/unknown-prompt"]
"""


def test_a_rule_that_a_marker_picks_gets_its_traffic(suite, folder, watched, requests):
    (folder / "conftest.py").write_text(marking(RULE, "'mine'") + ONE_TRAFFIC_SOURCE)
    assert suite(watched, "-m", "mine", report=False).status == 0
    assert UNKNOWN_PROMPT in requests


def test_a_check_that_a_marker_drops_does_not_run_for_a_rule(suite, folder, watched, requests):
    (folder / "conftest.py").write_text(marking("prompts/unknown-prompt", "'mine'") + ONE_TRAFFIC_SOURCE)
    assert suite(watched, "-m", "not mine", "-k", f"{RULE} or unknown-prompt", report=False).status == 0
    assert UNKNOWN_PROMPT not in requests


def test_a_rule_at_which_stepwise_resumes_gets_its_traffic(suite, folder, watched, requests):
    only_two = f"    items[:] = [i for i in items if i.name.startswith(('prompts/unknown-prompt', {RULE!r}))]\n"
    (folder / "conftest.py").write_text(marking(RULE, "pytest.mark.xfail(strict=True)") + only_two + ONE_TRAFFIC_SOURCE)
    suite(watched, "--sw", report=False)
    requests.clear()
    assert "already passed" in suite(watched, "--sw", report=False).output
    assert UNKNOWN_PROMPT in requests


def skipping(name):
    return f"import pytest\ndef pytest_runtest_setup(item):\n    if {name!r} in item.name: pytest.skip('no')\n"


def test_a_check_that_a_hook_skips_before_the_first_result_never_runs(suite, folder, watched, requests):
    (folder / "conftest.py").write_text(skipping("unknown-prompt") + ONE_TRAFFIC_SOURCE)
    run = suite(watched, "-k", f"{RULE} or unknown-prompt")
    assert UNKNOWN_PROMPT not in requests
    assert "may have run already" not in run.output
    assert run.report["partial"]


def test_a_harmful_check_that_a_hook_skips_does_not_run_before_the_rules(suite, folder, watched):
    (folder / "conftest.py").write_text(skipping("errors/parse-error") + ONE_TRAFFIC_SOURCE)
    run = suite(watched, "-k", f"tools/list[ or errors/parse-error or {RULE}", "--mcp-save-traffic=run.jsonl")
    traffic = (folder / "run.jsonl").read_text(encoding="utf-8")
    assert ("prompts/unknown-prompt" in traffic, "errors/parse-error" in traffic) == (True, False)
    assert "may have run already" not in run.output


def test_the_summary_says_when_a_hook_skips_a_check_too_late(suite, folder, watched):
    (folder / "conftest.py").write_text(skipping("tools/list["))
    run = suite(watched, "-k", "errors/unknown-method[ or tools/list[")
    assert "A hook stopped 1 check that may have run already" in run.output


def test_a_run_that_a_hook_ends_early_has_no_verdict(suite, folder, watched):
    (folder / "conftest.py").write_text(
        "import pytest\ndef pytest_runtest_setup(item):\n"
        "    if item.name.startswith('errors/'): pytest.exit('enough', returncode=0)\n"
    )
    assert suite(watched).report["partial"] == "it was cut short"


def test_tests_in_a_folder_called_mcp_are_the_users_own(suite, folder, watched):
    (folder / "mcp").mkdir()
    (folder / "mcp/test_mine.py").write_text("def test_mine(): assert False")
    run = suite(watched, "mcp", "-k", "test_mine or tools/list[")
    assert run.report["conclusion"] == "The run fails: 1 of your own tests failed"
