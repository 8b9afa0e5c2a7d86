"""Confirms a miss before the server is blamed for it: the check runs again while nothing else does."""

from dataclasses import dataclass, replace

from mcp_conformance.checks.check import Check, CheckResult
from mcp_conformance.reports.model import Outcome
from mcp_conformance.servers.driver.attempt import Attempt
from mcp_conformance.servers.driver.refusals.history import Refusals
from mcp_conformance.servers.driver.refusals.kinds import blames_request, kind_of
from mcp_conformance.wire.conversation import Call

_MISSES = (Outcome.FAILED, Outcome.WARNED)
_ONLY_UNDER_OVERLAP = (
    "It passed when it ran again alone, so this happens only while other requests are open, or by chance."
)


@dataclass(frozen=True)
class CheckAttempt:
    result: CheckResult
    attempt: Attempt
    overlapped: bool  # with other checks

    def interruption(self, refusals: Refusals) -> Call | None:
        """A call that a rate limit or the end of its session kept from its outcome, and that was not sent again."""
        calls = [call for call in self.attempt.calls if call.disregarded and call not in refusals.retried]
        # One that the result rests on matters more than an earlier one.
        return min(calls, key=lambda call: call not in self.result.evidence, default=None)

    @property
    def refusal(self) -> Call | None:
        """The refusal that its miss rests on."""
        last = next(reversed(self.result.evidence), None)
        return last if isinstance(last, Call) and kind_of(last) else None


def needs_rerun(check: Check, first: CheckAttempt, refusals: Refusals) -> bool:
    if first.attempt.may_have_written or not first.attempt.calls or check.reads_traffic:
        return False
    missed = first.result.outcome in _MISSES and not check.from_user
    return bool(first.interruption(refusals) or (missed and (first.overlapped or first.refusal)))


def settle(first: CheckAttempt, again: CheckAttempt | None, refusals: Refusals) -> CheckResult:
    """The result of a check, given how its rerun went."""
    if interruption := first.interruption(refusals):
        if again:
            refusals.retried.update(call for call in first.attempt.calls if call.disregarded)
            return settle(again, None, refusals)
        if first.result.outcome in _MISSES and _rests_on_later_call(first.result, interruption):
            return CheckResult(Outcome.UNTESTED, f"{interruption.label}: {interruption.disregarded}")
        return first.result
    if not again or again.result.outcome is not Outcome.PASSED:
        return first.result
    # A server may shed load in any way that it likes. An error that blames the request is excused only if a control
    # got it too: from a limit, or on a connection that another check had broken.
    refusal = first.refusal
    if refusal and (not blames_request(refusal) or refusals.has_limit_like(refusal) or refusal in refusals.genuine):
        for call in first.attempt.calls:
            if kind_of(call) == kind_of(refusal):
                refusals.disregard(call, f"it got {call.outcome}, and was served when it was sent again alone")
                refusals.retried.add(call)
        return again.result
    if first.attempt.tentative:
        return again.result
    return replace(first.result, message=f"{first.result.message}\n{_ONLY_UNDER_OVERLAP}")


def _rests_on_later_call(result: CheckResult, interruption: Call) -> bool:
    """Whether the interruption came within the case that missed, whose calls are the evidence."""
    orders = [record.order for record in result.evidence]
    return bool(orders) and min(orders) <= interruption.order
