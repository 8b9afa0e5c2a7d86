"""What a recording shows about a server in one revision: who it is, what it declares, and what it lists."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from mcp_conformance.jsondata import Json, Object, as_object, dig
from mcp_conformance.spec.fixtures import carries_fixtures, fixtures_among
from mcp_conformance.spec.revisions import HANDSHAKE, META_PREFIX, is_stateless
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.listings import Listing, declared_lists, first_reading
from mcp_conformance.wire.recording import Recording
from mcp_conformance.wire.urls import is_loopback

_PROTOCOL_HEADER = re.compile(r"(?i)accept.*|content-.*|mcp-.*|user-agent|host|connection")
_PROXY_NAME = re.compile(r"(?i)nginx|openresty|envoy|cloudflare|caddy|apache/|awselb|google frontend|vercel|apisix")


@dataclass(frozen=True)
class Profile:
    revision: str
    transport: str
    url: str  # empty on stdio
    opening: Call | None  # `initialize` or `server/discover`
    listings: Mapping[str, Listing]  # the first reading of each declared list, by method
    spoken: frozenset[str]  # every revision that the server was seen to speak
    offered: frozenset[str]  # the versions that it said it supports

    @property
    def stateless(self) -> bool:
        return is_stateless(self.revision)

    @property
    def local(self) -> bool:
        return not self.url or is_loopback(self.url)

    @property
    def proxy(self) -> str:
        """The header by which a proxy or gateway in front of the server shows itself; empty without one."""
        headers = self.opening.http.headers if self.opening and self.opening.http else {}
        if "via" in headers:
            return f"Via: {headers['via'][:60]}"
        return f"Server: {headers['server'][:60]}" if _PROXY_NAME.match(headers.get("server", "")) else ""

    @property
    def has_credentials(self) -> bool:
        """Whether the client sends headers beyond the protocol's, any of which may say who it is."""
        names = self.opening.http.sent_headers if self.opening and self.opening.http else {}
        return not all(map(_PROTOCOL_HEADER.fullmatch, names))

    @property
    def has_handshake(self) -> bool:
        """Whether it speaks any revision of the handshake era."""
        return not all(map(is_stateless, self.spoken))

    @property
    def introduction(self) -> Object:
        return (self.opening.result if self.opening else None) or {}

    @property
    def capabilities(self) -> Object:
        return as_object(self.introduction.get("capabilities"))

    @property
    def identity(self) -> Object:
        in_meta = dig(self.introduction, "_meta", META_PREFIX + "serverInfo")
        return as_object(self.introduction.get("serverInfo") or in_meta)

    @property
    def unread_lists(self) -> list[str]:
        """The declared lists that were not read to their end. A server with resources need not serve templates."""
        listings = {method: self.listings.get(method) for method in declared_lists(self.introduction)}
        optional = set(listings) if "capabilities" not in self.introduction else {"resources/templates/list"}
        return [
            method
            for method, listing in listings.items()
            if not (listing and (listing.complete or (method in optional and _is_not_served(listing))))
        ]

    def items(self, method: str) -> list[Object]:
        return self.listings[method].items if method in self.listings else []

    @cached_property
    def tools(self) -> dict[str, Object]:
        """By name. Of two with one name, the first."""
        found: dict[str, Object] = {}
        for tool in self.items("tools/list"):
            if isinstance(name := tool.get("name"), str):
                found.setdefault(name, tool)
        return found

    @cached_property
    def carries_fixtures(self) -> bool:
        return carries_fixtures(self.tools.keys())

    def may_write(self, tool: str) -> bool:
        """Whether a call to it may change what the server lists or answers."""
        is_fixture = self.carries_fixtures and fixtures_among({tool})
        is_read_only = dig(self.tools.get(tool), "annotations", "readOnlyHint") is True
        return tool in self.tools and not is_fixture and not is_read_only


def profile_of(recording: Recording, revision: str) -> Profile:
    connections = recording.judged_in(revision)
    calls = [call for each in connections if each.revision == revision for call in each.calls if not call.disregarded]
    method = "server/discover" if is_stateless(revision) else "initialize"
    openings = [call for call in calls if call.method == method and call.valid]
    opening = connections[0].handshake or next(iter(openings), None)
    declared = declared_lists((opening.result if opening else None) or {})
    listings = {name: listing for name in declared if (listing := first_reading(name, calls))}
    offered = frozenset(version for call in opening_requests(recording) for version in versions_in(call))
    url = next((call.http.url for call in connections[0].calls if call.http), "")
    return Profile(revision, connections[0].transport, url, opening, listings, _spoken(recording), offered)


def opening_requests(recording: Recording, *methods: str) -> list[Call]:
    """The valid requests that opened a connection in any revision, or tried to."""
    methods = methods or ("initialize", "server/discover")
    # A client may try each revision in turn.
    starts = (call for connection in recording.connections for call in connection.calls[: len(HANDSHAKE)])
    return [call for call in starts if call.method in methods and call.valid and not call.disregarded]


def _is_not_served(listing: Listing) -> bool:
    return listing.pages[0].error is not None and listing.pages[0].error_code != -32603


def _spoken(recording: Recording) -> frozenset[str]:
    def speaks(call: Call) -> bool:
        marked = "resultType" in (call.result or {}) and call.meta("protocolVersion") == call.connection.revision
        return marked or (call.method == "server/discover" and call.connection.revision in versions_in(call))

    agreed = {
        each.revision
        for each in recording.connections
        if (each.handshake and not is_stateless(dig(each.handshake.result, "protocolVersion")))
        or (each.stateless and any(map(speaks, each.calls)))
    }
    return frozenset(agreed).union(recording.revisions)


def versions_in(opening: Call) -> set[str]:
    """The versions that a server names in its answer to `initialize` or `server/discover`."""
    result = opening.result or {}
    named: Json = result.get("supportedVersions") or dig(opening.error, "data", "supported")
    named = named if isinstance(named, list) else [result.get("protocolVersion")]
    return {version for version in named if isinstance(version, str)}
