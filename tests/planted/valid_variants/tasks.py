from mcp_conformance.reference.protocol import notification
from mcp_conformance.reference.tasks_2025 import RELATED, REVISION
from tests.planted.faults.extensions import one_task_tool
from tests.planted.harness import error, valid_variant


@valid_variant(revision=REVISION, transport="stdio")
def tasks_that_report_progress_and_status_and_vanish_when_cancelled(server):
    tokens = {}

    @server.on_result("tools/call")
    def _(outcome, request):
        if (task := outcome.get("task")) and "progressToken" in request.meta:
            tokens[task["taskId"]] = request.meta["progressToken"]
            request.emit_after(notification("notifications/tasks/status", task))

    @server.on_result("tasks/get")
    def _(state, request):
        """Ahead of the first reply, since the task may have ended by then."""
        if token := tokens.pop(state["taskId"], None):
            related = {"_meta": {RELATED: {"taskId": state["taskId"]}}}
            request.emit(notification("notifications/progress", {"progressToken": token, "progress": 1} | related))

    @server.on_result("tasks/cancel")
    def _(state, request):
        server.tasks.find(state["taskId"], request.session).owner = "nobody"


@valid_variant(revision=REVISION)
def tasks_can_be_neither_listed_nor_cancelled(server):
    one_task_tool(server)
    server.capabilities["tasks"] = {"requests": {"tools": {"call": {}}}}
    for method in ("tasks/list", "tasks/cancel"):
        del server.methods_by_revision[REVISION][method]


@valid_variant(revision=REVISION)
def a_task_expires_at_once(server):
    read = set()
    one_task_tool(server)

    @server.on_result("tools/call", "tasks/get")
    def _(outcome, request):
        state = outcome.get("task", outcome)
        state.update({"ttl": 0} if "taskId" in state else {})
        read.add(request.params.get("taskId"))

    @server.on_request("tasks/get", "tasks/result", "tasks/cancel")
    def _(request):
        return error(-32602, "The task has expired") if str(request.params.get("taskId")) in read else None


@valid_variant(revision=REVISION)
def a_long_task_is_to_be_polled_once_a_minute(server):
    one_task_tool(server, seconds=600)
    server.on_result("tasks/get")(lambda state: state | {"pollInterval": 60_000})


@valid_variant(revision=REVISION)
def the_first_page_of_tasks_is_empty(server):
    one_task_tool(server)

    @server.on_request("tasks/list")
    def _(request):
        if request.params.get("cursor") == "start":
            del request.params["cursor"]

    @server.on_result("tasks/list")
    def _(page, request):
        return page if "cursor" in request.original.get("params", {}) else {"tasks": [], "nextCursor": "start"}


@valid_variant(revision=REVISION)
def every_reply_is_a_stream(server):
    one_task_tool(server)
    server.always_stream = True


@valid_variant(revision=REVISION)
def a_tool_supports_tasks_though_the_server_declares_none(server):
    one_task_tool(server)
    del server.capabilities["tasks"]
