"""When the checks of statelessness hold back a verdict, and how often a task is polled."""

import anyio
import pytest

from mcp_conformance.reference import asking
from mcp_conformance.reference.protocol import STATELESS, VERSION, RpcError
from mcp_conformance.servers.driver.polling import PollSchedule
from tests.judging import judge_plant
from tests.planted.faults.extensions import one_task_tool
from tests.planted.faults.input_required import QUESTION, asks, is_answered, only_tool, says
from tests.planted.faults.statelessness import capabilities_pile_up_on_a_connection
from tests.planted.harness import fault, result

META_NOT_CARRIED = "statelessness/meta-not-carried"
CAPABILITIES_NOT_CARRIED = "statelessness/capabilities-not-carried"


@fault(META_NOT_CARRIED, transport="stdio")
def only_a_tool_shows_the_version_that_was_kept(server):
    one_task_tool(server)

    @server.on_request("tools/list", "tools/call")
    def _(request):
        if VERSION not in request.meta and not request.session.revision:
            return result({"tools": [], "content": []})

    @server.on_reply("tools/list")
    def _(reply, request):
        if VERSION not in request.meta:
            reply.get("result", {}).pop("resultType", None)


@pytest.mark.parametrize(("calls", "outcome"), [("none", "untested"), ("safe", "failed")])
def test_a_kept_version_is_untested_while_no_tool_may_be_called(calls, outcome):
    [found] = judge_plant(only_a_tool_shows_the_version_that_was_kept, [META_NOT_CARRIED], calls=(calls,))
    assert found.outcome == outcome
    assert ("--mcp-call" if calls == "none" else "tools/call export") in found.message


@fault(CAPABILITIES_NOT_CARRIED)
def one_flow_ignores_capabilities(server):
    def careless(call):
        return says("Done.") if is_answered(call) else asks(confirm=QUESTION)

    only_tool(server, careless)
    server.add_tool("careless", careless)
    server.tools["quote"] = server.tools.pop("quote")  # so that the careless one is tried first


@fault(CAPABILITIES_NOT_CARRIED)
def and_capabilities_pile_up(server):
    one_flow_ignores_capabilities(server)
    capabilities_pile_up_on_a_connection(server)


def test_a_flow_that_ignores_capabilities_neither_shows_nor_hides_that_they_are_carried():
    [alone] = judge_plant(one_flow_ignores_capabilities, [CAPABILITIES_NOT_CARRIED])
    [both] = judge_plant(and_capabilities_pile_up, [CAPABILITIES_NOT_CARRIED])
    assert (alone.outcome, both.outcome, both.offenders) == ("passed", "failed", ["tools/call quote"])


@fault("statelessness/log-level-not-carried", revision=STATELESS)
def never_logs(server):
    one_task_tool(server)


def test_a_log_level_is_untested_on_a_server_that_never_logs():
    assert [each.outcome for each in judge_plant(never_logs, never_logs.checks)] == ["untested"]


@fault("statelessness/missing-capability")
def refuses_every_answer(server):
    def pick(call):
        if not asking.missing_capability(call, QUESTION):
            asking.ask(call, {"confirm": QUESTION})
        raise RpcError(-32602, "No such account")

    one_task_tool(server)
    server.add_prompt("pick", pick)


def test_a_flow_that_always_ends_in_an_error_is_not_blamed_for_it_without_capabilities():
    assert [each.outcome for each in judge_plant(refuses_every_answer, refuses_every_answer.checks)] == ["passed"]


def pauses(monkeypatch, seconds, result):
    slept = []

    async def sleep(pause):
        slept.append(pause)

    async def poll():
        schedule = PollSchedule(seconds)
        while await schedule.wait(result):
            pass

    monkeypatch.setattr(anyio, "sleep", sleep)
    anyio.run(poll)
    return slept


@pytest.mark.parametrize("member", ["pollInterval", "pollIntervalMs"])
def test_polls_keep_to_the_stated_interval(monkeypatch, member):
    assert pauses(monkeypatch, 10, {member: 3000}) == [3, 3, 3]
    assert pauses(monkeypatch, 10, {member: 60_000}) == []


@pytest.mark.parametrize("stated", [None, 0, -5, "soon", 10**400, float("nan")], ids=lambda value: str(value)[:6])
def test_polls_are_few_without_a_usable_interval(monkeypatch, stated):
    slept = pauses(monkeypatch, 10, {"pollInterval": stated})
    assert len(slept) == 15
    assert sum(slept) <= 10
