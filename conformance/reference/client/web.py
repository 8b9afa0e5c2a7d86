"""The client's side of Streamable HTTP."""

import json
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException, HTTPResponse
from urllib.parse import urljoin, urlsplit

from mcp_conformance.reference.client import mirroring
from mcp_conformance.reference.client.events import EventReader
from mcp_conformance.reference.client.oauth import Authorizer
from mcp_conformance.reference.client.protocol import (
    PREFIX,
    ClientError,
    Object,
    ResponseLostError,
    RpcError,
    SessionExpiredError,
    messages_in,
)

_STREAM = "text/event-stream"
_MAX_RESUMPTIONS = _MAX_REDIRECTS = 5


class Http:
    Events = EventReader

    def __init__(self, url: str, timeout: float, authorizer: Authorizer | None = None) -> None:
        self.url, self.timeout, self.authorizer = urlsplit(url), timeout, authorizer
        self.on_message: Callable[[Object], None] = lambda message: None
        self.revision = self.session = ""
        self.tools: dict[str, Object] | None = {}

    def request(self, message: Object) -> Object:
        if message["method"] == "initialize":
            self.revision = self.session = ""
        events = self.Events()
        with self.open("POST", message) as response:
            if message["method"] == "initialize":
                self.session = response.getheader("Mcp-Session-Id", "")
            if response.status >= 300:
                raise self.refusal(response)
            found = self.read(response, events, message)
        for _ in range(_MAX_RESUMPTIONS):
            if not found and self.revision and events.last_id:
                found = self.resume(events, message)
        if not found:
            raise ResponseLostError(f"the response to {message['method']} was lost")
        return found

    def resume(self, events: EventReader, message: Object) -> Object | None:
        time.sleep(events.retry_seconds)
        with self.open("GET", extra={"Last-Event-ID": events.last_id}) as response:
            return self.read(response, events, message) if response.status == 200 else None

    def send(self, message: Object) -> None:
        with self.open("POST", message) as response:
            if response.status >= 300:
                raise self.refusal(response)

    def listen(self) -> None:
        opened = threading.Event()

        def receive() -> None:
            with suppress(OSError, ClientError), self.open("GET") as response:
                opened.set()
                if response.status == 200:
                    self.read(response, self.Events(), {"id": None})
            opened.set()

        threading.Thread(target=receive, daemon=True).start()
        opened.wait(self.timeout)

    def close(self) -> None:
        with suppress(OSError, ClientError):
            if self.session:
                with self.open("DELETE"):
                    self.session = ""

    def headers(self, verb: str, message: Object | None) -> dict[str, str]:
        headers = {"Accept": f"application/json, {_STREAM}", "Content-Type": "application/json"} if message else {}
        headers |= {"Accept": _STREAM} if verb == "GET" else {}
        headers |= {"Mcp-Session-Id": self.session} if self.session else {}
        headers |= {"MCP-Protocol-Version": self.revision} if self.revision else {}
        if message and PREFIX + "protocolVersion" in message.get("params", {}).get("_meta", {}):
            headers |= mirroring.headers_for(message, self.tools or {})
        return headers | (self.authorizer.headers() if self.authorizer else {})

    def encode(self, message: Object) -> bytes:
        return json.dumps(message).encode()

    @contextmanager
    def open(
        self, verb: str, message: Object | None = None, extra: dict[str, str] | None = None
    ) -> Iterator[HTTPResponse]:
        url, redirects = self.url, 0
        while True:
            target = (url.path or "/") + (f"?{url.query}" if url.query else "")
            with closing(HTTPConnection(self.url.netloc, timeout=self.timeout)) as connection:
                body = self.encode(message) if message else None
                try:
                    connection.request(verb, target, body, self.headers(verb, message) | (extra or {}))
                    response = connection.getresponse()
                except (HTTPException, ConnectionError) as error:
                    raise ResponseLostError(f"the connection failed: {error}") from None
                with response:
                    challenge = response.getheader("WWW-Authenticate", "")
                    if self.authorizer and self.authorizer.handle(response.status, challenge):
                        continue
                    if redirects < _MAX_REDIRECTS and (moved := self.redirect(response)):
                        url, redirects = urlsplit(moved), redirects + 1
                        continue
                    yield response
                    return

    def redirect(self, response: HTTPResponse) -> str:
        """Where to send the request again. Credentials go with it, so another origin does not count."""
        moved = urljoin(self.url.geturl(), response.getheader("Location", ""))
        return moved if response.status in (307, 308) and urlsplit(moved)[:2] == self.url[:2] else ""

    def refusal(self, response: HTTPResponse) -> ClientError:
        if response.status == 404 and self.session:
            self.session = ""
            return SessionExpiredError("the session has ended")
        with suppress(ValueError, TypeError, KeyError, AttributeError):
            return RpcError(json.loads(response.read())["error"])
        return RpcError({"message": f"HTTP {response.status}"})

    def read(self, response: HTTPResponse, events: EventReader, request: Object) -> Object | None:
        """The response to the request, or None if the body ends without it."""
        with suppress(HTTPException, ConnectionError):
            texts = events.data(iter(response.read1, b"")) if self.is_stream(response) else [response.read().decode()]
            for message in (message for text in texts if text for message in messages_in(text)):
                if self.is_response_to(request, message):
                    return dict(message)
                self.on_message(message)
        return None

    def is_stream(self, response: HTTPResponse) -> bool:
        return response.headers.get_content_type() == _STREAM

    def is_response_to(self, request: Object, message: Object) -> bool:
        return "method" not in message and message.get("id") == request["id"]
