"""A call that works alone also works beside another, and does not hold up other clients."""

import math
from functools import partial

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError, unless_disregarded
from mcp_conformance.rules.server.crashes import crash_of
from mcp_conformance.rules.server.usage import error_of
from mcp_conformance.servers.checks import Case, Cases, ServerContext, at_least_one, check
from mcp_conformance.servers.checks.soak import require_soak
from mcp_conformance.servers.checks.writing import require_repeatable
from mcp_conformance.servers.driver.client import Client
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders.trials import all_trials
from mcp_conformance.servers.finders.working import repeatable
from mcp_conformance.servers.other_clients import (
    LONGEST_SECONDS,
    clients,
    concurrently,
    each_working_request,
    request_like,
    send_once,
    wait_for,
)
from mcp_conformance.wire.conversation import Call

_SLOW_SECONDS = 1.0
_NO_TOOL = "no tool that may be called gave a result without asking for input"


@check("isolation/overlapping-calls", connection="own", alone=True)
async def overlapping_calls(context: ServerContext, cases: Cases) -> None:
    """A call that works alone also works beside another of the same client."""
    request = request_like(await _slowest_tool_call(context))
    async with cases.case() as case:
        case.judged = True
        if failed := await _failure_in_pair(case, request):
            # The crash is only quoted: the driver may take it for a rate limit, which would void the finding.
            text = f"{failed.label} works alone, but of two at once one got {error_of(failed)}"
            require_repeatable(failed, text)
            for _ in range(2):
                await _assume_success(case.client, request, "even alone")
            case.require(not await _failure_in_pair(case, request), text)


@check("soak/second-process", alone=True)
async def second_process(context: ServerContext, cases: Cases) -> None:
    """A call that works in one process works in a second."""
    require_soak(context)
    await all_trials(context)
    requests = [request for request in each_working_request(context.pool) if request.method == "tools/call"]
    at_least_one(requests, _NO_TOOL)
    async with clients(context.pool, 1) as [second]:
        for request in requests:
            async with cases.case() as case:
                call = unless_disregarded(await send_once(second, request))
                text = f"{call.label} works in one process, but beside it a second got {error_of(call)}"
                if not call.succeeded:
                    require_repeatable(call, text)
                    case.calls += [await _assume_success(case.client, request, "in the first process too"), call]
                case.require(call.succeeded, text)


@check("soak/slow-call", exclusive="load")
async def slow_call(context: ServerContext, cases: Cases) -> None:
    """A slow call does not hold up other clients."""
    require_soak(context)
    if (slowest := await _slowest_tool_call(context, math.inf)).seconds < _SLOW_SECONDS:
        raise NotApplicableError(f"no tool that may be called ran for {_SLOW_SECONDS:g} s")
    async with clients(context.pool, 2) as (busy, other), cases.case() as case:
        round_trip = min(call.seconds for call in slowest.connection.calls if call.reply)
        running = busy.begin(request_like(slowest))
        await busy.channel.until(lambda: running.reply or running.end, _SLOW_SECONDS / 4, running)
        probe = await send_once(other, Request(context.probe_method))
        await wait_for(busy, running)
        # Only a call that went on for many round trips after the probe was sent can show whether the probe waited.
        left = running.reply.time - probe.started if running.reply else 0
        if not probe.reply or left < max(_SLOW_SECONDS / 2, 10 * round_trip):
            raise NotTestableError(f"{running.label} did not run long enough beside another request")
        case.calls += [running, probe]
        waited = f"another client's {probe.label} waited {probe.seconds:.1f} s, until {running.label} had ended"
        case.require(probe.seconds < 0.95 * left, waited)


async def _slowest_tool_call(context: ServerContext, longest: float = LONGEST_SECONDS) -> Call:
    calls = [call for call in await repeatable(context, longest) if call.method == "tools/call"]
    calls = [call for call in calls if not call.asked_client]
    at_least_one(calls, _NO_TOOL)
    return max(calls, key=lambda call: call.seconds)


async def _assume_success(client: Client, request: Request, where: str) -> Call:
    if not (call := unless_disregarded(await send_once(client, request))).succeeded:
        raise NotTestableError(f"{where}, {call.label} got {error_of(call)}")
    return call


async def _failure_in_pair(case: Case, request: Request) -> Call | None:
    """A server may refuse a call because it is busy, so only a crash or a missing response counts."""
    calls = [case.client.begin(request), case.client.begin(request)]
    await concurrently([partial(wait_for, case.client, call) for call in calls])
    tool = case.context.profile.tools.get(request.params["name"], {})
    return next((call for call in calls if _was_lost(call) or (call.refused and crash_of(call, tool, ""))), None)


def _was_lost(call: Call) -> bool:
    return not (call.reply or call.disregarded) and (call.status < 400 or call.status == 500)
