import pytest

from mcp_conformance.reference.protocol import VERSION
from tests.planted.harness import serve
from tests.reference.wire import connect, events, initialize, request, stateless

ROUTE = stateless(
    "tools/call", name="route", arguments={"region": "é", "priority": 42, "verbose": True, "options": {"tenant": "t"}}
)
ROUTE_HEADERS = {
    "mcp-param-region": "=?base64?w6k=?=",
    "mcp-param-priority": "42.0",
    "mcp-param-verbose": "true",
    "mcp-param-tenant": "t",
}


def test_matching_headers_are_accepted(http):
    assert http.result(ROUTE, ROUTE_HEADERS)["content"][0]["text"] == "Routed to é."


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("mcp-protocol-version", None),
        ("mcp-protocol-version", "2025-11-25"),
        ("mcp-method", "TOOLS/CALL"),
        ("mcp-name", None),
        ("mcp-param-region", "=?base64?w6k?="),
        ("mcp-param-region", b"\xe9"),
        ("mcp-param-priority", "43"),
        ("mcp-param-verbose", "True"),
        ("mcp-param-tenant", None),
    ],
)
def test_other_headers_are_refused(http, name, value):
    assert http.code(ROUTE, ROUTE_HEADERS | {name: value}) == (400, -32020)


def test_statuses(http):
    assert http.code(stateless("ping")) == (404, -32601)
    assert http.code(stateless("tools/list", meta={VERSION: "1999-01-01"})) == (400, -32022)
    assert http.code(request("tools/list")) == (400, -32600)
    for name, value, status in [
        ("origin", "http://localhost.invalid", 403),
        ("host", "other.invalid", 403),
        ("accept", "text/html", 406),
        ("content-type", "text/plain", 415),
        ("content-type", "Application/JSON; charset=utf-8", 200),
    ]:
        assert http.send(stateless("tools/list"), {name: value}).status_code == status
    assert http.send(None, {"mcp-protocol-version": "2026-07-28"}, "GET").status_code == 405


def test_a_session_ends_with_delete(http):
    http.open_session()
    assert http.code(request("ping"), {"mcp-protocol-version": "1999-01-01"}) == (400, -32600)
    assert http.send(None, method="DELETE").status_code == 200
    assert http.send(request("ping")).status_code == 404


@pytest.mark.parametrize(("revision", "primed"), [("2025-11-25", True), ("2025-06-18", False)])
def test_only_one_revision_primes_streams(http, revision, primed):
    http.open_session(revision)
    response = http.send(request("tools/call", name="test_tool_with_logging"))
    assert ("data: \n" in response.text) == primed
    assert response.headers["x-accel-buffering"] == "no"


def test_a_dropped_stream_is_resumed(http):
    http.open_session()
    dropped = http.send(request("tools/call", name="test_reconnection"))
    assert list(events(dropped)) == []
    [reply] = events(http.send(None, {"last-event-id": dropped.text.split()[1]}, "GET"))
    assert reply["id"] == 1


def test_updates_reach_the_get_stream(http):
    http.open_session()
    http.result(request("resources/subscribe", uri="test://watched-resource"))
    with http.stream(None, method="GET") as response:
        http.result(request("tools/call", 2, name="test_trigger_resource_change"))
        assert next(events(response))["params"] == {"uri": "test://watched-resource"}


def test_the_handshake_era_asks_by_request(http):
    http.open_session(elicitation={"url": {}})
    with http.stream(request("tools/call", name="show_terms")) as response:
        messages = events(response)
        asked = next(messages)
        assert asked["params"]["elicitationId"]
        assert http.send({"jsonrpc": "2.0", "id": asked["id"], "result": {"action": "accept"}}).status_code == 202
        assert "accept" in next(messages)["result"]["content"][0]["text"]


def test_the_old_transport_answers_on_its_stream():
    with connect(serve(None, "sse")) as http, http.stream(None, method="GET") as response:
        data = (line[6:] for line in response.iter_lines() if line.startswith("data: "))
        http.url = response.url.join(next(data))
        assert http.send(initialize("2024-11-05")).status_code == 202
        assert '"protocolVersion":"2024-11-05"' in next(data)
