from pathlib import Path

import pytest

from mcp_conformance.checks.check import Check, CheckKind
from mcp_conformance.reports.baseline import Baseline
from mcp_conformance.reports.model import Outcome
from mcp_conformance.run.exit_policy import Circumstances, ExitCode, ExitPolicy
from tests.reports.samples import NEW, OLD, report, result

SCENARIOS = {NEW: 37, OLD: 30}
CHECKS = {f"s/{number}": Check(id=f"s/{number}", title="", kind=CheckKind.OFFICIAL) for number in range(37)}
CHECKS |= {f"client/{name}": Check(id=f"client/{name}", title="", kind=CheckKind.OFFICIAL) for name in CHECKS}
CHECKS |= {name: Check(id=name, title="") for name in ("a/cause", "a/effect")}


def official(server, revision, misses=0, outcome="failed"):
    return [
        result(f"s/{number}", outcome if number < misses else "passed", server=server, revision=revision)
        for number in range(SCENARIOS[revision])
    ]


def baseline(entries=""):
    return Baseline(Path("known.yaml"), f"format: 1\nknown: [{entries}]")


def finish(results, **options):
    """The exit code, and how many tests pytest and JUnit show as failed."""
    policy = ExitPolicy(checks=CHECKS, **options)
    for each in results:
        each.known = policy.excuse(each, lambda: [each for each in results if "s/" in each.id])
    failures = sum(each.outcome in (Outcome.FAILED, Outcome.ERROR) and each.known is None for each in results)
    run = report(*results)
    circumstances = Circumstances(runner_failed=bool(failures), complaints=policy.settle_baseline(run))
    return policy.decide(run, circumstances).code, failures


PASSES = (ExitCode.PASSED, 0)


@pytest.mark.parametrize("known", [None, baseline()])
def test_a_tier_counts_the_best_server_of_each_revision(known):
    results = official("stateless", NEW) + official("stateless", OLD, misses=5) + official("sessions", OLD)
    assert finish(results, tier=1, baseline=known) == PASSES


def test_a_met_tier_leaves_no_failed_test():
    assert (
        finish(official("a", NEW, misses=13) + official("a", OLD) + [result("a/cause", server="a")], tier=2) == PASSES
    )
    assert finish(official("a", NEW, misses=14) + official("a", OLD), tier=2) == (ExitCode.FAILED, 14)


def test_a_good_server_does_not_make_up_for_the_client():
    def results(misses):
        client = [
            result(
                f"client/s/{n}",
                "failed" if n < misses and name == NEW else "passed",
                server="c",
                revision=name,
                role="client",
            )
            for name, count in ((NEW, 32), (OLD, 18))
            for n in range(count)
        ]
        return official("a", NEW) + official("a", OLD) + client

    assert finish(results(10), tier=2, roles=("server", "client")) == PASSES
    assert finish(results(11), tier=2, roles=("server", "client")) == (ExitCode.FAILED, 11)


def test_a_named_revision_is_scored_alone():
    assert finish(official("a", NEW), tier=1, named_revisions=(NEW,)) == PASSES
    assert finish(official("a", NEW, misses=1), tier=1, named_revisions=(NEW,)) == (ExitCode.FAILED, 1)
    assert finish(official("a", NEW), tier=1) == (ExitCode.FAILED, 0)


def test_with_a_baseline_a_tier_run_fails_on_what_is_new_or_untested():
    known = baseline(f"{{check: s/0, revision: {NEW}}}")
    assert finish(official("a", NEW, misses=1) + official("a", OLD), tier=1, baseline=known) == PASSES
    assert finish(official("a", NEW, misses=2) + official("a", OLD), tier=2, baseline=known) == (ExitCode.FAILED, 1)
    assert finish(official("a", NEW, 9, "untested") + official("a", OLD), tier=1, baseline=known)[0] is ExitCode.FAILED


def test_an_error_fails_a_run_that_meets_its_tier():
    results = [*official("a", NEW), *official("a", OLD), result("setup/testable", "error", server="a")]
    assert finish(results, tier=1) == (ExitCode.FAILED, 1)


def test_a_known_failure_does_not_excuse_one_that_it_explains():
    def results():
        return [result("a/cause"), result("a/effect", explained_by="a/cause")]

    assert finish(results(), baseline=baseline("{check: a/cause}")) == (ExitCode.FAILED, 1)
    assert finish(results(), baseline=baseline("{check: a/cause}, {check: a/effect}")) == PASSES


def test_a_run_that_judged_nothing_has_its_own_code():
    assert finish([result("a/cause", "untested")]) == (ExitCode.NOTHING_JUDGED, 0)


def test_a_run_that_only_pytest_failed_does_not_say_that_it_passed():
    decision = ExitPolicy(checks=CHECKS).decide(report(result("a/cause", "passed")), Circumstances(runner_failed=True))
    assert (decision.code, "a marker, a hook or another plugin" in decision.conclusion) == (ExitCode.FAILED, True)
