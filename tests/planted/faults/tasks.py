import itertools

from mcp_conformance.jsondata import dig
from mcp_conformance.reference.protocol import notification
from mcp_conformance.reference.tasks_2025 import RELATED, REVISION
from tests.planted.faults.extensions import one_task_tool
from tests.planted.harness import Response, error, fault, result

DONE = {"content": [{"type": "text", "text": "Done."}]}


def task_of(request):
    return request.server.tasks.find(request.params["taskId"], request.session)


@fault("tasks/undeclared-ignored", revision=REVISION, outcome="warned", names="task member")
def task_member_is_refused(server):
    del server.capabilities["tasks"]

    @server.on_request("tools/call")
    def _(request):
        if "task" in request.params:
            return error(-32602)


@fault("tasks/client-capability", revision=REVISION, outcome="warned", names="tasks.requests.elicitation.create")
def client_is_asked_for_a_task(server):
    @server.on_send("elicitation/create")
    def _(message):
        message["params"]["task"] = {}


for support, outcome in [("forbidden", "warned"), ("required", "failed")]:

    @fault(
        f"tasks/{support}-tool", revision=REVISION, name=f"{support}_is_not_enforced", outcome=outcome, names="-32601"
    )
    def _(server, support=support):
        @server.on_reply("tools/call")
        def _(reply):
            if dig(reply, "error", "message") == f"For this tool, a task is {support}":
                return result(DONE)


@fault("tasks/create", revision=REVISION, outcome="failed", names="a result without one")
def task_request_is_served_directly(server):
    @server.on_result("tools/call")
    def _(outcome):
        return DONE if "task" in outcome else None


@fault("tasks/create", revision=REVISION, outcome="failed", names="input_required")
def task_starts_as_waiting(server):
    @server.on_result("tools/call")
    def _(outcome):
        if "task" in outcome:
            outcome["task"]["status"] = "input_required"


@fault("tasks/shapes", revision=REVISION, outcome="failed", names="createdAt")
def timestamp_is_a_number(server):
    @server.on_result("tasks/get")
    def _(state):
        state["createdAt"] = 1_700_000_000


@fault("tasks/readable", revision=REVISION, outcome="failed", names=("tasks/get", "time to live"))
def forgotten_once_its_result_was_fetched(server):
    @server.on_result("tasks/result")
    def _(outcome, request):
        task_of(request).owner = "nobody"


@fault("tasks/ids", revision=REVISION, outcome="failed", names="task ids")
def ids_are_numbers(server):
    numbers, add = itertools.count(), server.tasks.add

    def add_numbered(job, owner=None):
        task = add(job, owner)
        task.id = str(next(numbers))
        return task

    server.tasks.add = add_numbered


@fault("tasks/final", revision=REVISION, outcome="failed", names="from cancelled")
def cancelled_task_completes(server):
    @server.on_result("tasks/get")
    def _(state):
        if state["status"] == "cancelled":
            state["status"] = "completed"


@fault("tasks/input-required", revision=REVISION, outcome="warned", names="stays working")
def waiting_task_says_working(server):
    @server.on_result("tasks/get")
    def _(state):
        if state["status"] == "input_required":
            state["status"] = "working"


@fault("tasks/result", revision=REVISION, outcome="failed", names=("tasks/result", "content"))
def result_is_wrapped(server):
    @server.on_result("tasks/result")
    def _(outcome):
        return {"_meta": outcome.pop("_meta"), "result": outcome}


@fault("tasks/result-waits", revision=REVISION, transport="stdio", outcome="failed", names=("tasks/result", "working"))
def result_does_not_wait(server):
    @server.on_request("tasks/result")
    def _(request):
        task = server.tasks.owned_by(request.session).get(request.params["taskId"])
        if task and task.status == "working":
            return error(-32603, "Not ready")


@fault("tasks/error-result", revision=REVISION, outcome="failed", names=("tasks/result", "isError"))
def error_becomes_a_result(server):
    @server.on_reply("tasks/result")
    def _(reply, request):
        if dig(reply, "error", "code") == -32603:
            return result(DONE | {"isError": True, "_meta": {RELATED: {"taskId": request.params["taskId"]}}})


@fault("tasks/related-task", revision=REVISION, outcome="failed", names=("tasks/result", "related-task"))
def result_names_no_task(server):
    @server.on_result("tasks/result")
    def _(outcome):
        del outcome["_meta"]


@fault("tasks/related-task", revision=REVISION, outcome="failed", names=("elicitation/create", "related-task"))
def question_names_no_task(server):
    @server.on_send("elicitation/create")
    def _(message):
        message["params"].pop("_meta", None)


@fault("tasks/related-task-omitted", revision=REVISION, outcome="warned", names=("tasks/get", "related-task"))
def state_repeats_its_id(server):
    @server.on_result("tasks/get")
    def _(state):
        state["_meta"] = {RELATED: {"taskId": state["taskId"]}}


@fault("tasks/id-from-params", revision=REVISION, outcome="failed", names=("tasks/result", "related-task"))
def metadata_picks_the_task(server):
    @server.on_request("tasks/result")
    def _(request):
        request.params.update(request.meta.get(RELATED, {}))


@fault(
    "tasks/progress",
    revision=REVISION,
    transport="stdio",
    outcome="failed",
    names=("notifications/progress", "completed"),
)
def progress_outlives_the_task(server):
    tokens = {}

    @server.on_result("tools/call")
    def _(outcome, request):
        tokens[dig(outcome, "task", "taskId")] = request.meta.get("progressToken")

    @server.on_result("tasks/get")
    def _(state, request):
        if state["status"] == "completed" and (token := tokens.pop(state["taskId"], None)):
            request.emit_after(notification("notifications/progress", {"progressToken": token, "progress": 1}))


@fault("tasks/list", revision=REVISION, outcome="failed", names="tasks/list leaves out")
def ended_tasks_are_not_listed(server):
    @server.on_result("tasks/list")
    def _(page):
        page["tasks"] = [task for task in page["tasks"] if task["status"] == "working"]


@fault("tasks/invalid-cursor", revision=REVISION, outcome="failed", names=("tasks/list", "-32602"))
def cursor_is_ignored(server):
    @server.on_request("tasks/list")
    def _(request):
        request.params.pop("cursor", None)


for check, method in [("unknown-task", "get"), ("unknown-task", "result"), ("cancel-unknown-task", "cancel")]:

    @fault(
        f"tasks/{check}",
        revision=REVISION,
        name=f"{method}_of_unknown_task_is_an_internal_error",
        outcome="failed",
        names=(f"tasks/{method}", "-32602"),
    )
    def _(server, method=method):
        @server.on_reply(f"tasks/{method}")
        def _(reply):
            if dig(reply, "error", "message") == "Task not found":
                return error(-32603)


@fault("tasks/cancel", revision=REVISION, outcome="failed", names=("tasks/cancel", "working"))
def cancel_answers_before_it_acts(server):
    @server.on_result("tasks/cancel")
    def _(state):
        state["status"] = "working"


@fault("tasks/cancel-ended", revision=REVISION, outcome="failed", names=("tasks/cancel", "-32602"))
def ended_task_may_be_cancelled(server):
    @server.on_reply("tasks/cancel")
    def _(reply, request):
        if dig(reply, "error", "message") == "The task has already ended":
            return result(task_of(request).summary() | {"ttl": None})


@fault("tasks/failure-message", revision=REVISION, outcome="warned", names="statusMessage")
def failure_is_not_explained(server):
    @server.on_result("tasks/get")
    def _(state):
        state.pop("statusMessage", None)


@fault("tasks/list-needs-identity", revision=REVISION, outcome="warned", names=("tasks/list", "another client"))
def everyone_sees_every_task(server):
    @server.on_result("tasks/list")
    def _(page):
        every = [task for session in list(server.sessions) for task in server.tasks.owned_by(session).values()]
        return {"tasks": [task.summary() | {"ttl": None} for task in every]}


@fault("tasks/declared", revision=REVISION, outcome="failed", names="tasks.requests.tools.call")
def tasks_are_made_but_not_declared(server):
    one_task_tool(server)

    @server.on_result("initialize")
    def _(introduction):
        introduction["capabilities"].pop("tasks", None)


@fault(
    "tasks/related-task",
    revision=REVISION,
    transport="stdio",
    outcome="failed",
    names=("notifications/progress", "related-task"),
)
def progress_names_no_task(server):
    @server.on_result("tools/call")
    def _(outcome, request):
        if "task" in outcome and (token := request.meta.get("progressToken")):
            request.emit_after(notification("notifications/progress", {"progressToken": token, "progress": 1}))


@fault("tasks/get-without-stream", revision=REVISION, outcome="warned", names=("tasks/get", "JSON"))
def only_polls_are_streamed(server):
    one_task_tool(server)

    @server.on_http_response()
    def _(response, http):
        if dig(http.message, "method") == "tasks/get" and response.body:
            return Response(200, {"Content-Type": "text/event-stream"}, b"data: " + response.body + b"\n\n")


@fault("tasks/list", revision=REVISION, outcome="failed", names="tasks/list leaves out")
def second_page_is_lost(server):
    @server.on_request("tasks/list")
    def _(request):
        return result({"tasks": []} if "cursor" in request.params else {"tasks": [], "nextCursor": "next"})
