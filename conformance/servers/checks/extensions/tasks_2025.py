"""The tasks of 2025-11-25: which requests may become one."""

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import dig
from mcp_conformance.rules.server.tasks import is_declared
from mcp_conformance.rules.server.tasks_2025 import supports_tasks
from mcp_conformance.servers.checks.define import check
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.finders.flows import at_least_one, step
from mcp_conformance.servers.finders.tasks import (
    fixture_calls,
    tried_tools,
)
from mcp_conformance.servers.finders.trials import Trial
from mcp_conformance.servers.finders.working import named_requests
from mcp_conformance.servers.scenario.cases import Cases


@check(
    "tasks/undeclared-ignored",
    "Where no tasks are declared, a request that asks for one is served as usual",
    checks="tasks.undeclared-ignored",
    implied_by=("tasks/declared",),
)
async def undeclared_ignored(context: ServerContext, cases: Cases) -> None:
    found = await context.once(named_requests)
    if is_declared(context.profile):
        found = [request for request in found if request["method"] != "tools/call"]
    else:
        tools = [trial.data for trial in await tried_tools(context) if trial.succeeded and supports_tasks(trial.item)]
        found = found + [tool for tool in tools[:1] if tool not in found]
    for request in at_least_one(found, "the server declares tasks for the only kind of request that could be used"):
        async with cases.case(request["label"]) as case:
            await case.step(
                send=request["method"],
                params=request["params"] | {"task": {"ttl": 60_000}},
                expect={"result": {"task": {"$$exists": False}, "isError": {"$$not": True}}},
                otherwise="without the task member, the same request is served as usual",
            )


@check(
    "tasks/forbidden-tool",
    "A tool without task support refuses a task call with -32601",
    checks="tasks.forbidden-tool",
)
async def forbidden_tool(context: ServerContext, cases: Cases) -> None:
    trials = [trial for trial in await _tools(context) if trial.succeeded and not supports_tasks(trial.item)]
    if not trials:
        raise NotTestableError("no tool without task support could be used; allow one with --mcp-call=NAME")
    trial = min(trials, key=lambda trial: trial.first.note.may_write)
    async with cases.case(trial.first.label) as case:
        await case.run(step(trial, params=trial.request.params | {"task": {}}, expect={"error": {"code": -32601}}))


@check(
    "tasks/required-tool",
    "A tool that requires a task refuses a plain call with -32601",
    checks="tasks.required-tool",
)
async def required_tool(context: ServerContext, cases: Cases) -> None:
    trials, tools = await _tools(context), context.profile.tools
    required = [name for name, tool in tools.items() if dig(tool, "execution", "taskSupport") == "required"]
    at_least_one(required, "no tool requires a task")
    calls = [await context.pool.send(request) for request in fixture_calls(context, "failing_job")]
    calls = [call for call in calls + [trial.first for trial in trials] if call.params["name"] in required]
    if not (calls := [call for call in calls if call.reply and not call.disregarded and "task" not in call.params]):
        raise NotTestableError(f"the tool {required[0]} was not called; allow it with --mcp-call={required[0]}")
    for call in calls:
        async with cases.case(call.params["name"]) as case:
            case.calls.append(call)
            is_refused = dig(call.error, "code") in (-32601, -32600)  # the page's list of errors allows the second
            case.require(is_refused, f"{call.label} has no task member: expected error -32601, got {call.outcome}")


async def _tools(context: ServerContext) -> list[Trial]:
    if not is_declared(context.profile):
        raise NotApplicableError("the server declares no tasks for tool calls")
    return await tried_tools(context)
