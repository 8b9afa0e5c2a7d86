"""Finds the transport and the revisions that a server speaks, or says why it cannot be judged."""

import time
from dataclasses import dataclass, field

from mcp_conformance.client.client import Client
from mcp_conformance.client.endpoint import Endpoint, output_of
from mcp_conformance.client.requests import Request, encode, message_for
from mcp_conformance.errors import SetupError
from mcp_conformance.jsondata import brief, dig
from mcp_conformance.spec.revisions import HANDSHAKE, STATELESS
from mcp_conformance.transports.record import End, Exchange, Flaw, Transcript

_NEWEST = STATELESS[-1]
_STATELESS_CODES = (-32020, -32021, -32022)
_QUIET_SECONDS = 3.0


@dataclass
class Findings:
    clients: dict[str, Client] = field(default_factory=dict)  # by revision, each past its opening request
    spoken: set[str] = field(default_factory=set)  # also those that were not asked for
    died_of_discover: Exchange | None = None


class Probe:
    """The handshake goes first, since few servers die of it. Each era gets its own connection, because the first
    request can lock a process into one."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.found = Findings()
        self._attempts: list[Exchange] = []
        self._start_seconds = 0.0
        self._offered: list[str] = []  # versions that the server named

    async def run(self) -> Findings:
        endpoint, wanted = self.endpoint, self.endpoint.settings.revisions
        if endpoint.target.problem:
            raise SetupError(endpoint.target.problem)
        if endpoint.launches:
            await endpoint.launch()
        await self._both_eras()
        if not self.found.spoken and self._statuses() & {401, 403} and not self._statuses() - {401, 403}:
            return await self._locked()
        if not self.found.spoken and self._statuses() & {400, 404, 405}:
            await self._old_transport()
        for revision in reversed(HANDSHAKE):
            if revision in wanted and revision < max(self.found.spoken & set(HANDSHAKE), default=""):
                await self._handshake(revision, exactly=True)
        for revision in [revision for revision in self.found.clients if wanted and revision not in wanted]:
            endpoint.tasks.start_soon(self.found.clients.pop(revision).close)
        if not self.found.clients:
            raise SetupError(self._explain())
        return self.found

    async def _both_eras(self) -> None:
        wanted = self.endpoint.settings.revisions
        handshakes = [revision for revision in HANDSHAKE if revision in wanted] or HANDSHAKE
        await self._handshake(handshakes[-1])
        first = self._attempts[0]
        if first.end in (End.UNREACHABLE, End.TIMEOUT, End.LIMIT, End.THROTTLED) and not first.transcript.frames:
            return
        if not wanted or _NEWEST in wanted or not self.found.clients:
            await self._stateless()

    async def _handshake(self, revision: str, *, exactly: bool = False) -> None:
        client = Client(await self.endpoint.open(revision), self.endpoint)
        if exactly and self.endpoint.transport == "stdio" and not self.endpoint.single:
            opening = await self._open(client, "initialize", None, self.endpoint.patience.full)
            if not opening.reply:
                self.endpoint.single = True
                await self._handshake(revision, exactly=True)
                return
        else:
            quiet = self.endpoint.settings.start_timeout / 2
            opening = await self._open(client, "initialize", "server/discover", quiet)
        # Some servers refuse a version instead of offering their own.
        for older in reversed(HANDSHAKE[: HANDSHAKE.index(revision)]):
            if opening.error is not None and client.channel.alive and not exactly:
                client.transcript.revision = older
                opening = await client.send(Request("initialize"))
        agreed = dig(opening.result, "protocolVersion")
        self._offered += [agreed] if isinstance(agreed, str) else []
        usable = client.transcript.handshake and (agreed in HANDSHAKE or not isinstance(agreed, str))
        if usable and client.transcript.revision not in self.found.spoken:
            await client.finish_handshake()
            self._keep(client)
        elif usable:
            self.endpoint.tasks.start_soon(client.close)

    async def _stateless(self) -> None:
        endpoint = self.endpoint
        client = Client(await endpoint.open(_NEWEST), endpoint)
        opening = await self._open(client, "server/discover", "initialize", _QUIET_SECONDS + self._start_seconds)
        if endpoint.transport == "stdio" and not endpoint.single and not _answered(client.transcript):
            # Either the request killed it or it cannot run beside the first. Running it alone tells which.
            endpoint.single = True
            await client.channel.close()
            if self.found.spoken or self._attempts[0].end:
                await self._stateless()
                return
        if len(client.transcript.exchanges) > 1 and opening.reply and endpoint.transport == "stdio":
            await client.channel.close()  # it was slow, and has now seen both eras
            client = Client(await endpoint.open(_NEWEST), endpoint)
            opening = await client.greet()
        if await self._is_stateless(client, opening):
            self._keep(client)
            return None
        if opening.end is End.DIED and not opening.reply and endpoint.transport == "stdio":
            self.found.died_of_discover = opening
        endpoint.tasks.start_soon(client.close)

    async def _is_stateless(self, client: Client, opening: Exchange) -> bool:
        versions = dig(opening.result, "supportedVersions") or dig(opening.error, "data", "supported")
        versions = [version for version in versions if isinstance(version, str)] if isinstance(versions, list) else []
        self._offered += versions
        if dig(opening.error, "code") == -32022 or (versions and set(versions) <= set(HANDSHAKE)):
            return _NEWEST in versions
        if _shows_stateless(opening) or {"supportedVersions", "cacheScope"} & (opening.result or {}).keys():
            return True
        # `server/discover` itself may be what is broken. Handshake servers answer lists too, but with no resultType.
        for method in ("tools/list", "prompts/list", "resources/list"):
            if not client.channel.alive or client.transcript.handshake or not _answered(client.transcript):
                break
            listing = client.begin(Request(method))
            await client.channel.until(lambda: listing.reply or listing.end, self.endpoint.patience.short)  # noqa: B023
            if _shows_stateless(listing):
                return True
            if dig(listing.error, "code") != -32601:
                break
        return False

    async def _open(self, client: Client, method: str, follow_up: str | None, quiet: float) -> Exchange:
        """Sends an opening request. A process that stays quiet gets the other era's too, which tells a server that
        ignores the first from one that is still starting."""
        opening = client.begin(Request(method))
        self._attempts.append(opening)
        channel = client.channel
        if not opening.http and not await channel.until(lambda: _answered(client.transcript) or opening.end, quiet):
            if follow_up:
                other_era = HANDSHAKE[-1] if follow_up == "initialize" else _NEWEST
                client.begin(Request(raw=encode(message_for(Request(follow_up), other_era, 1)))).owed = False
            first = len(self._attempts) == 1
            left = self.endpoint.settings.start_timeout - quiet if first else self.endpoint.patience.full
            await channel.until(lambda: _answered(client.transcript) or opening.end, left)
            if not await channel.until(lambda: opening.reply or channel.unclaimed(opening) or opening.end, 1):
                channel.end(opening, End.TIMEOUT, f"none came within {quiet + left:g} s (--mcp-start-timeout)")
        await client.finish(opening)
        if len(self._attempts) == 1:
            self._start_seconds = time.monotonic() - opening.started
        return opening

    async def _old_transport(self) -> None:
        endpoint = self.endpoint
        endpoint.transport = "sse"
        try:
            wanted = [revision for revision in HANDSHAKE if revision in endpoint.settings.revisions]
            await self._handshake((wanted or HANDSHAKE)[-1])
        except SetupError as error:
            endpoint.transport = "http"
            raise SetupError(f"{self._explain()} (as for HTTP+SSE, {error})") from None

    async def _locked(self) -> Findings:
        self.endpoint.locked = True
        for revision in self.endpoint.settings.revisions or (HANDSHAKE[-1], _NEWEST):
            self.found.clients[revision] = Client(await self.endpoint.open(revision), self.endpoint)
        return self.found

    def _keep(self, client: Client) -> None:
        self.found.spoken.add(client.transcript.revision)
        self.found.clients[client.transcript.revision] = client

    def _statuses(self) -> set[int]:
        return {attempt.http.status for attempt in self._attempts if attempt.http}

    def _explain(self) -> str:
        first = self._attempts[0]
        if offered := sorted(self.found.spoken | set(self._offered), reverse=True):
            wanted = ", ".join(self.endpoint.settings.revisions or reversed(HANDSHAKE + STATELESS))
            return f"no revision in common: the server offers {brief(offered)}, and the suite asked for {wanted}"
        if first.error is not None:
            said = brief(first.error.get("message"), 200)
            return f"no revision in common: initialize got {first.outcome} {said}, and server/discover was not served"
        if first.http and first.http.status and first.end is End.COMPLETE:
            return _not_an_endpoint(first)
        if first.end is End.TIMEOUT:
            return f"the server did not answer initialize: {first.end_detail}{_stdout(first)}"
        return (first.end_detail or first.outcome) + ("" if first.http else " before it answered" + _stdout(first))


def _not_an_endpoint(opening: Exchange) -> str:
    assert opening.http
    http = opening.http
    if location := http.headers.get("location"):
        return f"the URL redirects (HTTP {http.status}) to {brief(location.partition('?')[0], 200)}; give that URL"
    got = f"HTTP {http.status}" + (f" ({brief(http.media_type)})" if http.media_type else "")
    advice = "the server failed" if http.status >= 500 else "check the path, which is often /mcp"
    return f"not an MCP endpoint: a POST of initialize got {got} with no JSON-RPC response; {advice}"


def _stdout(opening: Exchange) -> str:
    junk = [frame.raw for frame in opening.transcript.frames if Flaw.JUNK in frame.flaws]
    shown = f"\nIts stdout holds no message, but: {brief(junk[0].decode(errors='replace'), 200)}" if junk else ""
    return shown + output_of(opening.transcript)


def _answered(transcript: Transcript) -> bool:
    return any(frame.is_response for frame in transcript.frames[-50:])


def _shows_stateless(exchange: Exchange) -> bool:
    return "resultType" in (exchange.result or {}) or dig(exchange.error, "code") in _STATELESS_CODES
