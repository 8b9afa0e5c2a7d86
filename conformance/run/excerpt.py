"""Lays out calls for people. It keeps the evidence of a finding, and leaves out what may be private data."""

import json
import re
from collections.abc import Iterator, Mapping
from enum import Enum, auto

from mcp_conformance.jsondata import Json, Object, as_object, brief, dig, type_of
from mcp_conformance.reports.model import Line
from mcp_conformance.reports.text import cut
from mcp_conformance.servers.driver.requests import default_meta
from mcp_conformance.spec.revisions import META_PREFIX
from mcp_conformance.wire.conversation import Call, Http, Message
from mcp_conformance.wire.listings import LISTS
from mcp_conformance.wire.records import End, Party

_EXCHANGES_SHOWN = 5
_MESSAGES_SHOWN = 6
_MEMBERS_SHOWN, _ITEMS_SHOWN = 20, 5
_MESSAGE_LENGTH, _ERROR_LENGTH, _FRAGMENT_LENGTH = 900, 300, 100
_FULL_LENGTH = 1_000_000
# The methods whose messages describe the parties. Any other may carry the user's data.
_PUBLIC = (*LISTS, "initialize", "server/discover", "ping")
# Members that give a message its form. Their values are shown.
_STRUCTURE = {
    *("jsonrpc", "id", "method", "type", "mimeType", "role", "resultType", "cacheScope", "mode", "level", "status"),
    *("progressToken", "requestId", "requested", "supported", META_PREFIX + "subscriptionId"),
}
_OPAQUE = ("structuredContent", "data", "arguments")  # even their keys and numbers may be private
_ROUTINE_HEADERS = {"user-agent", "accept-encoding", "date", "server", "content-length", "connection", "set-cookie"}


class Disclosure(Enum):
    """How much of the messages is shown."""

    ALL = auto()
    PRIVATE_RESULTS = auto()  # the requests are the suite's, and the results may hold the user's data
    PRIVATE_REQUESTS = auto()  # both may, as in the recording of a real host


def excerpt(
    evidence: list[Call | Message],
    finding: str = "",
    disclosure: Disclosure = Disclosure.PRIVATE_RESULTS,
    judged: Party = "server",
) -> list[Line]:
    """Whatever `finding` names or quotes is shown. Of a call, the part that the judged party sent is decisive."""
    writer = _ExcerptWriter(finding, disclosure)
    lines = [Line("note", "Earlier messages are left out.")] if len(evidence) > _EXCHANGES_SHOWN else []
    for record in evidence[-_EXCHANGES_SHOWN:]:
        decisive = record is evidence[-1] or None
        if isinstance(record, Call):
            lines += writer.exchange(record, record if record.sender == judged else record.reply, decisive)
        elif call := record.answers or record.call:
            lines += writer.exchange(call, record, decisive)
        else:
            lines.append(Line(_direction(record), writer.message(record), decisive))
    return lines


class _ExcerptWriter:
    def __init__(self, finding: str, disclosure: Disclosure) -> None:
        self._finding, self._disclosure = finding, disclosure
        self._words = set(re.findall(r"[\w-]+", finding))
        self._shown_meta: Object = {}

    def exchange(self, call: Call, focus: Call | Message | None, decisive: bool | None) -> Iterator[Line]:
        http = call.http
        about_request = focus is not None and focus.sender == call.sender
        head = _head(f"{http.verb} {http.url}", http.sent_headers) if http else ""
        body = self._request(call) or ("" if http else "(an empty line)")
        yield Line(_direction(call), f"{head}\n{body}".strip("\n"), decisive if about_request else None)
        if call.connection.stateless and call.sender == "client" and call.is_request and "_meta" not in call.params:
            yield Line("note", "This request has no _meta.")
        if http and http.status:
            text = _head(f"HTTP {http.status}", http.headers) + self._refusal(call, http)
            yield Line("received", text, None if focus else decisive)
        wanted = [*call.received[:_MESSAGES_SHOWN], *filter(None, [call.reply])]
        wanted += [focus] if isinstance(focus, Message) and not about_request else []
        messages = sorted(dict.fromkeys(wanted), key=lambda message: message.order)
        for message in messages:
            yield Line(_direction(message), self.message(message), decisive if message is focus else None)
        if len(call.received) > len(messages):
            yield Line("note", f"{len(call.received) - len(messages):,} more messages are left out.")
        if not call.reply and call.end and (call.end is not End.COMPLETE or call.end_detail):
            yield Line("note", call.end_detail or call.end, None if focus or call.status else decisive)

    def message(self, message: Message) -> str:
        if self._disclosure is Disclosure.ALL:
            return _decoded(message.raw, _FULL_LENGTH).rstrip("\r\n")
        if not message.data:
            return _decoded(message.raw, _FRAGMENT_LENGTH)
        data, method = _without_server_info(message.data), message.answers.method if message.answers else ""
        if method in LISTS:
            return brief(self._named_items(data, method), _MESSAGE_LENGTH)
        return brief(data if method in _PUBLIC else self._without_bodies(data), _MESSAGE_LENGTH)

    def _request(self, call: Call) -> str:
        if self._disclosure is Disclosure.ALL:
            return _decoded(call.sent, _FULL_LENGTH)
        data = self._without_repeated_meta(call)
        if call.method not in _PUBLIC and (call.sender == "server" or self._disclosure is Disclosure.PRIVATE_REQUESTS):
            return self._outline_request(data) if data else _decoded(call.sent, _FRAGMENT_LENGTH)
        is_exact = data is call.data and not (data and call.well_formed)  # its flaw may be in the bytes
        return _decoded(call.sent, _MESSAGE_LENGTH) if is_exact else brief(data, _MESSAGE_LENGTH)

    def _outline_request(self, request: Json) -> str:
        """The name of a tool or prompt is no private data, and says where to look."""
        shown, name = self._outline(request), dig(request, "params", "name")
        if isinstance(name, str) and dig(shown, "params", "name"):
            shown["params"]["name"] = cut(name, _FRAGMENT_LENGTH)
        return brief(shown, _MESSAGE_LENGTH)

    def _without_repeated_meta(self, call: Call) -> Json:
        """Drops the version, client and capabilities where they are the usual ones or were just shown, unless the
        version header disagrees with them."""
        usual, meta = default_meta(call.connection.revision), as_object(call.params.get("_meta"))
        given = {name: meta[name] for name in usual if name in meta}
        if not given or not call.versions_agree or given not in (usual, self._shown_meta):
            self._shown_meta = given
            return call.data
        rest = {name: value for name, value in meta.items() if name not in given}
        params = {name: value for name, value in call.params.items() if name != "_meta"}
        return call.data | {"params": params | ({"_meta": rest} if rest else {})}

    def _refusal(self, call: Call, http: Http) -> str:
        """The start of a body that holds no message."""
        if call.received or not http.body:
            return ""
        if self._disclosure is Disclosure.ALL:
            return "\n" + _decoded(http.body, _FULL_LENGTH)
        return "" if http.succeeded and call.is_request else "\n" + _decoded(http.body, 2 * _FRAGMENT_LENGTH)

    def _named_items(self, message: Object, method: str) -> Object:
        """Of a list, only the items that the finding names, since they may come long after the cut."""
        kind = LISTS[method]
        items = dig(message, "result", kind.key)
        items = items if isinstance(items, list) else []
        named = [item for item in items if self._is_named(dig(item, kind.name))][:_ITEMS_SHOWN]
        if not named or len(named) == len(items):
            return message
        shown = [*named, f"<{len(items) - len(named):,} more>"]
        return message | {"result": message["result"] | {kind.key: shown}}

    def _without_bodies(self, message: Object) -> Object:
        shown: Object = self._outline(message)
        if isinstance(error := message.get("error"), dict):
            shown["error"] = self._outline(error)  # it may be among the members that were cut off
            said = error.get("message")
            shown["error"] |= {"message": cut(said, _ERROR_LENGTH)} if isinstance(said, str) else {}
            shown["error"] |= {"data": self._outline(error["data"])} if "data" in error else {}
        said, block = (dig(each, "result", "content", 0) for each in (message, shown))
        if dig(message, "result", "isError") is True and isinstance(dig(said, "text"), str) and block:
            block["text"] = cut(said["text"], _ERROR_LENGTH)
        return shown

    def _outline(self, value: Json, key: str = "", *, opaque: bool = False) -> Json:
        opaque = opaque or key in _OPAQUE
        if isinstance(value, dict):
            names = [name for name in value if not opaque or self._is_named(name)][:_MEMBERS_SHOWN]
            shown = {name: self._outline(value[name], name, opaque=opaque) for name in names}
            return shown | ({"…": f"<{len(value) - len(names):,} left out>"} if len(names) < len(value) else {})
        if isinstance(value, list):
            shown_items = [self._outline(item, key, opaque=opaque) for item in value[:_ITEMS_SHOWN]]
            return shown_items + ["…"] * (len(value) > _ITEMS_SHOWN)
        if isinstance(value, str):
            is_public = (key in _STRUCTURE and not opaque) or json.dumps(value, ensure_ascii=False) in self._finding
            is_public |= key in ("name", "uri") and self._is_named(value)
            return cut(value, _FRAGMENT_LENGTH) if is_public else f"<{len(value)} characters>"
        is_private = opaque and type(value) in (int, float) and str(value) not in self._words
        return f"<{type_of(value)}>" if is_private else value

    def _is_named(self, name: Json) -> bool:
        if not isinstance(name, str) or not name:
            return False
        return name in self._words if re.fullmatch(r"[\w-]+", name) else name in self._finding


def _direction(record: Call | Message) -> str:
    """As the client sees it."""
    return "sent" if record.sender == "client" else "received"


def _without_server_info(message: Object) -> Object:
    """Every stateless result repeats it."""
    meta = as_object(dig(message, "result", "_meta"))
    info = meta.get(META_PREFIX + "serverInfo")
    if len(meta) != 1 or not all(isinstance(dig(info, key), str) for key in ("name", "version")):
        return message
    return message | {"result": {name: value for name, value in message["result"].items() if name != "_meta"}}


def _head(first_line: str, headers: Mapping[str, str]) -> str:
    shown = (f"{name}: {cut(value, 200)}" for name, value in headers.items() if name.lower() not in _ROUTINE_HEADERS)
    return "\n".join([first_line, *list(shown)[:30]])


def _decoded(body: bytes, limit: int) -> str:
    return cut(body[: 4 * limit + 4].decode(errors="backslashreplace"), limit)
