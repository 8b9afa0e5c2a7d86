"""How a check is written in Python, for what a YAML scenario cannot say.

    @check("prompts/empty-name", "An empty name is refused", checks="prompts.unknown")
    async def empty_name(context: ServerContext, cases: Cases) -> None:
        for prompt in await context.once(prompts):
            async with cases.case(prompt["label"]) as case:
                await case.step(send="prompts/get", params={"name": ""}, expect={"error": {}})

`case.step` takes the keys of a YAML step and returns the reply. Its values are literal: `$name` is not a variable.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

from mcp_conformance.checks.check import Cause, CheckResult
from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.checks.registry import register
from mcp_conformance.jsondata import Json, Object
from mcp_conformance.servers.active import ActiveCheck
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.scenario.cases import Cases, StopCasesError
from mcp_conformance.servers.scenario.steps import Script
from mcp_conformance.spec.requirements import TRANSPORTS
from mcp_conformance.spec.revisions import span

Body = Callable[[ServerContext, Cases], Awaitable[None]]


@dataclass(frozen=True, kw_only=True, eq=False)
class PythonCheck(ActiveCheck):
    body: Body
    connection: str
    other_processes: Callable[[ServerContext], set[str]]

    async def run(self, context: ServerContext) -> CheckResult:
        cases = Cases(context, Script.of(self, context, self.connection))
        try:
            with suppress(StopCasesError):
                await self.body(context, cases)
        except NotTestableError as error:
            cases.untested.append(error)
        return cases.result()

    def processes(self, context: ServerContext) -> set[str]:
        return self.other_processes(context) | ({self.id} if self.connection == "fresh" else set())


def check(
    identifier: str,
    title: str,
    *,
    checks: str | tuple[str, ...],
    revisions: str = "..",
    transports: tuple[str, ...] = TRANSPORTS,
    connection: str = "shared",
    alone: bool = False,
    exclusive: str = "",
    without_credentials: bool = False,
    implied_by: tuple[str, ...] = (),
    explains: tuple[Cause, ...] = (),
    processes: Callable[[ServerContext], set[str]] = lambda context: set(),
) -> Callable[[Body], Body]:
    """Registers a check. The keywords are those of a scenario and its `needs`.

    `processes` names the further stdio processes that it will use, such as `second`, so that they are started early.
    """

    def add(body: Body) -> Body:
        register(
            PythonCheck(
                id=identifier,
                title=title,
                requirements=(checks,) if isinstance(checks, str) else checks,
                revisions=span(revisions),
                transports=transports,
                alone=alone or bool(exclusive),
                exclusive=exclusive,
                without_credentials=without_credentials,
                implied_by=implied_by,
                explains=explains,
                body=body,
                connection=connection,
                other_processes=processes,
            )
        )
        return body

    return add


def step_for(request: Object, **keys: Json) -> Object:
    """A step that sends a request which a finder found. `keys` are further keys of the step."""
    return {"send": request["method"], "params": request["params"], **keys}
