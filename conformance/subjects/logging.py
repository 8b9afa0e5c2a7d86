"""Requests that may draw logs, each with a level to ask for."""

from contextlib import suppress

from mcp_conformance.client.lane import Lane
from mcp_conformance.client.obstacles import NotApplicableError, NotTestableError
from mcp_conformance.client.requests import OMIT
from mcp_conformance.jsondata import Json, Object
from mcp_conformance.subjects import subject
from mcp_conformance.subjects.trials import Trial, tool_trials

LOG = "notifications/message"
LEVELS = ("debug", "info", "notice", "warning", "error", "critical", "alert", "emergency")
_MAX_TOOLS = 5


@subject
async def logged_requests(lane: Lane) -> list[Json]:
    """Each `level`, with the `method` and `params` of a request to make under it. The likeliest logger comes first."""
    probe = {"label": lane.probe_method, "method": lane.probe_method, "params": {}}
    loggers = await _likely_loggers(lane) or [probe]
    plan = {"debug": loggers}
    if "logging" in lane.capabilities:
        # A session is left at the last of these.
        plan |= {OMIT: loggers[:1]} if lane.stateless else {}
        plan |= {"emergency": loggers, "alert": [probe], "critical": [probe], "error": [probe]}
        plan |= {"warning": [probe], "notice": loggers[:1], "info": [probe]}
    return [
        request | {"level": level, "label": "no level" if level == OMIT else level}
        for level, requests in plan.items()
        for request in requests
    ]


async def _likely_loggers(lane: Lane) -> list[Object]:
    trials: list[Trial] = []
    with suppress(NotApplicableError, NotTestableError):
        trials = [trial for trial in await lane.once(tool_trials) if trial.succeeded and len(trial.rounds) == 1]
    likely = [trial for trial in trials if _has_logged(trial) or "log" in trial.item["name"].lower()]
    others = [trial for trial in trials if trial not in likely and not lane.gate.carries_fixtures]
    return [trial.data for trial in (likely + others)[:_MAX_TOOLS]]


def _has_logged(trial: Trial) -> bool:
    return any(frame.method == LOG for frame in trial.first.frames)
