"""Answers whose data breaks the schema of the form, in either era."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mcp_conformance.jsondata import Json, Object, as_object, brief, dig
from mcp_conformance.rules.server.client_features import ELICIT
from mcp_conformance.servers.checks import Case, Cases, ServerContext, at_least_one, at_most, check
from mcp_conformance.servers.checks.writing import UNCONFIRMED
from mcp_conformance.servers.finders.client_features import asking_with
from mcp_conformance.servers.finders.markers import text_of
from mcp_conformance.servers.finders.trials import Trial, is_fixture
from mcp_conformance.servers.scenario.patterns import ANSWERED

_NUMBER = 918273645
_TEXT = f"x{_NUMBER}"
_LEFT_OUT = None
_TOOLS_FOR_EACH_FLAW = 3


class InvalidAnswer(NamedTuple):
    label: str  # its flaw
    trial: Trial
    name: str
    field: Object
    value: Json

    @property
    def step(self) -> Object:
        content = as_object(self.trial.answers.get("content")) | {self.name: self.value}
        return self.trial.step(answers=self.trial.answers | {"content": content}, assume=ANSWERED)


@check("client-features/form-data-validated", checks="client-features.elicitation-validates")
async def form_data_validated(context: ServerContext, cases: Cases) -> None:
    """Form data that breaks the requested schema does not lead to a successful result."""

    async def send(case: Case, invalid: InvalidAnswer) -> None:
        await case.run(invalid.step)
        text, valid_text = text_of(case.last.result), text_of(invalid.trial.last.result)
        # A refusal may quote the value too, but has words that the result for valid data lacks.
        is_used = case.last.succeeded and str(_NUMBER) in text and _words(text) <= _words(valid_text)
        case.require(not is_used, f"{case.last.label}: the invalid value for {brief(invalid.name)} was taken and used")

    found = [each for each in await _invalid_answers(context) if each.value is not _LEFT_OUT]
    at_least_one(found, "no tool that the suite may call has a form that limits a field")
    await cases.each(_a_few_of_each(context, found), send)


@check(
    "client-features/form-data-noticed",
    checks="client-features.elicitation-validates",
    implied_by="client-features/form-data-validated",
)
async def form_data_noticed(context: ServerContext, cases: Cases) -> None:
    """Form data that breaks the requested schema is not treated like valid data."""

    async def send(case: Case, invalid: InvalidAnswer) -> None:
        await case.run(invalid.step)
        cause = f"an invalid answer for {brief(invalid.name)} had the same result as valid data"
        await require_other_result(case, invalid.trial, cause)

    # A fixture need not use its answers. A server may replace an invalid value with the default, as a valid answer has.
    found = [each for each in await _invalid_answers(context) if not is_fixture(context, each.trial)]
    found = [each for each in found if each.field.get("default") is None and each.field.get("type") != "boolean"]
    at_least_one(found, "no tool of the server's own has a form that limits a field")
    await cases.each(_a_few_of_each(context, found), send)


async def require_other_result(case: Case, trial: Trial, otherwise: str) -> None:
    """The latest call must not end as the trial did, unless a declined question ends that way too."""
    last, usual = case.last, dig(trial.last.result, "content")
    is_usual = last.succeeded and dig(last.result, "content") == usual
    if is_usual and trial.may_write:
        otherwise += f"; {UNCONFIRMED}"
    elif is_usual:
        differs = {"$$not": {"result": {"content": {"$$equals": usual}}}}
        cause = "the tool ends the same way whatever the answer"
        await case.run(trial.step(answers={"action": "decline"}, assume=differs, otherwise=cause))
        del case.calls[case.calls.index(last) + 1 :]  # so that the evidence ends in the fault
    case.require(not is_usual, f"{last.label}: {otherwise}")


async def _invalid_answers(context: ServerContext) -> list[InvalidAnswer]:
    return [
        InvalidAnswer(flaw, trial, name, field, value)
        for trial, params in await asking_with(context, ELICIT)
        if trial.succeeded and trial.method == "tools/call"
        for name, field in as_object(dig(params, "requestedSchema", "properties")).items()
        if isinstance(field, dict)
        for flaw, value in _flaws(name, field, params["requestedSchema"].get("required"))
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


def _a_few_of_each(context: ServerContext, found: list[InvalidAnswer]) -> list[InvalidAnswer]:
    """For each flaw, one field in each of a few tools."""
    by_flaw: dict[str, dict[Trial, InvalidAnswer]] = {}
    for invalid in found:
        by_flaw.setdefault(invalid.label, {}).setdefault(invalid.trial, invalid)
    groups = [list(by_tool.values()) for by_tool in by_flaw.values()]
    return [each for group in groups for each in at_most(context, group, _TOOLS_FOR_EACH_FLAW, "forms")]


def _words(text: str) -> set[str]:
    """Those without digits, which leaves out ids, times and the invalid value."""
    return {word for word in re.findall(r"\w+", text) if word.isalpha()}
