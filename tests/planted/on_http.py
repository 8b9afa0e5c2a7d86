"""A planted server over HTTP, in a thread of this process; or on_http.py MISTAKES REVISIONS MODULE PLANT_ID PORT."""

import socket
import sys
import threading
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parents[2])

from mcp_conformance.reference.protocol import UNREADABLE, decode
from mcp_conformance.reference.site import Site
from mcp_conformance.reference.streamable import Streamable
from mcp_conformance.reference.web import Listener, Request
from tests.planted.harness import plants_of
from tests.planted.hooks import DROP, HANG, PlantedServer


class PlantedStreamable(Streamable):
    def needs_stream(self, post):
        return self.server.always_stream or super().needs_stream(post)


class PlantedListener(Listener):
    def __init__(self, server, port=0):
        self.planted, self.keep_alive_seconds = server, server.keep_alive_seconds
        super().__init__(port, self._answer)
        self.RequestHandlerClass = server.connection_class or self.RequestHandlerClass
        self.site = Site(server, PlantedStreamable)
        self.clients = []

    def server_bind(self):
        self.server_address = self.planted.host, self.server_address[1]
        super().server_bind()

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


def main(mistakes, revisions, module, plant_id, port):
    plant = {plant.id: plant for plant in plants_of(module)}[plant_id]
    PlantedListener(PlantedServer(plant, revisions.split(","), Path(mistakes)), int(port)).serve_forever()


if __name__ == "__main__":
    main(*sys.argv[1:])
