"""Turns verdicts into results. All text passes the mask here, before any output can show it."""

from collections.abc import Callable
from dataclasses import replace

from mcp_conformance.checks.check import Check, CheckResult
from mcp_conformance.reports.model import PROBLEMS, Line, Outcome, Result
from mcp_conformance.run import impact
from mcp_conformance.run.excerpt import excerpt
from mcp_conformance.spec.requirements import Level, Requirement

Clean = Callable[[str], str]


def deciding(check: Check, revision: str, transport: str) -> Requirement | None:
    """The strongest of the requirements that a check claims here."""
    binding = check.binding(revision, transport)
    return min(binding, key=lambda each: list(Level).index(each.clauses[revision].level), default=None)


def outcome_of(check: Check, verdict: CheckResult, revision: str, transport: str) -> Outcome:
    requirement = deciding(check, revision, transport)
    if verdict.outcome is Outcome.FAILED and requirement and requirement.clauses[revision].level is not Level.MUST:
        return Outcome.WARNED
    return verdict.outcome


def result_of(
    check: Check, verdict: CheckResult, *, server: str, revision: str, transport: str, clean: Clean
) -> Result:
    outcome = outcome_of(check, verdict, revision, transport)
    result = Result(server, check.id, revision, transport, outcome, message=clean(verdict.message))
    result.title = clean(check.title) if check.from_user else check.title
    result.requirements = [each.id for each in check.binding(revision, transport)] or list(check.requirements)
    requirement = deciding(check, revision, transport)
    if requirement:
        result.level, result.clause = requirement.clauses[revision].level.value, requirement.clauses[revision].url
    if outcome in PROBLEMS:
        result.offenders = sorted({clean(name) for name in verdict.offenders})
        result.exchange = [Line(line.direction, clean(line.text)) for line in excerpt(verdict.evidence)]
        result.step = verdict.step and replace(verdict.step, text=clean(verdict.step.text))
    if requirement and outcome in (Outcome.FAILED, Outcome.WARNED):
        result.requirement, result.advice = requirement.says, requirement.fix
        as_strong = [
            each for each in check.binding(revision, transport) if each.clauses[revision].level == result.level
        ]
        result.hurts = impact.hurts(each.id for each in as_strong)
        result.common = outcome is Outcome.WARNED and not check.from_user and impact.is_common(requirement.id)
    return result
