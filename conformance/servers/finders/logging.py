"""Requests that may draw logs, each with a level to ask for."""

import time
from contextlib import suppress

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Json, Object
from mcp_conformance.rules.server.logging import LOG
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.requests import OMIT, Request
from mcp_conformance.servers.finders import subject
from mcp_conformance.servers.finders.offered import requests
from mcp_conformance.servers.finders.trials import Trial, tool_trials
from mcp_conformance.wire.conversation import Call

_MAX_TOOLS = 5
_MAX_SEARCHED = 25
_SEARCH_SECONDS = 1


@subject
async def logged_requests(context: ServerContext) -> list[Json]:
    """Each `level`, with the `method` and `params` of a request to make under it. The likeliest logger comes first."""
    probe = {"label": context.probe_method, "method": context.probe_method, "params": {}}
    loggers = await context.once(logging_tools) or [probe]
    plan = {"debug": loggers}
    if "logging" in context.profile.capabilities:
        # The fixtures log at info alone, and are slow. Any other tool may log at any level.
        first = [probe] if context.profile.carries_fixtures else loggers[:1]
        others = [each for each in await context.once(requests) if each["method"] in ("prompts/get", "resources/read")]
        # A session is left at the last of these.
        plan |= {OMIT: loggers[:1]} if context.stateless else {}
        plan |= {"emergency": loggers, "alert": others or [probe], "critical": first, "error": first}
        plan |= {"warning": first, "notice": loggers[:1], "info": first}
    return [
        request | {"level": level, "label": "no level" if level == OMIT else level}
        for level, planned in plan.items()
        for request in planned
    ]


@subject
async def requests_with_unknown_levels(context: ServerContext) -> list[Json]:
    """Each working request with a made-up `level`, and the probe with the spellings of logging libraries."""
    working = await context.once(requests)
    pairs = [(request, "verbose") for request in working] + [(working[0], level) for level in ("INFO", "warn")]
    return [request | {"level": level, "label": f"the level {level}"} for request, level in pairs]


async def logging_tools(context: ServerContext) -> list[Object]:
    """Tools that were seen to log, or are named for it; then a few others."""
    trials: list[Trial] = []
    with suppress(NotApplicableError, NotTestableError):
        trials = [trial for trial in await context.once(tool_trials) if trial.succeeded and len(trial.rounds) == 1]
    likely = [trial for trial in trials if _has_logged(trial.first)]
    if not likely and context.stateless and not context.profile.carries_fixtures:
        likely = await _first_to_log(context, trials)
    likely += [trial for trial in trials if trial not in likely and "log" in trial.item["name"].lower()]
    others = [trial for trial in trials if trial not in likely and not context.profile.carries_fixtures]
    return [trial.data for trial in (likely + others)[:_MAX_TOOLS]]


async def _first_to_log(context: ServerContext, trials: list[Trial]) -> list[Trial]:
    """A stateless request draws logs only if it asks for them, which a trial does not."""
    deadline = time.monotonic() + _SEARCH_SECONDS
    for trial in trials[:_MAX_SEARCHED] if "logging" in context.profile.capabilities else ():
        request = Request("tools/call", trial.request.params, meta={"logLevel": "debug"})
        if _has_logged(await (await context.pool.main()).send(request)):
            return [trial]
        if time.monotonic() > deadline:
            break
    return []


def _has_logged(call: Call) -> bool:
    return any(message.method == LOG for message in call.received)
