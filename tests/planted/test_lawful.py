"""No false alarm: the reference server, and every lawful oddity, pass with no warning."""

import pytest

from mcp_conformance.client.validity import message_flaw
from mcp_conformance.spec.revisions import HANDSHAKE, REVISIONS, STATELESS
from mcp_conformance.spec.shapes import problems
from tests.judging import findings, judge, judge_plant, target_for
from tests.planted.harness import ODDITIES, serve


def our_own_messages_are_valid(run):
    """Those that no step wrote: handshakes, lists, trials, and answers to the server's requests."""
    transcripts = [transcript for lane in run.lanes.values() for transcript in lane.transcripts]
    for transcript in transcripts:
        asked = {frame.message["id"]: frame.method for frame in transcript.frames if frame.is_request}
        for sent in transcript.exchanges:
            if sent.origin in ("", "trial") and sent.message and sent.owed and not sent.method:
                assert problems(sent.message, transcript.revision, sender="client", answers=asked[sent.id]) == []
            elif sent.origin in ("", "trial") and sent.owed:
                assert message_flaw(sent) == ""


def test_a_healthy_stdio_server_is_started_at_most_six_times_an_era():
    starts = []
    with serve(transport="stdio") as command:
        for revision in ("2025-11-25", "2026-07-28"):
            judge(target_for(command), revisions=(revision,), inspect=lambda run: starts.append(run.endpoint.starts))
    assert max(starts) <= 6


@pytest.mark.parametrize("transport", ["stdio", "http", "sse"])
def test_the_reference_server_passes_in_every_revision(transport):
    with serve(transport=transport) as address:
        results = judge(target_for(address), revisions=REVISIONS, inspect=our_own_messages_are_valid)
    assert findings(results) == []
    assert [each.id for each in results if "makes no valid request" in each.message] == []
    spoken = {"stdio": REVISIONS, "http": REVISIONS, "sse": HANDSHAKE}[transport]
    assert {each.revision for each in results} >= set(spoken) - {"2024-11-05"}


@pytest.mark.parametrize("transport", ["stdio", "http"])
@pytest.mark.parametrize("speaks", [HANDSHAKE, STATELESS, ("2025-03-26",)], ids="+".join)
def test_a_server_of_one_era_passes(transport, speaks):
    with serve(transport=transport, speaks=speaks) as address:
        results = judge(target_for(address))
    assert findings(results) == []
    assert {each.revision for each in results} == {max(speaks)}


@pytest.mark.parametrize("oddity", ODDITIES, ids=lambda oddity: oddity.id)
def test_a_lawful_oddity_raises_nothing(oddity):
    assert findings(judge_plant(oddity)) == []
