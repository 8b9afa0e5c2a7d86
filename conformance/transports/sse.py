"""HTTP+SSE, the transport of 2024-11-05: a GET stream carries all that the server sends, and names where to POST."""

from urllib.parse import urljoin

from mcp_conformance.errors import SetupError
from mcp_conformance.transports.channel import Outgoing
from mcp_conformance.transports.http import StreamableHttp
from mcp_conformance.wire.conversation import Call, Http
from mcp_conformance.wire.decoding import decode
from mcp_conformance.wire.events import EVENT_STREAM
from mcp_conformance.wire.records import End
from mcp_conformance.wire.urls import same_origin

_STREAM_SECONDS = 0.5


class HttpWithSse(StreamableHttp):
    one_stream = True
    _stream: Call | None = None
    _answers_in_body = False  # a fault, which must not be taken for silence

    async def connect(self, headers: dict[str, str], seconds: float) -> None:
        """Opens the stream. Afterwards `url` is where messages go."""
        self._stream = stream = self.send(Outgoing(b"", "GET", self.url, headers | {"Accept": EVENT_STREAM}))
        assert stream.http
        http = stream.http
        await self.until(lambda: _endpoint(http) or stream.end, seconds, stream)
        link = _endpoint(http)
        if link and same_origin(self.url, link):
            self.url = urljoin(http.responses[-1].url, link)
            return
        got = "a stream with no endpoint event" if http.streamed and http.succeeded else stream.outcome
        await self.close()
        raise SetupError(
            "its endpoint event names another origin, to which the suite sends nothing" if link else f"a GET gave {got}"
        )

    async def _await_late_response(self, call: Call, http: Http) -> None:
        """Clients do not read the body of an accepted POST, and some servers put a copy of the response there."""
        if not http.succeeded or decode(http.body)[0].data.get("id") != call.id:
            return
        if self._answers_in_body or not await self.until(lambda: call.reply, _STREAM_SECONDS, call):
            self._answers_in_body = True
            self.stop_waiting(call, End.COMPLETE)

    def _response_ended(self, call: Call, end: End, detail: str, *, lingered: bool) -> None:
        assert call.http
        if call.is_request and call.http.succeeded and not call.reply:
            return  # its answer comes on the stream
        self.stop_waiting(call, end, detail)
        if call is self._stream:
            closed = end is End.COMPLETE
            self._end_all(End.DIED if closed else end, "the server closed the event stream" if closed else detail)


def _endpoint(http: Http) -> str:
    named = (event.data for event in http.events if event.name == "endpoint" and event.finished)
    return next((data.decode(errors="replace").strip() for data in named if data), "")
