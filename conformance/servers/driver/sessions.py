"""Notices that a server has ended an HTTP session, which it may do at any time, or has stopped serving it."""

from typing import TYPE_CHECKING

from mcp_conformance.servers.driver.refusals.kinds import kind_of
from mcp_conformance.wire.conversation import Call, Connection

if TYPE_CHECKING:
    from mcp_conformance.servers.driver.client import Client

SESSION_ENDED = "the server ended the session, as it may at any time"
SESSION_ENDED_STATUSES = (404, 400)  # the specification has the first, but the second is common too


class SessionMonitor:
    def __init__(self, client: "Client") -> None:
        self._client = client
        self.has_ended = False
        self.refused_probe: Call | None = None  # one that it keeps refusing, though a new session is served

    async def check_ended(self) -> bool:
        """Finds out with a probe. The pool replaces a session that has ended."""
        if not self.has_ended and may_mean_ended_session(probe := await self._client.retries.probe()):
            self.has_ended = True
            self._client.channel.mark_broken()
            self._client.endpoint.refusals.session_endings.add(kind_of(probe))
            self._disregard_refusals_like(probe)
        return self.has_ended

    def refusals_like_probe(self) -> list[Call]:
        """The refusals since the last result that are of the same kind as that of `refused_probe`."""
        if not self.refused_probe:
            return []
        calls = self._client.connection.calls
        last_served = max((call.started for call in calls if call.result is not None), default=0)
        return [call for call in calls if kind_of(call) == kind_of(self.refused_probe) and call.started > last_served]

    def _disregard_refusals_like(self, probe: Call) -> None:
        refusals, calls = self._client.endpoint.refusals, self._client.connection.calls
        last_served = max((call.started for call in calls if call.result is not None), default=0)
        for call in calls:
            # Requests that overlap may arrive in another order.
            if call.status == probe.status and (call.started > last_served or may_mean_ended_session(call)):
                refusals.disregard(call, SESSION_ENDED)


def may_mean_ended_session(call: Call) -> bool:
    if not (call.valid and call.is_request and call.connection.session and call.status in SESSION_ENDED_STATUSES):
        return False
    return not was_deleted(call.connection) and call.error_code not in (-32601, -32602)


def was_deleted(connection: Connection) -> bool:
    """Whether the suite itself has ended its session."""
    calls = connection.calls if connection.session else ()
    return any(call.http and call.http.verb == "DELETE" and call.http.succeeded for call in calls)
