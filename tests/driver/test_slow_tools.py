"""No clause limits the time that a tool takes, unless the client has declined its question."""

import itertools

from mcp_conformance.reference import asking
from mcp_conformance.reports.model import Outcome
from tests.judging import judge, target_for
from tests.planted.faults.input_required import QUESTION, only_tool, says
from tests.planted.harness import DROP, serve


def asks_in_its_first_call_and_is_slow_later(server):
    only_tool(server, lambda call: says(str(asking.ask(call, {"confirm": QUESTION}))))
    calls = itertools.count()
    server.on_request("tools/call")(lambda request: DROP if next(calls) else None)


def test_a_call_that_asked_nothing_is_not_blamed_for_ignoring_the_answer():
    with serve(asks_in_its_first_call_and_is_slow_later, "http", speaks=("2025-11-25",)) as url:
        [result] = judge(target_for(url), ["client-features/client-error"], reply_timeout=2)
    assert result.outcome is Outcome.UNTESTED, result.message
