import itertools

from mcp_conformance.jsondata import dig
from mcp_conformance.reference import tasks, tasks_2025
from mcp_conformance.reference.protocol import CAPABILITIES, EarlyResult, notification
from mcp_conformance.reference.task_store import Job
from tests.planted.harness import error, fault, result

TASK_METHODS = ("tasks/get", "tasks/update", "tasks/cancel")
VIEW = "ui://reference/card"


def pretend_declared(request):
    request.meta[CAPABILITIES]["extensions"] = {tasks.EXTENSION: {}}


def on_state(server, status=None):
    """Registers a change to each task that tasks/get shows, or to those of one status."""

    def register(change):
        @server.on_result("tasks/get")
        def _(state, request):
            if status in (None, state["status"]):
                change(state)

    return register


def only_an_ordinary_task_tool(server):
    """A small server with none of the official fixtures."""

    def run(call):
        tasks.require_declared(call)
        raise EarlyResult(tasks.create(call, Job({"result": {"content": []}}, 0, {})))

    server.tools.clear()
    server.add_tool("export", run)


@fault("extensions/tasks-negotiated", outcome="failed", names=("failing_job", "does not declare"))
def task_for_any_client(server):
    @server.on_request("tools/call")
    def _(request):
        if request.name == "failing_job" and request.stateless:
            pretend_declared(request)


@fault("extensions/tasks-negotiated", transport="stdio", outcome="failed", names=("export", "does not declare"))
def declaration_is_remembered(server):
    only_an_ordinary_task_tool(server)

    @server.on_request("tools/call")
    def _(request):
        if request.connection_state.get("declared") and request.stateless:
            pretend_declared(request)
        request.connection_state["declared"] = tasks.is_declared(request.call)


@fault("extensions/tasks-negotiated", outcome="failed", names=("export", "does not declare"))
def task_from_a_server_that_declares_none(server):
    del server.capabilities["extensions"][tasks.EXTENSION]
    server.add_tool("export", lambda call: {"content": []})

    @server.on_request("tools/call")
    def _(request):
        if request.name == "export":
            return result(tasks.create(request.call, Job({"result": {"content": []}}, 0, {})))


@fault("extensions/tasks-negotiated", outcome="failed", names=("prompts/get", "resultType"))
def task_for_a_prompt(server):
    @server.on_request("prompts/get")
    def _(request):
        if tasks.is_declared(request.call):
            return result(tasks.create(request.call, Job({"result": {"content": []}}, 0, {})))


@fault("extensions/tasks-required", outcome="failed", names="requiredCapabilities")
def refusal_names_no_extension(server):
    only_an_ordinary_task_tool(server)

    @server.on_reply("tools/call")
    def _(reply):
        if dig(reply, "error", "code") == -32021:
            reply["error"]["data"] = {"requiredCapabilities": {}}


for method in TASK_METHODS:

    @fault(
        "extensions/tasks-methods-negotiated",
        name=f"{method[6:]}_served_to_any_client",
        outcome="failed",
        names=(method, "-32021"),
    )
    def _(server, method=method):
        @server.on_request(method)
        def _(request):
            if CAPABILITIES in request.meta:
                pretend_declared(request)

    @fault(
        "extensions/tasks-headers",
        name=f"{method[6:]}_ignores_its_name_header",
        outcome="failed",
        names=(method, "Mcp-Name"),
    )
    def _(server, method=method):
        server.methods[method] = server.methods[method]._replace(named_by=None)

    @fault(
        f"extensions/tasks-unknown-{'read' if method == 'tasks/get' else 'change'}",
        name=f"{method[6:]}_unknown",
        outcome="failed" if method == "tasks/get" else "warned",
        names=(method, "-32602"),
    )
    def _(server, method=method):
        @server.on_reply(method)
        def _(reply):
            if dig(reply, "error", "message") == "Task not found":
                return error(-32603) if method == "tasks/get" else result({})


@fault("extensions/tasks-listen-negotiated", outcome="failed", names=("subscriptions/listen", "taskIds"))
def any_client_may_listen(server):
    @server.on_request("subscriptions/listen")
    def _(request):
        if dig(request.params, "notifications", "taskIds"):
            pretend_declared(request)


@fault("extensions/tasks-shapes", outcome="failed", names="ttlMs")
def ttl_has_its_old_name(server):
    on_state(server)(lambda state: state.update(ttl=state.pop("ttlMs")))


@fault("extensions/tasks-shapes", outcome="failed", names="/result/result")
def completed_without_result(server):
    only_an_ordinary_task_tool(server)
    on_state(server, "completed")(lambda state: state.pop("result"))


@fault("extensions/tasks-shapes", outcome="failed", names="inputRequests")
def waiting_without_requests(server):
    on_state(server, "input_required")(lambda state: state.pop("inputRequests"))


@fault("extensions/tasks-shapes", outcome="failed", names=("tasks/cancel", "empty"))
def cancel_returns_the_task(server):
    @server.on_result("tasks/cancel")
    def _(acknowledgement, request):
        acknowledgement |= {"taskId": request.params["taskId"], "status": "cancelled"}


@fault("extensions/tasks-stray-members", outcome="warned", names="requestState")
def task_carries_request_state(server):
    on_state(server)(lambda state: state.update(requestState="left over"))


@fault("extensions/tasks-readable", outcome="failed", names=("tasks/get", "-32602"))
def first_read_comes_too_early(server):
    stored = set()

    @server.on_result("tasks/get")
    def _(state):
        if state["taskId"] not in stored:
            stored.add(state["taskId"])
            return error(-32602)


@fault("extensions/tasks-readable", outcome="failed", names=("tasks/get", "time to live"))
def forgotten_once_its_result_was_read(server):
    forgotten = set()

    @server.on_result("tasks/get")
    def _(state):
        if state["taskId"] in forgotten:
            return error(-32602)
        if state["status"] == "completed":
            forgotten.add(state["taskId"])


@fault("extensions/tasks-any-connection", outcome="failed", names=("tasks/get", "another connection"))
def task_is_tied_to_its_socket(server):
    sockets = {}

    @server.on_result("tasks/get")
    def _(state, request):
        if sockets.setdefault(state["taskId"], request.connection_state) is not request.connection_state:
            return error(-32602)


@fault("extensions/tasks-any-replica", replicas=1, outcome="warned", names=("tasks/get", "replica-1"))
def each_instance_keeps_its_own_tasks(server):
    """The reference server does so as it is."""


@fault("extensions/tasks-final", outcome="warned", names="from completed")
def cancel_overwrites_a_completed_task(server):
    @server.on_result("tasks/cancel")
    def _(acknowledgement, request):
        server.tasks.find(request.params["taskId"]).status = "cancelled"


def name_tasks(server, names):
    add = server.tasks.add

    def add_with_name(job, owner=None):
        task = add(job, owner)
        task.id = next(names)
        return task

    server.tasks.add = add_with_name


@fault("extensions/tasks-ids", outcome="failed", names="task-0000")
def ids_count_up(server):
    name_tasks(server, (f"task-{number:032}" for number in itertools.count()))


@fault("extensions/tasks-ids", transport="stdio", outcome="failed", names="same id")
def one_id_for_all(server):
    name_tasks(server, itertools.repeat("5b0e1f0c7a8d4e3f9c2b6a1d0e4f7c38"))


@fault("extensions/tasks-outcome", outcome="failed", names=("failing_job", '"failed"'))
def tool_error_fails_the_task(server):
    @on_state(server, "completed")
    def _(state):
        if state["result"].get("isError"):
            del state["result"]
            state.update(status="failed", statusMessage="It failed.", error={"code": -32603, "message": "Failed"})


@fault("extensions/tasks-failure-message", outcome="warned", names="statusMessage")
def failure_is_not_explained(server):
    on_state(server, "failed")(lambda state: state.pop("statusMessage"))


@fault("extensions/tasks-update", outcome="warned", names=("tasks/update", "confirm_delete"))
def answers_are_dropped(server):
    @server.on_request("tasks/update")
    def _(request):
        request.params["inputResponses"] = {}


@fault("extensions/tasks-partial-update", outcome="failed", names=("inputRequests", "sure"))
def one_answer_closes_every_request(server):
    @server.on_result("tasks/update")
    def _(acknowledgement, request):
        task = server.tasks.find(request.params["taskId"])
        if request.params["inputResponses"].keys() & task.job.questions.keys():
            task.move("completed")


@fault("extensions/tasks-input-keys", outcome="failed", names='"who"')
def key_is_used_for_another_question(server):
    @on_state(server, "input_required")
    def _(state):
        if list(state["inputRequests"]) == ["sure"]:
            state["inputRequests"] = {"who": state["inputRequests"]["sure"]}


@fault("extensions/tasks-stray-answers", outcome="warned", names=("tasks/update", "-32602"))
def stray_answer_is_refused(server):
    @server.on_result("tasks/update")
    def _(acknowledgement, request):
        if request.params["inputResponses"].keys() - server.tasks.find(request.params["taskId"]).job.questions.keys():
            return error(-32602)


@fault("extensions/tasks-input-first", outcome="warned", names=("test_tool_with_task", "Alice"))
def task_loses_the_earlier_answer(server):
    @on_state(server, "completed")
    def _(state):
        state["result"]["content"] = [{"type": "text", "text": "Hello!"}]


@fault("extensions/tasks-cancel", outcome="failed", names=("tasks/cancel", "-32601"))
def cancel_is_not_implemented(server):
    @server.on_result("tasks/cancel")
    def _():
        return error(-32601)


@fault("extensions/tasks-cancel-ended", outcome="failed", names=("tasks/cancel", "-32602"))
def cancel_of_an_ended_task_is_refused(server):
    @server.on_result("tasks/cancel")
    def _(acknowledgement, request):
        if server.tasks.find(request.params["taskId"]).status != "cancelled":
            return error(-32602)


@fault(
    "extensions/tasks-notifications",
    transport="stdio",
    outcome="failed",
    names=("subscriptions/listen", "another task"),
)
def listener_hears_of_another_task(server):
    @server.on_send("notifications/tasks")
    def _(message):
        message["params"]["taskId"] = "another"


@fault("extensions/tasks-notifications", transport="stdio", outcome="failed", names=("subscriptions/listen", "a log"))
def listener_gets_logs(server):
    @server.on_send("notifications/tasks")
    def _(message):
        log = {"level": "info", "data": "Stopping", "_meta": message["params"]["_meta"]}
        return notification("notifications/message", log)


@fault("extensions/tasks-old-capability", outcome="failed", names=("capabilities", "tasks"))
def old_capability_stays(server):
    @server.on_result("server/discover")
    def _(introduction):
        introduction["capabilities"]["tasks"] = {"cancel": {}}


@fault("extensions/tasks-old-methods", outcome="failed", names=("tasks/list", "-32601"))
def tasks_are_still_listed(server):
    @server.on_request("tasks/list")
    def _():
        return result({"tasks": []})


@fault("extensions/tasks-old-parameter", outcome="failed", names="task parameter")
def old_parameter_is_refused(server):
    @server.on_request("tools/call")
    def _(request):
        if dig(request.params, "task", "ttl"):
            return error(-32602)


@fault("extensions/tasks-not-in-2025", revision="2025-11-25", outcome="failed", names=("failing_job", "it is a task"))
def extension_works_in_2025(server):
    @server.on_request("tools/call")
    def _(request):
        if "extensions" in request.session.capabilities:
            return result(tasks.create(request.call, Job({"result": {"content": []}}, 0, {})))


for name, check, ui, names in [
    ("view_is_a_web_address", "tool-metadata", {"resourceUri": "https://example.invalid/card"}, "resourceUri"),
    ("visibility_is_a_word", "tool-metadata", {"resourceUri": VIEW, "visibility": "model"}, "visibility"),
    ("visibility_is_unknown", "tool-metadata", {"visibility": ["user"]}, "visibility"),
    ("view_is_missing", "view-exists", {"resourceUri": "ui://reference/missing"}, "ui://reference/missing"),
]:

    @fault(f"extensions/apps-{check}", name=name, revision="2025-11-25", outcome="failed", names=names)
    def _(server, ui=ui):
        server.tool("show_card")["_meta"]["ui"] = ui


@fault("extensions/apps-view-exists", outcome="failed", names="ui://reference/missing")
def missing_view_is_shown_only_to_hosts_with_views(server):
    @server.on_listed("show_card")
    def _(tool, request):
        shown = "extensions" in request.capabilities
        tool["_meta"] = {"ui": {"resourceUri": "ui://reference/missing"}} if shown else {}


for name, check, change, names in [
    ("view_is_plain_html", "content", {"mimeType": "text/html"}, "mimeType"),
    ("view_is_an_address", "content", {"text": "https://example.invalid/card"}, "HTML"),
    (
        "origins_are_one_string",
        "metadata",
        {"_meta": {"ui": {"csp": {"frameDomains": "https://example.invalid"}}}},
        "frameDomains",
    ),
    ("permissions_are_flags", "metadata", {"_meta": {"ui": {"permissions": {"camera": True}}}}, "camera"),
]:

    @fault(f"extensions/apps-view-{check}", name=name, outcome="failed", names=(VIEW, names))
    def _(server, change=change):
        @server.on_result("resources/read")
        def _(read, request):
            if request.name == VIEW:
                read["contents"][0] |= change


@fault("extensions/apps-view-listed", outcome="warned", names=("ui://reference/card", "mimeType"))
def view_is_listed_without_its_type(server):
    del server.resources[VIEW].definition["mimeType"]


@fault("extensions/apps-content", outcome="failed", names=("show_card", "content"))
def app_tool_returns_only_data(server):
    server.tools["show_card"].run = lambda call: {"content": []}


@fault("extensions/apps-fallback", outcome="warned", names=("show_card", "-32021"))
def app_tool_demands_the_extension(server):
    @server.on_result("tools/call")
    def _(outcome, request):
        if request.name == "show_card" and "extensions" not in request.capabilities:
            return error(-32021, data={"requiredCapabilities": {"extensions": {"io.modelcontextprotocol/ui": {}}}})


def one_task_tool(server, outcome=lambda call: {"content": []}, seconds=0, **definition):
    """A small server whose tool makes a task in either era, for a client that allows one."""

    def run(call):
        job = Job({"result": outcome(call)}, seconds, {})
        if tasks.is_declared(call) or tasks_2025.is_asked_for(call):
            raise EarlyResult((tasks if call.stateless else tasks_2025).create(call, job))
        return job.outcome["result"]

    for listed in (server.tools, server.prompts, server.resources, server.templates):
        listed.clear()
    server.add_tool("export", run, execution={"taskSupport": "optional"}, **definition)


@fault("extensions/tasks-kept-apart", outcome="warned", names=("export", "another task"))
@fault("tasks/kept-apart", revision="2025-11-25", outcome="warned", names=("export", "another task"))
def tasks_share_one_result(server):
    shared = {}

    def outcome(call):
        shared["content"] = [{"type": "text", "text": f"Exported {call.arguments.get('table')}."}]
        return shared

    one_task_tool(server, outcome, inputSchema={"type": "object", "properties": {"table": {"type": "string"}}})


@fault("extensions/tasks-kept-apart", transport="stdio", outcome="warned", names=("tasks/cancel", "another"))
@fault(
    "tasks/kept-apart", revision="2025-11-25", transport="stdio", outcome="warned", names=("tasks/cancel", "another")
)
def cancellation_stops_every_task(server):
    @server.on_result("tasks/cancel")
    def _(acknowledgement, request):
        for task in server.tasks.owned_by(None if request.stateless else request.session).values():
            task.move("cancelled")
