import json

import httpx
import pytest

from mcp_conformance.reference.protocol import STATELESS, VERSION
from tests.planted import harness
from tests.planted.harness import (
    DROP,
    HANG,
    Response,
    error,
    fault,
    keep_open,
    notification,
    result,
    serve,
    valid_variant,
)
from tests.reference.wire import connect, events, request, run, stateless

LIST = stateless("tools/list")


@fault("any/check")
def changes_messages(server):
    server.add_tool("short", inputSchema={"type": "object", "properties": {"word": {"maxLength": 1}}})
    server.on_request("prompts/list")(lambda: result({"prompts": []}))
    server.on_request("resources/list")(lambda: DROP)
    server.on_reply("server/discover")(lambda: error(-32601))
    server.on_result("tools/list")(lambda page: page["tools"][0].update(name="renamed"))
    server.on_listed("add")(lambda: DROP)
    server.on_send("notifications/progress")(lambda message: message["params"].update(progress=0))

    @server.on_request("tools/call")
    def _(request):
        request.meta[VERSION] = STATELESS
        if request.name == "alias":
            request.params["name"] = "test_simple_text"
            request.emit(notification("before", {}))
            request.emit_after(notification("after", {}))


def test_message_hooks():
    with connect(serve(changes_messages)) as http, connect(serve()) as untouched:
        assert http.result(stateless("prompts/list"))["prompts"] == []
        assert http.send(stateless("resources/list")).text == ""
        assert http.code(stateless("server/discover")) == (404, -32601)
        assert [tool["name"] for tool in http.result(LIST)["tools"][:2]] == ["renamed", "echo"]
        assert [tool["name"] for tool in untouched.result(LIST)["tools"][:2]] == ["test_simple_text", "add"]
        assert http.result(stateless("tools/call", name="short", arguments={"word": "long"}))["isError"]
        progress = stateless("tools/call", name="test_tool_with_progress", meta={"progressToken": 1})
        assert [message["params"]["progress"] for message in list(events(http.send(progress)))[:3]] == [0, 0, 0]
        before, reply, after = events(http.send(stateless("tools/call", name="alias", meta={VERSION: "1999-01-01"})))
        assert (before["method"], "result" in reply, after["method"]) == ("before", True, "after")


@valid_variant()
def changes_http(server):
    server.always_stream = True
    server.on_bytes()(lambda data: data.replace(b"\n", b"\r\n"))

    @server.on_http_request()
    def _(http):
        http.headers.pop("origin", None)
        if "x-crash" in http.headers:
            server.crash()
        return {"PUT": Response(418), "PATCH": HANG}.get(http.method)

    @server.on_http_response()
    def _(response, http):
        response.headers["x-method"] = http.message["method"]
        if "x-open" in http.headers:
            keep_open(response)


def test_http_hooks():
    with connect(serve(changes_http)) as http:
        response = http.send(LIST, {"origin": "http://other.invalid"})
        assert (response.headers["x-method"], response.text[-4:]) == ("tools/list", "\r\n\r\n")
        assert http.send(None, method="PUT").status_code == 418
        http.client.timeout = 0.1
        for headers, method in [({"x-open": "1"}, "POST"), ({}, "PATCH")]:
            with pytest.raises(httpx.ReadTimeout):
                http.send(LIST, headers, method)
        http.client.timeout = 30
        with pytest.raises((httpx.RemoteProtocolError, httpx.ReadError)):
            http.send(LIST, {"x-crash": "1"})
        with pytest.raises(httpx.ConnectError):
            http.send(LIST)


@fault("any/check", transport="stdio")
def changes_stdio(server):
    server.on_start()(lambda: server.write(b"banner\n"))
    server.on_line()(lambda line: line.replace(b"pong", b"ping"))
    server.on_bytes()(lambda data: b">" + data)
    server.on_eof()(lambda: server.crash(3))

    @server.on_result("ping")
    def _(result, request):
        result["count"] = request.connection_state["count"] = request.connection_state.get("count", 0) + 1


def test_stdio_hooks_work_from_any_folder(tmp_path):
    with serve(changes_stdio) as command:
        process = run(command, request("pong"), request("pong", 2), cwd=tmp_path)
    banner, _, second = process.stdout.splitlines()
    assert (banner, json.loads(second[1:])["result"], process.returncode) == (b"banner", {"count": 2}, 3)


@fault("any/check")
def broken(server):
    server.on_reply()(lambda reply: reply["no such key"])


def test_a_broken_plant_is_reported():
    with pytest.raises(RuntimeError, match="no such key"), connect(serve(broken)) as http:
        http.send(LIST)
    with pytest.raises(RuntimeError, match="no such key"), serve(broken, "stdio") as command:
        run(command, LIST)


def test_a_stdio_plant_imports_no_more_than_it_needs():
    plant = harness.plants_of("tests.planted.faults.errors")[0]
    assert plant in harness.FAULTS
    assert broken not in harness.FAULTS
    with serve(plant, "stdio") as (python, *arguments):
        imports = run([python, "-X", "importtime", *arguments]).stderr
    assert b"planted.hooks" in imports
    assert b" pytest" not in imports
    assert b"http.server" not in imports
