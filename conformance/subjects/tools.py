"""Calls to tools: variations on those that work, and what a result owes to its tool's outputSchema."""

import re

from mcp_conformance.client.lane import Lane
from mcp_conformance.client.obstacles import NotApplicableError
from mcp_conformance.jsondata import Json, Object, dig
from mcp_conformance.schemas.validity import Flaw, violations
from mcp_conformance.spec.revisions import is_stateless
from mcp_conformance.subjects import subject
from mcp_conformance.subjects.offered import tools
from mcp_conformance.transports.record import Exchange

_RATE_LIMITED = re.compile(r"rate.?limit|too many (\w+ )?(requests|calls)|throttl|quota|slow down", re.IGNORECASE)


@subject
async def miscased_tools(lane: Lane) -> list[Json]:
    """A working call, with the name in upper case, or else in lower case."""
    for tool in await lane.once(tools):
        for name in (tool["name"].upper(), tool["name"].lower()):
            if name not in lane.gate.tools:
                return [tool | {"label": name, "params": tool["params"] | {"name": name}}]
    raise NotApplicableError("no tool's name has a letter whose case could be changed")


@subject
async def tools_without_arguments(lane: Lane) -> list[Json]:
    """Tools that worked with empty arguments: one that has no parameters, and one whose parameters are optional."""
    working = [tool for tool in await lane.once(tools) if tool["params"]["arguments"] == {}]
    if not working:
        raise NotApplicableError("every tool that worked needs arguments")
    return list({bool(dig(tool, "listed", "inputSchema", "properties")): tool for tool in reversed(working)}.values())


def complaint(exchange: Exchange) -> str:
    """The start of an error's message, or of the text of a result with isError."""
    text = dig(exchange.result, "content", 0, "text") if dig(exchange.result, "isError") is True else ""
    return str(dig(exchange.error, "message") or text or "")[:500]


def is_rate_limited(exchange: Exchange) -> bool:
    return bool(exchange.http and exchange.http.status == 429) or bool(_RATE_LIMITED.search(complaint(exchange)))


def outcome_of_tool(exchange: Exchange) -> Object | None:
    """The final result of a lawful call, as against a request for input or the handle of a task."""
    result = exchange.result
    if result is None or not exchange.lawful or "task" in result:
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
