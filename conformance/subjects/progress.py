"""Tools that take a while, for checks of progress and cancellation."""

from mcp_conformance.client.lane import Lane
from mcp_conformance.client.obstacles import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Json
from mcp_conformance.subjects import subject
from mcp_conformance.subjects.trials import Trial, tool_trials

_MAX_REPORTING = 2
_MAX_SECONDS = 1.5


@subject
async def reporting_tools(lane: Lane) -> list[Json]:
    """Tools that were seen to report progress."""
    if not (reporting := list(filter(_has_reported, await _plain_trials(lane)))):
        raise NotApplicableError("no tool that may be called reported progress")
    return [trial.data for trial in reporting[:_MAX_REPORTING]]


@subject
async def running_tools(lane: Lane) -> list[Json]:
    """The one tool that is likeliest to be still running when a cancellation arrives."""
    if lane.serial and "test_slow" in lane.gate.fixtures:
        return [{"label": "test_slow", "params": {"name": "test_slow", "arguments": {"seconds": 0.1}}}]
    if not (trials := await _plain_trials(lane)):
        raise NotTestableError("no tool that may be called gave a result at once; allow one with --mcp-call=NAME")
    reporting = list(filter(_has_reported, trials))
    return [max(reporting if reporting and lane.gate.carries_fixtures else trials, key=_seconds).data]


async def _plain_trials(lane: Lane) -> list[Trial]:
    """Those that succeeded without asking for input, and soon enough for several calls to fit in one timeout."""
    trials = [trial for trial in await lane.once(tool_trials) if trial.succeeded and len(trial.rounds) == 1]
    trials = [trial for trial in trials if _seconds(trial) < _MAX_SECONDS or trial.item["name"] in lane.gate.fixtures]
    return [trial for trial in trials if not any(frame.is_request for frame in trial.first.frames)]


def _has_reported(trial: Trial) -> bool:
    return any(frame.method == "notifications/progress" for frame in trial.first.frames)


def _seconds(trial: Trial) -> float:
    return trial.first.reply.arrived - trial.first.started if trial.first.reply else 0
