"""Calls to tools: variations on those that work, and what a result owes to its tool's outputSchema."""

import re

from mcp_conformance.checks.exceptions import NotApplicableError
from mcp_conformance.jsondata import Json, Object, dig
from mcp_conformance.schemas.validity import Flaw, violations
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.finders import subject
from mcp_conformance.servers.finders.offered import tools
from mcp_conformance.spec.revisions import is_stateless
from mcp_conformance.wire.conversation import Call

_RATE_LIMITED = re.compile(r"rate.?limit|too many (\w+ )?(requests|calls)|throttl|quota|slow down", re.IGNORECASE)


@subject
async def miscased_tools(context: ServerContext) -> list[Json]:
    """A working call, with the name in upper case, or else in lower case."""
    for tool in await context.once(tools):
        for name in (tool["name"].upper(), tool["name"].lower()):
            if name not in context.profile.tools:
                return [tool | {"label": name, "params": tool["params"] | {"name": name}}]
    raise NotApplicableError("no tool's name has a letter whose case could be changed")


@subject
async def tools_without_arguments(context: ServerContext) -> list[Json]:
    """Tools that worked with empty arguments: one that has no parameters, and one whose parameters are optional."""
    working = [tool for tool in await context.once(tools) if tool["params"]["arguments"] == {}]
    if not working:
        raise NotApplicableError("every tool that worked needs arguments")
    return list({bool(dig(tool, "listed", "inputSchema", "properties")): tool for tool in reversed(working)}.values())


def complaint(call: Call) -> str:
    """The start of an error's message, or of the text of a result with isError."""
    text = dig(call.result, "content", 0, "text") if dig(call.result, "isError") is True else ""
    return str(dig(call.error, "message") or text or "")[:500]


def is_rate_limited(call: Call) -> bool:
    return bool(call.disregarded)


def outcome_of_tool(call: Call) -> Object | None:
    """The final result of a valid call, as against a request for input or the handle of a task."""
    result = call.result
    if result is None or not call.valid or "task" in result:
        return None
    return result if result.get("resultType") in (None, "complete") else None


def output_flaws(result: Object, tool: Json, revision: str) -> list[Flaw] | None:
    """Where a result breaks the tool's outputSchema, or None where there is nothing to judge it by."""
    schema = dig(tool, "outputSchema")
    if not isinstance(schema, dict) or revision < "2025-06-18":
        return None
    if "structuredContent" not in result:
        return [Flaw((), "is missing, though the tool has an outputSchema", "absent")]
    if not is_stateless(revision) and not isinstance(result["structuredContent"], dict):
        return None  # it breaks the protocol's own schema first
    return violations(schema, result["structuredContent"], revision)
