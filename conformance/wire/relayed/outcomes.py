"""Adds what the suite's driver notes in a live run: how each call ended, and whether its outcome counts."""

from collections.abc import Iterable
from dataclasses import replace

from mcp_conformance.spec.codes import HEADER_MISMATCH
from mcp_conformance.wire.conversation import Call, Connection, Http
from mcp_conformance.wire.decoding import LimitError
from mcp_conformance.wire.events import last_event_id
from mcp_conformance.wire.headers import JSON, media_type_of, not_accepted
from mcp_conformance.wire.listings import LISTS
from mcp_conformance.wire.recording import Recording
from mcp_conformance.wire.records import Closed, End, Ended, Received, Record, Sent, Shutdown

_LINGER_SECONDS = 2.0
_QUICK_METHODS = (*LISTS, "ping", "server/discover", "logging/setLevel")  # any other may do work of any length
_NEVER_DELIVERED = (401, 403, 408, 429, 502, 503, 504)  # a client may send it again, as it is


class Outcomes:
    def __init__(self, reply_timeout: float) -> None:
        self.recording = Recording()
        self._reply_timeout = reply_timeout
        self._calls: dict[tuple[int, int], Call] = {}
        self._deleted: set[Connection] = set()
        self._last_answered: dict[Connection, int] = {}  # the order of the latest request that has its response

    def read(self, records: Iterable[Record]) -> Recording:
        now = 0.0
        for record in records:
            self._add(record)
            now = record.time
        for connection in self.recording.connections:
            self._settle(connection, now)
        return self.recording

    def _add(self, record: Record) -> None:
        if isinstance(record, Ended):
            self._end(self._calls[record.connection, record.call], record)
        elif isinstance(record, Received):
            self._receive(record)
        elif isinstance(record, Sent):
            self.recording.add(record)
            connection = self.recording.connection(record.connection)
            self._calls[record.connection, record.call] = connection.calls[-1]
            if record.verb == "DELETE":
                self._deleted.add(connection)
        elif isinstance(record, Closed):
            self._close(self.recording.connection(record.connection), record)
        elif not (isinstance(record, Shutdown) and record.outlived_stdin and self._was_busy(record.connection)):
            self.recording.add(record)

    def _receive(self, record: Received) -> None:
        connection = self.recording.connection(record.connection)
        count = len(connection.from_server)
        try:
            self.recording.add(record)
        except LimitError as error:
            self.recording.add(Closed(connection=record.connection, time=record.time, end=End.LIMIT, detail=str(error)))
        for message in connection.from_server[count:]:
            if request := message.answers:
                self._last_answered[connection] = max(request.order, self._last_answered.get(connection, 0))

    def _end(self, call: Call, record: Ended) -> None:
        connection, http = call.connection, call.http
        if http and call.is_request and not call.reply and http.succeeded and record.end is not End.LIMIT:
            may_be_resumed = not connection.stateless and last_event_id(http.events)
            if connection.transport == "sse" or may_be_resumed:
                return  # the response may come on a GET stream
        if connection in self._deleted and not call.reply and call.is_request:
            record = replace(record, end=End.ABANDONED)
        if record.end is End.ABANDONED and self._is_overdue(call, record.time):
            self._time_out(call, record.time)
            return
        lingered = record.end is End.ABANDONED and call.reply and record.time - call.reply.time > _LINGER_SECONDS
        self.recording.add(replace(record, lingered=True) if lingered else record)
        if connection.transport == "sse" and call is connection.calls[0]:
            end = End.DIED if record.end is End.COMPLETE else record.end
            detail = "the server closed the event stream" if end is End.DIED else record.detail
            self._close(connection, Closed(connection=connection.number, time=record.time, end=end, detail=detail))

    def _close(self, connection: Connection, record: Closed) -> None:
        for call in connection.calls:
            if not call.end and self._is_overdue(call, record.time):
                self._time_out(call, record.time)
            elif call.method == "initialize" and not call.reply and self.recording.unclaimed(call):
                self.recording.add(Ended(connection=connection.number, call=call.number, end=End.COMPLETE))
        self.recording.add(record)
        if record.end is End.DIED and connection.calls and not (last := connection.calls[-1]).valid and not last.reply:
            self.recording.add(last.note_with(crash_reason=record.detail))

    def _settle(self, connection: Connection, now: float) -> None:
        for call in connection.calls:
            if not call.end and self._is_overdue(call, now):
                self._time_out(call, now)
            unfinished = call.end in (None, End.ABANDONED) or (call.cancellation and call.end is not End.TIMEOUT)
            if call.is_request and not call.reply and unfinished:
                self.recording.add(call.note_with(response_required=False))
            if connection.handshake and call.order < connection.handshake.order and call.meta("protocolVersion"):
                self.recording.add(call.note_with(disregarded="the client was trying the stateless era"))
            elif call.end is End.UNREACHABLE:
                self.recording.add(call.note_with(disregarded=call.end_detail or call.end))
            elif call.result is None and call.status in _NEVER_DELIVERED:
                self.recording.add(call.note_with(disregarded=f"it got HTTP {call.status}"))
            elif call.http and call.status >= 400 and not _has_valid_headers(call, call.http):
                self.recording.add(call.note_with(headers_altered=True))

    def _is_overdue(self, call: Call, now: float) -> bool:
        """Slowness alone proves nothing, so the server must also have answered a later request."""
        if call.reply or not call.is_request or call.method not in _QUICK_METHODS or call.status >= 300:
            return False
        waited = (call.cancellation.time if call.cancellation else now) - call.started
        return waited > self._reply_timeout and self._last_answered.get(call.connection, 0) > call.order

    def _time_out(self, call: Call, time: float) -> None:
        detail = f"none came within {self._reply_timeout:g} s, although later requests were answered"
        self.recording.add(
            Ended(connection=call.connection.number, time=time, call=call.number, end=End.TIMEOUT, detail=detail)
        )

    def _was_busy(self, number: int) -> bool:
        """Whether the server had work left when its stdin was closed."""
        connection = self.recording.connection(number)
        requests = [call for call in connection.calls if call.is_request]
        return not requests or any(not call.reply or call.reply.time > connection.ended for call in requests)


def _has_valid_headers(call: Call, http: Http) -> bool:
    """For a request that was refused. The rules for clients say what is wrong with them."""
    connection = call.connection
    if call.error_code == HEADER_MISMATCH:
        return False
    if http.verb == "POST" and media_type_of(http.sent_header("content-type")) != JSON:
        return False
    if connection.transport == "sse":
        return True
    if not_accepted(http.verb, http.sent_header("accept")):
        return False
    if connection.joined:
        return False  # the session and revision that they must name are unknown
    if call.method == "initialize":
        return True
    version, session = http.sent_header("mcp-protocol-version"), http.sent_header("mcp-session-id")
    if connection.stateless:
        return version == connection.revision and (not call.is_request or http.sent_header("mcp-method") == call.method)
    needs_version = connection.revision >= "2025-06-18"
    return session == connection.session and (version == connection.revision or not (version or needs_version))
