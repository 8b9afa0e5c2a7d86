"""What a server does while it is kept waiting for the answer to its question."""

from collections.abc import Iterator
from contextlib import contextmanager

from mcp_conformance.client.client import Client
from mcp_conformance.client.lane import Lane
from mcp_conformance.client.obstacles import NotTestableError
from mcp_conformance.client.requests import Request
from mcp_conformance.jsondata import Json, Object
from mcp_conformance.subjects import subject
from mcp_conformance.subjects.client_features import asking_requests
from mcp_conformance.transports.record import End, Exchange, Frame

_TRIES = 3  # a server may remember an answer, and not ask again


@subject
async def ping_during_question(lane: Lane) -> list[Json]:
    """Whether a ping was `answered` while the client held back its own answer, which no step of a scenario can do."""
    for request in (await lane.once(asking_requests))[:_TRIES]:
        if ping := await _ping_during(await lane.main(), request):
            if not ping.reply and ping.end is not End.TIMEOUT:
                raise NotTestableError(f"ping got {ping.outcome}", ping)
            return [{"label": request["label"], "answered": bool(ping.reply)}]
    raise NotTestableError("no request led to a question on its own stream")


async def _ping_during(client: Client, request: Object) -> Exchange | None:
    channel, patience = client.channel, client.endpoint.patience
    call = client.begin(Request(request["method"], request["params"], answers=request["answers"]))
    with _holding_questions(client, call) as held:
        await channel.until(lambda: held or call.reply or call.end, patience.full)
        ping = await _ping(client) if held else None
    if not await channel.until(lambda: call.reply or call.end, patience.full, call):
        await client.cancel(call)
    return ping


async def _ping(client: Client) -> Exchange:
    ping = client.begin(Request("ping"))
    ping.owed = False  # so that its silence is reported once, by the scenario
    if not await client.channel.until(lambda: ping.reply or ping.end, client.endpoint.patience.shared, ping):
        client.channel.end(ping, End.TIMEOUT)
    return ping


@contextmanager
def _holding_questions(client: Client, call: Exchange) -> Iterator[list[Frame]]:
    answer = client.channel.on_request
    held: list[Frame] = []

    def hold(question: Frame) -> None:
        if question.exchange is call and question.method != "ping":
            held.append(question)
        else:
            answer(question)

    client.channel.on_request = hold
    try:
        yield held
    finally:
        client.channel.on_request = answer
        for question in held:
            answer(question)
