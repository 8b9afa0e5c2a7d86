"""Shares a budget of calls among the tools. A slow server gets the same arguments as a quick one."""

import json
from collections import Counter
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import NamedTuple

from mcp_conformance.jsondata import Json, Object, as_object
from mcp_conformance.schemas.examples import Breach, Unsatisfiable, boundaries, breaches
from mcp_conformance.servers.context import ServerContext

# These hold unless --mcp-examples asks for a deeper run.
_CALLS_A_REVISION = 150
_MIN_CALLS_A_TOOL = 2
_MAX_DRAWS = 10
_PARAMETER_KEYWORDS = ("properties", "required", "patternProperties", "$ref", "allOf", "anyOf", "oneOf", "if")


class BudgetSpentError(Exception):
    """Ends a search."""


class CallPlan(NamedTuple):
    tool: Object
    invalid: list[Breach]
    valid: list[Object]  # edge values, then drawn ones


async def plan_calls(context: ServerContext, tools: list[Object]) -> list[CallPlan]:
    deep, share = context.settings.examples, max(_CALLS_A_REVISION // max(len(tools), 1), _MIN_CALLS_A_TOOL)
    plans, kinds, left_out = [], Counter[tuple[str, str]](), 0
    for tool in tools:
        all_invalid, all_edges = breaches(tool["inputSchema"]), boundaries(tool["inputSchema"])
        invalid = all_invalid if deep else _least_tried(all_invalid, (share + 1) // 2, kinds)
        edges = all_edges if deep else all_edges[: 1 + share - len(invalid)]  # the trial has sent the first
        left_out += len(all_invalid + all_edges) - len(invalid + edges)
        # The official fixtures do nothing with their arguments that the edges would not show.
        spare = 0 if tool["name"] in context.call_policy.fixtures else share - len(invalid + edges)
        drawn = await _draw(context, tool, deep or min(spare, _MAX_DRAWS))
        distinct = {key_of(value): value for value in edges + drawn if isinstance(value, dict)}
        plans.append(CallPlan(tool, invalid, list(distinct.values())))
    if left_out:
        context.notes.append("Tools got only a sample of invalid and edge arguments; --mcp-examples sends all.")
    return plans


async def search_arguments(
    context: ServerContext, tool: Object, fails: Callable[[Json], Coroutine[None, None, bool]], count: int
) -> None:
    # Hypothesis is slow to import.
    from mcp_conformance.servers.properties.search import search
    from mcp_conformance.servers.properties.strategies import values

    with suppress(BudgetSpentError, Unsatisfiable):
        await search(values(tool["inputSchema"]), fails, examples=count, seed=context.settings.seed)


def has_parameters(tool: Object) -> bool:
    schema = as_object(tool.get("inputSchema"))
    return any(map(schema.get, _PARAMETER_KEYWORDS)) or bool(as_object(schema.get("additionalProperties")))


def key_of(value: Json) -> str:
    return json.dumps(value, sort_keys=True)


def _least_tried(wrong: list[Breach], most: int, kinds: Counter[tuple[str, str]]) -> list[Breach]:
    """The first, which shows a tool that validates nothing; then the kinds that the server has met least."""
    chosen: list[Breach] = []
    while wrong and len(chosen) < most:
        breach = min(wrong if chosen else wrong[:1], key=lambda each: kinds[each.kind])
        wrong = [other for other in wrong if other is not breach]
        kinds[breach.kind] += 1
        chosen.append(breach)
    return chosen


async def _draw(context: ServerContext, tool: Object, count: int) -> list[Json]:
    drawn: list[Json] = []

    async def collect(arguments: Json) -> bool:
        drawn.append(arguments)
        return False

    if count > 0:
        await search_arguments(context, tool, collect, count)
    return drawn
