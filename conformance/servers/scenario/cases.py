"""Runs the cases of one check, in YAML or in Python, and adds up their outcomes."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager, nullcontext

from mcp_conformance.checks.check import CheckResult, summarize
from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Json, Object
from mcp_conformance.reports.model import Outcome, Source
from mcp_conformance.servers.active import ActiveCheck
from mcp_conformance.servers.context import Item, ServerContext
from mcp_conformance.servers.driver.attempt import current_attempt
from mcp_conformance.servers.driver.client import Client
from mcp_conformance.servers.scenario.steps import Case, MissError


class StopCasesError(Exception):
    """Each further case would cost a timeout or a restart, or would show nothing new."""


class Cases:
    def __init__(
        self,
        check: ActiveCheck,
        context: ServerContext,
        source_of: Callable[[Object], Source | None] = lambda step: None,
    ) -> None:
        self._check, self.context, self._source_of = check, context, source_of
        self.untested: list[NotTestableError] = []
        self._misses: dict[int, CheckResult] = {}  # by the number of their case
        self._count = 0
        self._judged = False

    @property
    def must_take_turns(self) -> bool:
        """Cases that may kill the server run one at a time, to show which did. A tentative run is repeated that way."""
        attempt = current_attempt.get()
        return self._check.alone and not (attempt and attempt.tentative)

    @asynccontextmanager
    async def case(
        self, *labels: str, variables: Object | None = None, client: Client | None = None
    ) -> AsyncIterator[Case]:
        """A miss or an untestable step ends the block, and the next case goes on. `labels` name it in findings."""
        self._count = number = self._count + 1
        async with nullcontext(client) if client else self.context.pool.client(self._check.connection) as client:
            case = Case(self._check, self.context, client, variables)
            try:
                yield case
                self._judged |= case.judged
            except NotTestableError as error:
                self.untested.append(error)
            except MissError as miss:
                self._misses[number] = self._failure(miss, case, labels)
                attempt = current_attempt.get()
                is_silent = miss.call and miss.call.is_request and not miss.call.reply and not miss.call.http
                if is_silent or (attempt and attempt.stops_at_miss):
                    raise StopCasesError from None
            finally:
                await case.cancel_open_requests()
        await self.context.health.close_broken_connections(self.context.pool)

    async def run_case(
        self, work: Callable[[Case], Awaitable[object]], *labels: str, variables: Object | None = None
    ) -> None:
        try:
            async with self.case(*labels, variables=variables) as case:
                await work(case)
        except NotTestableError as error:  # it got no connection
            self.untested.append(error)

    async def each(self, items: Iterable[Item], work: Callable[[Case, Item], Awaitable[object]]) -> None:
        """Runs a case for each item, several at once where possible. An item is a string, or has a `label`."""

        async def run(item: Item) -> None:
            await self.run_case(lambda case: work(case, item), _label(item))

        await self.context.each(items, run, in_turn=self.must_take_turns)

    async def run(self, steps: Iterable[Object], **keys: Json) -> None:
        """Runs each step as a case of its own, under its `label`. `keys` are those that the steps have in common."""
        await self.each([keys | step for step in steps], Case.run)

    def result(self) -> CheckResult:
        if self._misses:
            # Failures before warnings, since the first gives the outcome.
            misses = [miss for _, miss in sorted(self._misses.items())]
            return summarize(sorted(misses, key=lambda miss: miss.outcome is Outcome.WARNED), self._count)
        if self._judged:
            count = len(self.untested)
            return CheckResult(Outcome.PASSED, f"{count} of {self._count} cases untested" if count else "")
        if self.untested:
            raise self.untested[0]
        if not self._count:
            raise NotApplicableError("the server has nothing that it applies to")
        raise NotApplicableError(f"it expects only things of HTTP, and the transport is {self.context.transport}")

    def _failure(self, miss: MissError, case: Case, labels: tuple[str, ...]) -> CheckResult:
        named = f"{miss.call.label}, " if miss.call else ""  # with which the text starts
        extra = [label.removeprefix(named) for label in labels if label not in miss.text]
        return CheckResult(
            miss.outcome,
            miss.text + (f" (with {', '.join(extra)})" if extra else ""),
            list(case.calls),
            offenders=[", ".join(labels)] if any(labels) else [],
            step=self._source_of(miss.step),
            unanswered=miss.call if miss.refused else None,
        )


def _label(item: Json) -> str:
    if isinstance(item, str):
        return item
    return str(item["label"] if isinstance(item, dict) else item.label)
