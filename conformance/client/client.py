"""A client on one connection, in either era: sends, cancels, and answers the server's own requests."""

import itertools
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from mcp_conformance.client import requests
from mcp_conformance.client.answers import answer, retry_params
from mcp_conformance.client.endpoint import Endpoint
from mcp_conformance.client.gate import Gate
from mcp_conformance.client.obstacles import NotTestableError
from mcp_conformance.client.requests import Request
from mcp_conformance.client.validity import is_lawful
from mcp_conformance.client.waiter import Waiter
from mcp_conformance.jsondata import Json, Object, as_object, dig
from mcp_conformance.spec.revisions import HANDSHAKE, is_stateless
from mcp_conformance.transports.channel import Channel
from mcp_conformance.transports.record import End, Exchange, Frame, Http

MAX_ROUNDS = 10
_MAX_SERVER_REQUESTS = 1_000
_STREAM_HEADERS_SECONDS = 0.5
_POST_SECONDS = 2.0
_identifiers = itertools.count(100)  # scenarios choose their own ids below this


class Client:
    def __init__(self, channel: Channel, endpoint: Endpoint) -> None:
        self.channel, self.endpoint, self.transcript = channel, endpoint, channel.transcript
        self.gate = Gate([], endpoint.settings)
        self.probe_method = "server/discover" if self.stateless else "ping"
        self.stream: Exchange | None = None  # the GET stream of a session
        self.dropped: list[Exchange] = []
        self._requests: dict[Exchange, Request] = {}
        self._waiter = Waiter(channel, endpoint)
        self._server_requests = 0
        channel.on_request = self._answer

    @property
    def stateless(self) -> bool:
        return is_stateless(self.transcript.revision)

    async def send(self, request: Request) -> Exchange:
        return await self.finish(self.begin(request))

    async def complete(self, request: Request, others: Sequence["Client"] = ()) -> list[Exchange]:
        """Sends a request and the rounds that it asks for, up to a bound. With `others`, all take turns."""
        turns = itertools.cycle([*others, self])
        rounds = [await self.send(request)]
        while rounds[-1].asks and self.stateless and len(rounds) < MAX_ROUNDS:
            retry = replace(request, params=retry_params(rounds[-1], request.answers))
            rounds.append(await next(turns).send(retry))
        return rounds

    def begin(self, request: Request) -> Exchange:
        revision = self.transcript.revision
        message: Json = None
        if request.raw is None:
            message = requests.message_for(request, revision, next(_identifiers))
        else:
            with suppress(ValueError, RecursionError):
                message = json.loads(request.raw)
        sent = requests.encode(message) if request.raw is None else request.raw
        exchange = Exchange(self.transcript, sent, message, self._http(request, message), request.origin)
        exchange.lawful = is_lawful(exchange, request)
        exchange.repeatable = request.granted is None
        self.gate.admit(exchange, request)
        if request.origin:
            self.endpoint.patience.admit(exchange)
        self._requests[exchange] = request
        self.channel.send(exchange)
        return exchange

    async def finish(self, exchange: Exchange, *, patient: bool = True) -> Exchange:
        """Waits for what an exchange is owed. Without `patient`, silence after a flawed request is an answer too."""
        if exchange.is_request and (patient or exchange.lawful or not self.channel.one_stream):
            await self._wait_for_reply(exchange)
        elif exchange.http and not (self.channel.one_stream and exchange.sent):
            await self._waiter.for_http(exchange, exchange.http)
        else:
            await self._wait_behind_probe(exchange)
        if exchange.was_dropped:
            self.dropped.append(exchange)
        accepted = exchange.reply and exchange.reply.message.get("error") is None
        if exchange.method == "initialize" and accepted and not self.stateless:
            self._agree(exchange)
        return exchange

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

    async def cancel(self, exchange: Exchange) -> None:
        """Cancels a request as its transport and era prescribe, or hangs up on a stream."""
        pending = exchange.is_request and not exchange.reply and exchange.end is None
        if pending and self.channel.alive and (self.channel.one_stream or not self.stateless):
            params = {"requestId": exchange.id, "reason": "The check has seen enough."}
            notice = self.begin(Request("notifications/cancelled", params, notification=True))
            notice.origin = exchange.origin
            exchange.end = End.ABANDONED  # a stream that now ends without a response is not at fault
            if notice.http:
                await self.channel.until(lambda: notice.end, self.endpoint.patience.short, notice)
        if not exchange.reply:
            self.channel.end(exchange, End.ABANDONED)

    async def greet(self, params: Json = None) -> Exchange:
        """Opens the conversation: the handshake, or `server/discover`."""
        opening = await self.send(Request("server/discover" if self.stateless else "initialize", params))
        await self.finish_handshake()
        return opening

    async def finish_handshake(self) -> None:
        if not self.transcript.handshake:
            return
        initialized = self.begin(Request("notifications/initialized", notification=True))
        if initialized.http:
            await self._waiter.for_http(initialized, initialized.http)
        if self.transcript.transport == "http":
            self.stream = stream = self.begin(Request(raw=b"", verb="GET"))
            # Some servers send no headers until they have an event.
            await self.channel.until(lambda: _has_status_or_end(stream), _STREAM_HEADERS_SECONDS, stream)

    async def close(self) -> None:
        if self.transcript.session and self.channel.alive:
            farewell = self.begin(Request(raw=b"", verb="DELETE"))
            await self.channel.until(lambda: farewell.end, self.endpoint.patience.short, farewell)
        await self.channel.close()

    async def _probe(self, origin: str = "") -> Exchange:
        probe = self.begin(Request(self.probe_method))
        probe.origin, probe.owed = origin, False
        await self._waiter.for_probe(probe)
        return probe

    async def _wait_for_reply(self, exchange: Exchange) -> None:
        request = self._requests[exchange]
        own = request.granted is not None
        # A tool that was turned down has no work left that could excuse its silence.
        turned_down = "error" in request.answers or request.answers.get("action", "accept") != "accept"
        may_be_working = exchange.method == "tools/call" and not (own or turned_down or self._waiter.starting)
        budget = self.gate.budget(exchange.params.get("name")) if may_be_working else None
        if not budget:
            await self._waiter.for_reply(exchange, own=own)
        elif await self._waiter.overruns(exchange, budget):
            self.gate.slow.add(exchange.params["name"])
            await self.cancel(exchange)
            exchange.end_detail = f"the tool overran its {budget:g} s; name it in --mcp-call to give it longer"

    async def _wait_behind_probe(self, exchange: Exchange) -> None:
        """Proves silence with later requests. Two, because a server may answer the first out of turn."""
        if exchange.http:
            await self.channel.until(lambda: _has_status_or_end(exchange), _POST_SECONDS, exchange)
        alive = await self.responsive(exchange.origin) and (exchange.reply or await self.responsive(exchange.origin))
        for stray in self.channel.unclaimed(exchange):
            self.channel.pair(exchange, stray)
        if alive:
            self.channel.end(exchange, End.COMPLETE, "the server stayed silent")
        else:
            death = self.transcript.exchanges[-1]
            exchange.fatal = death.end_detail if death.end is End.DIED else "the server stopped answering"
            self.channel.end(exchange, End.DIED, exchange.fatal)

    def _agree(self, initialize: Exchange) -> None:
        if self.transcript.handshake:
            return
        self.transcript.handshake = initialize
        self.transcript.client_capabilities = as_object(initialize.params.get("capabilities"))
        if (agreed := dig(initialize.result, "protocolVersion")) in HANDSHAKE:
            self.transcript.revision = agreed
        if initialize.http and self.transcript.transport == "http":
            self.transcript.session = initialize.http.headers.get("mcp-session-id")

    def _http(self, request: Request, message: Json) -> Http | None:
        if not self.channel.url:
            return None
        headers = requests.headers_for(request, message, self.transcript, self.gate.tools, self.endpoint.target.headers)
        return Http(request.verb, request.url or self.channel.url, headers)

    def _answer(self, frame: Frame) -> None:
        self._server_requests += 1
        if self._server_requests > _MAX_SERVER_REQUESTS:
            return
        cause = (frame.exchange.resumes or frame.exchange) if frame.exchange else None
        if not (cause and cause.is_request):
            cause = next((sent for sent in reversed(self._requests) if _may_ask(sent)), None)
        # Nothing that the suite did not start is agreed to.
        wishes: Object = self._requests[cause].answers if cause and _may_ask(cause) else {"action": "decline"}
        result = answer(frame.message, wishes)
        outcome = {"error": {"code": -32601, "message": "Method not found"}} if result is None else {"result": result}
        if "error" in wishes and frame.method != "ping":
            outcome = {"error": wishes["error"]}
        body = requests.encode({"jsonrpc": "2.0", "id": frame.message["id"], **outcome})
        with suppress(NotTestableError):
            self.begin(Request(raw=body))


def _has_status_or_end(exchange: Exchange) -> bool:
    return bool(exchange.end or (exchange.http and exchange.http.status))


def _may_ask(exchange: Exchange) -> bool:
    return exchange.method in requests.NAME_FIELDS and not exchange.reply and not exchange.end
