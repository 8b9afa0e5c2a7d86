"""With --mcp-soak: many sessions and calls, finished or abandoned, use up neither the server nor its memory."""

from collections.abc import Awaitable, Callable
from functools import partial

import anyio

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.servers import other_clients
from mcp_conformance.servers.checks import Cases, ServerContext, at_most, check
from mcp_conformance.servers.checks.isolation.several_clients import require_safe_departure
from mcp_conformance.servers.checks.soak import error_with_log, require_soak
from mcp_conformance.servers.checks.soak.idle import idle_period
from mcp_conformance.servers.driver.client import Client
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders import cached
from mcp_conformance.servers.finders.working import repeatable
from mcp_conformance.servers.other_clients import DEPARTURES, request_like, send_once
from mcp_conformance.targets.processes import Process
from mcp_conformance.transports.stdio import Stdio
from mcp_conformance.wire.conversation import label_of

Work = Callable[[], Awaitable[object]]

_SESSIONS, _CALLS = 10, 50  # in a batch
_SESSION_BYTES, _CALL_BYTES = 300_000, 100_000  # the least growth for each that is followed up
_ENDED_SESSIONS, _ENDED_SESSION_BYTES = 50, 50_000  # an ended session, unlike an abandoned one, should hold nothing
# A garbage-collected heap grows steadily too, but was seen to stop before this.
_LEAK_BYTES = 150_000_000
_FEWEST_BATCHES, _MOST_BYTES = 4, 1_000_000_000
_LARGE_REPLY_BYTES = 50_000
_TOOLS = 3
_UNDER_WAY_SECONDS = 0.02


@check("soak/abandoned-calls", implied_by="soak/idle-client", exclusive="load")
async def abandoned_calls(context: ServerContext, cases: Cases) -> None:
    """The server still serves a request after many like it were abandoned."""
    request = (await _harmless_requests(context))[0]
    async with other_clients.clients(context.pool, 1) as [client], cases.case() as case:
        if not (before := await send_once(client, request)).succeeded:
            raise NotTestableError(f"{before.label} got {before.outcome}")
        for _ in range(_CALLS):
            await _abandon(client, request)
        await idle_period(context)
        if (await send_once(client, Request(context.probe_method))).status == 404 and client.connection.session:
            raise NotTestableError("the session expired meanwhile")
        case.calls.append(call := await client.send(request))
        text = f"after {_CALLS} were abandoned, {call.label} got {error_with_log(call)}"
        case.require(call.succeeded or call.disregarded, text)


@check("soak/call-memory", exclusive="load")
async def call_memory(context: ServerContext, cases: Cases) -> None:
    """Memory does not grow with each call."""
    requests = await _harmless_requests(context)
    async with other_clients.clients(context.pool, 1) as [client]:
        process = _started(client.channel.process if isinstance(client.channel, Stdio) else context.endpoint.process)
        works: dict[str, Work] = {
            f"finished {_label(request)}": partial(send_once, client, request) for request in requests
        }
        works[f"abandoned {_label(requests[0])}"] = partial(_abandon, client, requests[0])
        for label, work in works.items():
            growth = await _growth(context, process.memory, work, _CALLS, _CALL_BYTES)
            async with cases.case(label) as case:
                case.require(not growth, f"memory grows by {growth // 1000:,} kB with each {label}")
            if growth:
                return


@check("soak/session-memory", exclusive="load")
async def session_memory(context: ServerContext, cases: Cases) -> None:
    """Sessions that have ended or were abandoned are freed."""
    require_soak(context)
    process = _started(context.endpoint.process)
    memory, processes = process.memory, len(process.members())
    require_safe_departure(context)
    abandoned: list[Client] = []

    async def connect_and_leave(departure: str) -> None:
        client = await other_clients.connect(context.pool)
        await DEPARTURES[departure](client, Request())
        abandoned.append(client)

    is_freed = False
    async with cases.case("ended session") as case:
        end = partial(connect_and_leave, "ends its session")
        growth = await _growth(context, memory, end, _SESSIONS, _SESSION_BYTES)
        growth = growth or await _growth(context, memory, end, _ENDED_SESSIONS, _ENDED_SESSION_BYTES)
        was_ended = not context.facts["session"] or 200 <= abandoned[-1].connection.calls[-1].status < 300
        more = len(process.members()) - processes
        left = f", and {more:,} more child processes are running" if more >= _SESSIONS else ""
        case.require(not (growth and was_ended), f"memory grows by {growth // 1000:,} kB with each ended session{left}")
        is_freed = True
    if context.facts["session"] and is_freed:
        async with cases.case("abandoned session") as case:
            abandoned.clear()
            growth = await _growth(
                context, memory, partial(connect_and_leave, "closes its connections"), _SESSIONS, _SESSION_BYTES
            )
            is_kept = growth and await _outlasts_soak(context, abandoned[0])
            kept = f"and is still alive after {context.settings.soak:g} s"
            case.require(not is_kept, f"each abandoned session holds {growth // 1000:,} kB, {kept}")


@check("soak/session-descriptors", implied_by="soak/session-memory", exclusive="load")
async def session_descriptors(context: ServerContext, cases: Cases) -> None:
    """Sessions that have ended leave no files or sockets open."""
    require_soak(context)
    if not (process := context.endpoint.process):
        raise NotApplicableError("descriptors are counted only on a server that the suite started; use --mcp-launch")
    require_safe_departure(context)
    async with cases.case() as case:
        readings, case.judged = [process.descriptors()], True
        for _ in range(_FEWEST_BATCHES):
            for _ in range(_SESSIONS):  # in turn, so that a pool of backend connections need not grow
                await (await other_clients.connect(context.pool)).close()
            readings.append(process.descriptors())
            if readings[-1] - readings[-2] < _SESSIONS / 2:
                return
        await anyio.sleep(context.settings.soak)  # they may be closed in the background
        more, count = process.descriptors() - readings[0], _FEWEST_BATCHES * _SESSIONS
        when = f"{context.settings.soak:g} s after {count} clients had ended their sessions"
        case.require(more < count / 2, f"{more:,} more files or sockets were open {when}")


async def _outlasts_soak(context: ServerContext, abandoned: Client) -> bool:
    await anyio.sleep(context.settings.soak)
    version = {"MCP-Protocol-Version": context.revision} if context.revision >= "2025-06-18" else {}
    headers = version | {"Mcp-Session-Id": abandoned.connection.session}
    async with other_clients.clients(context.pool, 1) as [client]:
        return (await send_once(client, Request(context.probe_method, headers=headers))).result is not None


async def _growth(context: ServerContext, memory: Callable[[], int], work: Work, count: int, limit: int) -> int:
    """The bytes that each piece of work adds, if that goes on batch after batch; or else 0."""
    readings, slow_batches = [memory()], 0
    while (total := readings[-1] - readings[0]) < (_LEAK_BYTES if len(readings) > _FEWEST_BATCHES else _MOST_BYTES):
        await context.each(range(count), lambda _: work())
        readings.append(memory())
        slow_batches += readings[-1] - readings[-2] < count * limit
        if slow_batches > 2:  # the first batches may fill memory that was freed before
            return 0
    return total // (count * (len(readings) - 1))


def _started(process: Process | None) -> Process:
    if not process:
        raise NotApplicableError("memory is measured only on a server that the suite started; use --mcp-launch")
    return process


async def _abandon(client: Client, request: Request) -> None:
    call = client.begin(request)
    await client.channel.until(lambda: call.reply or call.end, _UNDER_WAY_SECONDS, call)
    await client.cancel(call)


@cached
async def _harmless_requests(context: ServerContext) -> list[Request]:
    """The slowest first. They are sent hundreds of times, so none may write."""
    require_soak(context)
    calls = [call for call in await repeatable(context) if not call.note.may_write and not call.asked_client]
    calls = [call for call in calls if call.reply and len(call.reply.raw) < _LARGE_REPLY_BYTES]
    slowest = at_most(context, sorted(calls, key=lambda call: -call.seconds), _TOOLS, "working requests in the soak")
    lists = [Request(method) for method, listing in context.profile.listings.items() if listing.complete]
    return [*map(request_like, slowest), *lists[:1]] or [Request(context.probe_method)]


def _label(request: Request) -> str:
    return label_of({"method": request.method, "params": request.params})
