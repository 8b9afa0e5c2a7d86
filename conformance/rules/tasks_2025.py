"""What holds only for the tasks of 2025-11-25."""

from collections.abc import Iterator

from mcp_conformance.jsondata import dig
from mcp_conformance.rules.rule import Offence, rule
from mcp_conformance.rules.tasks import RELATED, Life, ending_of, lives, nothing_seen
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.subjects.client_features import ELICIT, SAMPLE
from mcp_conformance.subjects.tasks import FINAL, created_by, is_declared, support_of
from mcp_conformance.transports.record import Exchange, Frame


def task_calls(traffic: Traffic) -> list[Exchange]:
    """Calls that rightly asked for a task of 2025-11-25, and were accepted."""
    tools = traffic.lane.gate.tools
    asked = [sent for sent in traffic.results("tools/call") if sent.lawful and "task" in sent.params]
    supported = [sent for sent in asked if support_of(tools.get(sent.params["name"])) in ("optional", "required")]
    if is_declared(traffic.lane) and (found := [sent for sent in supported if not dig(sent.result, "isError")]):
        return found
    raise nothing_seen(traffic)


@rule("tasks/create", "An accepted task request gets a task that is working", checks="tasks.create", over=task_calls)
def create(sent: Exchange, traffic: Traffic) -> Iterator[str]:
    if not (task := created_by(sent)):
        yield "asked for a task, and got a result without one"
    elif task.get("status") in (*FINAL, "input_required"):
        yield f"the new task is {task['status']}, not working"


def on_behalf_of_tasks(traffic: Traffic) -> list[tuple[Exchange, Frame]]:
    if not is_declared(traffic.lane):
        raise nothing_seen(traffic)
    fetches = [sent for sent in traffic.exchanges if sent.method == "tasks/result" and sent.lawful]
    frames = [(sent, frame) for sent in fetches for frame in sent.frames if frame.method in (ELICIT, SAMPLE)]
    return frames + [(sent, sent.reply) for sent in fetches if sent.reply and sent.result is not None]


@rule(
    "tasks/related-task",
    "What is sent for a task names it in _meta",
    checks="tasks.related-task",
    over=on_behalf_of_tasks,
)
def related_task(pair: tuple[Exchange, Frame], traffic: Traffic) -> Iterator[Offence]:
    sent, frame = pair
    named = dig(frame.params or frame.message.get("result"), "_meta", RELATED, "taskId")
    # A request may be for another task, since they can share a stream.
    if named is None or (frame.is_response and named != sent.params["taskId"]):
        yield Offence(f"_meta does not name the task under {RELATED}", frame)


def task_states(traffic: Traffic) -> list[Frame]:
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
def related_task_omitted(frame: Frame, traffic: Traffic) -> Iterator[str]:
    if dig(frame.params or frame.message.get("result"), "_meta", RELATED):
        yield f"_meta has {RELATED}"


# Only a single stream shows which of two messages was sent first.
@rule(
    "tasks/progress",
    "A task's progress stops when it ends",
    checks="tasks.progress",
    over=lives,
    transports=("stdio", "sse"),
)
def progress(task: Life, traffic: Traffic) -> Iterator[Offence]:
    ending, status = ending_of(task)
    if not ending or (token := task.made.progress_token) is None:
        return
    for frame in traffic.notifications("notifications/progress"):
        if frame.params.get("progressToken") == token and frame.order > ending.order:
            yield Offence(f"came after the task of {task.subject} was {status}", frame)


@rule(
    "tasks/client-capability",
    "The server asks for no task that the client did not offer",
    checks="tasks.client-capability",
    over=lambda traffic: traffic.requests(ELICIT, SAMPLE),
    absent="the server asked the client for nothing",
)
def client_capability(frame: Frame, traffic: Traffic) -> Iterator[str]:
    if frame.params.get("task") is not None:
        yield "asks for a task, and the client declared none"
