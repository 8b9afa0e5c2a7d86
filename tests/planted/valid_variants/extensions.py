import base64

from mcp_conformance.reference import tasks
from mcp_conformance.reference.protocol import STATELESS, EarlyResult
from mcp_conformance.reference.task_store import Job
from tests.planted.harness import DROP, valid_variant

VIEW = "ui://reference/card"


@valid_variant(revision=STATELESS)
def tasks_that_ignore_cancellation_and_a_hidden_binary_view(server):
    @server.on_result("tools/call", "tasks/get")
    def _(state):
        if "taskId" in state:
            state |= {"ttlMs": None, "createdAt": "2026-01-02T03:04:05.123456+01:00", "com.example/queue": 3}
            del state["pollIntervalMs"]

    server.methods["tasks/cancel"] = server.methods["tasks/cancel"]._replace(run=lambda call: tasks.get(call) and {})

    @server.on_listed(VIEW)
    def _():
        return DROP

    @server.on_listed("show_card")
    def _(tool, request):
        if "extensions" not in request.capabilities:
            del tool["_meta"]

    @server.on_result("resources/read")
    def _(read, request):
        if request.name == VIEW:
            [view] = read["contents"]
            view["blob"] = base64.b64encode(view.pop("text").encode()).decode()
            del view["_meta"]


@valid_variant(revision=STATELESS, transport="stdio")
def a_small_server_whose_every_call_is_a_task_and_another_kind_of_view(server):
    def run(call):
        outcome = {"content": [{"type": "text", "text": "Exported."}]}
        if tasks.is_declared(call):
            raise EarlyResult(tasks.create(call, Job({"result": outcome}, 0.1, {})))
        return outcome

    server.tools.clear()
    server.add_tool("export", run, _meta={"openai/outputTemplate": "ui://widget/export"})
    widget = {"uri": "ui://widget/export", "mimeType": "text/html+skybridge", "text": "<div></div>"}
    server.add_resource(widget["uri"], {"contents": [widget]}, mimeType=widget["mimeType"], description="A widget.")
