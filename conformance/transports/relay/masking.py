"""Replaces the credentials in records with aliases, and leaves every other byte as it was.

Equal secrets get equal aliases, so that rules can still compare them. The key to the aliases is never saved.
"""

import hashlib
import hmac
import os
import random
import re
import string
from base64 import b64decode, b64encode
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from mcp_conformance import spec
from mcp_conformance.jsondata import ALIAS
from mcp_conformance.targets.escapes import layers
from mcp_conformance.targets.secrets import Mask
from mcp_conformance.targets.sensitive import SHORT, is_secret
from mcp_conformance.targets.target import Target
from mcp_conformance.transports.relay.credentials import CredentialFinder, is_key_like, outside_json_syntax
from mcp_conformance.wire.bodies import LARGE_BYTES, find_id
from mcp_conformance.wire.records import SIDE, Closed, Ended, Logged, Note, Opened, Received, Record, Responded, Sent

_HARMLESS_REQUEST_HEADER = re.compile(
    r"accept.*|access-control-.*|cache-control|connection|content-.*|expect|host|last-event-id|mcp-.*|origin|pragma"
    r"|sec-fetch-.*|trace(parent|state)|transfer-encoding|user-agent"
)
_SCHEME = re.compile(r"(?i)(?:bearer|basic|dpop|token) +")
_COOKIE_VALUE = {
    "cookie": re.compile(r"((?:^|;)[^=;]*=)([^;]+)"),
    "set-cookie": re.compile(r"((?:^|,)[^=;,]*=)([^;,]+)"),
}
_ENCODED = re.compile(r"=\?base64\?(.*)\?=")
_MAX_REMEMBERED_BYTES = 64_000_000
_SCHEMA_WORDS = (
    "array boolean integer null number object string additionalProperties allOf anyOf const default definitions defs "
    "description enum format items oneOf pattern properties ref required schema title type file http https json"
)


class RecordMask:
    """Give it records in order: a secret that it finds in one is also masked wherever a later one repeats it."""

    def __init__(self, target: Target) -> None:
        self._key = os.urandom(32)
        self._known = Mask([target])
        self._finder = CredentialFinder(self._alias, self._known.add)
        self._sessions: set[str] = set()
        self._own_connections: set[int] = set()  # to the suite's authorization server
        self._made_up: set[str] = set()  # by that server. They protect nothing, and rules judge how they are used.
        self._tables: list[dict[int, int]] = []
        self._large_bodies = _LargeBodies(self._bytes)

    def __call__(self, record: Record) -> Record:
        match record:
            case Opened(suite="server") if record.transport == SIDE:
                self._own_connections.add(record.connection)
            case Received() if record.connection in self._own_connections:
                self._made_up.update(re.findall(r'"([^"]+)"', b"".join(record.parts).decode(errors="replace")))
            case Sent() if record.connection in self._own_connections:
                known = partial(self._known, hide=self._hide)
                body = known(record.body.decode(errors="surrogateescape")).encode(errors="surrogateescape")
                headers = {name: known(value) for name, value in record.headers.items()}
                return replace(record, body=body, url=known(record.url), headers=headers)
            case Responded() if record.connection in self._own_connections:
                pass
            case Sent():
                self._learn_from(record)
                body = self._bytes(record.body)
                headers = {name: self._sent_header(name.lower(), value, body) for name, value in record.headers.items()}
                return replace(record, body=body, url=self.text(record.url), headers=headers)
            case Responded():
                headers = {name: self._header(name, value) for name, value in record.headers.items()}
                return replace(record, url=self.text(record.url), headers=headers)
            case Received():
                return replace(record, parts=(self._large_bodies.masked(b"".join(record.parts)),))
            case Logged():
                return replace(record, body=self._bytes(record.body, is_log=True))
            case Ended() | Closed():
                return replace(record, detail=self.text(record.detail))
            case Note():
                reasons = self.text(record.crash_reason), self.text(record.disregarded)
                return replace(record, crash_reason=reasons[0], disregarded=reasons[1])
        return record

    def text(self, text: str) -> str:
        text = self._finder.replace(text)
        if self._known(text, self._hide) == text:
            return text
        return outside_json_syntax(text, lambda piece: self._known(piece, self._hide))

    def _bytes(self, body: bytes, *, is_log: bool = False) -> bytes:
        text = body.decode(errors="surrogateescape")
        text = self._known(self._finder.replace(text), self._hide) if is_log else self.text(text)
        return text.encode(errors="surrogateescape")

    def _learn_from(self, request: Sent) -> None:
        """First, since the body and other headers may repeat a header's secret."""
        for name, value in request.headers.items():
            if is_secret(name, value):
                self._header(name.lower(), _decoded(value))

    def _sent_header(self, name: str, value: str, masked_body: bytes) -> str:
        if name == "mcp-name" or name.startswith("mcp-param-"):  # these must still equal what the body holds
            plain = _decoded(value)
            masked = alias if (alias := self._alias(plain)).encode() in masked_body else self.text(plain)
            if masked == plain:
                return value
            return masked if plain == value else f"=?base64?{b64encode(masked.encode(errors='replace')).decode()}?="
        masked = self._header(name, value)
        is_unknown = not (_HARMLESS_REQUEST_HEADER.fullmatch(name) or is_secret(name, value)) and len(value) >= SHORT
        return self._alias(value) if is_unknown and masked == value else masked

    def _header(self, name: str, value: str) -> str:
        if name == "mcp-session-id":
            self._sessions.add(value)
            self._known.add(value)
            return self._scrambled(value)
        if name in _COOKIE_VALUE:
            return _COOKIE_VALUE[name].sub(lambda found: found[1] + self._cookie(found[2]), value)
        if not is_secret(name, value) or name.startswith("access-control-"):
            return self.text(value)
        scheme = found[0] if (found := _SCHEME.match(value)) else ""
        if secret := value.removeprefix(scheme):
            self._known.add(secret, *_basic_password(scheme, secret))
        return scheme + (secret and self._alias(secret))

    def _cookie(self, value: str) -> str:
        if is_key_like(value):
            self._known.add(value)
        return self._alias(value)

    def _hide(self, secret: str) -> str:
        """A password such as `user` cannot be hidden where it may be a word of the protocol."""
        return secret if _protocol_words().issuperset(re.findall(r"[^\W_]+", secret)) else self._alias(secret)

    def _alias(self, secret: str) -> str:
        if secret in self._sessions:
            return self._scrambled(secret)
        if ALIAS.fullmatch(secret) or secret in self._made_up:
            return secret
        *_, (plain, _) = layers(secret)
        return "masked-" + hmac.digest(self._key, plain.encode(errors="backslashreplace"), "sha256").hex()[:8]

    def _scrambled(self, session: str) -> str:
        """Keeps what rules judge in session ids: the kinds of their characters, and the places where two differ."""
        while len(self._tables) < len(session):
            kinds = (string.digits, string.ascii_lowercase, string.ascii_uppercase)
            shuffled = "".join("".join(random.SystemRandom().sample(kind, len(kind))) for kind in kinds)
            self._tables.append(str.maketrans("".join(kinds), shuffled))
        return "".join(map(str.translate, session, self._tables))


class _LargeBodies:
    """Masks a large message once, however often it is repeated with another id, as a long list is.

    A repetition is not searched for secrets that were learnt in between, since its first copy is already written.
    """

    def __init__(self, mask: Callable[[bytes], bytes]) -> None:
        self._mask = mask
        self._placeholder = b"%d" % random.SystemRandom().randrange(10**30, 10**31)  # for the id
        self._remembered: dict[bytes, bytes] = {}  # by the digest of the unmasked message
        self._size = 0

    def masked(self, body: bytes) -> bytes:
        found = find_id(body) if len(body) >= LARGE_BYTES else None
        if not found:
            return self._mask(body)
        without_id = body[: found.start(1)] + self._placeholder + body[found.end(1) :]
        digest = hashlib.sha256(without_id).digest()
        if digest not in self._remembered:
            if self._size > _MAX_REMEMBERED_BYTES:
                self._remembered, self._size = {}, 0
            self._remembered[digest] = self._mask(without_id)
            self._size += len(body)
        return self._remembered[digest].replace(self._placeholder, found[1])


def _decoded(header: str) -> str:
    with suppress(ValueError):
        if found := _ENCODED.fullmatch(header):
            return b64decode(found[1], validate=True).decode()
    return header


def _basic_password(scheme: str, credentials: str) -> list[str]:
    with suppress(ValueError):
        if scheme.lower().startswith("basic"):
            return [b64decode(credentials).decode().partition(":")[2]]
    return []


@cache
def _protocol_words() -> frozenset[str]:
    shapes = "".join(file.read_text(encoding="utf-8") for file in Path(spec.__file__).parent.glob("messages/*.yaml"))
    return frozenset(re.findall(r"[^\W_]+", f"{re.sub('#.*', '', shapes)} {_SCHEMA_WORDS} data event id message retry"))
