"""What holds only for the tasks of 2025-11-25."""

from collections.abc import Iterator

from mcp_conformance.jsondata import dig
from mcp_conformance.rules.rule import Violation, rule
from mcp_conformance.rules.server.tasks import RELATED, Life, ending_of, lives, nothing_seen
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.servers.finders.client_features import ELICIT, SAMPLE
from mcp_conformance.servers.finders.tasks import FINAL, created_by, is_declared, support_of
from mcp_conformance.wire.conversation import Call, Message


def task_calls(traffic: Traffic) -> list[Call]:
    """Calls that rightly asked for a task of 2025-11-25, and were accepted."""
    tools = traffic.profile.tools
    asked = [sent for sent in traffic.results("tools/call") if sent.valid and "task" in sent.params]
    supported = [sent for sent in asked if support_of(tools.get(sent.params["name"])) in ("optional", "required")]
    if is_declared(traffic.profile) and (found := [sent for sent in supported if not dig(sent.result, "isError")]):
        return found
    raise nothing_seen(traffic)


@rule("tasks/create", "An accepted task request gets a task that is working", checks="tasks.create", over=task_calls)
def create(sent: Call, traffic: Traffic) -> Iterator[str]:
    if not (task := created_by(sent)):
        yield "asked for a task, and got a result without one"
    elif task.get("status") in (*FINAL, "input_required"):
        yield f"the new task is {task['status']}, not working"


def on_behalf_of_tasks(traffic: Traffic) -> list[tuple[Call, Message]]:
    if not is_declared(traffic.profile):
        raise nothing_seen(traffic)
    fetches = [sent for sent in traffic.calls if sent.method == "tasks/result" and sent.valid]
    messages = [(sent, message) for sent in fetches for message in sent.received if message.method in (ELICIT, SAMPLE)]
    return messages + [(sent, sent.reply) for sent in fetches if sent.reply and sent.result is not None]


@rule(
    "tasks/related-task",
    "What is sent for a task names it in _meta",
    checks="tasks.related-task",
    over=on_behalf_of_tasks,
)
def related_task(pair: tuple[Call, Message], traffic: Traffic) -> Iterator[Violation]:
    sent, message = pair
    named = dig(message.params or message.data.get("result"), "_meta", RELATED, "taskId")
    # A request may be for another task, since they can share a stream.
    if named is None or (message.is_response and named != sent.params["taskId"]):
        yield Violation(f"_meta does not name the task under {RELATED}", message)


def task_states(traffic: Traffic) -> list[Message]:
    replies = [sent.reply for sent in traffic.results("tasks/get", "tasks/list", "tasks/cancel") if sent.reply]
    if found := replies + traffic.notifications("notifications/tasks/status"):
        return found
    raise nothing_seen(traffic)


@rule(
    "tasks/related-task-omitted",
    "A task's state does not repeat its id in _meta",
    checks="tasks.related-task-omitted",
    over=task_states,
)
def related_task_omitted(message: Message, traffic: Traffic) -> Iterator[str]:
    if dig(message.params or message.data.get("result"), "_meta", RELATED):
        yield f"_meta has {RELATED}"


# Only a single stream shows which of two messages was sent first.
@rule(
    "tasks/progress",
    "A task's progress stops when it ends",
    checks="tasks.progress",
    over=lives,
    transports=("stdio", "sse"),
)
def progress(task: Life, traffic: Traffic) -> Iterator[Violation]:
    ending, status = ending_of(task)
    if not ending or (token := task.made.progress_token) is None:
        return
    for message in traffic.notifications("notifications/progress"):
        if message.params.get("progressToken") == token and message.order > ending.order:
            yield Violation(f"came after the task of {task.label} was {status}", message)


@rule(
    "tasks/client-capability",
    "The server asks for no task that the client did not offer",
    checks="tasks.client-capability",
    over=lambda traffic: traffic.requests(ELICIT, SAMPLE),
    absent="the server asked the client for nothing",
)
def client_capability(message: Message, traffic: Traffic) -> Iterator[str]:
    if message.params.get("task") is not None:
        yield "asks for a task, and the client declared none"
