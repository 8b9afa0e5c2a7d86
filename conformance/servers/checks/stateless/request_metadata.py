"""A request takes nothing from those before it: not a handshake, a version, a log level or an identity."""

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError, unless_disregarded
from mcp_conformance.jsondata import OMIT, Object, dig
from mcp_conformance.rules.server.logging import LOG
from mcp_conformance.rules.server.usage import error_of
from mcp_conformance.servers.checks import Case, Cases, ServerContext, at_least_one, check
from mcp_conformance.servers.driver.requests import CLIENT_INFO, Request
from mcp_conformance.servers.finders.logging import logging_tools
from mcp_conformance.servers.finders.markers import text_of
from mcp_conformance.servers.finders.trials import all_trials
from mcp_conformance.servers.finders.working import requests, step_for
from mcp_conformance.servers.scenario.patterns import ANSWERED
from mcp_conformance.wire.records import End

_NOT_CARRIED = "statelessness.no-carried-context"


def _first_request_processes(context: ServerContext) -> set[str]:
    """One for each list, and one for each kind of item that may be used. The check's `connection` adds another."""
    items = {
        "tools/call": context.call_policy.allowed,
        "prompts/get": context.profile.items("prompts/list"),
        "resources/read": context.profile.items("resources/list"),
        "completion/complete": "completions" in context.profile.capabilities,
    }
    methods = [*context.profile.listings, *(method for method in items if items[method])]
    return {f"{method} first" for method in methods[1:]}


@check(
    "statelessness/any-request-first",
    checks="statelessness.no-handshake",
    connection="fresh",
    processes=_first_request_processes,
)
async def any_request_first(context: ServerContext, cases: Cases) -> None:
    """Any request is served as the first on its connection."""
    working = await requests(context)
    # The first request of the run was server/discover.
    chosen = [request for request in working if request["method"] != "server/discover"] or working
    await cases.each(chosen, _send_first)


async def _send_first(case: Case, request: Object) -> None:
    """It is no step, since a step may be retried after a refusal, and the retry would not be the first request."""
    call = case.client.begin(Request(request["method"], request["params"], origin=case.check.id))
    case.calls.append(await case.client.finish(call))
    if call.result is None:
        await case.client.retries.confirm(call)  # it may have met a rate limit
        if unless_disregarded(call).end in (End.ABANDONED, End.LIMIT, End.UNREACHABLE):
            raise NotTestableError(f"{call.label} got {call.outcome}", call)
    text = f"{call.label} got {error_of(call)}: it was the first request on its connection"
    case.require(call.result is not None, text)


@check(
    "statelessness/meta-not-carried",
    checks=(_NOT_CARRIED, "statelessness.meta-required"),
    transports=("stdio",),
    implied_by="statelessness/capabilities-required",
    alone=True,
)
async def meta_not_carried(context: ServerContext, cases: Cases) -> None:
    """A request without a protocol version is not served in that of the one before it.

    It may be taken for one of the handshake era, whose results have no resultType.
    """
    if not context.profile.has_handshake:
        raise NotApplicableError("the server has no handshake, so statelessness/version-required-on-stdio applies")
    older = [call for each in context.endpoint.recording.connections if each.handshake for call in each.calls]
    era_shows = not any(dig(call.result, "resultType") for call in older if not call.meta("protocolVersion"))
    working = await requests(context)
    # Some SDKs show the version that they have kept only in the result of a tool.
    lacks_tool = context.profile.tools and not any(request["method"] == "tools/call" for request in working)
    replies = []
    for request in working:
        async with cases.case(request["label"]) as case:
            for meta, lack in (({"protocolVersion": OMIT}, "_meta has no protocol version"), (OMIT, "it has no _meta")):
                replies.append(reply := await case.run(step_for(request, meta=meta)))
                if era_shows and dig(reply, "result", "resultType") is not None:
                    case.require(False, f"{request['label']} got a result with resultType, though {lack}")
    is_served = any("result" in reply for reply in replies)
    if is_served and not era_shows:
        raise NotTestableError("such requests are served, and results have a resultType in the handshake era too")
    if is_served and lacks_tool:
        raise NotTestableError("such requests are served, and only a tool may show in which era; use --mcp-call=NAME")
    async with cases.case() as case:
        case.judged = bool(replies)


@check("statelessness/log-level-not-carried", checks=_NOT_CARRIED, implied_by="logging/opt-in", connection="own")
async def log_level_not_carried(context: ServerContext, cases: Cases) -> None:
    """A log level holds for its own request alone."""

    async def send_twice(case: Case, request: Object) -> None:
        logs = {"notifications": {"$$contains": {"method": LOG}}}
        await case.run(step_for(request, meta={"logLevel": "debug"}, assume=logs, otherwise="it logs nothing"))
        cause = f"it sent {LOG} without a logLevel, after a request that had one"
        await case.run(step_for(request, expect={"$$not": logs}, otherwise=cause))

    if "logging" not in context.profile.capabilities and not context.profile.carries_fixtures:
        raise NotApplicableError("the server does not declare logging")
    await cases.each((await logging_tools(context))[:3] or await requests(context), send_twice)


@check("statelessness/identity-not-carried", checks=_NOT_CARRIED, connection="own", alone=True)
async def identity_not_carried(context: ServerContext, cases: Cases) -> None:
    """A request does not inherit the clientInfo of the one before it."""
    tools = [trial for trial in await all_trials(context) if trial.method == "tools/call"]
    naming = [trial for trial in tools if CLIENT_INFO["name"] in text_of(trial.first.result)]
    for trial in at_least_one(naming[:2], "no tool's result names the client"):
        async with cases.case(trial.label) as case:
            await case.run(trial.step(meta={"clientInfo": {"name": "earlier-client", "version": "1"}}))
            if "earlier-client" not in (text := text_of(case.last.result)) or CLIENT_INFO["name"] in text:
                raise NotTestableError(f"{trial.label} does not name the current client alone")
            await case.run(trial.step(meta={"clientInfo": OMIT}, assume=ANSWERED))
            message = f"{trial.label} has no clientInfo, and its result names the client of the request before it"
            case.require("earlier-client" not in text_of(case.last.result), message)
