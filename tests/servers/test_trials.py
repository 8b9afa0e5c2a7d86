"""What is tried, what is said of the rest, and which request the other checks repeat."""

import time

import pytest

from mcp_conformance.checks.check import CheckResult
from mcp_conformance.reports.model import Outcome
from mcp_conformance.rules.server.migration import migration_note
from mcp_conformance.servers.active import ActiveCheck
from mcp_conformance.servers.finders import trials
from mcp_conformance.servers.finders.working import named_requests
from mcp_conformance.spec.revisions import HANDSHAKE, REVISIONS, STATELESS
from tests.judging import TRIALS, judge, target_for
from tests.planted.harness import error, serve

DONE = {"content": [{"type": "text", "text": "Done."}]}


class ToolSample(ActiveCheck):
    async def run(self, context):
        return CheckResult(Outcome.PASSED, (await context.once(named_requests))[0]["name"])


def look(install, read, speaks=STATELESS):
    """What `read` makes of a run that has tried everything once."""
    seen = []
    with serve(install, "http", speaks=speaks) as url:
        judge(target_for(url), [TRIALS], traffic_sources=[], inspect=lambda run: seen.append(read(run)))
    return seen[0]


def test_the_sample_is_the_first_small_tool_that_cannot_write_however_slow():
    def install(server):
        server.tools.clear()
        server.add_tool("writing", annotations=None)
        server.add_tool("large", {"content": [{"type": "text", "text": "a" * 70_000}]})
        server.add_tool("slow", lambda call: time.sleep(0.6) or DONE)
        server.add_tool("quick")

    with serve(install, "http", speaks=STATELESS) as url:
        [result] = judge(target_for(url), [ToolSample(id="sample", title="")], traffic_sources=[], calls=("all",))
    assert result.message == "slow"


def test_what_is_not_read_is_stated(monkeypatch):
    def install(server):
        server.tools.clear()
        server.prompts.clear()
        server.resources.clear()
        server.add_resource("test://archive", size=10**10)
        for number in range(7):
            server.add_prompt(f"p{number}")

    monkeypatch.setattr(trials, "MAX_OTHERS", 5)
    notes = look(install, lambda run: sorted(run.contexts[STATELESS[0]].notes))
    assert [note.partition(";")[0] for note in notes] == [
        "1 of 1 resources were not read: their size is over 5 MB.",
        "Only 5 of 7 prompts were sampled",
    ]


@pytest.mark.parametrize("speaks", [HANDSHAKE, REVISIONS], ids=["handshake", "both"])
def test_only_a_server_without_the_stateless_era_is_told_what_it_relies_on(speaks):
    note = look(None, lambda run: migration_note(run.endpoint.recording), speaks)
    expected = ["does not speak 2026-07-28", "session ids", "elicitation/create", "resources/subscribe"]
    assert [part for part in expected if part in note] == (expected if speaks == HANDSHAKE else [])


def test_a_search_that_finds_nothing_is_not_made_again_for_each_check():
    calls = []

    def install(server):
        server.tools.clear()
        server.add_tool("save", lambda call: calls.append(call) or DONE, annotations=None)

    checks = ["extensions/tasks-required", "extensions/tasks-cancel", "extensions/tasks-any-connection"]
    with serve(install, "http", speaks=STATELESS) as url:
        results = judge(target_for(url), checks, traffic_sources=[], calls=("all",))
    assert [result.outcome for result in results] == [Outcome.UNTESTED] * 3
    assert len(calls) == 2  # its trial, and one try for a task


def test_a_refused_progress_token_is_not_sent_again_to_a_tool_that_may_write():
    tokens = []

    def install(server):
        server.tools.clear()
        server.add_tool("save", lambda call: call.progress(1, 1) or DONE, annotations=None)

        @server.on_reply("tools/call")
        def _(reply, request):
            tokens.append(request.meta.get("progressToken"))
            return error(-32603) if tokens[-1] == "0042" else None

    with serve(install, "http", speaks=STATELESS) as url:
        [result] = judge(target_for(url), ["progress/token-values"], traffic_sources=[], calls=("all",))
    assert result.outcome in (Outcome.FAILED, Outcome.WARNED)
    assert "a string of digits" in result.message
    assert tokens.count("0042") == 1
