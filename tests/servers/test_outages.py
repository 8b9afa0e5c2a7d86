"""When an HTTP server goes down, the checks that ran beside the cause are not blamed."""

import itertools
import subprocess
import sys
from pathlib import Path

from mcp_conformance.reports.model import PROBLEMS, Outcome
from mcp_conformance.targets.target import Command, Target
from tests.judging import TRIALS, checks_of, judge, target_for
from tests.planted.harness import Response, error, serve, valid_variant
from tests.ports import free_port

CRASHING = (sys.executable, str(Path(__file__).with_name("crashing.py")))
BYSTANDERS = ["completion/complete", "messages/any-id", "prompts/list", "resources/list", "tools/list"]
CHECKS = [*BYSTANDERS[:2], "errors/unknown-method", *BYSTANDERS[2:]]


def launched(cause):
    port = free_port()
    return Target("crashing", f"http://127.0.0.1:{port}/mcp", Command((*CRASHING, str(port), cause), Path.cwd()))


def problems(results):
    return {(each.id, each.outcome) for each in results if each.outcome in PROBLEMS}


def passed(results):
    return [each.id for each in results if each.outcome is Outcome.PASSED]


def test_a_launched_server_is_restarted_and_only_the_cause_fails():
    results = judge(launched("unknown-method"), CHECKS)
    assert problems(results) == {("errors/unknown-method", Outcome.FAILED)}
    assert sorted(passed(results)) == sorted(BYSTANDERS * 2)
    assert all("the server exited with status" in each.message for each in results if each.outcome in PROBLEMS)


def test_dying_of_bad_input_is_a_warning_as_on_stdio():
    checks = ["errors/parse-error", "errors/null-id", "errors/survives-bad-input"]
    results = judge(launched("not-json"), checks, traffic_sources=[])
    assert problems(results) == {("errors/survives-bad-input", Outcome.WARNED)}
    assert passed(results) == ["errors/null-id"] * 2


def test_a_server_that_stays_down_gives_one_error_that_names_the_suspects():
    target = launched("unknown-method")
    with subprocess.Popen(target.command.argv, stderr=subprocess.PIPE) as server:
        try:
            server.stderr.readline()
            results = judge(target_for(target.url), [*CHECKS, "setup/testable"], revisions=("2026-07-28",))
        finally:
            server.kill()
    [error] = [each for each in results if each.outcome in PROBLEMS]
    assert error.outcome is Outcome.ERROR
    assert "no/such-method" in error.message


@valid_variant()
def unknown_method_wrecks_its_session(server):
    wrecked = set()

    @server.on_http_request()
    def _(http):
        session = http.headers.get("mcp-session-id")
        if b'"no/such-method"' in http.body:
            wrecked.add(session)
        return Response(500) if session in wrecked else None


def test_a_wrecked_session_is_replaced():
    with serve(unknown_method_wrecks_its_session) as url:
        results = judge(target_for(url), CHECKS, revisions=("2025-11-25",), reply_timeout=1)
    assert problems(results) == {("errors/unknown-method", Outcome.FAILED)}
    assert passed(results) == BYSTANDERS


def test_an_old_server_that_admits_one_client_ever_gives_one_error_that_says_so():
    def first_stream_only(server):
        streams = itertools.count()
        server.on_http_request()(lambda http: Response(409) if http.method == "GET" and next(streams) else None)

    with serve(first_stream_only, "sse", speaks=("2024-11-05",)) as url:
        results = judge(target_for(url), ["client-features/no-capabilities", "setup/testable"], traffic_sources=[])
    assert problems(results) == {("setup/testable", Outcome.ERROR)}
    assert "only the first client could connect" in results[-1].message


def test_a_session_that_answers_only_with_errors_is_replaced():
    def unknown_method_breaks_its_session(server):
        @server.on_request()
        def _(request):
            if request.session_state.get("broken") and "id" in request and request.method:
                return error(-32603)
            request.session_state["broken"] = request.method == "no/such-method"

    checks = [*CHECKS, "errors/served-after-unknown-method", *checks_of("prompts"), "tools/listed-usable"]
    with serve(unknown_method_breaks_its_session, "http", speaks=("2025-11-25",)) as url:
        results = judge(target_for(url), list(dict.fromkeys(checks)), traffic_sources=[TRIALS], reply_timeout=1)
    assert problems(results) == {("errors/served-after-unknown-method", Outcome.FAILED)}
    assert set(passed(results)) >= {*BYSTANDERS, "tools/listed-usable"}
