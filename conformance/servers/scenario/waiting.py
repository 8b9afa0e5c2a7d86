"""Waits until something that a scenario left open looks as a step expects."""

from collections.abc import Callable

from mcp_conformance.jsondata import Json, as_object
from mcp_conformance.servers.driver.client import Client
from mcp_conformance.wire.conversation import Call


def wants_reply(pattern: Json) -> bool:
    """Whether a pattern is about the response, and not about what comes before it."""
    members = as_object(pattern)
    return not members or "result" in members or "error" in members or members.get("answered") is True


async def watch(client: Client, matches: Callable[[], bool], call: Call | None = None) -> None:
    """Waits until it matches, or nothing more can come for the call or on the connection."""
    channel, timeouts = client.channel, client.endpoint.timeouts

    def settled() -> object:
        over = call and (call.end or (call.reply and channel.one_stream))
        return over or not channel.is_open or matches()

    # The first message for a request is required, and gets the full time. A later event may never come.
    if call and call.is_request:
        began = await client.waiter.until(lambda: call.received or settled(), timeouts.reply, call)
        if not began:
            timeouts.timed_out(call)
            return
    await channel.until(settled, timeouts.short)
