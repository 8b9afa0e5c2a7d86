"""What real traffic holds, and no run of the suite does. Each case adds to a list of records."""

import json
from uuid import uuid4

import pytest

from mcp_conformance.cli import main
from mcp_conformance.wire.records import Closed, End, Ended, Logged, Received, Shutdown
from tests.judging import FINDINGS
from tests.recorder.conversations import HANDSHAKE, PREFIX, STATELESS, URL, Conversation
from tests.recorder.relaying import judge_recording

TEXT = {"content": [{"type": "text", "text": "done"}]}
LOG = {"method": "notifications/message", "params": {"level": "info", "data": "working"}}
NOT_FOUND = {"code": -32601, "message": "Method not found"}
TASKS = {"tools": {}, "tasks": {"requests": {"tools": {"call": {}}}}}
VALID, FAULTY = [], []


def valid(*servers, **options):
    """`servers` holds the transport and the revisions of each server's entry."""
    return lambda case: VALID.append(pytest.param(case, options, list(servers), id=case.__name__)) or case


def faulty(check, **options):
    return lambda case: FAULTY.append(pytest.param(case, options, check, id=case.__name__)) or case


def list_tools(talk, kind="integer"):
    output = {"type": "object", "properties": {"sum": {"type": kind}}}
    talk.request(
        "tools/list",
        {},
        {"tools": [{"name": "add", "description": "Adds.", "inputSchema": {"type": "object"}, "outputSchema": output}]},
    )


def add(talk, value=5):
    content = [{"type": "text", "text": json.dumps({"sum": value})}]
    talk.call("add", {"note": "my private note"}, {"content": content, "structuredContent": {"sum": value}})


def work(talk):
    talk.begin(str(uuid4()))
    list_tools(talk)
    add(talk)


def probe(talk, status=200):
    talk.revision = STATELESS
    call, identifier = talk.ask("server/discover", {})
    talk.revision = HANDSHAKE
    return lambda: talk.answer(call, {"id": identifier, "error": NOT_FOUND}, status=status)


@valid(("stdio", [HANDSHAKE]))
def a_fallback_whose_probe_is_answered_late(talk):
    answer = probe(talk)
    work(talk)
    answer()


@valid(("stdio", [HANDSHAKE]))
def a_fallback_in_a_second_process(talk):
    probe(talk)
    talk.add(Closed, pause=30, end=End.ABANDONED)
    work(Conversation(talk.records))


@valid(("sse", [HANDSHAKE]), http=True)
def a_fallback_to_the_old_transport(talk):
    talk.answer(
        talk.ask("initialize", {"protocolVersion": HANDSHAKE, "capabilities": {}, "clientInfo": talk.client})[0],
        status=405,
    )
    stream = talk.send(b"", "GET")
    talk.stream(stream, b"event: endpoint\ndata: /messages?session=1")
    talk.url, answer = URL.replace("mcp", "messages?session=1"), talk.answer

    def on_the_stream(call, *messages, **ignored):
        answer(call, status=202)
        for message in messages:
            talk.add(
                Received, call=stream, parts=(b"data: %s\n\n" % json.dumps({"jsonrpc": "2.0"} | message).encode(),)
            )

    talk.answer = on_the_stream
    probe(talk)()
    talk.handshake()
    list_tools(talk)


@valid(("http", [STATELESS, HANDSHAKE]), http=True)
def sessions_and_stateless_clients_at_once_with_the_same_ids(talk):
    talks = [
        talk,
        *(Conversation(talk.records, http=True, revision=each) for each in (HANDSHAKE, STATELESS, STATELESS)),
    ]
    for step in (lambda each: each.begin(str(uuid4())), list_tools, Conversation.connect, add):
        for each in talks:
            step(each)


@valid(("http", [HANDSHAKE]), http=True)
def two_copies_of_a_client_without_sessions(talk):
    talks = [talk, Conversation(talk.records, http=True)]
    for step in (Conversation.initialize, lambda each: each.notify("notifications/initialized"), list_tools, add):
        for each in talks:
            each.connect()
            step(each)


@valid(("http", [HANDSHAKE]), http=True)
def authorization_a_redirect_and_an_outage(talk):
    opening = {"protocolVersion": HANDSHAKE, "capabilities": {}, "clientInfo": talk.client}
    talk.answer(talk.ask("initialize", opening)[0], status=401)
    talk.url = URL.replace("mcp", "token")
    talk.answer(talk.send(b"grant_type=client_credentials"))
    talk.url = URL
    work(talk)
    for status in (307, 401, 429, 503):
        talk.answer(talk.send({"id": status, "method": "ping"}), status=status)
        talk.answer(talk.send({"id": status, "method": "ping"}), {"id": status, "result": {}})


@valid(("http", [HANDSHAKE]), http=True)
def a_stream_that_is_resumed_and_one_that_ends_with_its_session(talk):
    work(talk)
    call, identifier = talk.ask("ping", {})
    talk.stream(call, b"id: 7\ndata: ")
    talk.finish(call)
    response = json.dumps({"jsonrpc": "2.0", "id": identifier, "result": {}}).encode()
    talk.stream(talk.send(b"", "GET", **{"Last-Event-ID": "7"}), b"id: 8\ndata: " + response)
    call, _ = talk.ask("tools/call", {"name": "add"})
    talk.stream(call)
    talk.answer(talk.send(b"", "DELETE"))
    talk.finish(call)


@valid(("http", [HANDSHAKE]), http=True)
def a_request_that_is_replayed_on_a_resumed_stream(talk):
    talk.capabilities = {"elicitation": {"url": {}}}
    work(talk)
    params = {"mode": "url", "message": "Sign in", "url": "https://a.invalid/", "elicitationId": "e"}
    request = {"jsonrpc": "2.0", "id": 1, "method": "elicitation/create", "params": params}
    params["_meta"] = {"progressToken": "t"}
    event = b"id: 8\ndata: " + json.dumps(request).encode()
    call, _ = talk.ask("tools/call", {"name": "add"})
    talk.stream(call, b"id: 7\ndata: ", event)
    talk.add(Ended, call=call, end=End.ABANDONED)
    talk.stream(talk.send(b"", "GET", **{"Last-Event-ID": "7"}), event)
    for _ in range(2):
        talk.answer(talk.send({"id": 1, "result": {"action": "decline"}}), status=202)


@valid(("http", [HANDSHAKE]), http=True)
def a_session_that_the_server_ended_before_its_get(talk):
    work(talk)
    talk.answer(talk.send(b"", "GET"), status=404)
    talk.answer(talk.ask("ping", {})[0], status=404)


@valid(("http", [HANDSHAKE]), http=True)
@valid(("stdio", [HANDSHAKE]))
def a_start_in_the_middle_and_an_end_in_the_middle(talk):
    work(talk)
    del talk.records[:-1]
    talk.call("other", {}, TEXT, LOG, {"id": 9, "method": "roots/list"})
    talk.ask("tools/call", {"name": "add"})


@valid(("stdio", [STATELESS]), revision=STATELESS)
def a_host_that_neither_discovers_nor_lists(talk):
    add(talk)
    talk.call("other", {}, TEXT | {"isError": True})


@valid(("stdio", [HANDSHAKE]))
def tools_that_change_and_a_restart_with_other_code(talk):
    work(talk)
    talk.answer(None, {"method": "notifications/tools/list_changed"})
    add(talk, "five")
    list_tools(talk, "string")
    add(talk, "five")
    again = Conversation(talk.records)
    again.handshake()
    list_tools(again, "boolean")
    add(again, True)


@valid(("stdio", [HANDSHAKE]), ("stdio", [HANDSHAKE]))
def two_servers_in_one_file(talk):
    work(talk)
    other = Conversation(talk.records, server="other")
    other.handshake()
    add(other, "five")


@valid(("stdio", [HANDSHAKE]))
def a_slow_tool_that_outlasts_the_host(talk):
    work(talk)
    talk.ask("tools/call", {"name": "add"})
    list_tools(talk)
    talk.add(Closed, pause=600, end=End.ABANDONED)
    talk.add(Shutdown, pause=5, outlived_stdin=True)


@valid(("stdio", [STATELESS]), revision=STATELESS)
def a_subscription_that_ends_with_stdin(talk):
    work(talk)
    wanted = {"notifications": {"toolsListChanged": True}}
    call, identifier = talk.ask("subscriptions/listen", wanted)
    named = {"_meta": {PREFIX + "subscriptionId": identifier}}
    talk.answer(call, {"method": "notifications/subscriptions/acknowledged", "params": wanted | named})
    talk.add(Closed, end=End.ABANDONED)
    talk.answer(call, {"id": identifier, "error": {"code": -32603, "message": "Connection closed"}})


@valid(("http", [STATELESS]), http=True, revision=STATELESS)
def two_clients_that_get_the_same_cursor(talk):
    talk.begin()
    other = Conversation(talk.records, http=True, revision=STATELESS)
    other.headers["User-Agent"] = "another copy"
    for each in (other, talk):
        each.request("tools/list", {}, {"tools": [], "nextCursor": "two"})
        each.request("tools/list", {"cursor": "two"}, {"tools": [{"name": "add", "inputSchema": {"type": "object"}}]})


def report_on_a_task(talk, *values):
    """In a session that declares tasks."""
    task = {"taskId": str(uuid4()), "status": "working", "ttl": None}
    task |= {"createdAt": "2026-01-01T00:00:00Z", "lastUpdatedAt": "2026-01-01T00:00:00Z"}
    talk.request("tools/call", {"name": "slow", "task": {}}, {"task": task}, progressToken="t")
    for value in values:
        params = {"progressToken": "t", "progress": value}
        params["_meta"] = {PREFIX + "related-task": {"taskId": task["taskId"]}}
        talk.answer(None, {"method": "notifications/progress", "params": params})


@valid(("stdio", [HANDSHAKE]))
def a_restart_with_more_capabilities(talk):
    work(talk)
    again = Conversation(talk.records)
    again.server_capabilities = TASKS | {"resources": {}}
    again.handshake()
    again.call("embed", {}, {"content": [{"type": "resource", "resource": {"uri": "test://a", "text": "a"}}]})
    report_on_a_task(again, 1, 2)


@faulty("progress/increases")
def a_task_whose_progress_falls(talk):
    talk.server_capabilities = TASKS
    work(talk)
    report_on_a_task(talk, 2, 1)


@faulty("client/cancellation/own-requests")
def a_cancellation_whose_long_id_differs_at_its_end(talk):
    work(talk)
    talk.send({"id": "a" * 100, "method": "tools/call", "params": {"name": "add"}})
    talk.notify("notifications/cancelled", requestId="a" * 99 + "b")


@faulty("sessions/get", http=True)
def a_get_that_gets_404_in_a_session_that_goes_on(talk):
    work(talk)
    talk.answer(talk.send(b"", "GET"), status=404)
    add(talk)


@faulty("tools/results-fit-schema")
@faulty("tools/results-fit-schema", http=True, revision=STATELESS)
def a_result_that_breaks_its_schema(talk):
    work(talk)
    add(talk, "five")


@faulty("stdio/only-messages")
def a_banner_before_a_fallback(talk):
    talk.add(Received, parts=(b"Listening\n",))
    probe(talk)()
    work(talk)


@faulty("errors/requests-answered")
def a_request_that_is_passed_over(talk):
    work(talk)
    talk.ask("ping", {})
    list_tools(talk)
    talk.add(Closed, pause=60, end=End.ABANDONED)


@faulty("errors/requests-answered")
def a_crash(talk):
    work(talk)
    talk.ask("tools/call", {"name": "add"})
    talk.add(Closed, end=End.DIED, detail="the server exited with status 1")


@faulty("http/stream-ends", http=True)
def a_stream_that_stays_open(talk):
    work(talk)
    call, identifier = talk.ask("ping", {})
    talk.stream(call, b'data: {"jsonrpc":"2.0","id":%d,"result":{}}' % identifier)
    talk.add(Ended, pause=60, call=call, end=End.ABANDONED)


@faulty("messages/envelope", http=True)
def a_fault_in_a_session_that_began_earlier(talk):
    talk.headers |= {"Mcp-Session-Id": "earlier", "MCP-Protocol-Version": HANDSHAKE}
    call, identifier = talk.ask("ping", {})
    talk.answer(call, {"jsonrpc": "1.0", "id": identifier, "result": {}})


@faulty("setup/recording")
def a_server_that_never_answers(talk):
    talk.ask("initialize", {"protocolVersion": HANDSHAKE, "capabilities": {}, "clientInfo": talk.client})
    talk.add(Closed, end=End.DIED, detail="the server exited with status 1")


def refuse(talk, method="tools/list", status=400):
    """As servers do, before they read the message."""
    error = {"code": -32020 if talk.revision == STATELESS else -32000, "message": "Bad Request"}
    call, identifier = talk.ask(method, {})
    talk.answer(call, {"id": identifier if talk.revision == STATELESS else None, "error": error}, status=status)


@faulty("client/sessions/id", http=True)
def no_session_id(talk):
    work(talk)
    del talk.headers["Mcp-Session-Id"]
    talk.connect()
    refuse(talk)
    talk.answer(talk.send(b"", "GET"), status=400)


@faulty("client/sessions/id", http=True)
def another_session_id(talk):
    talk.initialize("the-right-one")
    talk.headers["Mcp-Session-Id"] = "THE-RIGHT-ONE"
    talk.answer(talk.send({"method": "notifications/initialized"}), status=404)
    refuse(talk, status=404)


@faulty("client/http/negotiated-version", http=True)
def another_version(talk):
    work(talk)
    talk.headers["MCP-Protocol-Version"] = STATELESS
    refuse(talk)


@faulty("client/http/accept", http=True)
@faulty("client/http/accept", http=True, revision=STATELESS)
def a_wrong_accept_header(talk):
    work(talk)
    talk.headers["Accept"] = "application/json"
    talk.answer(talk.ask("tools/list", {})[0], status=406)


@faulty("client/http/accept", http=True)
def an_accept_header_that_refuses_streams(talk):
    work(talk)
    talk.headers["Accept"] = "application/json, text/event-stream;q=0"
    talk.answer(talk.ask("tools/list", {})[0], status=406)


@faulty("client/handshake/first")
def no_handshake(talk):
    list_tools(talk)
    talk.call("add", {}, TEXT | {"isError": True}, LOG)


@faulty("client/handshake/first", http=True)
def no_handshake_at_a_server_that_insists(talk):
    work(Conversation(talk.records, http=True, client="another"))
    refuse(talk)


@faulty("client/handshake/initialized")
def no_initialized(talk):
    talk.initialize()
    list_tools(talk)


@faulty("client/messages/request-ids")
@faulty("client/messages/request-ids", http=True)
def one_id_for_all(talk):
    talk.next_id = lambda: 1
    work(talk)


@faulty("client/stdio/only-messages")
def a_log_on_stdin(talk):
    work(talk)
    talk.answer(talk.send(b"calling"), {"id": None, "error": {"code": -32700, "message": "Parse error"}})


def judged(folder, case, options):
    talk = Conversation(**options)
    case(talk)
    results, entries = judge_recording(talk.save(folder))
    return (
        {each.id: each.message for each in results if each.outcome in FINDINGS and not each.explained_by},
        results,
        entries,
    )


@pytest.mark.parametrize(("case", "options", "servers"), VALID)
def test_valid_traffic_has_no_finding(tmp_path, case, options, servers):
    found, results, entries = judged(tmp_path, case, options)
    assert found == {}
    assert [(entry.transport, entry.revisions) for entry in entries if entry.role == "server"] == servers
    assert {result.server for result in results if result.outcome == "passed"} == {entry.name for entry in entries}


@pytest.mark.parametrize(("case", "options", "check"), FAULTY)
def test_a_fault_is_put_on_its_party_alone(tmp_path, case, options, check):
    found, results, _ = judged(tmp_path, case, options)
    assert check in found
    assert {name.startswith("client/") for name in found} == {check.startswith("client/")}
    assert "my private note" not in repr(results)


def test_a_recording_is_never_a_full_pass(suite, folder):
    work(talk := Conversation())
    talk.call("add", {}, {"content": [{"type": "text", "text": "cannot add my private note"}], "isError": True})
    done = suite(f"--mcp-traffic={talk.save(folder)}")
    assert done.status == 0, done.output
    assert "my private note" not in done.everything_written
    assert "Nothing fails in the recording" in done.output
    assert [(entry["name"], entry["role"]) for entry in done.report["servers"]] == [
        ("shop", "server"),
        ("host", "client"),
    ]
    assert done.outcomes["tools/results-fit-schema", HANDSHAKE] == "passed"
    assert done.outcomes["errors/unknown-method", HANDSHAKE] == "untested"
    badge = json.loads((folder / "out/badge.json").read_bytes())
    assert (badge["color"], badge["message"].split(",")[0]) == ("lightgrey", "recording only")


def test_show_prints_the_conversation_in_order_and_as_text(tmp_path, capsys):
    work(talk := Conversation())
    talk.add(Logged, body=b"\x1b[2Jcleared\n")
    assert main(["show", str(talk.save(tmp_path))]) == 0
    heading, *lines = capsys.readouterr().out.splitlines()
    assert heading.startswith("== host -> shop, stdio, 2025-11-25, 7 messages")
    assert [line[11:].partition(":")[0] for line in lines[2:]] == [
        "-> notifications/initialized",
        "-> tools/list #2",
        "<- result #2 of tools/list, 1 ms",
        "-> tools/call add #3",
        "<- result #3 of tools/call add, 1 ms",
        "   stderr",
    ]
    assert lines[-1].endswith(r"\x1b[2Jcleared")
