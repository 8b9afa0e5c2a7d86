"""Turns what a check saw into a result of the report. All text passes the mask here, before any output can show it."""

from collections.abc import Callable
from dataclasses import replace

from mcp_conformance.checks.check import Check, CheckKind, CheckResult
from mcp_conformance.jsondata import brief
from mcp_conformance.reports.model import PROBLEMS, VIOLATIONS, Outcome, Result
from mcp_conformance.run import impact
from mcp_conformance.run.excerpt import Disclosure, excerpt
from mcp_conformance.spec.requirements import Level, Requirement
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.logs import log_during
from mcp_conformance.wire.recording import Recording

Clean = Callable[[str], str]
_ERROR_LENGTH = 300
_HANDLED_BY_AUTHOR = ("tools/call", "prompts/get", "resources/read")


def deciding_requirement(check: Check, revision: str, transport: str) -> Requirement | None:
    """The strongest of the requirements that a check claims here."""
    binding = check.binding(revision, transport)
    return min(binding, key=lambda each: list(Level).index(each.clauses[revision].level), default=None)


def outcome_of(check: Check, verdict: CheckResult, revision: str, transport: str) -> Outcome:
    requirement = deciding_requirement(check, revision, transport)
    if verdict.outcome is Outcome.FAILED and requirement and requirement.clauses[revision].level is not Level.MUST:
        return Outcome.WARNED
    return verdict.outcome


def result_of(
    check: Check,
    verdict: CheckResult,
    *,
    server: str,
    revision: str,
    transport: str,
    clean: Clean,
    disclosure: Disclosure = Disclosure.PRIVATE_RESULTS,
    recording: Recording | None = None,
) -> Result:
    """With the `recording`, a finding also gets what the server logged meanwhile."""
    outcome = outcome_of(check, verdict, revision, transport)
    result = Result(server, check.id, revision, transport, outcome, message=clean(verdict.message))
    result.role, result.extension = check.party, check.is_extension
    result.title = clean(check.title) if check.from_user else check.title
    result.requirements = [each.id for each in check.binding(revision, transport)] or list(check.requirements)
    requirement = deciding_requirement(check, revision, transport)
    if requirement:
        result.level, result.clause = requirement.clauses[revision].level.value, requirement.clauses[revision].url
    if outcome in PROBLEMS:
        result.offenders = sorted({clean(name) for name in verdict.offenders})
        lines = excerpt(verdict.evidence, verdict.message, disclosure, check.party)
        result.exchange = [replace(line, text=clean(line.text)) for line in lines]
        if call := _decisive_call(verdict):
            if check.kind is not CheckKind.BUNDLED or call is verdict.unanswered:
                result.message = clean(_led_by_error(verdict.message, call))
            if call.crash_reason not in verdict.message:  # a launched server's exit is seen only after the check
                result.message += clean(f"\nAfter that request, {call.crash_reason}")
            if recording and not call.crash_reason:  # whose message has the log already
                result.stderr = clean(log_during(call, recording)) or None
        result.step = verdict.step and replace(verdict.step, text=clean(verdict.step.text))
    if requirement and outcome in VIOLATIONS:
        result.requirement, result.advice = requirement.says, requirement.fix
        as_strong = [
            each for each in check.binding(revision, transport) if each.clauses[revision].level == result.level
        ]
        result.hurts = impact.hurts(as_strong)
        result.common = outcome is Outcome.WARNED and not check.from_user and impact.is_common(requirement.id)
    return result


def origin_of(verdict: CheckResult) -> str:
    """The check whose traffic showed the finding."""
    calls = (record if isinstance(record, Call) else record.call for record in verdict.evidence)
    return next((call.origin for call in calls if call), "")


def _decisive_call(verdict: CheckResult) -> Call | None:
    last = verdict.unanswered or next(reversed(verdict.evidence), None)
    return last if last is None or isinstance(last, Call) else last.answers or last.call


def _led_by_error(message: str, call: Call) -> str:
    """What a tool, prompt or resource said about its failure explains more than the mismatch that followed."""
    said = brief(call.error_text, _ERROR_LENGTH)
    if call.method not in _HANDLED_BY_AUTHOR or not call.error_text or said.strip('"…') in message:
        return message
    return f"{call.label} failed with {said}\n{message}"
