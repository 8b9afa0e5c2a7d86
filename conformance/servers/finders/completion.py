"""The arguments of prompts and the variables of templates, as things to complete."""

import re

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Json, Object, objects
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.requests import OMIT, Request, overlay
from mcp_conformance.servers.finders import subject

_MOST_OF_A_KIND = 10
_VARIABLE = re.compile(r"\{[+#./;?&]?([\w.%]+)")


@subject
async def completions(context: ServerContext) -> list[Json]:
    if "completions" not in context.profile.capabilities:
        raise NotApplicableError("the server does not declare completions")
    found = completable(context)
    params = found[0]["params"]
    unmatched = params | {"argument": params["argument"] | {"value": "no-such-value"}}
    return [*found, {"label": "a value that matches nothing", "params": unmatched}]


def completable(context: ServerContext) -> list[Json]:
    """Prompt arguments, then template variables. Each has `params` with an empty value, which matches the most."""
    arguments = [
        _completion({"type": "ref/prompt", "name": prompt["name"]}, argument["name"])
        for prompt in context.profile.items("prompts/list")
        for argument in objects(prompt.get("arguments"))
        if isinstance(prompt.get("name"), str) and isinstance(argument.get("name"), str)
    ]
    variables = [
        _completion({"type": "ref/resource", "uri": template["uriTemplate"]}, name)
        for template in context.profile.items("resources/templates/list")
        if isinstance(template.get("uriTemplate"), str)
        for name in _VARIABLE.findall(template["uriTemplate"])
    ]
    if not arguments and not variables:
        raise NotApplicableError("no prompt has an argument, and no template has a variable")
    return [*arguments[:_MOST_OF_A_KIND], *variables[:_MOST_OF_A_KIND]]


@subject
async def working_completion(context: ServerContext) -> list[Json]:
    """The first of `completions` that gets a result."""
    for completion in await context.once(completions):
        reply = await (await context.pool.main()).send(
            Request("completion/complete", completion["params"], origin="trial")
        )
        if reply.result is not None:
            return [completion]
        if not reply.reply:
            break
    raise NotTestableError(f"completion/complete got {reply.outcome}, and no other worked", reply)


@subject
async def incomplete_completions(context: ServerContext) -> list[Json]:
    """A working request, less each required member in turn, and with members of the wrong form."""
    params = (await context.once(working_completion))[0]["params"]
    found: list[Json] = []
    for part, members in params.items():
        found.append({"label": f"no {part}", "params": overlay(params, {part: OMIT})})
        for name in members:
            if name != "type":
                lacking = params | {part: overlay(members, {name: OMIT})}
                found.append({"label": f"no {part}.{name}", "params": lacking})
    flaws = {
        "an unknown type of reference": {"ref": params["ref"] | {"type": "ref/no-such-type"}},
        "a value that is a number": {"argument": params["argument"] | {"value": 1}},
    }
    if context.revision >= "2025-06-18":
        flaws["context.arguments as an array"] = {"context": {"arguments": ["1"]}}
    return found + [{"label": label, "params": params | flaw} for label, flaw in flaws.items()]


def _completion(reference: Object, name: str) -> Object:
    params = {"ref": reference, "argument": {"name": name, "value": ""}}
    return {"label": f"{name} of {reference.get('name', reference.get('uri'))}", "params": params}
