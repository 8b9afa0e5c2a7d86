"""Waits on one connection for what a call is owed, and ends the call when its time is up."""

import time

from mcp_conformance.servers.driver.endpoint import Endpoint
from mcp_conformance.transports.channel import Channel
from mcp_conformance.wire.record import Call, End, Http, Message

_RIGHT_ID_SECONDS = 0.5
_STREAM_END_SECONDS = 0.02


class Waiter:
    def __init__(self, channel: Channel, endpoint: Endpoint) -> None:
        self._channel, self._timeouts = channel, endpoint.timeouts
        self._start_timeout = endpoint.settings.start_timeout
        self._mixes_up_ids = False

    @property
    def starting(self) -> bool:
        """Whether the connection is a process that has answered nothing yet."""
        return not self._channel.url and not any(sent.reply for sent in self._channel.connection.calls)

    async def for_reply(self, call: Call, *, own: bool) -> None:
        """The user's `own` requests always get the full time."""
        starting = self.starting
        if starting:
            await self._at_most(call, self._start_timeout)
            end, detail = End.TIMEOUT, f"none came within {self._start_timeout:g} s (--mcp-start-timeout)"
        elif self._timeouts.worn and not own:
            await self._at_most(call, self._timeouts.short)
            end, detail = End.ABANDONED, "after earlier timeouts, the suite no longer waits in full"
        else:
            seconds = await self._in_full(call)
            end, detail = End.TIMEOUT, f"none came within {seconds:g} s (--mcp-reply-timeout)"
        if call.reply:
            self._timeouts.answered(call, starting=starting)
        elif not call.end:
            self._timeouts.timed_out(call)
            self._channel.end(call, end, detail)

    async def overruns(self, call: Call, budget: float) -> bool:
        """Waits for a tool that owes no answer in time. The caller cancels one that overruns."""
        await self._at_most(call, budget)
        if call.reply:
            self._timeouts.answered(call, starting=False)
        elif not call.end:
            self._timeouts.dropped_call()
        return not _is_over(call)

    async def for_probe(self, probe: Call) -> None:
        has_spoken = bool(self._channel.connection.from_server)
        await self._at_most(probe, self._timeouts.short if has_spoken else self._start_timeout)

    async def for_http(self, call: Call, http: Http) -> None:
        """Waits for the HTTP response to something that is owed no JSON-RPC one."""

        def settled() -> object:
            return call.end or (http.streamed and (not call.sent or call.reply))

        # A stream may hold back its headers until it has an event, so silence after a GET proves nothing.
        timeouts = self._timeouts
        opens_stream = http.verb == "GET" and "event-stream" in http.sent_headers.get("Accept", "")
        in_full = not opens_stream and not timeouts.worn
        seconds = timeouts.full if in_full else timeouts.short
        while not settled() and (left := _time_left(call, seconds)) > 0:
            await self._channel.until(settled, left, call)
        if call.sent and http.streamed:
            await self._channel.until(lambda: call.end, timeouts.short, call)
        if not http.status and not call.end:
            if not opens_stream:
                timeouts.timed_out(call)
            end = End.TIMEOUT if in_full else End.ABANDONED
            self._channel.end(call, end, f"no HTTP response came within {seconds:g} s")

    async def _in_full(self, call: Call) -> float:
        """Returns the seconds allowed, which grow while the request may stand in line behind other checks' calls."""
        timeouts = self._timeouts
        seconds = timeouts.full
        await self._at_most(call, seconds)
        while not _is_over(call) and not self._channel.one_stream and timeouts.shared > seconds:
            seconds = min(timeouts.shared, seconds + timeouts.short)
            await self._at_most(call, seconds)
        return seconds

    async def _at_most(self, call: Call, seconds: float) -> None:
        channel = self._channel

        def candidates() -> list[Message]:
            # A probe follows a flawed message, whose error must not be taken for the probe's answer.
            return [
                message for message in channel.unclaimed(call) if call.response_required or "result" in message.data
            ]

        while not _is_over(call) and (left := _time_left(call, seconds)) > 0:
            await channel.until(lambda: _is_over(call) or candidates(), left, call)
            if strays := candidates():
                # A response with the wrong id still answers, unless one with the right id follows it.
                grace = 0 if self._mixes_up_ids else _RIGHT_ID_SECONDS
                await channel.until(lambda: _is_over(call), grace, call)
                if not call.reply:
                    self._mixes_up_ids = True
                    channel.pair(call, strays[-1])
        if call.reply and not channel.one_stream:
            await channel.until(lambda: call.end, _STREAM_END_SECONDS, call)  # frees its socket for the next


def _is_over(call: Call) -> bool:
    return bool(call.reply or call.end)


def _time_left(call: Call, seconds: float) -> float:
    """Ask again after each wait: the start moves when the server asks for a pause."""
    return call.started + seconds - time.monotonic()
