"""What a server does while it is kept waiting for the answer to its question."""

from collections.abc import Iterator
from contextlib import contextmanager

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.jsondata import Json, Object
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.client import Client
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders import subject
from mcp_conformance.servers.finders.client_features import asking_requests
from mcp_conformance.wire.conversation import Call, Message
from mcp_conformance.wire.records import End

_TRIES = 3  # a server may remember an answer, and not ask again


@subject
async def ping_during_question(context: ServerContext) -> list[Json]:
    """Whether a ping was `answered` while the client held back its own answer, which no step of a scenario can do."""
    for request in (await context.once(asking_requests))[:_TRIES]:
        if (answered := await _ping_during(await context.pool.main(), request)) is not None:
            return [{"label": request["label"], "answered": answered}]
    raise NotTestableError("no request led to a question on its own stream")


async def _ping_during(client: Client, request: Object) -> bool | None:
    """None where the request asked nothing."""
    channel, timeouts = client.channel, client.endpoint.timeouts
    call = client.begin(Request(request["method"], request["params"], answers=request["answers"]))
    with _holding_questions(client, call) as held:
        await channel.until(lambda: held or call.reply or call.end, timeouts.reply)
        ping = client.begin(Request("ping")) if held else None
        in_time = ping is not None and await channel.until(lambda: ping.reply or ping.end, timeouts.short, ping)
    if not await channel.until(lambda: call.reply or call.end, timeouts.reply, call):
        await client.cancel(call)
    if not ping:
        return None
    # A ping that is lost, and not only late, is for the rule that every request is answered.
    if not await client.waiter.until(lambda: ping.reply or ping.end, timeouts.reply, ping):
        channel.end(ping, End.TIMEOUT)
    if in_time and not ping.reply:
        raise NotTestableError(f"ping got {ping.outcome}", ping)
    return in_time


@contextmanager
def _holding_questions(client: Client, call: Call) -> Iterator[list[Message]]:
    answer = client.on_request
    held: list[Message] = []

    def hold(question: Message) -> None:
        if question.call is call and question.method != "ping":
            held.append(question)
        else:
            answer(question)

    client.on_request = hold
    try:
        yield held
    finally:
        client.on_request = answer
        for question in held:
            answer(question)
