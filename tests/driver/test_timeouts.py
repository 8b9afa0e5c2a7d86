"""The timeout and backoff policies, on a clock that the tests move."""

import json

import anyio
import pytest

from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.servers.driver.timeouts import TimeoutPolicy
from mcp_conformance.transports.backoff import Backoff
from mcp_conformance.wire.recording import Recording
from mcp_conformance.wire.records import Received, Sent

REVISION = "2025-11-25"


class Timeline:
    def __init__(self):
        self.now = 100.0
        self.policy = TimeoutPolicy(reply_timeout=10, start_timeout=60, clock=lambda: self.now)
        self._recording = Recording()
        self._connection = self._recording.open("stdio", REVISION)

    def send(self, method="prompts/list"):
        number = self._recording.next_number()
        body = json.dumps({"jsonrpc": "2.0", "id": number, "method": method}).encode()
        self.now += 0.001
        self._recording.add(Sent(connection=self._connection.number, call=number, body=body, time=self.now))
        call = self._connection.calls[-1]
        call.well_formed = True  # as after a handshake
        return call

    def answer(self, call, after):
        self.now += after
        reply = json.dumps({"jsonrpc": "2.0", "id": call.id, "result": {}}).encode() + b"\n"
        self._recording.add(Received(connection=self._connection.number, parts=(reply,)))
        self.policy.answered(call, measured=True)

    def time_out(self, *calls):
        self.now += 10
        for call in calls:
            self.policy.timed_out(call)


@pytest.fixture
def timeline():
    return Timeline()


def test_a_request_gets_the_whole_timeout(timeline):
    call = timeline.send()
    timeline.now += 9
    assert timeline.policy.time_left(call.started, 10) == pytest.approx(1)


def test_time_in_a_queue_that_the_suite_caused_does_not_count(timeline):
    *earlier, last = [timeline.send() for _ in range(8)]
    for call in earlier:
        timeline.answer(call, after=9)
    assert timeline.policy.time_left(last.started, 10) == pytest.approx(10)


def test_quick_requests_that_overtake_the_queue_do_not_use_up_its_time(timeline):
    ahead, waiting = timeline.send(), timeline.send()
    for _ in range(100):
        timeline.answer(timeline.send(), after=0.001)
    timeline.answer(ahead, after=9)
    assert timeline.policy.time_left(waiting.started, 10) == pytest.approx(10)


def test_time_behind_a_running_tool_does_not_count(timeline):
    call = timeline.send()
    with timeline.policy.tool_running():
        timeline.now += 25
        assert timeline.policy.time_left(call.started, 10, behind_tools=True) == 10
    timeline.now += 11
    assert timeline.policy.time_left(call.started, 10, behind_tools=True) < 0


def test_answers_to_later_requests_do_not_put_a_timeout_off_for_ever(timeline):
    ignored = timeline.send()
    for _ in range(100):
        timeline.answer(timeline.send(), after=1)
    assert timeline.policy.time_left(ignored.started, 10) < 0


@pytest.mark.parametrize(
    ("method", "seconds", "short"), [("ping", 0.01, 2), ("ping", 1, 5), ("ping", 4, 10), ("tools/call", 4, 2)]
)
def test_short_waits_grow_with_a_slow_server_but_not_with_a_slow_tool(timeline, method, seconds, short):
    timeline.answer(timeline.send(method), after=seconds)
    assert timeline.policy.short == pytest.approx(short)


def test_latency_is_high_only_if_its_quickest_answer_is_slow(timeline):
    assert not timeline.policy.has_high_latency
    timeline.answer(timeline.send(), after=0.2)
    assert timeline.policy.has_high_latency
    timeline.answer(timeline.send(), after=0.001)
    assert not timeline.policy.has_high_latency


def test_waits_that_overlap_count_as_one_timeout(timeline):
    timeline.time_out(*(timeline.send() for _ in range(20)))
    assert not timeline.policy.gave_up


def test_the_suite_gives_up_only_on_a_server_that_answers_nothing_in_between(timeline):
    for number in range(4):
        timeline.time_out(timeline.send(f"a/{number}"))
        timeline.answer(timeline.send(), after=0.1)
    timeline.policy.admit(REVISION, "ping")
    for number in range(3):
        timeline.time_out(timeline.send(f"b/{number}"))
    with pytest.raises(NotTestableError, match="gave up"):
        timeline.policy.admit(REVISION, "ping")


def test_a_request_that_timed_out_twice_is_not_sent_again(timeline):
    timeline.time_out(timeline.send())
    timeline.policy.admit(REVISION, "prompts/list")
    timeline.time_out(timeline.send())
    timeline.policy.admit(REVISION, "tools/list")
    with pytest.raises(NotTestableError, match="earlier prompts/list was never answered"):
        timeline.policy.admit(REVISION, "prompts/list")


def test_pauses_double_within_the_budget_and_a_lasting_refusal_is_waited_for_once():
    async def pauses():
        backoff, seen = Backoff(30, 8), []
        while (pause := backoff.next_pause(503, "ping", sum(seen))) is not None:
            seen.append(pause)
        assert backoff.next_pause(503, "ping", 0) is None
        backoff.note_success("ping")
        assert backoff.next_pause(503, "ping", 0) == seen[0]
        return seen

    seen = anyio.run(pauses)
    assert seen[:4] == pytest.approx([0.02, 0.02, 0.04, 0.08])
    assert 28 <= sum(seen) <= 30
