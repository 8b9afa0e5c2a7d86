"""Finds the transport and the revisions that a server speaks, or says why it cannot be judged."""

import re
import time
from dataclasses import dataclass, field, replace
from typing import Any

from mcp_conformance.errors import SetupError
from mcp_conformance.jsondata import Json, brief, dig
from mcp_conformance.servers.driver.client import Client
from mcp_conformance.servers.driver.endpoint import Endpoint, Traits
from mcp_conformance.servers.driver.refusals.kinds import blames_request
from mcp_conformance.servers.driver.requests import Request, default_capabilities
from mcp_conformance.spec.revisions import HANDSHAKE, REVISIONS, STATELESS
from mcp_conformance.transports.channel import annotate
from mcp_conformance.transports.stdio import Stdio
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.decoding import Defect
from mcp_conformance.wire.logs import end_of_log
from mcp_conformance.wire.oauth import challenges
from mcp_conformance.wire.profile import opening_requests, versions_in
from mcp_conformance.wire.records import End

_RELEASE_SECONDS = 0.5
_NEWEST = STATELESS[-1]
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_TOKEN_OPTION = "--mcp-header='Authorization: Bearer ${env:TOKEN}'"
_MEMBERS_OF_DISCOVERY = {"supportedVersions", "cacheScope", "resultType"}


@dataclass
class ProbeResult:
    traits: Traits
    clients: dict[str, Client] = field(default_factory=dict)  # by revision, each past its opening request
    spoken: set[str] = field(default_factory=set)  # also those that were not asked for
    offered: set[str] = field(default_factory=set)  # the versions that the server said it supports
    handshakes: list[Call] = field(default_factory=list)  # each `initialize`, whatever came of it


class Probe:
    """The handshake goes first, since few servers die of it. Each era gets its own connection, because the first
    request can lock a process into one. On stdio the second also shows whether the server can run twice at once."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint, self.wanted = endpoint, endpoint.settings.revisions
        self.found = ProbeResult(endpoint.traits)
        self._start_seconds = 0.0

    async def run(self) -> ProbeResult:
        endpoint, found = self.endpoint, self.found
        if endpoint.target.problem:
            raise SetupError(endpoint.target.problem)
        if endpoint.launches:
            await endpoint.launch()
        newest, *older = [revision for revision in reversed(HANDSHAKE) if revision in self.wanted] or HANDSHAKE[-1:]
        await self._both_eras(newest)
        first = found.handshakes[0]
        status = first.http.status if first.http and not found.spoken else 0
        if status in (401, 403):
            return await self._needs_credentials(first)
        if first.disregarded and not found.spoken:
            raise SetupError(f"the server did not serve initialize: {first.disregarded}")
        if status in (400, 404, 405) or (status and not first.reply):
            await self._old_transport(newest)
        await self._count_sessions()
        for revision in older:
            if found.spoken & set(HANDSHAKE) and revision not in found.spoken:
                await self._handshake(revision, or_older=False)
        for revision in [revision for revision in found.clients if self.wanted and revision not in self.wanted]:
            self._drop(found.clients.pop(revision))
        if all(map(_speaks_unknown_revision, found.clients.values())):
            raise SetupError(self._explain())
        return found

    async def _both_eras(self, handshake: str) -> None:
        started = time.monotonic()
        client = await self._handshake(handshake)
        first = self.found.handshakes[0]
        if first.reply:
            self._start_seconds = time.monotonic() - started
        if first.end not in (End.UNREACHABLE, End.LIMIT) and not first.disregarded:
            await self._stateless(first)
        has_exited = isinstance(client.channel, Stdio) and client.channel.stdout_ended.is_set()
        if first.reply and has_exited and await self._ends_earlier(first):
            self._learn(single_instance=True, second_client="starting a second process ended the first")
            await self.endpoint.close_channels()
            self.found.clients.clear()
            await self._both_eras(handshake)
        elif client not in self.found.clients.values():
            self._drop(client)
        elif first.http:
            await self._recover_from_discover(client)

    async def _recover_from_discover(self, client: Client) -> None:
        """An unknown method stops some HTTP servers for good. Every later request would be blamed for it."""
        endpoint, revision = self.endpoint, client.connection.revision
        dropped = [call for call in opening_requests(endpoint.recording, "server/discover") if call.was_dropped]
        if not dropped or await client.responsive():
            return
        newcomer = await self._connect(revision)
        control = await newcomer.send(Request("initialize"))
        await newcomer.close()
        if not control.was_dropped:
            return
        reason = f"the server served nothing after it, and initialize got {control.outcome}"
        if not endpoint.launches:
            advice = "Answer unknown methods with an error. With --mcp-launch, the suite restarts it and goes on."
            raise SetupError(f"server/discover, which newer clients send first, broke it: {reason}\n{advice}")
        annotate(endpoint.recording, dropped[0], crash_reason=reason)
        for call in (control, client.connection.calls[-1]):
            endpoint.refusals.disregard(call, "server/discover had stopped the server")
        await endpoint.launch()
        self.found.clients.clear()
        await self._handshake(revision)

    async def _ends_earlier(self, first: Call) -> bool:
        """Whether a process that has served two requests exits once another starts."""
        if self.found.traits.single_instance:
            return False
        earlier = await self._connect(first.connection.revision)
        await earlier.greet()
        if not await earlier.responsive() or not await earlier.responsive():
            self._drop(earlier)
            return False
        later = await self._connect(first.connection.revision)
        await later.greet()
        has_ended = await earlier.channel.until(lambda: earlier.connection.end, _RELEASE_SECONDS)
        self._drop(earlier)
        self._drop(later)
        return has_ended

    async def _handshake(self, revision: str, *, or_older: bool = True) -> Client:
        client = await self._connect(revision)
        opening = await self._initialize(client)
        if opening.end is End.TIMEOUT and not opening.http and await _answers_only_a_repeat(client):
            advice = "Hosts write at once, so keep what arrives on stdin until the server is ready."
            raise SetupError(f"the server lost the initialize sent at its start, and answered a later one\n{advice}")
        # Some servers refuse a version instead of offering their own, and some of those then exit.
        for older in reversed(HANDSHAKE[: HANDSHAKE.index(revision)] if or_older else ()):
            if opening.error is None and opening.status != 500:
                break
            opening = await self._initialize(
                client, {"protocolVersion": older, "capabilities": default_capabilities(older)}
            )
            if opening.end is End.DIED and not opening.reply:
                return await self._handshake(older)
        # A malformed result still opens a context, whose checks report it.
        if client.connection.handshake and dig(opening.result, "protocolVersion") not in STATELESS:
            await client.finish_handshake()
            self._keep(client)
        return client

    async def _count_sessions(self) -> None:
        """A server may hold one session at a time, and either refuse a second or end the first."""
        is_sse = self.found.traits.transport == "sse"
        first = next((client for client in self.found.clients.values() if client.connection.session or is_sse), None)
        if not first:
            return None
        try:
            second = await self._connect(first.connection.revision)
        except SetupError as error:
            return self._learn(single_instance=True, second_client=f"a second client was refused: {error}")
        opening = await second.greet()
        if not second.connection.handshake:
            said = f" {brief(opening.error_text)}" if opening.error_text else ""
            refused = f"a second client's initialize got {opening.outcome}{said}"
            self._learn(single_instance=True, second_client="" if opening.disregarded else refused)
        elif not await first.responsive() if is_sse else await first.session.check_ended():
            first.channel.mark_broken()
            self._learn(
                single_instance=True, second_client="the first client was no longer served once a second connected"
            )
        if self.found.traits.single_instance:
            return await second.close()  # which makes room for the next
        return self._drop(second)

    async def _initialize(self, client: Client, params: Json = None) -> Call:
        opening = await client.send(Request("initialize", params))
        self.found.handshakes.append(opening)
        self.found.offered |= versions_in(opening)
        return opening

    async def _stateless(self, first: Call) -> None:
        endpoint = self.endpoint
        client = await self._connect(_NEWEST)
        opening = client.begin(Request("server/discover"))
        if not await _responds(client, self._start_seconds + endpoint.timeouts.short) and not opening.end:
            if opening.http and first.reply and await self._is_blocked_by_socket(client):
                self._learn(single_socket=True)
                self._drop(client)
                return await self._stateless(first)
            # It may be starting, blocked by the first process, or ignoring this one method.
            client.begin(Request("tools/list"), response_required=False)
        if opening.http or not first.reply or self.found.traits.single_instance:
            await _responds(client, 0 if first.end is End.TIMEOUT else self._longest_start)
        elif not _has_answered(client) and await self._is_blocked(client, first):
            said = f"got {opening.outcome}" if opening.end else "got no response"
            problem = f"while one process ran, the first request to a second {said}{end_of_log(client.connection)}"
            self._learn(single_instance=True, second_client=problem)
            self.endpoint.refusals.disregard(opening, "another process of the server was running")
            return await self._stateless(first)
        if first.reply and opening.status and opening.refused and not blames_request(opening):
            opening = await client.retries.retry(await client.finish(opening))
        if (_has_answered(client) or (opening.http and opening.end)) and await self._is_stateless(client, opening):
            await client.finish(opening)
            return self._keep(client)
        return self._drop(client)

    async def _is_blocked_by_socket(self, second: Client) -> bool:
        """Whether a second HTTP connection was kept waiting because the first is still open."""
        if self.found.traits.single_socket:
            return False
        await self.endpoint.release_sockets(streams=True)
        if not await _responds(second, self._start_seconds + _RELEASE_SECONDS):
            return False
        await self.endpoint.stop_keeping_sockets()
        return True

    async def _is_blocked(self, second: Client, first: Call) -> bool:
        """Whether a second process was silent because the first is running. A third, which gets the request that
        the first answered, tells."""
        third = await self._connect(first.connection.revision)
        third.begin(Request("initialize"))
        await _responds(third, self._longest_start)
        blocked = not _has_answered(third)
        self._drop(third)
        await _responds(second, 0 if blocked else self._start_seconds)
        return blocked and not _has_answered(second)

    async def _is_stateless(self, client: Client, opening: Call) -> bool:
        if len(client.connection.calls) == 1:
            await client.finish(opening)
        versions = versions_in(opening)
        self.found.offered |= versions
        if _NEWEST in versions:
            return True
        # `server/discover` itself may be what is broken. Handshake servers answer lists too, but with no resultType.
        for method in ("tools/list", "prompts/list", "resources/list"):
            listing = await _ask_briefly(client, method)
            if "resultType" in (listing.result or {}):
                return True
            if dig(listing.error, "code") != -32601:
                break
        return not versions and bool(_MEMBERS_OF_DISCOVERY & (opening.result or {}).keys())

    async def _old_transport(self, revision: str) -> None:
        explanation, handshakes = self._explain(), self.found.handshakes
        self._learn(transport="sse")
        self.found.handshakes = []
        try:
            await self._handshake(revision)
        except SetupError as error:
            raise SetupError(explanation + ("" if handshakes[0].reply else f" (as for HTTP+SSE, {error})")) from None

    async def _needs_credentials(self, refusal: Call) -> ProbeResult:
        self._learn(credentials_problem=_credentials_problem(refusal, self.endpoint.target.headers))
        for revision in self.wanted or (HANDSHAKE[-1], _NEWEST):
            self.found.clients[revision] = await self._connect(revision)
        return self.found

    @property
    def _longest_start(self) -> float:
        return 2 * self._start_seconds + self.endpoint.timeouts.reply

    async def _connect(self, revision: str) -> Client:
        return Client(await self.endpoint.open(revision, traits=self.found.traits), self.endpoint)

    def _learn(self, **traits: Any) -> None:
        self.found.traits = replace(self.found.traits, **traits)

    def _keep(self, client: Client) -> None:
        self.found.spoken.add(client.connection.revision)
        if self.found.clients.setdefault(client.connection.revision, client) is not client:
            self._drop(client)

    def _drop(self, client: Client) -> None:
        self.endpoint.tasks.start_soon(client.close)

    def _explain(self) -> str:
        first = self.found.handshakes[0]
        if offered := sorted(self.found.offered or self.found.spoken, reverse=True):
            asked = ", ".join(self.wanted or reversed(REVISIONS))
            return f"no revision in common: the server offers {brief(offered)}, and the suite asked for {asked}"
        if first.error is not None:
            said = brief(first.error.get("message"), 200)
            return f"no revision in common: initialize got {first.outcome} {said}, and server/discover was not served"
        if first.http and first.http.status and first.end is End.COMPLETE:
            return _not_an_endpoint(first)
        if first.end is End.TIMEOUT:
            return f"the server did not answer initialize: {first.end_detail}{_output(first)}"
        return (first.end_detail or first.outcome) + ("" if first.http else " before it answered" + _output(first))


async def _responds(client: Client, seconds: float) -> bool:
    """Waits for a response to anything, or for the end of the opening request."""
    opening = client.connection.calls[0]
    return await client.channel.until(lambda: _has_answered(client) or opening.end, seconds)


def _has_answered(client: Client) -> bool:
    return any(message.is_response for message in client.connection.from_server[-50:])


async def _ask_briefly(client: Client, method: str) -> Call:
    call = client.begin(Request(method), response_required=False)
    await client.waiter.until(lambda: call.reply or call.end, client.endpoint.timeouts.short, call)
    return call


async def _answers_only_a_repeat(client: Client) -> bool:
    """A server that is merely slow to start answers the first request too."""
    repeat = await _ask_briefly(client, "initialize")
    return [message for message in client.connection.from_server if message.is_response] == [repeat.reply]


def _speaks_unknown_revision(client: Client) -> bool:
    handshake = client.connection.handshake
    agreed = dig(handshake.result, "protocolVersion") if handshake else None
    return agreed not in HANDSHAKE and bool(_DATE.fullmatch(str(agreed)))


def _credentials_problem(refusal: Call, given: dict[str, str]) -> str:
    """Whether a token is missing, malformed, rejected or short of a scope."""
    assert refusal.http
    bearer = challenges(refusal.http.headers.get("www-authenticate", "")).get("bearer")
    sent, got = refusal.http.sent_header("authorization"), f"HTTP {refusal.status}"
    if sent is None and (bearer is not None or not given):
        return f"the server wants authorization ({got}); pass a token with {_TOKEN_OPTION}"
    if sent is None:
        return (
            f"the server rejected the headers that you gave ({got}): {', '.join(given)}; check their names and values"
        )
    if bearer is not None and not sent.lower().startswith("bearer "):
        return f"the server wants a Bearer token ({got}), but your header holds none; write {_TOKEN_OPTION}"
    said = {name: text for name, text in (bearer or {}).items() if name in ("error", "error_description")}
    got = ", ".join([got, *(brief(text, 200) for text in said.values())])
    if bearer and said.get("error") == "insufficient_scope":
        return f"your token lacks a scope ({got}); get one with the scope {brief(bearer.get('scope', 'that it needs'))}"
    return f"the server rejected your token ({got}); it may have expired, or be meant for another server"


def _not_an_endpoint(opening: Call) -> str:
    assert opening.http
    http = opening.http
    if location := http.headers.get("location"):
        return f"the URL redirects (HTTP {http.status}) to {brief(location.partition('?')[0], 200)}; give that URL"
    got = f"HTTP {http.status}" + (f" ({brief(http.media_type)})" if http.media_type else "")
    advice = "the server failed" if http.status >= 500 else "check the path, which is often /mcp"
    return f"not an MCP endpoint: a POST of initialize got {got} with no JSON-RPC response; {advice}"


def _output(opening: Call) -> str:
    junk = [message.raw for message in opening.connection.from_server if Defect.JUNK in message.defects]
    shown = f"\nIts stdout holds no message, but: {brief(junk[0].decode(errors='replace'), 200)}" if junk else ""
    return shown + end_of_log(opening.connection)
