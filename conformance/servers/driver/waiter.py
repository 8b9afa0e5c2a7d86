"""Waits on one connection for the answer to a call, for as long as the timeout policy allows."""

from collections.abc import Callable

from mcp_conformance.servers.driver.timeouts import TimeoutPolicy
from mcp_conformance.transports.channel import Channel
from mcp_conformance.wire.conversation import Call, Http
from mcp_conformance.wire.records import End

_RIGHT_ID_SECONDS = 0.5
_STREAM_END_SECONDS = 0.02


class Waiter:
    def __init__(self, channel: Channel, timeouts: TimeoutPolicy) -> None:
        self._channel, self._timeouts = channel, timeouts
        self._mixes_up_ids = False

    @property
    def starting(self) -> bool:
        """Whether the connection is a process that has answered nothing yet."""
        return not self._channel.url and not any(call.reply for call in self._channel.connection.calls)

    async def until(self, happened: Callable[[], object], seconds: float, call: Call, since: float = 0.0) -> bool:
        """Pauses that the server asked for, and time in its queue, do not count."""
        channel = self._channel
        behind_tools = not channel.one_stream and call.method != "tools/call" and call.response_required
        while not happened():
            start = max(since, call.started + channel.paused.get(call, 0.0))
            if (left := self._timeouts.time_left(start, seconds, behind_tools=behind_tools)) <= 0:
                return False
            await channel.until(happened, left, call)
        return True

    async def for_reply(self, call: Call, seconds: float, since: float = 0.0) -> bool:
        """False where the time ran out. The call is then still open."""
        channel, starting = self._channel, self.starting

        def is_over() -> bool:
            return bool(call.reply or call.end)

        def has_stray() -> bool:
            # A probe follows a malformed message, whose error must not be taken for the probe's answer.
            return any(call.response_required or "result" in each.data for each in channel.recording.unclaimed(call))

        await self.until(lambda: is_over() or has_stray(), seconds, call, since)
        # A response with the wrong id still answers, unless one with the right id follows it.
        if has_stray() and not await channel.until(is_over, 0 if self._mixes_up_ids else _RIGHT_ID_SECONDS, call):
            self._mixes_up_ids = True
            channel.stop_waiting(call, End.COMPLETE)
        if call.reply or (call.status and call.end):
            self._timeouts.answered(call, measured=not starting and call not in channel.paused)
        if call.reply and not channel.one_stream:
            await channel.until(lambda: call.end, _STREAM_END_SECONDS, call)  # frees its socket for the next
        return is_over()

    async def for_http(self, call: Call, http: Http) -> None:
        """Waits for the HTTP response to something that gets no JSON-RPC one."""
        timeouts = self._timeouts
        # A stream may hold back its headers until it has an event, so silence after a GET proves nothing.
        opens_stream = http.verb == "GET" and "event-stream" in (http.sent_header("accept") or "")
        seconds = timeouts.short if opens_stream else timeouts.reply
        await self.until(lambda: call.end or (http.streamed and (not call.sent or call.reply)), seconds, call)
        if call.sent and http.streamed:
            await self._channel.until(lambda: call.end, timeouts.short, call)
        if not http.status and not call.end:
            if not opens_stream:
                timeouts.timed_out(call)
            end = End.ABANDONED if opens_stream else End.TIMEOUT
            self._channel.end(call, end, f"no HTTP response came within {seconds:g} s")
