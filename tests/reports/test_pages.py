import json
import os
import re
import shutil
import subprocess
from html import unescape

import pytest

from mcp_conformance.reports import compare, coverage, pages
from mcp_conformance.reports.model import Outcome, Result
from mcp_conformance.spec.requirements import Clause, Level, Requirement
from tests.reports import samples

# Drives the report in a frame, so that the report's own policy stays in force.
DRIVER = """<iframe src="report.html" width="375"></iframe><output></output><script>
onload = () => {
  const page = frames[0].document, form = page.getElementById("filters"), seen = {};
  const checks = [...page.querySelectorAll(".check")];
  const look = (name) => seen[name] = checks.filter((it) => it.checkVisibility()).map((it) => it.dataset.outcome);
  const enter = (name, value) => {
    form.elements[name].value = value;
    form.elements[name].dispatchEvent(new Event("input", {bubbles: true}));
  };
  look("first");
  enter("search", "keyERROR"); look("exchange");
  enter("search", "lookup_item_999"); look("offender");
  form.reset(); look("cleared");
  enter("outcome", "failed"); enter("revision", "2025-11-25"); look("filtered");
  page.querySelector(".cell[data-area=errors]").click(); look("cell");
  page.querySelector(".fixes li:nth-child(2) a").click(); look("revealed");
  for (const details of page.querySelectorAll("details")) details.open = true;
  seen.overflow = page.documentElement.scrollWidth - page.documentElement.clientWidth;
  seen.styled = frames[0].getComputedStyle(form).display === "flex";
  document.querySelector("output").textContent = JSON.stringify(seen);
};
</script>"""


def test_the_page_holds_the_whole_story():
    page = pages.report_page(samples.crowded())
    order = ["5 checks failed", "What to fix", 'id="areas"', "KeyError", "No tool may be called", 'id="extensions"']
    order += ['id="authorization"', "shop 1.4.0", "caching: no ttlMs", "1,000 broken limits", 'id="coverage"']
    positions = [page.index(text) for text in order]
    assert positions == sorted(positions)
    assert page.count("KeyError") == 1


@pytest.mark.parametrize("draw", [pages.report_page, lambda report: compare.matrix([report])])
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
    monkeypatch.setattr(coverage, "ledger", lambda: {entry.id: entry for entry in entries})
    results = [samples.result(outcome=outcome, requirements=["broken"]) for outcome in ("passed", "failed")]
    states = {row.requirement.id: row.state for row in coverage.coverage(results)}
    assert states == {"broken": "failed", "idle": "not run", "inner": "not observable"}
    assert "1 of the 3 requirements" in pages.report_page(samples.report(*results))


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_filter_and_search_in_a_browser(tmp_path):
    (tmp_path / "report.html").write_text(pages.report_page(samples.crowded()), encoding="utf-8")
    (tmp_path / "driver.html").write_text(DRIVER)
    command = ["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    command += ["--disable-background-networking", "--disable-component-update", "--allow-file-access-from-files"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--no-sandbox")
    command += [f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom", (tmp_path / "driver.html").as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=90, check=True).stdout
    seen = json.loads(unescape(re.search("<output>(.*?)</output>", dom)[1]))
    assert seen["exchange"] == seen["offender"] == seen["filtered"] == ["failed"]
    assert seen["cleared"] == seen["first"] == seen["revealed"]
    assert seen["first"].count("failed") == 4
    assert seen["cell"] == ["failed", "untested", *["passed"] * 16, *["skipped"] * 16]
    assert (seen["overflow"], seen["styled"]) == (0, True)


def test_a_check_that_fails_differently_in_two_revisions_is_one_thing_to_fix():
    results = [
        Result("shop", "errors/unknown-method", revision, "http", Outcome.FAILED, message=f"seen in {revision}")
        for revision in ("2026-07-28", "2025-11-25")
    ]
    page = pages.report_page(samples.report(*results))
    assert page.count('href="#check-') == 1
    assert "seen in 2025-11-25" in page
