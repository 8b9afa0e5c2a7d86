"""The reference server with hooks on its messages. harness.py describes them."""

import base64
import json
import os
import sys
import threading
import time
from collections import defaultdict
from contextlib import contextmanager
from functools import partialmethod

from mcp_conformance.jsondata import dig
from mcp_conformance.reference import features
from mcp_conformance.reference.protocol import UNREADABLE
from mcp_conformance.reference.server import Server, Subject

DROP = object()
HANG = object()
LISTS = ("tools", "prompts", "resources", "resourceTemplates")


class Answer(dict):
    """A reply that still needs its envelope."""


def result(value):
    return Answer(result=value)


def error(code, message="Planted error", data=None):
    return Answer(error={"code": code, "message": message} | ({} if data is None else {"data": data}))


def Response(status, headers=None, body=b""):
    from mcp_conformance.reference import web  # slow to import, and stdio never needs it

    return web.Response(status, dict(headers or {}), body)


def keep_open(response):
    def endless(events):
        yield from events
        while True:
            time.sleep(0.05)
            yield b""

    if response.events:
        response.events = endless(response.events)


def copy(value):
    return value if value is UNREADABLE else json.loads(json.dumps(value))


class Request(dict):
    def __init__(self, call):
        super().__init__(call.message if isinstance(call.message, dict) else {})
        self.call = call
        self.original = copy(call.message)
        self.http = getattr(getattr(call.outlet, "outer", call.outlet), "request", None)
        self.connection_state = call.server.states[self.http.connection if self.http else None]
        self.session_state = call.server.states[call.session]
        self.after = []

    def __getattr__(self, name):
        return getattr(self.call, name)

    @property
    def name(self):
        return self.params.get("name", self.params.get("uri"))

    def emit(self, message):
        self.call.outlet.send(copy(message))

    def emit_after(self, message):
        self.after.append(copy(message))

    def push(self, message):
        self.call.session.push(copy(message))


class PlantedTool(Subject):
    """Its schema may use any keyword, so a full validator judges its arguments."""

    def argument_problem(self, arguments):
        import jsonschema_rs

        try:
            validator = jsonschema_rs.validator_for(self.definition["inputSchema"], offline=True)
            return None if validator.is_valid(arguments) else "The arguments do not fit the schema"
        except Exception:  # the schema is broken on purpose
            return None


class PlantedServer(Server):
    def __init__(self, plant, speaks, mistakes):
        super().__init__(speaks)
        features.install(self)
        self.hooks = defaultdict(list)
        self.states = defaultdict(dict)
        self.always_stream = False
        self.host, self.keep_alive_seconds, self.connection_class = "127.0.0.1", 15, None
        self.mistakes = mistakes
        self.stop = os._exit
        if plant:
            with self.noting_mistakes():
                plant(self)

    def _on(self, kind, *names):
        if not all(isinstance(name, str) for name in names):
            raise TypeError(f"write @server.on_{kind}(), with its brackets")

        def register(hook):
            self.hooks[kind].append((names, hook))
            return hook

        return register

    on_request = partialmethod(_on, "request")
    on_reply = partialmethod(_on, "reply")
    on_result = partialmethod(_on, "result")
    on_listed = partialmethod(_on, "listed")
    on_send = partialmethod(_on, "send")
    on_bytes = partialmethod(_on, "bytes")
    on_line = partialmethod(_on, "line")
    on_start = partialmethod(_on, "start")
    on_eof = partialmethod(_on, "eof")
    on_http_request = partialmethod(_on, "http_request")
    on_http_response = partialmethod(_on, "http_response")

    def add_tool(self, name, run=None, *, validate=True, **definition):
        defaults = {
            "name": name,
            "description": "A planted tool.",
            "inputSchema": {"type": "object", "properties": {}, "additionalProperties": False},
            "annotations": {"readOnlyHint": True, "openWorldHint": False},
        }
        run = run or {"content": [{"type": "text", "text": "Planted."}]}
        self.tools[name] = PlantedTool(*_subject(defaults | definition, run))
        if not validate:
            self.tools[name].argument_problem = lambda arguments: None

    def add_prompt(self, name, run=None, **definition):
        run = run or {"messages": [{"role": "user", "content": {"type": "text", "text": "Planted."}}]}
        self.prompts[name] = Subject(*_subject({"name": name, "description": "A planted prompt."} | definition, run))

    def add_resource(self, uri, run=None, **definition):
        run = run or {"contents": [{"uri": uri, "mimeType": "text/plain", "text": "Planted."}]}
        self.resources[uri] = Subject(*_subject({"uri": uri, "name": "planted"} | definition, run))

    def tool(self, name):
        return self.tools[name].definition

    def write(self, data):
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()

    def later(self, seconds, function):
        timer = threading.Timer(seconds, self.noting_mistakes()(function))
        timer.daemon = True
        timer.start()

    def crash(self, status=1):
        self.stop(status)

    @contextmanager
    def noting_mistakes(self):
        """A broken plant must not pass for a fault that the suite caught."""
        try:
            yield
        except Exception:
            import traceback

            if self.mistakes.parent.exists():
                with self.mistakes.open("a", encoding="utf-8") as file:
                    traceback.print_exc(file=file)

    def apply(self, kind, value, context=None, names=()):
        """What the hooks of one kind make of a value."""
        for wanted, hook in self.hooks[kind]:
            if wanted and not any(name in wanted for name in names):
                continue
            with self.noting_mistakes():
                returned = hook(*(value, context)[: hook.__code__.co_argcount - len(hook.__defaults__ or ())])
                value = value if returned is None else returned
            if _is_final(value) or (kind == "http_request" and hasattr(value, "status")):
                break
        return value

    def receive(self, call):
        call.request = request = Request(call)
        outcome = None
        if isinstance(call.message, dict) and self.hooks["request"]:
            call.message = request
            with _headers_following(request):
                outcome = self.apply("request", request, names=[call.method])
                if outcome is not request and not _is_final(outcome):
                    replacement = copy(outcome)
                    request.clear()
                    request.update(replacement)
        if isinstance(outcome, Answer):
            self.reply(call, self._enveloped(call, outcome))
        elif outcome is DROP:
            call.finish()
        elif outcome is not HANG:
            super().receive(call)

    def send(self, cause, message, deliver):
        message = self.apply("send", copy(message), cause.request, [message["method"]])
        if message is not DROP:
            deliver(message)

    def reply(self, call, reply):
        if call.finished.is_set():
            return
        request = call.request
        methods = [dig(request.original, "method")]
        reply = copy(reply)
        if "result" in reply:
            self._list(reply["result"], request)
            outcome = self.apply("result", reply["result"], request, methods)
            reply = self._enveloped(call, outcome) if _is_final(outcome) else reply | {"result": outcome}
        if not _is_final(reply):
            reply = self._enveloped(call, self.apply("reply", reply, request, methods))
        if reply is not HANG:
            call.finish(*([] if reply is DROP else [reply]), *request.after)

    def _list(self, page, request):
        for key in LISTS:
            if self.hooks["listed"] and request.method.endswith("/list") and key in page:
                entries = [self.apply("listed", entry, request, _names_of(entry)) for entry in page[key]]
                page[key] = [entry for entry in entries if entry is not DROP]

    def _enveloped(self, call, outcome):
        if not isinstance(outcome, Answer):
            return outcome
        if isinstance(outcome.get("result"), dict):
            return self.result_reply(call, outcome["result"])
        return {"jsonrpc": "2.0", "id": call.id} | outcome


def _is_final(outcome):
    return outcome is DROP or outcome is HANG or isinstance(outcome, Answer)


def _names_of(entry):
    return [dig(entry, key) for key in ("name", "uri", "uriTemplate")]


def _subject(definition, run):
    present = {key: value for key, value in definition.items() if value is not None}
    return copy(present), run if callable(run) else lambda call: copy(run)


@contextmanager
def _headers_following(request):
    if request.http is None:
        yield
        return
    from mcp_conformance.reference.headers import REQUIRED, agrees, mirrored

    headers = request.http.headers
    before = mirrored(request.call)
    yield
    for name, value in mirrored(request.call).items():
        if value != before.get(name) and agrees(name, headers.get(name), before.get(name)):
            headers.pop(name, None)
            if value is not None:
                text = value if isinstance(value, str) else json.dumps(value)
                wrapped = f"=?base64?{base64.b64encode(text.encode(errors='replace')).decode()}?="
                headers[name] = text if name in REQUIRED else wrapped
