"""The examples in the README and the docs work."""

import re
import shlex
from pathlib import Path

import pytest

from mcp_conformance.plugin.options import OPTIONS
from mcp_conformance.reports.baseline import Baseline
from mcp_conformance.servers import catalog
from mcp_conformance.servers.scenario import loader
from mcp_conformance.spec.revisions import REVISIONS
from tests.judging import findings, judge, target_for
from tests.planted.harness import serve

ROOT = Path(__file__).resolve().parent.parent
PAGES = {page: page.read_text(encoding="utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
CHECKS = {check.id for check in catalog.bundled()}


def blocks(language, start):
    found = [block for text in PAGES.values() for block in re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)]
    chosen = [block for block in found if block.startswith(start)]
    assert chosen
    return chosen


def headings(page):
    """As GitHub turns them into anchors."""
    titles = re.findall("(?m)^#+ (.*)", PAGES[page.resolve()])
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def keeps_notes(server):
    made = {"content": [{"type": "text", "text": '{"id": 1, "title": "Milk"}'}]}
    server.add_tool("add_note", made, validate=False)
    server.add_tool("delete_note", validate=False)
    server.add_resource("note://1")


@pytest.mark.parametrize("text", blocks("yaml", ("scenarios:", "tools:")))
def test_a_scenario_file_passes_on_the_reference_server(text, tmp_path):
    (file := tmp_path / "example.yaml").write_text(text, encoding="utf-8")
    loaded = loader.users([file], CHECKS)
    checks = loaded.scenarios or ["input-required/retry-completes"]
    with serve(keeps_notes, "http", speaks=REVISIONS) as url:
        results = judge(target_for(url), checks, samples=loaded.samples)
    assert findings(results) == []
    assert "passed" in {result.outcome for result in results}


@pytest.mark.parametrize("text", blocks("yaml", ("format:", "server:")))
def test_a_baseline_loads_and_names_real_checks(text):
    baseline = Baseline(Path("example.yaml"), text)
    assert baseline.entries
    assert baseline.complaints([], CHECKS) == []


def test_the_python_test_passes_with_the_ini_keys(suite, folder):
    (folder / "test_add.py").write_text(blocks("python", "def test_")[0])
    (folder / "pytest.ini").write_text(blocks("ini", "[pytest]")[0])
    assert "2 passed" in suite("--mcp-server=reference", "test_add.py", "-k", "test_add", report=False).output
    assert (folder / "mcp-report" / "report.html").exists()


def test_the_planted_fault_is_caught():
    namespace = {"fault": lambda check, **expected: lambda plant: plant}
    exec(blocks("python", "@fault")[0], namespace)
    with serve(namespace["unknown_method_gets_invalid_params"], "http", speaks=("2026-07-28",)) as url:
        assert len(findings(judge(target_for(url), ["errors/unknown-method"]))) == 1


def test_the_readmes_first_command_writes_a_report(suite, folder):
    [command] = re.findall(r"\.venv/bin/pytest (.*)", PAGES[ROOT / "README.md"])
    assert suite(*shlex.split(command), report=False).status == 0
    assert (folder / "mcp-report" / "report.html").exists()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_options_and_checks_exist(page):
    text = PAGES[page]
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", text)
    assert [link for link in links if not (page.parent / link).exists()] == []
    anchors = re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", text)
    assert [
        (link, name) for link, name in anchors if name not in headings((page.parent / link) if link else page)
    ] == []
    assert set(re.findall(r"--mcp-([a-z-]+)", text)) <= set(OPTIONS)
    areas = "|".join({name.partition("/")[0] for name in CHECKS} - {"tools", "prompts", "resources", "tasks"})
    methods = {"completion/complete", "subscriptions/listen"}
    assert set(re.findall(rf"`((?:{areas})/[a-z0-9-]+)`", text)) - methods <= CHECKS


def test_every_option_is_in_the_manual():
    assert [name for name in OPTIONS if f"--mcp-{name}" not in PAGES[ROOT / "docs" / "options.md"]] == []


def test_the_files_on_the_architecture_page_exist():
    paths = re.findall(r"`([a-z_/]+/(?:\w+\.(?:py|yaml))?)`", PAGES[ROOT / "docs" / "contributing.md"])
    roots = [ROOT, ROOT / "conformance", ROOT / "conformance" / "rules"]
    assert len(paths) > 30
    assert [path for path in paths if not any((root / path).exists() for root in roots)] == []
