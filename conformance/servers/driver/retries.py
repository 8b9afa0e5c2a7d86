"""The experiments that show whether a refusal on a connection is temporary, and the retries where it is."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.jsondata import dig
from mcp_conformance.servers.driver.answers import retry_params
from mcp_conformance.servers.driver.attempt import current_attempt
from mcp_conformance.servers.driver.refusals import is_specific, signature_of
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.wire.conversation import Call

if TYPE_CHECKING:
    from mcp_conformance.servers.driver.client import Client

SESSION_ENDED = "the server ended the session, as it may at any time"
TRIES = 3  # for a refusal that may be chance


class Retries:
    def __init__(self, client: "Client") -> None:
        self._client, self._refusals = client, client.endpoint.refusals
        self.session_lost = False

    async def send(self, request: Request, *, patient: bool = True) -> Call:
        """Takes no slot, so it also serves for what an open request is waiting for."""
        call = await self._send_once(request, patient=patient)
        if signature_of(call) and not call.disregarded:
            call = await self._examine(call, request)
        waited: float | None = 0.0
        while self._refusals.is_temporary(call) and not call.note.may_write and waited is not None:
            if (waited := await self._refusals.wait(call, waited)) is not None:
                self._refusals.retried.add(call)
                call = await self._send_once(request, patient=patient)
        return call

    async def confirm(self, call: Call) -> bool:
        """Whether a call's outcome is about the request. After a refusal, a similar one that worked is sent to see."""
        if signature_of(call) and not call.disregarded and self._client.channel.is_open:
            control = self._refusals.similar_request_served(call)
            with suppress(NotTestableError):
                await self.send(control or Request(self._client.setup.probe_method, origin="control"))
        return not call.disregarded

    async def has_lost_session(self) -> bool:
        """Whether the server has ended the session. The pool then opens another."""
        if not self.session_lost and _may_mean_lost_session(probe := await self._client.probe()):
            self.session_lost = True
            self._client.channel.mark_broken()
            last_served = max(
                (call.started for call in self._client.connection.calls if call.result is not None), default=0
            )
            for call in self._client.connection.calls:
                # Requests that overlap may arrive in another order.
                if call.status == probe.status and (call.started > last_served or _may_mean_lost_session(call)):
                    self._refusals.disregard(call, SESSION_ENDED)
        return self.session_lost

    async def _send_once(self, request: Request, *, patient: bool = True) -> Call:
        backoff = self._client.endpoint.backoff
        if backoff.last_wait and self._client.setup.call_policy.may_write(request, *self._client.prepare(request)):
            await backoff.sleep(backoff.last_wait)  # it gets only one try
        return await self._client.finish(self._client.begin(request), patient=patient)

    async def _examine(self, call: Call, request: Request) -> Call:
        """Finds out whether a refusal is temporary, by sending a request that the server has served before."""
        if _may_mean_lost_session(call) and await self.has_lost_session():
            return call
        if not (control := self._refusals.control_for(call, request)):
            if "inputResponses" in call.params and call.error is not None and not is_specific(call):
                await self.confirm(call)  # a later round of a flow has no twin that was served
            return call
        for _ in range(1 if call.result is not None else TRIES):
            outlasts = await self._refusals.outlasts(call, control, self._send_once)
            if outlasts is False or (outlasts and await self._is_lasting_limit(call, control)):
                self._refusals.learn(call)
            if outlasts is not None or is_specific(call) or not self._client.channel.is_open or _was_provoked(call):
                break
            again = await self._send_once(request)
            if again.result is not None and not again.refused:
                self._refusals.learn(call)
                self._refusals.retried.add(call)
                return again
            self._refusals.retried.add(again)
        return call

    async def _is_lasting_limit(self, call: Call, control: Request) -> bool:
        """For a refusal that does not end: whether it is a limit, and not the effect of what was sent before it."""
        if call.was_dropped:
            return False
        if signature_of(await self._client.probe()) == signature_of(call):
            return not await self._client.setup.new_connection_works(None)
        attempt = current_attempt.get()
        was_provoked = attempt and any(map(_is_unusual, attempt.calls))
        if was_provoked and await self._client.setup.new_connection_works(control):
            self._client.channel.mark_broken()  # the check's rerun, on a new connection, shows if it was the cause
            return False
        if flows := [sent for sent in self._client.connection.calls if sent.asks and sent.label == call.label]:
            await self._send_once(replace(control, params=retry_params(flows[-1], control.answers)))
        return signature_of(await self._send_once(control)) == signature_of(call)


def _may_mean_lost_session(call: Call) -> bool:
    """The status for it is 404, but 400 is common too."""
    if not call.valid or not call.connection.session or call.status not in (400, 404) or not call.is_request:
        return False
    deleted = any(sent.http and sent.http.verb == "DELETE" and sent.http.succeeded for sent in call.connection.calls)
    return not deleted and dig(call.error, "code") not in (-32601, -32602)


def _was_provoked(call: Call) -> bool:
    """Whether its check sent something unusual right before it. The check's rerun then shows if that is the cause."""
    attempt = current_attempt.get()
    before = [sent for sent in attempt.calls if sent.order < call.order and sent.origin] if attempt else []
    return bool(before) and _is_unusual(before[-1])


def _is_unusual(call: Call) -> bool:
    return bool(call.origin) and not (call.is_request and call.valid)
