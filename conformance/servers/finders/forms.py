"""Tool calls that ask with a form, and `answers` that break its schema."""

from collections.abc import Iterator

from mcp_conformance.jsondata import Json, Object, as_object, dig
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.finders import subject
from mcp_conformance.servers.finders.client_features import ELICIT, asking_with
from mcp_conformance.servers.finders.flows import is_fixture, some
from mcp_conformance.servers.finders.trials import Trial

_MARKER = 918273645
_TEXT = f"x{_MARKER}"
_LEFT_OUT = None
_MOST_OF_A_FLAW = 3


@subject
async def mistyped_forms(context: ServerContext) -> list[Json]:
    """Each has a value that its field does not allow, which holds the `marker`."""
    found = [
        _answering(trial, flaw, name, value) | {"marker": str(_MARKER)}
        for trial, form in await _forms(context)
        for flaw, name, value in _flaws(form)
        if value is not _LEFT_OUT
    ]
    return some(_a_few_of_each(found), "no tool that the suite may call has a form that limits a field")


@subject
async def quietly_invalid_forms(context: ServerContext) -> list[Json]:
    """Each has the `valid_content` that valid data gave. A fixture need not make use of its answers."""
    found = [
        _answering(trial, flaw, name, value) | {"valid_content": dig(trial.rounds[-1].result, "content")}
        for trial, form in await _forms(context)
        for flaw, name, value in _flaws(form)
        if not is_fixture(context, trial) and not _has_fallback(form["properties"][name])
    ]
    return some(_a_few_of_each(found), "no tool of the server's own has a form that limits a field")


async def _forms(context: ServerContext) -> list[tuple[Trial, Object]]:
    asked = await asking_with(context, ELICIT)
    calls = [(trial, params) for trial, params in asked if trial.succeeded and trial.request.method == "tools/call"]
    return [(trial, as_object(params.get("requestedSchema"))) for trial, params in calls]


def _flaws(form: Object) -> Iterator[tuple[str, str, Json]]:
    """Each flaw, field and value. A number for text is not among them, since it can be converted."""
    required = form.get("required")
    for name, schema in as_object(form.get("properties")).items():
        field = as_object(schema)
        if field.get("type") in ("integer", "number", "boolean"):
            yield "text for a number or a boolean", name, _TEXT
        if field.keys() & {"enum", "oneOf"}:
            yield "a choice that was not offered", name, _TEXT
        if isinstance(most := field.get("maximum"), int | float) and most < _MARKER:
            yield "a number above its maximum", name, _MARKER
        if isinstance(least := field.get("minimum"), int | float) and least > -_MARKER:
            yield "a number below its minimum", name, -_MARKER
        if isinstance(longest := field.get("maxLength"), int) and longest < 1000:
            yield "text that is too long", name, _TEXT.ljust(longest + 1, "x")
        if isinstance(required, list) and name in required:
            yield "a required field left out", name, _LEFT_OUT


def _has_fallback(field: Json) -> bool:
    """Whether a server that noticed the flaw could put the very value of the valid answer in its place."""
    return dig(field, "default") is not None or dig(field, "type") == "boolean"


def _answering(trial: Trial, flaw: str, name: str, value: Json) -> Object:
    content = as_object(trial.request.answers.get("content")) | {name: value}
    return trial.data | {"label": flaw, "answers": trial.request.answers | {"content": content}}


def _a_few_of_each(cases: list[Object]) -> list[Object]:
    by_flaw: dict[str, dict[str, Object]] = {}
    for case in cases:
        by_flaw.setdefault(case["label"], {}).setdefault(case["name"], case)
    return [case for by_tool in by_flaw.values() for case in list(by_tool.values())[:_MOST_OF_A_FLAW]]
