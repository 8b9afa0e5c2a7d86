"""The mock over Streamable HTTP."""

import gzip
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress

import anyio
import h11

from mcp_conformance.clients import framing
from mcp_conformance.clients.mock import Mock, is_request
from mcp_conformance.clients.traffic import LaunchTraffic
from mcp_conformance.jsondata import Json, Object, dig, objects
from mcp_conformance.spec.revisions import is_stateless
from mcp_conformance.transports.listener import Exchange
from mcp_conformance.wire.conversation import Connection
from mcp_conformance.wire.events import EVENT_STREAM

Gate = Callable[[Exchange], Awaitable[object]]  # sees each request first, and may respond to it


class HttpMock:
    def __init__(self, mock: Mock, traffic: LaunchTraffic, path: str, gate: Gate | None) -> None:
        self._mock, self._traffic, self._path, self._gate = mock, traffic, path.partition("?")[0] or "/", gate
        self.origin = ""
        self._sessions: dict[str, Connection] = {}
        self._expired: set[str] = set()
        self._streams = 0
        self._unfinished: list[tuple[Object, Object, framing.EventWriter]] = []  # to be resumed

    async def handle(self, exchange: Exchange) -> None:
        data, is_endpoint = read_message(exchange), exchange.path == self._path
        session = exchange.headers.get("mcp-session-id", "")
        connection = self._connection_for(data, session) if is_endpoint else self._traffic.side_connection()
        if not self._traffic.admit(exchange, connection, self.origin):
            return await exchange.respond(503)
        if self._gate:
            await self._gate(exchange)
        if exchange.started:
            return None
        if not is_endpoint:
            return await exchange.respond(404)
        if not (messages := objects(data if isinstance(data, list) else [data])):
            return await exchange.respond(400)
        replies = [(message, self._mock.reply_to(message, exchange.headers, exchange.query)) for message in messages]
        if session in self._expired and dig(data, "method") != "initialize":
            return await exchange.respond(404)
        message, reply = next((pair for pair in replies if "id" in pair[0]), replies[0])
        if session and reply.get("status") == 404 and not connection.stateless:
            self._expired.add(session)
        if issued := dig(reply, "headers", "Mcp-Session-Id"):
            self._sessions[issued] = connection
        with self._traffic.within_limits():
            try:
                await self._deliver(exchange, message, reply)
            except (h11.LocalProtocolError, UnicodeEncodeError) as error:
                self._mock.mistakes.append(f"the reply is not valid HTTP: {error}")
        return None

    def _connection_for(self, data: Json, session: str) -> Connection:
        """Each session is a connection, and so is each era."""
        revision, latest = self._mock.revision_for(data), self._traffic.latest
        opens = dig(data, "method") == "initialize"
        if not latest or latest.stateless != is_stateless(revision) or (opens and latest.handshake):
            return self._traffic.open("http", revision)
        # A message with the id of an ended session is judged as part of the session that replaced it.
        moved = session in self._expired and not str(dig(data, "method")).isupper()
        return latest if opens or moved else self._sessions.get(session, latest)

    async def _deliver(self, exchange: Exchange, message: Object, reply: Object) -> None:
        if self._unfinished and exchange.verb == "GET" and "last-event-id" in exchange.headers:
            return await self._resume(exchange, *self._unfinished.pop())
        streamable = exchange.verb == "GET" or is_request(message)
        wants_stream = isinstance(reply.get("stream"), dict) or reply.get("before")
        if streamable and wants_stream and reply.get("status", 200) == 200 and "body" not in reply:
            return await self._stream(exchange, message, reply | {"stream": reply.get("stream") or {}})
        if reply.get("end") == "never":
            return await exchange.wait_gone()
        if reply.get("end"):
            return await exchange.abort()
        response = await self._mock.response(message, reply)
        body = framing.encode(response, reply) if response else reply.get("body", "").encode()
        status = reply.get("status", 200 if response else 202 if exchange.body else 405)
        headers = _headers("application/json" if response else "", reply)
        if reply.get("gzip"):
            await exchange.start(status, headers | {"Content-Encoding": "gzip"})
            await exchange.write(body, compressed=gzip.compress(body))
        elif reply.get("split"):
            await exchange.start(status, headers)
            await framing.send(exchange.write, body, reply)
        else:
            return await exchange.respond(status, headers, body)
        return await exchange.finish()

    async def _stream(self, exchange: Exchange, message: Object, reply: Object) -> None:
        self._streams += 1
        events = framing.EventWriter(reply, f"{message['method']}:{self._streams}")
        interim = self._mock.interim(reply)
        await exchange.start(200, _headers(EVENT_STREAM, reply))
        if exchange.verb == "GET":
            await anyio.sleep(reply.get("delay", 0))
        start = events.opening() + b"".join(map(events.event, interim))
        end = reply.get("end", "never" if exchange.verb == "GET" else "")
        if not (end or reply.get("delay") or self._mock.awaits_answers):
            # In one write, as a busy client would find them in the socket.
            return await self._finish_stream(exchange, message, reply, events, start)
        await framing.send(exchange.write, start, reply)
        if not end:
            return await self._finish_stream(exchange, message, reply, events)
        if end == "never":
            await exchange.wait_gone()
            return self._mock.withdraw(interim)
        return await self._interrupt(exchange, message, reply, events)

    async def _resume(self, exchange: Exchange, message: Object, reply: Object, events: framing.EventWriter) -> None:
        await exchange.start(200, {"Content-Type": EVENT_STREAM})
        if events.interruptions >= reply["stream"].get("interruptions", 1):
            return await self._finish_stream(exchange, message, reply, events)
        await framing.send(exchange.write, events.opening(), reply)
        return await self._interrupt(exchange, message, reply, events)

    async def _interrupt(self, exchange: Exchange, message: Object, reply: Object, events: framing.EventWriter) -> None:
        events.interruptions += 1
        if reply["stream"].get("prime") or reply["stream"].get("ids"):
            self._unfinished.append((message, reply, events))
        await (exchange.abort() if reply["end"] == "abort" else exchange.finish())

    async def _finish_stream(
        self, exchange: Exchange, message: Object, reply: Object, events: framing.EventWriter, start: bytes = b""
    ) -> None:
        response = await self._mock.response(message, reply)
        await framing.send(
            exchange.write, start + (events.event(response) + events.closing() if response else b""), reply
        )
        await (exchange.wait_gone() if reply["stream"].get("stays-open") or not response else exchange.finish())


def read_message(exchange: Exchange) -> Json:
    """A request without a body has its verb as the method."""
    if not exchange.body:
        return {"method": exchange.verb}
    with suppress(ValueError, RecursionError):
        return json.loads(exchange.body.decode("utf-8-sig", errors="replace"), strict=False)
    return None


def _headers(media_type: str, reply: Object) -> dict[str, str]:
    given = {name: str(value) for name, value in reply.get("headers", {}).items()}
    if media_type and "content-type" not in map(str.lower, given):
        given["Content-Type"] = media_type + reply.get("type-parameters", "")
    case = {"lower": str.lower, "upper": str.upper}.get(reply.get("header-case", ""), lambda name: name)
    return {case(name): value for name, value in given.items()}
