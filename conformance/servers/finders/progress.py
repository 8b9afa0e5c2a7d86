"""Tools that take a while, for checks of progress and cancellation."""

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Json
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.finders import subject
from mcp_conformance.servers.finders.trials import Trial, tool_trials

_MAX_REPORTING = 2
_MAX_SECONDS = 1.5


@subject
async def reporting_tools(context: ServerContext) -> list[Json]:
    """Tools that were seen to report progress."""
    if not (reporting := list(filter(_has_reported, await _plain_trials(context)))):
        raise NotApplicableError("no tool that may be called reported progress")
    return [trial.data for trial in reporting[:_MAX_REPORTING]]


@subject
async def running_tools(context: ServerContext) -> list[Json]:
    """The one tool that is likeliest to be still running when a cancellation arrives."""
    if context.pool.one_stream and "test_slow" in context.call_policy.fixtures:
        return [{"label": "test_slow", "params": {"name": "test_slow", "arguments": {"seconds": 0.1}}}]
    if not (trials := await _plain_trials(context)):
        raise NotTestableError("no tool that may be called gave a result at once; allow one with --mcp-call=NAME")
    reporting = list(filter(_has_reported, trials))
    return [max(reporting if reporting and context.profile.carries_fixtures else trials, key=_seconds).data]


async def _plain_trials(context: ServerContext) -> list[Trial]:
    """Those that succeeded without asking for input, and soon enough for several calls to fit in one timeout."""
    trials = [trial for trial in await context.once(tool_trials) if trial.succeeded and len(trial.rounds) == 1]
    trials = [
        trial
        for trial in trials
        if _seconds(trial) < _MAX_SECONDS or trial.item["name"] in context.call_policy.fixtures
    ]
    return [trial for trial in trials if not any(message.is_request for message in trial.first.received)]


def _has_reported(trial: Trial) -> bool:
    return any(message.method == "notifications/progress" for message in trial.first.received)


def _seconds(trial: Trial) -> float:
    return trial.first.reply.time - trial.first.started if trial.first.reply else 0
