"""One cause gives one finding, and a failure that was observed stays a failure."""

from dataclasses import dataclass

from mcp_conformance.checks.check import CheckKind, CheckResult
from mcp_conformance.reports.model import Outcome
from mcp_conformance.servers.active import ActiveCheck
from mcp_conformance.servers.driver.requests import Request
from tests.judging import judge, target_for
from tests.planted.harness import serve


@dataclass(frozen=True, kw_only=True, eq=False)
class Refused(ActiveCheck):
    title: str = "Its request is refused"
    outcome: Outcome = Outcome.FAILED
    method: str = "no/such-method"

    async def run(self, context):
        call = await (await context.pool.main()).send(Request(self.method))
        return CheckResult(self.outcome, "it was refused", [call], unanswered=call)


def explanations(*checks):
    with serve(transport="http", speaks=("2026-07-28",)) as url:
        results = judge(target_for(url), checks)
    return {each.id: f"{each.outcome} {each.explained_by or each.blocked_by}".strip() for each in results}


def test_checks_with_one_cause_point_to_the_first_and_still_fail():
    assert explanations(Refused(id="a"), Refused(id="b")) == {"a": "failed", "b": "failed a"}


def test_two_checks_never_explain_each_other():
    assert explanations(Refused(id="a", implied_by=("b",)), Refused(id="b")) == {"a": "failed b", "b": "failed"}


def test_a_warning_does_not_explain_a_failure():
    warning, failure = Refused(id="a", outcome=Outcome.WARNED), Refused(id="b", implied_by=("a",))
    assert explanations(warning, failure) == {"a": "warned b", "b": "failed"}


def test_a_check_that_could_not_run_names_what_blocked_it():
    assert explanations(Refused(id="a", outcome=Outcome.UNTESTED), Refused(id="b"))["a"] == "untested b"


def test_many_methods_with_one_error_code_are_taken_for_one_fault():
    found = explanations(*(Refused(id=name, method=f"no/{name}") for name in "abcdef"))
    assert list(found.values()) == ["failed"] * 4 + ["failed a"] * 2


def test_a_users_scenario_is_explained_only_by_what_it_names():
    named, other = (Refused(id=name, kind=CheckKind.USER, implied_by=by) for name, by in (("b", ("a",)), ("c", ())))
    assert explanations(Refused(id="a"), named, other) == {"a": "failed", "b": "failed a", "c": "failed"}


def test_a_users_scenario_does_not_start_a_later_stage_to_be_explained():
    mine = Refused(id="b", kind=CheckKind.USER, implied_by=("a",))
    assert explanations(Refused(id="a", alone=True), mine) == {"a": "failed", "b": "failed"}
