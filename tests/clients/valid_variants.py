"""Freedoms that the specification gives a client. No check may fail any of them."""

import gzip
import json
import threading
import uuid
from contextlib import suppress

from mcp_conformance.reference.client import mirroring, tasks
from mcp_conformance.reference.client.client import Client
from mcp_conformance.reference.client.protocol import ClientError, RpcError
from mcp_conformance.reference.client.stdio import Stdio
from mcp_conformance.reference.client.web import Http
from tests.clients.changes import (
    TASKS,
    answering,
    asking_for_gzip,
    declaring,
    falling_back,
    refuse_if,
    reopening,
    responding,
    with_meta,
    without,
)
from tests.clients.harness import NEW, OLD, valid_variant


def in_both_eras(method, **fields):
    return lambda change: [valid_variant(method, revision=name, **fields)(change) for name in (OLD, NEW)]


@in_both_eras(Client.message)
def has_text_ids_and_trace_context(original, method, params):
    trace = "00-0af7651916cd43dd8448eb211c80319c-00f067aa0ba902b7-01"
    return with_meta(original(method, params), traceparent=trace, **{"com.example/x": 1}) | {"id": str(uuid.uuid4())}


@valid_variant(Client.message)
def counts_from_zero_and_omits_empty_params(original, method, params):
    message = original(method, params)
    return {key: value for key, value in message.items() if value != {}} | {"id": message["id"] - 1}


@in_both_eras(Client.connect)
def declares_nothing(original, revision):
    declaring()(original, revision)


@valid_variant(Client.connect, revision=NEW)
def declares_an_extension(original, revision):
    declaring(extensions={"com.example/feature": {}})(original, revision)


@in_both_eras(Http.headers)
def writes_headers_in_its_own_way(original, verb, message):
    headers = original(verb, message) | {"Accept": "text/event-stream;q=0.9,Application/JSON, */*;q=0.1"}
    headers |= {"Content-Type": "application/json; charset=utf-8"}
    return {name.upper(): value for name, value in headers.items()}


@in_both_eras(Http.encode)
def indents_and_sorts_its_bodies(original, message):
    return json.dumps(message, indent=2, sort_keys=True, ensure_ascii=False).encode()


@valid_variant(Stdio.encode, over="stdio")
def ends_lines_with_crlf(original, message):
    return original(message).replace(b"\n", b"\r\n")


@valid_variant(Http.listen)
def opens_no_get_stream(original):
    pass


@valid_variant(Http.listen)
def closes_its_get_stream_at_once(original):
    with original.__self__.open("GET"):
        pass


@valid_variant(Client.initialize)
def pings_at_once(original, revision):
    original(revision)
    original.__self__.request("ping")


@valid_variant(Client.connect)
def always_probes_first(original, revision):
    original(NEW)


@in_both_eras(Client.connect)
def tries_the_handshake_first(original, revision):
    try:
        original(OLD)
    except RpcError:
        original.__self__.stateless = True
        original.__self__.discover()


@valid_variant(Client.connect, over="stdio")
def probes_on_each_of_two_connections(original, revision):
    original(NEW)
    original.__self__.transport.close()
    original.__self__.stateless = True
    original(NEW)


@valid_variant(Client.list_tools, revision=NEW)
def lists_prompts_if_there_are_any(original):
    with suppress(RpcError):
        original.__self__.list_all("prompts/list", "prompts")
    return original()


@in_both_eras(Client.connect)
def opens_its_get_stream_before_the_handshake(original, revision):
    client = original.__self__
    client.transport.revision = OLD
    client.transport.listen()
    client.transport.revision = ""
    original(revision)


@valid_variant(Client.agree)
def speaks_one_revision(original, revision):
    refuse_if(revision != OLD)
    return revision


@valid_variant(Client.means_older_server, revision=NEW)
def speaks_only_the_stateless_era(original, error):
    return False


@valid_variant(Client.connect, revision=NEW)
def sends_no_discover(original, revision):
    pass


@valid_variant(Client.call_tool)
def opens_a_session_for_each_call(original, name, arguments):
    original.__self__.transport.close()
    original.__self__.initialize(OLD)
    return original(name, arguments)


@in_both_eras(Client.call_tool)
def retries_a_failed_call_once(original, name, arguments):
    with suppress(RpcError):
        return original(name, arguments)
    return original(name, arguments)


@in_both_eras(Client.call_tool)
def adds_fractions(original, name, arguments):
    return original(name, {"a": 2.5, "b": -1e3})


@valid_variant(Client.complete, revision=NEW)
def gives_up_when_asked_for_input(original, method, params):
    result = original.__self__.request(method, params)
    refuse_if(result.get("resultType") == "input_required")
    return result


@in_both_eras(Client.answer)
def declines_forms(original, request):
    return answering("elicitation/create", {"action": "decline"})(original, request)


@valid_variant(Http.send)
def rejects_sampling(original, message):
    def rejected(response):
        error = {"error": {"code": -1, "message": "User rejected sampling request"}}
        return without(response, "result") | error if "model" in response.get("result", {}) else response

    responding(rejected)(original, message)


@valid_variant(Client.answer)
def reports_progress_while_sampling(original, request):
    for progress in (1, 2) if "_meta" in request.get("params", {}) else ():
        token = request["params"]["_meta"]["progressToken"]
        original.__self__.notify("notifications/progress", {"progressToken": token, "progress": progress})
    return original(request)


@in_both_eras(tasks.run)
def prints_nothing(original, client, environment, show):
    return original(client, environment, lambda text: None)


@in_both_eras(tasks.run)
def prints_nothing_and_always_exits_with_zero(original, client, environment, show):
    original(client, environment, lambda text: None)
    return 0


@in_both_eras(tasks.run)
def logs_all_it_receives_and_always_exits_with_zero(original, client, environment, show):
    request = client.transport.request

    def logged(message):
        show(json.dumps(response := request(message)))
        return response

    client.transport.request = logged
    original(client, environment, show)
    return 0


@in_both_eras(Client.list_tools)
def calls_by_name_whatever_is_listed(original):
    with suppress(ClientError):
        original()
    return [{"name": "add_numbers"}]


@valid_variant(Http.read, {Http.headers: asking_for_gzip})
def accepts_gzip(original, response, events, request):
    is_compressed = response.getheader("Content-Encoding") == "gzip"
    return json.loads(gzip.decompress(response.read())) if is_compressed else original(response, events, request)


valid_variant(Client.initialize)(falling_back())
valid_variant(Http.listen)(reopening(lambda events: {"Last-Event-ID": events.last_id} if events.last_id else {}))


@valid_variant(Client.complete)
def calls_as_a_task_where_it_may(original, method, params):
    if "tasks" not in original.__self__.offered:
        return original(method, params)
    return original("tasks/result", {"taskId": original(method, params | {"task": {}})["task"]["taskId"]})


def _mirroring_task_ids(original, verb, message):
    task = (message or {}).get("params", {}).get("taskId")
    return original(verb, message) | ({"Mcp-Name": mirroring.encoded(task)} if task else {})


@valid_variant(
    Client.checked, {Client.connect: declaring(extensions=TASKS), Http.headers: _mirroring_task_ids}, revision=NEW
)
def polls_tasks(original, result):
    if result.get("resultType") != "task":
        return original(result)
    while result["status"] == "working":
        result = original.__self__.request("tasks/get", {"taskId": result["taskId"]})
    return result["result"]


@valid_variant(Client.list_tools, revision=NEW)
def subscribes_to_changes(original):
    client, acknowledged = original.__self__, threading.Event()

    def listen():
        with suppress(ClientError, OSError):
            client.exchange("subscriptions/listen", {"notifications": {"toolsListChanged": True}})
        acknowledged.set()

    client.transport.on_message = lambda message: acknowledged.set()
    threading.Thread(target=listen, daemon=True).start()
    acknowledged.wait(5)
    return original()


@valid_variant(Client.cancel, timeout=2)
@valid_variant(Client.cancel, timeout=3, over="stdio", revision=NEW)
def has_a_short_timeout(original, request):
    original(request)
