"""With --mcp-soak: a client that stays connected and sends nothing."""

import math
import time
from dataclasses import dataclass
from itertools import pairwise

import anyio

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError, unless_disregarded
from mcp_conformance.servers import other_clients
from mcp_conformance.servers.checks import Cases, ServerContext, check
from mcp_conformance.servers.checks.soak import error_with_log, require_soak
from mcp_conformance.servers.driver.client import Client
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders import cached
from mcp_conformance.servers.finders.trials import all_trials
from mcp_conformance.servers.other_clients import request_like, send_once
from mcp_conformance.spec.revisions import LISTEN
from mcp_conformance.transports.stdio import Stdio
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.records import End, Received

_OPENING_SECONDS = 1.0  # what comes this early belongs to the opening of a stream
_KEEP_ALIVE_SECONDS = 35.0  # keep-alives commonly come every 15 or 30 s
_PROXY_SECONDS = 60.0  # nginx's default proxy_read_timeout
_BUSY_SHARE, _START_UP_SECONDS = 0.1, 6


@dataclass
class Idle:
    client: Client
    stream: Call | None
    before: Call  # the same request on either side of the pause; one that fails after it, if any does
    after: Call
    dropped: Client  # it closed its GET stream at the start
    cpu_share: float  # of one core, in the second half of the pause; only of a stdio server


@cached
async def idle_period(context: ServerContext) -> Idle:
    """All the checks of a revision share it."""
    require_soak(context)
    await all_trials(context)
    client = await other_clients.connect(context.pool)
    dropped = await other_clients.connect(context.pool) if client.connection.session else client
    if dropped is not client and dropped.stream:
        await dropped.cancel(dropped.stream)
    stream = client.connection.calls[0] if context.transport == "sse" else client.stream
    if context.stateless and context.transport == "http":
        kinds = [kind for kind in ("tools", "prompts", "resources") if kind in context.profile.capabilities]
        stream = client.begin(Request(LISTEN, {"notifications": {f"{kind}ListChanged": True for kind in kinds}}))
    requests = other_clients.each_working_request(context.pool) or [Request(context.probe_method)]
    before = [await _send_before_pause(client, request) for request in requests]
    process = client.channel.process if isinstance(client.channel, Stdio) else None
    readings, half = [], context.settings.soak / 2
    for _ in range(2):  # the first half is left to the work that follows a start
        await anyio.sleep(half)
        readings.append(process.cpu_seconds() if process else 0.0)
    for earlier in [call for call in before if call.succeeded] or before:
        after = await send_once(client, request_like(earlier))
        if not after.succeeded:
            break
    return Idle(client, stream, earlier, after, dropped, (readings[1] - readings[0]) / half)


async def _send_before_pause(client: Client, request: Request) -> Call:
    """The run's own pauses may already have let something go stale. A request that fails here would go untested."""
    call = await send_once(client, request)
    return await send_once(client, request) if call.reply and not (call.succeeded or call.note.may_write) else call


@check("soak/idle-client", exclusive="load")
async def idle_client_is_served(context: ServerContext, cases: Cases) -> None:
    """A client is served after a long pause."""
    idle = await idle_period(context)
    if not idle.before.succeeded:
        raise NotTestableError(f"even before the pause, {idle.before.label} got {idle.before.outcome}")
    async with cases.case() as case:
        case.calls.append(call := unless_disregarded(idle.after))
        if expired := call.status == 404 and idle.client.connection.session:
            context.notes.append(f"A session expired within {context.settings.soak:g} s without a request.")
        text = f"after {context.settings.soak:g} s idle, {call.label} got {error_with_log(call)}"
        case.require(call.succeeded or expired, text)


@check("soak/idle-cpu", exclusive="load")
async def idle_cpu(context: ServerContext, cases: Cases) -> None:
    """An idle process uses little CPU."""
    share, seconds = (await idle_period(context)).cpu_share, context.settings.soak
    if share >= _BUSY_SHARE and seconds < _START_UP_SECONDS:
        raise NotTestableError(f"the process may still have been starting; pass --mcp-soak={_START_UP_SECONDS}")
    async with cases.case() as case:
        when = f"in the last {seconds / 2:g} s of {seconds:g} s without a request"
        case.require(share < _BUSY_SHARE, f"the process used {share:.0%} of a core {when}")


@check("soak/idle-stream", exclusive="load")
async def idle_stream(context: ServerContext, cases: Cases) -> None:
    """An idle stream stays open and is kept alive."""
    idle = await idle_period(context)
    stream, records = idle.stream, context.endpoint.recording.records
    if not (stream and stream.http) or (stream.end is End.COMPLETE and context.transport == "http"):
        raise NotApplicableError("the server holds no stream open")
    if stream.end is End.ABANDONED:
        raise NotTestableError(f"its stream did not stay open: {stream.end_detail}")

    def arrivals() -> list[float]:
        return [each.time for each in records if isinstance(each, Received) and each.call == stream.number]

    def is_kept_alive() -> bool:
        return max(arrivals(), default=0) > stream.started + _OPENING_SECONDS

    # A shorter soak cannot tell a silent stream from one whose first keep-alive is still to come.
    left = stream.started + _KEEP_ALIVE_SECONDS - time.monotonic()
    await idle.client.channel.until(lambda: stream.end or is_kept_alive(), left, stream)
    end = min(stream.http.ended, time.monotonic())
    silence = max(later - earlier for earlier, later in pairwise([stream.started, *arrivals(), end]))
    async with cases.case() as case:
        case.calls.append(stream)
        age = math.ceil(end - stream.started)
        was_cut = stream.end is End.DIED or (stream.end and context.transport == "sse")
        case.require(
            stream.status, f"{stream.label} got no HTTP response in {age} s: neither a stream's headers nor 405"
        )
        case.require(not was_cut, f"{stream.label}: the server broke off the idle stream within {age} s")
        is_silent = silence > _PROXY_SECONDS or not (stream.end or is_kept_alive())
        case.require(not is_silent, f"{stream.label}: the idle stream carried no byte for {silence:.0f} s")


@check("soak/stream-reopens", exclusive="load")
async def stream_reopens(context: ServerContext, cases: Cases) -> None:
    """A session whose GET stream was dropped can open another."""
    idle = await idle_period(context)
    client = idle.dropped
    if client is idle.client or not client.stream or client.stream.end is not End.ABANDONED:
        raise NotApplicableError("the server has no sessions with GET streams")
    await client.listen()
    async with cases.case() as case:
        case.calls.append(again := client.stream)
        is_refused = again.status >= 400 and again.status != 404 and not again.disregarded
        since = f"{context.settings.soak:g} s after its stream was dropped"
        case.require(not is_refused, f"a session's GET got HTTP {again.status}, {since}")
