"""Whether a server and its connections still work, and what to do when they do not.

An HTTP server or session that goes down fails every check that is running, though only one caused it. Those checks,
and the rest of their stage, are postponed. They then run one at a time, on the restarted server or on a new session.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from enum import Enum, auto
from itertools import takewhile

from mcp_conformance.checks.check import CheckResult
from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.errors import SetupError
from mcp_conformance.reports.model import Outcome
from mcp_conformance.servers import other_clients
from mcp_conformance.servers.driver.client import Client
from mcp_conformance.servers.driver.endpoint import Endpoint
from mcp_conformance.servers.driver.pool import ConnectionPool
from mcp_conformance.transports.channel import annotate
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.logs import end_of_log
from mcp_conformance.wire.records import End

_SUSPECTS_SHOWN = 12
_AFTER_DEPARTURE = "the server exited after a client had left"
_MAX_DIAGNOSES = 2
_EXIT_DELAY_SECONDS = 1.0


class Health(Enum):
    UP = auto()
    INTERRUPTED = auto()  # it went down while checks overlapped
    DOWN = auto()  # for good


class HealthMonitor:
    """One for each server."""

    def __init__(self, endpoint: Endpoint, pools: list[ConnectionPool]) -> None:
        self._endpoint, self._pools = endpoint, pools
        self.state = Health.UP
        self.failure = ""  # why it is down
        self.concurrent = False  # checks are running at once, in one revision or in several
        self.fatal_departure = ""  # how it exits after a client has left, if it does
        self.crash_was_traced = False  # to one request, whose own finding reports it
        self._was_interrupted = self._confirming = False
        self._diagnoses = 0

    @property
    def serial(self) -> bool:
        """Whether nothing may overlap, not even within a check."""
        return self._was_interrupted or self._confirming

    @contextmanager
    def overlapping_checks(self) -> Iterator[None]:
        self.concurrent = True
        try:
            yield
        finally:
            self.concurrent = False

    @contextmanager
    def confirming_check(self) -> Iterator[None]:
        self._confirming = True
        try:
            yield
        finally:
            self._confirming = False

    async def review(self, pool: ConnectionPool, result: CheckResult) -> CheckResult | None:
        """The check's result, corrected for an outage; None if it must run again. Leaves a working server if it can."""
        doubtful = result.outcome not in (Outcome.PASSED, Outcome.SKIPPED)
        if self.concurrent and pool.current_main.session.refused_probe:
            self.state = Health.INTERRUPTED
        if self.state is Health.INTERRUPTED and doubtful:
            return None
        if not await self._is_down(pool, doubtful=doubtful):
            return result
        if self.concurrent:
            self.state = Health.INTERRUPTED
            return None
        trigger = next((sent for sent in pool.setup.dropped[:1] if sent.end is not End.UNREACHABLE), None)
        log = await self._endpoint.record_exit()
        exit_report = f"{log.end_detail}{end_of_log(log)}" if log else ""
        await self._recover_or_give_up(pool)
        if self.fatal_departure:
            return CheckResult(Outcome.UNTESTED, _AFTER_DEPARTURE)
        if trigger and (log or not trigger.valid):
            annotate(self._endpoint.recording, trigger, crash_reason=exit_report or "the server stopped answering")
        self.crash_was_traced |= bool(trigger)
        if result.outcome is not Outcome.ERROR or self.state is Health.DOWN:
            return result
        if trigger:
            return CheckResult(Outcome.UNTESTED, f"{trigger.label} got {trigger.outcome}", unanswered=trigger)
        return CheckResult(Outcome.UNTESTED, "the server had gone down before the check began")

    async def end_interruption(self) -> None:
        """For when no check is running any more. From here on nothing overlaps, so that a crash has one cause."""
        self.state, self._was_interrupted = Health.UP, True
        dropped = self._dropped()
        for pool in self._pools:
            if pool.current_main.session.refused_probe:
                dropped += pool.current_main.session.refusals_like_probe()
                pool.current_main.channel.mark_broken()
            await self._recover_or_give_up(pool)
        for call in dropped:
            if not call.note.may_write:
                self._endpoint.refusals.disregard(call, "the server went down while several requests were open")

    async def recover(self, pool: ConnectionPool) -> None:
        """After something that may have harmed the server: makes sure that the next check meets a working one."""
        if not self.concurrent and await self._is_down(pool, doubtful=True):
            if self._endpoint.launches:
                has_exited = await self._endpoint.record_exit()
                self.crash_was_traced |= not self.serial and bool(pool.setup.dropped)
                if has_exited and not self.fatal_departure and self._diagnoses < _MAX_DIAGNOSES:
                    await self._find_fatal_departure(pool)
                for call in self._dropped() if self.fatal_departure else ():
                    self._endpoint.refusals.disregard(call, _AFTER_DEPARTURE)
                pool.count_restart()
                await pool.restart()
                pool.setup.dropped.clear()
            elif pool.current_main.connection.session:
                pool.current_main.channel.mark_broken()
        await self.close_broken_connections(pool)

    async def close_broken_connections(self, pool: ConnectionPool) -> None:
        """Ends each process or session that no longer works. That can be told only while nothing else uses it."""
        for client in pool.named_clients:
            is_idle = pool.one_stream or (client.connection.session and not self.concurrent)
            if is_idle and client.channel.is_open and _was_disturbed(client) and not await self._works(client):
                client.channel.mark_broken()
                await client.channel.close()

    async def _find_fatal_departure(self, pool: ConnectionPool) -> None:
        """An exit that follows a client's leaving comes during an unrelated request, so it is found by experiment."""
        endpoint, request = self._endpoint, other_clients.slowest_request(pool)
        self._diagnoses += 1

        async def exit_after(departures: list[other_clients.Departure]) -> str:
            await endpoint.launch()
            with suppress(NotTestableError):
                async with other_clients.clients(pool, len(departures)) as leaving:
                    await other_clients.leave(leaving, departures, request)
                await other_clients.send_once(await other_clients.connect(pool), request)
            assert endpoint.process
            log = await endpoint.record_exit() if await endpoint.process.exits_within(_EXIT_DELAY_SECONDS) else None
            return f"{log.end_detail}{end_of_log(log)}" if log and await endpoint.has_exited() else ""

        # A body that is cut off is malformed too, so it would prove nothing where malformed input is suspected.
        with_uploads = all(call.valid for call in self._dropped())
        with suppress(NotApplicableError, NotTestableError):
            if found := await other_clients.find_harmful_departure(pool, exit_after, with_uploads=with_uploads):
                self.fatal_departure = f"shortly after a client {found[0]}, {found[1]}"
                endpoint.traits = replace(endpoint.traits, exits_when_left=True)

    async def _is_down(self, pool: ConnectionPool, *, doubtful: bool = False) -> bool:
        """Whether an HTTP server has stopped serving a request that it served before. That is asked after it has
        dropped one; and if it can be restarted, also in any case of doubt."""
        if self._endpoint.transport == "sse":
            if pool.setup.dropped and self._endpoint.process and not pool.current_main.channel.is_open:
                await self._endpoint.process.exits_within(_EXIT_DELAY_SECONDS)  # its sockets close first
            return await self._endpoint.has_exited()
        if pool.one_stream or not (pool.setup.dropped or (doubtful and self._endpoint.launches)):
            return False
        if not any(sent.reply for sent in pool.connections[0].calls if sent.method == pool.setup.probe_method):
            return False
        with suppress(NotTestableError):
            main = await pool.main()
            if await main.responsive() or main.connection.calls[-1].disregarded:
                pool.setup.dropped.clear()
                return False
        return True

    async def _works(self, client: Client) -> bool:
        calls = client.connection.calls
        last = next(sent for sent in reversed(calls) if sent.response_required)
        if not await client.responsive():
            if not last.valid and last.end in (None, End.COMPLETE):
                annotate(self._endpoint.recording, last, crash_reason="the server answered nothing after it")
            return False
        probes = [sent for sent in calls if sent.method == client.setup.probe_method and sent.valid]
        if probes[-1].result is not None or probes[0].result is None:
            return True
        return self._endpoint.refusals.is_temporary(probes[-1]) or bool(probes[-1].disregarded)

    async def _recover_or_give_up(self, pool: ConnectionPool) -> None:
        lost = [sent for sent in self._dropped() if sent.end is not End.UNREACHABLE]
        cause = "" if self._endpoint.launches else "; with --mcp-launch, the suite restarts it and finds the cause"
        try:
            await self.recover(pool)
        except (NotTestableError, SetupError) as error:
            cause = f"; {error}"
        if self.state is not Health.DOWN and await self._is_down(pool):
            suspects = list(dict.fromkeys(sent.label for sent in sorted(lost, key=lambda sent: sent.order)))
            during = f" while it had these open: {', '.join(suspects[:_SUSPECTS_SHOWN])}" if suspects else ""
            self.state, self.failure = Health.DOWN, f"the server went away{during}{cause}"

    def _dropped(self) -> list[Call]:
        return [sent for pool in self._pools for sent in pool.setup.dropped]


def _was_disturbed(client: Client) -> bool:
    """Whether it got something malformed or unknown, or left something unanswered, since it last passed a probe."""

    def is_no_proof(sent: Call) -> bool:
        return sent.method != client.setup.probe_method or not sent.valid or sent.result is None

    since = takewhile(is_no_proof, reversed(client.connection.calls))
    return any(map(_may_have_disturbed, since))


def _may_have_disturbed(call: Call) -> bool:
    is_unanswered = call.is_request and not call.reply
    return not call.valid or is_unanswered or call.error_code == -32601 or call.origin == "control"
