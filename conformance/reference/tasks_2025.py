"""Tasks as 2025-11-25 has them. A task belongs to the session that made it."""

from contextlib import suppress
from functools import partial

from mcp_conformance.jsondata import Object, dig
from mcp_conformance.reference import asking
from mcp_conformance.reference.calls import Call
from mcp_conformance.reference.protocol import INVALID_PARAMS, METHOD_NOT_FOUND, RpcError, ToolError
from mcp_conformance.reference.server import Method, Server
from mcp_conformance.reference.subjects import call_tool, list_page
from mcp_conformance.reference.task_store import POLL_MS, TTL_MS, Job, Task
from mcp_conformance.reference.validation import STRING, shape

REVISION = "2025-11-25"
RELATED = "io.modelcontextprotocol/related-task"
PAGE_SIZE = 20


def install(server: Server) -> None:
    server.capabilities["tasks"] = {"list": {}, "cancel": {}, "requests": {"tools": {"call": {}}}}
    method = partial(Method, params=shape({"taskId": STRING}))
    server.methods_by_revision[REVISION] = {
        "tasks/get": method(get),
        "tasks/result": method(result, waits=True),
        "tasks/cancel": method(cancel),
        "tasks/list": method(list_tasks, params=shape(optional={"cursor": STRING})),
    }
    server.methods["tools/call"] = server.methods["tools/call"]._replace(run=negotiate)


def is_asked_for(call: Call) -> bool:
    return _is_offered(call) and "task" in call.params


def negotiate(call: Call) -> Object:
    if _is_offered(call) and (tool := call.server.tools.get(call.params["name"])):
        support = dig(tool.definition, "execution", "taskSupport") or "forbidden"
        if support == ("forbidden" if is_asked_for(call) else "required"):
            raise RpcError(METHOD_NOT_FOUND, f"For this tool, a task is {support}")
    return call_tool(call)


def create(call: Call, job: Job) -> Object:
    task = call.server.tasks.add(job, call.session)
    created = {"task": _state(task)}
    task.start()
    return created


def get(call: Call) -> Object:
    return _state(_find(call))


def result(call: Call) -> Object:
    task = _find(call)
    related = {"_meta": {RELATED: {"taskId": task.id}}}
    for key, question in dict(task.questions).items():
        with suppress(ToolError):  # the job goes on without an answer
            asking.ask(call, {key: question | {"params": question["params"] | related}})
        task.answer(key)
    while not task.ended.wait(POLL_MS / 1000):
        call.pause(0)
    if task.status == "cancelled":
        raise RpcError(INVALID_PARAMS, "The task was cancelled")
    if "error" in task.job.outcome:
        raise RpcError(**task.job.outcome["error"])
    return dict(task.job.outcome["result"]) | related


def cancel(call: Call) -> Object:
    task = _find(call)
    if not task.move("cancelled"):
        raise RpcError(INVALID_PARAMS, "The task has already ended")
    return _state(task)


def list_tasks(call: Call) -> Object:
    states = [_state(task) for task in call.server.tasks.owned_by(call.session).values()]
    return list_page("tasks", states, PAGE_SIZE, call)


def _is_offered(call: Call) -> bool:
    return call.revision == REVISION and "tasks" in call.server.capabilities


def _find(call: Call) -> Task:
    return call.server.tasks.find(call.params["taskId"], call.session)


def _state(task: Task) -> Object:
    state = task.summary() | {"ttl": TTL_MS, "pollInterval": POLL_MS}
    if task.status == "completed" and task.job.outcome["result"].get("isError"):
        return state | {"status": "failed", "statusMessage": "The tool reported an error."}
    return state
