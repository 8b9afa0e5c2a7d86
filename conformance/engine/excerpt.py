"""Lays out an exchange for people, leaving out the bodies of tool results, prompts and resources."""

from collections.abc import Iterator

from mcp_conformance.client.listings import LISTS
from mcp_conformance.jsondata import Json, Object, brief
from mcp_conformance.reports.model import Line
from mcp_conformance.spec.revisions import META_PREFIX
from mcp_conformance.transports.record import End, Exchange, Frame, Http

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


def excerpt(evidence: list[Exchange | Frame]) -> list[Line]:
    lines = [Line("note", "Earlier messages are left out.")] if len(evidence) > _EXCHANGES_SHOWN else []
    for record in evidence[-_EXCHANGES_SHOWN:]:
        if isinstance(record, Exchange):
            lines += _exchange(record, None)
        elif exchange := record.answers or record.exchange:
            lines += _exchange(exchange, record)
        else:
            lines.append(Line("received", _frame(record)))
    return lines


def _exchange(exchange: Exchange, focus: Frame | None) -> Iterator[Line]:
    http = exchange.http
    sent = _cut(exchange.sent.decode(errors="backslashreplace"), _MESSAGE_LENGTH) or ("" if http else "(an empty line)")
    head = _head(f"{http.verb} {http.url}", http.sent_headers) if http else ""
    yield Line("sent", f"{head}\n{sent}".strip("\n"))
    if http and http.status:
        yield Line("received", _head(f"HTTP {http.status}", http.headers) + _refusal(exchange, http))
    wanted = [*exchange.frames[:_FRAMES_SHOWN], *filter(None, [focus, exchange.reply])]
    frames = sorted(dict.fromkeys(wanted), key=lambda frame: frame.order)
    yield from (Line("received", _frame(frame)) for frame in frames)
    if len(exchange.frames) > len(frames):
        yield Line("note", f"{len(exchange.frames) - len(frames):,} more messages are left out.")
    if not exchange.reply and exchange.end and (exchange.end is not End.COMPLETE or exchange.end_detail):
        yield Line("note", exchange.end_detail or exchange.end)


def _head(first_line: str, headers: dict[str, str]) -> str:
    shown = (f"{name}: {_cut(value, 200)}" for name, value in headers.items() if name.lower() not in _DULL_HEADERS)
    return "\n".join([first_line, *list(shown)[:30]])


def _refusal(exchange: Exchange, http: Http) -> str:
    """The start of a body that holds no message."""
    if exchange.frames or not http.body or (http.succeeded and exchange.is_request):
        return ""
    return "\n" + _cut(http.body[:1000].decode(errors="replace"), 2 * _FRAGMENT_LENGTH)


def _frame(frame: Frame) -> str:
    if not frame.message:
        return _cut(frame.raw[:1000].decode(errors="backslashreplace"), _FRAGMENT_LENGTH)
    public = frame.answers and frame.answers.method in _PUBLIC
    return brief(frame.message if public else _without_bodies(frame.message), _MESSAGE_LENGTH)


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
