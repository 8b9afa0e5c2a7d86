"""Servers that fight back. Each says the words in which the suite should report it."""

import gzip
import itertools
import json
import os
import signal
import sys
import time

from tests.planted.harness import DROP, HANG, Response, notification, result, valid_variant

JSON = {"content-type": "application/json"}
EVENTS = {"content-type": "text/event-stream"}
LIMIT = "the suite stopped reading"
LOG = json.dumps(notification("notifications/message", {"level": "info", "data": "x"})).encode()
SERVERS = []


def hostile(transport, words):
    """`words` is None for a server that is odd but does no wrong."""

    def add(install):
        plant = valid_variant(transport=transport)(install)
        SERVERS.append((plant, words))
        return install

    return add


def after(count):
    """A test that turns true on the given call, and stays so."""
    calls = itertools.count(1)
    return lambda: next(calls) > count


def streaming(chunks, headers):
    response = Response(200, dict(headers))
    response.events = (chunk for chunk in chunks)
    return response


def on_prompts(server, respond):
    server.on_http_request()(lambda http: respond(http) if b"prompts/list" in http.body else None)


@hostile("stdio", "did not answer initialize")
@hostile("http", "did not answer initialize")
def silent_from_the_start(server):
    server.on_request()(lambda: HANG)


@hostile("stdio", "none came within")
@hostile("http", "none came within")
def silent_from_the_middle(server):
    late = after(25)
    server.on_request()(lambda: HANG if late() else None)


@hostile("stdio", "none came within")
def silent_after_every_opening(server):
    server.on_request()(lambda request: None if request.method in ("initialize", "server/discover") else HANG)


@hostile("stdio", "exited with status 3")
def exits_at_once(server):
    server.on_start()(lambda: server.crash(3))


@hostile("stdio", "exited with status 3")
def exits_every_so_often(server):
    late = after(12)
    server.on_request()(lambda: server.crash(3) if late() else None)


@hostile("stdio", "exited with status 0")
def exits_after_its_first_answer(server):
    late = after(1)
    server.on_line()(lambda: server.crash(0) if late() else None)


@hostile("stdio", "stdio/")
def ignores_sigterm_and_the_end_of_stdin(server):
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    server.on_eof()(lambda: HANG)


@hostile("stdio", None)
def forks_a_daemon_that_holds_its_pipes(server):
    if not os.fork():
        os.setsid()
        time.sleep(600)


@hostile("stdio", "did not answer initialize")
def never_reads_stdin(server):
    server.on_start()(lambda: time.sleep(600))


def flood(write, data):
    while True:
        write(data)


@hostile("stdio", "more than")
def floods_stdout(server):
    server.on_start()(lambda: flood(server.write, b"still starting\n" * 1000))


@hostile("stdio", LIMIT)
def floods_notifications(server):
    server.on_request("prompts/list")(lambda: flood(server.write, (LOG + b"\n") * 1000))


@hostile("stdio", None)
def floods_stderr(server):
    server.later(0, lambda: flood(lambda data: os.write(sys.stderr.fileno(), data), b"noise " * 10_000))


@hostile("stdio", LIMIT)
def sends_an_endless_line(server):
    server.on_request("prompts/list")(lambda: flood(server.write, b"x" * 1_000_000))


@hostile("http", LIMIT)
def sends_an_endless_body(server):
    on_prompts(server, lambda http: streaming(itertools.repeat(b" " * 1_000_000), JSON))


@hostile("http", LIMIT)
def sends_an_endless_stream(server):
    on_prompts(server, lambda http: streaming(itertools.repeat(b"data: %s\n\n" % LOG * 1000), EVENTS))


@hostile("http", "none came within")
def drips_its_reply(server):
    on_prompts(server, lambda http: streaming((time.sleep(0.2) or b" " for _ in range(1000)), JSON))


@hostile("http", LIMIT)
def sends_a_body_that_explodes(server):
    bomb = gzip.compress(b" " * 400_000_000, compresslevel=4)
    on_prompts(server, lambda http: Response(200, JSON | {"content-encoding": "gzip"}, bomb))


@hostile("http", "went away")
def resets_connections(server):
    late = after(25)
    server.on_http_request()(lambda: DROP if late() else None)


@hostile("stdio", "pagination/")
@hostile("http", "pagination/")
def has_endless_pages(server):
    numbers = itertools.count()

    @server.on_request("prompts/list")
    def _():
        number = next(numbers)
        page = {"prompts": [{"name": f"prompt-{number}"}], "nextCursor": str(number)}
        return result(page | {"ttlMs": 0, "cacheScope": "public", "resultType": "complete"})


@hostile("http", "input-required/")
def asks_for_ever(server):
    @server.on_request("tools/call")
    def _(request):
        asking = {"resultType": "input_required", "inputRequests": {"again": {"method": "roots/list"}}}
        return result(asking) if request.stateless else None


@hostile("stdio", LIMIT)
@hostile("http", LIMIT)
def nests_a_hundred_thousand_deep(server):
    deep = b'"deep": ' + b"[" * 100_000 + b"]" * 100_000
    server.on_bytes()(lambda data: data.replace(b'"messages"', deep + b', "messages"'))


@hostile("stdio", "tool-schemas/")
@hostile("http", "tool-schemas/")
def has_lone_surrogates(server):
    server.info["name"] = "\ud800"
    schema = {"type": "object", "properties": {"\udfff": {"enum": ["\ud800"]}}, "required": ["\udfff"]}
    server.add_tool("half-\ud83d", {"content": []}, validate=False, description="\udc00", inputSchema=schema)
    server.add_prompt("\ud800", {"messages": []})


@hostile("http", "tools/")
def has_schemas_that_loop_or_backtrack(server):
    doubling = {f"d{n}": {"allOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 2} for n in range(60)} | {"d60": False}
    schemas = {
        "loop": {"$ref": "#"},
        "doubling": {"$ref": "#/$defs/d0", "$defs": doubling},
        "backtracking": {"properties": {"text": {"type": "string", "pattern": "^(?=a)(a+)+$"}}, "required": ["text"]},
    }
    structured = {"content": [], "structuredContent": {"text": "a" * 60 + "!"}}
    for name, schema in schemas.items():
        schema["type"] = "object"
        server.add_tool(name, structured, validate=False, inputSchema=schema, outputSchema=schema)
