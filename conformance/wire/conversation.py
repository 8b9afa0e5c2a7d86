"""A recording as checks read it: connections, the calls on them in both directions, and their messages.

Only `pairing.py` writes to these objects, and it reads nothing but records.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from mcp_conformance.jsondata import Json, Object, as_object, dig, parse
from mcp_conformance.spec.revisions import META_PREFIX, is_stateless
from mcp_conformance.wire.decoding import Content, Defect
from mcp_conformance.wire.events import Event
from mcp_conformance.wire.headers import media_type_of, value_of
from mcp_conformance.wire.records import End, Logged, Note, Party, Responded

_NO_NOTE = Note(connection=0, call=0)


def label_of(data: Json) -> str:
    """A request's method, with the name or URI that it is about."""
    method, name = dig(data, "method"), dig(data, "params", "name") or dig(data, "params", "uri")
    return f"{method} {name}" if isinstance(name, str) else str(method)


@dataclass(slots=True, eq=False)
class _JsonRpc:
    connection: Connection
    sender: Party
    order: int  # among all the calls and messages of the recording
    data: Json
    # Read from `data` once, since every rule asks for them.
    id: Json = field(init=False)
    method: str = field(init=False)
    params: Object = field(init=False)
    is_request: bool = field(init=False)
    is_notification: bool = field(init=False)

    def __post_init__(self) -> None:
        members = as_object(self.data)
        method = members.get("method")
        self.id, self.params = members.get("id"), as_object(members.get("params"))
        self.method = method if isinstance(method, str) else ""
        self.is_request = bool(self.method) and "id" in members
        self.is_notification = bool(self.method) and "id" not in members

    def meta(self, name: str) -> Json:
        """A protocol field in `_meta`, by its name without the prefix."""
        meta = self.params.get("_meta")
        return meta.get(META_PREFIX + name) if isinstance(meta, dict) else None

    @property
    def progress_token(self) -> Json:
        """Of a request."""
        return dig(self.params, "_meta", "progressToken")


@dataclass(slots=True, eq=False)
class Message(_JsonRpc):
    """One thing that either party sent: a JSON-RPC message, or bytes that stand where one should."""

    data: Object  # empty where the bytes are no message
    content: Content
    time: float
    # The client's call that holds it, or on whose HTTP response it came. On a shared stream, its likeliest cause.
    call: Call | None = None
    answers: Call | None = None  # for a response: the call that it is the response to
    is_response: bool = field(init=False)

    def __post_init__(self) -> None:
        _JsonRpc.__post_init__(self)
        self.is_response = "result" in self.data or "error" in self.data or (bool(self.data) and not self.method)
        if self.is_response:
            self.is_request = self.is_notification = False

    @property
    def raw(self) -> bytes:
        return self.content.raw

    @property
    def defects(self) -> Mapping[Defect, str]:
        content, withdrawn = self.content, self.connection.withdrawn_defects
        if not withdrawn:
            return content.defects
        return {kind: text for kind, text in content.defects.items() if (content, kind) not in withdrawn}

    @property
    def label(self) -> str:
        """A name for findings that is the same in every run."""
        if self.answers:
            return self.answers.label
        return self.method or ("response" if self.data else "output")


@dataclass(eq=False)
class Http:
    """The HTTP side of a call. Names of response headers are in lower case."""

    verb: str
    url: str
    sent_headers: Mapping[str, str]
    responses: list[Responded] = field(default_factory=list)  # all but the last were redirects or refusals
    status: int = 0
    headers: Mapping[str, str] = field(default_factory=dict)
    parts: list[bytes] = field(default_factory=list)  # of the body
    streamed: bool = False  # the body was read as SSE
    events: list[Event] = field(default_factory=list)
    lingered: bool = False  # the stream stayed open after its response
    ended: float = math.inf  # when

    def sent_header(self, name: str) -> str | None:
        """By its name in lower case."""
        return value_of(self.sent_headers, name)

    @property
    def body(self) -> bytes:
        return b"".join(self.parts)

    @property
    def media_type(self) -> str:
        return media_type_of(self.headers.get("content-type"))

    @property
    def succeeded(self) -> bool:
        return 200 <= self.status < 300

    @cached_property
    def document(self) -> Json:
        """The whole body: as JSON where it is, or else as text."""
        text = self.body.decode(errors="replace")
        return parse(text, default=text)


@dataclass(slots=True, eq=False)
class Call(_JsonRpc):
    """One thing that a party sent, and what came of it: anything from the client, or a request from the server."""

    data: Json  # None for bytes that are not JSON, and for an HTTP request without a body
    number: int
    sent: bytes
    started: float
    http: Http | None = None
    well_formed: bool = True  # as far as its content shows
    resumes: Call | None = None  # for a GET: the request whose stream it continues
    received: list[Message] = field(default_factory=list)
    reply: Message | None = None
    result: Object | None = None  # of its reply, if that is an object
    error: Object | None = None  # likewise
    cancellation: Message | None = None  # the notification that cancelled it while it was open
    end: End | None = None
    end_detail: str = ""
    note: Note = _NO_NOTE

    def note_with(self, **changes: Any) -> Note:
        """The record that changes its note."""
        note = Note(connection=self.connection.number, call=self.number) if self.note is _NO_NOTE else self.note
        return replace(note, **changes)

    @property
    def origin(self) -> str:
        return self.note.origin

    @property
    def response_required(self) -> bool:
        return self.note.response_required

    @property
    def crash_reason(self) -> str:
        return self.note.crash_reason

    @property
    def disregarded(self) -> str:
        return self.note.disregarded

    @property
    def valid(self) -> bool:
        """False where the other party may refuse it without looking further."""
        return self.well_formed and not self.note.headers_altered

    @property
    def status(self) -> int:
        """Of its HTTP response; 0 without one."""
        return self.http.status if self.http else 0

    @property
    def versions_agree(self) -> bool:
        """Whether its version header, over HTTP, is the version in its `_meta`."""
        return not self.http or self.http.sent_header("mcp-protocol-version") == self.meta("protocolVersion")

    @property
    def asks(self) -> bool:
        """Whether its result is a request for input."""
        return self.result is not None and self.result.get("resultType") == "input_required"

    @property
    def asked_client(self) -> bool:
        """Whether the server sent a request of its own for it."""
        return any(message.is_request for message in self.received)

    @property
    def seconds(self) -> float:
        """How long its response took; 0 without one."""
        return self.reply.time - self.started if self.reply else 0

    @property
    def succeeded(self) -> bool:
        return self.result is not None and not self.asks and self.result.get("isError") is not True

    @property
    def refused(self) -> bool:
        """Whether it got an error of any kind: of JSON-RPC, of a tool, or of HTTP."""
        if self.result is not None:
            return self.result.get("isError") is True
        return self.error is not None or self.status >= 400

    @property
    def error_code(self) -> Json:
        return self.error.get("code") if self.error else None

    @property
    def error_text(self) -> str:
        """The start of its error's message, or of the text of a result with isError."""
        text = dig(self.result, "content", 0, "text") if dig(self.result, "isError") is True else ""
        return str(dig(self.error, "message") or text or "")[:500]

    @property
    def was_dropped(self) -> bool:
        """Over HTTP: whether it ended as it would at a server that is down."""
        if not self.http or self.reply:
            return False
        ended_empty = self.is_request and self.http.succeeded and self.end is End.COMPLETE
        return ended_empty or self.http.status >= 500 or self.end in (End.DIED, End.UNREACHABLE)

    @property
    def label(self) -> str:
        """A name for findings that is the same in every run."""
        if self.method:
            return label_of(self.data)
        if isinstance(self.data, list):
            return "a batch"
        if self.http and not self.sent:
            return self.http.verb
        return "a response" if self.valid else "a malformed message"

    @property
    def outcome(self) -> str:
        """In a few words, for a message."""
        status = f"HTTP {self.status}" if self.status else ""
        if self.error is not None:
            return f"error {str(self.error.get('code'))[:20]}" + (f" with {status}" if status else "")
        if self.reply and self.result is None:
            return "a response with neither a result object nor an error object"
        if self.reply:
            return "a request for input" if self.asks else "a result"
        if status and (self.end in (None, End.COMPLETE) or (self.end is End.ABANDONED and not self.sent)):
            return status + (" with no JSON-RPC response" if self.is_request else "")
        return f"no response: {self.end_detail or self.end or 'none came'}"


@dataclass(eq=False)
class Connection:
    """A stdio process, an HTTP session, or the requests of one HTTP client that has no session."""

    number: int
    transport: str
    revision: str  # the one that is spoken, which a handshake may change; empty until it is known
    joined: bool = False  # its start, and so any handshake, was not recorded
    launch: int = 0
    assigned: str | None = None
    calls: list[Call] = field(default_factory=list)  # the client's
    server_calls: list[Call] = field(default_factory=list)
    from_client: list[Message] = field(default_factory=list)
    from_server: list[Message] = field(default_factory=list)
    handshake: Call | None = None  # the `initialize` that succeeded
    log: list[Logged] = field(default_factory=list)
    end: End | None = None
    end_detail: str = ""
    ended: float = math.inf  # when
    outlived_stdin: bool | None = None  # None where a healthy process was not asked to end
    overflow: str = ""  # the limit that the server went past
    withdrawn_defects: set[tuple[Content, Defect]] = field(default_factory=set)

    @property
    def judged_in(self) -> str:
        """The revision whose results it counts for; empty for none."""
        return self.revision if self.assigned is None else self.assigned

    @property
    def stateless(self) -> bool:
        return is_stateless(self.revision)

    @property
    def session(self) -> str | None:
        http = self.handshake.http if self.handshake and self.transport == "http" else None
        return http.headers.get("mcp-session-id") if http else None

    @property
    def client_capabilities(self) -> Object:
        """As given in the handshake."""
        return as_object(self.handshake.params.get("capabilities")) if self.handshake else {}

    @property
    def client_info(self) -> Object:
        """As the client gives it in its first messages."""
        given = (call.params.get("clientInfo") or call.meta("clientInfo") for call in self.calls[:5])
        return next(filter(None, map(as_object, given)), {})

    @property
    def client_name(self) -> str:
        return str(self.client_info.get("name", ""))

    @property
    def stderr(self) -> bytes:
        return b"".join(record.body for record in self.log)

    def sent_by(self, party: Party) -> list[Message]:
        return self.from_server if party == "server" else self.from_client

    def calls_to(self, party: Party) -> list[Call]:
        return self.calls if party == "server" else self.server_calls
