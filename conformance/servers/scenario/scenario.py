"""A check that is written in YAML."""

from dataclasses import dataclass
from itertools import product
from pathlib import Path
from textwrap import dedent

from mcp_conformance import yamlfile
from mcp_conformance.checks.check import Check, CheckResult, summarize
from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Json, Object, brief, dig
from mcp_conformance.reports.model import Outcome, Source
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.pool import MODEST_CLIENTS
from mcp_conformance.servers.finders import finders
from mcp_conformance.servers.scenario.needs import require
from mcp_conformance.servers.scenario.steps import Case, MissError, MistakeError, Script
from mcp_conformance.yamlfile import Mapping

# Any other value of `via` may turn out to be the second connection.
_NAMED_CONNECTIONS = ("main", "restarted", *MODEST_CLIENTS)


@dataclass(frozen=True, kw_only=True, eq=False)
class Scenario(Check):
    file: Path
    shown_as: str  # the file's name in findings
    needs: Object
    each: Object
    steps: list[Mapping]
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
        return names | ({self.id} if self.connection == "fresh" else set())

    async def run(self, context: ServerContext) -> CheckResult:
        require(self.needs, context)
        cases = await self._cases(context)
        script = Script(
            origin=self.id,
            granted=self.granted,
            sees_http=context.transport == "http" or self.transports == ("sse",),
            private=self.alone or self.connection != "shared",
        )
        misses: list[CheckResult] = []
        obstacles: list[NotTestableError] = []
        judged = False
        for variables in cases:
            try:
                async with context.client_for(self.connection) as client:
                    case = Case(script, context, client, variables)
                    await case.run(self.steps)
                judged |= case.judged
            except NotTestableError as obstacle:
                obstacles.append(obstacle)
            except MistakeError as mistake:
                return CheckResult(Outcome.ERROR, mistake.text, list(case.calls), step=self._source(mistake.step))
            except MissError as miss:
                misses.append(self._failure(miss, case, variables))
                if miss.call and miss.call.is_request and not miss.call.reply and not miss.call.http:
                    break  # each further case would cost a timeout or a restart
            await context.close_broken_connections()
        if misses:
            return summarize(misses, len(cases))
        if judged:
            return CheckResult(Outcome.PASSED, f"{len(obstacles)} of {len(cases)} cases untested" if obstacles else "")
        if obstacles:
            raise obstacles[0]
        raise NotApplicableError(f"it expects only things of HTTP, and the transport is {context.transport}")

    async def _cases(self, context: ServerContext) -> list[Object]:
        choices = [
            source if isinstance(source, list) else await context.once(finders()[source])
            for source in self.each.values()
        ]
        cases = [dict(zip(self.each, values, strict=True)) for values in product(*choices)]
        # On stdio each fresh connection costs a process start.
        return cases[:1] if self.connection == "fresh" and context.transport == "stdio" else cases

    def _failure(self, miss: MissError, case: Case, variables: Object) -> CheckResult:
        labels = [_label(value) for value in variables.values()]
        extra = [label for label in labels if label not in miss.text]
        return CheckResult(
            Outcome.FAILED,
            miss.text + (f" (with {', '.join(extra)})" if extra else ""),
            list(case.calls),
            offenders=[", ".join(labels)] if any(labels) else [],
            step=self._source(miss.step),
            unanswered=miss.call if miss.refused else None,
        )

    def _source(self, step: Mapping) -> Source:
        lines = yamlfile.read_text(self.file).split("\n")[step.line - 1 : step.end_line]
        indent = len(lines[0]) - len(lines[0].lstrip())
        inside = [line for line in lines[1:] if line[: indent + 1].isspace()]
        return Source(self.shown_as, step.line, dedent("\n".join([lines[0], *inside])).rstrip())


def _label(value: Json) -> str:
    if isinstance(label := dig(value, "label"), str):
        return label
    return value if isinstance(value, str) and value.strip() and len(value) < 60 else brief(value, 60)
