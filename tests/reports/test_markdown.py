import re

from mcp_conformance.reports import markdown
from tests.reports import samples


def test_findings_come_once_with_what_to_do():
    text = markdown.render(samples.broken())
    assert text.count("An unknown method is refused") == 1
    for expected in ("4 checks failed", "2026-07-28, 2025-11-25", "[MUST](https://", "Answer -32601", "Fixed in 1.5"):
        assert expected in text
    assert "1 check: `No tool may be called`" in text


def test_markup_is_always_in_code_or_escaped():
    text = markdown.render(samples.awkward()).partition("-->")[2]
    text = re.sub(r"(?ms)^(`{3,})text\n.*?^\1$", "", text)
    outside_code = re.sub(r"\\.|(`+)(?!`).*?(?<!`)\1(?!`)", "", text)
    assert not set(outside_code) & set("<[@`")


def test_a_thousand_failures_fit_in_a_comment():
    failures = [samples.result(f"a/check-{number}", message="x" * 5000) for number in range(1000)]
    text = markdown.render(samples.report(*failures))
    assert len(text) < 65_536
    assert "more are in report.html" in text


def test_checks_that_one_finding_blocks_are_counted_together():
    blocked = [samples.result(f"a/{n}", "untested", message=f"blocked by a/x: {n}", blocked_by="a/x") for n in "123"]
    assert "- 3 checks: `blocked by a/x`" in markdown.render(samples.report(*blocked))
