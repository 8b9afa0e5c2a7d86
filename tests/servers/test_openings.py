from tests.judging import findings, judge, target_for
from tests.planted.harness import serve


def test_an_offer_of_a_newer_revision_is_a_note_and_no_finding():
    notes = []
    with serve(transport="http", speaks=("2025-11-25",)) as url:
        results = judge(
            target_for(url),
            ["handshake/host-openings"],
            inspect=lambda run: notes.extend(run.contexts["2025-11-25"].notes),
        )
    assert findings(results) == []
    assert "A client that asks for 2025-06-18 is offered 2025-11-25, and may disconnect." in notes
