"""Requests for prompts, with and without the arguments that they require."""

from mcp_conformance.checks.exceptions import NotApplicableError
from mcp_conformance.jsondata import Json, Object, objects
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders import subject
from mcp_conformance.servers.finders.offered import prompts
from mcp_conformance.servers.finders.trials import listed, prompt_arguments, prompt_trials

_MAX_FULLER = 5


@subject
async def usable_prompt(context: ServerContext) -> list[Json]:
    """The params for one listed prompt, a working one if there is any; and for a few with their optional arguments."""
    trials = sorted(await context.once(prompt_trials), key=lambda trial: not trial.succeeded)
    params = trials[0].request.params if trials else {"name": listed(context, "prompts/list")[0]["name"]}
    fuller = [
        trial.request.params | {"arguments": arguments}
        for trial in trials
        if (arguments := prompt_arguments(objects(trial.item.get("arguments")))) != trial.request.params["arguments"]
    ]
    return [{"label": each["name"], "params": each} for each in [params, *fuller[:_MAX_FULLER]]]


@subject
async def plain_prompts(context: ServerContext) -> list[Json]:
    """Working prompts that require nothing: one with optional arguments, and one with none."""
    plain = [prompt for prompt in await context.once(prompts) if not prompt["params"]["arguments"]]
    if not plain:
        raise NotApplicableError("every prompt that works requires an argument")
    return list({bool(prompt["listed"].get("arguments")): prompt for prompt in reversed(plain)}.values())


@subject
async def prompts_that_want_more(context: ServerContext) -> list[Json]:
    """Prompts that failed on their required arguments alone, yet work with the optional ones too."""
    found: list[Json] = []
    for trial in await context.once(prompt_trials):
        arguments = prompt_arguments(objects(trial.item.get("arguments")))
        if trial.first.error and arguments != trial.request.params["arguments"]:
            full = trial.request.params | {"arguments": arguments}
            if (await (await context.pool.main()).send(Request("prompts/get", full))).result is not None:
                found.append(trial.data)
    if not found:
        raise NotApplicableError("no prompt works only with its optional arguments")
    return found


@subject
async def incomplete_prompts(context: ServerContext) -> list[Json]:
    """Each working prompt without its last required argument; one also without its first, and without any."""
    demanding = [prompt for prompt in await context.once(prompts) if prompt["params"]["arguments"]]
    if not demanding:
        raise NotApplicableError("no prompt that works requires an argument")
    demanding.sort(key=lambda prompt: -len(prompt["params"]["arguments"]))
    name, arguments = demanding[0]["name"], demanding[0]["params"]["arguments"]
    cases = [_without(prompt, -1) for prompt in demanding]
    cases += [_without(demanding[0], 0)] if len(arguments) > 1 else []
    return [*cases, {"label": f"{name}, no arguments", "params": {"name": name}}]


@subject
async def mistyped_prompts(context: ServerContext) -> list[Json]:
    """Working prompts, with an argument that is no string, or with arguments that are no object."""
    cases: list[tuple[Object, str, Json]] = []
    working = await context.once(prompts)
    for prompt in [each for each in working if objects(each["listed"].get("arguments"))][:1]:
        name = str(objects(prompt["listed"]["arguments"])[0].get("name"))
        for kind, value in (("a number", 1), ("an object", {"text": "1"})):
            cases.append((prompt, f"{name} as {kind}", prompt["params"]["arguments"] | {name: value}))
    cases += [(each, "arguments as an array", ["1"]) for each in working if not each["params"]["arguments"]][:1]
    return [{"label": label, "params": prompt["params"] | {"arguments": wrong}} for prompt, label, wrong in cases]


def _without(prompt: Object, index: int) -> Object:
    arguments = dict(prompt["params"]["arguments"])
    del arguments[dropped := list(arguments)[index]]
    return {"label": f"{prompt['name']}, no {dropped}", "params": prompt["params"] | {"arguments": arguments}}
