"""Tasks that the server makes: by the extension, and as 2025-11-25 has them. None is left running."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Json, Object, dig
from mcp_conformance.rules.server.tasks import EXTENSION, FINAL, NO_TASK, created_by, is_declared
from mcp_conformance.rules.server.tasks_2025 import supports_tasks
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.polling import PollSchedule
from mcp_conformance.servers.driver.requests import Request, default_capabilities
from mcp_conformance.servers.finders import cached, subject
from mcp_conformance.servers.finders.selection import if_any
from mcp_conformance.servers.finders.trials import tool_trials
from mcp_conformance.wire.conversation import Call

_MAX_TOOLS = 8
_MAX_TASKS = 2


def declaring(context: ServerContext, extension: str, **settings: Json) -> Object:
    """The `meta` of a request that declares an extension. Only a stateless one can."""
    declared = default_capabilities(context.revision) | {"extensions": {extension: settings}}
    return {"clientCapabilities": declared} if context.stateless else {}


@dataclass
class Task:
    context: ServerContext
    request: Request  # the call that created it
    id: str
    calls: list[Call]  # its creation, and the latest tasks/get

    @property
    def label(self) -> str:
        return str(self.request.params["name"])

    @property
    def status(self) -> Json:
        return self.state.get("status")

    @property
    def state(self) -> Object:
        return (self.calls[-1].result or {}) if self.calls[1:] else {}

    @property
    def data(self) -> Object:
        return call_data(self.context, self.request) | {"id": self.id, "status": self.status}

    async def send(self, method: str) -> Call:
        meta = declaring(self.context, EXTENSION)
        return await self.context.pool.send(Request(method, {"taskId": self.id}, meta=meta, origin="trial"))

    async def read(self) -> None:
        self.calls[1:] = [await self.send("tasks/get")]

    async def poll(self, is_pending: Callable[[Object], bool] = lambda state: state.get("status") == "working") -> None:
        """Reads it at once, and again while it is pending and polls are left."""
        schedule = PollSchedule(self.context.settings.reply_timeout)
        await self.read()
        while is_pending(self.state) and await schedule.wait(self.state):
            await self.read()

    async def stop(self) -> None:
        if can_cancel(self.context) and self.status not in FINAL:
            await self.send("tasks/cancel")


def can_cancel(context: ServerContext) -> bool:
    return context.stateless or dig(context.profile.capabilities, "tasks", "cancel") is not None


def call_data(context: ServerContext, request: Request) -> Object:
    meta = declaring(context, EXTENSION)
    return {"label": request.params["name"], "params": request.params, "answers": request.answers, "meta": meta}


def fixture_calls(context: ServerContext, name: str, **arguments: Json) -> list[Request]:
    """A call of an official fixture, if the server has it."""
    usable = name in context.call_policy.fixtures and name in context.call_policy.allowed
    return [Request("tools/call", {"name": name, "arguments": arguments})] if usable else []


def require_tasks(context: ServerContext) -> None:
    if not is_declared(context.profile):
        raise NotApplicableError("the server declares no tasks for tool calls")


async def create_task(context: ServerContext, request: Request) -> Task:
    meta = declaring(context, EXTENSION) or {"progressToken": f"task-{len(context.endpoint.recording.records)}"}
    last = (await context.pool.complete(replace(request, meta=meta, origin="trial")))[-1]
    if not isinstance(task_id := created_by(last).get("taskId"), str):
        raise NotTestableError(f"{last.label} got {last.outcome}, and no task", last)
    return Task(context, request, task_id, [last])


@cached
async def found_tasks(context: ServerContext) -> list[Task]:
    """Each was polled while it worked, and then cancelled if it had not ended."""
    require_tasks(context)
    found: list[Task] = []
    candidates = await _candidates(context)
    for number, request in enumerate(candidates):
        if number == _MAX_TOOLS or len(found) == _MAX_TASKS:
            context.notes.append(f"Only {number} of {len(candidates):,} tools that may be called were tried as tasks.")
            break
        with suppress(NotTestableError):
            found.append(task := await create_task(context, request))
            await task.poll()
            await task.stop()
    if not found:
        raise NotTestableError(NO_TASK)
    return found


async def slow_call(context: ServerContext) -> Request:
    """A call whose task is likely to be running when the next request comes."""
    request = (await found_tasks(context))[0].request
    if fixture_calls(context, "slow_compute") and (context.stateless or request.params["name"] == "slow_compute"):
        return replace(request, params=request.params | {"name": "slow_compute", "arguments": {"seconds": 2}})
    return request


@subject
async def tasks(context: ServerContext) -> list[Json]:
    return [task.data for task in await found_tasks(context)]


@subject
async def completed_tasks(context: ServerContext) -> list[Json]:
    if found := [task for task in await tasks(context) if task["status"] == "completed"]:
        return found
    raise NotTestableError("no task was completed while it was polled; a longer --mcp-reply-timeout allows more polls")


@subject
async def task_calls(context: ServerContext) -> list[Json]:
    return [call_data(context, await slow_call(context))]


async def _candidates(context: ServerContext) -> list[Request]:
    """Calls that may make a task, the likeliest first."""
    if not context.stateless:
        calls = fixture_calls(context, "slow_compute", seconds=0)
        calls += [trial.request for trial in await if_any(tool_trials(context))]
        calls = [call for call in calls if supports_tasks(context.profile.tools[call.params["name"]])]
        return [replace(call, params=call.params | {"task": {"ttl": 300_000}}) for call in calls]
    if always := fixture_calls(context, "failing_job"):
        return always
    trials, chosen = await if_any(tool_trials(context)), context.call_policy.chosen
    trials = sorted(trials, key=lambda trial: (dig(trial.first.error, "code") != -32021, trial.name not in chosen))
    return [trial.request for trial in trials]
