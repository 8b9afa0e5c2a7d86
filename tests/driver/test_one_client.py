"""A server that serves one client at a time, or one in its life, is still judged."""

import itertools

import pytest

from mcp_conformance.reports.model import Outcome
from tests.judging import findings, judge, judge_plant, target_for
from tests.planted.harness import Response, plants_of, serve, valid_variant

SESSIONS = "2025-11-25"
# The first needs a connection of its own, and the others the main one after it.
CHECKS = ["client-features/no-capabilities", "errors/unknown-method", "prompts/unknown-prompt", "setup/testable"]


def is_initialize(http):
    return b'"initialize"' in http.body


def refuses_a_second_session(server):
    server.on_http_request()(lambda http: Response(409) if is_initialize(http) and server.sessions else None)


def ends_the_earlier_session(server):
    @server.on_http_request()
    def _(http):
        for session in list(server.sessions) if is_initialize(http) else ():
            server.end(session)


@pytest.mark.parametrize("install", [refuses_a_second_session, ends_the_earlier_session])
def test_the_suite_holds_one_session_at_a_time(install):
    with serve(install, "http", speaks=(SESSIONS,)) as url:
        results = judge(target_for(url), CHECKS, traffic_sources=[])
    assert {each.id: each.outcome for each in results} == dict.fromkeys(CHECKS, Outcome.PASSED)


@valid_variant(revision=SESSIONS, speaks=(SESSIONS,), launched=True)
def one_session_in_its_life(server):
    openings = itertools.count()
    server.on_http_request()(lambda http: Response(409) if is_initialize(http) and next(openings) else None)


@valid_variant(revision="2024-11-05", speaks=("2024-11-05",), transport="sse", launched=True)
def one_stream_in_its_life(server):
    streams = itertools.count()
    server.on_http_request()(lambda http: Response(409) if http.method == "GET" and next(streams) else None)


@pytest.mark.parametrize("plant", plants_of(__name__), ids=lambda plant: plant.name)
def test_a_launched_server_is_restarted_for_the_next_client(plant):
    results = judge_plant(plant, CHECKS, traffic_sources=[])
    assert findings(results) == []
    assert {each.id for each in results if each.outcome is Outcome.PASSED} >= set(CHECKS[1:])
