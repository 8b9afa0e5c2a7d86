import pytest

from mcp_conformance.reports.compare import diff
from mcp_conformance.reports.matrix import matrix
from tests.reports.samples import OLD, awkward, report, result, scored

PASS = result(outcome="passed")


def many(passed, rest="skipped"):
    return report(*(result(f"a/{number}", "passed" if number < passed else rest) for number in range(100)))


@pytest.mark.parametrize(
    ("old", "new", "regressed", "words"),
    [
        (report(PASS), report(result(outcome="passed", server="renamed")), False, "No changes"),
        (report(PASS), report(result(message="Wrong code")), True, "passed -> failed: Wrong code"),
        (report(PASS), report(result(outcome="warned")), True, "passed -> warned"),
        (report(PASS), report(result(outcome="untested")), False, "passed -> untested"),
        (report(result()), report(PASS), False, "Fixed"),
        (report(result()), report(result(outcome="skipped")), False, "Other changes"),
        (report(PASS), report(PASS, result("a/new")), True, "absent -> failed"),
        (report(PASS), report(result("setup/start", "error", revision="")), True, "[set-up]"),
        (report(result(offenders=["a"])), report(result(offenders=["a", "b"])), True, "now also failed for b"),
        (report(PASS, result(outcome="passed", revision=OLD)), report(PASS), True, f"[{OLD}]: no longer run"),
        (report(PASS), report(partial="narrowed"), False, "partial: narrowed"),
        (report(PASS, result(server="b")), report(result(), result(server="b")), True, "[shop 2026"),
        (report(servers=[scored("a", 37, 30)]), report(servers=[scored("a", 36, 30)]), True, "67 -> 66"),
        (report(result()), report(result(outcome="error")), True, "failed -> error"),
        (report(result(outcome="error")), report(result(outcome="error")), True, "error -> error"),
        (many(100), many(90, "untested"), True, "10 of 100 checks are no longer tested"),
        (many(100), many(91, "untested"), False, "passed -> untested"),
        (many(100), report(*many(50).results[:50]), True, "50 of 100"),
        (many(100), report(*many(50).results[:50], partial="narrowed"), False, "no longer run"),
    ],
)
def test_diff(old, new, regressed, words):
    changes = diff(old, new)
    assert changes.regressed is regressed
    assert words in "\n".join(changes.lines)


def test_diff_cannot_drive_a_terminal():
    assert all(line.isprintable() for line in diff(report(), awkward()).lines)


def test_the_matrix_has_a_column_for_each_server_but_one_for_a_tier_run():
    pooled = report(servers=[scored("new", new=37), scored("old", old=30)], tier=1)
    page = matrix([report(PASS, result(server="b", message="Wrong code")), pooled])
    assert "3 servers compared" in page
    assert "67/67" in page
    assert (
        page.index('class="cell passed">passed') < page.index('class="cell failed">failed') < page.index("Wrong code")
    )


def test_an_offender_that_was_stored_with_its_port_is_no_change():
    old, new = (report(result(offenders=[f"GET http://127.0.0.1{port}/metadata"])) for port in (":8000", ""))
    assert diff(old, new).lines == diff(new, new).lines
