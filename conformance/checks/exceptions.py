"""Why a check cannot reach a verdict. Any layer may raise these; `result_after` turns them into outcomes."""

import traceback

from mcp_conformance.checks.check import CheckResult
from mcp_conformance.errors import SetupError
from mcp_conformance.jsondata import brief
from mcp_conformance.reports.model import Outcome
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.records import End


class NotApplicableError(Exception):
    """The check is skipped."""


class NotTestableError(Exception):
    """The check applies, but is untested. The message says why, and how to allow it."""

    def __init__(self, message: str, call: Call | None = None) -> None:
        super().__init__(message)
        self.call = call


class PostponedError(Exception):
    """The check is about to do what cannot be repeated, so it starts again when no other is running."""


def unless_disregarded(call: Call) -> Call:
    """A call that met a rate limit or the end of its session says nothing about the server."""
    if call.disregarded:
        raise NotTestableError(f"{call.label}: {call.disregarded}", call)
    return call


def result_after(error: Exception) -> CheckResult:
    if isinstance(error, NotApplicableError):
        return CheckResult(Outcome.SKIPPED, str(error))
    if isinstance(error, NotTestableError):
        call = error.call
        if call and call.end is End.UNREACHABLE:
            return CheckResult(Outcome.ERROR, f"the server went away: {call.end_detail}", unanswered=call)
        return CheckResult(Outcome.UNTESTED, str(error), unanswered=call)
    if isinstance(error, SetupError):
        return CheckResult(Outcome.ERROR, str(error))
    # A fault of ours must not pass for one of the target's, nor end the run.
    place, cause = traceback.extract_tb(error.__traceback__)[-1], brief(repr(error), 300)
    return CheckResult(Outcome.ERROR, f"the suite itself failed in {place.name}, line {place.lineno}: {cause}")
