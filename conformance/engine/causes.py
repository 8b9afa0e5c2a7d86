"""One cause, one finding: names the check that already explains why another failed or could not run."""

from mcp_conformance.checks import Check, Verdict
from mcp_conformance.engine.results import PROBLEMS, outcome_of
from mcp_conformance.engine.schedule import Job, Schedule, Stage, stage_of
from mcp_conformance.reports.model import Outcome
from mcp_conformance.transports.record import End

_WEIGHT = {Outcome.UNTESTED: 0, Outcome.WARNED: 1, Outcome.FAILED: 2, Outcome.ERROR: 3}


class Causes:
    """Only checks that are reported can explain others, so a check that is selected alone still shows its finding."""

    def __init__(self, schedule: Schedule, reported: list[Job]) -> None:
        self._schedule = schedule
        self._reported = {(check.id, revision): (check, revision) for check, revision in reported}

    async def explanation(self, job: Job, verdict: Verdict) -> Check | None:
        check, revision = job
        weight = self._weight(job, verdict)
        if weight < 0 or (check.own and verdict.outcome in PROBLEMS) or check.id.startswith("official/"):
            return None
        for name in check.implied_by if weight else ():
            other = self._reported.get((name, revision))
            if other and other in self._schedule and self._weight(other, await self._schedule.verdict(other)) >= weight:
                return other[0]
        if not (cause := _cause(verdict)):
            return None
        await self._schedule.finish(Stage.SHARED)
        verdicts = self._schedule.verdicts
        alike = [
            other
            for other in self._reported.values()
            if other in verdicts and other[1] == revision and _cause(verdicts[other]) == cause and not other[0].own
            if stage_of(other[0]) <= stage_of(check)
        ]
        first = max(alike, key=lambda other: self._weight(other, verdicts[other]), default=job)
        if first != job and self._weight(first, verdicts[first]) > 0:
            return first[0]
        return None if weight else self._rule_for(verdict, revision)

    def _rule_for(self, verdict: Verdict, revision: str) -> Check | None:
        """The rule that will report a death, a silence or a flood that no scenario did."""
        exchange = verdict.unanswered
        if not exchange or exchange.reply:
            return None
        name = ""
        if exchange.fatal:
            name = "errors/survives-bad-input"
        elif exchange.end is End.LIMIT:
            name = "messages/within-limits"
        elif exchange.lawful and exchange.end in (End.DIED, End.TIMEOUT):
            name = "errors/requests-answered"
        return job[0] if (job := self._reported.get((name, revision))) else None

    def _weight(self, job: Job, verdict: Verdict) -> int:
        return _WEIGHT.get(outcome_of(job[0], verdict, job[1], self._schedule.endpoint.transport), -1)


def _cause(verdict: Verdict) -> tuple[str, str] | None:
    """Two requests of one method that are turned away in the same way have one cause."""
    if not (exchange := verdict.unanswered):
        return ("", verdict.message) if verdict.outcome is Outcome.ERROR else None
    return "" if exchange.end is End.UNREACHABLE else exchange.method or exchange.subject, exchange.outcome
