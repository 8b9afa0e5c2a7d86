"""The checks of servers that a YAML scenario cannot express, by area.

    @check("prompts/empty-name", checks="prompts.unknown-prompt")
    async def empty_name(context: ServerContext, cases: Cases) -> None:
        '''An empty name is refused.'''
        async with cases.case() as case:
            await case.step(send="prompts/get", params={"name": ""}, expect={"error": {}})

A step has the keys of a YAML step, but its values are literal: `$name` is not a variable.
"""

from mcp_conformance.servers.checks.define import check
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.finders.selection import at_least_one, at_most
from mcp_conformance.servers.scenario.cases import Cases
from mcp_conformance.servers.scenario.steps import Case

__all__ = ["Case", "Cases", "ServerContext", "at_least_one", "at_most", "check"]
