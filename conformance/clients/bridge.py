"""The program that a stdio client starts as its server. It passes its streams and signals to the mock, over loopback.

So that it starts quickly, it imports nothing of the package. A frame is a kind of one byte, a length of four, and data.
"""

import os
import signal
import socket
import sys
import threading
import time
from contextlib import suppress

STDIN, EOF, SIGNAL, LEAVING = b"i", b"e", b"s", b"l"  # to the mock
STDOUT, STDERR, EXIT = b"o", b"r", b"x"  # from the mock
_UNREAD_EOF_SECONDS = 0.5
_SIGNAL_SECONDS = 0.05


def frame(kind: bytes, data: bytes = b"") -> bytes:
    return kind + len(data).to_bytes(4) + data


def main(port: int, linger: float) -> None:
    """`linger` is how long it lives on after its stdin has closed. Only SIGKILL ends it in that time."""
    mock = socket.create_connection(("127.0.0.1", port))
    mock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    sending, stdin_closed = threading.Lock(), threading.Event()

    def tell(kind: bytes, data: bytes = b"") -> None:
        with sending:
            mock.sendall(frame(kind, data))

    def leave() -> None:
        tell(LEAVING)
        os._exit(0)

    def read_stdin() -> None:
        while data := os.read(0, 65536):
            tell(STDIN, data)
        tell(EOF)
        stdin_closed.set()
        threading.Timer(linger, leave).start()

    def write_output() -> None:
        with suppress(OSError), mock.makefile("rb") as frames:
            while (kind := frames.read(1)) in (STDOUT, STDERR):
                data = frames.read(int.from_bytes(frames.read(4)))
                stream = (sys.stdout if kind == STDOUT else sys.stderr).buffer
                with suppress(OSError):  # the client has closed its end
                    stream.write(data)
                    stream.flush()
        os._exit(1)

    def on_signal(number: int, _: object) -> None:
        stdin_closed.wait(_UNREAD_EOF_SECONDS)  # it may have been closed first, and not read yet
        tell(SIGNAL, signal.Signals(number).name.encode())
        if not (linger and stdin_closed.is_set()):
            os._exit(128 + number)

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, on_signal)
    threading.Thread(target=read_stdin, daemon=True).start()
    threading.Thread(target=write_output, daemon=True).start()
    while True:  # Python handles a signal that comes just before a blocking call only after it
        time.sleep(_SIGNAL_SECONDS)


if __name__ == "__main__":
    main(int(sys.argv[1]), float(sys.argv[2]))
