"""Sorts relayed HTTP requests into conversations: sessions, HTTP+SSE streams, and clients that have neither.

Without a session, nothing on the wire says which client sent a request. Its User-Agent, socket and id are the evidence.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from urllib.parse import urljoin

from mcp_conformance.spec.revisions import HANDSHAKE, STATELESS
from mcp_conformance.wire.events import Events
from mcp_conformance.wire.headers import value_of
from mcp_conformance.wire.records import SIDE, Opened, Received, Record, Responded, Sent
from mcp_conformance.wire.relayed.outline import Outline, outline

_UNNAMED_REVISION = "2025-03-26"  # of a request without a version header
_RECENT_CLIENTS = 8
_START_BYTES = 10_000


@dataclass(eq=False, slots=True)
class _Exchange:
    sent: Sent
    message: Outline
    head: Responded | None = None
    start: bytes = b""  # of the body of a GET

    def header(self, name: str) -> str:
        return value_of(self.sent.headers, name) or ""

    @property
    def status(self) -> int:
        return self.head.status if self.head else 0

    @property
    def path(self) -> str:
        return self.sent.url.partition("?")[0]

    @property
    def request_id(self) -> str:
        return self.message.id if self.message.method else ""


@dataclass(eq=False)
class _Client:
    revision: str
    transport: str = "http"
    joined: bool = False
    session: str = ""
    used_its_session: bool = False
    in_handshake: bool = False  # `initialize` has succeeded, and nothing has followed
    last_socket_use: float = 0.0  # of any socket that it has used so far
    sockets: set[int] = field(default_factory=set)
    ids: set[str] = field(default_factory=set)

    def may_still_send(self, now: float) -> bool:
        """Without a session."""
        return not self.session and (self.in_handshake or self.last_socket_use > now)


def by_conversation(records: list[Record], next_number: Callable[[], int]) -> Iterator[Record]:
    """Empties the list as it goes, so that a long recording is not held twice."""
    placed = {key: (client, next_number()) for key, client in _clients(records)}
    numbers: dict[_Client, int] = {}
    records.reverse()
    while records:
        if (key := _call_of(record := records.pop())) not in placed:
            continue
        client, call = placed[key]
        if client not in numbers:
            numbers[client] = number = next_number()
            transport, revision, joined = client.transport, client.revision, client.joined
            yield Opened(connection=number, time=record.time, transport=transport, revision=revision, joined=joined)
        yield replace(record, connection=numbers[client], call=call)  # type: ignore[call-arg]


def _clients(records: list[Record]) -> Iterator[tuple[tuple[int, int | None], _Client]]:
    exchanges = _exchanges(records)
    finder = _ClientFinder(list(exchanges.values()), {each.connection for each in records if isinstance(each, Opened)})
    return zip(exchanges, map(finder.client_of, exchanges.values()), strict=True)


def _call_of(record: Record) -> tuple[int, int | None]:
    return record.connection, getattr(record, "call", None)


def _exchanges(records: list[Record]) -> dict[tuple[int, int | None], _Exchange]:
    exchanges: dict[tuple[int, int | None], _Exchange] = {}
    for record in records:
        if isinstance(record, Sent):
            exchanges[_call_of(record)] = _Exchange(record, outline(record.body))
        elif exchange := exchanges.get(_call_of(record)):
            if isinstance(record, Responded):
                exchange.head = record
            elif isinstance(record, Received) and exchange.sent.verb == "GET" and len(exchange.start) < _START_BYTES:
                exchange.start += b"".join(record.parts)
    return exchanges


class _ClientFinder:
    def __init__(self, exchanges: list[_Exchange], opened: set[int]) -> None:
        self._opened = opened  # the sockets whose start is in the file
        self._paths = {exchange.path for exchange in exchanges if exchange.message.is_message}
        # Those of HTTP+SSE streams that began before the file, where the responses are lost.
        self._lost_endpoints = {each.sent.url for each in exchanges if each.status == 202 and "?" in each.sent.url}
        self._lost_endpoints -= {each.sent.url for each in exchanges if each.status == 200}
        self._ids = defaultdict[int, set[str]](set)  # of the requests on each socket
        self._last_used: dict[int, float] = {}
        for exchange in exchanges:
            self._ids[exchange.sent.connection].update(filter(None, [exchange.request_id]))
            self._last_used[exchange.sent.connection] = exchange.sent.time
        self._by_session: dict[str, _Client] = {}
        self._by_endpoint: dict[str, _Client] = {}
        self._by_agent = defaultdict[str, list[_Client]](list)
        self._other = _Client("", SIDE)

    def client_of(self, exchange: _Exchange) -> _Client:
        client = self._find(exchange)
        client.sockets.add(exchange.sent.connection)
        client.last_socket_use = max(client.last_socket_use, self._last_used[exchange.sent.connection])
        client.ids.add(exchange.request_id)
        client.in_handshake &= exchange.message.method == "initialize"
        return client

    def _find(self, exchange: _Exchange) -> _Client:
        sent, message = exchange.sent, exchange.message
        if sent.verb not in ("POST", "GET", "DELETE") or 300 <= exchange.status < 400:
            return self._other
        if sent.verb == "POST" and sent.url in self._by_endpoint:
            client = self._by_endpoint[sent.url]
            if message.method != "server/discover":  # which may only be a try
                client.revision = message.handshake_revision or message.stateless_revision or client.revision
            return client
        if endpoint := _endpoint(exchange):
            self._by_endpoint[endpoint] = _Client(HANDSHAKE[-1], "sse")
            return self._by_endpoint[endpoint]
        if exchange.path not in self._paths or sent.url in self._lost_endpoints:
            return self._other
        if message.handshake_revision:
            return self._after_initialize(exchange)
        named, session = exchange.header("mcp-protocol-version"), exchange.header("mcp-session-id")
        if message.stateless_revision or (named in STATELESS and session not in self._by_session):
            return self._stateless(exchange, message.stateless_revision or named)
        # Its handshake came before the recording, unless the server refuses it for having made none.
        never_began = exchange.status == 400 and bool(exchange.request_id) and not session
        unknown = _Client(named if named in HANDSHAKE else _UNNAMED_REVISION, joined=not never_began)
        if session:
            return self._in_session(exchange, session, unknown)
        return self._without_session(exchange) or self._added(exchange, unknown)

    def _after_initialize(self, exchange: _Exchange) -> _Client:
        head = exchange.head
        client = _Client(exchange.message.handshake_revision, in_handshake=exchange.status == 200)
        if head and (session := head.headers.get("mcp-session-id")):
            client.session, self._by_session[session] = session, client
        return self._added(exchange, client)

    def _stateless(self, exchange: _Exchange, revision: str) -> _Client:
        recent = [client for client in self._recent(exchange) if client.revision == revision]
        new = _Client(revision, joined=exchange.sent.connection not in self._opened)
        return self._likeliest(exchange, recent) or self._added(exchange, new)

    def _in_session(self, exchange: _Exchange, session: str, unknown: _Client) -> _Client:
        if session not in self._by_session:
            # A client that has never sent the id that it was given may be sending a wrong one.
            latest = next(iter(self._recent(exchange)), None)
            if latest and latest.session and not latest.used_its_session and exchange.status >= 400:
                return latest
            self._by_session[session] = unknown
        self._by_session[session].used_its_session = True
        return self._by_session[session]

    def _without_session(self, exchange: _Exchange) -> _Client | None:
        recent = self._recent(exchange)
        recent = [client for client in recent if client.revision in HANDSHAKE] or recent
        chosen = self._likeliest(exchange, recent) or next(iter(recent), None)
        if chosen and exchange.sent.connection not in chosen.sockets:
            rivals = [each for each in recent if each is not chosen and each.may_still_send(exchange.sent.time)]
            if rivals:
                for client in [chosen, *rivals]:
                    client.joined = True  # so that only the rules for single messages judge it
        return chosen

    def _likeliest(self, exchange: _Exchange, recent: list[_Client]) -> _Client | None:
        socket = exchange.sent.connection
        on_this_socket = (client for client in recent if socket in client.sockets)
        with_other_ids = (client for client in recent if client.ids.isdisjoint(self._ids[socket]))
        return next(on_this_socket, None) or next(with_other_ids, None)

    def _recent(self, exchange: _Exchange) -> list[_Client]:
        return self._by_agent[exchange.header("user-agent")][: -_RECENT_CLIENTS - 1 : -1]

    def _added(self, exchange: _Exchange, client: _Client) -> _Client:
        self._by_agent[exchange.header("user-agent")].append(client)
        return client


def _endpoint(exchange: _Exchange) -> str:
    """Where an HTTP+SSE stream tells the client to POST."""
    for event in Events().feed(exchange.start):
        with suppress(ValueError):
            if event.name == "endpoint" and event.data:
                return urljoin(exchange.sent.url, event.data.decode().strip())
    return ""
