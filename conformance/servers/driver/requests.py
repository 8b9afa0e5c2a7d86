"""Builds what the suite sends: the envelope, `_meta` and the headers that mirror the body, each open to override."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field

from mcp_conformance import __version__
from mcp_conformance.jsondata import OMIT, Json, Object, overlay
from mcp_conformance.spec.revisions import META_PREFIX, is_stateless
from mcp_conformance.wire.conversation import Connection
from mcp_conformance.wire.mirroring import mirrored_headers

CLIENT_INFO = {"name": "pytest-mcp-conformance", "version": __version__}
META_FIELDS = ("protocolVersion", "clientInfo", "clientCapabilities", "logLevel")


@dataclass(frozen=True)
class Request:
    """`meta`, `envelope` and `headers` are laid over the defaults; the value OMIT removes one."""

    method: str = ""
    params: Json = None
    notification: bool = False
    meta: Json = field(default_factory=dict)
    envelope: Object = field(default_factory=dict)
    headers: Object = field(default_factory=dict)
    raw: bytes | None = None  # sent in place of a message
    pauses: tuple[int, ...] = ()  # offsets in the bytes at which writing stops for a moment
    verb: str = "POST"
    url: str | None = None
    answers: Object = field(default_factory=dict)
    origin: str = ""
    granted: frozenset[str] | None = None  # for the user's own scenario: the tools that it names


def default_capabilities(revision: str) -> Object:
    capabilities: Object = {"sampling": {}, "roots": {} if is_stateless(revision) else {"listChanged": True}}
    if revision >= "2025-06-18":
        capabilities["elicitation"] = {"form": {}, "url": {}} if revision >= "2025-11-25" else {}
    return capabilities


def default_meta(revision: str) -> Object:
    if not is_stateless(revision):
        return {}
    fields = _introduction(revision)
    fields["clientCapabilities"] = fields.pop("capabilities")
    return {META_PREFIX + name: value for name, value in fields.items()}


def message_for(request: Request, revision: str, identifier: int) -> Object:
    params = request.params
    if request.method == "initialize" and not is_stateless(revision) and isinstance(params, dict | None):
        params = overlay(_introduction(revision), params or {})
    if isinstance(params, dict | None) and request.meta != OMIT:
        params = _with_meta(params, {} if request.notification else default_meta(revision), request.meta)
    message: Object = {"jsonrpc": "2.0", "id": OMIT if request.notification else identifier, "method": request.method}
    return overlay(message | {"params": OMIT if params is None else params}, request.envelope)


def encode(message: Json) -> bytes:
    # Non-ASCII text goes as UTF-8, which servers get wrong more often than escapes. Lone surrogates stay escaped.
    text = json.dumps(message, ensure_ascii=False, separators=(",", ":"))
    # Some servers split their input at these. Only the check of that sends them raw, so that it is one finding.
    for separator in "\u2028\u2029\x85":
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    return text.encode(errors="backslashreplace")


def headers_for(
    request: Request, message: Json, connection: Connection, tools: Mapping[str, Object], users: dict[str, str]
) -> dict[str, str]:
    headers = {"User-Agent": "/".join(CLIENT_INFO.values()), "Accept-Encoding": "identity"}
    if request.url:  # some other document: no credentials, and nothing of the protocol
        return overlay_headers(headers, request.headers)
    headers["Accept"] = "text/event-stream" if request.verb == "GET" else "application/json, text/event-stream"
    if request.verb == "POST":
        headers["Content-Type"] = "application/json"
    if is_stateless(connection.revision):
        headers |= mirrored_headers(message, connection.revision, tools)
    elif connection.handshake and connection.revision >= "2025-06-18":
        headers["MCP-Protocol-Version"] = connection.revision
    if connection.session:
        headers["Mcp-Session-Id"] = connection.session
    return overlay_headers(overlay_headers(headers, users), request.headers)


def overlay_headers(defaults: dict[str, str], changes: Object) -> dict[str, str]:
    changed = {name.lower() for name in changes}
    kept = {name: value for name, value in defaults.items() if name.lower() not in changed}
    return kept | {name: str(value) for name, value in changes.items() if value not in (OMIT, None)}


def _introduction(revision: str) -> Object:
    return {"protocolVersion": revision, "capabilities": default_capabilities(revision), "clientInfo": CLIENT_INFO}


def _with_meta(params: Object | None, defaults: Object, changes: Object) -> Object | None:
    given = (params or {}).get("_meta", {})
    if not isinstance(given, dict):
        return params
    changes = {META_PREFIX + key if key in META_FIELDS else key: value for key, value in changes.items()}
    meta = overlay(defaults | given, changes)
    return {**(params or {}), "_meta": meta} if meta else params
