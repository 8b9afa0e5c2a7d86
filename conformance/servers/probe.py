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
from mcp_conformance.servers.probe_errors import credentials_problem, why_not_opened
from mcp_conformance.spec.revisions import HANDSHAKE, STATELESS
from mcp_conformance.transports.channel import annotate
from mcp_conformance.transports.stdio import Stdio
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.logs import end_of_log
from mcp_conformance.wire.profile import opening_requests, versions_in
from mcp_conformance.wire.records import End

_RELEASE_SECONDS = 0.5
_NEWEST = STATELESS[-1]
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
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
        await self._try_both_eras(newest)
        first = found.handshakes[0]
        status = first.http.status if first.http and not found.spoken else 0
        if status in (401, 403):
            return await self._connect_without_access(first)
        if first.disregarded and not found.spoken:
            raise SetupError(f"the server did not serve initialize: {first.disregarded}")
        if status in (400, 404, 405) or (status and not first.reply):
            await self._try_http_with_sse(newest)
        await self._try_second_session()
        for revision in older:
            if found.spoken & set(HANDSHAKE) and revision not in found.spoken:
                await self._try_handshake(revision, or_older=False)
        for revision in [revision for revision in found.clients if self.wanted and revision not in self.wanted]:
            self._drop(found.clients.pop(revision))
        if all(map(_speaks_unknown_revision, found.clients.values())):
            raise SetupError(self._explain())
        return found

    async def _try_both_eras(self, handshake: str) -> None:
        started = time.monotonic()
        client = await self._try_handshake(handshake)
        first = self.found.handshakes[0]
        if first.reply:
            self._start_seconds = time.monotonic() - started
        if first.end not in (End.UNREACHABLE, End.LIMIT) and not first.disregarded:
            await self._try_stateless(first)
        has_exited = isinstance(client.channel, Stdio) and client.channel.stdout_ended.is_set()
        if first.reply and has_exited and await self._exits_when_another_starts(first):
            self._learn(single_instance=True, second_client="starting a second process ended the first")
            await self.endpoint.close_channels()
            self.found.clients.clear()
            await self._try_both_eras(handshake)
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
        other = await self._connect(revision)
        control = await other.send(Request("initialize"))
        await other.close()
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
        await self._try_handshake(revision)

    async def _exits_when_another_starts(self, first: Call) -> bool:
        """Whether a process that has served two requests exits once another starts."""
        if self.found.traits.single_instance:
            return False
        earlier = await self._connect(first.connection.revision)
        await earlier.send_opening()
        if not await earlier.responsive() or not await earlier.responsive():
            self._drop(earlier)
            return False
        later = await self._connect(first.connection.revision)
        await later.send_opening()
        has_ended = await earlier.channel.until(lambda: earlier.connection.end, _RELEASE_SECONDS)
        self._drop(earlier)
        self._drop(later)
        return has_ended

    async def _try_handshake(self, revision: str, *, or_older: bool = True) -> Client:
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
                return await self._try_handshake(older)
        # A malformed result still opens a context, whose checks report it.
        if client.connection.handshake and dig(opening.result, "protocolVersion") not in STATELESS:
            await client.finish_handshake()
            self._keep(client)
        return client

    async def _try_second_session(self) -> None:
        """A server may hold one session at a time, and either refuse a second or end the first."""
        is_sse = self.found.traits.transport == "sse"
        first = next((client for client in self.found.clients.values() if client.connection.session or is_sse), None)
        if not first:
            return
        try:
            second = await self._connect(first.connection.revision)
        except SetupError as error:
            self._learn(single_instance=True, second_client=f"a second client was refused: {error}")
            return
        opening = await second.send_opening()
        if not second.connection.handshake:
            said = f" {brief(opening.error_text)}" if opening.error_text else ""
            refused = f"a second client's initialize got {opening.outcome}{said}"
            self._learn(single_instance=True, second_client="" if opening.disregarded else refused)
        elif await _is_no_longer_served(first):
            first.channel.mark_broken()
            self._learn(
                single_instance=True, second_client="the first client was no longer served once a second connected"
            )
        if self.found.traits.single_instance:
            await second.close()  # which makes room for the next
        else:
            self._drop(second)

    async def _initialize(self, client: Client, params: Json = None) -> Call:
        opening = await client.send(Request("initialize", params))
        self.found.handshakes.append(opening)
        self.found.offered |= versions_in(opening)
        return opening

    async def _try_stateless(self, first: Call) -> None:
        endpoint = self.endpoint
        client = await self._connect(_NEWEST)
        opening = client.begin(Request("server/discover"))
        if not await _responds(client, self._start_seconds + endpoint.timeouts.short) and not opening.end:
            if opening.http and first.reply and await self._is_blocked_by_socket(client):
                self._learn(single_socket=True)
                self._drop(client)
                await self._try_stateless(first)
                return
            # It may be starting, blocked by the first process, or ignoring this one method.
            client.begin(Request("tools/list"), response_required=False)
        if opening.http or not first.reply or self.found.traits.single_instance:
            await _responds(client, 0 if first.end is End.TIMEOUT else self._longest_start)
        elif not _has_answered(client) and await self._is_blocked(client, first):
            said = f"got {opening.outcome}" if opening.end else "got no response"
            problem = f"while one process ran, the first request to a second {said}{end_of_log(client.connection)}"
            self._learn(single_instance=True, second_client=problem)
            self.endpoint.refusals.disregard(opening, "another process of the server was running")
            await self._try_stateless(first)
            return
        if first.reply and opening.status and opening.refused and not blames_request(opening):
            opening = await client.retries.retry(await client.finish(opening))
        if (_has_answered(client) or (opening.http and opening.end)) and await self._is_stateless(client, opening):
            await client.finish(opening)
            self._keep(client)
        else:
            self._drop(client)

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

    async def _try_http_with_sse(self, revision: str) -> None:
        explanation, handshakes = self._explain(), self.found.handshakes
        self._learn(transport="sse")
        self.found.handshakes = []
        try:
            await self._try_handshake(revision)
        except SetupError as error:
            raise SetupError(explanation + ("" if handshakes[0].reply else f" (as for HTTP+SSE, {error})")) from None

    async def _connect_without_access(self, refusal: Call) -> ProbeResult:
        self._learn(credentials_problem=credentials_problem(refusal, self.endpoint.target.headers))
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
        return why_not_opened(self.found.handshakes[0], self.found.offered or self.found.spoken, self.wanted)


async def _responds(client: Client, seconds: float) -> bool:
    """Waits for a response to anything, or for the end of the opening request."""
    opening = client.connection.calls[0]
    return await client.channel.until(lambda: _has_answered(client) or opening.end, seconds)


async def _is_no_longer_served(client: Client) -> bool:
    if client.connection.transport == "sse":
        return not await client.responsive()
    return await client.session.check_ended()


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
