"""No false alarm: the reference server, and every valid variant, pass with no warning."""

import pytest

from mcp_conformance.spec.revisions import HANDSHAKE, REVISIONS, STATELESS
from mcp_conformance.spec.shapes import problems
from mcp_conformance.wire.validity import message_flaw
from tests.judging import TRIALS, checks_of, findings, judge, judge_plant, target_for
from tests.planted.harness import VALID_VARIANTS, serve


def our_own_messages_are_valid(run):
    """Those that no step wrote: handshakes, lists, trials, and answers to the server's requests."""
    connections = [connection for context in run.contexts.values() for connection in context.pool.connections]
    for connection in connections:
        asked = {message.data["id"]: message.method for message in connection.from_server if message.is_request}
        for sent in connection.calls:
            if sent.origin in ("", "trial") and sent.data and sent.response_required and not sent.method:
                assert problems(sent.data, connection.revision, sender="client", answers=asked[sent.id]) == []
            elif sent.origin in ("", "trial") and sent.response_required:
                assert message_flaw(sent) == ""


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


@pytest.mark.parametrize("variant", VALID_VARIANTS, ids=lambda variant: variant.id)
def test_no_check_of_its_area_objects_to_a_valid_variant(variant):
    checks = checks_of(variant.area)
    assert checks
    assert findings(judge_plant(variant, checks, traffic_sources=[TRIALS, *checks])) == []


@pytest.mark.slow
@pytest.mark.parametrize("variant", VALID_VARIANTS, ids=lambda variant: variant.id)
def test_no_check_at_all_objects_to_a_valid_variant(variant):
    assert findings(judge_plant(variant)) == []
