"""Divides a recording into the parties to judge: each server, and each client of it."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from mcp_conformance.jsondata import dig
from mcp_conformance.reports.text import plural
from mcp_conformance.spec.requirements import TRANSPORTS
from mcp_conformance.spec.revisions import LISTEN
from mcp_conformance.wire.conversation import Call, Connection
from mcp_conformance.wire.recorded import Recorded
from mcp_conformance.wire.recording import Recording
from mcp_conformance.wire.records import End, Party

_STATELESS_ERRORS = (-32020, -32021, -32022)
_MAX_CLIENTS = 20  # with an entry of their own; the others share one


@dataclass(frozen=True)
class Side:
    name: str
    party: Party
    transport: str
    recording: Recording  # in which only this party's connections count
    relayed: bool = True  # or else it is a saved run
    lacks_context: Callable[[Connection], bool] = lambda connection: False  # such as the handshake
    notes: list[str] = field(default_factory=list)
    failure: str = ""  # why it cannot be judged


def sides_of(recorded: Recorded) -> Iterator[Side]:
    connections = [each for each in recorded.recording.connections if each.transport in TRANSPORTS]
    if recorded.suite:
        judged = [each for each in connections if each.judged_in]
        party: Party = "client" if recorded.suite == "server" else "server"
        transport = next((each.transport for each in judged + connections), "stdio")
        failure = "" if judged else f"the saved run did not get as far as judging the {party}"
        yield Side(recorded.name, party, transport, recorded.recording, relayed=False, failure=failure)
        return
    connections = [each for each in connections if each.judged_in and any(call.sent for call in each.calls)]
    yield from _servers(recorded, connections)
    names = list(dict.fromkeys(each.client_name for each in connections))
    shown = {name: name or "client" for name in names[:_MAX_CLIENTS]}
    clients = _grouped(connections, lambda each: (shown.get(each.client_name, "other clients"), each.transport))
    for (name, transport), own in clients.items():
        view = recorded.recording.narrowed(set(own).__contains__)
        yield Side(name, "client", transport, view, lacks_context=lambda each: each.joined, notes=_joined_note(own))


def _servers(recorded: Recorded, connections: list[Connection]) -> Iterator[Side]:
    """A server is not judged in a revision or on a transport that a client merely tried."""
    speaks_stateless = any(_shows_stateless(call) for each in connections if each.stateless for call in each.calls)
    served = [each for each in connections if (speaks_stateless if each.stateless else _was_served(each))]
    for (transport,), own in _grouped(served, lambda each: (each.transport,)).items():
        view = recorded.recording.narrowed(set(own).__contains__)
        notes = [*_joined_note(own), *_unanswered_note(own)]
        yield Side(recorded.name, "server", transport, view, lacks_context=_lacks_handshake, notes=notes)
    if not served:
        first = next((call for each in reversed(connections) for call in each.calls if call.is_request), None)
        failure = f"it served no client: {first.label} got {first.outcome}" if first else "no request was recorded"
        transport = next((each.transport for each in connections), "stdio")
        yield Side(recorded.name, "server", transport, Recording(), failure=failure)


def _shows_stateless(call: Call) -> bool:
    """Servers of the handshake era answer some stateless requests too, but not like this."""
    marks = {"resultType", "supportedVersions", "cacheScope"} & (call.result or {}).keys()
    return bool(marks) or (dig(call.error, "code") in _STATELESS_ERRORS and call.valid)


def _was_served(connection: Connection) -> bool:
    if any(call.method == "initialize" for call in connection.calls):
        return connection.handshake is not None
    return any(call.result is not None for call in connection.calls)


def _lacks_handshake(connection: Connection) -> bool:
    return connection.joined or not (connection.stateless or connection.handshake)


def _grouped(
    connections: list[Connection], key: Callable[[Connection], tuple[str, ...]]
) -> dict[tuple[str, ...], list[Connection]]:
    groups: dict[tuple[str, ...], list[Connection]] = {}
    for connection in connections:
        groups.setdefault(key(connection), []).append(connection)
    return groups


def _joined_note(connections: list[Connection]) -> list[str]:
    count = sum(each.joined for each in connections)
    reason = "began before the recording, or could not be told from another client's"
    return [f"{plural(count, 'conversation')} {reason}; only each message by itself was judged there"] if count else []


def _unanswered_note(connections: list[Connection]) -> list[str]:
    methods = Counter(
        call.method
        for connection in connections
        for call in connection.calls
        if call.is_request and call.method != LISTEN and call.end in (None, End.ABANDONED)
        if not (call.reply or call.cancellation)
    )
    named = ", ".join(method[:60] for method, _ in methods.most_common(5))
    outcome = "had no response when the client left or the recording ended, which proves no fault"
    return [f"{plural(methods.total(), 'request')} {outcome}: {named}"] if methods else []
