"""The decorator that makes a function a check."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from mcp_conformance.checks.check import Cause, CheckResult
from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.checks.registry import register
from mcp_conformance.checks.values import words
from mcp_conformance.servers.active import ActiveCheck
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.scenario.cases import Cases, StopCasesError
from mcp_conformance.spec.requirements import TRANSPORTS
from mcp_conformance.spec.revisions import span

# It returns a result only if it has no cases.
Body = Callable[[ServerContext, Cases], Awaitable[CheckResult | None]]


@dataclass(frozen=True, kw_only=True, eq=False)
class PythonCheck(ActiveCheck):
    body: Body
    other_processes: Callable[[ServerContext], set[str]]

    async def run(self, context: ServerContext) -> CheckResult:
        cases = Cases(self, context)
        try:
            if result := await self.body(context, cases):
                return result
        except StopCasesError:
            pass
        except NotTestableError as error:
            cases.untested.append(error)
        return cases.result()

    def processes(self, context: ServerContext) -> set[str]:
        return self.other_processes(context) | ({self.id} if self.connection == "fresh" else set())


def check(
    identifier: str,
    title: str = "",
    *,
    checks: str | tuple[str, ...] = (),
    revisions: str = "..",
    transports: tuple[str, ...] = TRANSPORTS,
    connection: str = "shared",
    alone: bool = False,
    exclusive: str = "",
    without_credentials: bool = False,
    implied_by: str | tuple[str, ...] = (),
    explains: tuple[Cause, ...] = (),
    processes: Callable[[ServerContext], set[str]] = lambda context: set(),
) -> Callable[[Body], Body]:
    """Registers a check. The keywords are those of a scenario and its `needs`.

    `processes` names the further stdio processes that it will use, so that they are started early. Checks that
    share a process give it the same name.
    """

    def add(body: Body) -> Body:
        register(
            PythonCheck(
                id=identifier,
                title=title or title_of(body),
                requirements=requirements_of(identifier, checks),
                revisions=span(revisions),
                transports=transports,
                alone=alone or bool(exclusive),
                exclusive=exclusive,
                without_credentials=without_credentials,
                implied_by=words(implied_by),
                explains=explains,
                body=body,
                connection=connection,
                other_processes=processes,
            )
        )
        return body

    return add


def title_of(function: Callable[..., object]) -> str:
    """The first line of its docstring."""
    return (function.__doc__ or function.__name__).partition("\n")[0].removesuffix(".")


def requirements_of(identifier: str, checks: str | tuple[str, ...]) -> tuple[str, ...]:
    """By default, the check `area/name` claims the requirement `area.name`."""
    return words(checks or identifier.replace("/", "."))
