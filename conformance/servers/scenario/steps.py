"""Runs the steps of one case of a scenario."""

import time
from dataclasses import dataclass

import anyio

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.checks.matcher import Mismatch, mismatch
from mcp_conformance.checks.values import MissingValueError, resolve
from mcp_conformance.jsondata import Json, Object, dig
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.client import Client
from mcp_conformance.servers.driver.listings import read_list
from mcp_conformance.servers.driver.requests import Request, encode
from mcp_conformance.servers.finders.tools import is_rate_limited
from mcp_conformance.servers.scenario import view, wording
from mcp_conformance.servers.scenario.waiting import wants_reply, watch
from mcp_conformance.wire.record import Call, End, Message
from mcp_conformance.wire.validity import message_flaw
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
    call: Call | None = None
    refused: bool = False  # a valid request got no result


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
    def from_user(self) -> bool:
        """Whether the user wrote it."""
        return self.granted is not None


class Case:
    def __init__(self, script: Script, context: ServerContext, client: Client, variables: Object) -> None:
        self.script, self.context, self.client = script, context, client
        self.variables = {"server": context.facts, **variables}
        self.calls: list[Call] = []
        self.judged = False
        self._started: dict[str, tuple[Client, Call]] = {}
        self._cancelled: set[Call] = set()
        self._sender = client  # of the latest request
        self._left_main = False
        self._messages_before = len(client.connection.from_server)

    async def run(self, steps: list[Mapping]) -> None:
        try:
            for step in steps:
                try:
                    await self._run(step)
                except MissingValueError as error:
                    if not self.script.from_user:
                        raise NotTestableError(str(error), next(reversed(self.calls), None)) from None
                    raise MissError(step, str(error)) from None
        finally:
            for client, call in self._started.values():
                await client.cancel(call)

    async def _run(self, step: Mapping) -> None:
        pattern = self._pattern(step.get("expect", step.get("assume", {})))
        seen, call = await (self._poll(step, pattern) if "until" in step else self._act(step, pattern))
        if "save" in step:
            self.variables[step["save"]] = seen
        judges = pattern != {} or "check" in step
        missed = self._miss(pattern, seen) if judges else None
        if call:
            self._rule_out_other_causes(step, call, missed)
        self.judged |= judges and "expect" in step
        if not missed:
            return
        if call and _may_have_lost_session(call) and await self._sender.has_lost_session():
            raise NotTestableError("the server ended the session, as it may at any time", call)
        text = wording.of_miss(step, missed, call)
        if "assume" in step:
            raise NotTestableError(f"it builds on this, which did not hold: {text}", call)
        refused = bool(call and (not call.reply or (call.valid and missed.path == ("result",))))
        raise MissError(step, text, call, refused and "wait" not in step)

    async def _poll(self, step: Mapping, pattern: Json) -> tuple[Json, Call | None]:
        """Sends again while the reply is a result that `until` does not match."""
        seen, call = await self._act(step, pattern)
        deadline = time.monotonic() + self.context.settings.reply_timeout
        while (pending := self._miss(step["until"], seen)) and "result" in seen:
            if time.monotonic() > deadline:
                if "expect" in step and self._miss(pattern, seen):
                    break
                raise NotTestableError(f"{pending}, however often it was asked", call)
            await anyio.sleep(_POLL_SECONDS)
            seen, call = await self._act(step, pattern)
        return seen, call

    async def _act(self, step: Mapping, pattern: Json) -> tuple[Json, Call | None]:
        if "check" in step:
            return self._value(step["check"]), None
        if step.get("wait") == "connection":
            await watch(self.client, lambda: not self._miss(pattern, self._view_connection()))
            return self._view_connection(), None
        if name := step.get("wait", step.get("cancel")):
            client, call = self._started[name]
            if "cancel" in step:
                self._cancelled.add(call)
                await client.cancel(call)
                return self._view(client, call), None
            return await self._await(client, call, pattern), call
        return await self._send(step, pattern)

    async def _send(self, step: Mapping, pattern: Json) -> tuple[Json, Call]:
        self._sender = client = await self._client_for(step)
        request = self._request(step)
        if "list" in step:
            listing = await read_list(client, request)
            self.calls += listing.pages[:1] + listing.pages[1:][-1:]
            return view.of_listing(listing), listing.pages[-1]
        if "answers" in step and "start" not in step:
            peers = self.context.peers if step.get("via") == _ROUND_ROBIN else []
            self.calls += await client.complete(request, [await self.context.named(name) for name in peers])
            return self._view(client, self.calls[-1], request.answers), self.calls[-1]
        self.calls.append(call := client.begin(request))
        if "start" in step:
            self._started[step["start"]] = client, call
            return await self._await(client, call, pattern) if pattern else self._view(client, call), call
        await client.finish(call, patient=bool(self._miss(pattern, view.SILENCE)))
        seen = self._view(client, call)
        if not call.sent and not call.end:
            await client.cancel(call)  # a stream that nothing will read
            self._cancelled.add(call)
        return seen, call

    async def _await(self, client: Client, call: Call, pattern: Json) -> Json:
        if wants_reply(pattern):
            await client.finish(call)
        else:
            await watch(client, lambda: not self._miss(pattern, self._view(client, call)), call)
        return self._view(client, call)

    def _view_connection(self) -> Object:
        return view.of_messages(self.client.connection.from_server[self._messages_before :])

    async def _client_for(self, step: Mapping) -> Client:
        if step.get("via", _ROUND_ROBIN) == _ROUND_ROBIN:
            if self.context.endpoint.single and self._left_main:  # its process had to make way
                self.client, self._messages_before, self._left_main = await self.context.main(), 0, False
            return self.client
        self._left_main = True
        name = self._value(step["via"])
        if name != "restarted":
            return await self.context.named(name)
        self.client, self._messages_before = await self.context.restart(), 0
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

    def _view(self, client: Client, call: Call, answers: Object | None = None) -> Object:
        messages: list[Message] = call.received
        if not client.stateless and call.is_request:
            # A session's server may put what belongs to a request on its GET stream.
            elsewhere = [sent for sent in client.connection.calls if sent.resumes is call]
            elsewhere += [client.stream] if client.stream and self.script.private else []
            others = [message for sent in elsewhere for message in sent.received if message.order > call.order]
            messages = sorted(messages + others, key=lambda message: message.order)
        elif client.channel.one_stream and not call.is_request and call.sent:
            messages = [
                message for message in client.connection.from_server[self._messages_before :] if message.answers is call
            ]
        given = dig(self.context.settings.samples, str(call.params.get("name")), "answers")
        return view.of_call(call, messages, answers or given or {})

    def _rule_out_other_causes(self, step: Mapping, call: Call, missed: Mismatch | None) -> None:
        own = self.script.from_user
        overrides = step.keys() & {"raw", "bytes", "meta", "envelope"}
        lacks_result = missed and missed.path == ("result",) and missed.found == "nothing"
        if lacks_result and not overrides and (flaw := message_flaw(call)):
            if own:
                raise MistakeError(step, f"the step expects a result, but its request is invalid: {flaw}")
            raise NotTestableError(f"what the server listed makes no valid request: {flaw}")
        if call.crash_reason and own:
            raise MissError(step, f"{call.label}: {call.crash_reason}", call)
        unseen = call.end in _CUT_SHORT and not call.reply
        if call.crash_reason or (unseen and call not in self._cancelled):
            raise NotTestableError(f"{call.label} got {call.outcome}", call)
        if not missed and "expect" in step and _matches_by_silence(step, call):
            text = f"{call.label} got {call.outcome}"
            raise MissError(step, text, call, refused=True) if own else NotTestableError(text, call)
        if missed and not own and call.valid and call.http and call.http.status in (401, 403):
            raise NotTestableError(f"{call.label} got {call.outcome}; pass a token that allows it", call)
        if missed and not own and is_rate_limited(call):
            raise NotTestableError(f"{call.label} ran into the server's rate limit", call)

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


def _matches_by_silence(step: Mapping, call: Call) -> bool:
    """A pattern that only rules things out also fits a server that hung or died, though a response was owed."""
    response_required = "send" in step and call.valid and call.is_request and "answered" not in step["expect"]
    heard = call.received or (call.http and call.http.status)
    return response_required and not heard and call.end in (End.TIMEOUT, End.DIED)


def _may_have_lost_session(call: Call) -> bool:
    return bool(call.valid and call.connection.session and call.http and call.http.status == 404)
