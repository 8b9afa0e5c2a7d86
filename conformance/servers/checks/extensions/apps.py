"""MCP Apps: reads the views, and calls their tools as a host that shows them. rules/server/apps.py judges the rest."""

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.jsondata import Object, dig
from mcp_conformance.rules.server.apps import MEDIA_TYPE, shows_model_a_view, view_uris
from mcp_conformance.servers.checks.define import check
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.listings import read_list
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders import flows
from mcp_conformance.servers.finders.flows import at_least_one, step
from mcp_conformance.servers.finders.markers import text_of
from mcp_conformance.servers.finders.tasks import declaring
from mcp_conformance.servers.finders.trials import Trial, tool_trials
from mcp_conformance.servers.scenario.cases import Cases
from mcp_conformance.servers.scenario.steps import Case

_EXTENSION = "io.modelcontextprotocol/ui"
_MAX_TESTED = 25


async def _tools(context: ServerContext) -> list[Object]:
    tools = context.profile.items("tools/list")
    if context.stateless and tools and dig(context.profile.capabilities, "extensions", _EXTENSION) is not None:
        # A server may show its views only to a client that can use them.
        return (await read_list(context.pool, Request("tools/list", meta=_host_meta(context)))).items or tools
    return tools


@check(
    "extensions/apps-view-exists",
    "Each view can be read",
    checks="extensions.apps-view-exists",
    implied_by=("resources/read",),
)
async def view_exists(context: ServerContext, cases: Cases) -> None:
    async def read(case: Case, uri: str) -> None:
        keys = {"params": {"uri": uri}, "meta": _host_meta(context), "answers": {}}
        expect = {"result": {"contents": {"$$contains": {"uri": uri}}}}
        await case.step(send="resources/read", expect=expect, otherwise="a host needs contents with that URI", **keys)

    uris = view_uris(await context.once(_tools), context.profile.items("resources/list"))
    await cases.each([(uri, uri) for uri in flows.at_most(context, uris, _MAX_TESTED, "views")], read)


@check(
    "extensions/apps-fallback",
    "A tool that has a view gives text to a client without the extension",
    checks="extensions.apps-fallback",
    implied_by=("extensions/apps-content",),
)
async def fallback(context: ServerContext, cases: Cases) -> None:
    names = [tool.get("name") for tool in await context.once(_tools) if shows_model_a_view(tool)]
    at_least_one(names, "no tool that the model sees has a view")
    if not (trials := [trial for trial in await context.once(tool_trials) if trial.item["name"] in names]):
        raise NotTestableError(f"no tool that has a view may be called; allow one with --mcp-call={names[0]}")

    async def compare(case: Case, trial: Trial) -> None:
        plain = trial.last
        if context.stateless:
            await case.run(step(trial, meta=_host_meta(context), answers=trial.request.answers, assume=flows.NO_ERROR))
        elif not trial.succeeded:
            raise NotTestableError(f"{plain.label} did not succeed", plain)
        case.calls += trial.rounds
        has_text = trial.succeeded and text_of(plain.result)
        case.require(has_text, f"{plain.label} got {plain.outcome}: without the extension, it gives no text")

    chosen = flows.at_most(context, trials, _MAX_TESTED, "tools with a view")
    await cases.each([(trial.first.label, trial) for trial in chosen], compare)


def _host_meta(context: ServerContext) -> Object:
    return declaring(context, _EXTENSION, mimeTypes=[MEDIA_TYPE])
