"""An HTTP server that goes down takes along every check that is running, though only one caused it.

Those checks, and the rest of their stage, are put off. They then run one at a time, on the server as restarted or on a
new session. A server that stays down gives one error.
"""

from mcp_conformance.checks.check import CheckResult
from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.errors import SetupError
from mcp_conformance.reports.model import Outcome
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.wire.record import End

_SUSPECTS_SHOWN = 12


class Outages:
    def __init__(self, contexts: list[ServerContext]) -> None:
        self._contexts = contexts
        self.concurrent = False  # checks are running at once, in one revision or in several
        self.begun = False  # it went down in that crowd
        self.final: CheckResult | None = None  # for all that is left, if it stays down

    async def review(self, context: ServerContext, verdict: CheckResult) -> CheckResult | None:
        """What stands of a check's verdict; None if the check must run again. Leaves a working server if it can."""
        doubtful = verdict.outcome not in (Outcome.PASSED, Outcome.SKIPPED)
        if self.begun and doubtful:
            return None
        if not await context.is_down(doubtful=doubtful):
            return verdict
        if self.concurrent:
            self.begun = True
            return None
        culprit = next((sent for sent in context.dropped[:1] if sent.end is not End.UNREACHABLE), None)
        if culprit and not culprit.valid:
            culprit.crash_reason = "the server stopped answering"
        await self._revive(context)
        if culprit and verdict.outcome is Outcome.ERROR and not self.final:
            return CheckResult(Outcome.UNTESTED, f"{culprit.label} got {culprit.outcome}", unanswered=culprit)
        return verdict

    async def end(self) -> None:
        """For when the crowd has gone. What was found out about the server meanwhile cannot be trusted."""
        self.begun = False
        for context in self._contexts:
            context.endpoint.at_once = 1
            context.forget()
            await self._revive(context)

    async def _revive(self, context: ServerContext) -> None:
        lost = [sent for each in self._contexts for sent in each.dropped if sent.end is not End.UNREACHABLE]
        cause = "" if context.endpoint.launches else "; with --mcp-launch, the suite restarts it and finds the cause"
        try:
            await context.recover()
        except (NotTestableError, SetupError) as obstacle:
            cause = f"; {obstacle}"
        if not self.final and await context.is_down():
            suspects = list(dict.fromkeys(sent.label for sent in sorted(lost, key=lambda sent: sent.order)))
            during = f" while it had these open: {', '.join(suspects[:_SUSPECTS_SHOWN])}" if suspects else ""
            self.final = CheckResult(Outcome.ERROR, f"the server went away{during}{cause}")
