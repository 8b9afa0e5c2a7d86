"""A call that may write is not sent again to confirm a miss, and a tool may refuse one that is repeated."""

import itertools
import time

import pytest

from mcp_conformance.reports.model import Outcome
from tests.judging import judge, target_for
from tests.planted.faults import isolation
from tests.planted.faults.isolation import text
from tests.planted.harness import serve

STATELESS, SESSIONS = "2026-07-28", "2025-11-25"
FORM = {"type": "object", "properties": {"count": {"type": "integer"}}, "required": ["count"]}
QUESTION = {"method": "elicitation/create", "params": {"message": "How many?", "requestedSchema": FORM}}
ASKS = {"resultType": "input_required", "inputRequests": {"count": QUESTION}}


def run(install, check, revision=SESSIONS):
    """The check's result, and the tool calls, on a server whose tools are all marked as writing."""
    calls = []

    def plant(server):
        for listed in (server.tools, server.prompts, server.resources, server.templates):
            listed.clear()
        server.on_http_request()(lambda http: calls.append(http.message) if b"tools/call" in http.body else None)
        install(server)
        for name in server.tools:
            server.tool(name)["annotations"] = {"readOnlyHint": False, "destructiveHint": False}

    with serve(plant, "http", speaks=(revision,)) as url:
        [result] = judge(target_for(url), [check], traffic_sources=[], calls=("all",), reply_timeout=3)
    return result, calls


def refuses_duplicates(server):
    numbers = itertools.count()

    def save(call):
        if next(numbers):
            time.sleep(0.5)
            return text("KeyError: it exists") | {"isError": True}
        return text("Saved.")

    server.add_tool("save", save)


@pytest.mark.parametrize("check", ["cancellation/running-request", "isolation/overlapping-calls"])
def test_a_refused_call_leaves_the_check_untested(check):
    result, calls = run(refuses_duplicates, check)
    assert (result.outcome, "unconfirmed" in result.message) == (Outcome.UNTESTED, True)
    assert len(calls) == 3  # its trial, and the pair


@pytest.mark.parametrize("check", ["messages/optional-arguments", "tasks/undeclared-ignored"])
def test_a_duplicate_may_be_refused(check):
    def install(server):
        server.capabilities.pop("tasks", None)
        refuses_duplicates(server)

    assert run(install, check)[0].outcome is Outcome.PASSED


def test_the_answer_of_another_client_only_warns():
    result, calls = run(isolation.arguments_are_kept_in_a_global, "isolation/own-answers", STATELESS)
    assert (result.outcome, "unconfirmed" in result.message) == (Outcome.WARNED, True)
    assert len(calls) == 5  # its trial, and a pair in each of two rounds


def test_harm_from_a_departure_is_confirmed_with_a_request_that_only_reads():
    def install(server):
        isolation.only_search(server)
        isolation.delete_ends_every_session(server)

    result, calls = run(install, "isolation/leaving")
    assert (result.outcome, "ends its session" in result.message) == (Outcome.WARNED, True)
    assert len(calls) == 3  # its trial, and those of a client that stays and of one that leaves


def test_lost_logs_only_warn():
    def install(server):
        server.add_tool("save", lambda call: call.log("info", "Saving.") or text("Saved."))
        isolation.log_level_is_global(server)

    result, calls = run(install, "isolation/own-state")
    assert (result.outcome, "unconfirmed" in result.message) == (Outcome.WARNED, True)
    assert len(calls) == 3  # its trial, and one before and after the other client


def asks_for_a_count(server, needs_answer):
    server.add_tool("order", text("Ordered."))

    @server.on_result("tools/call")
    def _(result, request):
        return ASKS if needs_answer(request) and "inputResponses" not in request.params else None


@pytest.mark.parametrize("check", ["client-features/form-data-noticed", "input-required/unknown-action"])
def test_an_invalid_answer_is_not_compared_with_a_declined_question(check):
    result, calls = run(lambda server: asks_for_a_count(server, lambda request: True), check, STATELESS)
    assert (result.outcome, "unconfirmed" in result.message) == (Outcome.WARNED, True)
    assert "decline" not in str(calls)


def test_a_tool_that_does_without_its_question_is_left_out_of_interleavings():
    def can_ask(request):
        return "elicitation" in request.meta["io.modelcontextprotocol/clientCapabilities"]

    result, calls = run(
        lambda server: asks_for_a_count(server, can_ask), "statelessness/interleaved-metadata", STATELESS
    )
    assert result.outcome is Outcome.PASSED
    assert len(calls) <= 5  # the two rounds of its trial, and the first requests of the model
