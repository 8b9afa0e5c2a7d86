"""`mcp-conformance record`. A host waits for it to start, so it imports little."""

import os
import signal
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import IO
from urllib.parse import urlsplit

from mcp_conformance.commands.environment import undo_uvx_path
from mcp_conformance.errors import InputError
from mcp_conformance.transports.relay import pipes
from mcp_conformance.transports.relay.sink import Sink, Upstream, tell_user
from mcp_conformance.wire import storage

_NOT_FOUND, _NOT_EXECUTABLE = 127, 126  # as a shell reports them
_PRIVATE = "Credentials are masked, but it holds private data: all arguments and results"


def record(output: Path, port: int | None, words: list[str]) -> int:
    output = output.expanduser()  # a host starts the command without a shell
    is_url = bool(words) and words[0].lower().startswith(("http://", "https://"))
    if port is None and words and not is_url:
        return _record_stdio(output, words)
    if port is not None and is_url and len(words) == 1:
        return _record_http(output, port, words[0])
    raise InputError("write `record -o FILE -- COMMAND` for stdio, or `record -o FILE --port N URL` for HTTP")


def _record_stdio(output: Path, command: list[str]) -> int:
    undo_uvx_path()
    try:
        file = _open(output)
    except InputError as error:  # the host is waiting for its server
        file = None
        tell_user(f"{error}; the conversation goes on, and is not recorded")
    try:
        status = pipes.relay(command, file)
    except OSError as error:
        tell_user(f"{command[0]}: {error.strerror}")
        return _NOT_FOUND if isinstance(error, FileNotFoundError) else _NOT_EXECUTABLE
    if status < 0:
        with suppress(OSError):  # SIGKILL has no handler to reset
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    return status


def _record_http(output: Path, port: int, url: str) -> int:
    from mcp_conformance.transports.relay.proxy import Proxy

    try:
        upstream = urlsplit(url)
        if not upstream.hostname or upstream.port == 0 or not url.isprintable() or " " in url:
            raise ValueError
    except ValueError:
        raise InputError("the URL's host or port is not valid") from None
    if upstream.hostname in ("localhost", "127.0.0.1") and upstream.port == port:
        raise InputError(f"the server itself is at port {port}; give the recorder another --port")
    try:
        proxy = Proxy(port, upstream)
    except (OSError, OverflowError) as error:
        raise InputError(f"cannot listen on port {port}: {getattr(error, 'strerror', error)}") from None
    with proxy:
        proxy.sink = Sink(_open(output), Upstream(url=url))
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            address = f"http://127.0.0.1:{proxy.server_address[1]}{upstream.path}"
            tell_user(f"point the host at {address} and end the recording with Ctrl-C")
            if upstream.query or upstream.username:
                tell_user("the recorder adds no query and no credentials to requests; give them to the host")
            proxy.serve_forever()
    proxy.sink.close()
    return 0


def _open(output: Path) -> IO[bytes]:
    """Appends to a recording. Beside a file that is something else, it takes the next free name."""
    path, numbers = output, count(2)
    while True:
        try:
            if path.exists() and not path.is_file() and os.path.samestat(path.stat(), os.fstat(1)):
                raise InputError(f"{path}: stdout cannot take the recording")
            file = storage.open_to_append(path)
        except storage.OtherContentError:
            path = output.with_stem(f"{output.stem}-{next(numbers)}")
            continue
        except OSError as error:
            raise InputError(f"{path}: cannot be written: {error.strerror}") from None
        tell_user(f"recording to {path.absolute()}. {_PRIVATE}")
        return file
