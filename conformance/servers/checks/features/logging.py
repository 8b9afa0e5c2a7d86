"""Asks for each log level. The rules of logging judge the notifications that this causes."""

from mcp_conformance.jsondata import OMIT, Object
from mcp_conformance.servers.checks import Cases, ServerContext, check
from mcp_conformance.servers.finders.logging import logging_tools
from mcp_conformance.servers.finders.working import requests, step_for
from mcp_conformance.servers.scenario.needs import require
from mcp_conformance.servers.scenario.patterns import RESULT, error

_DECLARES_LOGGING: Object = {"capabilities": {"logging": {}}}


async def _requests_by_level(context: ServerContext) -> dict[str, list[Object]]:
    """What to send under each level. A session is left at the last."""
    loggers = await logging_tools(context)
    # The fixtures log only at info, and are slow. Any other tool may log at any level.
    first = [] if context.profile.carries_fixtures else loggers[:1]
    others = [each for each in await requests(context) if each["method"] in ("prompts/get", "resources/read")]
    high = {"debug": loggers, "emergency": loggers, "alert": others, "critical": first, "error": first}
    return high | {"warning": first, "notice": loggers[:1], "info": first}


@check("logging/set-level", exclusive="logging")  # some servers keep one level for all their sessions
async def set_level(context: ServerContext, cases: Cases) -> None:
    """logging/setLevel accepts each of the eight levels."""
    require(_DECLARES_LOGGING, context)
    for level, planned in (await _requests_by_level(context)).items():
        async with cases.case(level) as case:
            await case.step(send="logging/setLevel", params={"level": level}, expect=RESULT)
            await context.each(map(step_for, planned), case.run)


@check("logging/request-level", checks="logging.level-accepted")
async def request_level(context: ServerContext, cases: Cases) -> None:
    """A request may set each of the eight levels."""
    plan, probe = await _requests_by_level(context), (await requests(context))[0]
    # A request without a level follows the lowest, to show whether that level is kept.
    rounds = [{"debug": plan.pop("debug")}]
    if "logging" in context.profile.capabilities:
        rounds += [{OMIT: plan["notice"]}, plan]
    for levels in rounds:
        steps = [
            step_for(request, label="no level" if level == OMIT else level, meta={"logLevel": level})
            for level, planned in levels.items()
            for request in planned or [probe]
        ]
        await cases.run(steps, expect=RESULT)


@check("logging/invalid-request-level", checks="logging.invalid-level", revisions="stateless")
async def invalid_request_level(context: ServerContext, cases: Cases) -> None:
    """A request with an unknown level is refused with -32602."""
    require(_DECLARES_LOGGING, context)
    working = await requests(context)
    # The last two are how logging libraries spell levels.
    pairs = [(request, "verbose") for request in working] + [(working[0], "INFO"), (working[0], "warn")]
    steps = [step_for(request, label=f"the level {level}", meta={"logLevel": level}) for request, level in pairs]
    await cases.run(steps, expect=error(-32602))
