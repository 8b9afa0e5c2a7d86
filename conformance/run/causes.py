"""Names the check that explains why another failed or could not run. Reports show the two as one finding."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from mcp_conformance.checks.check import Check, CheckResult, Job
from mcp_conformance.checks.stages import Stage, stage_of
from mcp_conformance.reports.model import SEVERITY, VIOLATIONS, Outcome, Result
from mcp_conformance.run.results import outcome_of


class Causes:
    """Only checks that are reported can explain others, so a check that is selected alone still shows its finding."""

    def __init__(self, reported: list[Job], verdict: Callable[[Job], Awaitable[CheckResult]], transport: str) -> None:
        self._reported = {(check.id, revision): (check, revision) for check, revision in reported}
        self._verdict, self._transport = verdict, transport

    def forget(self, job: Job) -> None:
        self._reported.pop((job[0].id, job[1]), None)

    async def explanation(self, job: Job, verdict: CheckResult) -> Check | None:
        if verdict.outcome in VIOLATIONS and (implying := await self._implying(job, verdict)):
            return implying[0]
        return None

    async def _implying(self, job: Job, verdict: CheckResult) -> Job | None:
        """The first check in the job's `implied_by` whose finding is at least as severe as the job's."""
        check, revision = job
        severity = self._severity(job, verdict)
        for name in check.implied_by if severity else ():
            other = self._reported.get((name, revision))
            # Asking for a later stage would start it before the user's other scenarios have run.
            if not other or (check.from_user and stage_of(other[0]) > Stage.USER):
                continue
            if self._severity(other, await self._verdict(other)) >= severity:
                return other
        return None

    def _severity(self, job: Job, verdict: CheckResult) -> int:
        """0 for what is not a finding."""
        return SEVERITY.get(outcome_of(job[0], verdict, job[1], self._transport), 0)


def attribute(result: Result, explanation: Check | None) -> Result:
    """A failure or warning was observed, so it keeps its outcome. A check that could not run is untested."""
    if not explanation:
        return result
    if result.outcome in VIOLATIONS:
        return replace(result, explained_by=explanation.id)
    message = f"blocked by {explanation.id}: {result.first_line}"
    result = replace(result, outcome=Outcome.UNTESTED, message=message, offenders=[], exchange=[], step=None)
    result.blocked_by = explanation.id
    return result
