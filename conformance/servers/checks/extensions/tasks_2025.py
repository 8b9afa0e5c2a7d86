"""The tasks of 2025-11-25: which requests may become one."""

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.jsondata import dig
from mcp_conformance.rules.server.tasks import is_declared
from mcp_conformance.rules.server.tasks_2025 import supports_tasks
from mcp_conformance.servers.checks import Cases, ServerContext, at_least_one, check
from mcp_conformance.servers.checks.writing import served_again
from mcp_conformance.servers.finders.selection import if_any
from mcp_conformance.servers.finders.tasks import fixture_calls, require_tasks
from mcp_conformance.servers.finders.trials import tool_trials
from mcp_conformance.servers.finders.working import named_requests, step_for
from mcp_conformance.servers.scenario.patterns import error


@check("tasks/undeclared-ignored", implied_by="tasks/declared")
async def undeclared_ignored(context: ServerContext, cases: Cases) -> None:
    """Where no tasks are declared, a request that asks for one is served as usual."""
    found = await named_requests(context)
    if is_declared(context.profile):
        found = [request for request in found if request["method"] != "tools/call"]
    else:
        tools = [
            each.data for each in await if_any(tool_trials(context)) if each.succeeded and supports_tasks(each.item)
        ]
        found = found + [tool for tool in tools[:1] if tool not in found]
    at_least_one(found, "the server declares tasks for the only kind of request that could be used")
    steps = []
    for request in found:
        expect = {"result": served_again(context, request)["result"] | {"task": {"$$exists": False}}}
        steps.append(step_for(request, params=request["params"] | {"task": {"ttl": 60_000}}, expect=expect))
    await cases.run(steps, otherwise="without the task member, the same request is served as usual")


@check("tasks/forbidden-tool")
async def forbidden_tool(context: ServerContext, cases: Cases) -> None:
    """A tool without task support refuses a task call with -32601."""
    require_tasks(context)
    trials = [each for each in await if_any(tool_trials(context)) if each.succeeded and not supports_tasks(each.item)]
    if not trials:
        raise NotTestableError("no tool without task support could be used; allow one with --mcp-call=NAME")
    trial = min(trials, key=lambda trial: trial.may_write)
    await cases.run([trial.step(params=trial.params | {"task": {}}, expect=error(-32601))])


@check("tasks/required-tool")
async def required_tool(context: ServerContext, cases: Cases) -> None:
    """A tool that requires a task refuses a plain call with -32601."""
    require_tasks(context)
    tools = context.profile.tools
    required = [name for name, tool in tools.items() if dig(tool, "execution", "taskSupport") == "required"]
    at_least_one(required, "no tool requires a task")
    calls = [await context.pool.send(request) for request in fixture_calls(context, "failing_job")]
    calls += [trial.first for trial in await if_any(tool_trials(context))]
    calls = [call for call in calls if call.params["name"] in required and call.reply and not call.disregarded]
    if not calls:
        raise NotTestableError(f"the tool {required[0]} was not called; allow it with --mcp-call={required[0]}")
    for call in calls:
        async with cases.case(call.params["name"]) as case:
            case.calls.append(call)
            is_refused = dig(call.error, "code") in (-32601, -32600)  # the page's list of errors allows the second
            case.require(is_refused, f"{call.label} has no task member: expected error -32601, got {call.outcome}")
