"""Faults in the messages that a client writes."""

import json

from mcp_conformance.reference.client import tasks
from mcp_conformance.reference.client.client import Client
from mcp_conformance.reference.client.protocol import PREFIX, ClientError
from mcp_conformance.reference.client.stdio import Stdio
from mcp_conformance.reference.client.web import Http
from tests.clients.changes import answering, declaring, responding, with_meta, without, without_meta
from tests.clients.harness import NEW, fault

SLOW_CALL = {"over": "stdio", "by": "caching/no-polling", "revision": NEW}
PING, UNKNOWN = {"by": "requests/ping"}, {"by": "requests/unknown-method"}


@fault("basics/call", "failed", "without calling add_numbers", Client.list_tools)
def cannot_read_any_list(original):
    original()
    raise ClientError("invalid list")


@fault("basics/exit", "warned", "status 3", tasks.run)
def exits_with_three(original, *arguments):
    return original(*arguments) or 3


@fault("basics/arguments", "warned", "arguments.a", Client.call_tool)
def sends_numbers_as_text(original, name, arguments):
    return original(name, {key: str(value) for key, value in arguments.items()})


@fault("basics/within-limits", "warned", "more than 500 messages", Client.list_tools, over="stdio")
def floods(original):
    for _ in range(600):
        original.__self__.notify("notifications/com.example/noise")
    return original()


@fault("messages/envelope", "failed", "jsonrpc", Client.message)
def omits_jsonrpc(original, method, params):
    return without(original(method, params), "jsonrpc")


@fault("messages/schema", "failed", "/params/cursor", Client.message)
def sends_a_null_cursor(original, method, params):
    return original(method, {"cursor": None} | params if method == "tools/list" else params)


@fault("messages/schema", "failed", "/params/clientInfo/version", Client.message)
def omits_its_version(original, method, params):
    return original(method, params | {"clientInfo": {"name": "x"}} if method == "initialize" else params)


@fault("messages/schema", "failed", "/result/roots/0/uri", Client.answer, by="requests/roots")
def lists_a_path_as_root(original, request):
    return answering("roots/list", {"roots": [{"uri": "/home/me"}]})(original, request)


@fault("messages/no-batch-sent", "failed", "array", Http.encode)
def wraps_its_call_in_an_array(original, message):
    return original([message] if message.get("method") == "tools/call" else message)


@fault("messages/notification-no-id", "failed", "notifications/initialized", Http.send)
def numbers_its_notifications(original, message):
    original({"id": 99} | message)


@fault("messages/request-ids", "failed", "used before", Client.message)
def uses_one_id(original, method, params):
    return original(method, params) | {"id": 1}


@fault("messages/request-ids", "failed", "null", Client.message, revision=NEW, over="stdio")
def uses_a_null_id(original, method, params):
    return original(method, params) | {"id": None}


@fault("messages/one-response", "failed", "answers no request", Http.send, **PING)
def answers_with_its_id_as_text(original, message):
    responding(lambda response: response | {"id": str(response["id"])})(original, message)


@fault("messages/notifications-unanswered", "failed", "notifications/message", Client.receive, by="reading/log-first")
def answers_notifications(original, message):
    original.__self__.transport.send({"jsonrpc": "2.0", "id": None, "result": {}})


@fault("messages/utf-8", "failed", "0xE9", Http.encode)
def writes_latin_1(original, message):
    return original(message).replace(b"reference-client", b"r\xe9f\xe9rence")


@fault("messages/strict-json", "failed", "NaN", Client.call_tool)
def sends_nan(original, name, arguments):
    return original(name, arguments | {"scale": float("nan")})


@fault("messages/unique-keys", "warned", '"jsonrpc"', Http.encode)
def repeats_a_key(original, message):
    return b'{"jsonrpc": "2.0", ' + original(message)[1:]


@fault("messages/meta-keys", "failed", "my key", Client.message)
def has_a_space_in_a_meta_key(original, method, params):
    return with_meta(original(method, params), **{"my key": 1})


@fault("messages/meta-reserved", "warned", "io.modelcontextprotocol/mine", Client.message)
def uses_the_reserved_prefix(original, method, params):
    return with_meta(original(method, params), **{PREFIX + "mine": 1})


@fault("messages/meta-reverse-dns", "warned", "example.com/key", Client.message)
def does_not_reverse_its_domain(original, method, params):
    return with_meta(original(method, params), **{"example.com/key": 1})


@fault("messages/trace-context", "failed", "traceparent", Client.message, revision=NEW)
def sends_a_bare_trace_id(original, method, params):
    return with_meta(original(method, params), traceparent="abc")


@fault("messages/extension-keys", "failed", "tasks", Client.connect, revision=NEW)
def declares_an_extension_without_prefix(original, revision):
    declaring(extensions={"tasks": {}})(original, revision)


@fault("errors/application-range", "warned", "-32500", Http.send, **UNKNOWN)
def invents_a_reserved_code(original, message):
    responding(lambda response: response | {"error": {"code": -32500, "message": "No"}})(original, message)


@fault("errors/concise-message", "warned", "stack trace", Http.send, **UNKNOWN)
def sends_its_traceback(original, message):
    error = {"code": -32601, "message": "Traceback (most recent call last):\n  KeyError"}
    responding(lambda response: response | {"error": error})(original, message)


@fault("progress/known-token", "failed", "made-up", Client.receive, **PING)
def reports_progress_unasked(original, message):
    original.__self__.notify("notifications/progress", {"progressToken": "made-up", "progress": 1})
    original(message)


@fault("progress/known-token", "failed", "after the response", Client.receive, over="stdio", by="requests/sampling")
def reports_progress_after_its_response(original, message):
    original(message)
    if message.get("method") == "sampling/createMessage":
        token = message["params"]["_meta"]["progressToken"]
        original.__self__.notify("notifications/progress", {"progressToken": token, "progress": 1})


@fault("progress/increases", "failed", "from 1 to 1", Client.answer, over="stdio", by="requests/sampling")
def repeats_its_progress(original, request):
    for _ in range(2):
        token = request["params"]["_meta"]["progressToken"]
        original.__self__.notify("notifications/progress", {"progressToken": token, "progress": 1})
    return original(request)


@fault("progress/own-tokens", "failed", "progressToken", Client.call_tool, **SLOW_CALL)
def uses_one_progress_token(original, name, arguments):
    client = original.__self__
    calls = [client.message("tools/call", {"name": name, "arguments": arguments}) for _ in range(2)]
    client.transport.send(with_meta(calls[0], progressToken="same"))
    return client.transport.request(with_meta(calls[1], progressToken="same"))["result"]


@fault("cancellation/own-requests", "failed", "404", Client.list_tools)
def cancels_what_it_never_sent(original):
    original.__self__.notify("notifications/cancelled", {"requestId": 404})
    return original()


@fault("cancellation/open-requests", "failed", "initialize", Client.list_tools)
def cancels_initialize(original):
    original.__self__.notify("notifications/cancelled", {"requestId": 1})
    return original()


@fault("cancellation/open-requests", "warned", "tools/list", Client.call_tool)
def cancels_an_answered_request(original, name, arguments):
    original.__self__.notify("notifications/cancelled", {"requestId": 2})
    return original(name, arguments)


@fault("versions/meta", "failed", "clientCapabilities", Client.message, revision=NEW)
def declares_capabilities_only_at_first(original, method, params):
    message = original(method, params)
    return without_meta(message, "clientCapabilities") if method == "tools/call" else message


@fault("versions/client-info", "warned", "clientInfo", Client.message, revision=NEW)
def stays_anonymous(original, method, params):
    return without_meta(original(method, params), "clientInfo")


@fault("versions/no-responses", "failed", "only requests", Client.receive, revision=NEW, by="reading/progress-first")
def acknowledges_progress(original, message):
    original.__self__.transport.send({"jsonrpc": "2.0", "id": 7, "result": {}})


@fault("versions/nothing-removed", "warned", "notifications/initialized", Client.discover, revision=NEW)
def says_initialized_after_discover(original):
    original()
    original.__self__.notify("notifications/initialized")


@fault("stdio/only-messages", "failed", "sending", Stdio.encode, over="stdio")
def logs_to_stdin(original, message):
    return b"sending a message\n" + original(message)


@fault("stdio/only-messages", "failed", "stdin", Stdio.encode, over="stdio")
def indents_its_messages(original, message):
    return json.dumps(message, indent=1).encode() + b"\n"


@fault("stdio/only-messages", "failed", "Extra data", Stdio.encode, over="stdio")
def joins_two_messages(original, message):
    extra = original({"jsonrpc": "2.0", "method": "notifications/com.example/note"}).strip()
    return extra * (message.get("method") == "tools/call") + original(message)


@fault("stdio/newlines", "failed", "newline", Stdio.encode, over="stdio", revision=NEW)
def writes_no_newline(original, message):
    return original(message).strip()


@fault("basics/one-call", "warned", "again", Client.call_tool)
def calls_twice(original, name, arguments):
    original(name, arguments)
    return original(name, arguments)


@fault("basics/exit-on-error", "warned", "-32603", Http.request)
def takes_an_error_for_an_empty_result(original, message):
    return {"result": original(message).get("result", {})}


@fault("messages/known-methods", "warned", "shutdown", Http.close)
def says_shutdown(original):
    original.__self__.send({"jsonrpc": "2.0", "method": "shutdown"})
    original()
