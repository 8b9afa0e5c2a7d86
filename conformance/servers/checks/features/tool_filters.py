"""Whether a parameter that narrows a tool's list has any effect."""

import re
from collections.abc import Iterator

from mcp_conformance.checks.exceptions import NotApplicableError
from mcp_conformance.jsondata import Json, Object, as_object, brief, dig, objects
from mcp_conformance.rules.server.tools import json_in
from mcp_conformance.schemas.validity import violations
from mcp_conformance.servers.checks.define import check
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.finders.trials import Trial, sample, tool_trials
from mcp_conformance.servers.scenario.cases import Cases
from mcp_conformance.servers.scenario.steps import Case
from mcp_conformance.wire.conversation import Call

_FILTER = re.compile(r"\bfilter|^only\b|\b(limit|restrict|scope)\w* (\w+ )?to\b", re.IGNORECASE)
_LIMIT = re.compile(r"limit|max_?(results|items)|page_?size|per_?page", re.IGNORECASE)
_START = re.compile(r"since|(created|updated|modified)_?(after|since)", re.IGNORECASE)
_ONLY = re.compile(r"^only_?|_?only$", re.IGNORECASE)
_MAX_REQUESTS = 20


@check("tools/filter-ignored", "A filter or a limit narrows the result", checks="tools.filters-apply")
async def filter_ignored(context: ServerContext, cases: Cases) -> None:
    async def narrow(case: Case, item: tuple[Trial, Object]) -> None:
        trial, extra = item
        params = trial.request.params | {"arguments": trial.request.params["arguments"] | extra}
        await case.step(send="tools/call", params=params, answers=trial.request.answers, assume={"answered": True})
        call, before = case.calls[-1], _records(trial.last)
        text = f"{call.label} returns the same {len(before):,} records with {brief(extra)} as without it"
        case.require(not call.succeeded or _records(call) != before, text)

    listing = [trial for trial in await context.once(tool_trials) if trial.succeeded and len(_records(trial.last)) > 1]
    items = [
        (f"{trial.first.label}, {name}", (trial, {name: value}))
        for trial in listing
        for name, value in _narrowing_arguments(trial, context.revision)
    ]
    if not items:
        raise NotApplicableError("no tool that returned several JSON records has an optional filter or limit")
    await cases.each(sample(context, items, _MAX_REQUESTS, "filters"), narrow)


def _narrowing_arguments(trial: Trial, revision: str) -> Iterator[tuple[str, Json]]:
    schema, given = as_object(trial.item.get("inputSchema")), trial.request.params["arguments"]
    for name, parameter in as_object(schema.get("properties")).items():
        value = _narrowing(name, as_object(parameter), _records(trial.last))
        if value and name not in given and not violations(schema, given | {name: value}, revision):
            yield name, value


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
