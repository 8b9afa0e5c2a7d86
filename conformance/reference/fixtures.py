"""The subjects of fixtures.json. An entry has a fixed `result`, or names the function here that will `run`."""

import json
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from mcp_conformance.jsondata import Json, Object
from mcp_conformance.reference.calls import Call
from mcp_conformance.reference.server import Server, Subject
from mcp_conformance.reference.subjects import text_result
from mcp_conformance.reference.subscriptions import announce_list, announce_update

WATCHED = "test://watched-resource"
STEP_SECONDS = 0.002
URI = re.compile(r"[a-z][a-z0-9+.-]*:([\w.~:/?@!$&'()*+,;=-]|%[0-9a-f]{2})+", re.ASCII | re.IGNORECASE)


def install(server: Server) -> None:
    load(
        server,
        "fixtures.json",
        [add, report_progress, write_logs, reconnect, wait, change_list, change_resources, embed],
    )


def load(server: Server, file: str, handlers: list[Callable[..., Object]]) -> None:
    """A handler gets the call, and the members of its entry's `with` as keywords."""
    by_name = {handler.__name__: handler for handler in handlers}
    for table, entries in json.loads(Path(__file__).with_name(file).read_bytes()).items():
        for entry in entries:
            if "run" in entry:
                run = partial(by_name[entry.pop("run")], **entry.pop("with", {}))
            else:
                run = partial(fixed, result=entry.pop("result"))
            if table == "tools":
                entry.setdefault("inputSchema", {"type": "object", "properties": {}, "additionalProperties": False})
            key = entry.get("uri") or entry.get("uriTemplate") or entry["name"]
            getattr(server, table)[key] = Subject(entry, run)


def fixed(call: Call, result: Object) -> Object:
    """The result, with <name> replaced by the argument of that name, and <uri> by the URI that is read."""
    values = call.arguments | {"uri": call.params.get("uri")}

    def fill(value: Json) -> Json:
        if isinstance(value, dict):
            return {key: fill(member) for key, member in value.items()}
        if isinstance(value, list):
            return [fill(item) for item in value]
        if isinstance(value, str):
            return re.sub(r"<(\w+)>", lambda name: str(values.get(name[1], name[0])), value)
        return value

    return dict(fill(result))


def add(call: Call) -> Object:
    structured = {"result": call.arguments["a"] + call.arguments["b"]}
    return text_result(json.dumps(structured)) | {"structuredContent": structured}


def report_progress(call: Call) -> Object:
    for progress in (0, 50, 100):
        call.progress(progress, 100)
        call.pause(STEP_SECONDS)
    return text_result("Reported progress.")


def write_logs(call: Call) -> Object:
    for level in ("debug", "info", "notice", "warning", "error"):
        call.log(level, f"A message at level {level}.")
    return text_result("Logged.")


def reconnect(call: Call) -> Object:
    call.outlet.interrupt()
    return text_result("Delivered.")


def wait(call: Call) -> Object:
    call.progress(0, 1)
    call.pause(call.arguments.get("seconds", 0.2))
    call.progress(1, 1)
    return text_result("Waited.")


def change_list(call: Call, kind: str) -> Object:
    announce_list(call, kind)
    return text_result("Announced.")


def change_resources(call: Call) -> Object:
    contents = [{"uri": WATCHED, "mimeType": "text/plain", "text": f"Changed by request {call.id}."}]
    call.server.resources[WATCHED].run = lambda _: {"contents": contents}
    announce_update(call, WATCHED)
    announce_list(call, "resources")
    return text_result("Announced.")


def embed(call: Call) -> Object:
    uri = call.arguments["resourceUri"]
    if not URI.fullmatch(uri):  # a prompt cannot declare a format, so any text has to do
        uri = "test://example-resource"
    resource = {"uri": uri, "mimeType": "text/plain", "text": "Embedded text."}
    return {"messages": [{"role": "user", "content": {"type": "resource", "resource": resource}}]}
