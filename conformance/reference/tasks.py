"""The tasks extension. A task belongs to whoever knows its id."""

from functools import partial

from mcp_conformance.jsondata import Object, dig
from mcp_conformance.reference import subscriptions
from mcp_conformance.reference.asking import ANSWER_SCHEMAS
from mcp_conformance.reference.calls import Call
from mcp_conformance.reference.protocol import MISSING_CAPABILITY, STATELESS, RpcError
from mcp_conformance.reference.server import Method, Server
from mcp_conformance.reference.task_store import POLL_MS, TTL_MS, Job, Task
from mcp_conformance.reference.validation import OBJECT, STRING, require, shape

EXTENSION = "io.modelcontextprotocol/tasks"


def install(server: Server) -> None:
    server.capabilities.setdefault("extensions", {})[EXTENSION] = {}
    method = partial(Method, revisions=(STATELESS,), named_by="taskId")
    server.methods |= {
        "tasks/get": method(get, shape({"taskId": STRING})),
        "tasks/update": method(update, shape({"taskId": STRING, "inputResponses": OBJECT})),
        "tasks/cancel": method(cancel, shape({"taskId": STRING})),
    }
    server.methods["subscriptions/listen"] = server.methods["subscriptions/listen"]._replace(run=listen)


def is_declared(call: Call) -> bool:
    return call.stateless and isinstance(dig(call.capabilities, "extensions", EXTENSION), dict)


def require_declared(call: Call) -> None:
    if not is_declared(call):
        needed: Object = {"requiredCapabilities": {"extensions": {EXTENSION: {}}}}
        raise RpcError(MISSING_CAPABILITY, f"The client has not declared {EXTENSION}", needed)


def create(call: Call, job: Job) -> Object:
    task = call.server.tasks.add(job)
    created = _state(task) | {"resultType": "task"}
    task.start()
    return created


def get(call: Call) -> Object:
    return _state(_find(call))


def update(call: Call) -> Object:
    task = _find(call)
    for key, answer in call.params["inputResponses"].items():
        if question := task.questions.get(key):
            require(answer, ANSWER_SCHEMAS[question["method"]], f"inputResponses.{key}")
            task.answer(key)
    return {}


def cancel(call: Call) -> Object:
    _find(call).move("cancelled")
    return {}


def listen(call: Call) -> None:
    wanted = call.params["notifications"].get("taskIds", [])
    require(wanted, {"type": "array", "items": STRING}, "taskIds")
    if wanted:
        require_declared(call)
    watched = {name: task for name, task in call.server.tasks.owned_by(None).items() if name in wanted}
    subscriptions.listen(call, {"taskIds": list(watched)} if watched else {})
    for task in watched.values():
        task.watchers.append(partial(_announce, call, task))


def _announce(listener: Call, task: Task) -> None:
    subscriptions.tell(listener, "notifications/tasks", _state(task))


def _find(call: Call) -> Task:
    require_declared(call)
    return call.server.tasks.find(call.params["taskId"])


def _state(task: Task) -> Object:
    with task.lock:
        state = task.summary() | {"ttlMs": TTL_MS, "pollIntervalMs": POLL_MS}
        if task.status == "input_required":
            return state | {"inputRequests": dict(task.questions)}
        return state | task.job.outcome if task.status in ("completed", "failed") else state
