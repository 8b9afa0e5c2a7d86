import re

import pytest

from mcp_conformance.reports import coverage, pages
from mcp_conformance.reports.exchange import lay_out
from mcp_conformance.reports.hosts import host_verdict
from mcp_conformance.reports.matrix import matrix
from mcp_conformance.reports.model import HostFinding, Line, Outcome, Result
from mcp_conformance.reports.text import one_line
from mcp_conformance.spec.requirements import Clause, Level, Requirement, ledger
from tests.reports import samples


def test_the_page_holds_the_whole_story():
    page = pages.report_page(samples.crowded())
    order = [
        "5 checks failed",
        "5 failed results of 4 checks",
        "scored apart",
        "What to fix",
        "0 of 1,000 tools called</",
    ]
    order += ["Refuses 1,000 tools", 'id="areas"', "KeyError", "No tool may be called", "250 results of 125 checks"]
    order += [ledger()["jsonrpc.method-not-found"].says, "shop 1.4.0", "caching: no ttlMs", 'id="coverage"']
    position = 0
    for text in order:
        position = page.index(text, position)


def test_anchors_are_unique_and_do_not_depend_on_other_results():
    def anchors(report):
        return re.findall('class="check" id="([^"]*)', pages.report_page(report))

    results = [samples.result(), samples.result(outcome="passed", revision=samples.OLD), samples.result("user/a b")]
    assert anchors(samples.report(*results)) == [
        "errors/unknown-method",
        "user/a%20b",
        "errors/unknown-method@2025-11-25",
    ]
    assert anchors(samples.report(results[2])) == ["user/a%20b"]
    assert anchors(samples.report(results[0], samples.result(server="b")))[0] == "b::errors/unknown-method"


def test_an_exchange_is_indented_even_where_it_was_cut_and_its_cause_is_marked():
    text = 'HTTP 200\n{"id":7,"error":{"code":-32603,"data":{"a":[1,2]},"message":"no, {such} thing…'
    head, body = lay_out(Line("received", text, True), "error.code: expected -32601, found -32603")
    assert (head, [piece.text for piece in body if piece.marked]) == ("HTTP 200", ['"code"', "-32603"])
    assert "".join(piece.text for piece in body).splitlines() == [
        "{",
        '  "id": 7,',
        '  "error": {',
        '    "code": -32603,',
        '    "data": {"a": [1, 2]},',
        '    "message": "no, {such} thing…',
    ]


@pytest.mark.parametrize(
    ("tool", "binding", "effect", "words"),
    [
        ("", True, "refuses", "Refuses the server"),
        ("find", True, "refuses", "Refuses 1 tool"),
        ("find", True, "drops", "Accepts the server, but drops all or part of 1 tool"),
        ("find", False, "refuses", "Is reported to refuse or drop 1 tool"),
        ("find", False, "changes", "Accepts the server, with 1 note"),
    ],
)
def test_a_hosts_verdict_says_what_it_does(tool, binding, effect, words):
    assert host_verdict([HostFinding("rule", tool, "", "", "doc", "", binding, effect)])[1] == words


def test_a_line_is_cut_between_words():
    assert one_line("Answer every request promptly", 24) == "Answer every request…"


@pytest.mark.parametrize("draw", [pages.report_page, lambda report: matrix([report])])
@pytest.mark.parametrize("text", [samples.AWKWARD, "javascript:alert(1)"], ids=["markup", "link"])
def test_text_stays_text(draw, text):
    page = draw(samples.awkward(text))
    assert (page.count("<script"), page.count("<img"), page.count("</title>")) == (1, 0, 1)
    assert all(link.startswith(("#", "https://")) for link in re.findall('href="([^"]*)', page))


def test_coverage_counts_only_what_binds_the_run(monkeypatch):
    def requirement(name, revision=samples.NEW, transport="stdio", unseen=""):
        return Requirement(name, "", "", {revision: Clause(Level.MUST, "")}, (transport,), unseen)

    entries = [requirement("broken"), requirement("idle"), requirement("inner", unseen="Internal")]
    entries += [requirement("old", revision=samples.OLD), requirement("web", transport="http")]
    entries.append(Requirement("polite", "", "", entries[0].clauses, ("stdio",), "", "client"))
    monkeypatch.setattr(coverage, "ledger", lambda: {entry.id: entry for entry in entries})
    results = [samples.result(outcome=outcome, requirements=["broken"]) for outcome in ("passed", "failed")]
    states = {row.requirement.id: row.state for row in coverage.coverage(results)}
    assert states == {"broken": "failed", "idle": "not run", "inner": "not observable"}
    assert "1 of the 3 requirements" in pages.report_page(samples.report(*results))


def test_a_check_that_fails_differently_in_two_revisions_is_one_thing_to_fix():
    results = [
        Result("shop", "errors/unknown-method", revision, "http", Outcome.FAILED, message=f"seen in {revision}")
        for revision in ("2026-07-28", "2025-11-25")
    ]
    page = pages.report_page(samples.report(*results))
    assert page.partition("What to fix")[2].partition("</ol>")[0].count("<li>") == 1
    assert "seen in 2025-11-25" in page


def test_the_overview_names_each_offender_and_a_scenario_can_be_copied():
    message = "first broke\nsecond broke\n(2 findings)\nTo repeat it, save this:\nscenarios:\n  - id: mine"
    page = pages.report_page(samples.report(samples.result(message=message)))
    assert re.findall('<p class="seen">(.*?)</p>', page) == ["first broke", "second broke"]
    assert "<pre>scenarios:\n  - id: mine</pre><button" in page
