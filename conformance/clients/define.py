"""Checks that start the client, as against rules, which only read the recording."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from mcp_conformance.checks.check import Check, CheckResult
from mcp_conformance.checks.registry import register
from mcp_conformance.clients.context import ClientContext
from mcp_conformance.spec.revisions import span
from mcp_conformance.wire.records import Party

Body = Callable[[ClientContext], Awaitable[CheckResult]]


@dataclass(frozen=True, kw_only=True, eq=False)
class ClientCheck(Check):
    party: Party = "client"
    contract_only: bool = False  # it needs a task that a plain client cannot be given
    slow: bool = False  # it spends seconds waiting, so it starts first

    async def run(self, context: ClientContext) -> CheckResult:
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True, eq=False)
class PythonClientCheck(ClientCheck):
    body: Body

    async def run(self, context: ClientContext) -> CheckResult:
        return await self.body(context)


def check(
    identifier: str, title: str, *, checks: tuple[str, ...] = (), revisions: str = "..", **fields: Any
) -> Callable[[Body], Body]:
    """Registers a function of a ClientContext. `fields` are those of ClientCheck."""

    def add(body: Body) -> Body:
        named = {"id": identifier, "title": title, "requirements": checks, "revisions": span(revisions)}
        register(PythonClientCheck(body=body, **named, **fields))  # type: ignore[arg-type]
        return body

    return add
