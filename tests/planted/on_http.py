"""A planted server over HTTP, in a thread of this process."""

import socket
import threading
import time
from contextlib import closing, contextmanager, suppress

from mcp_conformance.reference.protocol import UNREADABLE, decode
from mcp_conformance.reference.site import Site
from mcp_conformance.reference.streamable import Streamable
from mcp_conformance.reference.web import Listener, Request
from tests.planted.hooks import DROP, HANG


class PlantedStreamable(Streamable):
    def needs_stream(self, post):
        return self.server.always_stream or super().needs_stream(post)


class PlantedListener(Listener):
    def __init__(self, server):
        super().__init__(0, self._answer)
        self.planted = server
        self.site = Site(server, PlantedStreamable)
        self.clients = []

    def process_request(self, request, client_address):
        self.clients.append(request)
        super().process_request(request, client_address)

    def handle_error(self, request, client_address):
        with self.planted.noting_mistakes():
            raise

    def stop(self, status=None):
        self.shutdown()
        self.server_close()
        for client in self.clients:
            with suppress(OSError):
                client.shutdown(socket.SHUT_RDWR)
        for session in list(self.planted.sessions):
            self.planted.end(session)

    def _answer(self, http):
        message = decode(http.body)
        http.message = None if message is UNREADABLE else message
        outcome = self.planted.apply("http_request", http)
        if isinstance(outcome, Request):
            outcome = self.planted.apply("http_response", self.site.answer(outcome), http)
        while outcome is HANG:
            http.connection.check_open()
            time.sleep(0.05)
        if outcome is DROP:
            raise ConnectionAbortedError
        if outcome.events:
            outcome.events = self._filtered_events(outcome.events)
        elif outcome.body:
            outcome.body = self._filtered(outcome.body)
        return outcome

    def _filtered_events(self, events):
        with closing(events):
            for event in events:
                yield event and self._filtered(event)

    def _filtered(self, data):
        data = self.planted.apply("bytes", data)
        return b"" if data is DROP else data


@contextmanager
def listening(server):
    listener = PlantedListener(server)
    server.stop = listener.stop
    threading.Thread(target=listener.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield listener.origin
    finally:
        listener.stop()
