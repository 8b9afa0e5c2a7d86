"""Tasks that are read on other connections, or that run beside each other."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.rules.server.tasks import FINAL
from mcp_conformance.servers.checks.define import check
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders.markers import MARK, OTHER_MARK, marked_params, text_of
from mcp_conformance.servers.finders.tasks import (
    Task,
    can_cancel,
    create_task,
    found_tasks,
    slow_call,
)
from mcp_conformance.servers.scenario.cases import Cases
from mcp_conformance.servers.scenario.steps import Case

_MARKS = ((MARK, OTHER_MARK), (OTHER_MARK, MARK))  # for each of two tasks: its own, and that of the other
_APART = "Two tasks that run at once share neither their results nor their cancellation"


@check(
    "extensions/tasks-any-connection",
    "A task can be read on another connection",
    checks="extensions.tasks-any-connection",
)
async def any_connection(context: ServerContext, cases: Cases) -> None:
    await cases.each([(task.data["label"], (task, "second")) for task in await context.once(found_tasks)], _read_via)


@check(
    "extensions/tasks-any-replica",
    "A task can be read from each replica",
    checks="extensions.tasks-any-replica",
    implied_by=("extensions/tasks-any-connection",),
)
async def any_replica(context: ServerContext, cases: Cases) -> None:
    if not context.endpoint.target.replicas:
        raise NotApplicableError("no other instance was named with --mcp-replica")
    pairs = [(task, name) for name in context.pool.peers for task in await context.once(found_tasks)]
    await cases.each([(f"{name}, {task.data['label']}", (task, name)) for task, name in pairs], _read_via)


async def _read_via(case: Case, item: tuple[Task, str]) -> None:
    task, connection = item
    read = {"send": "tasks/get", "params": {"taskId": task.id}, "meta": task.data["meta"]}
    await case.run(read | {"via": connection, "assume": {"answered": True}})
    if (elsewhere := case.calls[-1]).result is None:
        await case.run(read | {"assume": {"result": {}}})  # it may have expired, or have been polled too soon
    message = f"tasks/get got {elsewhere.outcome} on another connection, though the first still knows the task"
    case.require(elsewhere.result is not None, message)


@check("extensions/tasks-kept-apart", _APART, checks="extensions.tasks-kept-apart", alone=True)
@check("tasks/kept-apart", _APART, checks="tasks.kept-apart", alone=True)
async def kept_apart(context: ServerContext, cases: Cases) -> None:
    found = await context.once(found_tasks)
    if can_cancel(context):
        async with _two_tasks(context, await slow_call(context)) as (first, second), cases.case("cancellation") as case:
            await first.poll(lambda state: False)
            if first.state.get("status") in (None, *FINAL):
                raise NotTestableError("the task had ended before it could be cancelled")
            case.calls.append(await first.send("tasks/cancel"))
            await second.poll(lambda state: False)
            case.calls += second.calls
            message = f"tasks/cancel of one task of {first.data['label']} cancelled another too"
            case.require(second.state.get("status") != "cancelled", message)
    completed = [task.request for task in found if task.state.get("status") == "completed"]
    for request in [each for each in completed if _marked(context, each, MARK) is not each][:1]:
        async with _two_tasks(context, request) as pair, cases.case("results") as case:
            texts = [await _result_text(case, task) for task in pair]
            shown = [(str(own) in text, str(other) in text) for text, (own, other) in zip(texts, _MARKS, strict=True)]
            if not any(map(any, shown)):
                raise NotTestableError(f"the result of {request.params['name']} does not show its arguments")
            message = f"a task of {request.params['name']} has the result for another task's arguments"
            case.require((False, True) not in shown, message)


def _marked(context: ServerContext, request: Request, mark: int) -> Request:
    params = marked_params(request, context.profile.tools[request.params["name"]], mark)
    return replace(request, params=params) if params else request


@asynccontextmanager
async def _two_tasks(context: ServerContext, request: Request) -> AsyncIterator[tuple[Task, Task]]:
    async with AsyncExitStack() as stack:
        pair = []
        for mark, _ in _MARKS:
            pair.append(await create_task(context, _marked(context, request, mark)))
            stack.push_async_callback(pair[-1].stop)
        if pair[0].id == pair[1].id:
            raise NotTestableError("both calls got the same task")
        yield pair[0], pair[1]


async def _result_text(case: Case, task: Task) -> str:
    await task.poll()
    case.calls += task.calls
    if task.context.stateless or task.state.get("status") != "completed":
        return text_of(task.state.get("result"))
    return text_of((await case.step(send="tasks/result", params={"taskId": task.id})).get("result"))
