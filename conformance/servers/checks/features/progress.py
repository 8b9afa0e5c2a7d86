"""Tool calls that overlap, with progress tokens or a cancellation. Rules judge the notifications that follow."""

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.jsondata import OMIT, Json, Object
from mcp_conformance.rules.common.notifications import PROGRESS
from mcp_conformance.servers.checks import Case, Cases, ServerContext, at_least_one, check
from mcp_conformance.servers.checks.writing import require_repeatable
from mcp_conformance.servers.finders.trials import Trial, is_fixture, tool_trials
from mcp_conformance.servers.scenario.patterns import ANSWERED, RESULT, SUCCESS

_MAX_REPORTING = 2
_MAX_EXTRA_SECONDS = 1.5  # beyond the quickest tool's, so that a slow network rules out none
_TOKENS: dict[str, Json] = {
    "0": 0,
    "a string of digits": "0042",
    "not ASCII": "Étape ✓ 1",
    "a large negative integer": -9007199254740991,
    "absent": OMIT,
}


@check("progress/token-values", checks="progress.token-accepted", implied_by="progress/token-accepted")
async def token_values(context: ServerContext, cases: Cases) -> None:
    """A tool that reports progress accepts any string or integer as its token."""
    reporting = list(filter(_has_reported, await _short_trials(context)))
    for trial in at_least_one(reporting, "no short tool that may be called reported progress")[:_MAX_REPORTING]:
        async with cases.case(trial.label) as case:
            # A busy server may refuse a call for that reason, so only a refusal of the call alone counts.
            # A call that may write is never sent again, so it goes alone from the start.
            for name in _TOKENS if trial.may_write else await _refused_under_overlap(case, trial):
                meta, cause = {"progressToken": _TOKENS[name]}, f"its progress token was {name}"
                await case.run(trial.step(meta=meta, expect=RESULT, otherwise=cause))
            case.judged = True


async def _refused_under_overlap(case: Case, trial: Trial) -> list[str]:
    """Calls that overlap show whether each keeps its own token and count."""
    for name, token in _TOKENS.items():
        await case.run(trial.step(meta={"progressToken": token}, start=name))
    return [name for name in _TOKENS if "error" in await case.step(wait=name)]


@check("cancellation/running-request", checks="cancellation.races", alone=True)
async def running_request(context: ServerContext, cases: Cases) -> None:
    """Cancelling a running request leaves other requests alone."""
    call, probe = await _longest_call(context), context.probe_method
    async with cases.case(call["label"]) as case:
        await case.step(**call, meta={"progressToken": "to-be-cancelled"}, start="cancelled")
        await case.step(**call, start="other")
        other = case.last
        await case.step(send=probe, assume=RESULT)  # gives both calls time to begin
        was_running = not other.reply
        await case.step(cancel="cancelled")
        for _ in range(2):  # the round trips which show that the server has read the cancellation
            await case.step(send=probe, expect=RESULT, otherwise="it followed the cancellation of a call")
        # By the end of this call, the cancelled one would have ended too.
        if was_running and await case.step(wait="other") and other.refused and case.client.channel.is_open:
            require_repeatable(other, f"{other.label} was refused beside a cancelled call")
            await _assume_overlap_works(case, call)
        cause = "it ran beside a cancelled call, and was lost with it"
        await case.step(wait="other", expect=SUCCESS if was_running else ANSWERED, otherwise=cause)
        await case.step(send=probe, expect=RESULT)


async def _assume_overlap_works(case: Case, call: Object) -> None:
    """Otherwise the overlap is the cause, and not the cancellation."""
    for name in ("first", "second"):
        await case.step(**call, start=name)
    for name in ("first", "second"):
        await case.step(wait=name, assume=SUCCESS)


async def _longest_call(context: ServerContext) -> Object:
    """The step for the tool that is likeliest to be still running when a cancellation arrives."""
    trials = await _short_trials(context)
    if context.pool.one_stream and "test_slow" in context.call_policy.fixtures:
        round_trip = min((trial.first.seconds for trial in trials), default=0)
        params = {"name": "test_slow", "arguments": {"seconds": round(0.1 + 4 * round_trip, 2)}}
        return {"label": "test_slow", "send": "tools/call", "params": params}
    if not trials:
        raise NotTestableError("no tool that may be called gave a result at once; allow one with --mcp-call=NAME")
    reporting = list(filter(_has_reported, trials)) if context.profile.carries_fixtures else []
    read_only = [trial for trial in trials if not trial.may_write]
    return max(reporting or read_only or trials, key=lambda trial: trial.first.seconds).step()


async def _short_trials(context: ServerContext) -> list[Trial]:
    """Those that succeeded without asking for input, and soon enough for several calls to fit in one timeout."""
    trials = [trial for trial in await tool_trials(context) if trial.succeeded and len(trial.rounds) == 1]
    trials = [trial for trial in trials if not trial.first.asked_client]
    limit = min((trial.first.seconds for trial in trials), default=0) + _MAX_EXTRA_SECONDS
    return [trial for trial in trials if trial.first.seconds < limit or is_fixture(context, trial)]


def _has_reported(trial: Trial) -> bool:
    return any(message.method == PROGRESS for message in trial.first.received)
