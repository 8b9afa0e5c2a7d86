"""Faults in a client's HTTP requests, and in how it reads responses and streams."""

import base64
import codecs
import json
from contextlib import suppress

from mcp_conformance.reference.client.client import Client
from mcp_conformance.reference.client.events import EventReader
from mcp_conformance.reference.client.protocol import ClientError, RpcError
from mcp_conformance.reference.client.web import Http
from tests.clients.changes import asking_for_gzip, falling_back, refuse_if, reopening, without
from tests.clients.harness import NEW, fault


@fault("basics/call", "failed", "not valid HTTP", Http.headers)
def sends_two_lengths(original, verb, message):
    return original(verb, message) | {"Content-Length": "1, 2"}


@fault("http/post", "failed", "PUT", Http.open)
def puts_its_notifications(original, verb, message=None, extra=None):
    return original("PUT" if message and "id" not in message else verb, message, extra)


@fault("http/accept", "failed", "text/event-stream", Http.headers)
def accepts_only_json(original, verb, message):
    return original(verb, message) | {"Accept": "application/json"}


@fault("http/accept", "failed", "*/*", Http.headers, revision=NEW)
def accepts_anything(original, verb, message):
    return original(verb, message) | {"Accept": "*/*"}


@fault("http/content-type", "warned", "text/plain", Http.headers)
def posts_plain_text(original, verb, message):
    return original(verb, message) | {"Content-Type": "text/plain"}


@fault("http/version-header", "failed", "DELETE", Http.headers)
def names_the_version_only_in_posts(original, verb, message):
    return without(original(verb, message), *["MCP-Protocol-Version"] * (verb != "POST"))


@fault("http/negotiated-version", "warned", "2025-03-26", Http.headers)
def has_a_fixed_version_header(original, verb, message):
    return original(verb, message) | {"MCP-Protocol-Version": "2025-03-26"}


@fault("http/json-response", "failed", "application/json", Http.is_stream)
def expects_a_stream(original, response):
    return True


@fault("http/sse-response", "failed", "text/event-stream", Http.is_stream)
def expects_json(original, response):
    return False


@fault("http/type-parameters", "failed", "charset=utf-8", Http.is_stream)
def compares_the_whole_content_type(original, response):
    return response.getheader("Content-Type") == "text/event-stream"


@fault("http/chunked-json", "failed", "chunks", Http.is_stream)
def needs_a_content_length(original, response):
    refuse_if(not original(response) and response.length is None)
    return original(response)


@fault("http/header-case", "failed", "lower", Http.is_stream)
def looks_headers_up_in_one_case(original, response):
    return dict(response.getheaders())["Content-Type"].startswith("text/event-stream")


@fault("http/accepted", "failed", "application/json", Http.send)
def parses_the_body_of_a_202(original, message):
    with original.__self__.open("POST", message) as response:
        if response.getheader("Content-Type") == "application/json":
            json.loads(response.read())


def lines_of(chunks, end):
    return b"".join(chunks).decode("utf-8-sig").split(end)


@fault("sse/line-ends", "failed", "CRLF", EventReader.lines)
def splits_at_line_feeds(original, chunks):
    return lines_of(chunks, "\n")


@fault("sse/pieces", "failed", "CRLF", EventReader.lines)
def takes_a_cut_crlf_for_two_ends(original, chunks):
    return original(chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n") for chunk in chunks)


@fault("sse/pieces", "failed", "pieces", EventReader.lines)
def decodes_each_chunk(original, chunks):
    return original(chunk.decode().encode() for chunk in chunks)


@fault("sse/several-data-lines", "failed", "data lines", EventReader.data)
def keeps_the_last_data_line(original, chunks):
    return (data.rpartition("\n")[2] for data in original(chunks))


@fault("sse/no-space", "failed", "space", EventReader.field)
def needs_the_space(original, line):
    return line.partition(": ")[::2]


@fault("sse/event-field", "failed", "left out", EventReader.lines)
def needs_the_event_field(original, chunks):
    lines = list(original(chunks))
    return lines if "event: message" in lines else []


@fault("sse/comments", "failed", "colon", EventReader.field)
def refuses_comments(original, line):
    refuse_if(line.startswith(":"))
    return original(line)


@fault("sse/other-fields", "failed", "unknown fields", EventReader.field)
def takes_any_field_that_starts_like_data(original, line):
    name, value = original(line)
    return "data" if name.startswith("dat") else name, value


@fault("sse/byte-order-mark", "failed", "byte-order mark", EventReader.lines)
def keeps_the_byte_order_mark(original, chunks):
    return original([codecs.BOM_UTF8, *chunks])


@fault("sse/priming", "failed", "empty data", EventReader.field)
def parses_empty_data(original, line):
    name, value = original(line)
    refuse_if((name, value) == ("data", ""))
    return name, value


@fault("sse/other-events", "warned", "ping", EventReader.field)
def ignores_the_event_type(original, line):
    return original("" if not line else line.replace("event:", "ignored:"))


@fault("sse/stays-open", "warned", "stayed open", EventReader.data, quiet=0.5)
def reads_the_whole_stream_first(original, chunks):
    return list(original(chunks))


@fault("sse/resumes", "warned", "Last-Event-ID", Http.resume)
def never_resumes(original, events, message):
    return None


@fault("sse/retry", "failed", "1,200 ms", Http.resume, by="sse/resumes")
def resumes_at_once(original, events, message):
    events.retry_seconds = 0
    return original(events, message)


@fault("sse/last-event-id", "warned", "went on to", Http.resume, by="sse/resumes")
def resumes_from_the_first_event(original, events, message):
    events.retry_seconds, events.last_id = 0, events.last_id.replace("_2", "_1")
    return original(events, message)


@fault("sse/resumes", "warned", "twice", Http.resume)
def resumes_only_once(original, events, message):
    events.retry_seconds = 0
    found = original(events, message)
    events.last_id = ""
    return found


@fault("sse/last-event-id", "warned", "went on to", Http.resume, by="sse/resumes")
def keeps_the_id_of_the_first_connection(original, events, message):
    events.retry_seconds, events.last_id = 0, vars(events).setdefault("first_id", events.last_id)
    return original(events, message)


@fault("http/no-get-stream", "failed", "GET got HTTP 405", Http.listen)
def needs_a_get_stream(original):
    with original.__self__.open("GET") as response:
        refuse_if(response.status != 200)


@fault("reading/utf-8", "failed", "SSE: the cursor", EventReader.lines)
def decodes_each_piece_alone(original, chunks):
    return original(chunk.decode(errors="replace").encode() for chunk in chunks)


@fault("reading/utf-8", "failed", "SSE: the cursor", EventReader.lines)
def decodes_streams_as_latin_1(original, chunks):
    return original(chunk.decode("latin-1").encode() for chunk in chunks)


@fault("headers/standard", "failed", "Mcp-Name", Http.headers, revision=NEW)
def omits_the_name(original, verb, message):
    return without(original(verb, message), "Mcp-Name")


@fault("headers/standard", "failed", "TOOLS/LIST", Http.headers, revision=NEW)
def shouts_the_method(original, verb, message):
    return original(verb, message) | {"Mcp-Method": message["method"].upper()}


@fault(
    "headers/standard", "failed", "=?base64?", Http.headers, revision=NEW, over="contract", by="headers/unusual-names"
)
def does_not_encode_the_name(original, verb, message):
    name = message["params"].get("name")
    return original(verb, message) | ({"Mcp-Name": name} if name else {})


@fault("headers/unusual-names", "failed", "prompt", Http.headers, revision=NEW, over="contract")
def refuses_a_name_that_is_not_ascii(original, verb, message):
    refuse_if(not message["params"].get("name", "").isascii())
    return original(verb, message)


@fault("headers/parameters", "failed", "Mcp-Param-First", Http.headers, revision=NEW, by="headers/annotated-tool")
def mirrors_nothing(original, verb, message):
    return {name: value for name, value in original(verb, message).items() if not name.startswith("Mcp-Param")}


@fault("headers/parameters", "failed", "Mcp-Param-Unit", Http.headers, revision=NEW, by="headers/annotated-tool")
def mirrors_an_absent_argument(original, verb, message):
    return original(verb, message) | {"Mcp-Param-Unit": "null"}


@fault("headers/parameters", "failed", "Text", Http.headers, revision=NEW, over="contract", by="headers/unusual-values")
def does_not_encode_what_looks_encoded(original, verb, message):
    headers, text = original(verb, message), "=?base64?eA==?="
    twice = f"=?base64?{base64.b64encode(text.encode()).decode()}?="
    return {name: text if value == twice else value for name, value in headers.items()}


@fault("headers/unusual-values", "failed", "two calls", Http.headers, revision=NEW, over="contract")
def refuses_a_value_with_a_newline(original, verb, message):
    refuse_if("\n" in message["params"].get("arguments", {}).get("text", ""))
    return original(verb, message)


@fault("headers/annotated-tool", "failed", "x-mcp-header", Http.headers, revision=NEW)
def mirrors_only_strings(original, verb, message):
    headers = original(verb, message)
    refuse_if("Mcp-Param-First" in headers)
    return headers


@fault("headers/invalid-tools", "failed", "the type number", Client.list_tools, revision=NEW)
@fault("headers/invalid-tools", "failed", "anyOf", Client.list_tools, revision=NEW, over="contract")
def keeps_invalid_tools(original):
    return original.__self__.list_all("tools/list", "tools")


@fault("headers/others-kept", "failed", "x-mcp-header", Client.list_tools, revision=NEW)
def refuses_the_whole_list(original):
    tools = original()
    refuse_if(len(tools) < len(original.__self__.list_all("tools/list", "tools")))
    return tools


@fault("headers/mismatch", "warned", "-32020", Client.call_tool, revision=NEW)
def retries_without_listing(original, name, arguments):
    with suppress(RpcError, ClientError):
        return original.__self__.complete("tools/call", {"name": name, "arguments": arguments})
    return original.__self__.complete("tools/call", {"name": name, "arguments": arguments})


@fault("http/accepted", "failed", "text/plain", Http.send)
def needs_a_body_for_a_notification(original, message):
    with original.__self__.open("POST", message) as response:
        json.loads(response.read())


@fault("http/endpoint", "failed", "/Tenant-1/mcp?key", Client.connect)
def drops_the_query(original, revision):
    original.__self__.transport.url = original.__self__.transport.url._replace(query="")
    original(revision)


@fault("http/redirect", "warned", "307", Http.redirect)
def follows_no_redirect(original, response):
    return ""


fault("http/gzip", "warned", "gzip", Http.headers)(asking_for_gzip)
fault("sse/reopens", "warned", "without Last-Event-ID", Http.listen)(reopening(lambda events: {}))
fault("http/older-transport", "warned", "a relative endpoint", Client.initialize)(
    falling_back(lambda url, data: data if "://" in data else url.removesuffix("/v1/mcp") + "/" + data.lstrip("/"))
)


@fault("http/connection-close", "failed", "Connection: close", Http.is_stream)
def needs_its_connection_kept(original, response):
    refuse_if(response.will_close)
    return original(response)


@fault("http/idle-get-stream", "failed", "stayed open", Http.listen, quiet=0.5)
def reads_the_get_stream_to_its_end(original):
    with original.__self__.open("GET") as response:
        response.read()


@fault("http/refused-get-not-repeated", "warned", "more than 10", Http.listen)
def keeps_asking_for_a_get_stream(original):
    for _ in range(11):
        original()


@fault("sse/own-stream", "warned", "GET stream", Http.resume)
def has_one_last_id_for_all_streams(original, events, message):
    events.retry_seconds, events.last_id = 0, "GET:1_1"
    return original(events, message)


@fault("sse/resumes-any-stream", "warned", "without a retry field", Http.resume)
def needs_a_retry_field(original, events, message):
    refuse_if(events.retry_seconds == EventReader().retry_seconds)
    return original(events, message)


@fault("sse/not-resumed", "warned", "GET", Http.read, revision=NEW)
def resumes_in_any_revision(original, response, events, request):
    found = original(response, events, request)
    return found or original.__self__.resume(events, request)
