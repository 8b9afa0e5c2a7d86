"""Tasks that the server makes: by the extension, and as 2025-11-25 has them. None is left running."""

import time
from contextlib import suppress
from dataclasses import dataclass, replace

import anyio

from mcp_conformance.client.answers import answer
from mcp_conformance.client.lane import Lane
from mcp_conformance.client.obstacles import NotApplicableError, NotTestableError
from mcp_conformance.client.requests import Request
from mcp_conformance.jsondata import Json, Object, as_object, dig
from mcp_conformance.subjects import subject
from mcp_conformance.subjects.extensions import declaring
from mcp_conformance.subjects.offered import named_requests
from mcp_conformance.subjects.trials import Trial, tool_trials
from mcp_conformance.transports.record import Exchange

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


def is_declared(lane: Lane) -> bool:
    place = ("extensions", EXTENSION) if lane.stateless else ("tasks", "requests", "tools", "call")
    return dig(lane.capabilities, *place) is not None


def support_of(tool: Json) -> Json:
    return dig(tool, "execution", "taskSupport") or "forbidden"


def created_by(exchange: Exchange) -> Object:
    """The task that a request was answered with, in either form; empty if there is none."""
    if dig(exchange.result, "resultType") == "task":
        return as_object(exchange.result)
    return as_object(dig(exchange.result, "task")) if "task" in exchange.params else {}


@subject
async def tasks(lane: Lane) -> list[Json]:
    """A task that has ended or was cancelled: its `id`, the `params` that made it, and its `status` before that."""
    return [task.data for task in await lane.once(_tasks)]


@subject
async def completed_tasks(lane: Lane) -> list[Json]:
    if found := [task for task in await lane.once(tasks) if task["status"] == "completed"]:
        return found
    raise NotTestableError("no task was completed in time; name its tool with --mcp-call=NAME to give it longer")


@subject
async def lasting_calls(lane: Lane) -> list[Json]:
    """The `params` of a call whose task is likely to be running when the next request comes."""
    task = (await lane.once(tasks))[0]
    if _fixture(lane, "slow_compute") and (lane.stateless or task["label"] == "slow_compute"):
        params = task["params"] | {"name": "slow_compute", "arguments": {"seconds": 2}}
        return [{"label": "slow_compute", "params": params}]
    return [task]


@subject
async def anonymous_tasks(lane: Lane) -> list[Json]:
    if lane.endpoint.target.headers:
        raise NotApplicableError("the suite's headers may tell the server who is calling")
    return await lane.once(tasks)


@subject
async def replica_names(lane: Lane) -> list[Json]:
    if not lane.endpoint.target.replicas:
        raise NotApplicableError("no other instance was named with --mcp-replica")
    return list(lane.peers)


@subject
async def waiting_tasks(lane: Lane) -> list[Json]:
    """A task of the extension that waits for input, with its `requests` and `answers`. The scenario must end it."""
    calls = _fixture(lane, "confirm_delete", filename="mcp-conformance.invalid")
    calls = calls or [task.call for task in await lane.once(_tasks) if task.state.get("status") == "input_required"]
    return [await _waiting(lane, calls)]


@subject
async def other_waiting_tasks(lane: Lane) -> list[Json]:
    """The same again, since a subject is found once and each scenario uses its task up."""
    return await waiting_tasks(lane)


@subject
async def tasks_with_two_questions(lane: Lane) -> list[Json]:
    """The same, with the answer to the `first` request only, and the requests that are then `left`."""
    task = await _waiting(lane, _fixture(lane, "multi_input"))
    first, *others = task["requests"]
    if not others:
        await _send(lane, "tasks/cancel", task["id"])
        raise NotTestableError("multi_input asked only one question")
    return [task | {"first": {first: task["answers"][first]}, "left": {key: task["requests"][key] for key in others}}]


@subject
async def task_only_tools(lane: Lane) -> list[Json]:
    """A plain call of a tool whose taskSupport is required."""
    required = [name for name, tool in lane.gate.tools.items() if support_of(tool) == "required"]
    if not required:
        raise NotApplicableError("no tool requires a task")
    calls = _fixture(lane, "failing_job") + [trial.request for trial in await _trials(lane)]
    if found := [call.params for call in calls if call.params["name"] in required]:
        return [{"label": params["name"], "params": params} for params in found[:_MAX_TASKS]]
    raise NotTestableError(f"the tool {required[0]} may not be called; allow it with --mcp-call={required[0]}")


@subject
async def taskless_tools(lane: Lane) -> list[Json]:
    for trial in await lane.once(tool_trials):
        if trial.succeeded and support_of(trial.item) == "forbidden":
            return [trial.data]
    raise NotTestableError("no tool without task support could be used; allow one with --mcp-call=NAME")


@subject
async def taskless_requests(lane: Lane) -> list[Json]:
    """One working request of each named method for which the server declares no tasks."""
    requests = await lane.once(named_requests)
    if found := [each for each in requests if each["method"] != "tools/call" or not is_declared(lane)]:
        return found
    raise NotApplicableError("the server declares tasks for the only kind of request that could be used")


async def _tasks(lane: Lane) -> list[Task]:
    if not is_declared(lane):
        raise NotApplicableError("the server declares no tasks for tool calls")
    made: list[Task] = []
    for call in (await _candidates(lane))[:_MAX_TOOLS]:
        with suppress(NotTestableError):
            if len(made) < _MAX_TASKS and (task := await _start(lane, call)):
                made.append(task)
                await _stop(lane, task)
    if not made:
        raise NotTestableError(NO_TASK)
    return made


async def _candidates(lane: Lane) -> list[Request]:
    """Calls that may make a task, the likeliest first."""
    if lane.stateless:
        if always := _fixture(lane, "failing_job"):
            return always
        trials = await _trials(lane)
        trials.sort(key=lambda trial: (dig(trial.first.error, "code") != -32021, not _is_chosen(lane, trial)))
        return [trial.request for trial in trials]
    calls = _fixture(lane, "slow_compute", seconds=0) + [trial.request for trial in await _trials(lane)]
    calls = [call for call in calls if support_of(lane.gate.tools[call.params["name"]]) in ("optional", "required")]
    return [replace(call, params=call.params | {"task": {"ttl": 300_000}}) for call in calls]


def _is_chosen(lane: Lane, trial: Trial) -> bool:
    return trial.request.params["name"] in lane.gate.chosen


async def _trials(lane: Lane) -> list[Trial]:
    with suppress(NotApplicableError, NotTestableError):
        return list(await lane.once(tool_trials))
    return []


def _fixture(lane: Lane, name: str, **arguments: Json) -> list[Request]:
    usable = name in lane.gate.fixtures and name in lane.gate.allowed
    return [Request("tools/call", {"name": name, "arguments": arguments})] if usable else []


async def _waiting(lane: Lane, calls: list[Request]) -> Object:
    if not calls:
        raise NotApplicableError("no task that asks for such input is known")
    task = await _start(lane, calls[0])
    if task and (requests := as_object(task.state.get("inputRequests"))):
        wishes = calls[0].answers or {"content": {"confirm": True}}
        answers = {key: answer(request, wishes) for key, request in requests.items()}
        return task.data | {"requests": requests, "answers": answers}
    if task:
        await _stop(lane, task)
    raise NotTestableError(f"{calls[0].params['name']} made no task that shows what it waits for")


async def _start(lane: Lane, call: Request) -> Task | None:
    """Makes a task, and reads it at once and then while it works, for as long as a plain call would be given."""
    name = call.params["name"]
    meta = declaring(lane, _SUPPORT) or {"progressToken": f"task-{name}"}
    rounds = await (await lane.main()).complete(replace(call, meta=meta, origin="trial"))
    if not isinstance(task_id := created_by(rounds[-1]).get("taskId"), str):
        return None
    deadline = time.monotonic() + (lane.gate.budget(name) or lane.settings.reply_timeout)
    task = Task(call, task_id, {})
    while True:
        task.state = await _send(lane, "tasks/get", task.id)
        wished = task.state.get("pollIntervalMs", task.state.get("pollInterval"))
        pause = max(_POLL_SECONDS, min(wished, 500) / 1000 if isinstance(wished, int) else 0)
        if task.state.get("status") != "working" or time.monotonic() + pause > deadline:
            return task
        await anyio.sleep(pause)


async def _stop(lane: Lane, task: Task) -> None:
    cancels = lane.stateless or dig(lane.capabilities, "tasks", "cancel") is not None
    if cancels and task.state.get("status") not in FINAL:
        await _send(lane, "tasks/cancel", task.id)


async def _send(lane: Lane, method: str, task_id: str) -> Object:
    request = Request(method, {"taskId": task_id}, meta=declaring(lane, _SUPPORT), origin="trial")
    return (await (await lane.main()).send(request)).result or {}
