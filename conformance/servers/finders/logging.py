"""The tools that are likeliest to send log notifications."""

from mcp_conformance.jsondata import Object
from mcp_conformance.rules.server.logging import LOG
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders import cached
from mcp_conformance.servers.finders.selection import if_any
from mcp_conformance.servers.finders.trials import Trial, tool_trials

_MAX_TOOLS = 5
_MAX_SEARCHED = 25


@cached
async def logging_tools(context: ServerContext) -> list[Object]:
    """Tools that were seen to log, or are named for it; then a few others."""
    trials = [trial for trial in await if_any(tool_trials(context)) if trial.succeeded and len(trial.rounds) == 1]
    logged = [trial for trial in trials if any(message.method == LOG for message in trial.first.received)]

    async def ask_for_logs(trial: Trial) -> None:
        call = await context.pool.send(Request("tools/call", trial.params, meta={"logLevel": "debug"}))
        if any(message.method == LOG for message in call.received):
            logged.append(trial)

    # A stateless request gets logs only if it asks for them, which a trial does not.
    fixtures = context.profile.carries_fixtures
    if context.stateless and "logging" in context.profile.capabilities and not fixtures and not logged:
        read_only = [trial for trial in trials if not trial.may_write]
        await context.each((read_only or trials)[:_MAX_SEARCHED], ask_for_logs)
        if len(trials) > _MAX_SEARCHED:
            context.notes.append(f"Logs were asked of at most {_MAX_SEARCHED} of {len(trials):,} working tools.")
    named = [trial for trial in trials if "log" in trial.name.lower()]
    ranked = sorted(trials, key=lambda trial: (trial not in logged, trial not in named))
    return [trial.data for trial in ranked if not fixtures or trial in logged + named][:_MAX_TOOLS]
