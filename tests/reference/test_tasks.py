from mcp_conformance.reference import task_store
from mcp_conformance.reference.tasks import EXTENSION
from tests.reference.wire import events, request, stateless

DECLARES = {"elicitation": {}, "extensions": {EXTENSION: {}}}


def start(http, name, **arguments):
    return http.result(stateless("tools/call", name=name, arguments=arguments, declares=DECLARES))["taskId"]


def about(http, method, task, **params):
    return http.send(stateless(method, taskId=task, declares=DECLARES, **params), {"mcp-name": task}).json()


def test_a_listener_hears_of_a_cancellation(http):
    task = start(http, "slow_compute", seconds=60)
    with http.stream(stateless("subscriptions/listen", notifications={"taskIds": [task]}, declares=DECLARES)) as stream:
        heard = events(stream)
        assert next(heard)["params"]["notifications"] == {"taskIds": [task]}
        about(http, "tasks/cancel", task)
        assert next(heard)["params"]["status"] == "cancelled"


def test_a_malformed_answer_is_refused_and_leaves_the_question_open(http):
    task = start(http, "confirm_delete")
    assert about(http, "tasks/update", task, inputResponses={"delete": {"action": "maybe"}})["error"]["code"] == -32602
    assert list(about(http, "tasks/get", task)["result"]["inputRequests"]) == ["delete"]


def test_expired_tasks_are_dropped(http, monkeypatch):
    task = start(http, "confirm_delete")
    monkeypatch.setattr(task_store, "TTL_MS", -1000)
    start(http, "failing_job")
    assert about(http, "tasks/get", task)["error"]["code"] == -32602


def test_a_task_of_2025_belongs_to_its_session(http):
    http.open_session()
    task = http.result(request("tools/call", name="slow_compute", task={}))["task"]["taskId"]
    assert http.result(request("tasks/get", taskId=task))["status"] == "completed"
    del http.client.headers["mcp-session-id"]
    assert about(http, "tasks/get", task)["error"]["code"] == -32602
    http.open_session()
    assert http.code(request("tasks/get", taskId=task)) == (200, -32602)
