"""The arguments of prompts and the variables of templates, as things to complete."""

import re

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Json, Object, dig, objects
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders import subject
from mcp_conformance.servers.finders.selection import at_least_one, even_sample

_MAX_COMPLETIONS = 20
_VARIABLE = re.compile(r"\{[+#./;?&]?([\w.%]+)")


@subject
async def completions(context: ServerContext) -> list[Json]:
    """A request for each argument and variable, and one whose value matches nothing."""
    if "completions" not in context.profile.capabilities:
        raise NotApplicableError("the server does not declare completions")
    found = even_sample(context, completable(context), _MAX_COMPLETIONS, "arguments for completion")
    params = found[0]["params"]
    unmatched = params | {"argument": params["argument"] | {"value": "no-such-value"}}
    return [*found, {"label": "a value that matches nothing", "params": unmatched}]


@subject
async def working_completion(context: ServerContext) -> list[Json]:
    """The first of `completions` that gets a result."""
    for completion in await completions(context):
        call = await context.pool.send(Request("completion/complete", completion["params"], origin="trial"))
        if call.result is not None:
            return [completion]
        if not call.reply:
            break
    raise NotTestableError(f"completion/complete got {call.outcome}, and no other worked", call)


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
    return at_least_one(arguments + variables, "no prompt has an argument, and no template has a variable")


async def suggestions(context: ServerContext, reference: Object, names: list[str]) -> dict[str, str]:
    """The server's first completion for each of these arguments or variables, where it has one."""
    found = {}

    async def complete(name: str) -> None:
        params = _completion(reference, name)["params"]
        call = await context.pool.send(Request("completion/complete", params, origin="trial"))
        if isinstance(value := dig(call.result, "completion", "values", 0), str):
            found[name] = value

    if "completions" in context.profile.capabilities:
        await context.each(names[:_MAX_COMPLETIONS], complete)
    return found


def _completion(reference: Object, name: str) -> Object:
    params = {"ref": reference, "argument": {"name": name, "value": ""}}
    return {"label": f"{name} of {reference.get('name', reference.get('uri'))}", "params": params}
