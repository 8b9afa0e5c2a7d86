"""What holds only for the tasks of 2025-11-25."""

from collections import defaultdict

from mcp_conformance.jsondata import Json, dig
from mcp_conformance.rules.common.progress import reports, request_of
from mcp_conformance.rules.rule import Findings, Violation, rule, together
from mcp_conformance.rules.server.client_features import ELICIT, SAMPLE
from mcp_conformance.rules.server.tasks import FINAL, RELATED, History, created_by, histories, is_declared, nothing_seen
from mcp_conformance.rules.traffic import Traffic, cached
from mcp_conformance.wire.conversation import Call, Message


def supports_tasks(tool: Json) -> bool:
    return dig(tool, "execution", "taskSupport") in ("optional", "required")


@rule("tasks/declared", over=histories)
def declared(task: History, traffic: Traffic) -> Findings:
    """A server that makes tasks declares them."""
    capabilities = traffic.capabilities_on(task.creation.connection)
    if capabilities is not None and dig(capabilities, "tasks", "requests", "tools", "call") is None:
        yield "got a task, though the server does not declare tasks.requests.tools.call"


def _tool_of(call: Call, traffic: Traffic) -> Json:
    return traffic.tool_of(call) or traffic.profile.tools.get(call.params["name"])


def _accepted_task_calls(traffic: Traffic) -> list[Call]:
    asked = [call for call in traffic.results("tools/call") if call.valid and "task" in call.params]
    found = [call for call in asked if supports_tasks(_tool_of(call, traffic))]
    if is_declared(traffic.profile) and (found := [call for call in found if not call.refused]):
        return found
    raise nothing_seen(traffic)


@rule("tasks/create", over=_accepted_task_calls)
def create(call: Call, traffic: Traffic) -> Findings:
    """An accepted task request gets a task that is working."""
    if not (task := created_by(call)):
        yield "asked for a task, and got a result without one"
    elif task.get("status") in (*FINAL, "input_required"):
        yield f"the new task is {task['status']}, not working"


@cached
def _progress_by_call(traffic: Traffic) -> dict[Call, list[Message]]:
    """The notifications that came after a call's response, and before another request took its token."""
    found = defaultdict(list)
    for report in reports(traffic):
        request = request_of(report)
        if request and request.reply and request.reply.order < report.message.order:
            found[request].append(report.message)
    return found


def _sent_for_tasks(traffic: Traffic) -> list[tuple[Message, Json]]:
    """Each with the id of its task; or None for a request, since tasks can share a stream."""
    if not is_declared(traffic.profile):
        raise nothing_seen(traffic)
    fetches = traffic.calls_of("tasks/result")
    found = [(message, None) for call in fetches for message in call.received if message.method in (ELICIT, SAMPLE)]
    found += [(call.reply, call.params["taskId"]) for call in fetches if call.reply and call.result is not None]
    for task in histories(traffic):
        task_id = created_by(task.creation).get("taskId")
        found += [(message, task_id) for message in _progress_by_call(traffic)[task.creation]]
    return found


@rule("tasks/related-task", over=_sent_for_tasks)
def related_task(pair: tuple[Message, Json], traffic: Traffic) -> Findings:
    """What is sent for a task names it in _meta."""
    message, task_id = pair
    named = dig(_related_task(message), "taskId")
    if named is None or task_id not in (None, named):
        yield Violation(f"_meta does not name the task under {RELATED}", message)


def _related_task(message: Message) -> Json:
    return dig(message.params or message.data.get("result"), "_meta", RELATED)


def _task_states(traffic: Traffic) -> list[Message]:
    replies = [call.reply for call in traffic.results("tasks/get", "tasks/list", "tasks/cancel") if call.reply]
    if found := replies + traffic.notifications("notifications/tasks/status"):
        return found
    raise nothing_seen(traffic)


@rule("tasks/related-task-omitted", over=_task_states)
def related_task_omitted(message: Message, traffic: Traffic) -> Findings:
    """A task's state does not repeat its id in _meta."""
    if _related_task(message):
        yield f"_meta has {RELATED}"


@rule(
    "tasks/progress",
    over=histories,
    transports=("stdio", "sse"),  # only a single stream shows which of two messages was sent first
)
def progress(task: History, traffic: Traffic) -> Findings:
    """A task's progress stops when it ends."""
    ending, status = task.ending
    for message in _progress_by_call(traffic)[task.creation]:
        if ending and message.order > ending.order:
            yield Violation(f"came after the task of {task.label} was {status}", message)


@rule(
    "tasks/get-without-stream",
    over=together(lambda traffic: traffic.results("tasks/get")),
    absent="no task was read",
)
def get_without_stream(polls: list[Call], traffic: Traffic) -> Findings:
    """A server that can answer in plain JSON does so for tasks/get."""
    needless = all(call.http and call.http.streamed and len(call.received) == 1 for call in polls)
    if needless and all(call.http and not call.http.streamed for call in traffic.results("tools/list") or polls):
        yield Violation("its streams hold only the response, though tools/list gets plain JSON", polls[0])


@rule(
    "tasks/client-capability",
    over=lambda traffic: traffic.requests(ELICIT, SAMPLE),
    absent="the server asked the client for nothing",
)
def client_capability(message: Message, traffic: Traffic) -> Findings:
    """The server asks for no task that the client did not offer."""
    place = ("tasks", "requests", *message.method.split("/"))
    if message.params.get("task") is not None and dig(message.connection.client_capabilities, *place) is None:
        yield f"asks for a task, and the client did not declare {'.'.join(place)}"
