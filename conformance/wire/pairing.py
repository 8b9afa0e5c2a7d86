"""Turns the records of one connection into calls and messages, and pairs each response with its request.

The result depends on the records alone, so a recording reads the same while it is made and after it is loaded.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable
from itertools import takewhile

from mcp_conformance.jsondata import Json, as_object, dig, equal, hashable, parse
from mcp_conformance.spec.revisions import HANDSHAKE, STATELESS
from mcp_conformance.wire.bodies import Bodies
from mcp_conformance.wire.conversation import Call, Connection, Http, Message
from mcp_conformance.wire.decoding import Content, Defect, LimitError, check_size, decode
from mcp_conformance.wire.events import EVENT_STREAM, Events, has_default_type, last_event_id
from mcp_conformance.wire.lines import Lines
from mcp_conformance.wire.records import (
    Assigned,
    Closed,
    End,
    Ended,
    Logged,
    Note,
    Opened,
    Party,
    Received,
    Record,
    Responded,
    Sent,
    Shutdown,
)
from mcp_conformance.wire.validity import is_well_formed

_LOOKS_LIKE_EVENTS = re.compile(rb"(event|data|id|retry)?:")


class _OpenRequests:
    """One party's requests that have no response yet. Several may have one id; the latest is found."""

    def __init__(self) -> None:
        self.calls: dict[Call, None] = {}
        self._by_id = defaultdict[Hashable, list[Call]](list)

    def add(self, call: Call) -> None:
        self.calls[call] = None
        self._by_id[hashable(call.id)].append(call)

    def discard(self, call: Call) -> None:
        if call in self.calls:
            del self.calls[call]
            self._by_id[hashable(call.id)].remove(call)

    def with_id(self, identifier: Json) -> Call | None:
        found = self._by_id.get(hashable(identifier)) if identifier is not None else None
        return found[-1] if found else None

    def latest(self, condition: Callable[[Call], object]) -> Call | None:
        return next(filter(condition, reversed(self.calls)), None)


class Pairing:
    def __init__(self, opened: Opened, bodies: Bodies, next_order: Callable[[], int]) -> None:
        self._bodies, self._next_order = bodies, next_order
        self._stdout = Lines(bodies.decode)
        self.connection = Connection(
            opened.connection,
            opened.transport,
            opened.revision,
            opened.joined,
            opened.launch,
            withdrawn_defects=self._stdout.withdrawn,
        )
        self._revision_was_given = bool(opened.revision)
        self._shared_stream = opened.transport != "http"  # only ids and order tie responses to requests
        self._calls: dict[int, Call] = {}
        self._events: dict[Call, Events] = {}
        self._resumptions: dict[Call, list[Call]] = {}
        self._open: dict[Party, _OpenRequests] = {"client": _OpenRequests(), "server": _OpenRequests()}
        self._unmatched: list[Message] = []  # responses whose id is that of no open request

    def add(self, record: Record) -> None:
        connection = self.connection
        match record:
            case Sent():
                self._sent(record)
            case Note():
                self._calls[record.call].note = record
            case Responded():
                http = self._http_of(record.call)
                http.responses.append(record)
                http.status, http.headers = record.status, record.headers
                http.streamed = _is_stream(http, b"")
            case Received(call=None):
                for content in self._stdout.read(b"".join(record.parts)):
                    self._from_server(content, None, record.time)
            case Received(call=int(number)):
                self._body_part(self._calls[number], self._http_of(number), record)
            case Ended():
                self._ended(self._calls[record.call], record)
            case Closed():
                self._closed(record)
            case Logged():
                connection.log.append(record)
            case Shutdown():
                connection.outlived_stdin = record.outlived_stdin
            case Assigned():
                connection.assigned = record.revision

    def unclaimed(self, call: Call) -> list[Message]:
        """The responses that came since a call began and match no request by id."""
        since = takewhile(lambda message: message.order > call.order, reversed(self._unmatched))
        return [each for each in since if not each.answers and (self._shared_stream or each.call is call)][::-1]

    def _http_of(self, number: int) -> Http:
        if not (http := self._calls[number].http):
            raise ValueError(f"call {number} is no HTTP request")
        return http

    def _sent(self, record: Sent) -> None:
        connection = self.connection
        contents, data = _read_sent(record)
        http = Http(record.verb, record.url, record.headers) if record.verb else None
        call = Call(connection, "client", self._next_order(), data, record.call, record.body, record.time, http)
        if not connection.revision and call.meta("protocolVersion") in STATELESS:
            connection.revision = call.meta("protocolVersion")
        call.well_formed = is_well_formed(call)
        if http and (cursor := http.sent_header("last-event-id") if http.verb == "GET" else None):
            call.resumes = self._open["client"].latest(lambda other: not other.end and self._cursor(other) == cursor)
        if call.resumes:
            self._resumptions.setdefault(call.resumes, []).append(call)
        self._calls[record.call] = call
        connection.calls.append(call)
        members = as_object(data).keys()
        if "id" in members and not members & {"result", "error"}:  # even without a method, its id may be answered
            self._open["client"].add(call)
        for content in contents:
            message = Message(connection, "client", call.order, content.data, content, record.time, call)
            connection.from_client.append(message)
            self._note_cancellation(message)
            if message.is_response and (request := self._open["server"].with_id(message.id)):
                request.received.append(message)
                self._pair(request, message)

    def _cursor(self, request: Call) -> str:
        """The id of the last event on a request's stream, or on those that resumed it."""
        streams = reversed([request, *self._resumptions.get(request, ())])
        return next(filter(None, (last_event_id(stream.http.events) for stream in streams if stream.http)), "")

    def _body_part(self, call: Call, http: Http, record: Received) -> None:
        chunk = b"".join(record.parts)
        if not http.parts:
            http.streamed = _is_stream(http, chunk)
        http.parts += filter(None, record.parts)
        if http.streamed:
            self._stream_part(call, http, chunk, record)
        elif record.last and not (self._shared_stream and http.succeeded):
            self._whole_body(call, http, record.time)

    def _stream_part(self, call: Call, http: Http, chunk: bytes, record: Received) -> None:
        if call not in self._events:
            self._events[call] = Events(self._bodies.store)
        parser = self._events[call]
        events = list(parser.feed(chunk))
        if record.last:
            events += parser.finish()
        for event in events:
            http.events.append(event)
            data = event.data
            if not data or not data.strip():
                continue
            # Clients drop an event that was cut off or is of another type, so only a message in one is of interest.
            dispatched = event.finished and has_default_type(event)
            for content in self._bodies.decode(data):
                if content.data or dispatched:
                    self._from_server(content, None if self._shared_stream else call, record.time)
        check_size(parser.unfinished_size)
        if record.last:
            del self._events[call]

    def _whole_body(self, call: Call, http: Http, time: float) -> None:
        # The body of a 401 is the authorization layer's, whatever it looks like.
        if not call.sent or http.status == 401 or not (body := http.body).strip():
            return
        for content in self._bodies.decode(body):
            # Only a success in answer to a request has to be a message; the body of a refusal can be anything.
            if content.data or (http.succeeded and call.is_request and not self._shared_stream):
                self._from_server(content, call, time)

    def _from_server(self, content: Content, stream: Call | None, time: float) -> None:
        """`stream` is the call whose HTTP response carried it."""
        connection = self.connection
        message = Message(connection, "server", self._next_order(), content.data, content, time)
        request = self._request_for(message.id, stream) if message.is_response else None
        message.call = stream or request or self._likeliest_cause(message)
        connection.from_server.append(message)
        if message.call:
            message.call.received.append(message)
        self._note_cancellation(message)
        if request:
            self._pair(request, message)
        elif message.is_response:
            self._unmatched.append(message)
        elif message.is_request:
            call = Call(connection, "server", message.order, content.data, -1, content.raw, time)
            call.well_formed = is_well_formed(call)
            connection.server_calls.append(call)
            self._open["server"].add(call)

    def _request_for(self, identifier: Json, stream: Call | None) -> Call | None:
        own = (stream.resumes or stream) if stream else None
        if own and not own.sent:
            own = None  # a listening stream, which has no response of its own
        if own and not own.is_request:
            return own
        if own and equal(own.id, identifier):
            return None if own.reply else own
        if matching := self._open["client"].with_id(identifier):
            return matching
        # Whatever else comes as a request's own body is its answer, with a wrong id for the rules to report.
        return own if own and not own.reply and not (own.http and own.http.streamed) else None

    def _likeliest_cause(self, message: Message) -> Call | None:
        requests, token = self._open["client"], message.params.get("progressToken")
        return (
            requests.with_id(message.meta("subscriptionId"))
            or (requests.latest(lambda call: equal(call.progress_token, token)) if token is not None else None)
            or requests.latest(lambda call: not call.end)
        )

    def _note_cancellation(self, message: Message) -> None:
        if message.method != "notifications/cancelled":
            return
        if request := self._open[message.sender].with_id(message.params.get("requestId")):
            request.cancellation = request.cancellation or message

    def _pair(self, request: Call, response: Message) -> None:
        response.answers = request
        self._open[request.sender].discard(request)
        if not request.reply:
            result, error = response.data.get("result"), response.data.get("error")
            request.reply = response
            request.result = result if isinstance(result, dict) else None
            request.error = error if isinstance(error, dict) else None
            if request.method == "initialize" and request.sender == "client" and error is None:
                self._complete_handshake(request)

    def _complete_handshake(self, initialize: Call) -> None:
        connection = self.connection
        if connection.handshake or (connection.stateless and self._revision_was_given):
            return
        connection.handshake = initialize
        versions = (dig(initialize.result, "protocolVersion"), initialize.params.get("protocolVersion"))
        fallback = connection.revision if self._revision_was_given else HANDSHAKE[-1]
        connection.revision = next((version for version in versions if version in HANDSHAKE), fallback)

    def _ended(self, call: Call, record: Ended) -> None:
        if call.end:
            return
        if http := call.http:
            http.lingered, http.ended = record.lingered, record.time
            unanswered = call.is_request and not call.reply and record.end is End.COMPLETE
            if self._shared_stream and http.succeeded and unanswered and not http.streamed:
                self._whole_body(call, http, record.time)  # a fault, which is better named than taken for silence
        self._end(call, record.end, record.detail)

    def _closed(self, record: Closed) -> None:
        connection = self.connection
        if not connection.end:
            connection.end, connection.end_detail, connection.ended = record.end, record.detail, record.time
        for call in [*connection.calls[-1:], *self._open["client"].calls]:
            if not call.reply and not call.end:
                self._end(call, record.end, record.detail)
        if record.end is End.LIMIT:
            connection.overflow = record.detail

    def _end(self, call: Call, end: End, detail: str) -> None:
        call.end, call.end_detail = end, detail
        if end is End.LIMIT:
            self.connection.overflow = detail
        for response in self._responses_with_wrong_id(call):
            self._pair(call, response)

    def _responses_with_wrong_id(self, call: Call) -> list[Message]:
        """A response with a wrong or missing id counts as the answer to a call that has ended, as no other can come."""
        if call.end not in (End.COMPLETE, End.DIED):
            return []
        if not self._shared_stream:
            return self.unclaimed(call)[:1] if call.is_request and not call.reply else []
        if call.is_request and call.valid:
            return self.unclaimed(call)[-1:] if call.end is End.COMPLETE and not call.reply else []
        return self.unclaimed(call)


def _read_sent(record: Sent) -> tuple[list[Content], Json]:
    """The messages that the client sent, and the JSON that a lenient server would read."""
    if record.verb and not record.body:
        return [], None
    try:
        contents = decode(record.body)
    except LimitError as error:
        contents = [Content((record.body,), defects={Defect.JUNK: str(error)})]
    if not contents[0].defects and not contents[0].batched:
        return contents, contents[0].data
    return contents, parse(record.body)


def _is_stream(http: Http, start: bytes) -> bool:
    """Goes by the body where that contradicts the header, so that a wrong header is one finding and not many."""
    if http.media_type == EVENT_STREAM:
        return not start.startswith((b"{", b"["))
    return http.succeeded and bool(_LOOKS_LIKE_EVENTS.match(start))
