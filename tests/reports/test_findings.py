"""Failures with one cause are shown as one finding, and none is lost."""

from mcp_conformance.reports import markdown, pages
from mcp_conformance.reports.findings import fold, merge
from mcp_conformance.reports.model import Hurts
from tests.reports.samples import NEW, OLD, report, result


def folded(*results):
    return {first.id: [each.id for each in others] for first, others in fold(results)}


def test_a_chain_is_folded_under_its_first_cause():
    assert folded(result("c", explained_by="b"), result("b", explained_by="a"), result("a")) == {"a": ["c", "b"]}


def test_a_new_failure_is_not_folded_under_a_known_one():
    known = result("a", known="Old")
    assert folded(known, result("b", explained_by="a")) == {"a": [], "b": []}
    assert folded(known, result("b", explained_by="a", known="Old too")) == {"a": ["b"]}


def test_a_failure_stands_alone_if_its_cause_is_not_shown():
    effect = result("b", explained_by="a")
    for cause in (result("a", revision=OLD), result("a", server="other"), result("a", "passed")):
        assert folded(cause, effect) == {"a": [], "b": []}


def test_a_cycle_loses_nothing():
    assert folded(result("a", explained_by="b"), result("b", explained_by="a")) == {"a": [], "b": []}


def test_the_reports_name_the_explained_check_under_its_cause():
    results = [result("a/cause", revision=revision) for revision in (NEW, OLD)]
    results += [result("a/effect", explained_by="a/cause", message="It follows")]
    [finding] = merge(results)
    assert (finding.revisions, finding.explained) == ([NEW, OLD], results[2:])
    assert markdown.render(report(*results)).count("a/effect failed: It follows") == 1
    assert '<a href="#a/effect">a/effect</a> failed: It follows' in pages.report_page(report(*results))


def test_findings_are_ordered_by_whom_they_hurt():
    results = [result(f"a/{index}", hurts=hurts) for index, hurts in enumerate(reversed(Hurts))]
    assert [finding.result.hurts for finding in merge(results)] == list(Hurts)
