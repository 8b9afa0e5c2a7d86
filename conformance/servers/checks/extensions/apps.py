"""MCP Apps: reads the views, and calls their tools as a host that shows them. rules/server/apps.py judges the rest."""

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.jsondata import Object, dig
from mcp_conformance.rules.server.apps import MEDIA_TYPE, shows_model_a_view, view_uris
from mcp_conformance.servers.checks import Case, Cases, ServerContext, at_least_one, at_most, check
from mcp_conformance.servers.driver.listings import read_list
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders import cached
from mcp_conformance.servers.finders.markers import text_of
from mcp_conformance.servers.finders.tasks import declaring
from mcp_conformance.servers.finders.trials import Trial, tool_trials
from mcp_conformance.servers.scenario.patterns import SUCCESS

_EXTENSION = "io.modelcontextprotocol/ui"
_MAX_TESTED = 25


@check("extensions/apps-view-exists", implied_by="resources/read")
async def view_exists(context: ServerContext, cases: Cases) -> None:
    """Each view can be read."""
    uris = view_uris(await _tools(context), context.profile.items("resources/list"))
    steps = [
        {"label": uri, "params": {"uri": uri}, "expect": {"result": {"contents": {"$$contains": {"uri": uri}}}}}
        for uri in at_most(context, uris, _MAX_TESTED, "views")
    ]
    cause = "a host needs contents with that URI"
    await cases.run(steps, send="resources/read", meta=_host_meta(context), answers={}, otherwise=cause)


@check("extensions/apps-fallback", implied_by="extensions/apps-content")
async def fallback(context: ServerContext, cases: Cases) -> None:
    """A tool that has a view gives text to a client without the extension."""

    async def compare(case: Case, trial: Trial) -> None:
        if context.stateless:
            await case.run(trial.step(meta=_host_meta(context), answers=trial.answers, assume=SUCCESS))
        elif not trial.succeeded:
            raise NotTestableError(f"{trial.label} did not succeed", trial.last)
        case.calls += trial.rounds
        has_text = trial.succeeded and text_of(trial.last.result)
        case.require(has_text, f"{trial.label} got {trial.last.outcome}: without the extension, it gives no text")

    names = [tool.get("name") for tool in await _tools(context) if shows_model_a_view(tool)]
    at_least_one(names, "no tool that the model sees has a view")
    if not (trials := [trial for trial in await tool_trials(context) if trial.name in names]):
        raise NotTestableError(f"no tool that has a view may be called; allow one with --mcp-call={names[0]}")
    await cases.each(at_most(context, trials, _MAX_TESTED, "tools with a view"), compare)


@cached
async def _tools(context: ServerContext) -> list[Object]:
    tools = context.profile.items("tools/list")
    if context.stateless and tools and dig(context.profile.capabilities, "extensions", _EXTENSION) is not None:
        # A server may show its views only to a client that can use them.
        return (await read_list(context.pool, Request("tools/list", meta=_host_meta(context)))).items or tools
    return tools


def _host_meta(context: ServerContext) -> Object:
    return declaring(context, _EXTENSION, mimeTypes=[MEDIA_TYPE])
