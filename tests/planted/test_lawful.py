"""No false alarm: the reference server, and every lawful oddity, pass with no warning."""

import pytest

from mcp_conformance.spec.revisions import HANDSHAKE, REVISIONS, STATELESS
from tests.judging import findings, judge, judge_plant, target_for
from tests.planted.harness import ODDITIES, serve


@pytest.mark.parametrize("transport", ["stdio", "http", "sse"])
def test_the_reference_server_passes_in_every_revision(transport):
    with serve(transport=transport) as address:
        results = judge(target_for(address), revisions=REVISIONS)
    assert findings(results) == []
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
