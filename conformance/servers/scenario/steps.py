"""Runs the steps of one case of a scenario."""

from dataclasses import dataclass, field

from mcp_conformance.checks.check import CheckKind
from mcp_conformance.checks.exceptions import NotTestableError, unless_disregarded
from mcp_conformance.checks.matcher import Mismatch, mismatch
from mcp_conformance.checks.values import MissingValueError, resolve
from mcp_conformance.jsondata import Json, Object, dig
from mcp_conformance.reports.model import Outcome
from mcp_conformance.servers.active import ActiveCheck
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.client import Client
from mcp_conformance.servers.driver.listings import read_list
from mcp_conformance.servers.driver.polling import PollSchedule
from mcp_conformance.servers.driver.refusals.kinds import blames_request
from mcp_conformance.servers.driver.requests import Request, encode
from mcp_conformance.servers.scenario import view, wording
from mcp_conformance.servers.scenario.patterns import SUCCESS
from mcp_conformance.servers.scenario.waiting import wants_reply, watch
from mcp_conformance.spec.shapes import methods
from mcp_conformance.wire.conversation import Call, Message
from mcp_conformance.wire.listings import LISTS
from mcp_conformance.wire.records import End
from mcp_conformance.wire.validity import message_flaw

_CHECKING = {"expect", "assume", "save"}
_ROUND_ROBIN = "round-robin"
_REQUEST_KEYS = ("params", "meta", "envelope", "headers", "answers", "url")
# After these, a missing reply says nothing about the request.
_CUT_SHORT = (End.ABANDONED, End.LIMIT, End.UNREACHABLE)


@dataclass
class MissError(Exception):
    """The server did not do what a step expects."""

    step: Object
    text: str
    call: Call | None = None
    refused: bool = False  # a valid request got no result
    outcome: Outcome = Outcome.FAILED


@dataclass
class StepError(Exception):
    """The step itself is wrong, or was never answered, so it says nothing about the server."""

    step: Object
    text: str
    calls: list[Call] = field(default_factory=list)


class Case:
    """Without `variables`, as in a Python check, every value is literal."""

    def __init__(self, check: ActiveCheck, context: ServerContext, client: Client, variables: Object | None) -> None:
        self.check, self.context, self.client = check, context, client
        self.variables = None if variables is None else {"server": context.facts, **variables}
        self.calls: list[Call] = []  # the evidence
        self.judged = False
        self._started: dict[str, tuple[Client, Call]] = {}
        self._cancelled: set[Call] = set()
        self._unchecked: set[Json] = set()  # the names of started requests that nothing has looked at
        self._sender = client  # of the latest request
        self._left_main = False
        self._messages_before = len(client.connection.from_server)

    @property
    def last(self) -> Call:
        return self.calls[-1]

    async def step(self, **keys: Json) -> Json:
        """Runs a step with these keys, and returns its reply."""
        return await self.run(keys)

    def require(self, condition: object, message: str, *, outcome: Outcome = Outcome.FAILED) -> None:
        """Judges what no pattern can say."""
        self.judged = True
        if not condition:
            raise MissError({}, message, next(reversed(self.calls), None), outcome=outcome)

    async def run(self, step: Object) -> Json:
        try:
            return await self._run(step)
        except MissingValueError as error:
            if not self.check.from_user:
                raise NotTestableError(str(error), next(reversed(self.calls), None)) from None
            raise MissError(step, str(error)) from None

    async def reconnect(self) -> None:
        """Replaces a process or session that an earlier step has ended."""
        if not self.client.channel.is_open:
            self._switch_to(await self.context.pool.main())

    async def cancel_open_requests(self) -> None:
        for client, call in self._started.values():
            await client.cancel(call)

    async def _run(self, step: Object) -> Json:
        must_succeed = self.check.from_user and self._gets_unchecked_reply(step)
        pattern = SUCCESS if must_succeed else self._pattern(step.get("expect", step.get("assume", {})))
        seen, call = await (self._poll(step, pattern) if "until" in step else self._act(step, pattern))
        if "save" in step and self.variables is not None:
            self.variables[step["save"]] = seen
        has_pattern = pattern != {} or "check" in step  # one that is all about HTTP is empty on other transports
        missed = self._miss(pattern, seen) if has_pattern else None
        if call:
            await self._confirm(call, missed)
            self._rule_out_other_causes(step, call, missed)
        self.judged |= has_pattern and ("expect" in step or must_succeed)
        if not missed:
            return seen
        text = wording.of_unexpected_error(call) if must_succeed and call else wording.of_miss(step, missed, call)
        raise self._error_for(step, call, missed, text)

    def _gets_unchecked_reply(self, step: Object) -> bool:
        """Whether it gets a response that neither it nor the step that started the request looks at."""
        started_unchecked = step.get("wait") in self._unchecked
        self._unchecked -= {step.get("wait"), step.get("cancel")}
        if step.keys() & _CHECKING:
            return False
        if "start" in step:
            self._unchecked.add(step["start"])
        return started_unchecked or is_unchecked(step)

    def _error_for(self, step: Object, call: Call | None, missed: Mismatch, text: str) -> Exception:
        if "assume" in step:
            return NotTestableError(f"precondition failed: {text}", call)
        if not call:
            return MissError(step, text)
        refused = not call.reply or (call.valid and missed.path == ("result",))
        if not (refused and self._has_internal_failure(call)):
            return MissError(step, text, call, refused and "wait" not in step)
        if call.method in LISTS:  # which makes the run an error
            return NotTestableError(text, call)
        advice = "the server reports a failure of its own, or of something that it depends on"
        return MissError(step, f"{text}; {advice}", call, refused=True, outcome=Outcome.WARNED)

    async def _confirm(self, call: Call, missed: Mismatch | None) -> None:
        """A refusal may come from a rate limit, whether or not the step expects one."""
        if missed or (not blames_request(call) and self.context.endpoint.refusals.is_first_of_its_kind(call)):
            await self._sender.retries.confirm(call)

    def _has_internal_failure(self, call: Call) -> bool:
        """Whether a method that needs a backend exists, and has failed every time."""
        is_feature = "/" in call.method and call.method in methods(self.context.revision, "client")
        if self.check.kind is not CheckKind.BUNDLED or not is_feature or call.method == "server/discover":
            return False
        if (code := dig(call.error, "code")) is None:
            failed = call.status in (500, 502, 504)
        else:
            failed = code != -32600 and not blames_request(call)
        return call.valid and failed and not self.context.endpoint.refusals.has_served(call)

    async def _poll(self, step: Object, pattern: Json) -> tuple[Json, Call | None]:
        """Sends again while the reply is a result that `until` does not match."""
        seen, call = await self._act(step, pattern)
        schedule = PollSchedule(self.context.settings.reply_timeout)
        while (pending := self._miss(step["until"], seen)) and "result" in seen:
            if not await schedule.wait(seen["result"]):
                if "expect" in step and self._miss(pattern, seen):
                    break
                raise NotTestableError(f"{pending}, however often it was asked", call)
            seen, call = await self._act(step, pattern)
        return seen, call

    async def _act(self, step: Object, pattern: Json) -> tuple[Json, Call | None]:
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
            await self._wait_for(client, call, pattern)
            return self._view(client, call), call
        return await self._send(step, pattern)

    async def _send(self, step: Object, pattern: Json) -> tuple[Json, Call]:
        self._sender = client = await self._client_for(step)
        request = self._request(step)
        if "list" in step:
            listing = await read_list(client, request)
            self.calls += listing.pages[:1] + listing.pages[1:][-1:]
            return view.of_listing(listing), listing.pages[-1]
        if "answers" in step and "start" not in step:
            peers = self.context.pool.peers if step.get("via") == _ROUND_ROBIN else []
            self.calls += await client.complete(request, [await self.context.pool.named(name) for name in peers])
            return self._view(client, self.last, request.answers), self.last
        if "start" in step:
            if self.context.endpoint.traits.single_socket:
                raise NotTestableError("it keeps a request open, and the server serves one connection at a time")
            self.calls.append(call := client.begin(request))
            self._started[step["start"]] = client, call
            if pattern:
                await self._wait_for(client, call, pattern)
            return self._view(client, call), call
        allows_silence = not self._miss(pattern, view.SILENCE)
        self.calls.append(call := await client.send(request, allows_silence=allows_silence))
        seen = self._view(client, call)
        if not call.sent and not call.end:
            await client.cancel(call)  # a stream that nothing will read
            self._cancelled.add(call)
        return seen, call

    async def _wait_for(self, client: Client, call: Call, pattern: Json) -> None:
        if wants_reply(pattern):
            await client.finish(call)
        else:
            await watch(client, lambda: not self._miss(pattern, self._view(client, call)), call)

    def _view_connection(self) -> Object:
        return view.of_messages(self.client.connection.from_server[self._messages_before :])

    async def _client_for(self, step: Object) -> Client:
        if step.get("via", _ROUND_ROBIN) == _ROUND_ROBIN:
            if self.context.endpoint.traits.single_instance and self._left_main:  # its process had to make way
                self._switch_to(await self.context.pool.main())
                self._left_main = False
            return self.client
        self._left_main = True
        name = self._value(step["via"])
        if name != "restarted":
            return await self.context.pool.named(name)
        self._switch_to(await self.context.pool.restart())
        return self.client

    def _switch_to(self, client: Client) -> None:
        self.client, self._messages_before = client, 0

    def _request(self, step: Object) -> Request:
        fields = {key: self._value(step[key]) for key in _REQUEST_KEYS if key in step}
        if "raw" in step:
            raw = self._value(step["raw"])
            fields["raw"] = raw.encode(errors="surrogateescape") if isinstance(raw, str) else encode(raw)
        elif "bytes" in step:
            fields["raw"] = bytes.fromhex(step["bytes"])
        elif "http" in step:
            fields |= {"verb": self._value(step["http"]), "raw": b""}
        method = self._value(step.get("send", step.get("notify", step.get("list", ""))))
        fields |= {"notification": "notify" in step, "origin": self.check.id, "granted": self.check.granted}
        return Request(method, **fields)

    def _view(self, client: Client, call: Call, answers: Object | None = None) -> Object:
        given = dig(self.context.settings.samples, str(call.params.get("name")), "answers")
        return view.of_call(call, self._messages_for(client, call), answers or given or {})

    def _messages_for(self, client: Client, call: Call) -> list[Message]:
        if call.is_request and not client.stateless:
            # A session's server may put what belongs to a request on its GET stream.
            streams = [sent for sent in client.connection.calls if sent.resumes is call]
            if client.stream and (self.check.alone or self.check.connection != "shared"):  # no other check uses it
                streams.append(client.stream)
            others = [message for stream in streams for message in stream.received if message.order > call.order]
            return sorted(call.received + others, key=lambda message: message.order)
        if not call.is_request and call.sent and client.channel.one_stream:
            since_start = client.connection.from_server[self._messages_before :]
            return [message for message in since_start if message.answers is call]
        return call.received

    def _rule_out_other_causes(self, step: Object, call: Call, missed: Mismatch | None) -> None:
        from_user = self.check.from_user
        overrides = step.keys() & {"raw", "bytes", "meta", "envelope"}
        lacks_result = missed and missed.path == ("result",) and missed.found == "nothing"
        if lacks_result and not overrides and (flaw := message_flaw(call)):
            if from_user:
                raise StepError(step, f"the step expects a result, but its request is invalid: {flaw}")
            raise NotTestableError(f"what the server listed makes no valid request: {flaw}")
        cut_short = call.end in _CUT_SHORT and not call.reply and call not in self._cancelled
        text = f"{call.label} got {call.outcome}"
        if from_user and call.disregarded:
            raise StepError(step, f"{call.label} was not served: {call.disregarded}")
        if from_user and call.crash_reason:
            raise MissError(step, f"{call.label}: {call.crash_reason}", call)
        if from_user and cut_short:
            raise StepError(step, text)
        if unless_disregarded(call).crash_reason or cut_short:
            raise NotTestableError(text, call)
        if not missed and "expect" in step and _matches_by_silence(step, call):
            if from_user:
                raise MissError(step, text, call, refused=True)
            raise NotTestableError(text, call)
        if missed and not from_user and call.valid and call.status in (401, 403):
            raise NotTestableError(f"{text}; pass a token that allows it", call)

    def _pattern(self, pattern: Json) -> Json:
        if not isinstance(pattern, dict):
            return pattern
        sees_http = self.context.transport == "http" or self.check.transports == ("sse",)
        pattern = {key: value for key, value in pattern.items() if sees_http or key not in view.HTTP_KEYS}
        if isinstance(pattern.get("headers"), dict):
            headers = pattern["headers"].items()
            pattern["headers"] = {name if name.startswith("$$") else name.lower(): value for name, value in headers}
        return pattern

    def _miss(self, pattern: Json, seen: Json) -> Mismatch | None:
        return mismatch(pattern, seen, self.variables)

    def _value(self, value: Json) -> Json:
        return value if self.variables is None else resolve(value, self.variables)


def _matches_by_silence(step: Object, call: Call) -> bool:
    """A pattern that only rules things out also fits a server that hung or died, though a response was required."""
    response_required = "send" in step and call.valid and call.is_request and "answered" not in step["expect"]
    return response_required and not (call.received or call.status) and call.end in (End.TIMEOUT, End.DIED)


def is_unchecked(step: Object) -> bool:
    """Whether it sends a request whose reply nothing looks at."""
    return bool(step.keys() & {"send", "list"}) and not step.keys() & {*_CHECKING, "start"}
