"""What any message may carry beside its payload: `_meta`, extensions, icons and annotations."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from mcp_conformance.jsondata import Json, Object, as_object, brief, dig, objects
from mcp_conformance.rules.common.shapes import in_revision, violation_at
from mcp_conformance.rules.rule import Findings, Violation, rule
from mcp_conformance.rules.traffic import Traffic, cached
from mcp_conformance.schemas.walk import Path
from mcp_conformance.spec.notation import catalog
from mcp_conformance.spec.revisions import META_PREFIX
from mcp_conformance.wire.conversation import Message
from mcp_conformance.wire.listings import without_repeated_pages

# Members whose content belongs to a tool, a user or an extension, where a key called `_meta` or `icons` means nothing.
_OPAQUE = {
    *("structuredContent", "inputSchema", "outputSchema", "requestedSchema", "input", "metadata", "data"),
    *("arguments", "capabilities", "annotations", "_meta"),
}
_NAMES = re.compile(rb'"(?:_meta|icons|lastModified)"')
_LABEL = "[A-Za-z](?:[A-Za-z0-9-]*[A-Za-z0-9])?"
_KEY = re.compile(rf"(?P<prefix>{_LABEL}(?:\.{_LABEL})*/)?(?:[A-Za-z0-9](?:[A-Za-z0-9._-]*[A-Za-z0-9])?)?")
_RESERVED = re.compile(r"[^./]+\.(modelcontextprotocol|mcp)[./]")
_RESERVED_IN_2025_06_18 = re.compile(r"([^./]+\.)*(modelcontextprotocol|mcp)\.[^./]+/")
_DEFINED_NAMES = (
    *("serverInfo", "subscriptionId", "related-task", "model-immediate-response", "tasks", "ui"),
    *("protocolVersion", "clientInfo", "clientCapabilities", "logLevel"),
)
_DEFINED_KEYS = {META_PREFIX + name for name in _DEFINED_NAMES}
_FORWARD_DOMAIN = re.compile(r"(?!(com|org|net|edu|gov|dev|app|[a-z]{2})\.)([^./]+\.)+(com|org|net|io)/")
_TRACE_FORMATS = {
    "traceparent": r"(?!ff|00-.{53})[0-9a-f]{2}-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}(-.*)?",
    "tracestate": r"([ \t]*+([a-z0-9][a-z0-9_*/@-]*+=[ -+\--<>-~]++)?[ \t]*+(,|\Z))*+",
    "baggage": r"([ \t]*+[\w!#$%&'*+.^`|~-]++[ \t]*+=[ -+\--~\t]*+(,|\Z))*+",
}
_TIMESTAMP = re.compile(r"\d{4}-?\d\d-?\d\d([Tt ]\d\d(:?\d\d){0,2}([.,]\d+)?([Zz]|[+-]\d\d(:?\d\d)?)?)?")


@dataclass(slots=True)
class Member:
    message: Message
    path: Path
    value: Json

    def violation(self, text: str, *inside: str | int) -> Violation:
        return violation_at(self.message, (*self.path, *inside), text)


def _find(value: Object, path: Path) -> Iterator[tuple[Path, Json]]:
    """Each `_meta`, `icons` and `annotations/lastModified`, however deep."""
    has_free_keys = path[-1:] in (("inputRequests",), ("inputResponses",))
    for key, member in value.items():
        if key in ("_meta", "icons") and not has_free_keys:
            yield (*path, key), member
        if key == "annotations" and dig(member, "lastModified"):
            yield (*path, key, "lastModified"), member["lastModified"]
        elif key == "_meta":
            for info in (META_PREFIX + "serverInfo", META_PREFIX + "clientInfo"):
                yield from _find(as_object(dig(member, info)), (*path, key, info))
        elif key in _OPAQUE or (key == "content" and "action" in value):
            continue
        elif isinstance(member, dict):
            yield from _find(member, (*path, key))
        elif isinstance(member, list):
            for index, item in enumerate(member):
                yield from _find(as_object(item), (*path, key, index))


@cached
def _all_members(traffic: Traffic) -> list[Member]:
    messages = (message for message in without_repeated_pages(traffic.messages) if _NAMES.search(message.raw))
    return [Member(message, *found) for message in messages for found in _find(message.data, ())]


def _members(name: str) -> Callable[[Traffic], list[Member]]:
    return lambda traffic: [member for member in _all_members(traffic) if member.path[-1] == name]


def _own_entries(meta: Member) -> Object:
    """Leaves out what was only echoed."""
    cause = meta.message.answers or meta.message.call
    sent = as_object(cause.params.get("_meta")) if cause and cause.sender != meta.message.sender else {}
    return {key: value for key, value in as_object(meta.value).items() if key not in sent or sent[key] != value}


_metas, _NO_META = _members("_meta"), "no _meta was sent"
_icons, _NO_ICONS = _members("icons"), "no icons were sent"


@rule(
    "messages/meta-keys",
    checks="messages.meta-key",
    over=_metas,
    absent=_NO_META,
    single_message=True,
    client_checks="client.messages.meta-key",
)
def meta_keys(meta: Member, traffic: Traffic) -> Findings:
    """_meta keys are well formed."""
    for key in _own_entries(meta):
        if not _KEY.fullmatch(key):
            yield meta.violation(f"has the malformed key {brief(key)}")


@rule("messages/meta-reserved", over=_metas, absent=_NO_META, client_checks="client.messages.meta-reserved")
def meta_reserved(meta: Member, traffic: Traffic) -> Findings:
    """No _meta key is invented under a reserved prefix."""
    reserved = _RESERVED_IN_2025_06_18 if traffic.revision == "2025-06-18" else _RESERVED
    for key in sorted(_own_entries(meta).keys() - _DEFINED_KEYS):
        if reserved.match(key) and not (key.startswith(META_PREFIX) and _may_have_unknown_extension(traffic)):
            yield meta.violation(f"has the key {brief(key)}, whose prefix is reserved for the protocol")


def _may_have_unknown_extension(traffic: Traffic) -> bool:
    """An official extension that the suite does not know may define any key under the protocol's prefix."""
    unknown = _extensions(traffic.profile.capabilities).keys() - _DEFINED_KEYS
    return not traffic.profile.introduction or any(name.startswith(META_PREFIX) for name in unknown)


@rule("messages/meta-reverse-dns", over=_metas, absent=_NO_META, client_checks="client.messages.meta-reverse-dns")
def meta_reverse_dns(meta: Member, traffic: Traffic) -> Findings:
    """_meta prefixes name domains in reverse."""
    for key in _own_entries(meta):
        if _FORWARD_DOMAIN.match(key):
            yield meta.violation(f"has the key {brief(key)}, whose domain is not reversed")


@rule(
    "messages/trace-context",
    over=lambda traffic: [meta for meta in _metas(traffic) if as_object(meta.value).keys() & _TRACE_FORMATS.keys()],
    absent="no trace context was sent",
    client_checks="client.messages.trace-context",
)
def trace_context(meta: Member, traffic: Traffic) -> Findings:
    """Trace context has its W3C formats."""
    for key, value in _own_entries(meta).items():
        if key in _TRACE_FORMATS and not (isinstance(value, str) and re.fullmatch(_TRACE_FORMATS[key], value)):
            yield meta.violation("is not in its W3C format", key)


def _extensions(capabilities: Json) -> Object:
    return as_object(dig(capabilities, "extensions"))


def _declared_extensions(message: Message) -> Object:
    is_discovery = message.answers and message.answers.method == "server/discover"
    return _extensions(
        dig(message.data, "result", "capabilities") if is_discovery else message.meta("clientCapabilities")
    )


@rule(
    "messages/extension-keys",
    checks="messages.extension-key",
    over=lambda traffic: list(filter(_declared_extensions, traffic.messages)),
    absent="no extension is declared",
    client_checks="client.messages.extension-key",
)
def extension_keys(message: Message, traffic: Traffic) -> Findings:
    """Extensions have well-formed identifiers with a prefix."""
    for name in _declared_extensions(message):
        if not (parts := _KEY.fullmatch(name)):
            yield f"the extension {brief(name)} has a malformed identifier"
        elif not parts["prefix"]:
            yield f"the extension {brief(name)} has no prefix"


@rule(
    "messages/extension-fallback",
    over=lambda traffic: [message for message in in_revision(traffic.responses) if message.answers],
)
def extension_fallback(message: Message, traffic: Traffic) -> Findings:
    """An extension's kind of result comes only where both sides declared one."""
    assert message.answers
    result_type = dig(message.data, "result", "resultType")
    if result_type == "input_required" or result_type not in list(catalog(traffic.revision)["resultTypes"]):
        return
    declared = _extensions(message.answers.meta("clientCapabilities"))
    # A stateless client need not ask what the server declares.
    offered = _extensions(traffic.profile.capabilities) if traffic.profile.introduction else declared
    if not declared.keys() & offered.keys():
        yield f"resultType is {brief(result_type)}, but the request and the server share no extension"


@rule("messages/icon-scheme", over=_icons, absent=_NO_ICONS, single_message=True)
def icon_scheme(icons: Member, traffic: Traffic) -> Findings:
    """Icons use https or data."""
    for index, icon in enumerate(objects(icons.value)):
        scheme = re.match("([A-Za-z][A-Za-z0-9+.-]*):", str(icon.get("src")))
        if scheme and scheme[1].lower() not in ("https", "data"):
            yield icons.violation(f"has the scheme {brief(scheme[1], 20)}, which clients refuse", index, "src")


@rule("messages/icon-sizes", over=_icons, absent=_NO_ICONS, single_message=True)
def icon_sizes(icons: Member, traffic: Traffic) -> Findings:
    """Icon sizes are WxH or any."""
    for index, icon in enumerate(objects(icons.value)):
        if not isinstance(icon.get("sizes"), list):
            continue
        for size in icon["sizes"]:
            if isinstance(size, str) and not re.fullmatch("[0-9]+x[0-9]+|any", size, re.IGNORECASE):
                yield icons.violation(f"holds {brief(size, 20)}", index, "sizes")


@rule("messages/last-modified", over=_members("lastModified"), absent="no lastModified was sent", single_message=True)
def last_modified(timestamp: Member, traffic: Traffic) -> Findings:
    """lastModified is an ISO 8601 timestamp."""
    if isinstance(timestamp.value, str) and not _TIMESTAMP.fullmatch(timestamp.value):
        yield timestamp.violation("is not an ISO 8601 timestamp")
