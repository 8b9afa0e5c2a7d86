"""Waits on one connection for what an exchange is owed, and ends the exchange when its time is up."""

import time

from mcp_conformance.client.endpoint import Endpoint
from mcp_conformance.transports.channel import Channel
from mcp_conformance.transports.record import End, Exchange, Frame, Http

_RIGHT_ID_SECONDS = 0.5
_STREAM_END_SECONDS = 0.02


class Waiter:
    def __init__(self, channel: Channel, endpoint: Endpoint) -> None:
        self._channel, self._patience = channel, endpoint.patience
        self._start_timeout = endpoint.settings.start_timeout
        self._mixes_up_ids = False

    @property
    def starting(self) -> bool:
        """Whether the connection is a process that has answered nothing yet."""
        return not self._channel.url and not any(sent.reply for sent in self._channel.transcript.exchanges)

    async def for_reply(self, exchange: Exchange, *, own: bool) -> None:
        """The user's `own` requests always get the full time."""
        starting = self.starting
        if starting:
            await self._at_most(exchange, self._start_timeout)
            end, detail = End.TIMEOUT, f"none came within {self._start_timeout:g} s (--mcp-start-timeout)"
        elif self._patience.worn and not own:
            await self._at_most(exchange, self._patience.short)
            end, detail = End.ABANDONED, "after earlier timeouts, the suite no longer waits in full"
        else:
            seconds = await self._in_full(exchange)
            end, detail = End.TIMEOUT, f"none came within {seconds:g} s (--mcp-reply-timeout)"
        if exchange.reply:
            self._patience.answered(exchange, starting=starting)
        elif not exchange.end:
            self._patience.timed_out(exchange)
            self._channel.end(exchange, end, detail)

    async def overruns(self, call: Exchange, budget: float) -> bool:
        """Waits for a tool that owes no answer in time. The caller cancels one that overruns."""
        await self._at_most(call, budget)
        if call.reply:
            self._patience.answered(call, starting=False)
        elif not call.end:
            self._patience.dropped_call()
        return not _is_over(call)

    async def for_probe(self, probe: Exchange) -> None:
        has_spoken = bool(self._channel.transcript.frames)
        await self._at_most(probe, self._patience.short if has_spoken else self._start_timeout)

    async def for_http(self, exchange: Exchange, http: Http) -> None:
        """Waits for the HTTP response to something that is owed no JSON-RPC one."""

        def settled() -> object:
            return exchange.end or (http.streamed and (not exchange.sent or exchange.reply))

        # A stream may hold back its headers until it has an event, so silence after a GET proves nothing.
        patience = self._patience
        opens_stream = http.verb == "GET" and "event-stream" in http.sent_headers.get("Accept", "")
        in_full = not opens_stream and not patience.worn
        seconds = patience.full if in_full else patience.short
        while not settled() and (left := _time_left(exchange, seconds)) > 0:
            await self._channel.until(settled, left, exchange)
        if exchange.sent and http.streamed:
            await self._channel.until(lambda: exchange.end, patience.short, exchange)
        if not http.status and not exchange.end:
            if not opens_stream:
                patience.timed_out(exchange)
            end = End.TIMEOUT if in_full else End.ABANDONED
            self._channel.end(exchange, end, f"no HTTP response came within {seconds:g} s")

    async def _in_full(self, exchange: Exchange) -> float:
        """Returns the seconds allowed, which grow while the request may stand in line behind other checks' calls."""
        patience = self._patience
        seconds = patience.full
        await self._at_most(exchange, seconds)
        while not _is_over(exchange) and not self._channel.one_stream and patience.shared > seconds:
            seconds = min(patience.shared, seconds + patience.short)
            await self._at_most(exchange, seconds)
        return seconds

    async def _at_most(self, exchange: Exchange, seconds: float) -> None:
        channel = self._channel

        def candidates() -> list[Frame]:
            # A probe follows a flawed message, whose error must not be taken for the probe's answer.
            return [frame for frame in channel.unclaimed(exchange) if exchange.owed or "result" in frame.message]

        while not _is_over(exchange) and (left := _time_left(exchange, seconds)) > 0:
            await channel.until(lambda: _is_over(exchange) or candidates(), left, exchange)
            if strays := candidates():
                # A response with the wrong id still answers, unless one with the right id follows it.
                grace = 0 if self._mixes_up_ids else _RIGHT_ID_SECONDS
                await channel.until(lambda: _is_over(exchange), grace, exchange)
                if not exchange.reply:
                    self._mixes_up_ids = True
                    channel.pair(exchange, strays[-1])
        if exchange.reply and not channel.one_stream:
            await channel.until(lambda: exchange.end, _STREAM_END_SECONDS, exchange)  # frees its socket for the next


def _is_over(exchange: Exchange) -> bool:
    return bool(exchange.reply or exchange.end)


def _time_left(exchange: Exchange, seconds: float) -> float:
    """Ask again after each wait: the start moves when the server asks for a pause."""
    return exchange.started + seconds - time.monotonic()
