"""A client on one connection, in either era: it opens the conversation, sends, waits and cancels."""

import itertools
import json
from collections.abc import Awaitable, Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace

from mcp_conformance.jsondata import Json
from mcp_conformance.servers.driver import requests
from mcp_conformance.servers.driver.answers import retry_params
from mcp_conformance.servers.driver.attempt import current_attempt, postpone_if_tentative
from mcp_conformance.servers.driver.call_policy import ToolCallPolicy
from mcp_conformance.servers.driver.endpoint import Endpoint
from mcp_conformance.servers.driver.refusals.pauses import Pauses
from mcp_conformance.servers.driver.refusals.retries import Retries
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.driver.responder import Responder
from mcp_conformance.servers.driver.sessions import SESSION_ENDED, SessionMonitor
from mcp_conformance.servers.driver.waiter import Waiter
from mcp_conformance.transports.channel import CLOSED_BY_SUITE, Channel, Outgoing, annotate
from mcp_conformance.wire.conversation import Call, Message, label_of
from mcp_conformance.wire.records import End

MAX_ROUNDS = 10
_MAX_SERVER_REQUESTS = 1_000
_STREAM_HEADERS_SECONDS = 0.5
_BUSY_TIMEOUTS = 3  # how many reply timeouts a server gets to work off what the suite has sent it
_identifiers = itertools.count(100)  # scenarios choose their own ids below this


async def _never(request: Request | None) -> bool:
    return False


@dataclass
class ClientSetup:
    """What the clients of one revision have in common."""

    call_policy: ToolCallPolicy
    probe_method: str  # a request that costs nothing and always works
    new_connection_works: Callable[[Request | None], Awaitable[bool]] = _never
    dropped: list[Call] = field(default_factory=list)  # since the server was last seen to be up


class Client:
    def __init__(self, channel: Channel, endpoint: Endpoint, setup: ClientSetup | None = None) -> None:
        self.channel, self.endpoint, self.connection = channel, endpoint, channel.connection
        no_tools = ToolCallPolicy({}, endpoint.settings, endpoint.tool_risks)
        self.setup = setup or ClientSetup(no_tools, "server/discover" if self.stateless else "ping")
        self.stream: Call | None = None  # the GET stream of a session
        self.on_request: Callable[[Message], None] = Responder(self).answer
        self.retries = Retries(self)
        self.session = SessionMonitor(self)
        self.waiter = Waiter(channel, endpoint.timeouts)
        self.requests: dict[Call, Request] = {}
        channel.on_message = self._on_message

    @property
    def stateless(self) -> bool:
        return self.connection.stateless

    async def send(self, request: Request, *, allows_silence: bool = False) -> Call:
        """Sends a message and waits for its outcome. Retries after a temporary refusal, if that can do no harm."""
        async with self.endpoint.backoff.slot():
            return await self.retries.send(request, allows_silence=allows_silence)

    async def send_without_retry(self, request: Request, *, allows_silence: bool = False) -> Call:
        backoff = self.endpoint.backoff
        if backoff.last_wait and self.setup.call_policy.may_write(request, *self.prepare(request)):
            await backoff.sleep(backoff.last_wait)  # it will not be retried, so it waits for the limit first
        return await self.finish(self.begin(request), allows_silence=allows_silence)

    async def complete(self, request: Request, others: Sequence["Client"] = ()) -> list[Call]:
        """Sends a request and the rounds that it asks for, up to a bound. With `others`, all take turns."""
        turns = itertools.cycle([*others, self])
        rounds = [await self.send(request)]
        while rounds[-1].asks and self.stateless and len(rounds) < MAX_ROUNDS:
            retry = replace(request, params=retry_params(rounds[-1], request.answers))
            rounds.append(await next(turns).send(retry))
        return rounds

    def begin(self, request: Request, *, response_required: bool = True) -> Call:
        """Sends a message without waiting."""
        data, outgoing = self.prepare(request)
        policy = self.setup.call_policy
        policy.admit(request, data, outgoing)
        if request.origin and response_required:
            self.endpoint.timeouts.admit(self.connection.revision, label_of(data))
        may_write = policy.may_write(request, data, outgoing)
        if may_write:
            postpone_if_tentative()
        call = self.channel.send(
            replace(outgoing, repeatable=False) if may_write else outgoing,
            origin=request.origin,
            response_required=response_required,
            may_write=may_write,
            headers_altered=bool(self.channel.url and (request.headers or request.url)),
        )
        self.requests[call] = request
        if attempt := current_attempt.get():
            attempt.calls.append(call)
            attempt.may_have_written |= may_write
        return call

    async def finish(self, call: Call, *, allows_silence: bool = False) -> Call:
        """Waits for a call's outcome. With `allows_silence`, a malformed request need not get a response."""
        may_stay_unanswered = allows_silence and not call.valid and self.channel.one_stream
        if call.is_request and not may_stay_unanswered:
            with self.endpoint.timeouts.tool_running() if call.method == "tools/call" else nullcontext():
                await self._wait_for_reply(call)
        elif call.http and not (self.channel.one_stream and call.sent):
            await self.waiter.for_http(call, call.http)
        else:
            await self._wait_behind_probe(call)
        if self.session.has_ended and call.result is None:
            self.endpoint.refusals.disregard(call, SESSION_ENDED)
        elif call.end_detail == CLOSED_BY_SUITE:
            self.endpoint.refusals.disregard(call, CLOSED_BY_SUITE)
        elif call.was_dropped:
            self.setup.dropped.append(call)
        self.endpoint.refusals.note(call, self.requests[call])
        return call

    async def responsive(self, origin: str = "") -> bool:
        """Whether a trivial request still gets any answer."""
        if not self.channel.is_open:
            return False
        probe = await self.retries.probe(origin)
        if not probe.reply:
            self.channel.end(probe, End.ABANDONED)
        return bool(probe.reply or (probe.status and not probe.was_dropped and not self.channel.one_stream))

    async def probe(self, origin: str = "") -> Call:
        probe = self.begin(Request(self.setup.probe_method, origin=origin), response_required=False)
        timeouts = self.endpoint.timeouts
        await self.waiter.for_reply(probe, timeouts.reply if self.connection.from_server else timeouts.start)
        return probe

    async def cancel(self, call: Call) -> None:
        """Cancels a request as its transport and era prescribe, or closes a stream."""
        if call.http and call.is_request and self.channel.one_stream:  # or the notice could overtake its POST
            await self.channel.until(lambda: call.status or call.end, self.endpoint.timeouts.short, call)
        pending = call.is_request and not call.reply and call.end is None
        if pending and self.channel.is_open and (self.channel.one_stream or not self.stateless):
            params = {"requestId": call.id, "reason": "The check has seen enough."}
            notice = self.begin(Request("notifications/cancelled", params, notification=True))
            annotate(self.channel.recording, notice, origin=call.origin)
            self.channel.stop_waiting(call, End.ABANDONED)  # a stream that now ends without a response is not at fault
            if notice.http:
                await self.waiter.until(lambda: notice.end, self.endpoint.timeouts.short, notice)
        if not call.reply:
            self.channel.end(call, End.ABANDONED)

    async def send_opening(self, params: Json = None) -> Call:
        """Opens the conversation: the handshake, or `server/discover`."""
        opening = await self.send(Request("server/discover" if self.stateless else "initialize", params))
        await self.finish_handshake()
        return opening

    async def finish_handshake(self) -> None:
        if not self.connection.handshake:
            return
        initialized = Request("notifications/initialized", notification=True)
        if self.connection.transport == "http":
            await self.send(initialized)
            await self.listen()
        elif (sent := self.begin(initialized)).http:
            await self.waiter.for_http(sent, sent.http)

    async def listen(self) -> None:
        """Opens the session's GET stream."""
        if self.endpoint.traits.single_socket:
            return
        pauses = Pauses(self.endpoint.backoff)
        self.stream = await self._open_stream()
        while self.endpoint.refusals.is_temporary(self.stream) and await pauses.wait(self.stream):
            self.stream = await self._open_stream()

    async def _open_stream(self) -> Call:
        stream = self.begin(Request(raw=b"", verb="GET"))
        # Some servers send no headers until they have an event.
        await self.channel.until(lambda: stream.end or 0 < stream.status < 400, _STREAM_HEADERS_SECONDS, stream)
        return stream

    async def close(self) -> None:
        if self.endpoint.traits.exits_when_left:
            return
        if self.connection.session and self.channel.is_open:
            deletion = self.begin(Request(raw=b"", verb="DELETE"))
            await self.waiter.until(lambda: deletion.end, self.endpoint.timeouts.short, deletion)
        await self.channel.close()

    def prepare(self, request: Request) -> tuple[Json, Outgoing]:
        data: Json = None
        if request.raw is None:
            data = requests.message_for(request, self.connection.revision, next(_identifiers))
        else:
            with suppress(ValueError, RecursionError):
                data = json.loads(request.raw)
        body = requests.encode(data) if request.raw is None else request.raw
        if not self.channel.url:
            return data, Outgoing(body, pauses=request.pauses)
        tools, given = self.setup.call_policy.tools, self.endpoint.target.headers
        headers = requests.headers_for(request, data, self.connection, tools, given)
        return data, Outgoing(body, request.verb, request.url or self.channel.url, headers, pauses=request.pauses)

    async def _wait_for_reply(self, call: Call) -> None:
        timeouts, starting = self.endpoint.timeouts, self.waiter.starting
        seconds, option = (timeouts.start, "start") if starting else (timeouts.reply, "reply")
        if await self.waiter.for_reply(call, seconds):
            return
        for _ in range(_BUSY_TIMEOUTS):
            if not await self._was_busy(call):
                break
            if await self.waiter.for_reply(call, seconds, since=timeouts.clock()):
                return
        detail = f"none came within {seconds:g} s (--mcp-{option}-timeout)"
        if call.reply or call.end:
            return
        if self._answer_is_held_up(call):
            self.endpoint.refusals.disregard(call, "a limit kept the suite's answer to its question from the server")
            self.channel.end(call, End.ABANDONED, detail)
            return
        if starting or not self._may_be_working(call):
            timeouts.timed_out(call)
            self.channel.end(call, End.TIMEOUT, detail)
            return
        # No clause limits the time that a tool takes.
        self.endpoint.tool_risks.unresponsive.add(call.params["name"])
        cancellation = Request("notifications/cancelled", {"requestId": call.id}, notification=True)
        if self.channel.one_stream or not self.stateless:
            self.begin(cancellation)
        self.channel.end(call, End.ABANDONED, detail)

    def _answer_is_held_up(self, call: Call) -> bool:
        """As when the open calls have taken all the connections that the server allows."""
        answers = (sent for sent in self.channel.paused if sent.order > call.order and sent.sent and not sent.method)
        return call.asked_client and any(answers)

    def _may_be_working(self, call: Call) -> bool:
        request, policy, name = self.requests[call], self.setup.call_policy, call.params.get("name")
        # A tool whose question was declined has no work left that could excuse its silence.
        asked_since = any(question.order > call.order for question in self.connection.server_calls)
        would_decline = "error" in request.answers or request.answers.get("action", "accept") != "accept"
        declined = would_decline and (asked_since or "inputResponses" in call.params)
        is_tool = call.method == "tools/call" and isinstance(name, str) and name in policy.tools
        return is_tool and name not in policy.fixtures and request.granted is None and not declined

    async def _was_busy(self, call: Call) -> bool:
        """Whether an HTTP server was held up by the suite's own connections or calls, and is now free."""
        timeouts = self.endpoint.timeouts
        if not call.http or timeouts.is_stalled or not self.endpoint.recording.revisions:
            return False
        probe = self.begin(Request(self.setup.probe_method), response_required=False)
        busy = not await self.channel.until(lambda: probe.reply or probe.end, timeouts.short, probe)
        if busy:
            self.endpoint.backoff.reduce_concurrency()
            await self.endpoint.release_sockets(streams=True)
            await self.channel.until(lambda: probe.reply or probe.end, _BUSY_TIMEOUTS * timeouts.reply, probe)
        if not probe.reply:
            self.channel.end(probe, End.ABANDONED)
        elif not busy:  # if both were waiting for the same thing, the call's answer is on its way
            await self.channel.until(lambda: call.reply or call.end, probe.reply.time - probe.started, call)
        return busy and bool(probe.reply)

    async def _wait_behind_probe(self, call: Call) -> None:
        """Proves silence with later requests. Two, because a server may answer the first out of turn."""
        if call.http:
            await self.waiter.until(lambda: call.status or call.end, self.endpoint.timeouts.short, call)
        if await self.responsive(call.origin) and (call.reply or await self.responsive(call.origin)):
            self.channel.end(call, End.COMPLETE, "the server stayed silent")
            return
        reason = self.connection.end_detail if self.connection.end is End.DIED else "the server stopped answering"
        annotate(self.channel.recording, call, crash_reason=reason)
        self.channel.end(call, End.DIED, reason)

    def _on_message(self, message: Message) -> None:
        self.endpoint.tool_risks.observe(message)
        if message.is_request and len(self.connection.server_calls) <= _MAX_SERVER_REQUESTS:
            self.on_request(message)
