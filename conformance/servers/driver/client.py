"""A client on one connection, in either era: sends, confirms refusals, cancels, and answers the server's requests."""

import itertools
import json
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field, replace

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.jsondata import Json, Object, dig
from mcp_conformance.servers.driver import requests
from mcp_conformance.servers.driver.answers import answer, retry_params
from mcp_conformance.servers.driver.call_policy import ToolCallPolicy
from mcp_conformance.servers.driver.endpoint import Endpoint
from mcp_conformance.servers.driver.refusals import is_specific, signature_of
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.driver.waiter import Waiter
from mcp_conformance.transports.channel import Channel, Outgoing, annotate
from mcp_conformance.wire.conversation import Call, Message, label_of
from mcp_conformance.wire.mirroring import NAME_FIELDS
from mcp_conformance.wire.records import End

MAX_ROUNDS = 10
SESSION_ENDED = "the server ended the session, as it may at any time"
_MAX_SERVER_REQUESTS = 1_000
_STREAM_HEADERS_SECONDS = 0.5
_BUSY_TIMEOUTS = 3  # how many reply timeouts a server gets to work off what the suite has sent it
_identifiers = itertools.count(100)  # scenarios choose their own ids below this


@dataclass
class Attempt:
    """What one run of a check has sent."""

    calls: list[Call] = field(default_factory=list)
    may_have_written: bool = False


current_attempt: ContextVar[Attempt | None] = ContextVar("current_attempt", default=None)


async def _never() -> bool:
    return False


@dataclass
class ClientSetup:
    """What the clients of one revision have in common."""

    call_policy: ToolCallPolicy
    probe_method: str  # a request that costs nothing and always works
    new_connection_works: Callable[[], Awaitable[bool]] = _never
    dropped: list[Call] = field(default_factory=list)  # since the server was last seen to be up


class Client:
    def __init__(self, channel: Channel, endpoint: Endpoint, setup: ClientSetup | None = None) -> None:
        self.channel, self.endpoint, self.connection = channel, endpoint, channel.connection
        no_tools = ToolCallPolicy({}, endpoint.settings, endpoint.tool_risks)
        self.setup = setup or ClientSetup(no_tools, "server/discover" if self.stateless else "ping")
        self.stream: Call | None = None  # the GET stream of a session
        self.on_request: Callable[[Message], None] = self._answer
        self.waiter = Waiter(channel, endpoint.timeouts)
        self._requests: dict[Call, Request] = {}
        self._lost_session = False
        channel.on_message = self._on_message

    @property
    def stateless(self) -> bool:
        return self.connection.stateless

    async def send(self, request: Request, *, patient: bool = True) -> Call:
        """Sends a message and waits for its outcome. Retries after a temporary refusal, if that can do no harm."""
        refusals = self.endpoint.refusals
        async with self.endpoint.backoff.slot():
            call = await self._send_once(request, patient=patient)
            if signature_of(call) and not call.disregarded:
                call = await self._examine(call, request)
            waited: float | None = 0.0
            while refusals.is_temporary(call) and not call.note.may_write and waited is not None:
                if (waited := await refusals.wait(call, waited)) is not None:
                    refusals.retried.add(call)
                    call = await self._send_once(request, patient=patient)
        return call

    async def confirm(self, call: Call) -> bool:
        """Whether a call's outcome is about the request. After a refusal, a similar one that worked is sent to see."""
        if signature_of(call) and not call.disregarded and self.channel.is_open:
            control = self.endpoint.refusals.similar_request_served(call)
            with suppress(NotTestableError):
                await self.send(control or Request(self.setup.probe_method, origin="control"))
        return not call.disregarded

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
        data, outgoing = self._prepare(request)
        policy = self.setup.call_policy
        policy.admit(request, data, outgoing)
        if request.origin and response_required:
            self.endpoint.timeouts.admit(self.connection.revision, label_of(data))
        may_write = policy.may_write(request, data, outgoing)
        call = self.channel.send(
            replace(outgoing, repeatable=False) if may_write else outgoing,
            origin=request.origin,
            response_required=response_required,
            may_write=may_write,
            headers_altered=bool(self.channel.url and (request.headers or request.url)),
        )
        self._requests[call] = request
        if attempt := current_attempt.get():
            attempt.calls.append(call)
            attempt.may_have_written |= may_write
        return call

    async def finish(self, call: Call, *, patient: bool = True) -> Call:
        """Waits for a call's outcome. Without `patient`, silence after a malformed request is an outcome too."""
        if call.is_request and (patient or call.valid or not self.channel.one_stream):
            await self._wait_for_reply(call)
        elif call.http and not (self.channel.one_stream and call.sent):
            await self.waiter.for_http(call, call.http)
        else:
            await self._wait_behind_probe(call)
        if self._lost_session and call.result is None:
            self.endpoint.refusals.disregard(call, SESSION_ENDED)
        elif call.was_dropped:
            self.setup.dropped.append(call)
        self.endpoint.refusals.note(call, self._requests[call])
        return call

    async def responsive(self, origin: str = "") -> bool:
        """Whether a trivial request still gets any answer."""
        if not self.channel.is_open:
            return False
        probe = await self.probe(origin)
        if not probe.reply:
            self.channel.end(probe, End.ABANDONED)
        return bool(probe.reply or (probe.status and not probe.was_dropped and not self.channel.one_stream))

    async def probe(self, origin: str = "") -> Call:
        probe = self.begin(Request(self.setup.probe_method, origin=origin), response_required=False)
        timeouts = self.endpoint.timeouts
        await self.waiter.for_reply(probe, timeouts.reply if self.connection.from_server else timeouts.start)
        return probe

    async def has_lost_session(self) -> bool:
        """Whether the server has ended the session. The pool then opens another."""
        if not self._lost_session and _may_mean_lost_session(probe := await self.probe()):
            self._lost_session = True
            self.channel.mark_broken()
            last_served = max((call.started for call in self.connection.calls if call.result is not None), default=0)
            for call in self.connection.calls:
                # Requests that overlap may arrive in another order.
                if call.status == probe.status and (call.started > last_served or _may_mean_lost_session(call)):
                    self.endpoint.refusals.disregard(call, SESSION_ENDED)
        return self._lost_session

    async def cancel(self, call: Call) -> None:
        """Cancels a request as its transport and era prescribe, or closes a stream."""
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

    async def greet(self, params: Json = None) -> Call:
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
        waited: float | None = None if self.endpoint.traits.single_socket else 0.0
        while waited is not None:
            self.stream = stream = self.begin(Request(raw=b"", verb="GET"))
            # Some servers send no headers until they have an event.
            await self.channel.until(lambda: stream.status or stream.end, _STREAM_HEADERS_SECONDS, stream)
            refusals = self.endpoint.refusals
            waited = await refusals.wait(stream, waited) if refusals.is_temporary(stream) else None

    async def close(self) -> None:
        if self.connection.session and self.channel.is_open:
            deletion = self.begin(Request(raw=b"", verb="DELETE"))
            await self.waiter.until(lambda: deletion.end, self.endpoint.timeouts.short, deletion)
        await self.channel.close()

    def _prepare(self, request: Request) -> tuple[Json, Outgoing]:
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
        return data, Outgoing(body, request.verb, request.url or self.channel.url, headers)

    async def _send_once(self, request: Request, *, patient: bool = True) -> Call:
        backoff = self.endpoint.backoff
        if backoff.last_wait and self.setup.call_policy.may_write(request, *self._prepare(request)):
            await backoff.sleep(backoff.last_wait)  # it gets only one try
        return await self.finish(self.begin(request), patient=patient)

    async def _examine(self, call: Call, request: Request) -> Call:
        """Finds out whether a refusal is temporary, by sending a request that the server has served before."""
        refusals = self.endpoint.refusals
        if _may_mean_lost_session(call) and await self.has_lost_session():
            return call
        if not (control := refusals.control_for(call, request)):
            return call
        outlasts = await refusals.outlasts(call, control, self._send_once)
        if outlasts is False or (outlasts and await self._is_lasting_limit(call, control)):
            refusals.learn(call)
        elif outlasts is None and not is_specific(call) and self.channel.is_open and not _was_provoked(call):
            again = await self._send_once(request)
            if again.result is not None and not again.refused:
                refusals.learn(call)
                refusals.retried.add(call)
                return again
        return call

    async def _is_lasting_limit(self, call: Call, control: Request) -> bool:
        """For a refusal that does not end: whether it is a limit, and not the effect of what was sent before it."""
        if call.was_dropped:
            return False
        if signature_of(await self.probe()) == signature_of(call):
            return not await self.setup.new_connection_works()
        if flows := [sent for sent in self.connection.calls if sent.asks and sent.label == call.label]:
            await self._send_once(replace(control, params=retry_params(flows[-1], control.answers)))
        return signature_of(await self._send_once(control)) == signature_of(call)

    async def _wait_for_reply(self, call: Call) -> None:
        timeouts, starting = self.endpoint.timeouts, self.waiter.starting
        seconds, option = (timeouts.start, "start") if starting else (timeouts.reply, "reply")
        if await self.waiter.for_reply(call, seconds):
            return
        if await self._was_busy(call) and await self.waiter.for_reply(call, seconds, since=timeouts.clock()):
            return
        detail = f"none came within {seconds:g} s (--mcp-{option}-timeout)"
        if call.reply or call.end:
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

    def _may_be_working(self, call: Call) -> bool:
        request, policy, name = self._requests[call], self.setup.call_policy, call.params.get("name")
        # A tool whose question was declined has no work left that could excuse its silence.
        declined = "error" in request.answers or request.answers.get("action", "accept") != "accept"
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

    def _answer(self, question: Message) -> None:
        cause = (question.call.resumes or question.call) if question.call else None
        if not (cause and cause.is_request):
            cause = next((sent for sent in reversed(self._requests) if _may_ask(sent)), None)
        # Nothing that the suite did not start is agreed to.
        wishes: Object = self._requests[cause].answers if cause and _may_ask(cause) else {"action": "decline"}
        result = answer(question.data, wishes)
        outcome = {"error": {"code": -32601, "message": "Method not found"}} if result is None else {"result": result}
        if "error" in wishes and question.method != "ping":
            outcome = {"error": wishes["error"]}
        response = Request(raw=requests.encode({"jsonrpc": "2.0", "id": question.id, **outcome}))
        with suppress(NotTestableError):
            if (sent := self.begin(response)).http:
                self.endpoint.tasks.start_soon(self._see_delivered, sent, response, cause)

    async def _see_delivered(self, sent: Call, response: Request, cause: Call | None) -> None:
        """A server that never got the answer to its question is not blamed for leaving the cause unanswered."""
        current_attempt.set(None)
        await self.channel.until(lambda: sent.end, self.endpoint.timeouts.reply, sent)
        with suppress(NotTestableError):
            self.endpoint.refusals.review([sent])
            if await self.confirm(sent):
                return
            if self.channel.is_open and not (await self.send(response)).disregarded:
                return
        if cause and not cause.reply:
            self.endpoint.refusals.disregard(cause, sent.disregarded)
            self.channel.end(cause, End.ABANDONED, "the answer to the server's request was not accepted")


def _may_mean_lost_session(call: Call) -> bool:
    """The status for it is 404, but 400 is common too."""
    if not call.valid or not call.connection.session or call.status not in (400, 404) or not call.is_request:
        return False
    deleted = any(sent.http and sent.http.verb == "DELETE" and sent.http.succeeded for sent in call.connection.calls)
    return not deleted and dig(call.error, "code") not in (-32601, -32602)


def _was_provoked(call: Call) -> bool:
    """Whether its check sent something unusual right before it. The check's rerun then shows if that is the cause."""
    attempt = current_attempt.get()
    before = [sent for sent in attempt.calls if sent.order < call.order and sent.origin] if attempt else []
    return bool(before) and not (before[-1].is_request and before[-1].valid)


def _may_ask(call: Call) -> bool:
    return call.method in NAME_FIELDS and not call.reply and not call.end
