"""HTTP+SSE, the transport of 2024-11-05: a GET stream carries all that the server sends, and names where to POST."""

from urllib.parse import urljoin

from mcp_conformance.errors import SetupError
from mcp_conformance.transports.addresses import same_origin
from mcp_conformance.transports.http import EVENT_STREAM, StreamableHttp
from mcp_conformance.transports.record import End, Exchange, Frame, Http


class HttpWithSse(StreamableHttp):
    one_stream = True
    _answers_in_body = False
    _stream: Exchange | None = None

    async def connect(self, headers: dict[str, str], seconds: float) -> None:
        """Opens the stream. Afterwards `url` is where messages go."""
        http = Http("GET", self.url, headers | {"Accept": EVENT_STREAM})
        self._stream = stream = Exchange(self.transcript, b"", None, http)

        def endpoint() -> str | None:
            named = (event.data for event in http.events if event.name == "endpoint")
            return next((data.decode(errors="replace").strip() for data in named if data), None)

        self.send(stream)
        await self.until(lambda: endpoint() or stream.end, seconds, stream)
        if not (link := endpoint()):
            raise SetupError(f"a GET gave {'a stream with no endpoint event' if http.streamed else stream.outcome}")
        if not same_origin(self.url, link):
            raise SetupError("its endpoint event names another origin, to which the suite sends nothing")
        self.url = urljoin(self.url, link)

    def _receive_event(self, frame: Frame, exchange: Exchange) -> None:
        self.receive(frame)

    def _response_ended(self, exchange: Exchange, end: End, detail: str) -> None:
        assert exchange.http
        if exchange is self._stream and end is not End.COMPLETE:
            self.end(exchange, end, detail)
            self.end_all(end, detail)
        elif exchange is self._stream:
            self.end(exchange, end)
            self.end_all(End.DIED, "the server closed the event stream")
        elif exchange.is_request and exchange.http.succeeded and not exchange.reply:
            self._announce(exchange)  # its answer comes on the stream
        else:
            self.end(exchange, end, detail)
