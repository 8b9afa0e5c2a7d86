"""Completion requests that lack a part, or have one of the wrong form."""

from mcp_conformance.jsondata import OMIT, Object, overlay
from mcp_conformance.servers.checks.define import check
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.finders.completion import working_completion
from mcp_conformance.servers.scenario.cases import Cases
from mcp_conformance.servers.scenario.steps import Case


@check(
    "completion/incomplete",
    "A completion request with a missing or malformed part is refused with -32602",
    checks="completion.missing-argument",
    implied_by=("completion/malformed-gets-nothing",),
    alone=True,
)
async def incomplete(context: ServerContext, cases: Cases) -> None:
    params = (await context.once(working_completion))[0]["params"]
    changes: dict[str, Object] = {}
    for part, members in params.items():
        changes[f"no {part}"] = {part: OMIT}
        changes |= {f"no {part}.{name}": {part: overlay(members, {name: OMIT})} for name in members if name != "type"}
    changes["an unknown type of reference"] = {"ref": params["ref"] | {"type": "ref/no-such-type"}}
    changes["a value that is a number"] = {"argument": params["argument"] | {"value": 1}}
    if context.revision >= "2025-06-18":
        changes["context.arguments as an array"] = {"context": {"arguments": ["1"]}}
    step = {"send": "completion/complete", "expect": {"error": {"code": -32602}}}
    steps = [(label, step | {"params": overlay(params, change)}) for label, change in changes.items()]
    await cases.each(steps, Case.run)
