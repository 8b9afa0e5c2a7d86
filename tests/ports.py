"""Ports for servers that a test starts later, or more than once."""

import secrets
import socket
from contextlib import suppress

# Below the range from which the system assigns ports. While the server is down, another test's listener could
# otherwise get its port, and with it its requests.
PORTS = range(20_000, 32_768)


def free_port():
    for _ in range(100):
        with suppress(OSError), socket.create_server(("127.0.0.1", secrets.choice(PORTS))) as unused:
            return unused.getsockname()[1]
    raise OSError(f"found no free port in {PORTS}")
