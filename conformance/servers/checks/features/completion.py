"""Completion requests that lack a part, or have one of the wrong form."""

from mcp_conformance.jsondata import OMIT, Object, overlay
from mcp_conformance.servers.checks import Cases, ServerContext, check
from mcp_conformance.servers.finders.completion import working_completion
from mcp_conformance.servers.scenario.patterns import error


@check(
    "completion/incomplete",
    checks="completion.missing-argument",
    implied_by="completion/malformed-gets-nothing",
    alone=True,
)
async def incomplete(context: ServerContext, cases: Cases) -> None:
    """A completion request with a missing or malformed part is refused with -32602."""
    params = (await working_completion(context))[0]["params"]
    changes: dict[str, Object] = {}
    for part, members in params.items():
        changes[f"no {part}"] = {part: OMIT}
        changes |= {f"no {part}.{name}": {part: overlay(members, {name: OMIT})} for name in members if name != "type"}
    changes["an unknown type of reference"] = {"ref": params["ref"] | {"type": "ref/no-such-type"}}
    changes["a value that is a number"] = {"argument": params["argument"] | {"value": 1}}
    if context.revision >= "2025-06-18":
        changes["context.arguments as an array"] = {"context": {"arguments": ["1"]}}
    steps = [{"label": label, "params": overlay(params, change)} for label, change in changes.items()]
    await cases.run(steps, send="completion/complete", expect=error(-32602))
