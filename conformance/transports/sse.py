"""HTTP+SSE, the transport of 2024-11-05: a GET stream carries all that the server sends, and names where to POST."""

from urllib.parse import urljoin

from mcp_conformance.errors import SetupError
from mcp_conformance.transports.addresses import same_origin
from mcp_conformance.transports.events import EVENT_STREAM
from mcp_conformance.transports.http import StreamableHttp
from mcp_conformance.transports.record import End, Exchange, Frame, Http

_STREAM_SECONDS = 0.5


class HttpWithSse(StreamableHttp):
    one_stream = True
    _stream: Exchange | None = None
    _answers_in_body = False  # a fault, which is better named than taken for silence

    async def connect(self, headers: dict[str, str], seconds: float) -> None:
        """Opens the stream. Afterwards `url` is where messages go."""
        http = Http("GET", self.url, headers | {"Accept": EVENT_STREAM})
        self._stream = stream = Exchange(self.transcript, b"", None, http)
        self.send(stream)
        await self.until(lambda: _endpoint(http) or stream.end, seconds, stream)
        link = _endpoint(http)
        if link and same_origin(self.url, link):
            self.url = urljoin(self._moved.get(self.url, self.url), link)
            return
        got = "a stream with no endpoint event" if http.streamed and http.succeeded else stream.outcome
        await self.close()
        raise SetupError(
            "its endpoint event names another origin, to which the suite sends nothing" if link else f"a GET gave {got}"
        )

    async def _take_body(self, frames: list[Frame], exchange: Exchange, http: Http) -> None:
        """Clients do not read the body of an accepted POST, and some servers put a copy of the response there."""
        if not frames[0].message:
            return
        if http.succeeded and not self._answers_in_body:
            if not exchange.is_request or await self.until(lambda: exchange.reply, _STREAM_SECONDS, exchange):
                return
            if frames[0].message.get("id") != exchange.id:
                return
            self._answers_in_body = True
        await super()._take_body(frames, exchange, http)

    def _response_ended(self, exchange: Exchange, end: End, detail: str) -> None:
        assert exchange.http
        if exchange.is_request and exchange.http.succeeded and not exchange.reply:
            self._announce(exchange)  # its answer comes on the stream
            return
        self.end(exchange, end, detail)
        if exchange is self._stream:
            closed = end is End.COMPLETE
            self.end_all(End.DIED if closed else end, "the server closed the event stream" if closed else detail)


def _endpoint(http: Http) -> str:
    named = (event.data for event in http.events if event.name == "endpoint" and event.finished)
    return next((data.decode(errors="replace").strip() for data in named if data), "")
