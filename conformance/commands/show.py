"""`mcp-conformance show`: a recording as a conversation that people can read."""

import json
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from mcp_conformance.reports.text import cut, plural, printable
from mcp_conformance.wire import recorded
from mcp_conformance.wire.conversation import Call, Connection, Message, label_of
from mcp_conformance.wire.records import SIDE, End

_LENGTH = 160
_ARROWS = {"client": "->", "server": "<-"}

TimedLine = tuple[float, str]


def show(path: Path, *, full: bool) -> str:
    sections = [
        "\n".join(_section(each.name, connection, full))
        for each in recorded.read(path)
        for connection in each.recording.connections
        if connection.calls or connection.from_server or connection.log
    ]
    return "\n\n".join(sections) or f"{printable(str(path))} holds no messages"


def _section(name: str, connection: Connection, full: bool) -> Iterator[str]:
    lines = sorted(_lines(connection, full), key=lambda line: line[0])
    started = lines[0][0]
    facts = [
        f"{connection.client_name} -> {name}" if connection.client_name else name,
        "other HTTP requests" if connection.transport == SIDE else connection.transport,
        connection.revision,
        "start not recorded" if connection.joined else "",
        plural(len(connection.from_client) + len(connection.from_server), "message"),
        f"{datetime.fromtimestamp(started):%Y-%m-%d %H:%M:%S}",
    ]
    yield _one_line("== " + ", ".join(filter(None, facts)))
    for time, text in lines:
        line = _one_line(text)
        yield f"{time - started:9.3f}  {line if full else cut(line, _LENGTH)}"


def _lines(connection: Connection, full: bool) -> Iterator[TimedLine]:
    """Lines with equal times keep this order."""
    for call in connection.calls:
        yield from _http_lines(call, full)
    for message in connection.from_client + connection.from_server:
        yield message.time, f"{_ARROWS[message.sender]} {_described(message, full)}"
    for record in connection.log:
        yield from ((record.time, f"   stderr: {line}") for line in _text(record.body).splitlines())
    for call in connection.calls:
        if call.http and call.end not in (None, End.COMPLETE) and not call.reply:
            yield min(call.http.ended, connection.ended), f"   {call.label}: {call.end_detail or call.end}"
    if connection.end:
        yield connection.ended, f"   end: {connection.end_detail or connection.end}"


def _http_lines(call: Call, full: bool) -> Iterator[TimedLine]:
    """Without `full`, only what the messages do not show."""
    if not (http := call.http):
        return
    if full or not call.method:
        yield call.started, f"-> {http.verb} {http.url}" + (f" {dict(http.sent_headers)}" if full else "")
    for head in http.responses:
        if full or not call.method or head.status >= 300:
            body = "" if call.received or http.streamed or head is not http.responses[-1] else _text(http.body)
            details = f" {dict(head.headers)}" if full else ""
            yield head.time, f"<- HTTP {head.status} for {call.label}{details} {body}"


def _described(message: Message, full: bool) -> str:
    data = message.data
    if not data:
        return _text(message.raw) or "(an empty line)"
    number = f" #{json.dumps(message.id)}" if "id" in data else ""
    origin = message.call.origin if message.sender == "client" and message.call else ""
    if not message.is_response:
        head = label_of(data) + number + (f" [{origin}]" if origin else "")
        body = {key: value for key, value in message.params.items() if key not in ("_meta", "name", "uri")}
    else:
        request, kind = message.answers, "error" if "error" in data else "result"
        head = f"{kind}{number}" + (
            f" of {request.label}, {(message.time - request.started) * 1000:,.0f} ms" if request else ""
        )
        body = data.get(kind, {})
        body = {key: value for key, value in body.items() if key != "_meta"} if isinstance(body, dict) else body
    if full or message.defects:
        return f"{head}: {_text(message.raw)}"
    return f"{head}: {json.dumps(body, ensure_ascii=False)}" if body != {} else head


def _text(raw: bytes) -> str:
    return raw.decode(errors="backslashreplace").strip()


def _one_line(text: str) -> str:
    return printable(text.replace("\r", "\\r")).replace("\n", "\\n").rstrip()
