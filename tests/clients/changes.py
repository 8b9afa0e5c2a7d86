"""Parts that several planted clients are made of."""

import threading
import time
from contextlib import suppress
from urllib.parse import urljoin, urlsplit

from mcp_conformance.reference.client.protocol import PREFIX, ClientError, RpcError, messages_in
from mcp_conformance.reference.client.web import Http

TASKS = {PREFIX + "tasks": {}}


def with_meta(message, **members):
    return {**message, "params": {**message["params"], "_meta": message["params"].get("_meta", {}) | members}}


def without_meta(message, name):
    message["params"]["_meta"].pop(PREFIX + name)
    return message


def without(mapping, *keys):
    return {key: value for key, value in mapping.items() if key not in keys}


def refuse_if(condition):
    if condition:
        raise ClientError("unexpected message")


def declaring(**capabilities):
    """For `Client.connect`."""

    def connect(original, revision):
        original.__self__.capabilities = capabilities
        return original(revision)

    return connect


def answering(method, answer):
    """For `Client.answer`."""
    return lambda original, request: answer if request["method"] == method else original(request)


def responding(change):
    """For the transport's `send`: `change` gives what is sent in place of a response, or None."""

    def send(original, message):
        if changed := message if "method" in message else change(message):
            original(changed)

    return send


def asking_for_gzip(original, verb, message):
    """For `Http.headers`."""
    return original(verb, message) | {"Accept-Encoding": "gzip"}


def reopening(headers):
    """For `Http.listen`: opens the GET stream again when it ends, with the headers for its `EventReader`."""

    def listen(original):
        http, events = original.__self__, original.__self__.Events()

        def receive():
            with suppress(OSError, ClientError):
                for _ in range(2):
                    with http.open("GET", extra=headers(events)) as response:
                        if response.status != 200:
                            return
                        opened.set()
                        http.read(response, events, {"id": None})
                    time.sleep(events.retry_seconds)

        opened = threading.Event()
        threading.Thread(target=lambda: (receive(), opened.set()), daemon=True).start()
        opened.wait(http.timeout)

    return listen


def falling_back(resolve=urljoin):
    """For `Client.initialize`: goes on over HTTP+SSE after a refusal. `resolve` gives the endpoint's URL."""

    def initialize(original, revision):
        client = original.__self__
        try:
            return original(revision)
        except RpcError as error:
            if error.code is not None:
                raise
        client.transport = _OlderTransport(client.transport.url.geturl(), resolve)
        return original(revision)

    return initialize


class _OlderTransport(Http):
    def __init__(self, url, resolve):
        super().__init__(url, 5)
        self._opening = self.open("GET")
        self._events = self.Events()
        self._lines = self._events.lines(iter(self._opening.__enter__().read1, b""))
        self.url = urlsplit(resolve(url, self._next_data()))

    def request(self, message):
        self.send(message)
        return messages_in(self._next_data())[0]

    def listen(self):
        pass

    def _next_data(self):
        return next(value for name, value in map(self._events.field, self._lines) if name == "data")
