"""A check that is written in YAML."""

from dataclasses import dataclass
from itertools import product
from math import prod
from pathlib import Path

from mcp_conformance.checks.check import CheckResult
from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.checks.scenario_files import label_of, source_of
from mcp_conformance.checks.values import UNSET, variables_set_by
from mcp_conformance.jsondata import Object
from mcp_conformance.reports.model import Outcome, Source
from mcp_conformance.servers.active import ActiveCheck
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.attempt import current_attempt
from mcp_conformance.servers.driver.pool import LIMITED_CLIENTS
from mcp_conformance.servers.finders import finders
from mcp_conformance.servers.scenario.cases import Cases, StopCasesError
from mcp_conformance.servers.scenario.needs import require
from mcp_conformance.servers.scenario.steps import Case, MissError, MistakeError, Script
from mcp_conformance.yamlfile import Mapping

# Any other value of `via` may turn out to be the second connection.
_NAMED_CONNECTIONS = ("main", "restarted", *LIMITED_CLIENTS)


@dataclass(frozen=True, kw_only=True, eq=False)
class Scenario(ActiveCheck):
    file: Path
    shown_as: str  # the file's name in findings
    needs: Object
    each: Object
    steps: list[Mapping]
    cleanup: list[Mapping]
    granted: frozenset[str] | None = None  # for a user's scenario: the tools that it names, and so may call

    @property
    def connection(self) -> str:
        return str(self.needs.get("connection", "own" if self.from_user else "shared"))

    def processes(self, context: ServerContext) -> set[str]:
        try:
            require(self.needs, context)
        except (NotApplicableError, NotTestableError):
            return set()
        vias = [step["via"] for step in self.steps if "via" in step]
        names = {via if via in _NAMED_CONNECTIONS else "second" for via in vias} - {"main", "restarted"}
        count = prod(len(source) for source in self.each.values() if isinstance(source, list))
        return names | {f"{self.id} {number}" for number in range(count if self.connection == "fresh" else 0)}

    async def run(self, context: ServerContext) -> CheckResult:
        require(self.needs, context)
        cases = Cases(context, Script.of(self, context, self.connection, self.granted), self._source)
        unset = {name: UNSET for step in self.steps for name in variables_set_by(step)}

        async def run_case(variables: Object) -> None:
            try:
                async with cases.case(*map(label_of, variables.values()), variables=unset | variables) as case:
                    await self._run_steps(case)
            except NotTestableError as error:
                cases.untested.append(error)
            except MistakeError as mistake:
                mistake.calls = case.calls
                raise

        combinations, attempt = await self._combinations(context), current_attempt.get()
        in_turn = self.from_user or (self.alone and not (attempt and attempt.tentative))
        try:
            await context.each(combinations, run_case, in_turn=in_turn or not context.endpoint.timeouts.is_distant)
        except MistakeError as mistake:
            return CheckResult(Outcome.ERROR, mistake.text, list(mistake.calls), step=self._source(mistake.step))
        except StopCasesError:
            pass
        return cases.result()

    async def _run_steps(self, case: Case) -> None:
        """The first miss ends the steps. Every step of the cleanup then runs, unless it lacks a value."""
        first: Exception | None = None
        try:
            for step in self.steps:
                await case.run(step)
        except (MissError, MistakeError, NotTestableError) as miss:
            first = miss
        for step in self.cleanup:
            try:
                await case.reconnect()
                await case.run(step)
            except (MissError, MistakeError, NotTestableError) as miss:
                if not isinstance(first, MissError | MistakeError):
                    first = first or miss
                elif not isinstance(miss, MissError) or miss.call:
                    first.text += f"\nIts cleanup failed too: {getattr(miss, 'text', miss)}"
        if first:
            raise first

    async def _combinations(self, context: ServerContext) -> list[Object]:
        choices = [
            source if isinstance(source, list) else await context.once(finders()[source])
            for source in self.each.values()
        ]
        return [dict(zip(self.each, values, strict=True)) for values in product(*choices)]

    def _source(self, step: Object) -> Source:
        return source_of(step, self.file, self.shown_as)
