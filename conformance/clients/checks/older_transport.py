"""Whether a client that falls back to the HTTP+SSE transport of 2024-11-05 does so with any such server."""

import anyio

from mcp_conformance.checks.check import CheckResult, summarize
from mcp_conformance.checks.exceptions import NotApplicableError
from mcp_conformance.clients import framing
from mcp_conformance.clients.context import ClientContext
from mcp_conformance.clients.define import check
from mcp_conformance.clients.launch import Launch
from mcp_conformance.clients.mock import Mock
from mcp_conformance.clients.over_http import read_message
from mcp_conformance.jsondata import as_object
from mcp_conformance.reports.model import Outcome
from mcp_conformance.transports.listener import Exchange
from mcp_conformance.wire.events import EVENT_STREAM

_STREAM_PATH, _MESSAGES = "/v1/mcp", "/v1/messages?session=a%2Bb"
_CALLS_SHOWN = 4
# The status that refuses a POST to the client's URL, and the data of the endpoint event.
_SERVERS = {
    "HTTP 405, and a path as the endpoint": (405, _MESSAGES),
    "a whole URL as the endpoint": (405, "{origin}" + _MESSAGES),
    "a relative endpoint": (405, _MESSAGES.removeprefix("/v1/")),
    "HTTP 404": (404, _MESSAGES),
    "HTTP 400": (400, _MESSAGES),
}


class _OlderServer:
    def __init__(self, mock: Mock, refusal: int, endpoint: str) -> None:
        self._mock, self._refusal, self._endpoint = mock, refusal, endpoint
        self.origin = ""
        self.stream: Exchange | None = None
        self._writing = anyio.Lock()

    async def handle(self, exchange: Exchange) -> None:
        if (exchange.verb, exchange.path) == ("GET", _STREAM_PATH):
            self.stream = exchange
            await exchange.start(200, {"Content-Type": EVENT_STREAM})
            await self._send("endpoint", self._endpoint.format(origin=self.origin).encode())
            await exchange.wait_gone()
        elif (exchange.verb, exchange.target) == ("POST", _MESSAGES) and (message := as_object(read_message(exchange))):
            reply = self._mock.reply_to(message, exchange.headers)
            if response := await self._mock.response(message, reply):
                await self._send("message", framing.encode(response, reply))
            await exchange.respond(202)
        else:
            await exchange.respond(self._refusal if exchange.path == _STREAM_PATH else 404)

    async def _send(self, event: str, data: bytes) -> None:
        async with self._writing:
            if self.stream:
                await self.stream.write(b"event: %s\ndata: %s\n\n" % (event.encode(), data))


@check(
    "client/http/older-transport",
    "A client that falls back to HTTP+SSE does so with any such server",
    checks=("client.http.falls-back",),
)
async def older_transport(context: ClientContext) -> CheckResult:
    await context.ordinary()
    launches: dict[str, Launch] = {}
    for name, (refusal, endpoint) in _SERVERS.items():
        server = _OlderServer(mock := Mock(context.revision, context.prelude), refusal, endpoint)
        async with context.stage(mock) as launches[name]:
            server.origin = await launches[name].listen(server.handle)
            launches[name].address = server.origin + _STREAM_PATH
            await context.start(launches[name])
        if len(launches) == 1 and not server.stream:
            break
    if not any(launch.mock.requests for launch in launches.values()):
        raise NotApplicableError("the client does not fall back to HTTP+SSE")
    misses = [_miss(name, launch) for name, launch in launches.items() if not launch.mock.called]
    return summarize(misses, len(launches)) if misses else CheckResult(Outcome.PASSED)


def _miss(name: str, launch: Launch) -> CheckResult:
    text = f"{name}: the server had only HTTP+SSE, and the client {launch.ending} without calling add_numbers"
    return CheckResult(Outcome.FAILED, text, [*launch.calls[-_CALLS_SHOWN:]], offenders=[name])
