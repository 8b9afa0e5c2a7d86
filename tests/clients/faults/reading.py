"""Faults in how a client reads results, pages and the messages between them."""

import json
import subprocess
import threading
from contextlib import suppress
from urllib.request import ProxyHandler, build_opener

from mcp_conformance.reference.client.client import Client
from mcp_conformance.reference.client.events import EventReader
from mcp_conformance.reference.client.protocol import ClientError
from mcp_conformance.reference.client.stdio import Stdio
from mcp_conformance.reference.client.web import Http
from tests.clients.changes import TASKS, declaring, refuse_if, without
from tests.clients.harness import NEW, HangsError, fault


def refusing(text):
    """For `Client.checked`: no result may hold this text."""

    def checked(original, result):
        refuse_if(text in json.dumps(result))
        return original(result)

    checked.__name__ = "refuses_" + "".join(filter(str.isalpha, text))
    return checked


fault("reading/open-members", "failed", "futureCapability", Client.checked)(refusing("futureCapability"))
fault("reading/unknown-members", "warned", "futureMember", Client.checked)(refusing("futureHint"))
fault("reading/optional-members", "warned", "icons", Client.checked)(refusing('"icons"'))
fault("tools/content", "warned", "binary resource", Client.checked)(refusing('"blob"'))
fault("tools/no-content", "warned", "no content block", Client.checked)(refusing('"content": []'))
fault("tools/audio", "warned", "audio", Client.checked)(refusing('"audio"'))
fault("tools/resource-link", "warned", "resource_link", Client.checked)(refusing("resource_link"))
fault("tools/structured", "warned", "structuredContent", Client.checked)(refusing("structuredContent"))
fault("tools/structured-array", "warned", "array", Client.checked, revision=NEW)(refusing('"structuredContent": ['))
fault("tools/structured-zero", "warned", "is 0", Client.checked, revision=NEW)(refusing('"structuredContent": 0'))
fault("reading/schemas", "warned", "boolean schema", Client.checked)(refusing('"any": true'))
fault("tools/default-dialect", "failed", "prefixItems", Client.checked)(refusing("prefixItems"))


@fault("reading/unknown-envelope", "warned", "futureMember", Http.is_response_to)
def knows_only_three_members(original, request, message):
    refuse_if(len(message) > 3)
    return original(request, message)


@fault("reading/bare-tool", "warned", "description", Client.list_tools)
def requires_a_description(original):
    return [tool | {"description": tool["description"].strip()} for tool in original()]


@fault("reading/member-order", "failed", "before its id", Http.is_response_to)
def expects_jsonrpc_first(original, request, message):
    return next(iter(message)) == "jsonrpc" and original(request, message)


@fault("reading/indented", "failed", "several lines", Http.read)
def reads_one_line_of_json(original, response, events, request):
    return json.loads(response.readline())


@fault("reading/characters", "failed", "U+2028", EventReader.lines)
def splits_at_any_line_separator(original, chunks):
    return b"".join(chunks).decode().splitlines()


@fault("reading/large", "warned", "900 kB", Stdio.lines, over="stdio")
def reads_lines_of_64_kb(original, stdout):
    return iter(lambda: stdout.readline(65536), b"")


@fault("reading/batch", "failed", "array", EventReader.data, revision="2025-03-26")
def refuses_batches(original, chunks):
    return (data for data in original(chunks) if data.startswith("{"))


@fault("reading/no-result-type", "warned", "resultType", Client.checked, revision=NEW)
def requires_a_result_type(original, result):
    refuse_if("resultType" not in result)
    return original(result)


@fault("reading/unknown-result-type", "failed", "something_new", Client.checked, revision=NEW)
def accepts_any_result_type(original, result):
    return result


@fault("reading/log-first", "failed", "notifications/message", Http.is_response_to)
@fault("reading/progress-first", "failed", "notifications/progress", Http.is_response_to, revision=NEW)
@fault("reading/unknown-notification", "warned", "com.example", Http.is_response_to, revision=NEW)
@fault("reading/log-first", "failed", "notifications/message", Stdio.is_response_to, over="stdio")
def takes_the_first_message(original, request, message):
    return True


@fault("reading/late-response", "warned", "another id", Stdio.is_response_to, over="stdio")
def takes_the_first_response(original, request, message):
    return "method" not in message


@fault("reading/stray-cancellation", "warned", "notifications/cancelled", Client.receive)
def gives_up_on_any_cancellation(original, message):
    refuse_if(message["method"] == "notifications/cancelled")


@fault("stdio/pieces", "failed", "pieces", Stdio.lines, over="stdio")
def takes_each_read_for_a_line(original, stdout):
    return iter(stdout.read1, b"")


@fault("stdio/crlf", "warned", "CRLF", Stdio.lines, over="stdio")
def wants_a_brace_before_the_newline(original, stdout):
    return (line if line.endswith(b"}\n") else b"?" for line in original(stdout))


@fault("stdio/stderr", "warned", "stderr", Stdio.send, over="stdio", quiet=2, timeout=4)
def never_reads_stderr(original, message):
    original.__self__.stderr = subprocess.PIPE
    original(message)


@fault("tools/validates-output", "warned", "outputSchema", Client.validate)
def trusts_structured_content(original, tool, result):
    pass


@fault("tools/no-remote-refs", "failed", "$ref", Client.validate, revision=NEW)
def resolves_references(original, tool, result):
    with suppress(OSError, KeyError):
        build_opener(ProxyHandler({})).open(tool["outputSchema"]["properties"]["sum"]["$ref"]).close()


@fault("pagination/follows", "warned", "five pages", Client.next_cursor)
def stops_at_the_first_page(original, page):
    return None


@fault("pagination/keeps-pages", "warned", "first of two", Client.list_all)
def keeps_the_last_page(original, method, key):
    return original(method, key)[-1:]


@fault("pagination/page-size", "failed", "empty", Client.next_cursor)
def stops_at_an_empty_page(original, page):
    return original(page) if page["tools"] else None


@fault("pagination/empty-cursor", "failed", 'nextCursor ""', Client.next_cursor, revision=NEW)
def stops_at_an_empty_cursor(original, page):
    return original(page) or None


@fault("pagination/opaque", "failed", "Seite", Client.next_cursor, by="pagination/follows")
def trims_cursors(original, page):
    return original(page) and original(page).strip()


@fault("pagination/opaque", "failed", "7", Client.next_cursor, by="pagination/follows")
def takes_a_cursor_for_a_number(original, page):
    return original(page) and int(original(page))


@fault("caching/fresh", "warned", "an hour", Client.call_tool, revision=NEW)
def lists_before_each_call(original, name, arguments):
    original.__self__.list_tools()
    return original(name, arguments)


@fault("caching/no-polling", "warned", "kept fetching", Client.call_tool, revision=NEW)
def refreshes_in_the_background(original, name, arguments):
    done, ttl = threading.Event(), original.__self__.request("tools/list")["ttlMs"]

    def refresh():
        with suppress(ClientError):
            while ttl and not done.wait(ttl / 1000):
                original.__self__.list_tools()

    threading.Thread(target=refresh, daemon=True).start()
    try:
        return original(name, arguments)
    finally:
        done.set()


@fault("caching/key", "failed", "3600000", Client.request, revision=NEW)
def caches_by_method(original, method, params=None):
    cache = vars(original.__self__).setdefault("cache", {})
    result = cache.get(method) or original(method, params)
    if result.get("ttlMs"):
        cache[method] = without(result, "nextCursor")
    return result


@fault("reading/bare-server", "failed", "instructions", Client.checked)
def requires_instructions(original, result):
    refuse_if("serverInfo" in result and "instructions" not in result)
    return original(result)


@fault("reading/bare-server", "failed", "isError", Client.validate)
def requires_the_error_flag(original, tool, result):
    refuse_if(result["isError"])


@fault("reading/result-text", "warned", "UTF-8 in a stream", EventReader.lines)
def replaces_cut_characters(original, chunks):
    return original(chunk.decode(errors="replace").encode() for chunk in chunks)


@fault("reading/result-text", "warned", "UTF-8", Stdio.lines, over="stdio")
def reads_stdout_as_latin_1(original, stdout):
    return (line.decode("latin-1").encode() for line in original(stdout))


@fault("reading/log-first", "failed", "notifications/message", EventReader.lines)
def reads_one_event_of_each_piece(original, chunks):
    return original(b"".join(chunk.partition(b"\n\n")[:2]) for chunk in chunks)


@fault("reading/list-changed", "failed", "list_changed", Client.receive)
def waits_for_a_new_list_in_its_reader(original, message):
    if message["method"] == "notifications/tools/list_changed":
        raise HangsError
    original(message)


@fault("reading/other-id", "warned", "another id", Http.is_response_to)
def takes_any_response(original, request, message):
    return "method" not in message


@fault("tools/later-block", "warned", "dropped", Client.call_tool)
def keeps_the_first_block(original, name, arguments):
    return original(name, arguments)["content"][:1]


@fault("tools/error-flag", "warned", "isError", Client.call_tool)
def returns_only_the_content(original, name, arguments):
    return original(name, arguments)["content"]


@fault("tools/error-not-validated", "warned", "with an outputSchema", Client.validate)
def validates_an_error_result(original, tool, result):
    original(tool, without(result, "isError"))


@fault("basics/no-repeat-after-tool-error", "warned", "isError", Client.call_tool)
def repeats_a_call_that_the_tool_failed(original, name, arguments):
    result = original(name, arguments)
    return original(name, arguments) if result.get("isError") else result


@fault("basics/right-tool", "failed", "five tools", Client.call_tool)
def finds_its_tool_by_prefix(original, name, arguments):
    return original(next(each for each in original.__self__.tools if each.startswith(name)), arguments)


@fault("tasks/fetches-result", "warned", "tasks/result", Client.complete)
def takes_a_task_for_the_result(original, method, params):
    return original(method, params | ({"task": {}} if "tasks" in original.__self__.offered else {}))


@fault("tasks/polls", "warned", "poll", Client.connect, revision=NEW)
def declares_tasks_and_cannot_poll(original, revision):
    declaring(extensions=TASKS)(original, revision)


@fault("subscriptions/change", "warned", "stayed open", Client.discover, revision=NEW, quiet=0.5)
def waits_for_the_end_of_its_subscription(original):
    if original.__self__.request("server/discover")["capabilities"]["tools"].get("listChanged"):
        original.__self__.request("subscriptions/listen", {"notifications": {"toolsListChanged": True}})
