"""Variations on the tool calls that work."""

import json
from contextlib import suppress

from mcp_conformance.jsondata import OMIT, Object, as_object, dig
from mcp_conformance.schemas.examples import Unsatisfiable, example
from mcp_conformance.servers.checks import Case, Cases, ServerContext, at_least_one, check
from mcp_conformance.servers.checks.writing import served_again
from mcp_conformance.servers.finders.trials import Trial, is_fixture
from mcp_conformance.servers.finders.working import working_tools
from mcp_conformance.servers.scenario.patterns import ANSWERED, FAILURE, SUCCESS

_OTHER_PROPERTIES = {"additionalProperties", "unevaluatedProperties", "patternProperties"}


@check("tools/name-case", implied_by="tools/unknown-tool")
async def name_case(context: ServerContext, cases: Cases) -> None:
    """A tool's name in another letter case is unknown."""
    steps = [
        trial.step(label=name, params=trial.params | {"name": name}, answers=trial.answers)
        for trial in await working_tools(context)
        for name in (trial.name.upper(), trial.name.lower())
        if name not in context.profile.tools
    ]
    at_least_one(steps, "no tool's name has a letter whose case could be changed")
    cause = "the tool is listed in another letter case, yet the call succeeded"
    await cases.run(steps[:1], expect=FAILURE, otherwise=cause)


@check("tools/arguments-optional")
async def arguments_optional(context: ServerContext, cases: Cases) -> None:
    """A tool that needs no arguments works without that member."""
    steps = [
        trial.with_arguments(OMIT, expect=served_again(context, trial.data), answers=trial.answers)
        for trial in await _without_arguments(context)
    ]
    await cases.run(steps, otherwise="it works with empty arguments, but not without that member")


@check(
    "tools/arguments-are-an-object",
    checks="tools.no-silent-repair",
    implied_by=("tools/invalid-arguments-refused", "tools/no-silent-repair"),
    alone=True,
)
async def arguments_are_an_object(context: ServerContext, cases: Cases) -> None:
    """A tool that needs no arguments refuses those that are no object."""
    steps = [trial.with_arguments(["unexpected"], answers=trial.answers) for trial in await _without_arguments(context)]
    await cases.run(steps, expect={"$$not": SUCCESS}, otherwise="its arguments are an array, yet the call succeeded")


@check("tools/misspelt-argument", checks="tools.unknown-arguments")
async def misspelt_argument(context: ServerContext, cases: Cases) -> None:
    """A tool whose parameters are all optional does not ignore a misspelt one."""

    async def misspell(case: Case, trial: Trial) -> None:
        name, value = next(iter(_all_arguments(trial).items()))
        wrong = name + name[-1:]
        await case.run(trial.with_arguments({wrong: value}, answers=trial.answers, expect=ANSWERED))
        noticed = not case.last.succeeded or wrong in json.dumps(case.last.result, ensure_ascii=False)
        case.require(noticed, f"{trial.label} silently ignored the argument {wrong}, a misspelling of {name}")

    trials = [trial for trial in await working_tools(context) if not is_fixture(context, trial)]
    await cases.each([trial for trial in trials if not trial.params["arguments"] and _all_arguments(trial)], misspell)


def _all_arguments(trial: Trial) -> Object:
    """Empty for a schema that says what becomes of unknown ones, since the generated calls judge that."""
    schema = as_object(trial.item.get("inputSchema"))
    if _OTHER_PROPERTIES.isdisjoint(schema):
        with suppress(Unsatisfiable):
            return as_object(example(schema, full=True))
    return {}


async def _without_arguments(context: ServerContext) -> list[Trial]:
    """Tools that worked with empty arguments: one that has no parameters, and one whose parameters are optional."""
    trials = [trial for trial in await working_tools(context) if trial.params["arguments"] == {}]
    at_least_one(trials, "every tool that worked needs arguments")
    return list({bool(dig(trial.item, "inputSchema", "properties")): trial for trial in reversed(trials)}.values())
