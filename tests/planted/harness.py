"""Plants faults, and valid variants, in front of the reference server.

    @fault("errors/unknown-method", outcome="failed", names="-32601")    # or @valid_variant()
    def unknown_method_gets_invalid_params(server):
        @server.on_reply()
        def _(reply, request): ...

A fault lists the checks that must catch it. `outcome` is that of the first, and `names` what its message must contain
(a string or several). No check may object to a valid variant.

Keywords of both: transport ("http", "stdio" or "sse"), revision, speaks (the server's only revisions), name (for plants
made in a loop); headers and settings (given to the suite); of a fault also replicas
(how many more instances it is given). With launched=True the suite starts an HTTP plant as a process of its own.
A plant runs once for each instance, so its local variables are that instance's memory.

A hook changes its first argument in place or returns a replacement, and may leave out its later parameters. It sees
copies, so nothing leaks. An exception in it is raised when `serve` ends. No methods means every method.

    on_request(*methods)  (request)          before any validation; notifications and the client's replies too. Headers
                                             that matched the body follow its changes. Return result({...}) or
                                             error(code) to answer it, DROP to end it unanswered, HANG to leave it open
    on_reply(*methods)    (reply, request)   may return a message, result(), error(), DROP or HANG. The HTTP status
                                             follows the error code
    on_result(*methods)   (result, request)  the same, for results only
    on_listed(*names)     (entry, request)   a tool, prompt, resource or template (by name or URI), as listed; or DROP
    on_send(*methods)     (message, request) the server's notifications and requests, with their cause; or DROP
    on_bytes()            (data)             each outgoing line (with its newline), JSON body or SSE event; or DROP
    on_line()             (line)             stdio: each incoming line, as bytes; or DROP
    on_start(), on_eof()  ()                 stdio. on_eof runs before open requests end; HANG keeps the process alive
    on_http_request()     (http)             .method .path .query .headers (lower case) .body; .message is the parsed
                                             body, to read. May return a Response(status, headers, body), DROP (closes
                                             the socket) or HANG
    on_http_response()    (response, http)   .status .headers, and .body or .events (a generator of bytes); returns the
                                             same. keep_open(response) stops a stream from ending

`request` is the incoming message, as a dict (empty if it was no object), with:
    .method .params .meta .arguments .name (of the tool or prompt, or the URI) .original (as it came)
    .stateless .revision .http (None on stdio) .call and .session (see reference/calls.py)
    .connection_state, .session_state        dicts that last as long as the process or socket, and the session
    .emit(message), .emit_after(message)     on the request's own channel: now, or right after the reply
    .push(message)                           outside the request: stdout, or the session's GET stream

`server` is a reference Server (.capabilities .info .methods .tools .prompts .resources .templates .batch_revisions):
    add_tool(name, run, validate=True, **definition)   read-only unless `annotations` says otherwise (None for none)
    add_prompt(name, run, **definition), add_resource(uri, run, **definition)
                                             `run` is a result, or a function from a Call to one. They are listed last
    tool(name)                               its definition, to change both how it is listed and how it is validated
    host = "127.0.0.1"                       the address that it listens on
    keep_alive_seconds = 15                  between the comments on an idle stream
    connection_class                         a subclass of reference.web.Connection, to change how sockets are read
    always_stream = True                     SSE for every reply that has status 200
    write(data)                              raw bytes on stdout
    later(seconds, function), crash(status)  on stdio, sleeping in a hook of a quick method holds up all input

FAULTS and VALID_VARIANTS list the plants of every module in faults/ and valid_variants/.
"""

import importlib
import sys
from collections.abc import Callable
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from mcp_conformance.reference.protocol import REVISIONS, STATELESS, notification
from tests.planted.hooks import DROP, HANG, PlantedServer, Response, error, keep_open, result
from tests.ports import free_port

__all__ = [
    "DROP",
    "HANG",
    "Response",
    "error",
    "fault",
    "keep_open",
    "notification",
    "result",
    "serve",
    "valid_variant",
]

HERE = Path(__file__).resolve().parent
PATHS = {"http": "/mcp", "sse": "/sse"}
_plants = {}


class Plant(NamedTuple):
    install: Callable
    name: str
    module: str
    checks: tuple[str, ...]
    transport: str
    revision: str | None  # None: the newest of each era
    speaks: tuple[str, ...]
    replicas: int = 0
    headers: tuple[tuple[str, str], ...] = ()
    outcome: str = ""
    names: tuple[str, ...] = ()
    settings: tuple[tuple[str, object], ...] = ()
    launched: bool = False

    @property
    def area(self):
        return self.module.rpartition(".")[2].replace("_", "-")

    @property
    def id(self):
        return f"{self.module.rpartition('.')[2]}.{self.name}-{self.transport}-{self.revision or 'both'}"

    def __call__(self, server):
        self.install(server)


def fault(*checks, outcome="", names=(), transport="http", revision=None, speaks=REVISIONS, **others):
    """The revision defaults to the newest that the server speaks, and to 2024-11-05 on "sse"."""
    if not checks or not all(isinstance(check, str) for check in checks):
        raise TypeError("@fault needs the id of a check")
    revision = revision or ("2024-11-05" if transport == "sse" else max(speaks))
    names = (names,) if isinstance(names, str) else tuple(names)
    return _register(checks, transport, revision, speaks, outcome=outcome, names=names, **others)


def valid_variant(*, transport="http", revision=None, speaks=REVISIONS, **others):
    return _register((), transport, revision, speaks, **others)


def _register(checks, transport, revision, speaks, name=None, headers=(), settings=(), **fields):
    if transport not in ("stdio", *PATHS) or not {*speaks, revision or STATELESS} <= set(REVISIONS):
        raise ValueError(f"unknown transport or revision in {transport}, {revision}, {speaks}")
    fields |= {"headers": tuple(dict(headers).items()), "settings": tuple(dict(settings).items())}

    def register(install):
        if isinstance(install, Plant):  # stacked decorators
            install = install.install
        module = sys._getframe(1).f_globals["__name__"]
        plant = Plant(install, name or install.__name__, module, checks, transport, revision, tuple(speaks), **fields)
        if (module, plant.id) in _plants:
            raise ValueError(f"two plants are called {plant.id}")
        _plants[module, plant.id] = plant
        return plant

    return register


def plants_of(module):
    importlib.import_module(module)
    return [plant for plant in _plants.values() if plant.module == module]


def __getattr__(name):
    # Loaded on use, so that a stdio server imports only its own plant's module.
    if name not in ("FAULTS", "VALID_VARIANTS"):
        raise AttributeError(name)
    files = sorted((HERE / name.lower()).glob("*.py"))
    return [plant for file in files for plant in plants_of(f"tests.planted.{name.lower()}.{file.stem}")]


@contextmanager
def serve(plant=None, transport=None, *, speaks=None):
    """A new instance: its URL, its stdio command as a list, or both if it is launched. Defaults are the plant's."""
    import tempfile

    transport = transport or (plant.transport if plant else "http")
    speaks = speaks or (plant.speaks if plant else REVISIONS)
    with tempfile.TemporaryDirectory() as folder:
        mistakes = Path(folder, "mistakes.txt")
        try:
            arguments = [str(mistakes), ",".join(speaks)]
            if transport == "stdio":
                chosen = [plant.module, plant.id] if plant else []
                yield [sys.executable, str(HERE / "on_stdio.py"), *arguments, *chosen]
            elif getattr(plant, "launched", False):
                port = free_port()
                command = [sys.executable, str(HERE / "on_http.py"), *arguments, plant.module, plant.id, str(port)]
                yield f"http://127.0.0.1:{port}{PATHS[transport]}", command
            else:
                from tests.planted.on_http import listening

                with listening(PlantedServer(plant, speaks, mistakes)) as origin:
                    yield origin + PATHS[transport]
        finally:
            if mistakes.exists():
                raise RuntimeError(f"The plant itself is broken:\n{mistakes.read_text(encoding='utf-8')[:3000]}")
