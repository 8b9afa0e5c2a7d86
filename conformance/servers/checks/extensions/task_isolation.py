"""Tasks that are read on other connections, or that run beside each other."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Object
from mcp_conformance.rules.server.tasks import FINAL
from mcp_conformance.servers.checks import Case, Cases, ServerContext, check
from mcp_conformance.servers.driver.polling import PollSchedule
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders.markers import MARKER, OTHER_MARKER, marked_params, text_of
from mcp_conformance.servers.finders.tasks import Task, can_cancel, create_task, found_tasks, slow_call, tasks
from mcp_conformance.servers.scenario.patterns import ANSWERED, RESULT


@check("extensions/tasks-any-connection", alone=True)  # other checks' polls may use up what a server allows
async def any_connection(context: ServerContext, cases: Cases) -> None:
    """A task can be read on another connection."""
    await cases.each([task | {"via": "second"} for task in await tasks(context)], _read_elsewhere)


@check("extensions/tasks-any-replica", implied_by="extensions/tasks-any-connection", alone=True)
async def any_replica(context: ServerContext, cases: Cases) -> None:
    """A task can be read from each replica."""
    if not context.endpoint.target.replicas:
        raise NotApplicableError("no other instance was named with --mcp-replica")
    pairs = [(name, task) for name in context.pool.peers for task in await tasks(context)]
    await cases.each(
        [task | {"via": name, "label": f"{name}, {task['label']}"} for name, task in pairs], _read_elsewhere
    )


async def _read_elsewhere(case: Case, task: Object) -> None:
    read = {"send": "tasks/get", "params": {"taskId": task["id"]}, "meta": task["meta"]}
    await case.step(**read, via=task["via"], assume=ANSWERED)
    if case.last.result is None:  # it may have expired, or have been polled too soon
        await case.step(**read, assume=RESULT)
        await PollSchedule(case.context.settings.reply_timeout).wait(case.last.result)
        await case.step(**read, via=task["via"], assume=ANSWERED)
    elsewhere = case.last
    message = f"tasks/get got {elsewhere.outcome} on another connection, though the first still knows the task"
    case.require(elsewhere.result is not None, message)


@check("extensions/tasks-kept-apart", exclusive="tasks")
@check("tasks/kept-apart", exclusive="tasks")
async def kept_apart(context: ServerContext, cases: Cases) -> None:
    """Two tasks that run at once share neither their results nor their cancellation."""
    completed = [task.request for task in await found_tasks(context) if task.status == "completed"]
    with_text = [request for request in completed if _marked(context, request, MARKER) is not request]

    async def run(case: Case, aspect: str) -> None:
        await (_compare_results(case, with_text[0]) if aspect == "results" else _cancel_one(case))

    aspects = {"cancellation": can_cancel(context), "results": with_text}
    await cases.each([aspect for aspect, is_possible in aspects.items() if is_possible], run)


async def _cancel_one(case: Case) -> None:
    async with _two_tasks(case.context, await slow_call(case.context)) as (first, second):
        await first.read()
        if first.status in (None, *FINAL):
            raise NotTestableError("the task had ended before it could be cancelled")
        case.calls.append(await first.send("tasks/cancel"))
        await second.read()
        case.calls += second.calls
        case.require(second.status != "cancelled", f"tasks/cancel of one task of {first.label} cancelled another too")


async def _compare_results(case: Case, request: Request) -> None:
    async with _two_tasks(case.context, request) as pair:
        await case.context.each(pair, Task.poll)
        texts = [await _result_text(case, task) for task in pair]
    first, second = ({marker for marker in (MARKER, OTHER_MARKER) if str(marker) in text} for text in texts)
    if not first | second:
        raise NotTestableError(f"the result of {pair[0].label} does not show its arguments")
    is_swapped = first == {OTHER_MARKER} or second == {MARKER}
    case.require(not is_swapped, f"a task of {pair[0].label} has the result for another task's arguments")


def _marked(context: ServerContext, request: Request, marker: int) -> Request:
    params = marked_params(request, context.profile.tools[request.params["name"]], marker)
    return replace(request, params=params) if params else request


@asynccontextmanager
async def _two_tasks(context: ServerContext, request: Request) -> AsyncIterator[list[Task]]:
    made: dict[int, Task] = {}

    async def create(marker: int) -> None:
        with suppress(NotTestableError):  # the other has to be stopped in any case
            made[marker] = await create_task(context, _marked(context, request, marker))

    await context.each((MARKER, OTHER_MARKER), create)
    try:
        if len({task.id for task in made.values()}) < 2:
            raise NotTestableError(f"two calls of {request.params['name']} did not make two tasks")
        yield [made[MARKER], made[OTHER_MARKER]]
    finally:
        await context.each(made.values(), Task.stop)


async def _result_text(case: Case, task: Task) -> str:
    case.calls += task.calls
    if task.context.stateless or task.status != "completed":
        return text_of(task.state.get("result"))
    return text_of((await case.step(send="tasks/result", params={"taskId": task.id})).get("result"))
