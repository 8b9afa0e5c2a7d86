"""Whether the client drops a tool whose x-mcp-header is invalid."""

import anyio

from mcp_conformance.checks.check import CheckResult, summarize
from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.clients.context import ClientContext
from mcp_conformance.clients.define import check
from mcp_conformance.clients.launch import Launch
from mcp_conformance.jsondata import Object
from mcp_conformance.reports.model import Outcome

_MARKED = {"type": "string", "x-mcp-header": "Region"}
_INVALID: dict[str, Object] = {
    "an empty name": {"c": _MARKED | {"x-mcp-header": ""}},
    "a space in its name": {"c": _MARKED | {"x-mcp-header": "My Region"}},
    "a letter outside ASCII in its name": {"c": _MARKED | {"x-mcp-header": "Région"}},
    "a name that is used twice": {"c": _MARKED, "d": _MARKED | {"x-mcp-header": "REGION"}},
    "the type number": {"c": _MARKED | {"type": "number"}},
    "the type object": {"c": _MARKED | {"type": "object"}},
    "its place in an array's items": {"c": {"type": "array", "items": _MARKED}},
    "its place in anyOf": {"c": {"anyOf": [_MARKED]}},
}


def _tool(name: str, properties: Object) -> Object:
    numbers = {"a": {"type": "number"}, "b": {"type": "number"}}
    schema = {"type": "object", "properties": numbers | properties}
    return {"name": name, "description": "Adds two numbers", "inputSchema": schema}


@check(
    "client/headers/invalid-tools",
    "A tool with an invalid x-mcp-header is left out",
    checks=("client.headers.invalid-tools",),
)
async def invalid_tools(context: ClientContext) -> CheckResult:
    await context.ordinary()
    offered = await (_in_one_list(context) if context.client.contract else _as_add_numbers(context))
    misses = [
        CheckResult(Outcome.FAILED, f"it called a tool whose x-mcp-header has {flaw}", [call], offenders=[flaw])
        for flaw, (launch, name) in offered.items()
        for call in launch.calls
        if call.label == f"tools/call {name}"
    ]
    return summarize(misses, len(offered)) if misses else CheckResult(Outcome.PASSED)


async def _in_one_list(context: ClientContext) -> dict[str, tuple[Launch, str]]:
    """In this official task, a client calls every tool that it has kept."""
    names = {flaw: f"invalid_{number}" for number, flaw in enumerate(_INVALID)}
    tools = [*(_tool(names[flaw], _INVALID[flaw]) for flaw in _INVALID), _tool("valid_tool", {"region": _MARKED})]
    launch = await context.scripted(
        [{"on": "tools/list", "result": {"tools": tools}}], task="http-invalid-tool-headers"
    )
    if not launch.mock.called:
        raise NotTestableError("the client called no tool in the task http-invalid-tool-headers")
    return {flaw: (launch, name) for flaw, name in names.items()}


async def _as_add_numbers(context: ClientContext) -> dict[str, tuple[Launch, str]]:
    offered = {}

    async def listing(tool: Object) -> Launch:
        return await context.scripted([{"on": "tools/list", "result": {"tools": [tool]}}])

    async def offer(flaw: str) -> None:
        offered[flaw] = await listing(_tool("add_numbers", _INVALID[flaw])), "add_numbers"

    if (await listing(_tool("subtract_numbers", {}))).mock.called:
        raise NotApplicableError("the client calls add_numbers even when it is not listed")
    async with anyio.create_task_group() as tasks:
        for flaw in _INVALID:
            tasks.start_soon(offer, flaw)
    return {flaw: offered[flaw] for flaw in _INVALID}
