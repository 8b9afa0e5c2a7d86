import pytest

from mcp_conformance.reference import request_state
from mcp_conformance.reference.protocol import LOG_LEVEL
from tests.reference.wire import events, request, stateless

FORMS = {"elicitation": {}}


def trip(**params):
    return stateless("tools/call", name="plan_trip", declares=FORMS, **params)


def accept(key, **content):
    return {key: {"action": "accept", "content": content}}


@pytest.mark.parametrize("method", ["tools/list", "prompts/list", "resources/list", "resources/templates/list"])
def test_every_list_is_paged(http, method):
    first = http.result(stateless(method))
    assert http.result(stateless(method, cursor=first["nextCursor"])) != first
    assert http.code(stateless(method, cursor="made-up")) == (400, -32602)


def test_bad_arguments_are_refused_as_the_revision_says(http):
    call = {"name": "add", "arguments": {"a": True, "b": 3}}
    assert http.result(stateless("tools/call", **call))["isError"]
    http.open_session("2025-06-18")
    assert http.code(request("tools/call", **call)) == (200, -32602)


@pytest.mark.parametrize(
    ("revision", "tool", "kind"),
    [
        ("2024-11-05", "test_audio_content", "text"),
        ("2025-03-26", "test_audio_content", "audio"),
        ("2025-03-26", "find_notes", "text"),
        ("2025-06-18", "find_notes", "resource_link"),
    ],
)
def test_content_fits_the_revision(http, revision, tool, kind):
    http.open_session(revision)
    assert http.result(request("tools/call", name=tool))["content"][-1]["type"] == kind


def test_logs_keep_to_the_level(http):
    *logs, _ = events(http.send(stateless("tools/call", name="test_logging_tool", meta={LOG_LEVEL: "warning"})))
    assert [log["params"]["level"] for log in logs] == ["warning", "error"]


def test_state_carries_earlier_answers(http):
    state = http.result(trip(inputResponses=accept("destination", city="Oslo")))["requestState"]
    assert list(http.result(trip(requestState=state))["inputRequests"]) == ["duration"]
    done = http.result(trip(requestState=state, inputResponses=accept("duration", nights=2)))
    assert "Oslo" in done["content"][0]["text"]


def test_state_is_bound_to_its_request_and_expires(http, monkeypatch):
    state = http.result(trip())["requestState"]
    assert http.code(trip(requestState="A" + state)) == (400, -32602)
    assert http.code(trip(requestState=state, arguments={"traveller": "other"})) == (400, -32602)
    monkeypatch.setattr(request_state, "LIFETIME_SECONDS", -5)
    assert http.code(trip(requestState=http.result(trip())["requestState"])) == (400, -32602)


def test_missing_answers_are_asked_for_again_and_malformed_ones_refused(http):
    assert http.result(trip(inputResponses=accept("destination")))["resultType"] == "input_required"
    assert http.code(trip(inputResponses=accept("destination", city=7))) == (400, -32602)


def test_an_undeclared_mode_is_not_asked_for(http):
    error = http.send(stateless("tools/call", name="show_terms", declares=FORMS)).json()["error"]
    assert (error["code"], error["data"]) == (-32021, {"requiredCapabilities": {"elicitation": {"url": {}}}})
