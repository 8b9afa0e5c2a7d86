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
