"""Waits until something that a scenario left open looks as a step expects."""

from collections.abc import Callable

from mcp_conformance.client.client import Client
from mcp_conformance.jsondata import Json, as_object
from mcp_conformance.transports.record import Exchange


def wants_reply(pattern: Json) -> bool:
    """Whether a pattern is about the response, and not about what comes before it."""
    members = as_object(pattern)
    return not members or "result" in members or "error" in members or members.get("answered") is True


async def watch(client: Client, matches: Callable[[], bool], exchange: Exchange | None = None) -> None:
    """Waits until it matches, or nothing more can come for the exchange or on the connection."""
    channel, patience = client.channel, client.endpoint.patience

    def settled() -> object:
        over = exchange and (exchange.end or (exchange.reply and channel.one_stream))
        return over or not channel.alive or matches()

    # A request's first sign of life is owed, and gets the full time. A later event may never come.
    if exchange and exchange.is_request and not patience.worn:
        stirred = await channel.until(lambda: exchange.frames or settled(), patience.full)
        if not stirred:
            patience.timed_out(exchange)
            return
    await channel.until(settled, patience.short)
