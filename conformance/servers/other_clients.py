"""Further clients of one server, and the ways in which they leave.

Their traffic counts for no revision. So what they provoke is one finding of the check that used them, and no rule
reports its symptoms.
"""

from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial

import anyio

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.errors import SetupError
from mcp_conformance.jsondata import Json
from mcp_conformance.servers.driver.client import Client
from mcp_conformance.servers.driver.pool import ConnectionPool
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.wire.conversation import Call, Message
from mcp_conformance.wire.records import End

Departure = Callable[[Client, Request], Coroutine[None, None, None]]

LONGEST_SECONDS = 2.0  # of a request that is sent many times
_UNDER_WAY_SECONDS = 0.02


async def connect(pool: ConnectionPool, params: Json = None) -> Client:
    endpoint = pool.endpoint
    if endpoint.traits.single_instance or endpoint.traits.single_socket:
        raise NotApplicableError("the server serves one client at a time")
    try:
        client = Client(await endpoint.open(pool.revision), endpoint, pool.setup)
    except SetupError as error:
        raise NotTestableError(f"a further client could not connect: {error}") from None
    if not client.stateless and (opening := await client.send_opening(params)).result is None:
        await client.close()
        raise NotTestableError(f"a further client's initialize got {opening.outcome}", opening)
    return client


@asynccontextmanager
async def clients(pool: ConnectionPool, count: int) -> AsyncIterator[list[Client]]:
    """In the order in which they finished connecting."""
    connected: list[Client] = []

    async def add() -> None:
        connected.append(await connect(pool))

    try:
        await concurrently([add] * count)
        yield connected
    finally:
        for client in connected:
            pool.endpoint.tasks.start_soon(client.close)


async def concurrently(works: list[Callable[[], Coroutine[None, None, object]]]) -> None:
    try:
        async with anyio.create_task_group() as tasks:
            for work in works:
                tasks.start_soon(work)
    except ExceptionGroup as group:
        raise group.exceptions[0] from None


async def wait_for(client: Client, call: Call) -> Call:
    """Unlike `Client.finish`, it draws no conclusion about the server or the tool from a timeout."""
    seconds = client.endpoint.timeouts.start if client.waiter.starting else client.endpoint.timeouts.reply
    if not await client.waiter.for_reply(call, seconds):
        client.channel.end(call, End.ABANDONED, f"none came within {seconds:g} s")
    return call


async def send_once(client: Client, request: Request) -> Call:
    """Unlike `Client.send`, it never retries."""
    return await wait_for(client, client.begin(request))


def repeatable_calls(pool: ConnectionPool, longest: float = LONGEST_SECONDS) -> list[Call]:
    """The trials that worked at once. Tools that may write count only if no other works, and destructive ones never."""
    destructive = pool.endpoint.tool_risks.destructive
    calls = [
        call
        for connection in pool.connections
        for call in connection.calls
        if call.origin == "trial" and call.succeeded and call.seconds < longest
        if call.params.keys() <= {"name", "uri", "arguments", "_meta"} and call.params.get("name") not in destructive
    ]
    harmless = [call for call in calls if not call.note.may_write]
    return harmless if any(call.method == "tools/call" for call in harmless) else calls


def request_like(call: Call) -> Request:
    return Request(call.method, {key: value for key, value in call.params.items() if key != "_meta"})


def each_working_request(pool: ConnectionPool) -> list[Request]:
    """Those that ask the client nothing, in the order of their names. Only the first that may write is among them."""
    by_label = {call.label: call for call in repeatable_calls(pool) if not call.asked_client}
    calls = [by_label[label] for label in sorted(by_label)]
    writing = [call for call in calls if call.note.may_write]
    return [request_like(call) for call in calls if call not in writing[1:]]


def slowest_request(pool: ConnectionPool, *, may_write: bool = False) -> Request:
    """The one that is likeliest to be still running when something else happens. It asks the client nothing."""
    calls = [call for call in repeatable_calls(pool) if not call.asked_client]
    calls = [call for call in calls if may_write or not call.note.may_write]
    return request_like(max(calls, key=lambda call: call.seconds)) if calls else Request(pool.setup.probe_method)


def on_get_stream_during(call: Call) -> list[Message]:
    """What came on the session's GET stream between a request and its response."""
    if not call.reply:
        return []
    on_stream = [each for each in call.connection.from_server if each.call and not each.call.sent]
    return [each for each in on_stream if call.order < each.order < call.reply.order]


async def _end_session(client: Client, request: Request) -> None:
    await client.close()


async def _disconnect(client: Client, request: Request) -> None:
    await client.channel.close()


async def _disconnect_during_call(client: Client, request: Request) -> None:
    call = client.begin(request)
    await client.channel.until(lambda: call.end, _UNDER_WAY_SECONDS, call)
    client.channel.end(call, End.ABANDONED)
    await client.channel.close()


async def _disconnect_during_upload(client: Client, request: Request) -> None:
    await _disconnect_during_call(client, Request(client.setup.probe_method, pauses=(1, 2, 3)))


DEPARTURES: dict[str, Departure] = {
    "ends its session": _end_session,
    "closes its connections": _disconnect,
    "disconnects while its request runs": _disconnect_during_call,
    "disconnects while it is sending a request": _disconnect_during_upload,
}


async def leave(leaving: list[Client], departures: list[Departure], request: Request) -> None:
    request = replace(request, meta={"progressToken": "leaving"})
    await concurrently([partial(depart, each, request) for each, depart in zip(leaving, departures, strict=True)])


async def find_harmful_departure(
    pool: ConnectionPool, harm_of: Callable[[list[Departure]], Awaitable[str]], *, with_uploads: bool = True
) -> tuple[str, str] | None:
    """The way of leaving that does harm, and that harm. All ways are tried at once, and singly only after a harm."""
    has_sessions = any(connection.session for connection in pool.connections)
    is_tried: dict[Departure, bool] = {_end_session: has_sessions, _disconnect_during_upload: with_uploads}
    ways = {name: depart for name, depart in DEPARTURES.items() if is_tried.get(depart, True)}
    if not await harm_of(list(ways.values())):
        return None
    for name, depart in ways.items():
        if harm := await harm_of([depart]):
            # Twice, since the first may still be affected by the departure.
            if without_departure := await harm_of([]) and await harm_of([]):
                raise NotTestableError(f"even when no client leaves, {without_departure}")
            return name, harm
    return None
