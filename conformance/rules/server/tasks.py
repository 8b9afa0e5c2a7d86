"""What holds over the life of each task. A rule with two ids serves the extension and the tasks of 2025-11-25."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import zip_longest

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Json, Object, as_object, brief, dig
from mcp_conformance.reports.model import Outcome
from mcp_conformance.rules.rule import Findings, Violation, rule
from mcp_conformance.rules.traffic import Traffic, cached
from mcp_conformance.spec.codes import MISSING_CAPABILITY
from mcp_conformance.wire.conversation import Call, Message
from mcp_conformance.wire.profile import Profile

EXTENSION = "io.modelcontextprotocol/tasks"
RELATED = "io.modelcontextprotocol/related-task"
FINAL = ("completed", "failed", "cancelled")
NO_TASK = "no tool that may be called made a task; name one with --mcp-call=NAME"
_GUESSABLE_LENGTH = 7
_NOT_READABLE = (-32601, -32602, MISSING_CAPABILITY)
_UNSPECIFIC = (-32600, -32603)  # these may also tell a client to poll less often


@dataclass
class History:
    """The call that created a task, and the valid requests about it on the same connection."""

    creation: Call
    requests: list[Call]

    @property
    def label(self) -> str:
        return self.creation.label

    @property
    def states(self) -> list[tuple[Call, Object]]:
        later = [(call, call.result) for call in self.requests if call.result and call.method != "tasks/result"]
        return [(self.creation, created_by(self.creation)), *(pair for pair in later if "status" in pair[1])]

    @property
    def ending(self) -> tuple[Message | None, Json]:
        """The first reply that showed a final status, and that status."""
        ended = ((call.reply, state["status"]) for call, state in self.states if state.get("status") in FINAL)
        return next(ended, (None, None))

    def stated_seconds(self, *members: str) -> list[float]:
        """Each value that the task had in one of these members, which are in milliseconds."""
        values = [state.get(member) for _, state in self.states for member in members]
        return [value / 1000 for value in values if isinstance(value, int | float) and abs(value) < 1e15]


def is_declared(profile: Profile) -> bool:
    place = ("extensions", EXTENSION) if profile.stateless else ("tasks", "requests", "tools", "call")
    return dig(profile.capabilities, *place) is not None


def created_by(call: Call) -> Object:
    """The task that a request was answered with, in either form; empty if there is none."""
    if dig(call.result, "resultType") == "task":
        return as_object(call.result)
    return as_object(dig(call.result, "task")) if "task" in call.params else {}


def nothing_seen(traffic: Traffic) -> Exception:
    return NotTestableError(NO_TASK) if is_declared(traffic.profile) else NotApplicableError("the server uses no tasks")


@cached
def histories(traffic: Traffic) -> list[History]:
    about = defaultdict(list)
    for call in traffic.calls:
        if call.valid and call.method.startswith("tasks/") and (_declares(call) or not traffic.profile.stateless):
            about[call.connection, str(call.params.get("taskId"))].append(call)
    if creations := [call for call in traffic.results("tools/call") if created_by(call)]:
        return [History(call, about[call.connection, str(created_by(call).get("taskId"))]) for call in creations]
    raise nothing_seen(traffic)


def _declares(call: Call) -> bool:
    return dig(call.meta("clientCapabilities"), "extensions", EXTENSION) is not None


def _creations(traffic: Traffic) -> list[list[Call]]:
    return [[task.creation for task in histories(traffic) if isinstance(created_by(task.creation).get("taskId"), str)]]


@rule("extensions/tasks-ids", over=_creations)
@rule("tasks/ids", over=_creations)
def ids(creations: list[Call], traffic: Traffic) -> Findings:
    """Task ids are unique and unguessable."""
    first_uses: dict[tuple[object, str], Call] = {}
    for call in creations:
        first = first_uses.setdefault((call.connection, created_by(call)["taskId"]), call)
        # A server may answer a repeated call with the task that it already has.
        if _identity(first) != _identity(call):
            yield Violation("its task has the same id as another", call)
            return
    names = {name for _, name in first_uses}
    varying = sum(len(names) == 1 or len(set(column)) > 1 for column in zip_longest(*names))
    bound_to_user = traffic.profile.has_credentials and not traffic.profile.stateless
    if names and not bound_to_user and varying <= _GUESSABLE_LENGTH:
        yield Violation(f"task ids such as {brief(min(names))} vary in only {varying} characters", creations[0])


def _identity(creation: Call) -> Json:
    return creation.label, creation.params.get("arguments"), created_by(creation).get("createdAt")


@rule("extensions/tasks-readable", over=histories)
@rule("tasks/readable", over=histories)
def readable(task: History, traffic: Traffic) -> Findings:
    """A task can be read at once, and while it lasts."""
    expiry = task.creation.started + min(task.stated_seconds("ttlMs", "ttl"), default=float("inf"))
    interval, next_poll = max(task.stated_seconds("pollIntervalMs", "pollInterval"), default=0), 0.0
    for call in task.requests:
        if call.method == "tasks/cancel" or (call.reply and call.reply.time >= expiry):
            return
        if call.method != "tasks/get" or not call.reply:
            continue
        code = call.error_code
        if code in _NOT_READABLE or (code in _UNSPECIFIC and call.started >= next_poll):
            text = f"got {call.outcome} for the task of {task.label}, within its time to live"
            yield Violation(text, call, outcome=Outcome.WARNED if code in _UNSPECIFIC and next_poll else None)
        if dig(call.result, "taskId") not in (None, call.params["taskId"]):
            yield Violation("gave another task than the one that was asked for", call)
        next_poll = call.reply.time + interval


@rule("extensions/tasks-final", over=histories)
@rule("tasks/final", over=histories)
def final(task: History, traffic: Traffic) -> Findings:
    """A task that has ended keeps its status."""
    ending, status = task.ending
    for call, state in task.states:
        if ending and call.order > ending.order and state.get("status") != status:
            yield Violation(f"the task of {task.label} went from {status} to {brief(state.get('status'))}", call)


def _failures(traffic: Traffic) -> list[Call]:
    return [call for call in traffic.results("tasks/get") if dig(call.result, "status") == "failed"]


@rule("extensions/tasks-failure-message", over=_failures, absent="no task failed")
@rule("tasks/failure-message", over=_failures, absent="no task failed")
def failure_message(call: Call, traffic: Traffic) -> Findings:
    """A failed task says why."""
    if not dig(call.result, "statusMessage"):
        yield "the task has failed, and has no statusMessage"


def _task_results(traffic: Traffic) -> list[Call]:
    if found := [call for call in traffic.results() if dig(call.result, "resultType") == "task"]:
        return found
    raise nothing_seen(traffic)


@rule("extensions/tasks-negotiated", over=_task_results, implied_by="messages/extension-fallback")
def negotiated(call: Call, traffic: Traffic) -> Findings:
    """A task answers only a tool call that declares the extension."""
    if call.method != "tools/call":
        yield 'has the resultType "task", which only the answer to tools/call may have'
    elif not _declares(call):
        yield "got a task, though the request does not declare the extension"
    elif traffic.profile.introduction and not is_declared(traffic.profile):
        yield "got a task, though the server does not declare the extension"


def _asked_for_input(task: History) -> bool:
    return any(state.get("inputRequests") for _, state in task.states)


@rule(
    "extensions/tasks-input-keys",
    over=lambda traffic: list(filter(_asked_for_input, histories(traffic))),
    absent="no task asked for input",
)
def input_keys(task: History, traffic: Traffic) -> Findings:
    """A task uses each key of inputRequests for one request."""
    asked: Object = {}
    closed: set[str] = set()
    for call, state in task.states:
        requests = as_object(state.get("inputRequests"))
        for key, request in requests.items():
            if asked.setdefault(key, request) != request or key in closed:
                yield Violation(f"the task of {task.label} uses the key {brief(key)} for a second request", call)
        if requests:
            closed |= asked.keys() - requests.keys()


@rule("extensions/tasks-stray-members", over=histories, implied_by="extensions/tasks-shapes")
def stray_members(task: History, traffic: Traffic) -> Findings:
    """A task has no members that belong elsewhere."""
    payloads = {"result": "completed", "error": "failed", "inputRequests": "input_required"}
    for call, state in task.states:
        unexpected: list[str] = [name for name in ("task", "ttl", "pollInterval", "requestState") if name in state]
        misplaced = [name for name, status in payloads.items() if call is task.creation or state["status"] != status]
        unexpected += [name for name in misplaced if state.get(name)]
        if dig(state, "result", "_meta", RELATED):
            unexpected.append(f"result._meta.{RELATED}")
        if unexpected:
            yield Violation(f"the task has {', '.join(unexpected)}", call)
