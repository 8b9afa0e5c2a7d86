"""Runs the steps of one case of a scenario."""

import time
from dataclasses import dataclass

import anyio

from mcp_conformance.client.client import Client
from mcp_conformance.client.lane import Lane
from mcp_conformance.client.listings import read_list
from mcp_conformance.client.obstacles import NotTestableError
from mcp_conformance.client.requests import Request, encode
from mcp_conformance.client.validity import message_flaw
from mcp_conformance.engine import view, wording
from mcp_conformance.engine.matcher import Mismatch, mismatch
from mcp_conformance.engine.values import MissingValueError, resolve
from mcp_conformance.engine.waiting import wants_reply, watch
from mcp_conformance.jsondata import Json, Object, dig
from mcp_conformance.subjects.tools import is_rate_limited
from mcp_conformance.transports.record import End, Exchange, Frame
from mcp_conformance.yamlfile import Mapping

_POLL_SECONDS = 0.05
_ROUND_ROBIN = "round-robin"
_REQUEST_KEYS = ("params", "meta", "envelope", "headers", "answers", "url")
# After these, a missing reply says nothing about the request.
_CUT_SHORT = (End.ABANDONED, End.THROTTLED, End.LIMIT, End.UNREACHABLE)


@dataclass
class MissError(Exception):
    """The server did not do what a step expects."""

    step: Mapping
    text: str
    exchange: Exchange | None = None
    refused: bool = False  # a lawful request got no result


@dataclass
class MistakeError(Exception):
    """The step itself is wrong, so it says nothing about the server."""

    step: Mapping
    text: str


@dataclass
class Script:
    """What the steps of a scenario share."""

    origin: str
    granted: frozenset[str] | None  # None for a bundled scenario
    sees_http: bool
    private: bool  # no other check uses the connection meanwhile

    @property
    def own(self) -> bool:
        """Whether the user wrote it."""
        return self.granted is not None


class Case:
    def __init__(self, script: Script, lane: Lane, client: Client, variables: Object) -> None:
        self.script, self.lane, self.client = script, lane, client
        self.variables = {"server": lane.facts, **variables}
        self.exchanges: list[Exchange] = []
        self.judged = False
        self._started: dict[str, tuple[Client, Exchange]] = {}
        self._cancelled: set[Exchange] = set()
        self._sender = client  # of the latest request
        self._left_main = False
        self._frames_before = len(client.transcript.frames)

    async def run(self, steps: list[Mapping]) -> None:
        try:
            for step in steps:
                try:
                    await self._run(step)
                except MissingValueError as error:
                    if not self.script.own:
                        raise NotTestableError(str(error), next(reversed(self.exchanges), None)) from None
                    raise MissError(step, str(error)) from None
        finally:
            for client, exchange in self._started.values():
                await client.cancel(exchange)

    async def _run(self, step: Mapping) -> None:
        pattern = self._pattern(step.get("expect", step.get("assume", {})))
        seen, exchange = await (self._poll(step, pattern) if "until" in step else self._act(step, pattern))
        if "save" in step:
            self.variables[step["save"]] = seen
        judges = pattern != {} or "check" in step
        missed = self._miss(pattern, seen) if judges else None
        if exchange:
            self._rule_out_other_causes(step, exchange, missed)
        self.judged |= judges and "expect" in step
        if not missed:
            return
        if exchange and _may_have_lost_session(exchange) and await self._sender.has_lost_session():
            raise NotTestableError("the server ended the session, as it may at any time", exchange)
        text = wording.of_miss(step, missed, exchange)
        if "assume" in step:
            raise NotTestableError(f"it builds on this, which did not hold: {text}", exchange)
        refused = bool(exchange and (not exchange.reply or (exchange.lawful and missed.path == ("result",))))
        raise MissError(step, text, exchange, refused and "wait" not in step)

    async def _poll(self, step: Mapping, pattern: Json) -> tuple[Json, Exchange | None]:
        """Sends again while the reply is a result that `until` does not match."""
        seen, exchange = await self._act(step, pattern)
        deadline = time.monotonic() + self.lane.settings.reply_timeout
        while (pending := self._miss(step["until"], seen)) and "result" in seen:
            if time.monotonic() > deadline:
                if "expect" in step and self._miss(pattern, seen):
                    break
                raise NotTestableError(f"{pending}, however often it was asked", exchange)
            await anyio.sleep(_POLL_SECONDS)
            seen, exchange = await self._act(step, pattern)
        return seen, exchange

    async def _act(self, step: Mapping, pattern: Json) -> tuple[Json, Exchange | None]:
        if "check" in step:
            return self._value(step["check"]), None
        if step.get("wait") == "connection":
            await watch(self.client, lambda: not self._miss(pattern, self._view_connection()))
            return self._view_connection(), None
        if name := step.get("wait", step.get("cancel")):
            client, exchange = self._started[name]
            if "cancel" in step:
                self._cancelled.add(exchange)
                await client.cancel(exchange)
                return self._view(client, exchange), None
            return await self._await(client, exchange, pattern), exchange
        return await self._send(step, pattern)

    async def _send(self, step: Mapping, pattern: Json) -> tuple[Json, Exchange]:
        self._sender = client = await self._client_for(step)
        request = self._request(step)
        if "list" in step:
            listing = await read_list(client, request)
            self.exchanges += listing.pages[:1] + listing.pages[1:][-1:]
            return view.of_listing(listing), listing.pages[-1]
        if "answers" in step and "start" not in step:
            peers = self.lane.peers if step.get("via") == _ROUND_ROBIN else []
            self.exchanges += await client.complete(request, [await self.lane.named(name) for name in peers])
            return self._view(client, self.exchanges[-1], request.answers), self.exchanges[-1]
        self.exchanges.append(exchange := client.begin(request))
        if "start" in step:
            self._started[step["start"]] = client, exchange
            return await self._await(client, exchange, pattern) if pattern else self._view(client, exchange), exchange
        await client.finish(exchange, patient=bool(self._miss(pattern, view.SILENCE)))
        seen = self._view(client, exchange)
        if not exchange.sent and not exchange.end:
            await client.cancel(exchange)  # a stream that nothing will read
            self._cancelled.add(exchange)
        return seen, exchange

    async def _await(self, client: Client, exchange: Exchange, pattern: Json) -> Json:
        if wants_reply(pattern):
            await client.finish(exchange)
        else:
            await watch(client, lambda: not self._miss(pattern, self._view(client, exchange)), exchange)
        return self._view(client, exchange)

    def _view_connection(self) -> Object:
        return view.of_frames(self.client.transcript.frames[self._frames_before :])

    async def _client_for(self, step: Mapping) -> Client:
        if step.get("via", _ROUND_ROBIN) == _ROUND_ROBIN:
            if self.lane.endpoint.single and self._left_main:  # its process had to make way
                self.client, self._frames_before, self._left_main = await self.lane.main(), 0, False
            return self.client
        self._left_main = True
        name = self._value(step["via"])
        if name != "restarted":
            return await self.lane.named(name)
        self.client, self._frames_before = await self.lane.restart(), 0
        return self.client

    def _request(self, step: Mapping) -> Request:
        fields = {key: self._value(step[key]) for key in _REQUEST_KEYS if key in step}
        if "raw" in step:
            raw = self._value(step["raw"])
            fields["raw"] = raw.encode(errors="surrogateescape") if isinstance(raw, str) else encode(raw)
        elif "bytes" in step:
            fields["raw"] = bytes.fromhex(step["bytes"])
        elif "http" in step:
            fields |= {"verb": self._value(step["http"]), "raw": b""}
        method = self._value(step.get("send", step.get("notify", step.get("list", ""))))
        script = self.script
        return Request(method, notification="notify" in step, origin=script.origin, granted=script.granted, **fields)

    def _view(self, client: Client, exchange: Exchange, answers: Object | None = None) -> Object:
        frames: list[Frame] = exchange.frames
        if not client.stateless and exchange.is_request:
            # A session's server may put what belongs to a request on its GET stream.
            elsewhere = [sent for sent in client.transcript.exchanges if sent.resumes is exchange]
            elsewhere += [client.stream] if client.stream and self.script.private else []
            others = [frame for sent in elsewhere for frame in sent.frames if frame.order > exchange.order]
            frames = sorted(frames + others, key=lambda frame: frame.order)
        elif client.channel.one_stream and not exchange.is_request and exchange.sent:
            frames = [frame for frame in client.transcript.frames[self._frames_before :] if frame.answers is exchange]
        given = dig(self.lane.settings.samples, str(exchange.params.get("name")), "answers")
        return view.of_exchange(exchange, frames, answers or given or {})

    def _rule_out_other_causes(self, step: Mapping, exchange: Exchange, missed: Mismatch | None) -> None:
        own = self.script.own
        overrides = step.keys() & {"raw", "bytes", "meta", "envelope"}
        lacks_result = missed and missed.path == ("result",) and missed.found == "nothing"
        if lacks_result and not overrides and (flaw := message_flaw(exchange)):
            if own:
                raise MistakeError(step, f"the step expects a result, but its request is invalid: {flaw}")
            raise NotTestableError(f"what the server listed makes no valid request: {flaw}")
        if exchange.fatal and own:
            raise MissError(step, f"{exchange.subject}: {exchange.fatal}", exchange)
        unseen = exchange.end in _CUT_SHORT and not exchange.reply
        if exchange.fatal or (unseen and exchange not in self._cancelled):
            raise NotTestableError(f"{exchange.subject} got {exchange.outcome}", exchange)
        if not missed and "expect" in step and _matches_by_silence(step, exchange):
            text = f"{exchange.subject} got {exchange.outcome}"
            raise MissError(step, text, exchange, refused=True) if own else NotTestableError(text, exchange)
        if missed and not own and exchange.lawful and exchange.http and exchange.http.status in (401, 403):
            raise NotTestableError(f"{exchange.subject} got {exchange.outcome}; pass a token that allows it", exchange)
        if missed and not own and is_rate_limited(exchange):
            raise NotTestableError(f"{exchange.subject} ran into the server's rate limit", exchange)

    def _pattern(self, pattern: Json) -> Json:
        if not isinstance(pattern, dict):
            return pattern
        pattern = {key: value for key, value in pattern.items() if self.script.sees_http or key not in view.HTTP_KEYS}
        if isinstance(pattern.get("headers"), dict):
            headers = pattern["headers"].items()
            pattern["headers"] = {name if name.startswith("$$") else name.lower(): value for name, value in headers}
        return pattern

    def _miss(self, pattern: Json, seen: Json) -> Mismatch | None:
        return mismatch(pattern, seen, self.variables)

    def _value(self, value: Json) -> Json:
        return resolve(value, self.variables)


def _matches_by_silence(step: Mapping, exchange: Exchange) -> bool:
    """A pattern that only rules things out also fits a server that hung or died, though a response was owed."""
    owed = "send" in step and exchange.lawful and exchange.is_request and "answered" not in step["expect"]
    heard = exchange.frames or (exchange.http and exchange.http.status)
    return owed and not heard and exchange.end in (End.TIMEOUT, End.DIED)


def _may_have_lost_session(exchange: Exchange) -> bool:
    return bool(exchange.lawful and exchange.transcript.session and exchange.http and exchange.http.status == 404)
