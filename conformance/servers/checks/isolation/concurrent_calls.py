"""A call that works alone also works beside another, and does not hold up other clients."""

import math
from functools import partial

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.rules.server.crashes import crash_of
from mcp_conformance.rules.server.usage import error_of
from mcp_conformance.servers import other_clients
from mcp_conformance.servers.checks.define import check
from mcp_conformance.servers.checks.soak.idle import require_soak
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.client import Client
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders.trials import all_trials
from mcp_conformance.servers.other_clients import LONGEST_SECONDS, ask, outcome_of, request_like, seconds_of
from mcp_conformance.servers.scenario.cases import Cases
from mcp_conformance.wire.conversation import Call

_SLOW_SECONDS = 1.0


async def _slowest_call(context: ServerContext, longest: float = LONGEST_SECONDS) -> Call:
    await context.once(all_trials)
    calls = [call for call in other_clients.repeatable_calls(context.pool, longest) if call.method == "tools/call"]
    if not (calls := [call for call in calls if not any(message.is_request for message in call.received)]):
        raise NotApplicableError("no tool that may be called gave a result without asking for input")
    return max(calls, key=seconds_of)


def _has_failed(call: Call) -> bool:
    if call.disregarded:
        raise NotTestableError(f"{call.label}: {call.disregarded}")
    return not call.succeeded


def _was_lost(call: Call) -> bool:
    return not (call.reply or call.disregarded) and (call.status < 400 or call.status == 500)


async def _failure_in_pair(context: ServerContext, client: Client, request: Request) -> Call | None:
    """A server may refuse a call because it is busy, so only a crash or a missing response counts."""
    calls = [client.begin(request), client.begin(request)]
    await other_clients.together([partial(outcome_of, client, call) for call in calls])
    tool = context.profile.tools.get(request.params["name"], {})
    return next((call for call in calls if _was_lost(call) or (call.refused and crash_of(call, tool, ""))), None)


@check(
    "isolation/overlapping-calls",
    "A call that works alone also works beside another of the same client",
    checks="isolation.overlapping-calls",
    connection="own",
    alone=True,
)
async def overlapping_calls(context: ServerContext, cases: Cases) -> None:
    request = request_like(await _slowest_call(context))
    async with cases.case() as case:
        if failed := await _failure_in_pair(context, case.client, request):
            for _ in range(2):
                if _has_failed(alone := await ask(case.client, request)):
                    raise NotTestableError(f"even alone, {alone.label} got {error_of(alone)}")
            if await _failure_in_pair(context, case.client, request):
                # The crash is only quoted: the driver may take it for a rate limit, which would void the finding.
                case.require(False, f"{failed.label} works alone, but of two at once one got {error_of(failed)}")
        case.judged = True


@check(
    "soak/second-process",
    "A call that works in one process works in a second",
    checks="soak.second-process",
    alone=True,
)
async def second_process(context: ServerContext, cases: Cases) -> None:
    require_soak(context)
    request = request_like(await _slowest_call(context))
    async with other_clients.clients(context.pool, 1) as [second], cases.case() as case:
        if _has_failed(call := await ask(second, request)):
            if _has_failed(first := await ask(case.client, request)):
                raise NotTestableError(f"in the first process too, {first.label} got {error_of(first)}")
            case.calls += [first, call]
        case.require(call.succeeded, f"{call.label} works in one process, but beside it a second got {error_of(call)}")


@check("soak/slow-call", "A slow call does not hold up other clients", checks="soak.slow-call", exclusive="load")
async def slow_call(context: ServerContext, cases: Cases) -> None:
    require_soak(context)
    if seconds_of(trial := await _slowest_call(context, math.inf)) < _SLOW_SECONDS:
        raise NotApplicableError(f"no tool that may be called ran for {_SLOW_SECONDS:g} s")
    async with other_clients.clients(context.pool, 2) as (busy, other), cases.case() as case:
        round_trip = min(seconds_of(call) for call in trial.connection.calls if call.reply)
        running = busy.begin(request_like(trial))
        await busy.channel.until(lambda: running.reply or running.end, _SLOW_SECONDS / 4, running)
        probe = await ask(other, Request(context.probe_method))
        await outcome_of(busy, running)
        # Only a call that went on for many round trips after the probe was sent can show whether the probe waited.
        left = running.reply.time - probe.started if running.reply else 0
        if not probe.reply or left < max(_SLOW_SECONDS / 2, 10 * round_trip):
            raise NotTestableError(f"{running.label} did not run long enough beside another request")
        case.calls += [running, probe]
        waited = f"another client's {probe.label} waited {seconds_of(probe):.1f} s, until {running.label} had ended"
        case.require(seconds_of(probe) < 0.95 * left, waited)
