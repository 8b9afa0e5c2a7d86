"""Sends a request again after a limit has refused it."""

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.servers.driver.refusals.experiments import TRIES, Experiments, Resend
from mcp_conformance.servers.driver.refusals.kinds import kind_of
from mcp_conformance.servers.driver.refusals.pauses import Pauses
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.driver.sessions import may_mean_ended_session
from mcp_conformance.transports.http import OVERLOADED
from mcp_conformance.wire.conversation import Call

if TYPE_CHECKING:
    from mcp_conformance.servers.driver.client import Client


class Retries:
    def __init__(self, client: "Client") -> None:
        self._client, self._refusals = client, client.endpoint.refusals
        self._experiments = Experiments(client)

    async def send(self, request: Request, *, allows_silence: bool = False) -> Call:
        """Takes no slot, so it also serves for what an open request is waiting for."""
        resend = partial(self._client.send_without_retry, request, allows_silence=allows_silence)
        return await self._retry(await resend(), resend)

    async def retry(self, call: Call) -> Call:
        """What `send` does after a refusal, for a call that was begun and finished without it."""
        return await self._retry(call, partial(self._client.send_without_retry, self._client.requests[call]))

    async def probe(self, origin: str = "") -> Call:
        """A trivial request, sent again while a known limit refuses it."""
        resend = partial(self._client.probe, origin)
        probe = await resend()
        if not may_mean_ended_session(probe):
            probe, _ = await self._wait_for_limit(probe, resend)
        return probe

    async def confirm(self, call: Call) -> bool:
        """Whether a call's outcome is about the request, for a check that rests on it. It is not sent again."""
        refusals = self._refusals
        if kind_of(call) and not call.disregarded and call not in refusals.genuine:
            if not refusals.has_limit_like(call):
                with suppress(NotTestableError):
                    await self._experiments.send_control(call)
            if refusals.is_in_doubt(call):
                refusals.attribute_to_limit(call)
        return not call.disregarded

    async def _retry(self, call: Call, resend: Resend) -> Call:
        for _ in range(TRIES):  # a retry may meet another limit, or the end of its session
            if not (kind := kind_of(call)):
                break
            call = await self._after_refusal(call, resend)
            if kind_of(call) == kind:
                break
        return call

    async def _after_refusal(self, call: Call, resend: Resend) -> Call:
        """The try that counts for a refused request: this one, or a later one."""
        refusals, experiments = self._refusals, self._experiments
        if call.status in OVERLOADED:  # the transport has waited already
            return call
        may_have_ended = may_mean_ended_session(call) and not refusals.has_limit_like(call)
        if may_have_ended and await self._client.session.check_ended():
            return call
        if refusals.is_temporary(call):
            call, is_overdue = await self._wait_for_limit(call, resend)
            return await experiments.with_control(call, resend) if is_overdue else call
        if call.disregarded:
            return call
        if not refusals.control_for(call) and experiments.can_do_without_control(call):
            return await experiments.without_control(call, resend)
        if refusals.needs_experiment(call):
            return await experiments.with_control(call, resend)
        return call

    async def _wait_for_limit(self, call: Call, resend: Resend) -> tuple[Call, bool]:
        """Retries while a known limit refuses it. Returns the last try, and whether the limit should have ended."""
        refusals, pauses = self._refusals, Pauses(self._client.endpoint.backoff)
        while refusals.is_temporary(call) and not call.note.may_write:
            if pauses.seconds > refusals.longest_expected_wait(call) and refusals.control_for(call):
                return call, True
            if not await pauses.wait(call):
                break
            refusals.retried.add(call)
            refused, call = call, await resend()
            if call.result is not None and not call.refused:
                refusals.learn_limit([refused], pauses.seconds)
        return call, False
