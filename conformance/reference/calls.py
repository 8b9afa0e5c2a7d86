"""One incoming message, the session that it belongs to, and the outlet for what it causes."""

import itertools
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING

from mcp_conformance.jsondata import Json, Object, as_object, dig
from mcp_conformance.reference import protocol

if TYPE_CHECKING:
    from mcp_conformance.reference.server import Server


class Cancelled(Exception):
    """Unwinds the handler of a request that nobody waits for."""


class Outlet(ABC):
    """What a transport gives the server with each message."""

    @abstractmethod
    def send(self, message: Json) -> None: ...

    def finish(self, *messages: Json) -> None:
        """Sends the last messages of an exchange: one reply, or none."""
        for message in messages:
            self.send(message)

    def suggests_stateless(self, call: "Call") -> bool:
        """The era of a message whose body does not show it."""
        return call.session.revision is None and call.method != "ping"

    def admit(self, call: "Call") -> None:
        """Raises RpcError if the transport's own rules refuse the message."""
        return

    def interrupt(self) -> None:
        """Drops the connection, where the client can resume it."""
        return


class Session:
    """A stdio process or an HTTP session. Of this, stateless requests use only the list of open calls."""

    def __init__(self, push: Callable[[Json], None]) -> None:
        self.push = push  # sends a message that belongs to no request
        self.revision: str | None = None
        self.capabilities: Object = {}
        self.ready = False
        self.ended = False
        self.log_level = "info"
        self.subscribed: set[str] = set()
        self.calls: list[Call] = []
        self.request_numbers = itertools.count(1)
        self.awaited: dict[str, Callable[[Object], None]] = {}


class Call:
    def __init__(self, server: "Server", session: Session, outlet: Outlet, message: Json) -> None:
        self.server = server
        self.session = session
        self.outlet = outlet
        self.message = message
        self.answers: Object = {}  # to input requests, from this round and earlier ones
        self.finished = threading.Event()
        self._lock = threading.RLock()

    @property
    def id(self) -> Json:
        return dig(self.message, "id")

    @property
    def method(self) -> str:
        method = dig(self.message, "method")
        return method if isinstance(method, str) else ""

    @property
    def params(self) -> Object:
        return as_object(dig(self.message, "params"))

    @property
    def meta(self) -> Object:
        return as_object(self.params.get("_meta"))

    @property
    def arguments(self) -> Object:
        return as_object(self.params.get("arguments"))

    @property
    def stateless(self) -> bool:
        if protocol.STATELESS not in self.server.revisions:
            return False
        if not self.server.handshake_revisions or protocol.VERSION in self.meta or protocol.CAPABILITIES in self.meta:
            return True
        return self.method != "initialize" and self.outlet.suggests_stateless(self)

    @property
    def revision(self) -> str:
        return protocol.STATELESS if self.stateless else self.session.revision or self.server.handshake_revisions[-1]

    @property
    def capabilities(self) -> Object:
        return as_object(self.meta.get(protocol.CAPABILITIES)) if self.stateless else self.session.capabilities

    def send(self, message: Json) -> None:
        with self._lock:
            if not self.finished.is_set():
                self.outlet.send(message)

    def finish(self, *messages: Json) -> None:
        """Ends the call, once. Without a message, this is how it is cancelled."""
        with self._lock:
            if self.finished.is_set():
                return
            self.outlet.finish(*messages)
            self.finished.set()
            if self in self.session.calls:
                self.session.calls.remove(self)

    def notify(self, method: str, params: Object) -> None:
        self.server.send(self, protocol.notification(method, params), self.send)

    def progress(self, progress: int, total: int) -> None:
        if (token := self.meta.get("progressToken")) is not None:
            self.notify("notifications/progress", {"progressToken": token, "progress": progress, "total": total})

    def log(self, level: str, text: str) -> None:
        lowest = self.meta.get(protocol.LOG_LEVEL) if self.stateless else self.session.log_level
        if lowest and protocol.LOG_LEVELS.index(level) >= protocol.LOG_LEVELS.index(lowest):
            self.notify("notifications/message", {"level": level, "logger": "reference", "data": text})

    def pause(self, seconds: float) -> None:
        if self.finished.wait(seconds):
            raise Cancelled


class BatchOutlet(Outlet):
    """Gathers the replies to a batch into one array."""

    def __init__(self, outer: Outlet, size: int) -> None:
        self.outer = outer
        self._open = size
        self._replies: list[Json] = []
        self._lock = threading.Lock()

    def send(self, message: Json) -> None:
        self.outer.send(message)

    def admit(self, call: Call) -> None:
        if call.stateless:
            raise protocol.RpcError(protocol.INVALID_REQUEST, "A stateless request cannot be part of a batch")

    def finish(self, *messages: Json) -> None:
        with self._lock:
            self._replies += messages
            self._open -= 1
            if self._open == 0:
                self.outer.finish(*([self._replies] if self._replies else []))
