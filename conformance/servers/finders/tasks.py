"""Tasks that the server makes: by the extension, and as 2025-11-25 has them. None is left running."""

import time
from contextlib import suppress
from dataclasses import dataclass, replace

import anyio

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Json, Object, as_object, dig
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.answers import answer
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders import subject
from mcp_conformance.servers.finders.extensions import declaring
from mcp_conformance.servers.finders.offered import named_requests
from mcp_conformance.servers.finders.trials import Trial, tool_trials
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.profile import Profile

EXTENSION = "io.modelcontextprotocol/tasks"
FINAL = ("completed", "failed", "cancelled")
NO_TASK = "no tool that may be called made a task; name one with --mcp-call=NAME"
_SUPPORT: Object = {EXTENSION: {}}
_MAX_TOOLS = 8
_MAX_TASKS = 2
_POLL_SECONDS = 0.05


@dataclass
class Task:
    call: Request
    id: str
    state: Object  # as last read

    @property
    def data(self) -> Object:
        name = self.call.params["name"]
        return {"label": name, "id": self.id, "params": self.call.params, "status": self.state.get("status")}


def is_declared(profile: Profile) -> bool:
    place = ("extensions", EXTENSION) if profile.stateless else ("tasks", "requests", "tools", "call")
    return dig(profile.capabilities, *place) is not None


def support_of(tool: Json) -> Json:
    return dig(tool, "execution", "taskSupport") or "forbidden"


def created_by(call: Call) -> Object:
    """The task that a request was answered with, in either form; empty if there is none."""
    if dig(call.result, "resultType") == "task":
        return as_object(call.result)
    return as_object(dig(call.result, "task")) if "task" in call.params else {}


@subject
async def tasks(context: ServerContext) -> list[Json]:
    """A task that has ended or was cancelled: its `id`, the `params` that made it, and its `status` before that."""
    return [task.data for task in await context.once(_tasks)]


@subject
async def completed_tasks(context: ServerContext) -> list[Json]:
    if found := [task for task in await context.once(tasks) if task["status"] == "completed"]:
        return found
    raise NotTestableError("no task was completed in time; name its tool with --mcp-call=NAME to give it longer")


@subject
async def lasting_calls(context: ServerContext) -> list[Json]:
    """The `params` of a call whose task is likely to be running when the next request comes."""
    task = (await context.once(tasks))[0]
    if _fixture(context, "slow_compute") and (context.stateless or task["label"] == "slow_compute"):
        params = task["params"] | {"name": "slow_compute", "arguments": {"seconds": 2}}
        return [{"label": "slow_compute", "params": params}]
    return [task]


@subject
async def anonymous_tasks(context: ServerContext) -> list[Json]:
    if context.endpoint.target.headers:
        raise NotApplicableError("the suite's headers may tell the server who is calling")
    return await context.once(tasks)


@subject
async def replica_names(context: ServerContext) -> list[Json]:
    if not context.endpoint.target.replicas:
        raise NotApplicableError("no other instance was named with --mcp-replica")
    return list(context.pool.peers)


@subject
async def waiting_tasks(context: ServerContext) -> list[Json]:
    """A task of the extension that waits for input, with its `requests` and `answers`. The scenario must end it."""
    calls = _fixture(context, "confirm_delete", filename="mcp-conformance.invalid")
    calls = calls or [task.call for task in await context.once(_tasks) if task.state.get("status") == "input_required"]
    return [await _waiting(context, calls)]


@subject
async def other_waiting_tasks(context: ServerContext) -> list[Json]:
    """The same again, since a subject is found once and each scenario uses its task up."""
    return await waiting_tasks(context)


@subject
async def tasks_with_two_questions(context: ServerContext) -> list[Json]:
    """The same, with the answer to the `first` request only, and the requests that are then `left`."""
    task = await _waiting(context, _fixture(context, "multi_input"))
    first, *others = task["requests"]
    if not others:
        await _send(context, "tasks/cancel", task["id"])
        raise NotTestableError("multi_input asked only one question")
    return [task | {"first": {first: task["answers"][first]}, "left": {key: task["requests"][key] for key in others}}]


@subject
async def task_only_tools(context: ServerContext) -> list[Json]:
    """A plain call of a tool whose taskSupport is required."""
    required = [name for name, tool in context.profile.tools.items() if support_of(tool) == "required"]
    if not required:
        raise NotApplicableError("no tool requires a task")
    calls = _fixture(context, "failing_job") + [trial.request for trial in await _trials(context)]
    if found := [call.params for call in calls if call.params["name"] in required]:
        return [{"label": params["name"], "params": params} for params in found[:_MAX_TASKS]]
    raise NotTestableError(f"the tool {required[0]} may not be called; allow it with --mcp-call={required[0]}")


@subject
async def taskless_tools(context: ServerContext) -> list[Json]:
    for trial in await context.once(tool_trials):
        if trial.succeeded and support_of(trial.item) == "forbidden":
            return [trial.data]
    raise NotTestableError("no tool without task support could be used; allow one with --mcp-call=NAME")


@subject
async def taskless_requests(context: ServerContext) -> list[Json]:
    """One working request of each named method for which the server declares no tasks."""
    requests = await context.once(named_requests)
    if found := [each for each in requests if each["method"] != "tools/call" or not is_declared(context.profile)]:
        return found
    raise NotApplicableError("the server declares tasks for the only kind of request that could be used")


async def _tasks(context: ServerContext) -> list[Task]:
    if not is_declared(context.profile):
        raise NotApplicableError("the server declares no tasks for tool calls")
    made: list[Task] = []
    for call in (await _candidates(context))[:_MAX_TOOLS]:
        with suppress(NotTestableError):
            if len(made) < _MAX_TASKS and (task := await _start(context, call)):
                made.append(task)
                await _stop(context, task)
    if not made:
        raise NotTestableError(NO_TASK)
    return made


async def _candidates(context: ServerContext) -> list[Request]:
    """Calls that may make a task, the likeliest first."""
    if context.stateless:
        if always := _fixture(context, "failing_job"):
            return always
        trials = await _trials(context)
        trials.sort(key=lambda trial: (dig(trial.first.error, "code") != -32021, not _is_chosen(context, trial)))
        return [trial.request for trial in trials]
    calls = _fixture(context, "slow_compute", seconds=0) + [trial.request for trial in await _trials(context)]
    calls = [
        call for call in calls if support_of(context.profile.tools[call.params["name"]]) in ("optional", "required")
    ]
    return [replace(call, params=call.params | {"task": {"ttl": 300_000}}) for call in calls]


def _is_chosen(context: ServerContext, trial: Trial) -> bool:
    return trial.request.params["name"] in context.call_policy.chosen


async def _trials(context: ServerContext) -> list[Trial]:
    with suppress(NotApplicableError, NotTestableError):
        return list(await context.once(tool_trials))
    return []


def _fixture(context: ServerContext, name: str, **arguments: Json) -> list[Request]:
    usable = name in context.call_policy.fixtures and name in context.call_policy.allowed
    return [Request("tools/call", {"name": name, "arguments": arguments})] if usable else []


async def _waiting(context: ServerContext, calls: list[Request]) -> Object:
    if not calls:
        raise NotApplicableError("no task that asks for such input is known")
    task = await _start(context, calls[0])
    if task and (requests := as_object(task.state.get("inputRequests"))):
        wishes = calls[0].answers or {"content": {"confirm": True}}
        answers = {key: answer(request, wishes) for key, request in requests.items()}
        return task.data | {"requests": requests, "answers": answers}
    if task:
        await _stop(context, task)
    raise NotTestableError(f"{calls[0].params['name']} made no task that shows what it waits for")


async def _start(context: ServerContext, call: Request) -> Task | None:
    """Makes a task, and reads it at once and then while it works, for as long as a plain call would be given."""
    name = call.params["name"]
    meta = declaring(context, _SUPPORT) or {"progressToken": f"task-{name}"}
    rounds = await (await context.pool.main()).complete(replace(call, meta=meta, origin="trial"))
    if not isinstance(task_id := created_by(rounds[-1]).get("taskId"), str):
        return None
    deadline = time.monotonic() + context.settings.reply_timeout
    task = Task(call, task_id, {})
    while True:
        task.state = await _send(context, "tasks/get", task.id)
        wished = task.state.get("pollIntervalMs", task.state.get("pollInterval"))
        pause = max(_POLL_SECONDS, min(wished, 500) / 1000 if isinstance(wished, int) else 0)
        if task.state.get("status") != "working" or time.monotonic() + pause > deadline:
            return task
        await anyio.sleep(pause)


async def _stop(context: ServerContext, task: Task) -> None:
    cancels = context.stateless or dig(context.profile.capabilities, "tasks", "cancel") is not None
    if cancels and task.state.get("status") not in FINAL:
        await _send(context, "tasks/cancel", task.id)


async def _send(context: ServerContext, method: str, task_id: str) -> Object:
    request = Request(method, {"taskId": task_id}, meta=declaring(context, _SUPPORT), origin="trial")
    return (await (await context.pool.main()).send(request)).result or {}
