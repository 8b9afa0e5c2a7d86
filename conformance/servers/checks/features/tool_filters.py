"""Whether a parameter that narrows a tool's list has any effect."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mcp_conformance.jsondata import Json, Object, as_object, brief, dig, objects
from mcp_conformance.rules.server.tools import json_in
from mcp_conformance.schemas.validity import violations
from mcp_conformance.servers.checks import Case, Cases, ServerContext, at_least_one, check
from mcp_conformance.servers.finders.selection import even_sample
from mcp_conformance.servers.finders.trials import Trial, tool_trials
from mcp_conformance.servers.scenario.patterns import ANSWERED
from mcp_conformance.wire.conversation import Call

_FILTER = re.compile(r"\bfilter|^only\b|\b(limit|restrict|scope)\w* (\w+ )?to\b", re.IGNORECASE)
_LIMIT = re.compile(r"limit|max_?(results|items)|page_?size|per_?page", re.IGNORECASE)
_START = re.compile(r"since|(created|updated|modified)_?(after|since)", re.IGNORECASE)
_ONLY = re.compile(r"^only_?|_?only$", re.IGNORECASE)
_MAX_REQUESTS = 20


class Filter(NamedTuple):
    label: str
    trial: Trial
    argument: Object


@check("tools/filter-ignored", checks="tools.filters-apply")
async def filter_ignored(context: ServerContext, cases: Cases) -> None:
    """A filter or a limit narrows the result."""

    async def narrow(case: Case, item: Filter) -> None:
        _, trial, argument = item
        await case.run(
            trial.with_arguments(trial.params["arguments"] | argument, answers=trial.answers, assume=ANSWERED)
        )
        before = _records(trial.last)
        text = f"{trial.label} returns the same {len(before):,} records with {brief(argument)} as without it"
        case.require(not case.last.succeeded or _records(case.last) != before, text)

    listing = [trial for trial in await tool_trials(context) if trial.succeeded and len(_records(trial.last)) > 1]
    filters = [each for trial in listing for each in _filters(trial, context.revision)]
    at_least_one(filters, "no tool that returned several JSON records has an optional filter or limit")
    await cases.each(even_sample(context, filters, _MAX_REQUESTS, "filters"), narrow)


def _filters(trial: Trial, revision: str) -> Iterator[Filter]:
    schema, given = as_object(trial.item.get("inputSchema")), trial.params["arguments"]
    for name, parameter in as_object(schema.get("properties")).items():
        value = _narrowing(name, as_object(parameter), _records(trial.last))
        if value and name not in given and not violations(schema, given | {name: value}, revision):
            yield Filter(f"{trial.label}, {name}", trial, {name: value})


def _narrowing(name: str, schema: Object, records: list[Object]) -> Json:
    """A value that leaves out some of the records, if the parameter looks like a limit or a filter."""
    if _LIMIT.fullmatch(name):
        return 1
    if _START.fullmatch(name):
        return "2099-01-01" if schema.get("format") == "date" else "2099-01-01T00:00:00Z"
    if _ONLY.search(name) and any(record.get(_ONLY.sub("", name).lower()) is False for record in records):
        return True
    return "no-such-value" if _FILTER.search(name) or _FILTER.search(str(schema.get("description", ""))) else None


def _records(call: Call) -> list[Object]:
    """The objects of a result's only list. Of several lists, a filter may concern any."""
    document = dig(call.result, "structuredContent") or next(json_in(dig(call.result, "content")), None)
    lists = [value for value in as_object(document).values() or [document] if isinstance(value, list)]
    return objects(lists[0]) if len(lists) == 1 else []
