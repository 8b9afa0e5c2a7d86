"""Tool calls that overlap, with progress tokens or a cancellation. Rules judge the notifications that follow."""

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import OMIT, Json, Object
from mcp_conformance.rules.common.notifications import PROGRESS
from mcp_conformance.servers.checks.define import check, step_for
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.finders.trials import Trial, tool_trials
from mcp_conformance.servers.scenario.cases import Cases
from mcp_conformance.servers.scenario.steps import Case
from mcp_conformance.wire.conversation import Call

_MAX_REPORTING = 2
_MAX_EXTRA_SECONDS = 1.5  # beyond the quickest tool's, so that a slow network rules out none
_TOKENS: dict[str, Json] = {
    "0": 0,
    "a string of digits": "0042",
    "not ASCII": "Étape ✓ 1",
    "a large negative integer": -9007199254740991,
    "absent": OMIT,
}


@check(
    "progress/token-values",
    "A tool that reports progress accepts any string or integer as its token",
    checks="progress.token-accepted",
    implied_by=("progress/token-accepted",),
)
async def token_values(context: ServerContext, cases: Cases) -> None:
    if not (reporting := list(filter(_has_reported, await _short_trials(context)))):
        raise NotApplicableError("no short tool that may be called reported progress")
    for trial in reporting[:_MAX_REPORTING]:
        async with cases.case(trial.data["label"]) as case:
            await _call_with_each_token(case, trial.data)


async def _call_with_each_token(case: Case, tool: Object) -> None:
    """Calls that overlap show whether each keeps its own token and count."""
    for name, token in _TOKENS.items():
        await case.run(step_for(tool, meta={"progressToken": token}, start=name))
    refused = [name for name in _TOKENS if "error" in await case.step(wait=name)]
    case.judged = True
    # A busy server may refuse a call for that reason, so only a refusal of the call alone counts.
    for name in refused:
        meta, cause = {"progressToken": _TOKENS[name]}, f"its progress token was {name}"
        await case.run(step_for(tool, meta=meta, expect={"result": {}}, otherwise=cause))


@check(
    "cancellation/running-request",
    "Cancelling a running request leaves other requests alone",
    checks="cancellation.races",
    alone=True,
)
async def running_request(context: ServerContext, cases: Cases) -> None:
    tool, probe = await _longest_running(context), context.probe_method
    async with cases.case(tool["label"]) as case:
        await case.run(step_for(tool, meta={"progressToken": "to-be-cancelled"}, start="cancelled"))
        await case.run(step_for(tool, start="other"))
        other = case.calls[-1]
        await case.step(send=probe, assume={"result": {}})  # gives both calls time to begin
        was_running = not other.reply
        await case.step(cancel="cancelled")
        for _ in range(2):  # the round trips which show that the server has read the cancellation
            await case.step(send=probe, expect={"result": {}}, otherwise="it followed the cancellation of a call")
        # By the end of this call, the cancelled one would have ended too.
        expected = {"result": {"isError": {"$$not": True}}} if was_running else {"answered": True}
        if was_running and await case.step(wait="other") and other.refused and case.client.channel.is_open:
            await _require_overlap_works(case, tool)
        await case.step(wait="other", expect=expected, otherwise="it ran beside a cancelled call, and was lost with it")
        await case.step(send=probe, expect={"result": {}})


async def _require_overlap_works(case: Case, tool: Object) -> None:
    """Otherwise the overlap is the cause, and not the cancellation."""
    for name in ("first", "second"):
        await case.run(step_for(tool, start=name))
    for name in ("first", "second"):
        await case.step(wait=name, assume={"result": {"isError": {"$$not": True}}})


async def _longest_running(context: ServerContext) -> Object:
    """The tool that is likeliest to be still running when a cancellation arrives."""
    trials = await _short_trials(context)
    if context.pool.one_stream and "test_slow" in context.call_policy.fixtures:
        round_trip = min((_seconds(trial.first) for trial in trials), default=0)
        params = {"name": "test_slow", "arguments": {"seconds": round(0.1 + 4 * round_trip, 2)}}
        return {"label": "test_slow", "method": "tools/call", "params": params}
    if not trials:
        raise NotTestableError("no tool that may be called gave a result at once; allow one with --mcp-call=NAME")
    reporting = list(filter(_has_reported, trials)) if context.profile.carries_fixtures else []
    read_only = [trial for trial in trials if not context.profile.may_write(trial.item["name"])]
    return max(reporting or read_only or trials, key=lambda trial: _seconds(trial.first)).data


async def _short_trials(context: ServerContext) -> list[Trial]:
    """Those that succeeded without asking for input, and soon enough for several calls to fit in one timeout."""
    trials = [
        trial
        for trial in await context.once(tool_trials)
        if trial.succeeded and len(trial.rounds) == 1 and not any(each.is_request for each in trial.first.received)
    ]
    limit = min((_seconds(trial.first) for trial in trials), default=0) + _MAX_EXTRA_SECONDS
    fixtures = context.call_policy.fixtures
    return [trial for trial in trials if _seconds(trial.first) < limit or trial.item["name"] in fixtures]


def _has_reported(trial: Trial) -> bool:
    return any(message.method == PROGRESS for message in trial.first.received)


def _seconds(call: Call) -> float:
    return call.reply.time - call.started if call.reply else 0
