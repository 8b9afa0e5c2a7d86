"""Sends a request again after a limit has refused it, and notices when a session has ended."""

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.servers.driver.experiments import TRIES, Experiments, Resend, may_mean_lost_session
from mcp_conformance.servers.driver.refusals import kind_of
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.transports.http import OVERLOADED
from mcp_conformance.wire.conversation import Call

if TYPE_CHECKING:
    from mcp_conformance.servers.driver.client import Client

SESSION_ENDED = "the server ended the session, as it may at any time"


class Retries:
    def __init__(self, client: "Client") -> None:
        self._client, self._refusals = client, client.endpoint.refusals
        self._experiments = Experiments(client, self._send_once)
        self.session_lost = False

    async def send(self, request: Request, *, patient: bool = True) -> Call:
        """Takes no slot, so it also serves for what an open request is waiting for."""
        resend = partial(self._send_once, request, patient=patient)
        return await self._follow_up(await resend(), resend)

    async def get_past_limit(self, call: Call) -> Call:
        """What `send` does after a refusal, for a call that was begun and finished without it."""
        return await self._follow_up(call, partial(self._send_once, self._client.requests[call]))

    async def probe(self, origin: str = "") -> Call:
        """A trivial request, sent again while a known limit refuses it."""
        send = partial(self._client.probe, origin)
        probe = await send()
        return probe if may_mean_lost_session(probe) else (await self._wait_out(probe, send))[0]

    async def _follow_up(self, call: Call, resend: Resend) -> Call:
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
                    await self._experiments.send_control(call)
            if refusals.is_in_doubt(call):
                refusals.put_down_to_limit(call)
        return not call.disregarded

    async def has_lost_session(self) -> bool:
        """Whether the server has ended the session. The pool then opens another."""
        if not self.session_lost and may_mean_lost_session(probe := await self.probe()):
            self.session_lost = True
            self._refusals.session_endings.add(kind_of(probe))
            self._client.channel.mark_broken()
            calls = self._client.connection.calls
            last_served = max((call.started for call in calls if call.result is not None), default=0)
            for call in calls:
                # Requests that overlap may arrive in another order.
                if call.status == probe.status and (call.started > last_served or may_mean_lost_session(call)):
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
        if may_mean_lost_session(call) and not refusals.has_limit_like(call) and await self.has_lost_session():
            return call
        if refusals.is_temporary(call):
            call, is_suspect = await self._wait_out(call, resend)
        elif not call.disregarded and not refusals.control_for(call) and self._experiments.deserves_more_tries(call):
            return await self._experiments.try_again(call, resend)
        else:
            is_suspect = not call.disregarded and refusals.is_suspect(call)
        return await self._experiments.examine(call, resend) if is_suspect else call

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
