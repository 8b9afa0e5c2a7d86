"""The experiments that show whether a refusal comes from a limit."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from enum import Enum, auto
from typing import TYPE_CHECKING

from mcp_conformance.servers.driver.answers import retry_params
from mcp_conformance.servers.driver.attempt import current_attempt
from mcp_conformance.servers.driver.refusals.kinds import blames_request, is_prerequisite, kind_of, wording_of
from mcp_conformance.servers.driver.refusals.pauses import Pauses
from mcp_conformance.servers.driver.refusals.served import is_repeatable
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.driver.sessions import SESSION_ENDED_STATUSES, may_mean_ended_session, was_deleted
from mcp_conformance.wire.conversation import Call

if TYPE_CHECKING:
    from mcp_conformance.servers.driver.client import Client

Resend = Callable[[], Awaitable[Call]]

TRIES = 3  # for a refusal that may be chance
# Where a limit refuses in the same way, a refusal is genuine if the control is served at once this often in a row.
_UNLIMITED_ROUNDS = 6
_MAX_ROUNDS = 10
_OPENINGS = ("initialize", "server/discover")
_FREE_METHODS = ("ping", "server/discover")  # no quota is on these alone
_FIRST_PAUSES_SECONDS = (0.1, 0.3, 0.8)


class Control(Enum):
    """What became of a control."""

    SERVED = auto()
    SERVED_LATER = auto()  # after it was refused in the same way as the request
    STILL_REFUSED = auto()
    INCONCLUSIVE = auto()  # it failed in another way, or could not be sent


class Experiments:
    """On one connection."""

    def __init__(self, client: "Client") -> None:
        self._client, self._refusals, self._backoff = client, client.endpoint.refusals, client.endpoint.backoff

    async def with_control(self, call: Call, resend: Resend) -> Call:
        """Sends a control and the refused request in turn, until that shows the cause. Returns the try that counts."""
        refusals, clock = self._refusals, self._client.endpoint.timeouts.clock
        tries, controls, previous_control_time = [call], list[Control](), 0.0
        while not self._is_proven_genuine(tries, controls):
            controls.append(await self.send_control(call))
            if controls[-1] not in (Control.SERVED, Control.SERVED_LATER):
                return call
            if not self._may_resend(call) or len(controls) > _MAX_ROUNDS:
                self._decide_from_controls(call, controls)
                return call
            control_time = clock()
            if previous_control_time and refusals.has_limit_like(call):
                # The limit let two controls through this far apart, so it should let the request through too.
                await self._backoff.sleep(control_time - previous_control_time)
            previous_control_time = control_time
            again = await resend()
            if kind_of(again) != kind_of(call):
                return self._after_change(tries, again)
            refusals.retried.add(call)
            if refusals.has_limit_like(call):
                refusals.disregard(call, "it was sent again, because a limit refuses in the same way")
            call = again
            tries.append(call)
        refusals.learn_error(call)
        return call

    def can_do_without_control(self, call: Call) -> bool:
        """Whether it is among the first requests on a connection, and its refusal is in doubt."""
        refusals = self._refusals
        if call.method not in _OPENINGS:
            return is_prerequisite(call) and not call.origin  # a list
        if not (call.valid and call.status) or refusals.is_known_error(call):
            return False
        if self._client.endpoint.traits.single_instance:
            return False
        # Servers refuse a version in many ways, so until one was agreed only a gateway's refusal is in doubt.
        is_unexplained = not blames_request(call) and (not call.reply or refusals.has_served_handshake)
        return is_unexplained or refusals.has_limit_like(call)

    async def without_control(self, call: Call, resend: Resend) -> Call:
        """Only sends the request a few more times. Returns the try that counts."""
        tries = [call]
        for pause in _FIRST_PAUSES_SECONDS:
            await self._backoff.sleep(pause)
            if kind_of(again := await resend()) != kind_of(call):
                return self._after_change(tries, again)
            self._refusals.retried.add(tries[-1])
            tries.append(again)
        self._refusals.learn_error(tries[-1])
        return tries[-1]

    async def send_control(self, call: Call) -> Control:
        """If the control stays refused, this also decides what becomes of the call."""
        control = self._refusals.control_for(call)
        if not control or not self._client.channel.is_open or was_deleted(call.connection):
            return Control.INCONCLUSIVE
        outcome, last = await self._send_while_refused(control, like=call)
        if may_mean_ended_session(last) and await self._client.session.check_ended():
            return Control.INCONCLUSIVE
        if outcome is not Control.STILL_REFUSED:
            return outcome
        if await self._is_lasting_limit(last, control):
            self._refusals.learn_quota(last)
            self._refusals.attribute_to_limit(call)
        elif not self._client.channel.is_open and current_attempt.get() and not _sent_by_check(before=call):
            self._refusals.disregard(call, "its connection had stopped serving before the check began")
        else:
            self._refusals.mark_genuine(call)
        return outcome

    def _is_proven_genuine(self, tries: list[Call], controls: list[Control]) -> bool:
        """Whether a refusal has come often enough, between controls that were served, to be about its request."""
        last, refusals = tries[-1], self._refusals
        if not refusals.has_limit_like(last):
            return len(tries) >= (2 if last.result is not None or blames_request(last) else TRIES)
        is_constant = len(tries) >= TRIES and len(set(map(wording_of, tries[-TRIES:]))) == 1
        was_unlimited = controls[-_UNLIMITED_ROUNDS:].count(Control.SERVED) == _UNLIMITED_ROUNDS
        return was_unlimited or (is_constant and not refusals.has_limit_wording(last))

    def _may_resend(self, call: Call) -> bool:
        """Without a sign of a limit, a second try could hide a fault that depends on what was sent before."""
        if self._refusals.has_limit_like(call) or is_prerequisite(call):
            return not call.note.may_write
        was_provoked = _any_unusual(_sent_by_check(before=call)[-1:])  # the check's rerun shows if that is the cause
        return is_repeatable(call) and not blames_request(call) and not was_provoked

    def _decide_from_controls(self, call: Call, controls: list[Control]) -> None:
        """For a request that cannot be sent again."""
        if not self._refusals.has_limit_like(call):
            return
        if Control.SERVED_LATER in controls:
            self._refusals.attribute_to_limit(call)
        else:
            self._refusals.mark_genuine(call)

    def _after_change(self, tries: list[Call], again: Call) -> Call:
        """The try that counts, where a request that was refused has had another outcome."""
        refusals, is_served = self._refusals, again.result is not None and not again.refused
        if is_served and (is_repeatable(again) or again.method in _OPENINGS):
            refusals.learn_limit(tries)
        elif refusals.has_limit_like(tries[-1]):
            refusals.attribute_to_limit(tries[-1])
        elif not is_served:
            refusals.retried.add(again)
            return tries[-1]
        refusals.retried.add(tries[-1])
        return again

    async def _send_while_refused(self, control: Request, *, like: Call) -> tuple[Control, Call]:
        """Sends the control for as long as it is refused in the same way as a call. Also returns its last try."""
        refused: list[Call] = []
        pauses, should_wait = Pauses(self._backoff), self._should_wait_for_control(like)
        while kind_of(last := await self._send_past_other_limits(control, like)) == kind_of(like):
            refused.append(last)
            self._refusals.disregard(last, "it was sent only to confirm a refusal")
            self._refusals.retried.add(last)
            if not should_wait:
                return Control.INCONCLUSIVE, last
            if not await pauses.wait(last):
                return Control.STILL_REFUSED, last
        if last.refused or not (last.reply or last.status):  # a server that is down refuses nothing
            return Control.INCONCLUSIVE, last
        if not refused:
            return Control.SERVED, last
        self._refusals.learn_limit(refused, pauses.seconds)
        return Control.SERVED_LATER, last

    def _should_wait_for_control(self, call: Call) -> bool:
        """Not where an ended session or a connection that the check broke is the likelier cause."""
        if self._refusals.has_limit_like(call):
            return True
        if call.connection.session and call.status in SESSION_ENDED_STATUSES:
            return False
        return not (blames_request(call) and _any_unusual(_sent_by_check(before=call)))

    async def _send_past_other_limits(self, control: Request, call: Call) -> Call:
        """A known limit that refuses in another way says nothing about `call`, so the control is sent again."""
        last, pauses = await self._client.send_without_retry(control), Pauses(self._backoff)
        while kind_of(last) != kind_of(call) and self._refusals.is_temporary(last) and await pauses.wait(last):
            self._refusals.retried.add(last)
            last = await self._client.send_without_retry(control)
        return last

    async def _is_lasting_limit(self, refused: Call, control: Request) -> bool:
        """For a control that stays refused: whether that is a limit, and not the effect of what was sent before."""
        client = self._client
        if refused.was_dropped:
            return False
        if kind_of(probe := await client.probe()) == kind_of(refused):
            if await client.setup.new_connection_works(None):
                if client.channel.one_stream:
                    client.channel.mark_broken()
                elif client.connection.session:  # other checks are using it, so the health monitor replaces it
                    client.session.refused_probe = probe
                return False
            self._refusals.lasting_limit = kind_of(refused)
            return True
        if blames_request(refused) or refused.method in _FREE_METHODS:
            self._refusals.forget_served(refused)
            return False
        if _any_unusual(_sent_by_check(before=refused)) and await client.setup.new_connection_works(control):
            client.channel.mark_broken()  # the check's rerun, on a new connection, shows if it was the cause
            return False
        # The server may allow only one unfinished flow at a time, so the latest is answered first.
        if flows := [sent for sent in client.connection.calls if sent.asks and sent.label == refused.label]:
            await client.send_without_retry(replace(control, params=retry_params(flows[-1], control.answers)))
        return kind_of(await client.send_without_retry(control)) == kind_of(refused)


def _sent_by_check(before: Call) -> list[Call]:
    attempt = current_attempt.get()
    return [sent for sent in attempt.calls if sent.order < before.order and sent.origin] if attempt else []


def _any_unusual(calls: list[Call]) -> bool:
    return not all(call.is_request and call.valid for call in calls)
