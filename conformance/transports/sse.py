"""HTTP+SSE, the transport of 2024-11-05: a GET stream carries all that the server sends, and names where to POST."""

from urllib.parse import urljoin

from mcp_conformance.errors import SetupError
from mcp_conformance.transports.http import StreamableHttp
from mcp_conformance.wire.events import EVENT_STREAM
from mcp_conformance.wire.record import Call, End, Http, Message
from mcp_conformance.wire.urls import same_origin

_STREAM_SECONDS = 0.5


class HttpWithSse(StreamableHttp):
    one_stream = True
    _stream: Call | None = None
    _answers_in_body = False  # a fault, which is better named than taken for silence

    async def connect(self, headers: dict[str, str], seconds: float) -> None:
        """Opens the stream. Afterwards `url` is where messages go."""
        http = Http("GET", self.url, headers | {"Accept": EVENT_STREAM})
        self._stream = stream = Call(self.connection, b"", None, http)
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

    async def _take_body(self, messages: list[Message], call: Call, http: Http) -> None:
        """Clients do not read the body of an accepted POST, and some servers put a copy of the response there."""
        if not messages[0].data:
            return
        if http.succeeded and not self._answers_in_body:
            if not call.is_request or await self.until(lambda: call.reply, _STREAM_SECONDS, call):
                return
            if messages[0].data.get("id") != call.id:
                return
            self._answers_in_body = True
        await super()._take_body(messages, call, http)

    def _response_ended(self, call: Call, end: End, detail: str) -> None:
        assert call.http
        if call.is_request and call.http.succeeded and not call.reply:
            self._announce(call)  # its answer comes on the stream
            return
        self.end(call, end, detail)
        if call is self._stream:
            closed = end is End.COMPLETE
            self.end_all(End.DIED if closed else end, "the server closed the event stream" if closed else detail)


def _endpoint(http: Http) -> str:
    named = (event.data for event in http.events if event.name == "endpoint" and event.finished)
    return next((data.decode(errors="replace").strip() for data in named if data), "")
