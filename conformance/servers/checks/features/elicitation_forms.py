"""Answers whose data breaks the schema of the form, in either era."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mcp_conformance.jsondata import Json, Object, as_object, brief, dig
from mcp_conformance.rules.server.client_features import ELICIT
from mcp_conformance.servers.checks.define import check
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.finders import flows
from mcp_conformance.servers.finders.client_features import asking_with
from mcp_conformance.servers.finders.flows import at_least_one, step
from mcp_conformance.servers.finders.markers import text_of
from mcp_conformance.servers.finders.trials import Trial
from mcp_conformance.servers.scenario.cases import Cases
from mcp_conformance.servers.scenario.steps import Case

_NUMBER = 918273645
_TEXT = f"x{_NUMBER}"
_LEFT_OUT = None
_TOOLS_FOR_EACH_FLAW = 3


@dataclass
class InvalidAnswer:
    trial: Trial
    flaw: str
    name: str
    field: Object
    value: Json

    @property
    def step(self) -> Object:
        answers = self.trial.request.answers
        content = as_object(answers.get("content")) | {self.name: self.value}
        return step(self.trial, answers=answers | {"content": content}, assume={"answered": True})


@check(
    "client-features/form-data-validated",
    "Form data that breaks the requested schema does not lead to a successful result",
    checks="client-features.elicitation-validates",
)
async def form_data_validated(context: ServerContext, cases: Cases) -> None:
    found = [each for each in await _invalid_answers(context) if each.value is not _LEFT_OUT]
    for invalid in _a_few_of_each(context, found, "no tool that the suite may call has a form that limits a field"):
        async with cases.case(invalid.flaw) as case:
            await case.run(invalid.step)
            last = case.calls[-1]
            text, valid_text = text_of(last.result), text_of(invalid.trial.last.result)
            # A refusal may quote the value too, but has words that the result for valid data lacks.
            is_used = last.succeeded and str(_NUMBER) in text and _words(text) <= _words(valid_text)
            case.require(not is_used, f"{last.label}: the invalid value for {brief(invalid.name)} was taken and used")


@check(
    "client-features/form-data-noticed",
    "Form data that breaks the requested schema is not treated like valid data",
    checks="client-features.elicitation-validates",
    implied_by=("client-features/form-data-validated",),
)
async def form_data_noticed(context: ServerContext, cases: Cases) -> None:
    # A fixture need not use its answers. A server may replace an invalid value with the default, as a valid answer has.
    found = [each for each in await _invalid_answers(context) if not flows.is_fixture(context, each.trial)]
    found = [each for each in found if each.field.get("default") is None and each.field.get("type") != "boolean"]
    for invalid in _a_few_of_each(context, found, "no tool of the server's own has a form that limits a field"):
        async with cases.case(invalid.flaw) as case:
            await case.run(invalid.step)
            cause = f"an invalid answer for {brief(invalid.name)} had the same result as valid data"
            await require_other_result(case, invalid.trial, cause)


async def require_other_result(case: Case, trial: Trial, otherwise: str) -> None:
    """The latest call must not end as the trial did, unless a declined question ends that way too."""
    last, usual = case.calls[-1], dig(trial.last.result, "content")
    if is_usual := dig(last.result, "content") == usual:
        differs = {"$$not": {"result": {"content": {"$$equals": usual}}}}
        cause = "the tool ends the same way whatever the answer"
        await case.run(step(trial, answers={"action": "decline"}, assume=differs, otherwise=cause))
        del case.calls[case.calls.index(last) + 1 :]  # so that the evidence ends in the fault
    case.require(not is_usual, f"{last.label}: {otherwise}")


async def _invalid_answers(context: ServerContext) -> list[InvalidAnswer]:
    return [
        InvalidAnswer(trial, flaw, name, field, value)
        for trial, params in await asking_with(context, ELICIT)
        if trial.succeeded and trial.request.method == "tools/call"
        for name, field in as_object(dig(params, "requestedSchema", "properties")).items()
        for flaw, value in _flaws(name, as_object(field), params["requestedSchema"].get("required"))
        if isinstance(field, dict)
    ]


def _flaws(name: str, field: Object, required: Json) -> Iterator[tuple[str, Json]]:
    """A number for text is not among them, since it can be converted."""
    if field.get("type") in ("integer", "number", "boolean"):
        yield "text for a number or a boolean", _TEXT
    if field.keys() & {"enum", "oneOf"}:
        yield "a choice that was not offered", _TEXT
    if isinstance(most := field.get("maximum"), int | float) and most < _NUMBER:
        yield "a number above its maximum", _NUMBER
    if isinstance(least := field.get("minimum"), int | float) and least > -_NUMBER:
        yield "a number below its minimum", -_NUMBER
    if isinstance(longest := field.get("maxLength"), int) and longest < 1000:
        yield "text that is too long", _TEXT.ljust(longest + 1, "x")
    if isinstance(required, list) and name in required:
        yield "a required field left out", _LEFT_OUT


def _a_few_of_each(context: ServerContext, found: list[InvalidAnswer], reason: str) -> list[InvalidAnswer]:
    by_flaw: dict[str, dict[str, InvalidAnswer]] = {}
    for invalid in at_least_one(found, reason):
        by_flaw.setdefault(invalid.flaw, {}).setdefault(invalid.trial.first.label, invalid)
    groups = [list(by_tool.values()) for by_tool in by_flaw.values()]
    return [each for group in groups for each in flows.at_most(context, group, _TOOLS_FOR_EACH_FLAW, "forms")]


def _words(text: str) -> set[str]:
    """Those without digits, which leaves out ids, times and the invalid value."""
    return {word for word in re.findall(r"\w+", text) if word.isalpha()}
