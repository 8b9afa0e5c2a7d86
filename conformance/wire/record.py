"""What went over the wire. Everything that a check knows about a server comes from these records."""

from __future__ import annotations

import itertools
import json
import time
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from mcp_conformance.jsondata import Json, Object, as_object, dig
from mcp_conformance.spec.revisions import META_PREFIX

# One counter for all records, so that `order` says which of any two came first.
_next_order = itertools.count().__next__


class Defect(StrEnum):
    """Why bytes are not a clean message."""

    ENCODING = "encoding"
    JSON = "json"
    FRAMING = "framing"
    JUNK = "junk"


class End(StrEnum):
    """Why nothing more will come for a call."""

    COMPLETE = "the response ended"
    ABANDONED = "the suite stopped waiting"
    TIMEOUT = "no answer came in time"
    DIED = "the server exited or dropped the connection"
    UNREACHABLE = "the server could not be reached"
    THROTTLED = "the server kept asking the suite to slow down"
    LIMIT = "the server went past a limit of the suite"


@dataclass(eq=False)
class Message:
    """One thing that the server sent. A message is recovered from flawed bytes where it can be, so that one flaw
    does not fail every check."""

    raw: bytes
    data: Object = field(default_factory=dict)  # empty where there is none
    flaws: dict[Defect, str] = field(default_factory=dict)
    batched: bool = False
    repeated_keys: list[str] = field(default_factory=list)
    call: Call | None = None  # on whose response it came; on a shared stream, the one it seems to belong to
    answers: Call | None = None  # for a response: what it is the response to
    order: int = field(default_factory=_next_order)
    arrived: float = field(default_factory=time.monotonic)

    @cached_property
    def is_response(self) -> bool:
        return "result" in self.data or "error" in self.data or (bool(self.data) and not self.method)

    @cached_property
    def is_request(self) -> bool:
        return bool(self.method) and "id" in self.data and not self.is_response

    @cached_property
    def is_notification(self) -> bool:
        return bool(self.method) and "id" not in self.data and not self.is_response

    @cached_property
    def method(self) -> str:
        method = self.data.get("method")
        return method if isinstance(method, str) else ""

    @cached_property
    def params(self) -> Object:
        return as_object(self.data.get("params"))

    @property
    def label(self) -> str:
        """A name for findings that is the same in every run."""
        if self.answers:
            return self.answers.label
        return self.method or ("response" if self.data else "output")


@dataclass
class Event:
    """One block of an SSE stream. A field that the block lacks is None."""

    name: str | None = None
    data: bytes | None = None
    id: str | None = None
    retry: str | None = None
    strays: list[bytes] = field(default_factory=list)  # lines that are neither a known field nor a comment
    finished: bool = True  # false where the stream ended before the blank line


@dataclass
class Http:
    """The HTTP side of a call. Names of response headers are in lower case."""

    verb: str
    url: str
    sent_headers: dict[str, str]
    status: int = 0
    headers: dict[str, str] = field(default_factory=dict)
    body: bytearray = field(default_factory=bytearray)
    streamed: bool = False  # the body was read as SSE
    events: list[Event] = field(default_factory=list)
    lingered: bool = False  # the stream stayed open after its response

    @property
    def media_type(self) -> str:
        return self.headers.get("content-type", "").partition(";")[0].strip().lower()

    @property
    def succeeded(self) -> bool:
        return 200 <= self.status < 300

    @cached_property
    def document(self) -> Json:
        """The whole body: as JSON where it is, or else as text."""
        text = self.body.decode(errors="replace")
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            return text


@dataclass(eq=False)
class Call:
    """One thing that the suite sent, and what came of it."""

    connection: Connection
    sent: bytes
    data: Json  # None for raw bytes that are not JSON, and for a request without a body
    http: Http | None = None
    origin: str = ""  # the check that sent it; empty for the client's own traffic
    valid: bool = True  # false where a step broke it on purpose
    response_required: bool = True  # false for a request that only asks whether the server is still there
    crash_reason: str = ""  # how the server died or hung right after it
    repeatable: bool = True  # sending it twice does no harm
    resumes: Call | None = None
    received: list[Message] = field(default_factory=list)
    reply: Message | None = None
    end: End | None = None
    end_detail: str = ""
    order: int = field(default_factory=_next_order)
    started: float = field(default_factory=time.monotonic)

    @cached_property
    def method(self) -> str:
        method = dig(self.data, "method")
        return method if isinstance(method, str) else ""

    @property
    def id(self) -> Json:
        return dig(self.data, "id")

    @cached_property
    def is_request(self) -> bool:
        return bool(self.method) and "id" in self.data

    @cached_property
    def is_notification(self) -> bool:
        return bool(self.method) and "id" not in self.data

    @cached_property
    def params(self) -> Object:
        return as_object(dig(self.data, "params"))

    def meta(self, name: str) -> Json:
        """A per-request protocol field, by its name without the prefix."""
        return dig(self.params, "_meta", META_PREFIX + name)

    @property
    def progress_token(self) -> Json:
        return dig(self.params, "_meta", "progressToken")

    @property
    def result(self) -> Object | None:
        result = self.reply.data.get("result") if self.reply else None
        return result if isinstance(result, dict) else None

    @property
    def error(self) -> Object | None:
        error = self.reply.data.get("error") if self.reply else None
        return error if isinstance(error, dict) else None

    @property
    def was_dropped(self) -> bool:
        """Over HTTP: whether it ended as it would at a server that is gone or has broken down."""
        if not self.http or self.reply:
            return False
        ended_empty = self.is_request and self.http.succeeded and self.end is End.COMPLETE
        return ended_empty or self.http.status >= 500 or self.end in (End.DIED, End.UNREACHABLE)

    @property
    def asks(self) -> bool:
        return bool(dig(self.result, "resultType") == "input_required")

    @property
    def label(self) -> str:
        """A name for findings that is the same in every run."""
        name = self.params.get("name", self.params.get("uri"))
        if self.method:
            return f"{self.method} {name}" if isinstance(name, str) else self.method
        if isinstance(self.data, list):
            return "a batch"
        if self.http and not self.sent:
            return self.http.verb
        return "a response" if self.valid else "a malformed message"

    @property
    def outcome(self) -> str:
        """In a few words, for a message."""
        status = f"HTTP {self.http.status}" if self.http and self.http.status else ""
        if self.error is not None:
            return f"error {str(self.error.get('code'))[:20]}" + (f" with {status}" if status else "")
        if self.reply and self.result is None:
            return "a response with neither a result object nor an error object"
        if self.reply:
            return "a request for input" if self.asks else "a result"
        if status and self.end in (None, End.COMPLETE):
            return status + (" with no JSON-RPC response" if self.is_request else "")
        return f"no response: {self.end_detail or self.end or 'none came'}"


@dataclass(eq=False)
class Connection:
    """One connection: a stdio process, an HTTP session, or a set of HTTP sockets."""

    transport: str
    revision: str  # the one that is spoken, which a handshake may change
    calls: list[Call] = field(default_factory=list)
    from_server: list[Message] = field(default_factory=list)
    client_capabilities: Object = field(default_factory=dict)  # as given in the handshake
    handshake: Call | None = None  # the `initialize` that succeeded
    session: str | None = None
    stderr: bytes = b""  # its end
    outlived_stdin: bool | None = None  # None where a healthy process was not asked to end
    overflow: str = ""  # the limit that the server went past
