"""What holds over the life of each task. A rule with two ids serves the extension and the tasks of 2025-11-25."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Json, Object, as_object, brief, dig
from mcp_conformance.rules.rule import Violation, rule
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.servers.finders.tasks import EXTENSION, FINAL, NO_TASK, created_by, is_declared
from mcp_conformance.wire.conversation import Call, Message

RELATED = "io.modelcontextprotocol/related-task"
_GUESSABLE_LENGTH = 7
_REFUSALS = (-32600, -32601, -32602, -32603, -32021)  # another code may ask the client to poll less often


@dataclass
class Life:
    """A task, from the request that made it through the valid requests about it on the same connection."""

    made: Call
    requests: list[Call]

    @property
    def label(self) -> str:
        return self.made.label

    @property
    def states(self) -> list[tuple[Call, Object]]:
        later = [(sent, sent.result) for sent in self.requests if sent.result and sent.method != "tasks/result"]
        return [(self.made, created_by(self.made)), *((sent, state) for sent, state in later if "status" in state)]


def lives(traffic: Traffic) -> list[Life]:
    about = defaultdict(list)
    for sent in traffic.calls:
        if sent.valid and sent.method.startswith("tasks/") and (_declares(sent) or not traffic.profile.stateless):
            about[sent.connection, str(sent.params.get("taskId"))].append(sent)
    made = [sent for sent in traffic.results("tools/call") if created_by(sent)]
    if found := [Life(sent, about[sent.connection, str(created_by(sent).get("taskId"))]) for sent in made]:
        return found
    raise nothing_seen(traffic)


def task_results(traffic: Traffic) -> list[Call]:
    if found := [sent for sent in traffic.results() if dig(sent.result, "resultType") == "task"]:
        return found
    raise nothing_seen(traffic)


def nothing_seen(traffic: Traffic) -> Exception:
    return NotTestableError(NO_TASK) if is_declared(traffic.profile) else NotApplicableError("the server uses no tasks")


def _declares(sent: Call) -> bool:
    return dig(sent.meta("clientCapabilities"), "extensions", EXTENSION) is not None


@rule(
    "extensions/tasks-ids",
    "Task ids are unique and unguessable",
    checks="extensions.tasks-ids",
    over=lambda traffic: [lives(traffic)],
)
@rule("tasks/ids", "Task ids are unique and unguessable", checks="tasks.ids", over=lambda traffic: [lives(traffic)])
def ids(tasks: list[Life], traffic: Traffic) -> Iterator[Violation]:
    made = [(task.made, name) for task in tasks if isinstance(name := created_by(task.made).get("taskId"), str)]
    uses = Counter((sent.connection, name) for sent, name in made)
    names = list({name for _, name in made})
    bound_to_user = traffic.profile.has_credentials and not traffic.profile.stateless
    if repeated := [sent for sent, name in made if uses[sent.connection, name] > 1]:
        yield Violation("its task has the same id as another", repeated[-1])
    elif names and not bound_to_user and (varying := _varying_length(names)) <= _GUESSABLE_LENGTH:
        yield Violation(f"task ids such as {brief(min(names))} vary in only {varying} characters", made[0][0])


def _varying_length(names: list[str]) -> int:
    return sum(len(names) == 1 or len(set(column)) > 1 for column in zip_longest(*names))


@rule(
    "extensions/tasks-readable",
    "A task can be read at once, and while it lasts",
    checks="extensions.tasks-readable",
    over=lives,
)
@rule("tasks/readable", "A task can be read at once, and while it lasts", checks="tasks.readable", over=lives)
def readable(task: Life, traffic: Traffic) -> Iterator[Violation]:
    spans = [state.get("ttlMs", state.get("ttl")) for _, state in task.states]
    seconds = min((span / 1000 for span in spans if isinstance(span, int | float)), default=float("inf"))
    for sent in task.requests:
        # A second is allowed for the way to the server.
        if sent.method == "tasks/cancel" or sent.started + 1 > task.made.started + seconds:
            return
        if sent.method == "tasks/get" and dig(sent.error, "code") in _REFUSALS:
            yield Violation(f"got {sent.outcome} for the task of {task.label}, within its time to live", sent)
        if sent.method == "tasks/get" and dig(sent.result, "taskId") not in (None, sent.params["taskId"]):
            yield Violation("gave another task than the one that was asked for", sent)


@rule("extensions/tasks-final", "A task that has ended keeps its status", checks="extensions.tasks-final", over=lives)
@rule("tasks/final", "A task that has ended keeps its status", checks="tasks.final", over=lives)
def final(task: Life, traffic: Traffic) -> Iterator[Violation]:
    ending, status = ending_of(task)
    for sent, state in task.states:
        if ending and sent.order > ending.order and state.get("status") != status:
            yield Violation(f"the task of {task.label} went from {status} to {brief(state.get('status'))}", sent)


def ending_of(task: Life) -> tuple[Message | None, Json]:
    """The first reply that showed a final status, and that status."""
    ended = ((sent.reply, state["status"]) for sent, state in task.states if state.get("status") in FINAL)
    return next(ended, (None, None))


def failures(traffic: Traffic) -> list[Call]:
    return [sent for sent in traffic.results("tasks/get") if dig(sent.result, "status") == "failed"]


@rule(
    "extensions/tasks-failure-message",
    "A failed task says why",
    checks="extensions.tasks-failure-message",
    over=failures,
    absent="no task failed",
    implied_by=("extensions/tasks-outcome",),
)
@rule(
    "tasks/failure-message",
    "A failed task says why",
    checks="tasks.failure-message",
    over=failures,
    absent="no task failed",
)
def failure_message(sent: Call, traffic: Traffic) -> Iterator[str]:
    if not dig(sent.result, "statusMessage"):
        yield "the task has failed, and has no statusMessage"


@rule(
    "extensions/tasks-negotiated",
    "A task answers only a tool call that declares the extension",
    checks="extensions.tasks-negotiated",
    over=task_results,
    implied_by=("messages/extension-fallback",),
)
def negotiated(sent: Call, traffic: Traffic) -> Iterator[str]:
    if sent.method != "tools/call":
        yield 'has the resultType "task", which only the answer to tools/call may have'
    elif not _declares(sent):
        yield "got a task, though the request does not declare the extension"
    elif not is_declared(traffic.profile):
        yield "got a task, though the server does not declare the extension"


def asking_lives(traffic: Traffic) -> list[Life]:
    return [task for task in lives(traffic) if any(state.get("inputRequests") for _, state in task.states)]


@rule(
    "extensions/tasks-input-keys",
    "A task uses each key of inputRequests for one request",
    checks="extensions.tasks-input-keys",
    over=asking_lives,
    absent="no task asked for input",
)
def input_keys(task: Life, traffic: Traffic) -> Iterator[Violation]:
    asked: Object = {}
    closed: set[str] = set()
    for sent, state in task.states:
        requests = as_object(state.get("inputRequests"))
        for key, request in requests.items():
            if asked.setdefault(key, request) != request or key in closed:
                yield Violation(f"the task of {task.label} uses the key {brief(key)} for a second request", sent)
        closed |= asked.keys() - requests.keys() if requests else set()


@rule(
    "extensions/tasks-stray-members",
    "A task has no members that belong elsewhere",
    checks="extensions.tasks-stray-members",
    over=lives,
    implied_by=("extensions/tasks-shapes",),
)
def stray_members(task: Life, traffic: Traffic) -> Iterator[Violation]:
    payloads = {"result": "completed", "error": "failed", "inputRequests": "input_required"}
    for sent, state in task.states:
        strays: list[str] = [name for name in ("task", "ttl", "pollInterval", "requestState") if name in state]
        misplaced = [name for name, status in payloads.items() if sent is task.made or state["status"] != status]
        strays += [name for name in misplaced if state.get(name)]
        strays += [f"result._meta.{RELATED}"] if dig(state, "result", "_meta", RELATED) else []
        if strays:
            yield Violation(f"the task has {', '.join(strays)}", sent)
