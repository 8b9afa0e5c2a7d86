"""A client on one connection, in either era: sends, waits, and answers the server's own requests."""

import itertools
import json
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from mcp_conformance.client import requests
from mcp_conformance.client.answers import answer, retry_params
from mcp_conformance.client.endpoint import Endpoint
from mcp_conformance.client.gate import Gate
from mcp_conformance.client.obstacles import NotTestableError
from mcp_conformance.client.requests import Request
from mcp_conformance.client.validity import flaw_of
from mcp_conformance.jsondata import Json, Object, as_object, dig
from mcp_conformance.spec.revisions import HANDSHAKE, is_stateless
from mcp_conformance.transports.channel import Channel
from mcp_conformance.transports.record import End, Exchange, Frame, Http

MAX_ROUNDS = 10
_MAX_SERVER_REQUESTS = 1_000
_RIGHT_ID_SECONDS = 0.5
_identifiers = itertools.count(100)  # scenarios choose their own ids below this


class Client:
    def __init__(self, channel: Channel, endpoint: Endpoint) -> None:
        self.channel, self.endpoint, self.transcript = channel, endpoint, channel.transcript
        self.gate = Gate([], endpoint.settings)
        self.probe_method = "server/discover" if self.stateless else "ping"
        self.stream: Exchange | None = None  # the GET stream of a session
        self._requests: dict[Exchange, Request] = {}
        self._mixes_up_ids = False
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
        exchange.lawful = not flaw_of(exchange, request)
        exchange.repeatable = request.granted is None
        self.gate.admit(exchange, request.granted or frozenset())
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
            await self._wait_for_http(exchange, exchange.http)
        else:
            await self._wait_behind_probe(exchange)
        accepted = exchange.reply and exchange.reply.message.get("error") is None
        if exchange.method == "initialize" and accepted and not self.stateless:
            self._agree(exchange)
        return exchange

    async def responsive(self, origin: str = "") -> bool:
        """Whether a trivial request still gets any answer."""
        if not self.channel.alive:
            return False
        probe = self.begin(Request(self.probe_method))
        probe.origin, probe.owed = origin, False
        await self._wait(probe, self.endpoint.patience.short if self.transcript.frames else self._start_timeout)
        if not probe.reply:
            self.channel.end(probe, End.ABANDONED)
        return bool(probe.reply or (probe.http and probe.http.status and not self.channel.one_stream))

    async def has_lost_session(self) -> bool:
        """Whether the server has ended the session, as it may at any time. The next check then opens another."""
        probe = self.begin(Request(self.probe_method))
        probe.owed = False
        await self._wait(probe, self.endpoint.patience.short)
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
            await self._wait_for_http(initialized, initialized.http)
        if self.transcript.transport == "http":
            self.stream = stream = self.begin(Request(raw=b"", verb="GET"))
            # Some servers send no headers until they have an event.
            await self.channel.until(lambda: stream.end or (stream.http and stream.http.status), 0.5, stream)

    async def close(self) -> None:
        if self.transcript.session and self.channel.alive:
            farewell = self.begin(Request(raw=b"", verb="DELETE"))
            await self.channel.until(lambda: farewell.end, self.endpoint.patience.short, farewell)
        await self.channel.close()

    @property
    def _start_timeout(self) -> float:
        return self.endpoint.settings.start_timeout

    async def _wait_for_reply(self, exchange: Exchange) -> None:
        patience = self.endpoint.patience
        starting = not exchange.http and not any(sent.reply for sent in self.transcript.exchanges)
        own = self._requests[exchange].granted is not None
        is_call = exchange.method == "tools/call" and not own
        # A tool that was turned down has no work left that could excuse its silence.
        wishes = self._requests[exchange].answers
        may_work = is_call and not starting and "error" not in wishes and wishes.get("action", "accept") == "accept"
        budget = self.gate.budget(exchange.params.get("name")) if may_work else None
        hurried = patience.worn and not own and not starting
        seconds = self._start_timeout if starting else budget or (patience.short if hurried else patience.full)
        await self._wait(exchange, seconds)
        while not (exchange.reply or exchange.end or budget or hurried or self.channel.one_stream):
            if patience.shared <= seconds:
                break
            await self._wait(exchange, seconds := min(patience.shared, seconds + patience.short))
        if exchange.reply:
            patience.answered(exchange, starting=starting)
        if exchange.reply or exchange.end:
            return
        if budget:
            self.gate.slow.add(exchange.params["name"])
            patience.dropped_call()
            await self.cancel(exchange)
            exchange.end_detail = f"the tool overran its {budget:g} s; name it in --mcp-call to give it longer"
        elif hurried:
            patience.timed_out(exchange)
            self.channel.end(exchange, End.ABANDONED, "after earlier timeouts, the suite no longer waits in full")
        else:
            patience.timed_out(exchange)
            option = "--mcp-start-timeout" if starting else "--mcp-reply-timeout"
            self.channel.end(exchange, End.TIMEOUT, f"none came within {seconds:g} s ({option})")

    async def _wait(self, exchange: Exchange, seconds: float) -> None:
        channel = self.channel

        def over() -> object:
            return exchange.reply or exchange.end

        def candidates() -> list[Frame]:
            # A probe follows a flawed message, whose error must not be taken for the probe's answer.
            return [frame for frame in channel.unclaimed(exchange) if exchange.owed or "result" in frame.message]

        # The deadline moves when the server asks for a pause.
        while not over() and (left := exchange.started + seconds - time.monotonic()) > 0:
            await channel.until(lambda: over() or candidates(), left, exchange)
            if strays := candidates():
                # A response with the wrong id still answers, unless one with the right id follows it.
                await channel.until(over, 0 if self._mixes_up_ids else _RIGHT_ID_SECONDS, exchange)
                if not exchange.reply:
                    self._mixes_up_ids = True
                    channel.pair(exchange, strays[-1])
        if exchange.reply and not channel.one_stream:
            await channel.until(lambda: exchange.end, 0.02, exchange)  # frees its socket for the next request

    async def _wait_for_http(self, exchange: Exchange, http: Http) -> None:
        def settled() -> object:
            return exchange.end or (http.streamed and (not exchange.sent or exchange.reply))

        # A stream may hold back its headers until it has an event, so silence after a GET proves nothing.
        patience = self.endpoint.patience
        opens_stream = http.verb == "GET" and "event-stream" in http.sent_headers.get("Accept", "")
        seconds = patience.short if opens_stream or patience.worn else patience.full
        while not settled() and (left := exchange.started + seconds - time.monotonic()) > 0:
            await self.channel.until(settled, left, exchange)
        if exchange.sent and http.streamed:
            await self.channel.until(lambda: exchange.end, patience.short, exchange)
        if not http.status and not exchange.end:
            if not opens_stream:
                patience.timed_out(exchange)
            end = End.TIMEOUT if seconds == patience.full and not opens_stream else End.ABANDONED
            self.channel.end(exchange, end, f"no HTTP response came within {seconds:g} s")

    async def _wait_behind_probe(self, exchange: Exchange) -> None:
        """Proves silence with later requests. Two, because a server may answer the first out of turn."""
        if exchange.http:
            await self.channel.until(lambda: exchange.http and (exchange.http.status or exchange.end), 2, exchange)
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
        cause = frame.exchange.resumes or frame.exchange if frame.exchange else None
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


def _may_ask(exchange: Exchange) -> bool:
    return exchange.method in requests.NAME_FIELDS and not exchange.reply and not exchange.end
