"""Checks that send requests to a server, as against rules, which only read the recording."""

from dataclasses import dataclass

from mcp_conformance.checks.check import Check, CheckResult
from mcp_conformance.servers.context import ServerContext


@dataclass(frozen=True, kw_only=True, eq=False)
class ActiveCheck(Check):
    connection: str = "shared"  # or own, or fresh: the one on which its steps are sent
    granted: frozenset[str] | None = None  # for a user's scenario: the tools that it names, and so may call

    async def run(self, context: ServerContext) -> CheckResult:
        raise NotImplementedError

    def processes(self, context: ServerContext) -> set[str]:
        """Names for the stdio processes that it will need beside the main one."""
        return set()
