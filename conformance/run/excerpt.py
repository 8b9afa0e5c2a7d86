"""Lays out a call for people, leaving out the bodies of tool results, prompts and resources."""

from collections.abc import Iterator, Mapping

from mcp_conformance.jsondata import Json, Object, brief
from mcp_conformance.reports.model import Line
from mcp_conformance.spec.revisions import META_PREFIX
from mcp_conformance.wire.conversation import Call, Http, Message
from mcp_conformance.wire.listings import LISTS
from mcp_conformance.wire.records import End

_EXCHANGES_SHOWN = 5
_FRAMES_SHOWN = 6
_MESSAGE_LENGTH = 900
_FRAGMENT_LENGTH = 100
# The methods whose results describe the server. Any other may carry the user's data.
_PUBLIC = (*LISTS, "initialize", "server/discover", "ping")
# Members that give a message its form. Their values are shown.
_STRUCTURE = {
    *("jsonrpc", "id", "method", "type", "mimeType", "role", "resultType", "cacheScope", "mode", "level", "status"),
    *("progressToken", "requestId", "requested", "supported", META_PREFIX + "subscriptionId"),
}
_OPAQUE = ("structuredContent", "data")
_DULL_HEADERS = {"user-agent", "accept-encoding", "date", "server", "content-length", "connection", "set-cookie"}


def excerpt(evidence: list[Call | Message]) -> list[Line]:
    lines = [Line("note", "Earlier messages are left out.")] if len(evidence) > _EXCHANGES_SHOWN else []
    for record in evidence[-_EXCHANGES_SHOWN:]:
        if isinstance(record, Call):
            lines += _exchange(record, None)
        elif call := record.answers or record.call:
            lines += _exchange(call, record)
        else:
            lines.append(Line("received", _frame(record)))
    return lines


def _exchange(call: Call, focus: Message | None) -> Iterator[Line]:
    http = call.http
    sent = _cut(call.sent.decode(errors="backslashreplace"), _MESSAGE_LENGTH) or ("" if http else "(an empty line)")
    head = _head(f"{http.verb} {http.url}", http.sent_headers) if http else ""
    yield Line("sent", f"{head}\n{sent}".strip("\n"))
    if http and http.status:
        yield Line("received", _head(f"HTTP {http.status}", http.headers) + _refusal(call, http))
    wanted = [*call.received[:_FRAMES_SHOWN], *filter(None, [focus, call.reply])]
    messages = sorted(dict.fromkeys(wanted), key=lambda message: message.order)
    yield from (Line("received", _frame(message)) for message in messages)
    if len(call.received) > len(messages):
        yield Line("note", f"{len(call.received) - len(messages):,} more messages are left out.")
    if not call.reply and call.end and (call.end is not End.COMPLETE or call.end_detail):
        yield Line("note", call.end_detail or call.end)


def _head(first_line: str, headers: Mapping[str, str]) -> str:
    shown = (f"{name}: {_cut(value, 200)}" for name, value in headers.items() if name.lower() not in _DULL_HEADERS)
    return "\n".join([first_line, *list(shown)[:30]])


def _refusal(call: Call, http: Http) -> str:
    """The start of a body that holds no message."""
    if call.received or not http.body or (http.succeeded and call.is_request):
        return ""
    return "\n" + _cut(http.body[:1000].decode(errors="replace"), 2 * _FRAGMENT_LENGTH)


def _frame(message: Message) -> str:
    if not message.data:
        return _cut(message.raw[:1000].decode(errors="backslashreplace"), _FRAGMENT_LENGTH)
    public = message.answers and message.answers.method in _PUBLIC
    return brief(message.data if public else _without_bodies(message.data), _MESSAGE_LENGTH)


def _without_bodies(message: Object) -> Object:
    shown: Object = _outline(message, "")
    if isinstance(error := message.get("error"), dict):
        shown["error"] = _outline(error, "")  # it may be among the members that were cut off
        said = error.get("message")
        shown["error"] |= {"message": _cut(said, _FRAGMENT_LENGTH)} if isinstance(said, str) else {}
        shown["error"] |= {"data": _outline(error["data"], "")} if "data" in error else {}
    return shown


def _outline(value: Json, key: str) -> Json:
    if key in _OPAQUE and not isinstance(value, str):
        return "<left out>"
    if isinstance(value, dict):
        return {name: _outline(item, name) for name, item in list(value.items())[:20]}
    if isinstance(value, list):
        return [_outline(item, key) for item in value[:5]] + ["…"] * (len(value) > 5)
    if isinstance(value, str):
        return _cut(value, _FRAGMENT_LENGTH) if key in _STRUCTURE else f"<{len(value)} characters>"
    return value


def _cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[:limit] + "…"
