"""One cause gives one finding, and never none."""

from dataclasses import dataclass

from mcp_conformance.checks.check import Check, CheckResult
from mcp_conformance.reports.model import Outcome
from mcp_conformance.servers.driver.requests import Request
from tests.judging import judge, target_for
from tests.planted.harness import serve


@dataclass(frozen=True, kw_only=True, eq=False)
class Refused(Check):
    title: str = "It fails for the same reason as its like"

    async def run(self, context):
        call = await (await context.main()).send(Request("no/such-method"))
        return CheckResult(Outcome.FAILED, "it was refused", unanswered=call)


def blockers(*checks):
    with serve(transport="http", speaks=("2026-07-28",)) as url:
        return {result.id: result.blocked_by for result in judge(target_for(url), checks)}


def test_checks_with_one_cause_point_to_the_first():
    assert blockers(Refused(id="a"), Refused(id="b")) == {"a": "", "b": "a"}


def test_two_checks_never_explain_each_other_away():
    assert blockers(Refused(id="a", implied_by=("b",)), Refused(id="b")) == {"a": "b", "b": ""}
