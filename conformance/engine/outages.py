"""An HTTP server that goes down takes along every check that is running, though only one caused it.

Those checks, and the rest of their stage, are put off. They then run one at a time, on the server as restarted or on a
new session. A server that stays down gives one error.
"""

from mcp_conformance.checks import Verdict
from mcp_conformance.client.lane import Lane
from mcp_conformance.client.obstacles import NotTestableError
from mcp_conformance.errors import SetupError
from mcp_conformance.reports.model import Outcome
from mcp_conformance.transports.record import End

_SUSPECTS_SHOWN = 12


class Outages:
    def __init__(self, lanes: list[Lane]) -> None:
        self._lanes = lanes
        self.crowded = False  # checks are running at once, in one revision or in several
        self.begun = False  # it went down in that crowd
        self.final: Verdict | None = None  # for all that is left, if it stays down

    async def review(self, lane: Lane, verdict: Verdict) -> Verdict | None:
        """What stands of a check's verdict; None if the check must run again. Leaves a working server if it can."""
        doubtful = verdict.outcome not in (Outcome.PASSED, Outcome.SKIPPED)
        if self.begun and doubtful:
            return None
        if not await lane.is_down(doubtful=doubtful):
            return verdict
        if self.crowded:
            self.begun = True
            return None
        culprit = next((sent for sent in lane.dropped[:1] if sent.end is not End.UNREACHABLE), None)
        if culprit and not culprit.lawful:
            culprit.fatal = "the server stopped answering"
        await self._revive(lane)
        if culprit and verdict.outcome is Outcome.ERROR and not self.final:
            return Verdict(Outcome.UNTESTED, f"{culprit.subject} got {culprit.outcome}", unanswered=culprit)
        return verdict

    async def end(self) -> None:
        """For when the crowd has gone. What was found out about the server meanwhile cannot be trusted."""
        self.begun = False
        for lane in self._lanes:
            lane.endpoint.at_once = 1
            lane.forget()
            await self._revive(lane)

    async def _revive(self, lane: Lane) -> None:
        lost = [sent for each in self._lanes for sent in each.dropped if sent.end is not End.UNREACHABLE]
        cause = "" if lane.endpoint.launches else "; with --mcp-launch, the suite restarts it and finds the cause"
        try:
            await lane.recover()
        except (NotTestableError, SetupError) as obstacle:
            cause = f"; {obstacle}"
        if not self.final and await lane.is_down():
            suspects = list(dict.fromkeys(sent.subject for sent in sorted(lost, key=lambda sent: sent.order)))
            during = f" while it had these open: {', '.join(suspects[:_SUSPECTS_SHOWN])}" if suspects else ""
            self.final = Verdict(Outcome.ERROR, f"the server went away{during}{cause}")
