import base64
import time

from mcp_conformance.reference import tasks
from mcp_conformance.reference.protocol import STATELESS, EarlyResult
from mcp_conformance.reference.task_store import Job
from tests.planted.faults.extensions import one_task_tool
from tests.planted.harness import DROP, error, valid_variant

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


@valid_variant(revision=STATELESS)
def a_task_has_ended_when_it_is_returned(server):
    one_task_tool(server)
    server.on_result("tools/call")(lambda outcome: outcome | {"status": "completed"} if "taskId" in outcome else None)


@valid_variant(revision=STATELESS)
def a_repeated_call_gets_the_same_task(server):
    one_task_tool(server)
    task, add = {}, server.tasks.add
    server.tasks.add = lambda job: task.setdefault("only", add(job))

    @server.on_result("tools/call")
    def _(outcome):
        outcome.pop("result", None)


@valid_variant(revision=STATELESS)
def a_task_is_deleted_when_it_is_cancelled(server):
    one_task_tool(server, seconds=600)
    server.on_result("tasks/get")(lambda state: state | {"pollIntervalMs": 60_000})

    @server.on_result("tasks/cancel")
    def _(acknowledgement, request):
        server.tasks.find(request.params["taskId"]).owner = "nobody"


@valid_variant(revision=STATELESS)
def polls_that_come_too_soon_are_refused(server):
    latest = {}
    one_task_tool(server, seconds=0.1)

    @server.on_result("tasks/get")
    def _(state):
        if time.monotonic() < latest.get(state["taskId"], 0) + 0.2:
            return error(-32600, "Slow down")
        latest[state["taskId"]] = time.monotonic()
        state["pollIntervalMs"] = 200


@valid_variant(revision=STATELESS)
def an_answer_shows_only_after_two_polls(server):
    latest, stale = {}, {}

    @server.on_result("tasks/update")
    def _(acknowledgement, request):
        if state := latest.get(request.params["taskId"]):
            stale[state["taskId"]] = [state, state]

    @server.on_result("tasks/get")
    def _(state):
        latest[state["taskId"]] = state
        return stale[state["taskId"]].pop() if stale.get(state["taskId"]) else None


@valid_variant(revision=STATELESS)
def tasks_send_no_notifications(server):
    one_task_tool(server)

    @server.on_request("subscriptions/listen")
    def _(request):
        if tasks.is_declared(request.call):
            request.params.get("notifications", {}).pop("taskIds", None)


@valid_variant(revision="2025-11-25")
def a_tool_for_the_view_alone_has_no_content_and_the_flat_key(server):
    meta = {"ui/resourceUri": VIEW, "ui": {"visibility": ["app"]}}
    server.add_tool("refresh_card", {"content": [], "structuredContent": {}}, _meta=meta)


@valid_variant(revision="2025-11-25")
def a_view_comes_after_its_style_sheet_and_has_unknown_settings(server):
    @server.on_result("resources/read")
    def _(read, request):
        if request.name == VIEW:
            read["contents"][0]["_meta"]["ui"] |= {"theme": "dark", "permissions": {"speaker": {}}}
            read["contents"].insert(0, {"uri": f"{VIEW}/style", "mimeType": "text/css", "text": "p {}"})
