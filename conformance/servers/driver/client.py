"""A client on one connection, in either era: sends, cancels, and answers the server's own requests."""

import itertools
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.jsondata import Json, Object, as_object, dig
from mcp_conformance.servers.driver import requests
from mcp_conformance.servers.driver.answers import answer, retry_params
from mcp_conformance.servers.driver.call_policy import ToolCallPolicy
from mcp_conformance.servers.driver.endpoint import Endpoint
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.driver.waiter import Waiter
from mcp_conformance.spec.revisions import HANDSHAKE, is_stateless
from mcp_conformance.transports.channel import Channel
from mcp_conformance.wire.record import Call, End, Http, Message
from mcp_conformance.wire.validity import is_valid

MAX_ROUNDS = 10
_MAX_SERVER_REQUESTS = 1_000
_STREAM_HEADERS_SECONDS = 0.5
_POST_SECONDS = 2.0
_identifiers = itertools.count(100)  # scenarios choose their own ids below this


class Client:
    def __init__(self, channel: Channel, endpoint: Endpoint) -> None:
        self.channel, self.endpoint, self.connection = channel, endpoint, channel.connection
        self.call_policy = ToolCallPolicy([], endpoint.settings)
        self.probe_method = "server/discover" if self.stateless else "ping"
        self.stream: Call | None = None  # the GET stream of a session
        self.dropped: list[Call] = []
        self._requests: dict[Call, Request] = {}
        self._waiter = Waiter(channel, endpoint)
        self._server_requests = 0
        channel.on_request = self._answer

    @property
    def stateless(self) -> bool:
        return is_stateless(self.connection.revision)

    async def send(self, request: Request) -> Call:
        return await self.finish(self.begin(request))

    async def complete(self, request: Request, others: Sequence["Client"] = ()) -> list[Call]:
        """Sends a request and the rounds that it asks for, up to a bound. With `others`, all take turns."""
        turns = itertools.cycle([*others, self])
        rounds = [await self.send(request)]
        while rounds[-1].asks and self.stateless and len(rounds) < MAX_ROUNDS:
            retry = replace(request, params=retry_params(rounds[-1], request.answers))
            rounds.append(await next(turns).send(retry))
        return rounds

    def begin(self, request: Request) -> Call:
        revision = self.connection.revision
        message: Json = None
        if request.raw is None:
            message = requests.message_for(request, revision, next(_identifiers))
        else:
            with suppress(ValueError, RecursionError):
                message = json.loads(request.raw)
        sent = requests.encode(message) if request.raw is None else request.raw
        call = Call(self.connection, sent, message, self._http(request, message), request.origin)
        call.valid = is_valid(call, request)
        call.repeatable = request.granted is None
        self.call_policy.admit(call, request)
        if request.origin:
            self.endpoint.timeouts.admit(call)
        self._requests[call] = request
        self.channel.send(call)
        return call

    async def finish(self, call: Call, *, patient: bool = True) -> Call:
        """Waits for what a call is owed. Without `patient`, silence after a flawed request is an answer too."""
        if call.is_request and (patient or call.valid or not self.channel.one_stream):
            await self._wait_for_reply(call)
        elif call.http and not (self.channel.one_stream and call.sent):
            await self._waiter.for_http(call, call.http)
        else:
            await self._wait_behind_probe(call)
        if call.was_dropped:
            self.dropped.append(call)
        accepted = call.reply and call.reply.data.get("error") is None
        if call.method == "initialize" and accepted and not self.stateless:
            self._agree(call)
        return call

    async def responsive(self, origin: str = "") -> bool:
        """Whether a trivial request still gets any answer."""
        if not self.channel.alive:
            return False
        probe = await self._probe(origin)
        if not probe.reply:
            self.channel.end(probe, End.ABANDONED)
        has_status = probe.http and probe.http.status and not probe.was_dropped
        return bool(probe.reply or (has_status and not self.channel.one_stream))

    async def has_lost_session(self) -> bool:
        """Whether the server has ended the session, as it may at any time. The next check then opens another."""
        probe = await self._probe()
        lost = bool(probe.http and probe.http.status == 404 and dig(probe.error, "code") != -32601)
        self.channel.alive &= not lost
        return lost

    async def cancel(self, call: Call) -> None:
        """Cancels a request as its transport and era prescribe, or hangs up on a stream."""
        pending = call.is_request and not call.reply and call.end is None
        if pending and self.channel.alive and (self.channel.one_stream or not self.stateless):
            params = {"requestId": call.id, "reason": "The check has seen enough."}
            notice = self.begin(Request("notifications/cancelled", params, notification=True))
            notice.origin = call.origin
            call.end = End.ABANDONED  # a stream that now ends without a response is not at fault
            if notice.http:
                await self.channel.until(lambda: notice.end, self.endpoint.timeouts.short, notice)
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
        initialized = self.begin(Request("notifications/initialized", notification=True))
        if initialized.http:
            await self._waiter.for_http(initialized, initialized.http)
        if self.connection.transport == "http":
            self.stream = stream = self.begin(Request(raw=b"", verb="GET"))
            # Some servers send no headers until they have an event.
            await self.channel.until(lambda: _has_status_or_end(stream), _STREAM_HEADERS_SECONDS, stream)

    async def close(self) -> None:
        if self.connection.session and self.channel.alive:
            farewell = self.begin(Request(raw=b"", verb="DELETE"))
            await self.channel.until(lambda: farewell.end, self.endpoint.timeouts.short, farewell)
        await self.channel.close()

    async def _probe(self, origin: str = "") -> Call:
        probe = self.begin(Request(self.probe_method))
        probe.origin, probe.response_required = origin, False
        await self._waiter.for_probe(probe)
        return probe

    async def _wait_for_reply(self, call: Call) -> None:
        request = self._requests[call]
        own = request.granted is not None
        # A tool that was turned down has no work left that could excuse its silence.
        turned_down = "error" in request.answers or request.answers.get("action", "accept") != "accept"
        may_be_working = call.method == "tools/call" and not (own or turned_down or self._waiter.starting)
        budget = self.call_policy.budget(call.params.get("name")) if may_be_working else None
        if not budget:
            await self._waiter.for_reply(call, own=own)
        elif await self._waiter.overruns(call, budget):
            self.call_policy.slow.add(call.params["name"])
            await self.cancel(call)
            call.end_detail = f"the tool overran its {budget:g} s; name it in --mcp-call to give it longer"

    async def _wait_behind_probe(self, call: Call) -> None:
        """Proves silence with later requests. Two, because a server may answer the first out of turn."""
        if call.http:
            await self.channel.until(lambda: _has_status_or_end(call), _POST_SECONDS, call)
        alive = await self.responsive(call.origin) and (call.reply or await self.responsive(call.origin))
        for stray in self.channel.unclaimed(call):
            self.channel.pair(call, stray)
        if alive:
            self.channel.end(call, End.COMPLETE, "the server stayed silent")
        else:
            death = self.connection.calls[-1]
            call.crash_reason = death.end_detail if death.end is End.DIED else "the server stopped answering"
            self.channel.end(call, End.DIED, call.crash_reason)

    def _agree(self, initialize: Call) -> None:
        if self.connection.handshake:
            return
        self.connection.handshake = initialize
        self.connection.client_capabilities = as_object(initialize.params.get("capabilities"))
        if (agreed := dig(initialize.result, "protocolVersion")) in HANDSHAKE:
            self.connection.revision = agreed
        if initialize.http and self.connection.transport == "http":
            self.connection.session = initialize.http.headers.get("mcp-session-id")

    def _http(self, request: Request, message: Json) -> Http | None:
        if not self.channel.url:
            return None
        headers = requests.headers_for(
            request, message, self.connection, self.call_policy.tools, self.endpoint.target.headers
        )
        return Http(request.verb, request.url or self.channel.url, headers)

    def _answer(self, message: Message) -> None:
        self._server_requests += 1
        if self._server_requests > _MAX_SERVER_REQUESTS:
            return
        cause = (message.call.resumes or message.call) if message.call else None
        if not (cause and cause.is_request):
            cause = next((sent for sent in reversed(self._requests) if _may_ask(sent)), None)
        # Nothing that the suite did not start is agreed to.
        wishes: Object = self._requests[cause].answers if cause and _may_ask(cause) else {"action": "decline"}
        result = answer(message.data, wishes)
        outcome = {"error": {"code": -32601, "message": "Method not found"}} if result is None else {"result": result}
        if "error" in wishes and message.method != "ping":
            outcome = {"error": wishes["error"]}
        body = requests.encode({"jsonrpc": "2.0", "id": message.data["id"], **outcome})
        with suppress(NotTestableError):
            self.begin(Request(raw=body))


def _has_status_or_end(call: Call) -> bool:
    return bool(call.end or (call.http and call.http.status))


def _may_ask(call: Call) -> bool:
    return call.method in requests.NAME_FIELDS and not call.reply and not call.end
