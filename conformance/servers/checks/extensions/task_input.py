"""Tasks of the extension that wait for input."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.jsondata import Json, Object, as_object, brief
from mcp_conformance.reports.model import Outcome
from mcp_conformance.rules.server.tasks import is_declared
from mcp_conformance.servers.checks import Case, Cases, ServerContext, at_least_one, check
from mcp_conformance.servers.driver.answers import answer
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders.tasks import Task, create_task, fixture_calls, found_tasks, require_tasks
from mcp_conformance.servers.scenario.patterns import RESULT


@check("extensions/tasks-update")
async def update(context: ServerContext, cases: Cases) -> None:
    """A task takes the answers that it waits for."""
    async with _waiting_task(context, await _asking_calls(context)) as task, cases.case(task.label) as case:
        asked = task.state["inputRequests"]
        await _update(case, task, _answers(task), expect=RESULT)
        await task.poll(lambda state: state.get("inputRequests") == asked)
        case.calls += task.calls[1:]
        # No clause says how soon an answer has to show.
        message = "tasks/get still asks for what tasks/update answered and acknowledged"
        case.require(task.state.get("inputRequests") != asked, message, outcome=Outcome.WARNED)


@check("extensions/tasks-partial-update", checks="extensions.tasks-update", implied_by="extensions/tasks-update")
async def partial_update(context: ServerContext, cases: Cases) -> None:
    """After one of two answers, a task still shows the other request."""
    calls = fixture_calls(context, "multi_input") if is_declared(context.profile) else []
    async with _waiting_task(context, calls) as task, cases.case(task.label) as case:
        asked = task.state["inputRequests"]
        first, *others = asked
        if not others:
            raise NotTestableError("multi_input asked only one question")
        await _update(case, task, {first: _answers(task)[first]}, assume=RESULT)  # it need not accept a part
        await task.poll(lambda state: state.get("status") == "working" or state.get("inputRequests") == asked)
        _require_waiting(case, task, others, "after an answer to another request")


@check("extensions/tasks-stray-answers", implied_by="extensions/tasks-update")
async def stray_answers(context: ServerContext, cases: Cases) -> None:
    """An answer under a key that was never asked is ignored."""
    async with _waiting_task(context, await _asking_calls(context)) as task, cases.case(task.label) as case:
        asked = list(task.state["inputRequests"])
        await _update(case, task, {"never-asked": {"action": "decline"}}, expect=RESULT)
        await task.poll()
        _require_waiting(case, task, asked, "after an answer under an unknown key")


async def _asking_calls(context: ServerContext) -> list[Request]:
    require_tasks(context)
    fixture = fixture_calls(context, "confirm_delete", filename="mcp-conformance.invalid")
    return fixture or [task.request for task in await found_tasks(context) if task.status == "input_required"]


@asynccontextmanager
async def _waiting_task(context: ServerContext, calls: list[Request]) -> AsyncIterator[Task]:
    task = await create_task(context, at_least_one(calls, "no task that asks for such input is known")[0])
    try:
        await task.poll()
        if not as_object(task.state.get("inputRequests")):
            raise NotTestableError(f"{task.label} made no task that shows what it waits for")
        yield task
    finally:
        await task.stop()


def _answers(task: Task) -> Object:
    given = task.request.answers or {"content": {"confirm": True}}
    return {key: answer(request, given) for key, request in task.state["inputRequests"].items()}


async def _update(case: Case, task: Task, answers: Object, **keys: Json) -> None:
    params = {"taskId": task.id, "inputResponses": answers}
    await case.step(send="tasks/update", params=params, meta=task.data["meta"], **keys)


def _require_waiting(case: Case, task: Task, keys: list[str], when: str) -> None:
    case.calls += task.calls[1:]
    if task.status in (None, "working"):
        raise NotTestableError(f"tasks/get showed no new status {when}", task.calls[-1])
    lost = [key for key in keys if key not in as_object(task.state.get("inputRequests"))]
    case.require(not lost, f"tasks/get: {when}, inputRequests no longer has {brief(lost)}")
