"""A limit changes no finding, whatever its status, code and words. These limits count requests, and need no clock."""

import itertools
import json
from functools import cache

import pytest

from mcp_conformance.reports.model import PROBLEMS, Outcome
from mcp_conformance.servers.driver.endpoint import Endpoint
from tests.judging import TRIALS, checks_of, findings, judge, target_for
from tests.planted.faults.input_required import QUESTION, asks, only_tool
from tests.planted.harness import Response, error, result, serve

REAL_ERROR = "The disk is full"
CHECKS = [*checks_of("prompts"), "tools/listed-usable", "errors/unknown-method", "setup/testable"]


@pytest.fixture(autouse=True)
def one_request_at_a_time(monkeypatch):
    """So that the same requests are refused in every run."""
    monkeypatch.setattr(Endpoint, "concurrency", 1)


def tool_error(text):
    return {"content": [{"type": "text", "text": text}], "isError": True}


def new_words():
    return ("Wait " + "".join(letters) for letters in itertools.product("abcdefgh", repeat=4))


def limiter(served, refused):
    """Tells for each request whether it is refused."""
    turns = itertools.cycle([False] * served + [True] * refused)
    return lambda: next(turns)


def by_code(code, words):
    def install(server):
        is_refused = limiter(12, 5)
        server.on_request()(lambda request: error(code, next(words)) if "id" in request and is_refused() else None)

    return install


def by_status(status, words):
    def install(server):
        is_refused = limiter(12, 5)

        @server.on_http_request()
        def _(http):
            if b'"id"' in http.body and is_refused():
                return Response(status, {}, next(words).encode())

    return install


def by_tool_result(words):
    def install(server):
        is_refused = limiter(20, 3)
        server.on_request("tools/call")(lambda: result(tool_error(next(words))) if is_refused() else None)

    return install


LIMITS = {
    "invalid params": lambda: by_code(-32602, itertools.repeat("Slow down")),
    "invalid params in new words": lambda: by_code(-32602, new_words()),
    "server error in new words": lambda: by_code(-32000, new_words()),
    "400 in new words": lambda: by_status(400, new_words()),
    "isError in new words": lambda: by_tool_result(new_words()),
    "isError in the words of a real error": lambda: by_tool_result(itertools.repeat(REAL_ERROR)),
}


def outcomes(limit, revision):
    def install(server):
        server.tools.clear()
        for number in range(22):
            server.add_tool(f"works{number}")
        server.add_tool("broken", tool_error(REAL_ERROR))
        if limit:
            limit(server)

    with serve(install, "http", speaks=(revision,)) as url:
        results = judge(target_for(url), CHECKS, traffic_sources=[TRIALS])
    return {each.id: (each.outcome, each.offenders) for each in results if each.outcome in (*PROBLEMS, Outcome.PASSED)}


unlimited = cache(outcomes)


@pytest.mark.parametrize("revision", [pytest.param("2025-11-25", marks=pytest.mark.slow), "2026-07-28"])
@pytest.mark.parametrize("name", LIMITS)
def test_a_limit_hides_no_finding_and_adds_none(name, revision):
    expected = unlimited(None, revision)
    assert expected["tools/listed-usable"][0] is Outcome.WARNED
    assert outcomes(LIMITS[name](), revision) == expected


def test_a_flow_goes_on_after_one_of_its_later_rounds_is_refused():
    def endless_flow_that_sheds_one_round(server):
        refusals = [error(-32000, "Busy")]
        only_tool(server, lambda call: asks(**{"b" if '"a"' in json.dumps(call.params) else "a": QUESTION}))
        server.on_request()(lambda request: refusals.pop() if refusals and "inputResponses" in request.params else None)

    with serve(endless_flow_that_sheds_one_round, "http", speaks=("2026-07-28",)) as url:
        [found] = judge(target_for(url), ["input-required/retry-completes"])
    assert found.outcome is Outcome.WARNED


@pytest.mark.parametrize(("method", "turn"), [("server/discover", 0), ("initialize", 1), ("tools/list", 0)])
def test_a_refusal_before_any_control_exists_is_not_held_against_the_server(method, turn):
    def refuses_once(server):
        turns = itertools.count()
        server.on_request(method)(lambda: error(-32000, "Later") if next(turns) == turn else None)

    with serve(refuses_once, "http", speaks=("2025-11-25", "2026-07-28")) as url:
        checks = ["handshake/discover", "isolation/several-clients", "setup/testable"]
        assert findings(judge(target_for(url), checks, traffic_sources=[])) == []


def test_no_finding_rests_on_a_request_that_a_limit_refused_twice():
    def limits_lists_and_large_bodies(server):
        lists = itertools.count()

        @server.on_http_request()
        def _(http):
            if len(http.body) > 100_000 or (b"tools/list" in http.body and next(lists) < 2):
                return Response(403, {}, b"Over quota")

    with serve(limits_lists_and_large_bodies, "http", speaks=("2025-11-25",)) as url:
        [found] = judge(target_for(url), ["network/large-body"], traffic_sources=[])
    assert found.outcome is Outcome.UNTESTED
    assert "HTTP 403" in found.message


def test_a_backend_that_is_down_is_not_a_wrong_code_for_a_missing_resource():
    def database_is_down(server):
        server.on_request("resources/read")(lambda: error(-32603))

    with serve(database_is_down, "http", speaks=("2026-07-28",)) as url:
        [found] = judge(target_for(url), ["resources/not-found"])
    assert found.outcome is Outcome.UNTESTED


def test_a_session_that_ends_before_the_answer_to_a_question_is_not_the_tools_fault():
    def expires_at_the_first_answer(server):
        expired = []

        @server.on_http_request()
        def _(http):
            if b'"result"' in http.body and not expired:
                expired.append(http.headers["mcp-session-id"])
            return Response(404) if http.headers.get("mcp-session-id") in expired else None

    with serve(expires_at_the_first_answer, "http", speaks=("2025-11-25",)) as url:
        checks = ["tools/calls-finish", "errors/requests-answered"]
        assert findings(judge(target_for(url), checks, traffic_sources=[TRIALS])) == []
