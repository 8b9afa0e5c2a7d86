"""Asks for each log level. The rules of logging judge the notifications that this causes."""

from mcp_conformance.jsondata import OMIT, Object
from mcp_conformance.servers.checks.define import check, step_for
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.finders.logging import logging_tools
from mcp_conformance.servers.finders.working import requests
from mcp_conformance.servers.scenario.cases import Cases
from mcp_conformance.servers.scenario.needs import require
from mcp_conformance.servers.scenario.steps import Case

_DECLARES_LOGGING: Object = {"capabilities": {"logging": {}}}


async def _requests_by_level(context: ServerContext) -> dict[str, list[Object]]:
    """What to send under each level. A session is left at the last."""
    loggers = await context.once(logging_tools)
    # The fixtures log only at info, and are slow. Any other tool may log at any level.
    first = [] if context.profile.carries_fixtures else loggers[:1]
    others = [each for each in await context.once(requests) if each["method"] in ("prompts/get", "resources/read")]
    high = {"debug": loggers, "emergency": loggers, "alert": others, "critical": first, "error": first}
    return high | {"warning": first, "notice": loggers[:1], "info": first}


@check(
    "logging/set-level",
    "logging/setLevel accepts each of the eight levels",
    checks="logging.set-level",
    exclusive="logging",  # some servers keep one level for all their sessions
)
async def set_level(context: ServerContext, cases: Cases) -> None:
    require(_DECLARES_LOGGING, context)
    for level, planned in (await _requests_by_level(context)).items():
        async with cases.case(level) as case:
            await case.step(send="logging/setLevel", params={"level": level}, expect={"result": {}})
            await context.each(map(step_for, planned), case.run)


@check("logging/request-level", "A request may set each of the eight levels", checks="logging.level-accepted")
async def request_level(context: ServerContext, cases: Cases) -> None:
    plan, probe = await _requests_by_level(context), (await context.once(requests))[0]
    # A request without a level follows the lowest, to show whether that level is kept.
    rounds = [{"debug": plan.pop("debug")}]
    if "logging" in context.profile.capabilities:
        rounds += [{OMIT: plan["notice"]}, plan]
    for levels in rounds:
        steps = [
            ("no level" if level == OMIT else level, step_for(request, meta={"logLevel": level}, expect={"result": {}}))
            for level, planned in levels.items()
            for request in planned or [probe]
        ]
        await cases.each(steps, Case.run)


@check(
    "logging/invalid-request-level",
    "A request with an unknown level is refused with -32602",
    checks="logging.invalid-level",
    revisions="stateless",
)
async def invalid_request_level(context: ServerContext, cases: Cases) -> None:
    require(_DECLARES_LOGGING, context)
    working = await context.once(requests)
    # The last two are how logging libraries spell levels.
    pairs = [(request, "verbose") for request in working] + [(working[0], "INFO"), (working[0], "warn")]
    steps = [
        (f"the level {level}", step_for(request, meta={"logLevel": level}, expect={"error": {"code": -32602}}))
        for request, level in pairs
    ]
    await cases.each(steps, Case.run)
