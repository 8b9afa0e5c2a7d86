from mcp_conformance.reference.protocol import notification
from mcp_conformance.reference.tasks_2025 import RELATED, REVISION
from tests.planted.harness import valid_variant


@valid_variant(revision=REVISION, transport="stdio")
def tasks_that_report_progress_and_status_and_vanish_when_cancelled(server):
    @server.on_result("tools/call")
    def _(outcome, request):
        if (task := outcome.get("task")) and "progressToken" in request.meta:
            progress = {"progressToken": request.meta["progressToken"], "progress": 1}
            related = {"_meta": {RELATED: {"taskId": task["taskId"]}}}
            request.emit_after(notification("notifications/progress", progress | related))
            request.emit_after(notification("notifications/tasks/status", task))

    @server.on_result("tasks/cancel")
    def _(state, request):
        server.tasks.find(state["taskId"], request.session).owner = "nobody"
