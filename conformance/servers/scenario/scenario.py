"""A check that is written in YAML."""

from contextlib import suppress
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
from mcp_conformance.servers.driver.pool import LIMITED_CLIENTS
from mcp_conformance.servers.finders import subjects
from mcp_conformance.servers.scenario.cases import Cases, StopCasesError
from mcp_conformance.servers.scenario.needs import require
from mcp_conformance.servers.scenario.steps import Case, MissError, StepError
from mcp_conformance.yamlfile import Mapping


@dataclass(frozen=True, kw_only=True, eq=False)
class Scenario(ActiveCheck):
    file: Path
    shown_as: str  # the file's name in findings
    needs: Object
    each: Object
    steps: list[Mapping]
    cleanup: list[Mapping]

    def processes(self, context: ServerContext) -> set[str]:
        try:
            require(self.needs, context)
        except (NotApplicableError, NotTestableError):
            return set()
        vias = [step["via"] for step in self.steps if "via" in step]
        names = {name for name in LIMITED_CLIENTS if name in vias} | ({self.id} if "second" in vias else set())
        if self.connection == "fresh":
            cases = prod(len(source) for source in self.each.values() if isinstance(source, list))
            names |= {f"{self.id} {number}" for number in range(cases)}
        return names

    async def run(self, context: ServerContext) -> CheckResult:
        require(self.needs, context)
        cases = Cases(self, context, self._source)
        unset = {name: UNSET for step in self.steps for name in variables_set_by(step)}

        async def run_case(variables: Object) -> None:
            await cases.run_case(self._run_steps, *map(label_of, variables.values()), variables=unset | variables)

        combinations = await self._combinations(context)
        in_turn = self.from_user or cases.must_take_turns or not context.endpoint.timeouts.has_high_latency
        try:
            with suppress(StopCasesError):
                await context.each(combinations, run_case, in_turn=in_turn)
        except StepError as error:
            return CheckResult(Outcome.ERROR, error.text, list(error.calls), step=self._source(error.step))
        return cases.result()

    async def _run_steps(self, case: Case) -> None:
        """The first miss ends the steps. Every step of the cleanup then runs, unless it lacks a value."""
        failure: Exception | None = None
        try:
            for step in self.steps:
                await case.run(step)
        except (MissError, StepError, NotTestableError) as error:
            failure = error
        for step in self.cleanup:
            try:
                await case.reconnect()
                await case.run(step)
            except (MissError, StepError, NotTestableError) as error:
                lacks_value = isinstance(error, MissError) and not error.call
                if failure is None:
                    failure = error
                elif isinstance(failure, MissError | StepError) and not lacks_value:
                    failure.text += f"\nIts cleanup failed too: {getattr(error, 'text', error)}"
        if isinstance(failure, StepError):
            failure.calls = case.calls
        if failure:
            raise failure

    async def _combinations(self, context: ServerContext) -> list[Object]:
        sources = self.each.values()
        choices = [source if isinstance(source, list) else await subjects()[source](context) for source in sources]
        return [dict(zip(self.each, values, strict=True)) for values in product(*choices)]

    def _source(self, step: Object) -> Source:
        return source_of(step, self.file, self.shown_as)
