"""Requests for prompts, with and without the arguments that they require."""

from mcp_conformance.jsondata import Object, objects
from mcp_conformance.servers.checks import Cases, ServerContext, at_least_one, check
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders.completion import suggestions
from mcp_conformance.servers.finders.trials import Trial, listed, prompt_arguments, prompt_trials
from mcp_conformance.servers.finders.working import working_prompts
from mcp_conformance.servers.scenario.patterns import ASKS, METHOD_FOUND, RESULT, error


@check("prompts/get")
async def get(context: ServerContext, cases: Cases) -> None:
    """A server that lists prompts serves prompts/get.

    The further requests show the rules what optional arguments add, and what a prompt gives for real values.
    """
    trials = sorted(await prompt_trials(context), key=lambda trial: not trial.succeeded)
    requests = [trials[0].params if trials else {"name": listed(context, "prompts/list")[0]["name"]}]
    requests += filter(None, map(_with_optional_arguments, trials))

    async def add_suggested(trial: Trial) -> None:
        arguments = trial.params["arguments"]
        if suggested := await suggestions(context, {"type": "ref/prompt", "name": trial.name}, list(arguments)):
            requests.append({"name": trial.name, "arguments": arguments | suggested})

    await context.each([trial for trial in trials if trial.last.refused], add_suggested)
    steps = [{"label": params["name"], "send": "prompts/get", "params": params} for params in requests]
    # Any other error may come from the values that the suite made up.
    await cases.run(steps, expect=METHOD_FOUND, otherwise="the server lists prompts, so it must serve this method")


@check("prompts/arguments-optional", checks="prompts.listed-usable")
async def arguments_optional(context: ServerContext, cases: Cases) -> None:
    """A prompt that requires no argument is served without the arguments member."""
    plain = [trial for trial in await working_prompts(context) if not trial.params["arguments"]]
    at_least_one(plain, "every prompt that works requires an argument")
    one_of_each = {bool(trial.item.get("arguments")): trial for trial in reversed(plain)}.values()
    steps = [trial.step(params={"name": trial.name}) for trial in one_of_each]
    await cases.run(steps, expect=RESULT, otherwise="it works with empty arguments, but not without that member")


@check("prompts/optional-means-optional", checks="prompts.listed-usable")
async def optional_means_optional(context: ServerContext, cases: Cases) -> None:
    """A prompt is served without the arguments that it lists as optional."""
    steps = []
    for trial in await prompt_trials(context):
        full = _with_optional_arguments(trial)
        if trial.first.error and full and (await context.pool.send(Request("prompts/get", full))).result is not None:
            steps.append(trial.step())
    await cases.run(steps, expect=RESULT, otherwise="it works only with arguments that are not marked as required")


@check("prompts/missing-argument")
async def missing_argument(context: ServerContext, cases: Cases) -> None:
    """A prompt without a required argument is refused with -32602.

    Each prompt is sent without its last required argument; one also without its first, and without any.
    """
    trials = [trial for trial in await working_prompts(context) if trial.params["arguments"]]
    at_least_one(trials, "no prompt that works requires an argument")
    longest = max(trials, key=lambda trial: len(trial.params["arguments"]))
    steps = [_without_argument(trial, -1) for trial in trials]
    if len(longest.params["arguments"]) > 1:
        steps.append(_without_argument(longest, 0))
    steps.append(longest.step(label=f"{longest.name}, no arguments", params={"name": longest.name}))
    cause = "a required argument is missing, which calls for error -32602"
    await cases.run(steps, expect={"$$anyOf": [error(-32602), ASKS]}, otherwise=cause)


@check(
    "prompts/mistyped-argument", checks="prompts.validates-arguments", implied_by="prompts/missing-argument", alone=True
)
async def mistyped_argument(context: ServerContext, cases: Cases) -> None:
    """Prompt arguments that are no object of strings are refused."""
    trials, steps = await working_prompts(context), []
    for trial in [trial for trial in trials if objects(trial.item.get("arguments"))][:1]:
        name = str(objects(trial.item["arguments"])[0].get("name"))
        for kind, value in (("a number", 1), ("an object", {"text": "1"})):
            steps.append(trial.with_arguments(trial.params["arguments"] | {name: value}, label=f"{name} as {kind}"))
    for trial in [trial for trial in trials if not trial.params["arguments"]][:1]:
        steps.append(trial.with_arguments(["1"], label="arguments as an array"))
    cause = "arguments are an object of strings, so it should be refused"
    await cases.run(steps, expect={"$$not": RESULT}, otherwise=cause)


def _with_optional_arguments(trial: Trial) -> Object | None:
    params = {"name": trial.name, "arguments": prompt_arguments(objects(trial.item.get("arguments")))}
    return None if params == trial.params else params


def _without_argument(trial: Trial, index: int) -> Object:
    arguments = dict(trial.params["arguments"])
    del arguments[dropped := list(arguments)[index]]
    return trial.with_arguments(arguments, label=f"{trial.name}, no {dropped}")
