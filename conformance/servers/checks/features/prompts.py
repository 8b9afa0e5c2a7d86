"""Requests for prompts, with and without the arguments that they require."""

from collections.abc import Iterable

from mcp_conformance.checks.exceptions import NotApplicableError
from mcp_conformance.jsondata import Object, objects
from mcp_conformance.servers.checks.define import check
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders.completion import suggestions
from mcp_conformance.servers.finders.trials import Trial, listed, prompt_arguments, prompt_trials
from mcp_conformance.servers.finders.working import prompts
from mcp_conformance.servers.scenario.cases import Cases
from mcp_conformance.servers.scenario.steps import Case

_RESULT: Object = {"result": {}}


@check("prompts/get", "A server that lists prompts serves prompts/get", checks="prompts.get")
async def get(context: ServerContext, cases: Cases) -> None:
    """The further requests show the rules what optional arguments add, and what a prompt gives for real values."""
    trials = sorted(await context.once(prompt_trials), key=lambda trial: not trial.succeeded)
    requests = [trial.request.params for trial in trials[:1]] or [{"name": listed(context, "prompts/list")[0]["name"]}]
    requests += filter(None, map(_with_optional_arguments, trials))

    async def add_suggested(trial: Trial) -> None:
        name, arguments = trial.item["name"], trial.request.params["arguments"]
        if suggested := await suggestions(context, {"type": "ref/prompt", "name": name}, list(arguments)):
            requests.append({"name": name, "arguments": arguments | suggested})

    await context.each([trial for trial in trials if trial.last.refused], add_suggested)
    # Any other error may come from the values that the suite made up.
    served = {"answered": True, "$$not": {"error": {"code": -32601}}}
    otherwise = "the server lists prompts, so it must serve this method"
    await _get_each(cases, [(params["name"], params) for params in requests], served, otherwise)


@check(
    "prompts/arguments-optional",
    "A prompt that requires no argument is served without the arguments member",
    checks="prompts.listed-usable",
)
async def arguments_optional(context: ServerContext, cases: Cases) -> None:
    plain = [prompt for prompt in await context.once(prompts) if not prompt["params"]["arguments"]]
    if not plain:
        raise NotApplicableError("every prompt that works requires an argument")
    one_of_each = {bool(prompt["listed"].get("arguments")): prompt for prompt in reversed(plain)}.values()
    otherwise = "it works with empty arguments, but not without that member"
    await _get_each(cases, [(each["label"], {"name": each["name"]}) for each in one_of_each], _RESULT, otherwise)


@check(
    "prompts/optional-means-optional",
    "A prompt is served without the arguments that it lists as optional",
    checks="prompts.listed-usable",
)
async def optional_means_optional(context: ServerContext, cases: Cases) -> None:
    otherwise = "it works only with arguments that are not marked as required"
    for trial in await context.once(prompt_trials):
        full = _with_optional_arguments(trial)
        if trial.first.error and full and (await context.pool.send(Request("prompts/get", full))).result is not None:
            await _get_each(cases, [(trial.first.label, trial.request.params)], _RESULT, otherwise)


@check(
    "prompts/missing-argument",
    "A prompt without a required argument is refused with -32602",
    checks="prompts.missing-argument",
)
async def missing_argument(context: ServerContext, cases: Cases) -> None:
    """Each prompt is sent without its last required argument; one also without its first, and without any."""
    demanding = [prompt["params"] for prompt in await context.once(prompts) if prompt["params"]["arguments"]]
    if not demanding:
        raise NotApplicableError("no prompt that works requires an argument")
    longest = max(demanding, key=lambda params: len(params["arguments"]))
    requests = dict([*(_without(params, -1) for params in demanding), _without(longest, 0)])
    requests[f"{longest['name']}, no arguments"] = {"name": longest["name"]}
    refused_or_asked_for = {"$$anyOf": [{"error": {"code": -32602}}, {"result": {"resultType": "input_required"}}]}
    otherwise = "a required argument is missing, which calls for error -32602"
    await _get_each(cases, requests.items(), refused_or_asked_for, otherwise)


@check(
    "prompts/mistyped-argument",
    "Prompt arguments that are no object of strings are refused",
    checks="prompts.validates-arguments",
    implied_by=("prompts/missing-argument",),
    alone=True,
)
async def mistyped_argument(context: ServerContext, cases: Cases) -> None:
    working = await context.once(prompts)
    wrong: dict[str, Object] = {}
    for prompt in [each for each in working if objects(each["listed"].get("arguments"))][:1]:
        params, name = prompt["params"], str(objects(prompt["listed"]["arguments"])[0].get("name"))
        for kind, value in (("a number", 1), ("an object", {"text": "1"})):
            wrong[f"{name} as {kind}"] = params | {"arguments": params["arguments"] | {name: value}}
    for prompt in [each for each in working if not each["params"]["arguments"]][:1]:
        wrong["arguments as an array"] = prompt["params"] | {"arguments": ["1"]}
    otherwise = "arguments are an object of strings, so it should be refused"
    await _get_each(cases, wrong.items(), {"$$not": _RESULT}, otherwise)


async def _get_each(cases: Cases, requests: Iterable[tuple[str, Object]], expect: Object, otherwise: str) -> None:
    step = {"send": "prompts/get", "expect": expect, "otherwise": otherwise}
    await cases.each([(label, step | {"params": params}) for label, params in requests], Case.run)


def _with_optional_arguments(trial: Trial) -> Object | None:
    params = {"name": trial.item["name"], "arguments": prompt_arguments(objects(trial.item.get("arguments")))}
    return None if params == trial.request.params else params


def _without(params: Object, index: int) -> tuple[str, Object]:
    """A label, and the params without the argument at that index."""
    arguments = dict(params["arguments"])
    del arguments[dropped := list(arguments)[index]]
    return f"{params['name']}, no {dropped}", params | {"arguments": arguments}
