"""Sends a request again after a limit has refused it, and finds out by experiment which refusals those are.

A refusal comes from a limit if a control, a request that the server has served, is refused with the same status and
code and then served again. It is about its request if it keeps coming while the control is served.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.jsondata import dig
from mcp_conformance.servers.driver.answers import retry_params
from mcp_conformance.servers.driver.attempt import current_attempt
from mcp_conformance.servers.driver.refusals import Control, is_groundwork, is_specific, kind_of, wording_of
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.driver.served import is_repeatable
from mcp_conformance.transports.http import OVERLOADED
from mcp_conformance.wire.conversation import Call

if TYPE_CHECKING:
    from mcp_conformance.servers.driver.client import Client

Resend = Callable[[], Awaitable[Call]]

SESSION_ENDED = "the server ended the session, as it may at any time"
TRIES = 3  # for a refusal that may be chance
# Where a limit refuses in the same way, a refusal stands if the control is served at once this often in a row.
_UNLIMITED_ROUNDS = 6
_MAX_ROUNDS = 10


class Retries:
    def __init__(self, client: "Client") -> None:
        self._client, self._refusals = client, client.endpoint.refusals
        self.session_lost = False

    async def send(self, request: Request, *, patient: bool = True) -> Call:
        """Takes no slot, so it also serves for what an open request is waiting for."""
        resend = partial(self._send_once, request, patient=patient)
        call = await resend()
        for _ in range(TRIES):  # a retry may meet another limit, or the end of its session
            kind = kind_of(call)
            call = await self._get_past(call, resend) if kind else call
            if kind_of(call) == kind:
                break
        return call

    async def confirm(self, call: Call) -> bool:
        """Whether a call's outcome is about the request, for a check that rests on it. It is not sent again."""
        refusals = self._refusals
        if kind_of(call) and not call.disregarded and call not in refusals.upheld:
            if not refusals.has_limit_like(call):
                with suppress(NotTestableError):
                    await self._send_control(call)
            if refusals.is_in_doubt(call):
                refusals.put_down_to_limit(call)
        return not call.disregarded

    async def has_lost_session(self) -> bool:
        """Whether the server has ended the session. The pool then opens another."""
        if self.session_lost:
            return True
        probe = await self._client.probe()
        if not _may_mean_lost_session(probe):
            probe, _ = await self._wait_out(probe, self._client.probe)
        if _may_mean_lost_session(probe):
            self.session_lost = True
            self._refusals.session_endings.add(kind_of(probe))
            self._client.channel.mark_broken()
            calls = self._client.connection.calls
            last_served = max((call.started for call in calls if call.result is not None), default=0)
            for call in calls:
                # Requests that overlap may arrive in another order.
                if call.status == probe.status and (call.started > last_served or _may_mean_lost_session(call)):
                    self._refusals.disregard(call, SESSION_ENDED)
        return self.session_lost

    async def _send_once(self, request: Request, *, patient: bool = True) -> Call:
        backoff = self._client.endpoint.backoff
        if backoff.last_wait and self._client.setup.call_policy.may_write(request, *self._client.prepare(request)):
            await backoff.sleep(backoff.last_wait)  # it gets only one try
        return await self._client.finish(self._client.begin(request), patient=patient)

    async def _get_past(self, call: Call, resend: Resend) -> Call:
        """The call that counts for a refused request: itself, or a later try."""
        refusals = self._refusals
        if call.status in OVERLOADED:  # the transport has waited already
            return call
        if _may_mean_lost_session(call) and not refusals.has_limit_like(call) and await self.has_lost_session():
            return call
        if refusals.is_temporary(call):
            call, is_suspect = await self._wait_out(call, resend)
        else:
            is_suspect = not call.disregarded and refusals.is_suspect(call)
        return await self._examine(call, resend) if is_suspect else call

    async def _wait_out(self, call: Call, resend: Resend) -> tuple[Call, bool]:
        """Retries while a known limit refuses it. Returns the last try, and whether that has gone on for too long."""
        refusals, waited = self._refusals, 0.0
        while refusals.is_temporary(call) and not call.note.may_write:
            if waited > refusals.patience(call) and refusals.control_for(call):
                return call, True
            if (longer := await refusals.wait(call, waited)) is None:
                break
            refusals.retried.add(refused := call)
            call, waited = await resend(), longer
            if call.result is not None and not call.refused:
                refusals.learn_limit([refused], waited)
        return call, False

    async def _examine(self, call: Call, resend: Resend) -> Call:
        """Sends a control and the refused request in turn, until that shows the cause. Returns the last try."""
        refusals, endpoint = self._refusals, self._client.endpoint
        tries, controls, served_at = [call], list[Control](), 0.0
        while not self._stands(tries, controls):
            controls.append(await self._send_control(call))
            if controls[-1] not in (Control.SERVED, Control.SERVED_LATER):
                return call
            if not self._may_resend(call) or len(controls) > _MAX_ROUNDS:
                if refusals.has_limit_like(call) and Control.SERVED_LATER in controls:
                    refusals.put_down_to_limit(call)
                elif refusals.has_limit_like(call):
                    refusals.uphold(call)
                return call
            now = endpoint.timeouts.clock()
            if served_at and refusals.has_limit_like(call):
                await endpoint.backoff.sleep(now - served_at)  # the limit let two controls through this far apart
            served_at, again = now, await resend()
            if kind_of(again) != kind_of(call):
                return self._after_change(tries, again)
            refusals.retried.add(call)
            if refusals.has_limit_like(call):
                refusals.disregard(call, "it was sent again, because a limit refuses in the same way")
            tries.append(call := again)
        refusals.learn_error(call)
        return call

    def _stands(self, tries: list[Call], controls: list[Control]) -> bool:
        """Whether a refusal has come often enough, between controls that were served, to be about its request."""
        last, refusals = tries[-1], self._refusals
        if not refusals.has_limit_like(last):
            return len(tries) >= (2 if last.result is not None or is_specific(last) else TRIES)
        is_constant = len(tries) >= TRIES and len(set(map(wording_of, tries[-TRIES:]))) == 1
        was_unlimited = controls[-_UNLIMITED_ROUNDS:].count(Control.SERVED) == _UNLIMITED_ROUNDS
        return was_unlimited or (is_constant and not refusals.has_limit_wording(last))

    def _may_resend(self, call: Call) -> bool:
        """Without a sign of a limit, a second try could hide a fault that depends on what was sent before."""
        if self._refusals.has_limit_like(call) or is_groundwork(call):
            return not call.note.may_write
        return is_repeatable(call) and not is_specific(call) and not _was_provoked(call)

    def _after_change(self, tries: list[Call], again: Call) -> Call:
        """The call that counts, where a request that was refused has had another outcome."""
        refusals, is_served = self._refusals, again.result is not None and not again.refused
        if is_served and is_repeatable(again):
            refusals.learn_limit(tries)
        elif refusals.has_limit_like(tries[-1]):
            refusals.put_down_to_limit(tries[-1])
        elif not is_served:
            refusals.retried.add(again)
            return tries[-1]
        refusals.retried.add(tries[-1])
        return again

    async def _send_control(self, call: Call) -> Control:
        """If the control stays refused, this also settles what becomes of the call."""
        refusals = self._refusals
        if not (control := refusals.control_for(call)) or not self._client.channel.is_open:
            return Control.INCONCLUSIVE
        # A malformed message may have broken the connection. The check's rerun tells, without a long wait.
        waits = refusals.has_limit_like(call) or not (is_specific(call) and _check_sent_unusual(before=call))
        outcome, last = await refusals.outlasts(call, control, self._send_once, waits=waits)
        if outcome is Control.STILL_REFUSED and not (_may_mean_lost_session(call) and await self.has_lost_session()):
            if await self._is_lasting_limit(last, control):
                refusals.learn_limit([last], self._client.endpoint.backoff.budget)
                refusals.put_down_to_limit(call)
            else:
                refusals.forget_served(last)
                refusals.uphold(call)
        return outcome

    async def _is_lasting_limit(self, refused: Call, control: Request) -> bool:
        """For a control that stays refused: whether that is a limit, and not the effect of what was sent before."""
        client = self._client
        if refused.was_dropped:
            return False
        if kind_of(await client.probe()) == kind_of(refused):
            is_for_all = not await client.setup.new_connection_works(None)
            self._refusals.shut_out_by = kind_of(refused) if is_for_all else None
            return is_for_all
        if is_specific(refused):
            return False
        if _check_sent_unusual(before=refused) and await client.setup.new_connection_works(control):
            client.channel.mark_broken()  # the check's rerun, on a new connection, shows if it was the cause
            return False
        if flows := [sent for sent in client.connection.calls if sent.asks and sent.label == refused.label]:
            await self._send_once(replace(control, params=retry_params(flows[-1], control.answers)))
        return kind_of(await self._send_once(control)) == kind_of(refused)


def _may_mean_lost_session(call: Call) -> bool:
    """The status for it is 404, but 400 is common too."""
    if not call.valid or not call.connection.session or call.status not in (400, 404) or not call.is_request:
        return False
    deleted = any(sent.http and sent.http.verb == "DELETE" and sent.http.succeeded for sent in call.connection.calls)
    return not deleted and dig(call.error, "code") not in (-32601, -32602)


def _sent_by_check(before: Call) -> list[Call]:
    attempt = current_attempt.get()
    return [sent for sent in attempt.calls if sent.order < before.order and sent.origin] if attempt else []


def _check_sent_unusual(before: Call) -> bool:
    return any(map(_is_unusual, _sent_by_check(before)))


def _was_provoked(call: Call) -> bool:
    """Whether its check sent something unusual right before it. The check's rerun then shows if that is the cause."""
    return any(map(_is_unusual, _sent_by_check(call)[-1:]))


def _is_unusual(call: Call) -> bool:
    return not (call.is_request and call.valid)
