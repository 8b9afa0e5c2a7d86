"""The experiments that show whether a refusal comes from a limit.

A refusal comes from a limit if a control, a request that the server has served, is refused with the same status and
code and then served again. It is about its request if it keeps coming while the control is served.
"""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from mcp_conformance.jsondata import dig
from mcp_conformance.servers.driver.answers import retry_params
from mcp_conformance.servers.driver.attempt import current_attempt
from mcp_conformance.servers.driver.refusals import Control, Send, is_groundwork, is_specific, kind_of, wording_of
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.driver.served import is_repeatable
from mcp_conformance.wire.conversation import Call

if TYPE_CHECKING:
    from mcp_conformance.servers.driver.client import Client

Resend = Callable[[], Awaitable[Call]]

TRIES = 3  # for a refusal that may be chance
# Where a limit refuses in the same way, a refusal stands if the control is served at once this often in a row.
_UNLIMITED_ROUNDS = 6
_MAX_ROUNDS = 10
_OPENINGS = ("initialize", "server/discover")
_FIRST_PAUSES_SECONDS = (0.1, 0.3, 0.8)


class Experiments:
    """On one connection. `send` makes a single try."""

    def __init__(self, client: "Client", send: Send) -> None:
        self._client, self._refusals, self._send = client, client.endpoint.refusals, send

    async def examine(self, call: Call, resend: Resend) -> Call:
        """Sends a control and the refused request in turn, until that shows the cause. Returns the last try."""
        refusals, endpoint = self._refusals, self._client.endpoint
        tries, controls, served_at = [call], list[Control](), 0.0
        while not self._stands(tries, controls):
            controls.append(await self.send_control(call))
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
        if is_served and (is_repeatable(again) or again.method in _OPENINGS):
            refusals.learn_limit(tries)
        elif refusals.has_limit_like(tries[-1]):
            refusals.put_down_to_limit(tries[-1])
        elif not is_served:
            refusals.retried.add(again)
            return tries[-1]
        refusals.retried.add(tries[-1])
        return again

    async def send_control(self, call: Call) -> Control:
        """If the control stays refused, this also settles what becomes of the call."""
        refusals = self._refusals
        if not (control := refusals.control_for(call)) or not self._client.channel.is_open or _was_deleted(call):
            return Control.INCONCLUSIVE
        # A malformed message may have broken the connection. The check's rerun tells, without a long wait.
        waits = refusals.has_limit_like(call) or not (is_specific(call) and _check_sent_unusual(before=call))
        may_have_expired = call.connection.session and call.status in (400, 404) and not refusals.has_limit_like(call)
        outcome, last = await refusals.outlasts(call, control, self._send, waits=waits and not may_have_expired)
        if may_mean_lost_session(last) and await self._client.retries.has_lost_session():
            return Control.INCONCLUSIVE
        if outcome is not Control.STILL_REFUSED:
            return outcome
        if await self._is_lasting_limit(last, control):
            refusals.learn_limit([last], self._client.endpoint.backoff.budget)
            refusals.put_down_to_limit(call)
        elif not self._client.channel.is_open and current_attempt.get() and not _sent_by_check(before=call):
            refusals.disregard(call, "its connection had stopped serving before the check began")
        else:
            refusals.uphold(call)
        return outcome

    async def _is_lasting_limit(self, refused: Call, control: Request) -> bool:
        """For a control that stays refused: whether that is a limit, and not the effect of what was sent before."""
        client = self._client
        if refused.was_dropped:
            return False
        if kind_of(await client.probe()) == kind_of(refused):
            if await client.setup.new_connection_works(None):
                if client.channel.one_stream:  # over HTTP, other checks are still using it
                    client.channel.mark_broken()
                return False
            self._refusals.shut_out_by = kind_of(refused)
            return True
        if is_specific(refused):
            self._refusals.forget_served(refused)
            return False
        if _check_sent_unusual(before=refused) and await client.setup.new_connection_works(control):
            client.channel.mark_broken()  # the check's rerun, on a new connection, shows if it was the cause
            return False
        if flows := [sent for sent in client.connection.calls if sent.asks and sent.label == refused.label]:
            await self._send(replace(control, params=retry_params(flows[-1], control.answers)))
        return kind_of(await self._send(control)) == kind_of(refused)

    def deserves_more_tries(self, call: Call) -> bool:
        refusals = self._refusals
        if call.method not in _OPENINGS:
            return is_groundwork(call) and not call.origin  # a list
        if not (call.valid and call.status) or refusals.is_known_error(call):
            return False
        if self._client.endpoint.traits.single_instance:
            return False
        # Servers refuse a version in many ways, so until one was agreed only a gateway's refusal is in doubt.
        is_unexplained = not is_specific(call) and (not call.reply or refusals.has_served_handshake)
        return is_unexplained or refusals.has_limit_like(call)

    async def try_again(self, call: Call, resend: Resend) -> Call:
        """For the first requests on a connection, which no control can accompany."""
        tries = [call]
        for pause in _FIRST_PAUSES_SECONDS:
            await self._client.endpoint.backoff.sleep(pause)
            if kind_of(again := await resend()) != kind_of(call):
                return self._after_change(tries, again)
            self._refusals.retried.add(tries[-1])
            tries.append(again)
        self._refusals.learn_error(tries[-1])
        return tries[-1]


def may_mean_lost_session(call: Call) -> bool:
    """The status for it is 404, but 400 is common too."""
    if not call.valid or not call.connection.session or call.status not in (400, 404) or not call.is_request:
        return False
    return not _was_deleted(call) and dig(call.error, "code") not in (-32601, -32602)


def _was_deleted(call: Call) -> bool:
    """Whether the suite has ended its session."""
    calls = call.connection.calls if call.connection.session else ()
    return any(sent.http and sent.http.verb == "DELETE" and sent.http.succeeded for sent in calls)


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
