"""The immutable records that a recording consists of. Transports and the driver produce them; all else is derived."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal, TypeAlias

Party: TypeAlias = Literal["server", "client"]

SIDE = "side"  # the transport of HTTP requests that are not MCP, such as those of OAuth
EXIT_SECONDS = 3.0  # that a server gets to exit after its stdin has closed


class End(StrEnum):
    """Why nothing more will come for a call, or on a connection."""

    COMPLETE = "the response ended"
    ABANDONED = "the client stopped waiting"
    TIMEOUT = "no answer came in time"
    DIED = "the server exited or dropped the connection"
    UNREACHABLE = "the server could not be reached"
    LIMIT = "the server went past a limit of the suite"


@dataclass(frozen=True, slots=True, kw_only=True)
class Record:
    connection: int
    time: float = field(default_factory=time.monotonic)


@dataclass(frozen=True, slots=True, kw_only=True)
class Opened(Record):
    """A connection begins: a stdio process, or one client's HTTP requests."""

    transport: str  # stdio, http or sse
    revision: str = ""  # the one that the client means to speak, if that is known
    target: str = ""  # in a file: the name of the recorded server, or of the client that a run judged
    suite: str = ""  # in a file: the party that the suite played; empty where it only relayed
    joined: bool = False  # its start, and so any handshake, was not recorded
    launch: int = 0  # the same for all the connections of one start of a client under test


@dataclass(frozen=True, slots=True, kw_only=True)
class Sent(Record):
    """The client sends a line on stdio, without its newline, or an HTTP request."""

    call: int  # unique in the recording
    body: bytes
    verb: str = ""
    url: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True, kw_only=True)
class Responded(Record):
    """The head of an HTTP response. A call has several where it was redirected or sent again; the last one counts."""

    call: int
    status: int
    headers: Mapping[str, str]  # by their names in lower case
    url: str = ""  # where it came from, after a redirect


@dataclass(frozen=True, slots=True, kw_only=True)
class Received(Record):
    """Bytes from the server: a line of stdout with its newline, if it had one, or any part of a response's body."""

    parts: tuple[bytes, ...]  # to be joined; a recording stores equal large parts once
    call: int | None = None  # whose HTTP response they belong to
    last: bool = False  # the body is complete


@dataclass(frozen=True, slots=True, kw_only=True)
class Logged(Record):
    """Bytes of the server's stderr."""

    body: bytes


@dataclass(frozen=True, slots=True, kw_only=True)
class Ended(Record):
    """Nothing more is awaited for a call."""

    call: int
    end: End
    detail: str = ""
    lingered: bool = False  # the stream stayed open after its response, until the client closed it


@dataclass(frozen=True, slots=True, kw_only=True)
class Closed(Record):
    """A connection ends, and with it each call that is still open."""

    end: End
    detail: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Shutdown(Record):
    """What a healthy server process did when its stdin was closed."""

    outlived_stdin: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Assigned(Record):
    """The driver says which revision's results a connection counts for. Without this, it is the connection's own."""

    revision: str  # empty for none


@dataclass(frozen=True, slots=True, kw_only=True)
class Note(Record):
    """What the driver knows about a call that its bytes do not show. A later note replaces an earlier one."""

    call: int
    origin: str = ""  # the check that sent it
    response_required: bool = True  # false for a request that only asks whether the server is still there
    headers_altered: bool = False  # on purpose
    may_write: bool = False  # so it is never sent twice
    crash_reason: str = ""  # how the server exited or hung right after it
    disregarded: str = ""  # why its outcome says nothing about the request, as with a rate limit
