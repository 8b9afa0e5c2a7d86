"""The causes that a live server's traffic shows, beyond those that checks name in `implied_by`."""

from collections.abc import Callable

from mcp_conformance.checks.check import Cause, Check, CheckKind, CheckResult, Job
from mcp_conformance.checks.stages import Stage, stage_of
from mcp_conformance.jsondata import Json, dig
from mcp_conformance.reports.model import PROBLEMS, Outcome
from mcp_conformance.run.causes import Causes
from mcp_conformance.servers.scheduler import Scheduler
from mcp_conformance.spec.codes import MISSING_CAPABILITY
from mcp_conformance.wire.conversation import Call, Message
from mcp_conformance.wire.records import End

_SEPARATE_FAULTS = 4  # with one error code; any more are taken for the same fault


class ServerCauses(Causes):
    def __init__(self, reported: list[Job], schedule: Scheduler) -> None:
        super().__init__(reported, schedule.verdict, schedule.endpoint.transport)
        self._schedule = schedule

    async def explanation(self, job: Job, verdict: CheckResult) -> Check | None:
        check, revision = job
        if verdict.outcome in (Outcome.PASSED, Outcome.SKIPPED) or check.is_official or check.kind is CheckKind.SETUP:
            return None
        if check.from_user and verdict.outcome in PROBLEMS:  # only its author can say what explains it
            return await super().explanation(job, verdict)
        if implying := await self._implying(job, verdict):
            return implying[0]
        if explaining := await self._explaining_refusal(job, verdict):
            return explaining
        first = await self._worst_with_same_cause(job, verdict) or await self._first_with_same_code(job, verdict)
        explains_first = first and _possible_cause_of_refusal(self._schedule.verdicts[first]) in check.explains
        if first and not explains_first and not await self._is_implied_by(first, job):
            return first[0]
        met_hung_server = self._schedule.endpoint.timeouts.gave_up and not check.reads_traffic
        if verdict.outcome is Outcome.UNTESTED or met_hung_server:
            return self._rule_for(verdict, revision)
        return None

    async def _explaining_refusal(self, job: Job, verdict: CheckResult) -> Check | None:
        """The failed check whose fault can make the server refuse any other check's request in this way."""
        if not (cause := _possible_cause_of_refusal(verdict)) or cause in job[0].explains:
            return None
        for other in self._reported.values():
            explains = other[1] == job[1] and cause in other[0].explains
            has_failed = explains and (await self._schedule.verdict(other)).outcome is Outcome.FAILED
            if has_failed and not await self._is_implied_by(other, job):
                return other[0]
        return None

    async def _worst_with_same_cause(self, job: Job, verdict: CheckResult) -> Job | None:
        """The most severe finding with the same cause, unless that is the job's own."""
        if not (cause := _cause(verdict)):
            return None
        severities = await self._similar_findings(job, lambda other: _cause(other) == cause)
        first = max(severities, key=lambda other: severities[other], default=job)
        return first if first != job and severities[first] else None

    async def _first_with_same_code(self, job: Job, verdict: CheckResult) -> Job | None:
        """A few requests that wrongly get one error code may be separate faults. Many of them are one."""
        severity = self._severity(job, verdict)
        if not severity or job[0].reads_traffic or (code := _error_code(verdict)) is None:
            return None
        severities = await self._similar_findings(job, lambda other: _error_code(other) == code)
        similar = [other for other in severities if severities[other]]
        similar.sort(key=lambda other: (stage_of(other[0]), -severities[other]))
        if job not in similar[_SEPARATE_FAULTS:]:
            return None
        return next((other for other in similar[:_SEPARATE_FAULTS] if severities[other] >= severity), None)

    async def _similar_findings(self, job: Job, is_similar: Callable[[CheckResult], bool]) -> dict[Job, int]:
        """The severity of each similar result of a bundled check, in the job's revision and up to its stage."""
        stage, revision = stage_of(job[0]), job[1]
        await self._schedule.finish(Stage.ALONE if stage is Stage.ALONE else Stage.SHARED)
        verdicts = self._schedule.verdicts
        return {
            other: self._severity(other, verdicts[other])
            for other in self._reported.values()
            if other in verdicts and other[1] == revision and is_similar(verdicts[other])
            if not other[0].from_user and stage_of(other[0]) <= stage
        }

    async def _is_implied_by(self, start: Job, job: Job) -> bool:
        """Whether `start` is itself explained by the job. If each pointed to the other, neither would be shown."""
        implying = await self._implying(start, self._schedule.verdicts[start])
        return implying is not None and (implying == job or await self._is_implied_by(implying, job))

    def _rule_for(self, verdict: CheckResult, revision: str) -> Check | None:
        """The rule that reports a crash, a missing response or an exceeded limit."""
        cause = _why_unanswered(verdict.unanswered) if verdict.unanswered else None
        return next((rule for rule, its in self._reported.values() if its == revision and cause in rule.explains), None)


def _possible_cause_of_refusal(verdict: CheckResult) -> Cause | None:
    last = verdict.unanswered or next(reversed(verdict.evidence), None)
    if isinstance(last, Message):
        last = last.answers
    if not (last and last.refused):
        return None
    if last.error_code == MISSING_CAPABILITY:
        return Cause.CARRIED_CAPABILITIES
    # A server that misreads text which arrives in pieces may by chance refuse any request that is not ASCII.
    return None if last.sent.isascii() else Cause.MISREAD_TEXT


def _why_unanswered(call: Call) -> Cause | None:
    if call.reply or call.disregarded:
        return None
    if call.crash_reason:
        return Cause.CRASH
    if call.end is End.LIMIT:
        return Cause.LIMIT
    if call.valid and call.end is End.DIED and call.http and call.http.streamed:
        return Cause.STREAM_CLOSED
    return Cause.NO_RESPONSE if call.valid and call.end in (End.DIED, End.TIMEOUT) else None


def _error_code(verdict: CheckResult) -> Json:
    last = next(reversed(verdict.evidence), None)
    return dig(last.error, "code") if isinstance(last, Call) else None


def _cause(verdict: CheckResult) -> tuple[str, str] | None:
    """Two requests of one method that are refused in the same way have one cause."""
    if not (call := verdict.unanswered):
        return ("", verdict.message) if verdict.outcome is Outcome.ERROR else None
    return "" if call.end is End.UNREACHABLE else call.method or call.label, call.outcome
