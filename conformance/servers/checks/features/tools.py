"""Variations on the calls that work."""

import json
from contextlib import suppress

from mcp_conformance.checks.exceptions import NotApplicableError
from mcp_conformance.jsondata import OMIT, Json, Object, as_object, dig, overlay
from mcp_conformance.schemas.examples import Unsatisfiable, example
from mcp_conformance.servers.checks.define import check
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.finders.working import may_write, tools
from mcp_conformance.servers.scenario.cases import Cases
from mcp_conformance.servers.scenario.steps import Case

_SUCCESS = {"result": {"isError": {"$$not": True}}}
_REFUSAL = {"$$anyOf": [{"error": {}}, {"result": {"isError": True}}]}
_OTHER_PROPERTIES = {"additionalProperties", "unevaluatedProperties", "patternProperties"}


@check(
    "tools/name-case",
    "A tool's name in another letter case is unknown",
    checks="tools.name-case",
    implied_by=("tools/unknown-tool",),
)
async def name_case(context: ServerContext, cases: Cases) -> None:
    for tool in await context.once(tools):
        for name in (tool["name"].upper(), tool["name"].lower()):
            if name not in context.profile.tools:
                otherwise = "the tool is listed in another letter case, yet the call succeeded"
                async with cases.case(name) as case:
                    await case.run(_call(tool, tool["params"] | {"name": name}, _REFUSAL) | {"otherwise": otherwise})
                return
    raise NotApplicableError("no tool's name has a letter whose case could be changed")


@check(
    "tools/arguments-optional",
    "A tool that needs no arguments works without that member",
    checks="tools.arguments-optional",
)
async def arguments_optional(context: ServerContext, cases: Cases) -> None:
    otherwise = "it works with empty arguments, but not without that member"
    for tool in await _without_arguments(context):
        # A tool that may write may refuse any second call, as a duplicate.
        expect = {"result": {}} if may_write(context, tool["name"]) else _SUCCESS
        await _call_each(cases, [tool], OMIT, expect, otherwise)


@check(
    "tools/arguments-are-an-object",
    "A tool that needs no arguments refuses those that are no object",
    checks="tools.no-silent-repair",
    implied_by=("tools/invalid-arguments-refused", "tools/no-silent-repair"),
    alone=True,
)
async def arguments_are_an_object(context: ServerContext, cases: Cases) -> None:
    otherwise = "its arguments are an array, yet the call succeeded"
    await _call_each(cases, await _without_arguments(context), ["unexpected"], {"$$not": _SUCCESS}, otherwise)


@check(
    "tools/misspelt-argument",
    "A tool whose parameters are all optional does not ignore a misspelt one",
    checks="tools.unknown-arguments",
)
async def misspelt_argument(context: ServerContext, cases: Cases) -> None:
    """Such a tool answers as if no filter had been given."""

    async def misspell(case: Case, tool: Object) -> None:
        name, value = next(iter(_all_arguments(tool).items()))
        wrong = name + name[-1:]
        reply = await case.run(_call(tool, {"name": tool["name"], "arguments": {wrong: value}}, {"answered": True}))
        noticed = not case.calls[-1].succeeded or wrong in json.dumps(reply["result"], ensure_ascii=False)
        case.require(noticed, f"{tool['label']} silently ignored the argument {wrong}, a misspelling of {name}")

    own = [tool for tool in await context.once(tools) if tool["name"] not in context.call_policy.fixtures]
    optional = [tool for tool in own if not tool["params"]["arguments"] and _all_arguments(tool)]
    await cases.each([(tool["label"], tool) for tool in optional], misspell)


def _all_arguments(tool: Object) -> Object:
    """Empty for a schema that says what becomes of unknown ones, since the generated calls judge that."""
    schema = as_object(tool["listed"].get("inputSchema"))
    with suppress(Unsatisfiable):
        return as_object(example(schema, full=True)) if _OTHER_PROPERTIES.isdisjoint(schema) else {}
    return {}


async def _without_arguments(context: ServerContext) -> list[Object]:
    """Tools that worked with empty arguments: one that has no parameters, and one whose parameters are optional."""
    working = [tool for tool in await context.once(tools) if tool["params"]["arguments"] == {}]
    if not working:
        raise NotApplicableError("every tool that worked needs arguments")
    return list({bool(dig(tool, "listed", "inputSchema", "properties")): tool for tool in reversed(working)}.values())


async def _call_each(cases: Cases, chosen: list[Object], arguments: Json, expect: Object, otherwise: str) -> None:
    async def call(case: Case, tool: Object) -> None:
        params = overlay(tool["params"], {"arguments": arguments})
        await case.run(_call(tool, params, expect) | {"otherwise": otherwise})

    await cases.each([(tool["label"], tool) for tool in chosen], call)


def _call(tool: Object, params: Object, expect: Object) -> Object:
    return {"send": "tools/call", "params": params, "answers": tool["answers"], "expect": expect}
